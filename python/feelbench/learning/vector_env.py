"""Many copies of a scenario as one Gymnasium vector environment."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import vector
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from feelbench.errors import Error
from feelbench.learning.task import Copies, Task, checked_seed
from feelbench.model.scenario import Source

Array = NDArray[Any]


class VectorEnv(vector.VectorEnv[Array, Any, Array]):
    """What `make_vector_env` gives. It behaves as Gymnasium's `SyncVectorEnv` of `make_env`s."""

    def __init__(
        self,
        scenario: Source,
        count: int,
        threads: int | None = None,
        autoreset_mode: str | AutoresetMode = AutoresetMode.NEXT_STEP,
        render_mode: str | None = None,
        **task: Any,
    ) -> None:
        try:
            self.autoreset_mode = AutoresetMode(autoreset_mode)
        except ValueError:
            modes = ", ".join(mode.value for mode in AutoresetMode)
            raise Error(f"the autoreset mode is one of {modes}, not {autoreset_mode!r}") from None
        self._copies = Copies(scenario, Task(**task), count, threads or 0, render_mode)
        self._seeded = False
        self.num_envs = count
        self.scenario = self._copies.scenario
        self.actions = self._copies.actions
        self.observation_names = self._copies.observation_names
        self.single_observation_space = self._copies.observation_space
        self.single_action_space = self._copies.action_space
        self.observation_space = batch_space(self.single_observation_space, count)
        self.action_space = batch_space(self.single_action_space, count)
        self.metadata = self._copies.metadata | {"autoreset_mode": self.autoreset_mode}
        self.render_mode = render_mode

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Array, dict[str, Any]]:
        """One seed gives the copies that and those after it. The option `reset_mask` picks some."""
        rest = dict(options or {})
        mask = np.asarray(rest.pop("reset_mask", np.ones(self.num_envs)), bool)
        if rest:
            raise Error(f"reset takes only the option reset_mask, but is given {', '.join(rest)}")
        seeds = self._seeds(seed)
        if mask.shape != (self.num_envs,) or len(seeds) != self.num_envs:
            raise Error(f"give a seed, or a flag in reset_mask, for each of {self.num_envs} copies")
        observations, info = self._copies.native.reset(seeds, mask.tolist())
        self._seeded = True
        return observations, self._info(info, mask)

    def step(self, actions: Any) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        native = self._copies.native
        observations, rewards, terminated, truncated, values = native.step(
            actions, self.autoreset_mode is AutoresetMode.NEXT_STEP
        )
        final: dict[str, Any] = {}
        if (
            self.autoreset_mode is AutoresetMode.SAME_STEP
            and (over := terminated | truncated).any()
        ):
            last = np.full(self.num_envs, None, object)
            for index in np.flatnonzero(over):
                last[index] = observations[index]
            final = {"final_obs": last, "_final_obs": over, "_final_info": over.copy()}
            final["final_info"] = self._info(values, over)
            observations, values = native.reset([None] * self.num_envs, over.tolist())
        return observations, rewards, terminated, truncated, self._info(values) | final

    def render(self) -> tuple[Any, ...] | None:
        if self.render_mode is None:
            return None
        return tuple(map(self._copies.render, range(self.num_envs)))

    def _seeds(self, seed: Any) -> list[int | None]:
        if seed is not None and np.ndim(seed) == 0:
            super().reset(seed=checked_seed(seed))
            seed = range(int(seed), int(seed) + self.num_envs)
        given = [None] * self.num_envs if seed is None else seed
        seeds = [None if each is None else checked_seed(each) for each in given]
        if self._seeded:
            return seeds
        return [int(self.np_random.integers(2**53)) if each is None else each for each in seeds]

    def _info(self, values: Array, mask: Array | None = None) -> dict[str, Any]:
        info = {}
        for index, name in enumerate(self._copies.info_names):
            shown = np.ones(self.num_envs, bool) if mask is None else mask.copy()
            info[name], info[f"_{name}"] = np.where(shown, values[:, index], 0), shown
        return info
