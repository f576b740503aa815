"""Meets targets in tens of runs, by moving as few values as will do.

Feel follows power laws, such as height = speed^2 / (2 gravity). They are straight lines between
logarithms, so there SciPy's least squares needs only a few steps, with slopes from wide probes that
a measure's steps from frame to frame do not upset.
"""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Sequence

import numpy as np

from feelbench.errors import require
from feelbench.tuning.screening import find_slopes
from feelbench.tuning.space import Array, Space
from feelbench.tuning.targets import Target
from feelbench.tuning.trials import MISSED, Trials, cost_of

# A limit acts only once it is lowered, and a time of two frames only after a large change.
_FACTORS = (1.4, 0.55, 0.1, 8)
_MOST_COMPARED = 12
_MOST_CHOSEN = 4
_STEPS = 10
_WIDE_STEP = 0.08
# In stretched units, where 0.1 is a change of about a tenth.
_PRICE_OF_A_VALUE = 0.3
_PRICE_OF_A_MISS = 100


class _Done(Exception):
    """Ends a search of SciPy's from within a run."""


class FrugalSearch:
    def __init__(
        self, space: Space, targets: Sequence[Target], trials: Trials, budget: int
    ) -> None:
        self._space, self._targets, self._trials = space, targets, trials
        self._last_run = trials.tried + budget
        self._is_wish = np.array([not target.direction for target in targets])
        self._sizes = np.array([target.size for target in targets])
        self._aims = self._level(np.array([target.aim for target in targets]).T)
        self._is_point = np.array([target.low == target.high for target in targets])
        self._slopes = np.zeros((len(targets), len(space.axes)))
        self.best = space.start
        self._least = float(self._cost(space.start[None])[0])

    @property
    def movers(self) -> list[int]:
        """The values that were seen to move a target."""
        return [int(index) for index in np.flatnonzero(self._slopes.any(axis=0))]

    @property
    def met(self) -> bool:
        return self._least < MISSED

    def run(self) -> None:
        centre = self._space.start
        for factor in _FACTORS:
            if self._is_exact(self.best) and (self._is_wish.all() or self.movers):
                break
            if self._trials.tried >= self._last_run:
                break
            slopes, probes = find_slopes(self._space, centre, factor, self._levels)
            if np.isnan(self._measure(centre[None])).any():
                # What never happens has no slope, so it starts again from where it does.
                for row in probes:
                    self.keep(row)
                if self.best is not centre:
                    centre = self.best
                    slopes, probes = find_slopes(self._space, centre, _FACTORS[0], self._levels)
            is_news = (slopes != 0) & (self._slopes == 0)
            self._slopes = np.where(slopes != 0, slopes, self._slopes)
            if is_news.any():
                with contextlib.suppress(_Done):
                    self._approach(centre, probes)
            if self.met and self.movers:
                break
        with contextlib.suppress(_Done):
            if self.movers and not self.met:
                self._feel_around()
        with contextlib.suppress(_Done):
            if self.movers and self.met and not self._is_wish.all():
                self._optimise()
        self.tidy()

    def _measure(self, rows: Array) -> Array:
        return self._trials.measure(self._space, self._targets, rows)

    def _cost(self, rows: Array) -> Array:
        return cost_of(self._targets, self._measure(rows))

    def _level(self, values: Array) -> Array:
        """Like a logarithm near a target and above it, but defined at 0 and below."""
        return np.asarray(np.arcsinh(4 * values / self._sizes))

    def _levels(self, rows: Array) -> Array:
        return self._level(self._measure(rows))

    def _residuals(self, row: Array) -> Array:
        values = self._measure(row[None])[0]
        level = self._level(values)
        exact = [each.is_exact(value) for each, value in zip(self._targets, values, strict=True)]
        return np.where(exact, 0, level - np.clip(level, *self._aims))

    def _is_exact(self, row: Array) -> bool:
        return not self._residuals(row).any()

    def keep(self, row: Array) -> None:
        """Makes it the best, if it is."""
        if (cost := float(self._cost(row[None])[0])) < self._least:
            self.best, self._least = row, cost

    def _move(self, origin: Array, free: list[int], step: Array) -> Array:
        """Tries `origin` with the free values a step away, and gives that row."""
        if self._trials.tried >= self._last_run:
            raise _Done
        row = origin.copy()
        stretched = self._space.stretch(origin)
        stretched[free] += step
        moved = np.array(free)[step != 0]
        row[moved] = self._space.unstretch(stretched)[moved]
        self.keep(row)
        return row

    def _room(self, origin: Array, free: list[int]) -> Array:
        """The longest steps down and up."""
        ends = self._space.stretch(np.array([self._space.low, self._space.high]))
        room: Array = (ends - self._space.stretch(origin))[:, free]
        return room

    def _choices(self, centre: Array) -> list[list[int]]:
        """Sets of values, first those that should meet the targets with the least change."""
        residuals = self._residuals(centre)
        binding = self._is_point | (residuals != 0)
        slopes, wanted = self._slopes[binding], -residuals[binding]
        slack = np.array([each.tolerance / each.size for each in self._targets])[binding]
        weights = np.array([axis.reluctance for axis in self._space.axes])
        share = (abs(slopes) / (abs(slopes).max(axis=1, keepdims=True) + 1e-12)).max(axis=0)
        strongest = sorted(self.movers, key=lambda index: -share[index])[:_MOST_COMPARED]

        def price(free: list[int]) -> float:
            step = np.clip(
                np.linalg.lstsq(slopes[:, free], wanted, rcond=None)[0], *self._room(centre, free)
            )
            missed = np.clip(abs(slopes[:, free] @ step - wanted) - slack / 2, 0, None).sum()
            return float(
                _PRICE_OF_A_MISS * missed + weights[free] @ (abs(step) + _PRICE_OF_A_VALUE)
            )

        sizes = range(1, min(len(wanted), _MOST_CHOSEN) + 1)
        sets = (list(each) for size in sizes for each in itertools.combinations(strongest, size))
        return sorted(sets, key=price)

    def _approach(self, centre: Array, probes: Sequence[Array]) -> None:
        residuals = self._residuals(centre)
        if not residuals.any() or np.isnan(residuals).any():
            return
        for free in self._choices(centre)[:2]:
            self._settle(centre, free)
            if self.met:
                return
        # The centre may lie on a flat, which a probe has already left.
        for row in probes:
            self.keep(row)
        self._settle(self.best, self.movers)

    def _settle(self, origin: Array, free: list[int]) -> None:
        self._descend(origin, free)
        # An int can come only so near, so the coarsest stay, and the others make up the rest.
        whole = [index for index in free if self._space.whole[index]]
        for index in sorted(whole, key=lambda index: abs(self.best[index])):
            if not self.met and (free := [other for other in free if other != index]):
                self._descend(self.best, free)

    def _descend(self, origin: Array, free: list[int]) -> None:
        slopes = self._slopes[:, free].copy()
        last_step, last_level = np.zeros(len(free)), self._levels(origin[None])[0]
        if np.isnan(last_level).any():
            return

        def residuals(step: Array) -> Array:
            nonlocal last_step, last_level
            row = self._move(origin, free, step)
            if self._is_exact(row):
                self.best, self._least = row, float(self._cost(row[None])[0])
                raise _Done
            # Broyden's update, from steps that are wide enough to tell a slope from a stair.
            level, moved = self._levels(row[None])[0], step - last_step
            if np.linalg.norm(moved) > _WIDE_STEP and not np.isnan(level).any():
                surprise = np.where(level == last_level, 0, level - last_level - slopes @ moved)
                slopes[:] += np.outer(surprise, moved) / (moved @ moved)
                last_step, last_level = step.copy(), level
            return self._residuals(row)

        def jacobian(step: Array) -> Array:
            binding = self._is_point | (residuals(step) != 0)
            return np.asarray(slopes * binding[:, None])

        require("scipy.optimize", "tuning").least_squares(
            residuals,
            np.zeros(len(free)),
            jacobian,
            bounds=self._room(origin, free),
            method="dogbox",
            x_scale=2,
            xtol=1e-4,
            max_nfev=_STEPS,
        )

    def _feel_around(self) -> None:
        """Nelder and Mead's simplex crosses the flat steps on which slopes say nothing."""
        origin, free = self.best, self.movers

        def cost(step: Array) -> float:
            row = self._move(origin, free, step)
            if self.met:
                raise _Done
            return float(self._cost(row[None])[0])

        room = self._room(origin, free)
        inwards = np.where(room[1] > -room[0], 1, -1)
        require("scipy.optimize", "tuning").minimize(
            cost,
            np.zeros(len(free)),
            method="Nelder-Mead",
            bounds=room.T,
            options={
                "initial_simplex": np.vstack([0 * inwards, np.diag(_WIDE_STEP * inwards)]),
                "maxfev": _STEPS * (len(free) + 1),
                "xatol": 1e-3,
                "fatol": np.inf,
            },
        )

    def _optimise(self) -> None:
        """Powell's COBYLA makes a measure least or greatest, while the other targets hold."""
        origin, free = self.best, self.movers
        directions = np.array([target.direction for target in self._targets])
        ends = [(t.low - t.tolerance / 2, t.high + t.tolerance / 2) for t in self._targets]
        low, high = self._level(np.array(ends).T)
        room = self._room(origin, free)

        def level(step: Array) -> Array:
            return np.asarray(self._levels(self._move(origin, free, step)[None])[0])

        def margins(step: Array) -> Array:
            both = np.concatenate([level(step) - low, high - level(step)])
            return np.asarray(np.nan_to_num(both, nan=-10, posinf=10))

        require("scipy.optimize", "tuning").minimize(
            lambda step: np.nan_to_num(directions @ level(step), nan=100),
            np.zeros(len(free)),
            method="COBYLA",
            bounds=room.T,
            constraints={"type": "ineq", "fun": margins},
            tol=1e-4,
            options={"rhobeg": 0.5},
        )

    def tidy(self) -> None:
        """Puts back what need not change, and rounds the rest as far as the targets allow."""
        start, was_exact = self._space.start, self._is_exact(self.best)
        slack = 1e-6 if not self._is_wish.all() else 0.01 if self.met else 1e-3 * self._least
        worst = self._least + slack

        def take_first(rows: Sequence[Array]) -> None:
            for row in rows:
                cost = self._cost(row[None])[0]
                if cost <= worst or (was_exact and self._is_wish.all() and self._is_exact(row)):
                    self.best = row
                    return

        changed = np.flatnonzero(self.best != start)
        for index in changed if len(changed) > self._is_wish.sum() or not self.met else []:
            take_first([np.where(np.arange(len(start)) == index, start, self.best)])
        take_first(self._space.roundings(self.best))
