"""What an agent does, sees and is paid for, and the native copies that play it."""

from __future__ import annotations

import numbers
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from feelbench import _core
from feelbench.errors import Error, ScenarioWarning
from feelbench.learning.sensors import Observed, sensors_of
from feelbench.model.scenario import Scenario, Source, load
from feelbench.model.trace import as_names
from feelbench.pictures.frames import FramePainter

Drawn: TypeAlias = tuple[float, float] | Sequence[float]
"""A tuple (low, high), or a list of equally likely values."""

RENDER_MODES = ["rgb_array"]


@dataclass(frozen=True)
class Task:
    """The keywords of `make_env` and `make_vector_env`, which docs/learning.md explains."""

    observe: Observed | Sequence[Observed] = ("pos", "vel", "grounded")
    reward: str | float = 0
    terminated: str | bool = False
    actor: str | None = None
    actions: str | Sequence[str] | Mapping[str, Sequence[float] | None] | None = None
    continuous: bool = False
    randomize: Mapping[str, Drawn] | None = None
    info: Mapping[str, str] | None = None
    frame_skip: int = 1
    reaction_time: float = 0
    timing_error: float = 0

    def settings(self, scenario: Scenario) -> dict[str, Any]:
        """As the library reads them."""
        given = {key: value for key, value in vars(self).items() if value is not None}
        given["observe"] = sensors_of(self.observe, scenario.scene)
        if self.actions is not None:
            chosen = self.actions
            listed = chosen if isinstance(chosen, Mapping) else dict.fromkeys(as_names(chosen))
            if not listed:
                raise Error("name at least one input as an action")
            given["actions"] = {
                name: {} if values is None else {"values": list(values)}
                for name, values in listed.items()
            }
        given["randomize"] = {
            name: _draw(name, way) for name, way in (self.randomize or {}).items()
        }
        return given


def _draw(name: str, way: Any) -> dict[str, Any]:
    if isinstance(way, tuple) and len(way) == 2:
        return {"low": way[0], "high": way[1]}
    if isinstance(way, list | range | np.ndarray):
        return {"choices": list(way)}
    raise Error(f"cannot randomize '{name}': give a tuple (low, high) or a list, not {way!r}")


def _warn_of_idle_draws(scenario: Scenario, settings: Mapping[str, Any]) -> None:
    expressions = str([settings.get(key) for key in ("observe", "reward", "terminated")])
    values = {
        name: draw["choices"][0] if "choices" in draw else draw["low"]
        for name, draw in settings["randomize"].items()
        if name not in expressions
    }
    for message, _ in _core.idle_changes(scenario._spec, values):
        warnings.warn(message, ScenarioWarning, stacklevel=5)


def checked_seed(seed: Any) -> int:
    if not isinstance(seed, numbers.Integral) or int(seed) < 0:
        raise Error(f"a seed must be a whole number from 0, but is {seed!r}")
    return int(seed) % 2**64


class Copies:
    """All that the single and the vector environment have in common."""

    def __init__(
        self, source: Source, task: Task, count: int, threads: int, render_mode: str | None
    ) -> None:
        if render_mode not in (None, *RENDER_MODES):
            raise Error(f"the render mode is 'rgb_array' or None, not {render_mode!r}")
        self.scenario = load(source)
        settings = task.settings(self.scenario)
        self.native = _core.Environments(self.scenario._spec, settings, count, threads)
        _warn_of_idle_draws(self.scenario, settings)
        described = self.native.description()
        self._actor: str = described["actor"]
        self.info_names: list[str] = described["info"]
        self.actions = {each["name"]: each["values"] for each in described["actions"]}
        self.observation_names = [each["name"] for each in described["observation"]]
        low, high = (
            np.array([each[end] for each in described["observation"]], np.float32)
            for end in ("low", "high")
        )
        self.observation_space = spaces.Box(low, high)
        self.action_space: spaces.Space[Any] = (
            spaces.Box(-1, 1, (len(self.actions),))
            if task.continuous
            else spaces.MultiDiscrete([len(values) for values in self.actions.values()])
        )
        self.metadata = {
            "render_modes": RENDER_MODES,
            "render_fps": max(1, round(self.scenario.scene["hz"] / task.frame_skip)),
        }
        # Only a setting can change the level from one episode to the next.
        params = self.scenario.params
        self._one_level = all(
            name in params and not params[name].in_settings for name in settings["randomize"]
        )

    @cached_property
    def _painter(self) -> FramePainter:
        return FramePainter(self.native.draw(0, True), self._actor)

    def render(self, index: int) -> NDArray[np.uint8]:
        if self._one_level:
            return self._painter.paint(self.native.draw(index, False))
        drawn = self.native.draw(index, True)
        return FramePainter(drawn, self._actor).paint(drawn)
