"""From wishes about measures to the parameters that grant them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from feelbench.errors import Named
from feelbench.model.run import Run
from feelbench.model.scenario import Scenario, Source, load
from feelbench.tuning.search import Search, has_stalled
from feelbench.tuning.space import Array, Free, Space
from feelbench.tuning.targets import Target, Tolerance, Wish, read_targets, scenario_labels
from feelbench.tuning.write_back import write_values

# Costs: below 1 where every target is met, and above `_MISSED` where one is not.
_MISSED = 2.0
_NEVER = 1e12
_ON_THE_SPOT = 1e-4


@dataclass(frozen=True)
class Tuning:
    """What `tune` found. Its measures come from running the answer."""

    params: dict[str, float]
    measures: Mapping[str, float | None]
    """All of them. With several scenarios, a name that they share is also "STEM:NAME"."""
    met: bool
    conflicts: list[str]
    """If not `met`, which targets or bounds stand in the way."""
    targets: list[Target] = field(repr=False)
    runs: list[Run] = field(repr=False)
    """The answer's run of each scenario."""
    tried: int = field(repr=False)
    """How many sets of values the search ran."""

    @property
    def run(self) -> Run:
        return self.runs[0]

    @property
    def scenario(self) -> Scenario:
        """The first scenario, with the values found."""
        return self.run.scenario.with_params(self.run.params)

    def write(self) -> list[str]:
        """Puts each value into the file that defines it, and names the files changed."""
        return write_values([(run.scenario, run.params) for run in self.runs])


@dataclass
class _Problem:
    scenarios: list[Scenario]
    space: Space
    seed: int
    budget: int
    threads: int | None
    tried: int = 0

    def measure(self, targets: Sequence[Target], rows: Array) -> list[Array]:
        """For each target, its measure in each row; NaN where a run failed."""
        batches = {}
        for index in {target.scenario for target in targets}:
            scenario = self.scenarios[index]
            sets = (self.space.named(row, scenario) for row in rows)
            batches[index] = scenario.run_batch(sets, threads=self.threads, keep_going=True)
        missing = np.full(len(rows), np.nan)
        return [batches[each.scenario].measures.get(each.measure, missing) for each in targets]

    def cost(self, targets: Sequence[Target], rows: Array) -> Array:
        values = self.measure(targets, rows)
        misses = np.array([t.misses(v) for t, v in zip(targets, values, strict=True)])
        excess = np.sqrt((np.nan_to_num(np.clip(misses - 1, 0, _NEVER), nan=_NEVER) ** 2).sum(0))
        goals = [t.direction * v / t.tolerance for t, v in zip(targets, values, strict=True)]
        if any(target.direction for target in targets):
            quality = 0.5 + np.arcsinh(np.sum(goals, axis=0)) / 1500
        else:
            quality = (misses**2).mean(axis=0)
        costs: Array = np.where(excess > 0, _MISSED + excess, quality)
        return costs

    def solve(self, targets: Sequence[Target], share: float = 1) -> tuple[Array, bool]:
        """The best values found with a share of the budget, and whether they meet the targets."""
        search = Search(
            self.space, lambda rows: self.cost(targets, rows), self.seed, int(self.budget * share)
        )
        optimising = any(target.direction for target in targets)
        if optimising:
            search.run(
                0, lambda leasts: has_stalled(leasts, 2 if leasts[-1] < _MISSED else 3, 1e-8)
            )
        else:
            search.run(
                _ON_THE_SPOT, lambda leasts: leasts[-1] < _MISSED or has_stalled(leasts, 3, 1e-3)
            )
        met = search.least < _MISSED
        slack = 1e-4 * search.least if not met else 1e-8 if optimising else 0.01
        values = search.tidy(search.least + slack)
        self.tried += search.runs
        return values, met

    def why_not_alone(self, target: Target) -> str | None:
        values, met = self.solve([target], 0.25)
        if met:
            return None
        (nearest,) = self.measure([target], values[None])
        if np.isnan(nearest[0]):
            return f"{target.label} never happened in any run that was tried"
        samples = np.random.default_rng(self.seed).random((32, len(values)))
        (elsewhere,) = self.measure([target], self.space.from_cube(samples))
        if np.all(abs(elsewhere - nearest) < target.tolerance / 10):
            return f"no free parameter moves {target.label}, which stays at {nearest[0]:.4g}"
        bounds = " and ".join(self.space.bounds_reached(values))
        where = f", where {bounds}" if bounds else ""
        return f"{target} is out of reach even alone: the nearest is {nearest[0]:g}{where}"

    def conflicts(self, targets: Sequence[Target], closest: Array) -> list[str]:
        alone = [note for target in targets if (note := self.why_not_alone(target))]
        if alone:
            return alone
        # Leaving out every target that is not needed for the failure leaves those that conflict.
        group = [target for target in targets if not target.direction]
        for target in list(group):
            rest = [other for other in group if other is not target]
            if len(rest) > 1 and not self.solve(rest, 0.5)[1]:
                group = rest
        names = " and ".join(map(str, group))
        return [f"{names} can each be met, but not together", *self.space.bounds_reached(closest)]


def _all_measures(runs: Sequence[Run]) -> Mapping[str, float | None]:
    measures = Named[float | None]("measure")
    for label, run in zip(scenario_labels(runs), runs, strict=True):
        for name, value in run.measures.items():
            measures.setdefault(name, value)
            if len(runs) > 1:
                measures[f"{label}:{name}"] = value
    return measures


def tune(
    scenario: Source | Sequence[Source],
    targets: Mapping[str, Wish],
    free: Free,
    *,
    tolerance: Tolerance = None,
    budget: int = 40_000,
    seed: int = 0,
    threads: int | None = None,
) -> Tuning:
    """Finds values of the `free` parameters that give the `targets`, in one scenario or several.

    A target is a value, a range (low, high), "min" or "max". A value is met within 0.2%, and a
    time within a frame, unless `tolerance` says otherwise. The search tries at most about `budget`
    sets of values, and gives the same answer for the same `seed`.

    >>> tune("jump.json", {"hero.jump_height": 3}, free=["jump_velocity"]).params
    """
    sources = (
        [scenario] if isinstance(scenario, str) or not isinstance(scenario, Sequence) else scenario
    )
    scenarios = [load(source) for source in sources]
    space = Space(scenarios, free)
    # A first run of its own, so that a mistake in a name is an error and not a hopeless search.
    first_runs = [each.run(space.named(space.start, each)) for each in scenarios]
    wanted = read_targets(first_runs, targets, tolerance)
    problem = _Problem(scenarios, space, seed, budget, threads)
    values, _ = problem.solve(wanted)
    runs = [each.run(space.named(values, each)) for each in scenarios]
    met = all(each.is_met(runs[each.scenario].measures[each.measure]) for each in wanted)
    conflicts = [] if met else problem.conflicts(wanted, values)
    measures = _all_measures(runs)
    return Tuning(space.named(values), measures, met, conflicts, wanted, runs, problem.tried)
