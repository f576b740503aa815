"""The values that a search may change, and the unit cube in which it sees them."""

from __future__ import annotations

import contextlib
import copy
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePath
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from feelbench.errors import Error, UnknownNameError
from feelbench.model.scenario import Scenario
from feelbench.model.trace import as_names
from feelbench.tuning.sites import Site, require_effect, site_of, sites_of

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
    whole: bool = False
    reluctance: float = 1
    """How much a search that may choose among values would rather leave this one alone."""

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
        # A project's setting, such as its gravity, moves everything else in the game too.
        file = PurePath(sites[0].file)
        reluctance = 4 if file.name == "project.godot" or "ProjectSettings" in file.parts else 1
        if whole := any(site.whole for site in sites):
            low, high = math.ceil(low), math.floor(high)
            if not low < high:
                raise Error(f"'{name}' is a whole number, and has no room within its bounds")
            start = min(max(round(start), low), high)
        return Axis(name, start, low, high, guessed, whole, reluctance)

    def bound_at(self, value: float) -> str | None:
        """Words for the bound that `value` presses against, if any."""
        for side, bound, guessed in zip(
            ("lower", "upper"), (self.low, self.high), self.guessed, strict=True
        ):
            if abs(value - bound) <= 1e-3 * max(abs(bound), 1e-3 * (self.high - self.low)):
                origin = "assumed " if guessed else ""
                return f"{self.name} is at its {origin}{side} bound, {bound:g}"
        return None


def _tunable_axes(scenarios: Sequence[Scenario]) -> dict[Axis, list[Scenario]]:
    names = (name for each in scenarios for name, own in each.params.items() if own.tunable)
    axes = {}
    for name in dict.fromkeys(names):
        owners = [each for each in scenarios if name in each.params]
        sites = [site_of(each.params[name]) for each in owners]
        # A 0 gives no hint of its scale, but it is mostly a time or a count that is switched off.
        given = (0, _GUESSED_SPAN) if sites[0].value == 0 and math.isinf(sites[0].max) else None
        # One with no room to move in is simply no candidate.
        with contextlib.suppress(Error):
            axes[Axis.of(name, sites, given)] = owners
    if not axes:
        raise Error(f"{scenarios[0].name} has no parameter to tune; name a setting with --free")
    return axes


class Space:
    """The free values of some scenarios. Each scenario is given those that it has.

    With no `free`, they are all the parameters that can be tuned, and only those that differ from
    their start are given.
    """

    def __init__(self, scenarios: Sequence[Scenario], free: Free | None) -> None:
        self._sparse = free is None
        if free is None and scenarios:
            self._take(_tunable_axes(scenarios))
            return
        ranges = dict(free) if isinstance(free, Mapping) else dict.fromkeys(as_names(free or []))
        if not (ranges and scenarios):
            raise Error("name at least one scenario and one free parameter")
        axes = {}
        for name, given in ranges.items():
            found = _sites_by_scenario(scenarios, name)
            axes[Axis.of(name, [s for sites in found.values() for s in sites], given)] = list(found)
        self._take(axes)

    def _take(self, axes: Mapping[Axis, list[Scenario]]) -> None:
        self.axes, self._owners = list(axes), list(axes.values())
        self.names = [axis.name for axis in axes]
        self.start = np.array([axis.start for axis in axes], dtype=float)
        self.low = np.array([axis.low for axis in axes], dtype=float)
        self.high = np.array([axis.high for axis in axes], dtype=float)
        self.whole = np.array([axis.whole for axis in axes])
        span = self.high - self.low
        self.scale = np.where(self.start == 0, span / 100, np.maximum(abs(self.start), span / 1e4))
        self._ends = self.stretch(self.low), self.stretch(self.high)

    def only(self, indices: Sequence[int]) -> Space:
        part = copy.copy(self)
        part._take({self.axes[index]: self._owners[index] for index in indices})
        return part

    def of_twins(self) -> Space:
        """The same values, for the twins of the scenarios' games."""
        same = copy.copy(self)
        same._owners = [[each._twin for each in owners] for owners in self._owners]
        return same

    def stretch(self, values: Array) -> Array:
        """Even steps near zero and even ratios far from it, so that generous bounds cost little."""
        return np.asarray(np.arcsinh(2 * values / self.scale))

    def unstretch(self, points: Array) -> Array:
        return self.clip(np.sinh(points) * self.scale / 2)

    def to_cube(self, values: Array) -> Array:
        first, last = self._ends
        shares: Array = (self.stretch(values) - first) / (last - first)
        return shares.clip(0, 1)

    def from_cube(self, points: Array) -> Array:
        first, last = self._ends
        return self.unstretch(first + points * (last - first))

    def clip(self, values: Array) -> Array:
        return np.clip(np.where(self.whole, np.round(values), values), self.low, self.high)

    def roundings(self, values: Array) -> list[Array]:
        """The values with more and more digits. Those at their start stay as they are."""
        rows = [np.array([float(f"{value:.{n}g}") for value in values]) for n in range(2, 7)]
        # A count, such as of air jumps, may act the same with any fraction.
        if np.all((abs(values) >= 0.5) & (abs(values) < 10) | (values == self.start)):
            rows = [np.round(values), np.trunc(values), *rows]
        return [self.clip(np.where(values == self.start, values, row)) for row in rows]

    def named(self, values: Array, scenario: Scenario | None = None) -> dict[str, float]:
        """One row of values by name; with a scenario, only those that it has."""
        return {
            axis.name: value
            for axis, value, owners in zip(self.axes, values.tolist(), self._owners, strict=True)
            if (scenario is None or scenario in owners)
            and not (self._sparse and value == axis.start)
        }

    def bounds_reached(self, values: Array) -> list[str]:
        named = self.named(values)
        notes = (axis.bound_at(named[axis.name]) for axis in self.axes if axis.name in named)
        return [note for note in notes if note]
