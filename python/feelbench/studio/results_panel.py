"""The server's side of the measures, the expectations and the tuner."""

from __future__ import annotations

import asyncio
from dataclasses import asdict

from nicegui import ui
from nicegui.events import GenericEventArguments

from feelbench.studio.audit_panel import AuditPanel
from feelbench.studio.hub import Hub
from feelbench.studio.targeting import meet
from feelbench.tuning.targets import parse_wish


class _Results(ui.element, component="static/results.js"):
    """Emits `meet` with the typed targets, and `audit`."""


class ResultsPanel:
    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self._session = hub.session
        self._results = _Results().on("meet", self._meet_targets)
        self._audit = AuditPanel(hub.session, self._results)

    def show_run(self) -> None:
        run = self._session.run
        if run is None:
            return
        saved = (self._session.saved_run or run).measures
        shown = {
            "expect": [asdict(each) for each in run.expect],
            "warnings": [self._session.workspace.short(line) for line in run.scenario.warnings],
            "measures": [
                {
                    "name": name,
                    "value": value,
                    "saved": saved.get(name, value),
                    "unit": run.units.get(name),
                }
                for name, value in run.measures.items()
            ],
        }
        self._results.run_method("show", shown)
        self._audit.show_run()

    async def _meet_targets(self, event: GenericEventArguments) -> None:
        await self._hub.until_settled()
        run = self._session.run
        if run is None:
            return
        loop = asyncio.get_running_loop()

        def progress(count: int) -> None:
            loop.call_soon_threadsafe(self._show_tried, count)

        with self._hub.changing(self._show_verdict) as session:
            targets = {
                name: parse_wish(text.replace(",", "."), f"{name} = {text}")
                for name, text in event.args["targets"]
            }
            tuning = await asyncio.to_thread(meet, run, targets, set(session.locked), progress)
            before = run.scenario.params
            moved = {name: now for name, now in tuning.params.items() if now != before[name].value}
            session.set_parameters(moved)
            outcome = "Met" if tuning.met else f"Not met: {'; '.join(tuning.conflicts)}"
            self._show_verdict(f"{outcome}. Moved {', '.join(moved) or 'nothing'}.")

    def _show_tried(self, count: int) -> None:
        self._results.run_method("showProgress", f"Playing the game. Sets of values tried: {count}")

    def _show_verdict(self, verdict: str) -> None:
        self._results.run_method("showVerdict", verdict)
