"""Finds which values move which measures, in fewer runs than there are values."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from feelbench.tuning.space import Array, Space

_FIRST_GROUPS = 8
_PARTS = 3
_LEAST_CHANGE = 1e-3
# The members of a group change by different shares, so that no two can cancel out.
_GOLDEN_RATIO = (5**0.5 - 1) / 2


def _probes(space: Space, centre: Array, factor: float) -> Array:
    factors = factor ** (1 - 0.2 * (np.arange(len(centre)) * _GOLDEN_RATIO % 1))
    probes = np.where(centre == 0, space.scale * max(factor, 1 / factor), centre * factors)
    stuck = space.whole & (np.round(probes) == centre)
    return space.clip(np.where(stuck, centre + np.sign(probes - centre), probes))


def find_slopes(
    space: Space, centre: Array, factor: float, levels: Callable[[Array], Array]
) -> tuple[Array, list[Array]]:
    """Changes values by about `factor`, a group at a time, and splits each that has an effect.

    Gives the slope of each of the `levels` against each stretched value, 0 where there is none, and
    the rows tried in which only one value differs.
    """
    probes = _probes(space, centre, factor)
    steps = space.stretch(probes) - space.stretch(centre)
    base = levels(centre[None])[0]
    slopes, singles = np.zeros((len(base), len(centre))), []
    groups = np.array_split(np.flatnonzero(steps), _FIRST_GROUPS)
    while groups := [group for group in groups if len(group)]:
        rows = np.tile(centre, (len(groups), 1))
        for row, group in zip(rows, groups, strict=True):
            row[group] = probes[group]
        tried, groups = zip(groups, rows, levels(rows), strict=True), []
        for group, row, level in tried:
            moved = abs(level - base) > _LEAST_CHANGE
            if len(group) == 1:
                slopes[moved, group[0]] = (level - base)[moved] / steps[group[0]]
                singles.append(row)
            elif moved.any() or (np.isnan(level) != np.isnan(base)).any():
                groups += np.array_split(group, _PARTS)
    return slopes, singles
