"""Stepping a scenario from the caller's own loop."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np

from feelbench import _core
from feelbench.errors import Error, Named, UnknownNameError
from feelbench.model.run import Expectation
from feelbench.model.scenario import Source, Values, load
from feelbench.model.trace import Trace, as_names

Input: TypeAlias = bool | float | Sequence[float]
"""A button, an axis or a 2-vector."""


def _with_seed(values: dict[str, Any], seed: int | None) -> dict[str, Any]:
    return values if seed is None else values | {"seed": seed}


def _numbers(value: Any, what: str) -> list[float]:
    try:
        return list(np.asarray(value, dtype=float).ravel().tolist())
    except (TypeError, ValueError):
        raise Error(f"{what} takes a flag or numbers, not {value!r}") from None


class Simulation:
    """A scenario stepped frame by frame. Its own input timeline plays too.

    Threads that share one take turns, call by call.

    >>> sim = fb.Simulation(scenario)
    >>> sim.step(10, input={"move": (1, 0), "jump": True})
    >>> sim["hero.pos.y"], sim["hero.state"]
    """

    def __init__(
        self, scenario: Source, params: Values | None = None, *, seed: int | None = None
    ) -> None:
        self.scenario = load(scenario)
        self._meanings: dict[str, list[str]] = {}
        self._values = _with_seed(_core.plain(params or {}, "params"), seed)
        self._setup = self.scenario._bind(self._values)
        self._native = _core.Simulation(self.scenario._spec, self._values)

    def reset(self, seed: int | None = None, params: Values | None = None) -> None:
        """Goes back to row 0, and forgets all input, changes and measures.

        A `seed` or `params` that are given take the place of those that it had.
        """
        if seed is None and not params:
            return self._native.reset()
        values = self._values | _core.plain(params or {}, "params")
        return self.restore(Simulation(self.scenario, values, seed=seed))

    @property
    def seed(self) -> int:
        return self._native.seed()

    @property
    def frame(self) -> int:
        return self._native.frame()

    @property
    def time(self) -> float:
        return float(self["time"])

    @property
    def finished(self) -> bool:
        """Whether the scenario's clock has run out. Stepping may go on past it."""
        return self._native.finished()

    @property
    def channels(self) -> list[str]:
        return self._setup.columns()

    @property
    def measures(self) -> dict[str, float | None]:
        """What a run that ended at this frame would give."""
        return Named("measure", self._native.measures().items())

    @property
    def expect(self) -> list[Expectation]:
        """The scenario's expectations, as they stand at this frame."""
        return [Expectation(*row) for row in self._native.expect()]

    @property
    def passed(self) -> bool:
        """Whether they all hold."""
        return all(expectation.passed for expectation in self.expect)

    @cached_property
    def scene(self) -> dict[str, Any]:
        """As `Scenario.scene`, with the values that the simulation started with."""
        return self._setup.scene()

    def __getitem__(self, channel: str) -> Any:
        """A channel's present value: a float, a text, or a tuple for a vector ("hero.pos")."""
        try:
            return self._native.read(channel)
        except Error as error:
            raise UnknownNameError(str(error)) from None

    def __setitem__(self, channel: str, value: Input) -> None:
        """Assigns a channel that scripts could, or a part of one. A new `pos` is a teleport."""
        self[channel]
        self._native.set(channel, _numbers(value, f"'{channel}'"))

    def evaluate(self, expression: str) -> Any:
        """A script's expression on the present row: a float, or a tuple for a vector."""
        return self._native.evaluate(expression)

    def set_input(self, actor: str, name: str, value: Input) -> None:
        """Holds an input from the next step on, until this or the timeline changes it."""
        self._native.set_input(actor, name, _numbers(value, f"the input '{name}'"))

    def set_param(self, name: str, value: float) -> None:
        """Changes a parameter from the next step on. No setting may be computed from it."""
        # As in `params`, a shared name that actors' own values hide means theirs.
        if name not in self._meanings:
            owners = _core.hiding_actors(self.scenario._spec, name)
            self._meanings[name] = [f"{actor}.params.{name}" for actor in owners] or [name]
        for meant in self._meanings[name]:
            self._native.set_parameter(meant, value)

    def step(self, frames: int = 1, input: Mapping[str, Input] | None = None) -> None:
        """Sets any `input` and advances. An error or Ctrl-C leaves the frame as it was.

        Inputs are named "ACTOR.NAME", or just "NAME" if the scenario has one actor.
        """
        for key, value in (input or {}).items():
            actor, _, name = key.replace(".input.", ".").rpartition(".")
            self.set_input(actor or self._only_actor(name), name, value)
        self._native.advance(frames)

    def record(self, frames: int = 0, channels: str | Sequence[str] = "*") -> Trace:
        """Advances as `step` does, and gives the present row and each one that follows."""
        return Trace(self._native.record(self._setup, frames, as_names(channels)))

    def draw(self, frames: int = 0, *, level: bool = True) -> str:
        """Advances as `record` does, and gives those frames as `Run.draw` would, rounded."""
        return self._native.draw(self._setup, frames, level)

    def copy(self) -> Simulation:
        """A simulation that goes on from here independently; also a point to `restore`."""
        twin = Simulation.__new__(Simulation)
        twin.__dict__ = vars(self) | {"_native": self._native.copy()}
        return twin

    def restore(self, saved: Simulation) -> None:
        """Becomes what `saved` is, leaving that usable again."""
        self._native.restore(saved._native)
        self.__dict__ = vars(saved) | {"_native": self._native}

    def _only_actor(self, input_name: str) -> str:
        actors = self.scene["actors"]
        if len(actors) != 1:
            raise Error(f"say whose input '{input_name}' is, as in 'ACTOR.{input_name}'")
        return str(actors[0]["name"])

    def __copy__(self) -> Simulation:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Simulation:
        return self.copy()

    def __repr__(self) -> str:
        return f"<Simulation of {self.scenario.name} at frame {self.frame}>"
