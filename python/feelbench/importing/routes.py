"""The way that a part of the level took by itself, as waypoints and their times."""

from __future__ import annotations

from typing import Any

import numpy as np

from feelbench.importing.outlines import Floats, plain

_SETTLING = 4
"""In its first frames a platform may lag behind its rhythm."""


def _period_of(offsets: Floats, slack: float) -> int | None:
    steady = offsets[_SETTLING:]
    reference = int(np.argmax(np.abs(steady[: len(steady) // 3] - steady[0]).max(axis=1) > slack))
    near = np.abs(steady[reference:] - steady[reference]).max(axis=1) < slack
    for period in np.flatnonzero(near[: len(offsets) // 2 - _SETTLING])[1:]:
        if np.abs(steady[period:] - steady[:-period]).max() < slack:
            return int(period)
    return None


def _corners(offsets: Floats, slack: float) -> list[int]:
    """The frames between which it moves steadily."""
    kept = {0, len(offsets) - 1}
    spans = [(0, len(offsets) - 1)]
    while spans:
        first, last = spans.pop()
        line = np.linspace(offsets[first], offsets[last], last - first + 1)
        strays = np.abs(offsets[first : last + 1] - line).max(axis=1)
        if strays.max() > slack:
            worst = first + int(np.argmax(strays))
            kept.add(worst)
            spans += [(first, worst), (worst, last)]
    return sorted(kept)


def route_of(offsets: Floats, hz: float, slack: float) -> tuple[dict[str, Any], bool]:
    """From each frame's offset. Also says whether the route holds beyond the last of those."""
    has_stopped = np.ptp(offsets[len(offsets) // 2 :], axis=0).max() < slack
    period = None if has_stopped else _period_of(offsets, 10 * slack)
    if period is not None:
        offsets = offsets[
            np.arange(period + 1) % period + period * (np.arange(period + 1) % period < _SETTLING)
        ]
    frames = _corners(offsets, slack)
    route = {
        "waypoints": plain(offsets[frames]),
        "times": [frame / hz for frame in frames],
        "repeat": "once" if period is None else "loop",
    }
    return route, bool(has_stopped or period is not None)
