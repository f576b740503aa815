"""One scenario as a Gymnasium environment."""

from __future__ import annotations

from typing import Any

import gymnasium
import numpy as np
from gymnasium.utils import EzPickle
from numpy.typing import NDArray

from feelbench.errors import Error
from feelbench.learning.task import RENDER_MODES, Copies, Task, checked_seed
from feelbench.model.scenario import Source

ID = "feelbench/Scenario-v0"
Observation = NDArray[np.float32]


class Env(gymnasium.Env[Observation, Any], EzPickle):
    """What `make_env` gives. A pickle of it is a fresh one, made the same way."""

    metadata = {"render_modes": RENDER_MODES}  # noqa: RUF012

    def __init__(self, scenario: Source, render_mode: str | None = None, **task: Any) -> None:
        self._copies = Copies(scenario, Task(**task), 1, 1, render_mode)
        self._seeded = False
        self.scenario = self._copies.scenario
        self.actions = self._copies.actions
        """For each number of an action, its input and the values that it chooses among."""
        self.observation_names = self._copies.observation_names
        self.observation_space = self._copies.observation_space
        self.action_space = self._copies.action_space
        self.metadata = self._copies.metadata
        self.render_mode = render_mode
        keywords = {"scenario": self.scenario, "render_mode": render_mode, **task}
        EzPickle.__init__(self, **keywords)
        self.spec = gymnasium.envs.registration.EnvSpec(
            ID, f"{__name__}:Env", kwargs=keywords, order_enforce=False, disable_env_checker=True
        )

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        if options:
            raise Error(f"reset takes no options, but is given {', '.join(options)}")
        own = None if seed is None else checked_seed(seed)
        super().reset(seed=own)
        if own is None and not self._seeded:
            own = int(self.np_random.integers(2**53))
        observations, info = self._copies.native.reset([own], [True])
        self._seeded = True
        return observations[0], self._info(info)

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        observations, rewards, terminated, truncated, info = self._copies.native.step(
            np.asarray(action, float)[None], False
        )
        return (
            observations[0],
            rewards.item(),
            terminated.item(),
            truncated.item(),
            self._info(info),
        )

    def render(self) -> Any:
        return self._copies.render(0) if self.render_mode else None

    def _info(self, values: NDArray[np.float64]) -> dict[str, Any]:
        return dict(zip(self._copies.info_names, values[0].tolist(), strict=True))


gymnasium.register(ID, f"{__name__}:Env")
