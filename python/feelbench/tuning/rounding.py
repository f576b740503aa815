"""Gives each value that goes into a game's files as few digits as the targets allow."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from feelbench.model.scenario import Scenario
from feelbench.tuning.space import Array, Space
from feelbench.tuning.targets import Target
from feelbench.tuning.trials import Trials


def _shorter(value: float, is_int: bool) -> Iterator[float]:
    """The fewest digits first. What the game has as an int stays one if it can."""
    for digits in range(2, 7):
        rounded = float(f"{value:.{digits}g}")
        if is_int and not rounded.is_integer():
            yield from sorted([np.floor(value), np.ceil(value)], key=lambda x: abs(x - value))
        if rounded == value:
            return
        yield rounded


def shortest(
    values: Array,
    space: Space,
    scenarios: Sequence[Scenario],
    targets: Sequence[Target],
    trials: Trials,
) -> Array:
    """A time that is right to the frame stays so, and a "min" or "max" gets no worse."""
    found = trials.measure(space, targets, values[None])[0]
    if not all(map(Target.is_met, targets, found)):
        return values

    def is_as_good(target: Target, old: float, new: float) -> bool:
        if target.direction:
            return target.direction * (new - old) <= 0
        is_stepped = target.grain > 0 and target.is_exact(old)
        return target.is_exact(new) if is_stepped else target.is_met(new)

    games = [each._game for each in scenarios if each._game]
    for index in np.flatnonzero(values != space.start):
        names = [(game, game.name_of(space.names[index])) for game in games]
        is_int = any(game.values[name].is_int for game, name in names if name)
        for shorter in _shorter(float(values[index]), is_int):
            row = space.clip(np.where(np.arange(len(values)) == index, shorter, values))
            if all(map(is_as_good, targets, found, trials.measure(space, targets, row[None])[0])):
                values = row
                break
    return values
