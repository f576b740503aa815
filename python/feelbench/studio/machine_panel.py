"""The server's side of the graph editor."""

from __future__ import annotations

from contextlib import suppress

from nicegui import ui
from nicegui.events import GenericEventArguments

from feelbench.studio.hub import Hub
from feelbench.studio.machine_source import MachineSource
from feelbench.studio.outline import Object, state_colours, states_of
from feelbench.studio.widgets import button, div, named

_BUILT_IN_EVENTS = (
    *("landed", "left_ground", "hit_wall", "hit_ceiling", "collision_enter"),
    *("damaged", "hit_dealt", "clip_end"),
)


class _MachineView(ui.element, component="static/machine_view.js"):
    """Emits `edit`, which is to be answered."""


class MachinePanel:
    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self._session = hub.session
        self._shown: Object = {}
        self._problems: list[Object] = []
        with _MachineView().on("edit", self._edit) as self._view:
            self._menu = named(ui.dropdown_button(auto_close=True, color=None), "Machine file")
            with self._menu.props("flat dense no-caps icon=folder_open"):
                ui.item("Open…", on_click=self._ask_open)
                ui.item("Save as JSON or SCXML…", on_click=self._ask_name)
        self._dialog = ui.dialog()

    @property
    def has_error(self) -> bool:
        return any(problem["severity"] == "error" for problem in self._problems)

    def reveal_error(self) -> None:
        self._view.run_method("reveal", self._problems[0]["path"])

    def show_edits(self) -> None:
        """While the text cannot be read, the graph stays as it was."""
        with suppress(ValueError, OSError):
            if self._session.actor:
                source = self._session.source()
                self._menu.text = self._session.workspace.short(source.file)
                machine = self._describe(source)
                if repr(machine) != repr(self._shown):
                    self._shown = machine
                    self._view.run_method("showMachine", machine)

    def show_run(self) -> None:
        self.show_edits()
        problems = []
        with suppress(ValueError, OSError):
            problems = self._session.problems()
        if problems != self._problems:
            self._problems = problems
            self._view.run_method("showProblems", problems)

    def _describe(self, source: MachineSource) -> Object:
        scene: Object = self._session.run.scene if self._session.run else {"dims": 2, "actors": []}
        actor, colours = self._session.actor, state_colours(source.machine)
        inputs = [i for each in scene["actors"] if each["name"] == actor for i in each["inputs"]]
        buttons = [each["name"] for each in inputs if each["size"] == 1]
        edges = [f"{name}.{edge}" for name in buttons for edge in ("pressed", "released")]
        return {
            "actor": actor,
            "dims": scene["dims"],
            "events": [*_BUILT_IN_EVENTS, *edges],
            # A list, since JavaScript would reorder an object's keys if they look like numbers.
            "states": [
                {
                    "id": state.id,
                    "parent": state.parent,
                    "path": state.path,
                    "colour": colours.get(state.id),
                    "body": {key: value for key, value in state.body.items() if key != "states"},
                }
                for state in states_of(source.machine).values()
            ],
        }

    def _edit(self, event: GenericEventArguments) -> None:
        number, operation, values = event.args
        reply: Object = {}
        with self._hub.changing(lambda message: reply.update(refusal=message)) as session:
            before = session.source().file
            reply["made"] = session.edit_machine(operation, values)
            if (copy := session.source().file) != before:
                ui.notify(
                    session.workspace.short(f"Editing {copy}, a copy of {before}."), position="top"
                )
        self._view.run_method("answer", number, reply)

    def _ask_open(self) -> None:
        def choose(name: str) -> None:
            self._dialog.close()
            with self._hub.changing() as session:
                session.open_machine(name)

        self._dialog.clear()
        with self._dialog, ui.card().classes("question"):
            ui.label(f"A machine for {self._session.actor}").classes("heading")
            with ui.list().props("dense"):
                for name in self._session.machine_choices():
                    ui.item(name, on_click=lambda name=name: choose(name))
        self._dialog.open()

    def _ask_name(self) -> None:
        def save() -> None:
            with self._hub.changing(refusal.set_text) as session:
                session.save_machine_as(name.value or "")
                self._dialog.close()

        self._dialog.clear()
        with self._dialog, ui.card().classes("question"):
            ui.label("Save the machine beside the scenario").classes("heading")
            name = ui.input("File name", value=f"{self._session.actor}.scxml").props("autofocus")
            name.on("keydown.enter", save, [])
            refusal = ui.label().classes("error")
            with div("bar"):
                button("Save machine", save, primary=True)
                button("Cancel", self._dialog.close)
        self._dialog.open()
