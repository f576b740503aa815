"""Tells a game's values from a scenario's own, among those that are to be written."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from feelbench import _core
from feelbench.editing.game_edits import GameChange, GameEdits
from feelbench.errors import Error
from feelbench.model.game import Game
from feelbench.model.scenario import Parameter, Scenario, Values

# These say what to look at, and change nothing.
_SELECTORS = ("game.scene", "game.node")


def _name_in_game(scenario: Scenario, game: Game, name: str) -> str:
    """Empty unless `name` sets one of the game's values."""
    if name.startswith("game.") or name.endswith(".node"):
        return ""
    for path, *_ in _core.values_set_by(scenario._spec, name):
        match path[2:] if path[0] == "actors" else path:
            case ["params", str(key)] | ["params", str(key), "value"]:
                return game.name_of(key)
    return ""


def _gives_params(file: str) -> bool:
    document = _core.Spec.load(file, {}).document()
    owners = [document, *(document.get("actors") or {}).values()]
    return any(owner and owner.get("params") for owner in owners)


@dataclass
class Shares:
    """Where each of a scenario's new values goes."""

    in_game: dict[str, float] = field(default_factory=dict)
    in_scenario: dict[str, Any] = field(default_factory=dict)
    nowhere: dict[str, Any] = field(default_factory=dict)
    """What only says how to play the game, and is given again to the run that checks."""

    @staticmethod
    def of(scenario: Scenario, game: Game, values: Values) -> Shares:
        """Of `values`, and of whatever `with_params` has changed."""
        shares, path = Shares(), scenario.path
        has_file = path is not None and not scenario._is_project
        tuned = {row[0]: Parameter(*row).value for row in scenario._bind(values).parameters()}
        for change in (*scenario.changes, values):
            for name, value in change.items():
                if own := _name_in_game(scenario, game, name):
                    shares.in_game[own] = tuned[own]
                elif has_file and name not in _SELECTORS:
                    shares.in_scenario[name] = value
                elif change is values:
                    raise Error(f"'{name}' is not the game's, and there is no scenario file for it")
                else:
                    shares.nowhere[name] = value
        if path is None:
            # A dict may have `params` of its own, and cannot be edited.
            shares.nowhere |= shares.in_game
        elif has_file and _gives_params(scenario.name):
            shares._follow_params(scenario._reloaded(shares.nowhere), game, tuned)
        return shares

    def _follow_params(self, written: Scenario, game: Game, tuned: dict[str, float]) -> None:
        """A value in the scenario's `params` would hide the game's, so it is changed too. One that
        the scenario computes from another that has changed goes into the game.
        """
        for name, own in game.values.items():
            parameter = written.params[name]
            if parameter.value == tuned[name] or not parameter.file.lower().endswith(".json"):
                continue
            if name in self.in_game:
                is_flag = game.files[own.file][own.begin : own.end] in (b"true", b"false")
                self.in_scenario[name] = bool(tuned[name]) if is_flag else tuned[name]
            self.in_game[name] = tuned[name]


def game_changes(changes: Sequence[tuple[Scenario, Values]]) -> list[GameChange]:
    """What writing these values would change in games' files."""
    edits = GameEdits()
    for scenario, values in changes:
        if game := scenario._game:
            own = {name: v for name, v in values.items() if _name_in_game(scenario, game, name)}
            edits.add(game, Shares.of(scenario, game, own).in_game)
    return list(edits.changes())
