"""Puts new values into the files that define them."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from operator import getitem
from typing import Any

from feelbench import _core
from feelbench.editing import json_edit, text_files
from feelbench.editing.json_layout import Key
from feelbench.errors import Error, ScenarioWarning
from feelbench.model.scenario import Scenario, Values, load
from feelbench.tuning.sites import sites_of


def _edits(scenario: Scenario, name: str, value: Any) -> Iterator[tuple[str, Sequence[Key], Any]]:
    """Each is a file, a path in that file, and the value to put there."""
    sites = sites_of(scenario, name)
    is_number = isinstance(value, int | float)
    # A text may name a file, which is looked for beside the scenario, and an object is merged.
    if is_number and all(site.line and site.file.lower().endswith(".json") for site in sites):
        for site in sites:
            text = text_files.read(site.file)
            yield site.file, _core.path_at(text, site.file, site.line, site.column), value
        return
    changed: Any = scenario._spec.with_values({name: value}).document()
    for path in (site.path for site in sites):
        if path[2:4] == ("machine", "params"):
            # A preset is not the user's to edit, so the scenario overrides it.
            owner = path[:2] if f"{path[1]}.params.{path[4]}" in scenario.params else ()
            shared = "." not in name.removeprefix("params.")
            # A bare value keeps the preset's range and unit.
            keys = path[4:5] if path[5:] == ("value",) else path[4:]
            yield scenario.name, [*(() if shared else owner), "params", *keys], value
        elif path[2:] == ("machine",) and isinstance(value, str):
            yield scenario.name, path, value
        else:
            # A list is written whole, and so is an object that has become another model.
            ends = [at for at, key in enumerate(path) if isinstance(key, int)]
            ends += [len(path) - 1] if path[-1] == "model" else []
            whole = path[: min(ends, default=len(path))]
            yield scenario.name, whole, reduce(getitem, whole, changed)


class _Drafts:
    """The new texts of files, by their paths with links followed."""

    def __init__(self) -> None:
        self.texts: dict[str, str] = {}

    def load(self, scenario: Scenario) -> Scenario:
        """The scenario as it would be if they were saved."""
        drafts = {
            file: self.texts[real]
            for file in scenario.files
            if (real := os.path.realpath(file)) in self.texts
        }
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ScenarioWarning)
            return load(scenario.name, texts=drafts)

    def set(self, file: str, path: Sequence[Key], value: Any) -> None:
        real = os.path.realpath(file)
        text = self.texts.get(real) or text_files.read(file)
        self.texts[real] = json_edit.set_value(text, path, value)


def _draft(drafts: _Drafts, scenario: Scenario, values: Values) -> None:
    # Places are looked up in the files on disk, so this scenario's own edits move none of them.
    present = _Drafts().load(scenario)
    wanted = {name: v for change in (*scenario.changes, values) for name, v in change.items()}
    # As when they are set, a new machine or model comes before the keys meant for it.
    for name in sorted(wanted, key=lambda name: not name.endswith((".machine", ".model"))):
        for edit in _edits(present, name, wanted[name]):
            drafts.set(*edit)
        present = present.with_params({name: wanted[name]})


def _gives_same_run(written: Scenario, scenario: Scenario, values: Values) -> bool:
    run, tuned = written.run(), scenario.run(values)
    return run.hash == tuned.hash and dict(run.measures) == dict(tuned.measures)


def write_values(changes: Sequence[tuple[Scenario, Mapping[str, float]]]) -> list[str]:
    """Writes the values, and whatever `with_params` had changed in each scenario.

    Comments and layout are kept. All the files are saved or none, and none unless the new files
    give the tuned runs.
    """
    if any(scenario.path is None for scenario, _ in changes):
        raise Error("a scenario that came from a dict has no file to write to")
    drafts = _Drafts()
    scenario = changes[0][0]
    try:
        for scenario, values in changes:
            _draft(drafts, scenario, values)
        for scenario, values in changes:
            if not _gives_same_run(drafts.load(scenario), scenario, values):
                raise Error("the files would then give another run than the one that was found")
    except (LookupError, Error) as error:
        cause = error if isinstance(error, Error) else "one of them has no place in this file"
        raise Error(
            f"{scenario.name}: the values cannot be written back, and nothing was changed: {cause}"
        ) from None
    changed = {file: text for file, text in drafts.texts.items() if text != text_files.read(file)}
    text_files.save(changed)
    return [os.path.relpath(file) for file in changed]
