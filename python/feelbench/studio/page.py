"""The page: its header and messages, and the places of its panels.

A change to any NiceGUI element renders them all again. So whatever changes with each move of a
slider is drawn by a component of its own, which is handed plain data.
"""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from pathlib import Path

from nicegui import ui

from feelbench.studio.hub import Hub
from feelbench.studio.machine_panel import MachinePanel
from feelbench.studio.results_panel import ResultsPanel
from feelbench.studio.slider_panel import SliderPanel
from feelbench.studio.source_panel import SourcePanel
from feelbench.studio.stage_panel import StagePanel
from feelbench.studio.widgets import button, div, tool
from feelbench.studio.workspace import Workspace

_TABS = ("Tune", "Machine", "Source")


class _Keys(ui.element, component="static/keys.js"):
    """Emits `save`, `undo` and `redo`."""


class Page:
    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self._session = hub.session
        ui.colors(primary="#2b6cb0")
        for sheet in ("studio", "tuning", "stage", "graph", "inspector"):
            ui.add_head_html(f'<link rel="stylesheet" href="/studio/{sheet}.css">')
        with div("studio tune") as self._frame:
            self._build_header()
            self._build_messages()
            self._stage = StagePanel(hub)
            self._sliders = SliderPanel(hub)
            self._results = ResultsPanel(hub)
            self._machine = MachinePanel(hub)
            self._source = SourcePanel(hub)
        client = ui.context.client
        client.on_connect(self._join)
        client.on_delete(lambda: hub.views.discard(self))

    def show_edits(self) -> None:
        workspace = self._session.workspace
        unsaved = self._session.unsaved_names
        self._status.text = f"Unsaved: {unsaved}" if unsaved else "Saved"
        self._undo.enabled, self._redo.enabled = workspace.can_undo, workspace.can_redo
        self._conflict.visible = bool(workspace.conflicts)
        names = ", ".join(map(workspace.short, workspace.conflicts))
        self._question.text = f"{names} has changed on disk, and has edits here too."
        self._machine.show_edits()
        self._stage.show_edits()
        self._about.text = self._about_game()
        self._about.visible = bool(self._about.text)
        if self._tabs.value == "Source" and not workspace.is_project:
            self._source.show_edits()

    def show_run(self) -> None:
        session = self._session
        self._stage.show_run()
        self._results.show_run()
        if self._hub.settled:
            self._sliders.show_run()
        self._machine.show_run()
        self._error.visible = session.error is not None
        self._cause.text = session.workspace.short(session.error or "")
        self._note.text = "Showing the last run that worked." if session.run else ""
        self._reveal.visible = self._machine.has_error
        if self._actor.options != session.actors or self._actor.value != session.actor:
            self._actor.set_options(session.actors, value=session.actor or None)
        self._actor.visible = len(session.actors) > 1

    def _join(self) -> None:
        self._hub.views.add(self)
        self.show_edits()
        self.show_run()

    def _build_header(self) -> None:
        workspace = self._session.workspace
        save = self._save
        undo, redo = map(self._command, (Workspace.undo, Workspace.redo))
        _Keys().on("save", save).on("undo", undo).on("redo", redo)
        with div("bar top", "header"):
            ui.label("feelbench").classes("brand")
            ui.label(Path(workspace.scenario).name).classes("file")
            with ui.tabs().props("dense no-caps") as self._tabs:
                for name in _TABS:
                    ui.tab(name)
            self._tabs.set_value(_TABS[0]).on_value_change(self._switch)
            self._actor = ui.select([], on_change=self._choose_actor)
            self._actor.props('dense outlined options-dense prefix="Actor" aria-label="Actor"')
            self._status = ui.label().classes("status grow")
            self._undo = tool("undo", "Undo", undo)
            self._redo = tool("redo", "Redo", redo)
            button("Save", save, primary=True)

    def _build_messages(self) -> None:
        def resolve(reload: bool) -> Callable[[], None]:
            return self._command(lambda workspace: workspace.resolve_conflicts(reload=reload))

        with div("messages"):
            with div("bar message warning").props("role=alertdialog") as self._conflict:
                self._question = ui.label().classes("grow")
                button("Reload from disk", resolve(True))
                button("Keep my edits", resolve(False))
            with div("bar message error").props("role=alert") as self._error:
                self._cause = ui.label().classes("grow cause")
                self._note = ui.label()
                self._reveal = button("Show", self._show_error)
            self._about = ui.label().classes("bar message note")
        self._conflict.visible = self._error.visible = self._about.visible = False

    def _about_game(self) -> str:
        """Why this tab has less to offer for a real game."""
        if self._session.game is None:
            return ""
        if self._tabs.value == "Machine":
            return "The game's own scripts move its player, so it has no machine to edit."
        if self._tabs.value == "Source" and self._session.workspace.is_project:
            return "A project's folder has no scenario to edit. `feelbench init` writes some."
        return ""

    async def _save(self) -> None:
        if self._session.game is not None:
            await self._hub.until_settled()
        with self._hub.changing() as session:
            session.save()
            if session.game is not None:
                self._status.text = "Saving, and playing the game to check it"
                await asyncio.to_thread(session.save_game)

    def _command(self, action: Callable[[Workspace], None]) -> Callable[[], None]:
        def act() -> None:
            with self._hub.changing() as session:
                action(session.workspace)

        return act

    def _switch(self) -> None:
        self._frame.classes(replace=f"studio {str(self._tabs.value).lower()}")
        self.show_edits()

    def _choose_actor(self) -> None:
        if self._actor.value and self._actor.value != self._session.actor:
            with self._hub.changing() as session:
                session.actor = self._actor.value

    def _show_error(self) -> None:
        self._tabs.value = "Machine"
        self._machine.reveal_error()
