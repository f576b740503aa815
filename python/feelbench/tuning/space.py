"""The values that a search may change, and the unit cube in which it sees them."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from feelbench.errors import Error, UnknownNameError
from feelbench.model.scenario import Scenario
from feelbench.model.trace import as_names
from feelbench.tuning.sites import Site, require_effect, sites_of

Array: TypeAlias = NDArray[np.float64]
Free: TypeAlias = str | Sequence[str] | Mapping[str, tuple[float, float] | None]
"""Names of parameters or paths of settings; or a dict that gives each (low, high) or None."""

_GUESSED_SPAN = 10


def _sites_by_scenario(scenarios: Sequence[Scenario], name: str) -> dict[Scenario, list[Site]]:
    """Of the scenarios that have the name, which must be one at least."""
    found, refusals = {}, []
    for scenario in scenarios:
        try:
            found[scenario] = sites_of(scenario, name)
        except Error as error:
            refusals.append(str(error))
    if not found:
        raise UnknownNameError(refusals[0])
    require_effect(list(found), name)
    return found


@dataclass(frozen=True)
class Axis:
    """One free value."""

    name: str
    start: float
    low: float
    high: float
    guessed: tuple[bool, bool]
    """For each bound, whether nobody gave it."""

    @staticmethod
    def of(name: str, sites: Sequence[Site], given: tuple[float, float] | None) -> Axis:
        start = sites[0].value
        least, most = max(site.min for site in sites), min(site.max for site in sites)
        low, high = given or (least, most)
        if low < least or high > most:
            raise Error(f"'{name}' must stay from {least:g} to {most:g}, its `min` and `max`")
        guessed = math.isinf(low), math.isinf(high)
        if any(guessed) and not abs(start) > 0:
            raise Error(f"give '{name}' bounds, as in {name}=0:10, since it has none to search")
        near_low, near_high = sorted([start / _GUESSED_SPAN, start * _GUESSED_SPAN])
        low, high = near_low if guessed[0] else low, near_high if guessed[1] else high
        if not low < high:
            raise Error(f"'{name}' has no room between {low:g} and {high:g}")
        start = (low + high) / 2 if math.isnan(start) else min(max(start, low), high)
        return Axis(name, start, low, high, guessed)

    def bound_at(self, value: float) -> str | None:
        """Words for the bound that `value` presses against, if any."""
        for side, bound, guessed in zip(
            ("lower", "upper"), (self.low, self.high), self.guessed, strict=True
        ):
            if abs(value - bound) <= 1e-3 * max(abs(bound), 1e-3 * (self.high - self.low)):
                origin = "assumed " if guessed else ""
                return f"{self.name} is at its {origin}{side} bound, {bound:g}"
        return None


class Space:
    """The free values of some scenarios. Each scenario is given those that it has."""

    def __init__(self, scenarios: Sequence[Scenario], free: Free) -> None:
        ranges = dict(free) if isinstance(free, Mapping) else dict.fromkeys(as_names(free))
        if not (ranges and scenarios):
            raise Error("name at least one scenario and one free parameter")
        self.axes: list[Axis] = []
        self._owners: list[list[Scenario]] = []
        for name, given in ranges.items():
            found = _sites_by_scenario(scenarios, name)
            self.axes.append(Axis.of(name, [s for sites in found.values() for s in sites], given))
            self._owners.append(list(found))
        self.names = list(ranges)
        self.start = np.array([axis.start for axis in self.axes], dtype=float)
        self.low = np.array([axis.low for axis in self.axes], dtype=float)
        self.high = np.array([axis.high for axis in self.axes], dtype=float)
        span = self.high - self.low
        self.scale = np.where(self.start == 0, span / 100, np.maximum(abs(self.start), span / 1e4))
        # Even steps near zero and even ratios far from it, so that generous bounds cost little.
        self._ends = np.arcsinh(2 * self.low / self.scale), np.arcsinh(2 * self.high / self.scale)

    def to_cube(self, values: Array) -> Array:
        first, last = self._ends
        shares: Array = (np.arcsinh(2 * values / self.scale) - first) / (last - first)
        return shares.clip(0, 1)

    def from_cube(self, points: Array) -> Array:
        first, last = self._ends
        return self.clip(np.sinh(first + points * (last - first)) * self.scale / 2)

    def clip(self, values: Array) -> Array:
        return np.clip(values, self.low, self.high)

    def named(self, values: Array, scenario: Scenario | None = None) -> dict[str, float]:
        """One row of values by name; with a scenario, only those that it has."""
        return {
            name: value
            for name, value, owners in zip(self.names, values.tolist(), self._owners, strict=True)
            if scenario is None or scenario in owners
        }

    def bounds_reached(self, values: Array) -> list[str]:
        notes = (axis.bound_at(value) for axis, value in zip(self.axes, values, strict=True))
        return [note for note in notes if note]
