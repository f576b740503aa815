"""From wishes about measures to the parameters that grant them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from feelbench.editing.game_edits import GameChange
from feelbench.errors import Error, Named
from feelbench.model import functions
from feelbench.model.figures import is_figure
from feelbench.model.run import Run
from feelbench.model.scenario import Scenario, Source, load
from feelbench.sweeping.table import SweepTable
from feelbench.tuning.front import FRONT_BUDGET, FrontSearch
from feelbench.tuning.frugal import FrugalSearch
from feelbench.tuning.game_values import game_changes
from feelbench.tuning.on_twins import solve_on_twins
from feelbench.tuning.rounding import shortest
from feelbench.tuning.search import Search, has_stalled, usual_budget
from feelbench.tuning.space import Array, Free, Space
from feelbench.tuning.targets import Target, Tolerance, Wish, read_targets, scenario_labels
from feelbench.tuning.trials import MISSED, Progress, Trials, cost_of
from feelbench.tuning.write_back import write_values

_ON_THE_SPOT = 1e-4
_MOST_SEEDS = 10_000


@dataclass(frozen=True)
class Tuning:
    """What `tune` found. Its measures come from running the answer."""

    params: dict[str, float]
    """Each free value or, if none was named, each that has changed."""
    measures: Mapping[str, float | None]
    """All of them. With several scenarios, a name that they share is also "STEM:NAME". With
    seeds, a target's name has the statistic that it aims at, and the rest are of the first seed."""
    met: bool
    conflicts: list[str]
    """If not `met`, which targets or bounds stand in the way."""
    targets: list[Target] = field(repr=False)
    runs: list[Run] = field(repr=False)
    """The answer's run of each scenario."""
    tried: int = field(repr=False)
    """How many sets of values the search ran."""
    results: list[float | None] = field(repr=False)
    """For each target."""
    front: SweepTable | None = field(default=None, repr=False)
    """If asked for, the values at which no goal can be bettered without loss to another, and
    the targets' measures there. `params` is then the most even of these compromises."""

    @property
    def run(self) -> Run:
        return self.runs[0]

    @property
    def scenario(self) -> Scenario:
        """The first scenario, with the values found."""
        return self.run.scenario.with_params(self.run.params)

    @cached_property
    def game_changes(self) -> list[GameChange]:
        """What `write` changes in a real game, each with its file and line."""
        return game_changes([(run.scenario, run.params) for run in self.runs])

    def write(self) -> list[str]:
        """Puts each value into the file that defines it, and names the files changed.

        A game is then played afresh. If that loses a target, its files are put back.
        """
        for name in functions.named_in(run.scenario.changes for run in self.runs):
            raise Error(f"a file cannot hold the Python function '{functions.label(name)}'")
        return write_values([(run.scenario, run.params) for run in self.runs], self._check)

    def _check(self, scenario: Scenario, fresh: Scenario) -> None:
        measures = fresh.run().measures
        for target in self.targets:
            run = self.runs[target.scenario]
            if run.scenario is not scenario or not target.is_met(run.measures[target.measure]):
                continue
            if not target.is_met(value := measures[target.measure]):
                found = "never happens" if value is None else f"is {value:g}"
                raise Error(f"{target.label} {found}, which misses {target.wish}")


@dataclass
class _Problem:
    space: Space
    trials: Trials
    seed: int
    budget: int
    frugal: bool
    """Whether to look for the few values that matter, and follow their slopes."""
    thorough: bool
    """Whether runs are cheap enough for a search of the whole range."""

    def solve(self, targets: Sequence[Target], share: float = 1) -> tuple[Array, bool, list[int]]:
        """With a share of the budget: the best values, whether they meet the targets, and which
        of them may matter.
        """
        budget = int(self.budget * share)
        if not self.frugal:
            return *self.evolve(self.space, targets, budget), list(range(len(self.space.axes)))
        search = FrugalSearch(self.space, targets, self.trials, budget)
        search.run()
        is_final = search.met and not any(target.direction for target in targets)
        if is_final or not self.thorough or not search.movers:
            return search.best, search.met, search.movers
        values = self.space.start.copy()
        values[search.movers], _ = self.evolve(self.space.only(search.movers), targets, budget)
        search.keep(values)
        search.tidy()
        return search.best, search.met, search.movers

    def trade(self, targets: Sequence[Target]) -> tuple[Array, SweepTable]:
        """The most even compromise, and the front, which is empty if a target cannot be met."""
        if sum(bool(target.direction) for target in targets) < 2:
            raise Error("a front trades two measures or more; give each the target min or max")
        search = FrontSearch(self.space, targets, self.trials, self.seed)
        search.run(self.budget)
        points = slice(None if search.met else 0)
        columns = dict(zip(self.space.names, search.rows[points].T, strict=True))
        measured = zip(targets, search.measured[points].T, strict=True)
        for target, column in sorted(measured, key=lambda pair: not pair[0].direction):
            columns[f"run.{target.label}" if target.label in columns else target.label] = column
        return search.compromise(), SweepTable(columns, self.space.names)

    def evolve(self, space: Space, targets: Sequence[Target], budget: int) -> tuple[Array, bool]:
        def cost(rows: Array) -> Array:
            return cost_of(targets, self.trials.measure(space, targets, rows))

        search = Search(space, cost, self.seed, budget)
        optimising = any(target.direction for target in targets)
        if optimising:
            search.run(0, lambda leasts: has_stalled(leasts, 2 if leasts[-1] < MISSED else 3, 1e-8))
        else:
            search.run(
                _ON_THE_SPOT, lambda leasts: leasts[-1] < MISSED or has_stalled(leasts, 3, 1e-3)
            )
        met = search.least < MISSED
        slack = 1e-4 * search.least if not met else 1e-8 if optimising else 0.01
        return search.tidy(search.least + slack), met

    def is_still(self, target: Target, value: float) -> bool:
        samples = np.random.default_rng(self.seed).random((32, len(self.space.axes)))
        elsewhere = self.trials.measure(self.space, [target], self.space.from_cube(samples))
        return bool(np.all(abs(elsewhere - value) < target.tolerance / 10))

    def why_not_alone(self, target: Target) -> str | None:
        values, met, movers = self.solve([target], 0.25)
        if met:
            return None
        nearest = self.trials.measure(self.space, [target], values[None]).item()
        if np.isnan(nearest):
            return f"{target.label} never happened in any run that was tried"
        if not movers if self.frugal else self.is_still(target, nearest):
            return f"no free parameter moves {target.label}, which stays at {nearest:.4g}"
        bounds = " and ".join(self.space.bounds_reached(values))
        where = f", where {bounds}" if bounds else ""
        return f"{target} is out of reach even alone: the nearest is {nearest:g}{where}"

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


def _left_alone(scenarios: Sequence[Scenario]) -> list[str]:
    """A note on the numbers of a game that a search moves only if they are named."""
    values = (each for scenario in scenarios if scenario._game for each in scenario.params.values())
    # Flags, and counters that start from nothing, would only be in the way.
    names = dict.fromkeys(
        each.name for each in values if not each.tunable and each.value not in (0, 1)
    )
    note = "not tried without --free, since the game computes, assigns or never reads them"
    return [f"{note}: {', '.join(names)}"] if names else []


def _all_measures(runs: Sequence[Run]) -> dict[str, float | None]:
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
    free: Free | None = None,
    *,
    tolerance: Tolerance = None,
    budget: int | None = None,
    seed: int = 0,
    threads: int | None = None,
    progress: Progress | None = None,
    seeds: int = 0,
    front: bool = False,
) -> Tuning:
    """Finds values of the `free` parameters that give the `targets`, in one scenario or several.

    With no `free`, it finds the parameters that move the targets, and changes as few as will do.
    A target is a value, a range (low, high), "min" or "max". A value is met within 0.2%, and a
    time within a frame, unless `tolerance` says otherwise. The search tries at most about `budget`
    sets of values, and gives the same answer for the same `seed`. `progress` is told how many it
    has tried.

    With `seeds`, a target holds for the mean over that many, or for a percentile if it is named as
    "p95(ghost.lag)". With `front`, the targets that are "min" or "max" are traded against each
    other, and the result has their `front`.

    >>> tune("jump.json", {"hero.jump_height": 3}, free=["jump_velocity"]).params
    """
    sources = (
        [scenario] if isinstance(scenario, str) or not isinstance(scenario, Sequence) else scenario
    )
    if not 0 <= seeds <= _MOST_SEEDS:
        raise Error(f"the number of seeds must be from 0 to {_MOST_SEEDS}, but is {seeds}")
    if front and free is None:
        raise Error("a front needs the free values named")
    scenarios = [load(source) for source in sources]
    space = Space(scenarios, free)
    # A first run of its own, so that a mistake in a name is an error and not a hopeless search.
    first_runs = [each.run(space.named(space.start, each)) for each in scenarios]
    wanted = read_targets(first_runs, targets, tolerance, seeds)
    is_slow = any(each.plays_game for each in scenarios)
    frugal = is_slow or free is None or any(is_figure(each.measure) for each in wanted)
    trials = Trials(scenarios, wanted, threads, progress, frugal or front or seeds > 0, seeds)
    if budget is None:
        budget = usual_budget(scenarios, seeds)
        budget = min(budget, FRONT_BUDGET) if front else budget
    problem = _Problem(space, trials, seed, budget, frugal, thorough=not is_slow)
    values, table = problem.trade(wanted) if front else (None, None)
    if values is None and is_slow and not seeds:
        values = solve_on_twins(scenarios, space, wanted, trials, budget)
    if values is None:
        values, *_ = problem.solve(wanted)
        if is_slow:
            values = shortest(values, space, scenarios, wanted, trials)
    runs = [each.run(space.named(values, each)) for each in scenarios]
    results = [runs[each.scenario].measures[each.measure] for each in wanted]
    measures = _all_measures(runs)
    if seeds:
        (found,) = trials.measure(space, wanted, values[None]).tolist()
        results = [None if np.isnan(value) else value for value in found]
        measures.update(zip((each.label for each in wanted), results, strict=True))
    met = all(map(Target.is_met, wanted, results))
    conflicts = [] if met else problem.conflicts(wanted, values)
    if not met and free is None:
        conflicts += _left_alone(scenarios)
    answer = space.named(values)
    return Tuning(answer, measures, met, conflicts, wanted, runs, trials.tried, results, table)
