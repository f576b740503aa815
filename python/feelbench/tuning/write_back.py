"""Puts new values into the files that define them."""

from __future__ import annotations

import contextlib
import os
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import reduce
from operator import getitem
from typing import Any, TypeAlias

from feelbench import _core
from feelbench.editing import json_edit, text_files
from feelbench.editing.game_edits import GameEdits, holds
from feelbench.editing.json_layout import Key
from feelbench.errors import Error, ScenarioWarning
from feelbench.model.scenario import Scenario, Values, load
from feelbench.tuning.game_values import Shares
from feelbench.tuning.sites import sites_of

Check: TypeAlias = Callable[[Scenario, Scenario], None]
"""Is given a game's scenario as it was and as its new files make it, and fails if that is amiss."""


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
    """The new texts of scenario files, by their paths with links followed."""

    def __init__(self) -> None:
        self.texts: dict[str, str] = {}

    def load(self, scenario: Scenario, params: Values | None = None) -> Scenario:
        """The scenario as it would be if they were saved."""
        drafts = {
            file: self.texts[real]
            for file in scenario.files
            if (real := os.path.realpath(file)) in self.texts
        }
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ScenarioWarning)
            return load(scenario.name, texts=drafts, params=params)

    def set(self, file: str, path: Sequence[Key], value: Any) -> None:
        real = os.path.realpath(file)
        text = self.texts.get(real) or text_files.read(file)
        self.texts[real] = json_edit.set_value(text, path, value)

    def add(self, present: Scenario, wanted: Values) -> None:
        """`present` is as on disk, where places are looked up, so that no edit moves them."""
        # As when they are set, a new machine or model comes before the keys meant for it.
        for name in sorted(wanted, key=lambda name: not name.endswith((".machine", ".model"))):
            for edit in _edits(present, name, wanted[name]):
                self.set(*edit)
            present = present.with_params({name: wanted[name]})


def _gives_same_run(written: Scenario, scenario: Scenario, values: Values) -> bool:
    run, tuned = written.run(), scenario.run(values)
    return run.hash == tuned.hash and dict(run.measures) == dict(tuned.measures)


class _Writing:
    """All that one write changes."""

    def __init__(self) -> None:
        self._drafts, self._edits = _Drafts(), GameEdits()
        self._games: dict[Scenario, Shares] = {}
        self.old: dict[str, bytes] = {}
        self.new: dict[str, bytes] = {}

    def add(self, scenario: Scenario, values: Values) -> None:
        if game := scenario._game:
            shares = self._games[scenario] = Shares.of(scenario, game, values)
            self._edits.add(game, shares.in_game)
            if shares.in_scenario:
                self._drafts.add(_Drafts().load(scenario, shares.nowhere), shares.in_scenario)
        else:
            wanted = {
                name: v for change in (*scenario.changes, values) for name, v in change.items()
            }
            self._drafts.add(_Drafts().load(scenario), wanted)

    def try_out(self, scenario: Scenario, values: Values) -> None:
        """A game reads only from disk, so it is tried once the files are saved."""
        if scenario in self._games:
            return
        if not _gives_same_run(self._drafts.load(scenario), scenario, values):
            raise Error("the files would then give another run than the one that was found")

    def gather(self) -> None:
        self.old, self.new = dict(self._edits.originals), self._edits.texts()
        for file, text in self._drafts.texts.items():
            if text != (old := text_files.read(file)):
                self.old[file], self.new[file] = old.encode(), text.encode()

    def check_games(self, check: Check | None) -> None:
        """The files are new, so each game is copied afresh and played by a new engine process."""
        for scenario, shares in self._games.items():
            fresh = scenario._reloaded(shares.nowhere)
            held = fresh._game.values if fresh._game else {}
            for name, value in shares.in_game.items():
                if name not in held or {held[name].value, fresh.params[name].value} != {value}:
                    raise Error(f"'{name}' is not {value:g} in {scenario.name}")
            if check is not None:
                check(scenario, fresh)

    def shown(self, real: str) -> str:
        """A game's file goes by the folder that the user gave."""
        return self._edits.path_of(real) if real in self._edits.originals else os.path.relpath(real)

    def undo(self) -> list[str]:
        """Names the files that it leaves, since something else has changed them again."""
        ours = [file for file, text in self.new.items() if holds(file, text)]
        _core.write_files([(file, self.old[file]) for file in ours])
        return [self.shown(file) for file in self.new if file not in ours]


def write_values(
    changes: Sequence[tuple[Scenario, Mapping[str, float]]], check: Check | None = None
) -> list[str]:
    """Writes the values, and whatever `with_params` had changed in each scenario.

    Comments and layout are kept. All the files are saved or none, and none unless the new files
    give the tuned runs. A game is played from its new files, which are put back if that or `check`
    fails.
    """
    if any(each.path is None and not each.plays_game for each, _ in changes):
        raise Error("a scenario that came from a dict has no file to write to")
    writing = _Writing()
    scenario = changes[0][0]
    try:
        for scenario, values in changes:
            writing.add(scenario, values)
        for scenario, values in changes:
            writing.try_out(scenario, values)
        writing.gather()
    except (LookupError, Error) as error:
        cause = error if isinstance(error, Error) else "one of them has no place in this file"
        raise Error(
            f"{scenario.name}: the values cannot be written back, and nothing was changed: {cause}"
        ) from None
    _core.write_files(list(writing.new.items()))
    try:
        writing.check_games(check)
    except BaseException as error:
        left = writing.undo()
        if not isinstance(error, Error):
            raise
        # This takes feelbench's copy of the game back too, which the scenarios still play in.
        for scenario, _ in changes:
            with contextlib.suppress(Error):
                _core.Game.of(scenario._recipe.make({}))
        but = f", except {', '.join(left)}, which something else has changed since" if left else ""
        raise Error(
            f"a fresh run of the written values failed, so the files were put back{but}: {error}"
        ) from None
    return list(map(writing.shown, writing.new))
