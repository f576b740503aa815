"""Expectations and measures, with the tuner's targets and the audit's findings."""

from __future__ import annotations

import asyncio
from collections.abc import Callable

from nicegui import ui

from feelbench.run import Run
from feelbench.studio.audit_panel import AuditPanel
from feelbench.studio.hub import Hub
from feelbench.studio.targeting import meet
from feelbench.studio.widgets import MOST_LISTED, brief, button, div, named, search_box
from feelbench.tuning.options import parse_wish

_HINT = "Type a target, such as 3 or 2:4, and the tuner moves the sliders."


class _Measure:
    def __init__(self, name: str, unit: str, solve: Callable[[], object]) -> None:
        with div("bar measure") as row:
            row.props["data-measure"] = name
            ui.label(name).classes("name grow").props["title"] = name
            self._change = ui.label().classes("change")
            self._value = ui.label().classes("value")
            ui.label(unit).classes("unit")
            self.target = named(ui.input(placeholder="target"), f"Target for {name}")
            self.target.classes("small number").props("dense outlined").on(
                "keydown.enter", solve, []
            )

    def show(self, value: float | None, saved: float | None) -> None:
        self._value.text = brief(value)
        self._value.classes(replace="value never" if value is None else "value")
        self._change.text = "" if brief(saved) == brief(value) else f"{brief(saved)} →"


class ResultsPanel:
    def __init__(self, hub: Hub, seek: Callable[[int], None]) -> None:
        self._hub = hub
        self._targets: dict[str, str] = {}
        self._measures: dict[str, _Measure] = {}
        self._checks: object = None
        self._names: list[str] = []
        with div("results", "aside"):
            with div("panel figures"):
                self._expectations = div("")
                with div("bar heading"):
                    ui.label("Measures").classes("grow")
                    self._filter = search_box("Filter measures", self.show_run)
                self._list = div("")
            with div("bar tuner"):
                self._verdict = ui.label(_HINT).classes("help grow")
                self._solve = button("Meet targets", self._meet_targets, primary=True)
            with div("panel audit"):
                self._audit = AuditPanel(hub, seek)

    def show_run(self) -> None:
        run = self._hub.session.run
        if run is not None:
            self._show_expectations(run)
            self._show_measures(run, self._hub.session.saved_run or run)
            self._audit.show_run()

    def _show_expectations(self, run: Run) -> None:
        if (checks := (run.expect, run.scenario.warnings)) == self._checks:
            return
        self._checks = checks
        self._expectations.clear()
        with self._expectations:
            if run.expect:
                held = sum(each.passed for each in run.expect)
                ui.label(f"Expectations: {held} of {len(run.expect)} hold").classes("heading")
            for each in run.expect[:MOST_LISTED]:
                with div("bar check passed" if each.passed else "bar check error"):
                    ui.icon("check_circle" if each.passed else "cancel")
                    with div("grow"):
                        ui.label(each.text).classes("code").props["title"] = each.text
                        if each.detail:
                            ui.label(each.detail).classes("help")
            for warning in run.scenario.warnings[:MOST_LISTED]:
                ui.label(self._hub.session.workspace.short(warning)).classes("problem warning")

    def _show_measures(self, run: Run, saved: Run) -> None:
        wanted = (self._filter.value or "").lower()
        names = [name for name in run.measures if wanted in name.lower()][:MOST_LISTED]
        if names != self._names:
            self._names = names
            self._note_targets()
            self._list.clear()
            with self._list:
                self._measures = {
                    name: _Measure(name, run.units.get(name, ""), self._meet_targets)
                    for name in names
                }
            for name, row in self._measures.items():
                row.target.value = self._targets.get(name, "")
        for name, row in self._measures.items():
            row.show(run.measures[name], saved.measures.get(name, run.measures[name]))

    def _note_targets(self) -> None:
        self._targets |= {name: row.target.value or "" for name, row in self._measures.items()}

    async def _meet_targets(self) -> None:
        await self._hub.until_settled()
        self._note_targets()
        run = self._hub.session.run
        if run is None or "loading" in self._solve.props:
            return
        typed = {name: text.strip() for name, text in self._targets.items() if name in run.measures}
        self._verdict.text = _HINT
        self._solve.props("loading")
        with self._hub.changing(self._verdict.set_text) as session:
            targets = {
                name: parse_wish(text.replace(",", "."), f"{name} = {text}")
                for name, text in typed.items()
                if text
            }
            if targets:
                tuning = await asyncio.to_thread(meet, run, targets, set(session.locked))
                before = run.scenario.params
                moved = {n: value for n, value in tuning.params.items() if value != before[n].value}
                session.set_parameters(moved)
                outcome = "Met" if tuning.met else f"Not met: {'; '.join(tuning.conflicts)}"
                self._verdict.text = f"{outcome}. Moved {', '.join(moved) or 'nothing'}."
        self._solve.props(remove="loading")
