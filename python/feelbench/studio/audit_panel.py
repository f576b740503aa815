"""Audits each run that the user stays on, and hands the findings to the page."""

from __future__ import annotations

import asyncio
from dataclasses import asdict

from nicegui import background_tasks, ui

from feelbench.auditing import audit
from feelbench.errors import Error
from feelbench.model.run import Run
from feelbench.studio.outline import Object
from feelbench.studio.session import Session

# An audit is many runs, so it waits for the sliders to rest, and a long one waits to be asked for.
_REST_SECONDS = 0.6
_MOST_ACTOR_FRAMES = 20_000


class AuditPanel:
    def __init__(self, session: Session, results: ui.element) -> None:
        self._session = session
        self._results = results.on("audit", self._audit)
        self._audited: Run | None = None
        self._busy = False

    def show_run(self) -> None:
        run = self._session.run
        if run is None or run is self._audited:
            return
        waits = run.frames * len(run.scene["actors"]) > _MOST_ACTOR_FRAMES
        waits = waits or self._session.game is not None
        self._results.run_method("outdateAudit", waits)
        if not waits:
            background_tasks.create(self._audit_at_rest(run))

    async def _audit_at_rest(self, run: Run) -> None:
        await asyncio.sleep(_REST_SECONDS)
        if run is self._session.run and self._session.performance is None:
            await self._audit()

    async def _audit(self) -> None:
        run = self._session.run
        if run is None or run is self._audited or self._busy:
            return
        self._busy, self._audited = True, run
        try:
            report: Object = asdict(await asyncio.to_thread(audit, run.scenario))
        except Error as error:
            report = {"notes": [self._session.workspace.short(str(error))]}
        finally:
            self._busy = False
        if not self._results.is_deleted:
            self._results.run_method("showAudit", report)
            self.show_run()
