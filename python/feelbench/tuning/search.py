"""A search for the least cost that needs no gradients, since measures step with the frame."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

import numpy as np

from feelbench.errors import require
from feelbench.model.scenario import Scenario
from feelbench.tuning.space import Array, Space

Cost: TypeAlias = Callable[[Array], Array]
"""From a row of values for each run to each run's cost."""

_ROUNDS = 5
_PATIENCE = 30
_NEARBY = 0.1


def usual_budget(scenarios: Iterable[Scenario], seeds: int = 0) -> int:
    if any(each.plays_game for each in scenarios):
        return 300
    return max(40_000 // max(seeds, 1), 1000)


def has_stalled(leasts: list[float], rounds: int, share: float) -> bool:
    """Whether the last few rounds all ended at the same cost, give or take a share."""
    return len(leasts) >= rounds and leasts[-rounds] <= leasts[-1] * (1 + share)


class Search:
    """SciPy's differential evolution, started again with a larger population when it stalls."""

    def __init__(self, space: Space, cost: Cost, seed: int, budget: int) -> None:
        self._space, self._cost, self._budget = space, cost, budget
        self._random = np.random.default_rng(seed)
        self.runs = 0
        self.best = space.start
        self.least = float("inf")
        self.evaluate(space.start[None])

    def evaluate(self, rows: Array) -> Array:
        """Runs some rows of values, and remembers the best."""
        costs = self._cost(rows)
        self.runs += len(rows)
        if costs.min() < self.least:
            self.best, self.least = rows[costs.argmin()].copy(), float(costs.min())
        return costs

    def run(self, perfect: float, good_enough: Callable[[list[float]], bool]) -> None:
        """Stops at a `perfect` cost, or once the least costs, round by round, are good enough."""
        size = max(20, 8 * len(self.best))
        leasts = []
        for number in range(_ROUNDS):
            if self.least <= perfect or self.runs >= self._budget:
                return
            population = self._random.random((size, len(self.best)))
            if number == 0:
                # Of many answers, a designer wants one near the present values.
                population = self._space.to_cube(self.best) + (2 * population - 1) * _NEARBY
            self._evolve(np.clip(population, 0, 1), perfect)
            leasts.append(self.least)
            if good_enough(leasts):
                return
            size = size * 8 // 5

    def _evolve(self, population: Array, perfect: float) -> None:
        history: list[float] = []

        def should_stop(intermediate_result: Any) -> bool:
            history.append(float(intermediate_result.fun))
            earlier = history[-_PATIENCE] if len(history) >= _PATIENCE else float("inf")
            stalled = earlier - history[-1] <= 1e-6 * abs(history[-1])
            return stalled or self.least <= perfect or self.runs >= self._budget

        require("scipy.optimize", "tuning").differential_evolution(
            lambda points: self.evaluate(self._space.from_cube(points.T)),
            [(0, 1)] * len(self.best),
            init=population,
            strategy="randtobest1bin",
            recombination=0.9,
            maxiter=self._budget,
            tol=0,
            atol=-1,
            seed=self._random,
            callback=should_stop,
            polish=False,
            vectorized=True,
            updating="deferred",
        )

    def tidy(self, worst: float) -> Array:
        """The best values, each put back or rounded as far as a cost up to `worst` allows."""
        values = self.best.copy()
        for rounding in (False, True):
            for index, axis in enumerate(self._space.axes):
                if values[index] == axis.start:
                    continue
                digits = range(1, 10) if rounding else []
                options = [axis.start, *(float(f"{values[index]:.{n}g}") for n in digits)]
                rows = np.tile(values, (len(options), 1))
                rows[:, index] = options
                rows = self._space.clip(rows)
                accepted = self.evaluate(rows) <= worst
                if accepted.any():
                    values = rows[accepted.argmax()]
        return values
