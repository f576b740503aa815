"""Tries sets of values against the targets, and says how far off each is."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np

from feelbench.model.batch import run_batch
from feelbench.model.figures import is_figure, measure_figures
from feelbench.model.scenario import Scenario
from feelbench.tuning.space import Array, Space
from feelbench.tuning.targets import Target

Progress: TypeAlias = Callable[[int], object]
"""Is told how many sets of values have been tried so far."""

MISSED = 2.0
"""A cost is below 1 where every target is met, and above this where one is not."""
_NEVER = 1e12


def cost_of(targets: Sequence[Target], values: Array) -> Array:
    """Of each row of `values`, which has a column for each target."""
    columns = list(zip(targets, values.T, strict=True))
    misses = np.array([target.misses(column) for target, column in columns])
    excess = np.sqrt((np.nan_to_num(np.clip(misses - 1, 0, _NEVER), nan=_NEVER) ** 2).sum(0))
    if any(target.direction for target in targets):
        goals = [target.direction * column / target.tolerance for target, column in columns]
        quality = 0.5 + np.arcsinh(np.sum(goals, axis=0)) / 1500
    else:
        quality = (misses**2).mean(axis=0)
    costs: Array = np.where(excess > 0, MISSED + excess, quality)
    return costs


class Trials:
    """The runs of one search. With `remember`, no set of values is run twice.

    With `seeds`, each set is run with that many, and every set with the same ones.
    """

    def __init__(
        self,
        scenarios: Sequence[Scenario],
        targets: Sequence[Target],
        threads: int | None,
        progress: Progress | None,
        remember: bool,
        seeds: int = 0,
    ) -> None:
        self._scenarios, self._targets = scenarios, list(targets)
        self._threads, self._progress = threads, progress
        self._known: dict[object, Array] | None = {} if remember else None
        firsts = [each._setup.seed() if seeds else 0 for each in scenarios]
        self._seeds = [[{"seed": first + n} for n in range(seeds)] or [{}] for first in firsts]
        self.tried = 0

    def measure(self, space: Space, targets: Sequence[Target], rows: Array) -> Array:
        """A row for each row of values, and a column for each target. NaN where a run failed."""
        if self._known is None:
            return self._run(space, targets, rows)
        keys = [tuple(space.named(row).items()) for row in rows]
        new = {key: row for key, row in zip(keys, rows, strict=True) if key not in self._known}
        if new:
            measured = self._run(space, self._targets, np.array(list(new.values())))
            self._known.update(zip(new, measured, strict=True))
        columns = [self._targets.index(target) for target in targets]
        return np.array([self._known[key] for key in keys])[:, columns]

    def _run(self, space: Space, targets: Sequence[Target], rows: Array) -> Array:
        values = np.full((len(rows), len(targets)), np.nan)
        for index, scenario in enumerate(self._scenarios):
            own = {at: each.measure for at, each in enumerate(targets) if each.scenario == index}
            seeds = self._seeds[index]
            sets = [space.named(row, scenario) | seed for row in rows for seed in seeds]
            for name, column in self._measure(scenario, sets, set(own.values())).items():
                for at in (at for at in own if own[at] == name):
                    values[:, at] = targets[at].over_seeds(column.reshape(len(rows), len(seeds)))
        self.tried += len(rows)
        if self._progress:
            self._progress(self.tried)
        return values

    def _measure(
        self, scenario: Scenario, sets: list[dict[str, float]], names: set[str]
    ) -> dict[str, Array]:
        columns = {}
        # A figure has trials of its own, so it needs no run of the scenario's timeline.
        if figures := sorted(filter(is_figure, names)):
            found = measure_figures(scenario._spec, sets, figures, self._threads, keep_going=True)
            columns = dict(zip(figures, found.T, strict=True))
        if others := sorted(names - columns.keys()):
            batch = run_batch(scenario._spec, sets, None, self._threads, True, only=others)
            columns |= batch.measures
        return columns
