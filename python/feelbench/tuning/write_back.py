"""Puts new values into the files that define them."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from operator import getitem
from typing import Any

from feelbench import _core
from feelbench.editing import json_edit, text_files
from feelbench.editing.json_layout import Key
from feelbench.errors import Error
from feelbench.model.scenario import Scenario, load
from feelbench.tuning.sites import sites_of


def _edits(
    scenario: Scenario, values: Mapping[str, float]
) -> Iterator[tuple[str, Sequence[Key], Any]]:
    """Each is a file, a path in that file, and the value to put there."""
    tuned: Any = scenario.with_params(values).to_dict()
    for name, value in values.items():
        sites = sites_of(scenario, name)
        if all(site.line and site.file.lower().endswith(".json") for site in sites):
            for site in sites:
                text = text_files.read(site.file)
                yield site.file, _core.path_at(text, site.file, site.line, site.column), value
        # A preset is not the user's to edit, so the scenario overrides it.
        elif sites[0].path[2:4] == ("machine", "params"):
            yield scenario.name, ["params", sites[0].path[4]], value
        else:
            path = sites[0].path
            # A vector that is not written yet has to be written whole.
            path = path[:-1] if isinstance(path[-1], int) else path
            yield scenario.name, path, reduce(getitem, path, tuned)


def _refusal(scenario: Scenario) -> Error:
    return Error(f"{scenario.name}: the values cannot be written back; nothing was changed")


def write_values(changes: Sequence[tuple[Scenario, Mapping[str, float]]]) -> list[str]:
    """Keeps comments and layout. Nothing is saved unless the new files give the tuned runs."""
    if any(scenario.path is None for scenario, _ in changes):
        raise Error("a scenario that came from a dict has no file to write to")
    on_disk = [(load(scenario.name), values) for scenario, values in changes]
    texts: dict[str, str] = {}
    for scenario, values in on_disk:
        for file, path, value in _edits(scenario, values):
            real = os.path.realpath(file)
            try:
                texts[real] = json_edit.set_value(
                    texts.get(real) or text_files.read(file), path, value
                )
            except KeyError:
                raise _refusal(scenario) from None
    for scenario, values in on_disk:
        edited = {
            file: texts[real]
            for file in scenario.files
            if (real := os.path.realpath(file)) in texts
        }
        if load(scenario.name, texts=edited).run().hash != scenario.run(values).hash:
            raise _refusal(scenario)
    changed = [file for file, text in texts.items() if text != text_files.read(file)]
    for file in changed:
        text_files.save(file, texts[file])
    return [os.path.relpath(file) for file in changed]
