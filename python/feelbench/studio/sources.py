"""Which file an edit belongs in, for a scenario that may extend others and name machines."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from feelbench import _core
from feelbench.editing import json_edit
from feelbench.studio.ancestry import ancestry
from feelbench.studio.outline import Object
from feelbench.studio.workspace import Workspace


@lru_cache(maxsize=16)
def parse(text: str, file: str) -> Any:
    """A JSON or SCXML text's value, which callers share and so must not change."""
    return _core.parse_file(text, file)


def value_at(document: Any, path: Sequence[str]) -> Any:
    """None if it is not there."""
    for key in path:
        document = document.get(key) if isinstance(document, dict) else None
    return document


def merged_files(workspace: Workspace) -> dict[str, Object]:
    return ancestry(workspace.scenario, lambda file: parse(workspace.text(file), file))


def definitions(workspace: Workspace, path: Sequence[str]) -> list[tuple[str, Any]]:
    """Each file that gives `path` a value, with that value. The last counts most."""
    found = ((file, value_at(document, path)) for file, document in merged_files(workspace).items())
    return [(file, value) for file, value in found if value is not None]


def with_parameter(workspace: Workspace, name: str, value: float) -> dict[str, str]:
    """The text that sets a parameter: in the file that has it, or else in the scenario."""
    path = ["actors", *name.split(".")] if "." in name else ["params", name]
    file, written = (definitions(workspace, path) or [(workspace.scenario, None)])[-1]
    if not workspace.may_write(file):
        file, written = workspace.scenario, None
    new = bool(value) if isinstance(written, bool) and value in (0, 1) else value
    path += ["value"] if isinstance(written, dict) else []
    return {file: json_edit.set_value(workspace.text(file), path, new)}


def with_input(workspace: Workspace, actor: str, changes: list[Object], frames: int) -> str:
    """The scenario's text with an actor's input replaced, and a clock that lasts as long."""
    text = workspace.text(workspace.scenario)
    # Clearing it first drops the comments on the old input, which would be wrong for the new.
    for value in (None, changes):
        text = json_edit.set_value(text, ["actors", actor, "input"], value)
    recorded = ["actors", actor, "recorded_input"]
    if definitions(workspace, recorded):
        text = json_edit.set_value(text, recorded, None)
    if value_at(parse(text, workspace.scenario), ["clock", "seconds"]) is not None:
        text = json_edit.rename_key(text, ["clock", "seconds"], "frames")
    return json_edit.set_value(text, ["clock", "frames"], frames)
