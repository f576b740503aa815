"""Searches on the twins of real games, and has the engine confirm what is found."""

from __future__ import annotations

from collections.abc import Sequence

from feelbench.errors import Error
from feelbench.model.scenario import Scenario
from feelbench.tuning.frugal import FrugalSearch
from feelbench.tuning.rounding import shortest
from feelbench.tuning.space import Array, Space
from feelbench.tuning.targets import Target
from feelbench.tuning.trials import Trials


def _confirms(target: Target, in_twin: float, in_game: float) -> bool:
    if target.direction:
        return abs(in_game - in_twin) <= target.tolerance
    is_stepped = target.grain > 0 and target.is_exact(in_twin)
    return target.is_exact(in_game) if is_stepped else target.is_met(in_game)


def solve_on_twins(
    scenarios: Sequence[Scenario],
    space: Space,
    targets: Sequence[Target],
    in_engine: Trials,
    budget: int,
) -> Array | None:
    """Values that meet the targets in the engine too; None if it must do the search itself."""
    try:
        twins = [each._twin for each in scenarios]
    except Error:
        return None
    trials = Trials(twins, targets, None, None, True)
    own = space.of_twins()
    try:
        search = FrugalSearch(own, targets, trials, budget)
        search.run()
        values = shortest(search.best, own, scenarios, targets, trials)
    except Error:
        return None
    if not (search.met and search.movers):
        return None
    in_twin = trials.measure(own, targets, values[None])[0]
    in_game = in_engine.measure(space, targets, values[None])[0]
    return values if all(map(_confirms, targets, in_twin, in_game)) else None
