"""The values that a search may change, and the unit cube in which it sees them."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from feelbench.errors import Error, unknown_name
from feelbench.scenario import Parameter, Scenario
from feelbench.trace import as_names

Array: TypeAlias = NDArray[np.float64]
Free: TypeAlias = str | Sequence[str] | Mapping[str, tuple[float, float] | None]
"""Names of parameters or paths of settings; or a dict that gives each (low, high) or None."""

_SECTIONS = ("actors", "cameras", "links", "replicas")
_GUESSED_SPAN = 10


def parameters_named(scenario: Scenario, name: str) -> list[Parameter]:
    """What setting `name` changes: that parameter, or else each actor's own of that name."""
    name = name.removeprefix("params.").removeprefix("actors.")
    if name in scenario.params:
        return [scenario.params[name]]
    return [each for key, each in scenario.params.items() if key.endswith(f".params.{name}")]


def setting_path(document: Mapping[str, Any], name: str) -> tuple[list[str | int], Any]:
    """The keys and indices that a dotted name stands for, and the value there or None."""
    keys = re.findall(r"[^.\[\]]+", name)
    if keys and keys[0] not in document:
        keys[:0] = [part for part in _SECTIONS if keys[0] in (document.get(part) or {})][:1]
    path: list[str | int] = []
    node: Any = document
    for key in keys:
        if isinstance(node, list):
            index = int(key) if key.isdecimal() else {"x": 0, "y": 1, "z": 2}.get(key, len(node))
            path.append(index)
            node = node[index] if index < len(node) else None
        else:
            path.append(key)
            node = node.get(key) if isinstance(node, dict) else None
    return path, node


def _written(scenario: Scenario, name: str) -> tuple[float, float, float] | None:
    """A name's value (NaN if no number is written) and bounds; None if the scenario lacks it."""
    owner, _, bare = name.rpartition(".params.")
    found = parameters_named(scenario, name) or parameters_named(scenario, bare)
    document = scenario.to_dict()
    if found and (not owner or owner.removeprefix("actors.") in document["actors"]):
        return found[0].value, max(each.min for each in found), min(each.max for each in found)
    path, value = setting_path(document, name)
    if "." not in name or not path or path[0] not in document:
        return None
    return value if isinstance(value, int | float) else math.nan, -math.inf, math.inf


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
    def of(name: str, facts: tuple[float, float, float], given: tuple[float, float] | None) -> Axis:
        start, least, most = facts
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
        if not ranges:
            raise Error("name at least one free parameter")
        self.axes: list[Axis] = []
        self._owners: list[list[Scenario]] = []
        for name, given in ranges.items():
            found = {each: facts for each in scenarios if (facts := _written(each, name))}
            if not found:
                raise unknown_name("parameter", name, (n for s in scenarios for n in s.params))
            starts, lows, highs = zip(*found.values(), strict=True)
            self.axes.append(Axis.of(name, (starts[0], max(lows), min(highs)), given))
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
