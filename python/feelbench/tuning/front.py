"""The trade-off between measures: the values at which none can be bettered without loss."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from feelbench.errors import require
from feelbench.tuning.space import Array, Space
from feelbench.tuning.targets import Target
from feelbench.tuning.trials import Trials

FRONT_BUDGET = 1500
_MOST_POINTS = 25
_BROOD = 40
_DIGITS = 4


def _undominated(goals: Array) -> NDArray[np.intp]:
    """In the order of the first goal. Of equal rows, the first."""
    kept: list[int] = []
    for row in np.lexsort(goals.T[::-1]):
        if not np.all(goals[kept] <= goals[row], axis=1).any():
            kept.append(row)
    return np.array(kept, np.intp)


def _shares(goals: Array) -> Array:
    """Each goal from 0, its best, to 1."""
    span = np.ptp(goals, axis=0)
    shares: Array = (goals - goals.min(axis=0)) / np.where(span > 0, span, 1)
    return shares


def _spread_out(goals: Array, count: int) -> list[int]:
    """Each goal's best row, and then each time the row furthest from those taken."""
    shares = _shares(goals)
    taken = list(dict.fromkeys(shares.argmin(axis=0).tolist()))
    while len(taken) < min(count, len(goals)):
        gaps = np.linalg.norm(shares[:, None] - shares[taken], axis=2).min(axis=1)
        taken.append(int(gaps.argmax()))
    return sorted(taken)


class FrontSearch:
    """Samples the whole range, and then breeds from well-spread points of the best so far.

    The targets that have a direction are traded. The others must be met.
    """

    def __init__(self, space: Space, targets: Sequence[Target], trials: Trials, seed: int) -> None:
        self._space, self._targets, self._trials = space, targets, trials
        self._random = np.random.default_rng(seed)
        self._directions = np.array([target.direction for target in targets])
        self.rows = np.zeros((0, len(space.axes)))
        self.measured = np.zeros((0, len(targets)))
        self.met = False

    def run(self, budget: int) -> None:
        size = len(self._space.axes)
        qmc = require("scipy.stats.qmc", "tuning")
        samples = qmc.LatinHypercube(size, seed=self._random).random(max(budget // 4, 1))
        start = self._space.to_cube(self._space.start)
        self._try(np.vstack([start, np.zeros(size), np.ones(size), samples]))
        for spent in range(len(samples) + 3, budget, _BROOD):
            self._try(self._breed(min(_BROOD, budget - spent)))
        self._keep(_spread_out(self._goals(), _MOST_POINTS) if self.met else [0])

    def compromise(self) -> Array:
        """The values nearest to having every goal at its best."""
        best = np.linalg.norm(_shares(self._goals()), axis=1).argmin() if self.met else 0
        return np.array(self.rows[best])

    def _goals(self) -> Array:
        goals: Array = (self.measured * self._directions)[:, self._directions != 0]
        return goals

    def _keep(self, rows: Sequence[int] | NDArray[np.intp]) -> None:
        self.rows, self.measured = self.rows[rows], self.measured[rows]

    def _try(self, points: Array) -> None:
        # Rounded before they are run, so that the values printed give the figures printed.
        exact = self._space.from_cube(points.clip(0, 1))
        rows = self._space.clip(np.vectorize(lambda value: float(f"{value:.{_DIGITS}g}"))(exact))
        measured = self._trials.measure(self._space, self._targets, rows)
        self.rows, self.measured = (
            np.vstack([self.rows, rows]),
            np.vstack([self.measured, measured]),
        )
        misses = np.array(
            [t.misses(c) for t, c in zip(self._targets, self.measured.T, strict=True)]
        )
        excess = np.nan_to_num(np.maximum(misses - 1, 0), nan=np.inf, posinf=np.inf).sum(axis=0)
        self.met = bool((excess == 0).any())
        self._keep(
            np.flatnonzero(excess == 0) if self.met else excess.argsort(kind="stable")[:_BROOD]
        )
        if self.met:
            self._keep(_undominated(self._goals()))

    def _breed(self, count: int) -> Array:
        chosen = _spread_out(self._goals(), _BROOD) if self.met else slice(None)
        parents = self._space.to_cube(self.rows[chosen])
        first = self._random.integers(len(parents), size=count)
        neighbour = (first + self._random.integers(-2, 3, count)).clip(0, len(parents) - 1)
        along = self._random.uniform(-0.5, 1, (count, 1)) * (parents[neighbour] - parents[first])
        reach = 10 ** self._random.uniform(-2.5, -0.5, (count, 1))
        noise = reach * self._random.normal(size=along.shape)
        children: Array = parents[first] + along + noise * (self._random.random(along.shape) < 0.7)
        return children
