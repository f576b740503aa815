"""Puts new values into the files that define them."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from feelbench import _core, json_edit, text_files
from feelbench.ancestry import ancestry
from feelbench.errors import Error
from feelbench.json_layout import Key
from feelbench.scenario import Scenario, load
from feelbench.tuning.space import parameters_named, setting_path

_Place = tuple[str, Sequence[Key]]


def _has(document: Any, path: Sequence[Key]) -> bool:
    try:
        for key in path:
            document = document[key]
    except (LookupError, TypeError):
        return False
    return document is not None


def _places(scenario: Scenario, name: str) -> Iterator[_Place]:
    parameters = parameters_named(scenario, name)
    editable = [each for each in parameters if each.file.lower().endswith(".json")]
    if parameters and editable == parameters:
        for each in parameters:
            text = text_files.read(each.file)
            yield each.file, _core.path_at(text, each.file, each.line, each.column)
        return
    # A preset is not the user's to edit, so the scenario overrides it.
    is_bare = parameters and "." not in name
    path = ["params", name] if is_bare else setting_path(scenario.to_dict(), name)[0]
    files = ancestry(scenario.name, lambda file: _core.parse_file(text_files.read(file), file))
    holders = (file for file in reversed(files) if _has(files[file], path))
    yield next(holders, scenario.name), path


def write_values(changes: Sequence[tuple[Scenario, Mapping[str, float]]]) -> list[str]:
    """Keeps comments and layout. Nothing is saved unless the new files give the tuned runs."""
    for scenario, _ in changes:
        if scenario.path is None:
            raise Error("a scenario that came from a dict has no file to write to")
    on_disk = [(load(scenario.name), values) for scenario, values in changes]
    texts: dict[str, str] = {}
    for scenario, values in on_disk:
        for name, value in values.items():
            for file, path in _places(scenario, name):
                real = os.path.realpath(file)
                text = texts.get(real) or text_files.read(file)
                texts[real] = json_edit.set_value(
                    text, path, int(value) if value % 1 == 0 else value
                )
    for scenario, values in on_disk:
        edited = {
            file: texts[real]
            for file in scenario.files
            if (real := os.path.realpath(file)) in texts
        }
        if load(scenario.name, texts=edited).run().hash != scenario.run(values).hash:
            raise Error(f"{scenario.name}: the values cannot be written back; nothing was changed")
    changed = [file for file, text in texts.items() if text != text_files.read(file)]
    for file in changed:
        text_files.save(file, texts[file])
    return [os.path.relpath(file) for file in changed]
