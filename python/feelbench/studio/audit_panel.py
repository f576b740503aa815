"""The audit's findings, each of which leads to its frame."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from functools import partial

from nicegui import background_tasks, ui

from feelbench.auditing import Finding, audit
from feelbench.errors import Error
from feelbench.run import Run
from feelbench.studio.hub import Hub
from feelbench.studio.widgets import MOST_LISTED, button, div

# An audit is many runs, so it waits for the sliders to rest, and a long one waits to be asked for.
_REST_SECONDS = 0.6
_MOST_ACTOR_FRAMES = 20_000


class AuditPanel:
    def __init__(self, hub: Hub, seek: Callable[[int], None]) -> None:
        self._session = hub.session
        self._seek = seek
        self._audited: Run | None = None
        self._busy = False
        with div("bar heading"):
            self._title = ui.label("Audit").classes("grow")
            self._ask = button("Audit now", self._audit)
        self._list = div("findings")

    def show_run(self) -> None:
        run = self._session.run
        if run is None or run is self._audited:
            return
        self._list.classes("stale")
        self._ask.visible = run.frames * len(run.scene["actors"]) > _MOST_ACTOR_FRAMES
        if not self._ask.visible:
            background_tasks.create(self._audit_at_rest(run))

    async def _audit_at_rest(self, run: Run) -> None:
        await asyncio.sleep(_REST_SECONDS)
        if run is self._session.run and self._session.performance is None:
            await self._audit()

    async def _audit(self) -> None:
        run = self._session.run
        if run is None or self._busy:
            return
        self._busy, self._audited, self._ask.visible = True, run, False
        try:
            report = await asyncio.to_thread(audit, run.scenario)
            self._show(report.findings, report.notes)
        except Error as error:
            self._show([], [self._session.workspace.short(str(error))], finished=False)
        finally:
            self._busy = False
        self.show_run()

    def _show(self, findings: list[Finding], notes: list[str], *, finished: bool = True) -> None:
        if self._list.is_deleted:
            return
        self._title.text = f"Audit: {len(findings) or 'nothing'} found" if finished else "Audit"
        self._list.clear()
        with self._list.classes(remove="stale"):
            for finding in findings[:MOST_LISTED]:
                with div("finding", "button").on("click", partial(self._seek, finding.frame), []):
                    with div("bar"):
                        ui.label(finding.kind).classes("grow warning kind")
                        ui.label(f"frame {finding.frame}").classes("unit")
                    ui.label(finding.message).classes("help")
            for note in notes:
                ui.label(note).classes("help")
