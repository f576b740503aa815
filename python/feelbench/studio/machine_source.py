"""Where an actor's machine is written, and how an edited one is written back."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from feelbench import _core
from feelbench.editing import json_comments, json_edit
from feelbench.editing.json_layout import Key
from feelbench.errors import Error
from feelbench.studio import machine_comments, scxml_edit
from feelbench.studio.ancestry import beside
from feelbench.studio.machine_edits import unused_name
from feelbench.studio.outline import Object, states_of
from feelbench.studio.sources import definitions, parse, value_at
from feelbench.studio.workspace import RefusedError, Workspace

SUFFIXES = (".json", ".scxml", ".xml")
_PRESETS = _core.presets()


def format_of(file: str) -> str:
    return "scxml" if file.lower().endswith((".scxml", ".xml")) else "json"


@dataclass(frozen=True)
class MachineSource:
    """The machine at `path` in `text`. `file` is the text's name in messages."""

    file: str
    text: str
    path: tuple[str, ...] = ()

    @staticmethod
    def of(workspace: Workspace, actor: str, merged: Object | None = None) -> MachineSource:
        """`merged` is the actor's machine as loaded, for when several files each give a part."""
        path = ("actors", actor, "machine")
        found = definitions(workspace, path)
        file, value = found[-1] if found else (workspace.scenario, None)
        if isinstance(value, str) and value in _PRESETS:
            return MachineSource(f"preset {value}", _PRESETS[value])
        if isinstance(value, str):
            return MachineSource(beside(file, value), workspace.text(beside(file, value)))
        if merged is not None and len(found) > 1 and isinstance(found[-2][1], dict):
            return MachineSource(f"merged {actor}", json_edit.update("{}\n", merged))
        return MachineSource(file, workspace.text(file), path)

    @cached_property
    def machine(self) -> Object:
        machine = value_at(parse(self.text, self.file), self.path)
        return machine if isinstance(machine, dict) else {}

    def locate(self, message: str) -> tuple[list[Key], str] | None:
        """The path in the machine that a message begins by naming, and its cause."""
        found = re.match(rf"{re.escape(self.file)}:(\d+):(\d+): (.*)", message)
        path = found and _core.path_at(self.text, self.file, int(found[1]), int(found[2]))
        if found is None or path is None or tuple(path[: len(self.path)]) != self.path:
            return None
        return path[len(self.path) :], found[3]

    def lint(self, sent: list[str]) -> list[str]:
        """Nothing for a machine that cannot be read, since loading it says why."""
        try:
            findings = _core.lint_machine(self.text, self.file, self.path, sent)
        except Error:
            return []
        return ["{file}:{line}:{column}: {message}".format(**finding) for finding in findings]

    def holding(self, machine: Object) -> str:
        """The text, changed as little as will make it hold `machine`."""
        if format_of(self.file) == "json":
            return self._json_holding(machine)
        before, after = (_core.format_machine(each, "scxml") for each in (self.machine, machine))
        text = scxml_edit.carry_over(self.text, before, after)
        read, wanted = parse(text, self.file), parse(after, self.file)
        if read != wanted or list(states_of(read)) != list(states_of(wanted)):
            raise RefusedError(
                "This edit cannot be fitted into the file as it is written. Make it under Source,"
                " or save the machine under another name first."
            )
        return text

    def _json_holding(self, machine: Object) -> str:
        # A state that changes parent is carried over as text, so that it keeps its comments.
        old, new = states_of(self.machine), states_of(machine)
        strays = (state for state in old.values() if state.id in new)
        moved = [
            state
            for state in strays
            if state.parent in new and new[state.id].parent != state.parent
        ]
        text, comments = self.text, {}
        for state in reversed(moved):
            text, comments[state.id] = json_comments.take(text, (*self.path, *state.path))
            text = json_edit.delete(text, (*self.path, *state.path))
        text = json_edit.set_value(text, self.path, machine)
        for state in moved:
            excerpt = json_edit.excerpt(self.text, (*self.path, *state.path))
            text = json_edit.set_value(text, (*self.path, *new[state.id].path), excerpt)
        text = json_edit.set_value(text, self.path, machine) if moved else text
        for state in moved:
            text = json_comments.put(text, (*self.path, *new[state.id].path), comments[state.id])
        return text

    def as_file(self, file: str) -> str:
        """The machine as the whole text of `file`. Its comments stay."""
        if not self.machine:
            return _core.format_machine({}, format_of(file))
        if format_of(file) != format_of(self.file):
            text = _core.format_machine(self.machine, format_of(file))
            if format_of(file) == "json":
                return machine_comments.into_json(text, self.text)
            return machine_comments.into_scxml(text, self.text, self.path)
        if not self.path:
            return self.text
        return json_edit.update("{}\n", json_edit.excerpt(self.text, self.path))

    def put_back(self, saved: str | None) -> str | None:
        """The text, with the machine as it is in `saved`. Edits outside the machine stay."""
        if saved is None or not self.path:
            return saved
        if value_at(parse(saved, self.file), self.path) is None:
            return json_edit.delete(self.text, self.path)
        return json_edit.set_value(self.text, self.path, json_edit.excerpt(saved, self.path))

    def copy_name(self, workspace: Workspace) -> str:
        """A new file beside the scenario, named after both."""
        scenario = Path(workspace.scenario).stem
        own = Path(self.file.removeprefix("preset ")).stem.replace(" ", "_")
        stem = f"{scenario}_{'machine' if self.path or own == scenario else own}"
        taken = {Path(file).stem for file in [*os.listdir(workspace.folder), *workspace.texts]}
        return str(workspace.folder / f"{unused_name(stem, taken)}.{format_of(self.file)}")
