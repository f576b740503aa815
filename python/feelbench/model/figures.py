"""The figures of actors' profiles, as measures that are worked out only when asked for."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from feelbench import _core
from feelbench.errors import Error, Named


def is_figure(name: str) -> bool:
    """Whether a measure's name has the form of "hero.profile.jump_height"."""
    return ".profile." in name


def figure_unit(name: str) -> str:
    """In which "length" stands for the scenario's unit."""
    return _core.profile_units().get(name.rpartition(".")[2], "")


def measure_figures(
    spec: _core.Spec,
    sets: Iterable[Mapping[str, Any]],
    names: Sequence[str],
    threads: int | None = None,
    *,
    keep_going: bool = False,
) -> NDArray[np.float64]:
    """A row for each set of values. NaN is what the actor cannot do, or a trial that failed."""
    rows = _core.measure_profiles(spec, [dict(each) for each in sets], names, threads or 0)
    for row in rows:
        if isinstance(row, str) and not keep_going:
            raise Error(row)
    failed = [None] * len(names)
    return np.array([failed if isinstance(row, str) else row for row in rows], dtype=float)


class Measures(Named[float | None]):
    """A run's measures. Looking up a figure of a profile plays its trials, and adds it."""

    def __init__(
        self,
        items: Iterable[tuple[str, float | None]],
        spec: _core.Spec,
        values: Mapping[str, Any],
    ) -> None:
        super().__init__("measure", items)
        self._spec, self._values = spec, values

    def __missing__(self, name: str) -> float | None:
        if not (isinstance(name, str) and is_figure(name)) or set(name) & set("*?"):
            return super().__missing__(name)
        value = measure_figures(self._spec, [self._values], [name]).item()
        self[name] = None if np.isnan(value) else value
        return self[name]

    def __reduce__(self) -> tuple[Any, ...]:
        return Named, ("measure", list(self.items()))
