"""Parameters that are computed from others, and so are moved by moving those."""

from __future__ import annotations

import math
import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import Any

from feelbench.errors import Error
from feelbench.model.scenario import Scenario
from feelbench.studio.outline import Object
from feelbench.studio.sources import value_at
from feelbench.studio.workspace import RefusedError

_MOST_STEPS = 30


def as_written(document: Object, name: str) -> Any:
    """A parameter's number or formula in a merged scenario. None if it has neither."""
    actor, _, own = name.rpartition(".params.")
    actors = [actor] if actor else value_at(document, ["actors"]) or ()
    holders = [["actors", actor]] if actor else []
    for holder in [*holders, [], *(["actors", each, "machine"] for each in actors)]:
        value = value_at(document, [*holder, "params", own])
        if (value := value.get("value") if isinstance(value, dict) else value) is not None:
            return value
    return None


class Formulas:
    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        document = scenario.to_dict()
        #: By parameter. One that reads no other, such as "1 / 3", counts as a number.
        self.texts: dict[str, str] = {}
        self._reads: dict[str, list[str]] = {}
        for name in scenario.params:
            text = as_written(document, name)
            if isinstance(text, str) and (reads := self._names_in(text, name)):
                self.texts[name], self._reads[name] = text, reads

    def values(self, changed: Mapping[str, float]) -> dict[str, float]:
        """Of every parameter, once some have been changed."""
        return {row[0]: row[1] for row in self._scenario._bind(changed).parameters()}

    def solve(
        self, name: str, value: float, changed: Mapping[str, float], locked: Collection[str]
    ) -> dict[str, float]:
        """The change that gives `name` a value: to the first number in its formula that can."""
        if name not in self.texts:
            return {name: value}
        for source in self._sources(name):
            with suppress(Error):
                found = None if source in locked else self._seek(name, value, source, changed)
                if found is not None:
                    return {source: found}
        raise RefusedError(
            f"{name} is {self.texts[name]}, and no one unlocked slider brings that to {value:g}."
        )

    def _names_in(self, text: str, reader: str) -> list[str]:
        prefix = "".join(reader.rpartition(".params.")[:2])
        known, words = self._scenario.params, re.findall(r"\b[A-Za-z_]\w*", text)
        names = (prefix + word if prefix + word in known else word for word in words)
        return [name for name in names if name in known and name != reader]

    def _sources(self, name: str) -> list[str]:
        if name not in self._reads:
            return [name]
        return list(dict.fromkeys(end for read in self._reads[name] for end in self._sources(read)))

    def _seek(
        self, name: str, value: float, source: str, changed: Mapping[str, float]
    ) -> float | None:
        """By the secant method, halving any step that goes too far."""
        bounds, start = self._scenario.params[source], self.values(changed)
        at, miss = start[source], start[name] - value
        step = (abs(at) or 1) * (0.01 if at < bounds.max else -0.01)
        for _ in range(_MOST_STEPS):
            if abs(miss) <= 1e-7 * (abs(value) or 1):
                return at
            # Rounded, since it is written into the file.
            to = min(max(float(f"{at + step:.9g}"), bounds.min), bounds.max)
            new = math.inf
            with suppress(Error):
                new = self.values({**changed, source: to})[name] - value
            if new == miss:
                return None
            if not math.isfinite(new) or (new * miss < 0 and abs(new) > abs(miss)):
                step = (to - at) / 2
            else:
                at, miss, step = to, new, new * (to - at) / (miss - new)
        return None
