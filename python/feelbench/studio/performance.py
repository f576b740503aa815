"""Live play, written down as it goes in the form of a scenario's input."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import groupby
from typing import Any

from feelbench import _core
from feelbench.model.scenario import Scenario
from feelbench.model.simulation import Simulation
from feelbench.studio.outline import Object

MOST_FRAMES = 36_000


@lru_cache(maxsize=1)
def drivable(scenario: Scenario) -> Scenario:
    """For a real game, its twin. A project's folder gets its own level back, for the bare floor."""
    if scenario._is_project:
        own = (values for values in scenario.changes if "game.arena" not in values)
        scenario = scenario._reloaded({key: each[key] for each in own for key in each})
    return scenario._twin


def _pressed_by_common_inputs(scenario: Scenario) -> set[str]:
    """The actions of a twin that `move` and `jump` stand for."""
    presses = (scenario.to_dict().get("twin") or {}).get("presses", {})
    common = [name for name in presses if name == "jump" or name.lstrip("-").startswith("move.")]
    return {action for name in common for action in presses[name]}


class Performance:
    """One actor under a player's control. A real game is played on its twin.

    The simulation is always the one that `changes` give. After anything but plain input it is made
    again from them and brought up to the present, so what is kept replays as it was seen.
    """

    def __init__(self, scenario: Scenario, actor: str) -> None:
        self.actor = actor
        entry = next(each for each in drivable(scenario).scene["actors"] if each["name"] == actor)
        pressed = _pressed_by_common_inputs(drivable(scenario))
        self.inputs: list[Object] = [
            each for each in entry["inputs"] if each["name"] not in pressed
        ]
        #: The latest value of each parameter that has been changed while playing.
        self.params: dict[str, float] = {}
        self._held: Object = {
            each["name"]: [0, 0] if each["size"] == 2 else False if each["button"] else 0
            for each in self.inputs
        }
        self.changes: list[Object] = [{"frame": 0, **self._held}]
        self._scenario = scenario
        self.simulation = self._start(scenario, self.changes)

    @property
    def frame(self) -> int:
        return self.simulation.frame

    def advance(self, steps: Sequence[Mapping[str, Any]]) -> list[str]:
        """Steps once with each set of held inputs, and gives drawings of the new frames."""
        drawings = []
        for held, frames in groupby(steps[: MOST_FRAMES - self.frame]):
            changed = {name: value for name, value in held.items() if value != self._held[name]}
            self._held |= changed
            self.changes = self._with(changed)
            # On frame 0 the simulation's own first entry would override live input.
            if self.frame == 0:
                self.follow(self._scenario)
            for name, value in changed.items() if self.frame else ():
                self.simulation.set_input(self.actor, name, value)
            drawings.append(self.simulation.draw(len(list(frames)), level=False))
        return drawings

    def set_parameter(self, name: str, value: float) -> None:
        """From the next frame on. Fails, changing nothing, if it cannot change during a run."""
        pending = self.changes[-1].get("set", {}) if self.changes[-1]["frame"] == self.frame else {}
        hidden = f"{self.actor}.params.{name}" in self._scenario.params
        key = f"params.{name}" if hidden else name
        self._resume(self._scenario, self._with({"set": {**pending, key: value}}))
        self.params[name] = value

    def follow(self, scenario: Scenario) -> None:
        """Plays everything so far again in an edited scenario."""
        self._resume(scenario, self.changes)

    def settle(self, scenario: Scenario) -> None:
        """The same, for a scenario that now holds the changed parameters from its start."""
        self._resume(scenario, self.input(with_params=False) or [{"frame": 0}])
        self.params = {}

    def input(self, *, with_params: bool) -> list[Object]:
        """The timeline, with or without the changes of parameters."""
        kept = [
            {key: value for key, value in change.items() if with_params or key != "set"}
            for change in self.changes
        ]
        return [change for change in kept if len(change) > 1]

    def kept_input(self, *, with_params: bool) -> list[Object]:
        """The same, as the scenario takes it: a game has its own actions, and no `set`."""
        if not self._scenario.plays_game:
            return self.input(with_params=with_params)
        played = _core.game_scenario_with(self._scenario._spec, self.input(with_params=False))
        return list(played["actors"][self.actor]["input"])

    def _with(self, values: Object) -> list[Object]:
        *earlier, last = self.changes
        if last["frame"] == self.frame:
            return [*earlier, {**last, **values}]
        return [*self.changes, {"frame": self.frame, **values}] if values else self.changes

    def _start(self, scenario: Scenario, changes: list[Object]) -> Simulation:
        played: Object = {f"actors.{self.actor}.input": changes, "clock.frames": MOST_FRAMES}
        played[f"actors.{self.actor}.recorded_input"] = None
        # What judges a whole run may ask for presses that have not been made yet.
        judges = dict.fromkeys({"windows", "measures", "expect"} & scenario.to_dict().keys())
        return Simulation(drivable(scenario), played | judges)

    def _resume(self, scenario: Scenario, changes: list[Object]) -> None:
        simulation = self._start(scenario, changes)
        simulation.step(self.frame)
        self._scenario, self.changes, self.simulation = scenario, changes, simulation
