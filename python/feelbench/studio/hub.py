"""Runs the session whenever it changes, and keeps every open page in step with it."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Protocol

from nicegui import app, background_tasks, ui

from feelbench.studio.session import Session

_POLL_SECONDS = 0.5


class View(Protocol):
    def show_edits(self) -> None:
        """The texts have changed."""

    def show_run(self) -> None:
        """They have been run."""


class Hub:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.views: set[View] = set()
        self._stale = asyncio.Event()
        self._settled = asyncio.Event()
        self._settled.set()

    @property
    def settled(self) -> bool:
        """Whether the run is of the latest edit."""
        return self._settled.is_set()

    async def until_settled(self) -> None:
        await self._settled.wait()

    def start(self) -> None:
        background_tasks.create(self._run_edits())
        app.timer(_POLL_SECONDS, self._poll)

    def changed(self) -> None:
        self._stale.set()
        self._settled.clear()
        for view in self.views:
            view.show_edits()

    @contextmanager
    def changing(self, report: Callable[[str], object] | None = None) -> Iterator[Session]:
        """For a user's action. If it fails they are told why, by `report` or in a notice."""
        try:
            yield self.session
        except (ValueError, OSError) as error:
            message = self.session.workspace.short(str(error))
            report(message) if report else ui.notify(message, type="warning", position="top")
        self.changed()

    def _poll(self) -> None:
        with suppress(OSError):
            if self.session.poll():
                self.changed()

    async def _run_edits(self) -> None:
        """Edits that arrive during a run are run together, so a slow scenario builds no queue."""
        while await self._stale.wait():
            self._stale.clear()
            try:
                await asyncio.to_thread(self.session.refresh)
                if not self._stale.is_set():
                    self._settled.set()
                for view in self.views:
                    view.show_run()
            except Exception as error:
                app.handle_exception(error)
