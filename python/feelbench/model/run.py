"""The result of running a scenario."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar

from feelbench import _core
from feelbench.model.figures import Measures
from feelbench.model.trace import Trace, as_names

if TYPE_CHECKING:
    from feelbench.model.scenario import Scenario

_MOST_DRAWN_ROWS = 20_000
_MOST_DRAWN_GEOMS = 400_000


@dataclass(frozen=True)
class Expectation:
    text: str
    passed: bool
    detail: str
    """For a failure, the values that it compared."""


class Run:
    """One run's measures, expectations and trace.

    A trace of over a million values is not kept: it is made when first asked for, by running
    again, which always gives the same bits.
    """

    scenario: Scenario
    params: dict[str, Any]
    """The values that were changed for this run."""
    frames: int
    """Steps taken; a full trace has one row more."""
    measures: dict[str, float | None]
    """The scenario's own, then the built-in ones. One that never happened is None. A figure of a
    profile, such as "hero.profile.jump_height", is worked out when it is looked up."""
    units: dict[str, str]
    """Of the measures that have one."""
    expect: list[Expectation]
    plot: ClassVar[Callable[..., Any]]
    """`feelbench.plot` as a method. The package sets it, since pictures are a layer above runs."""

    def __init__(
        self, scenario: Scenario, params: dict[str, Any], setup: _core.Setup, keep_trace: bool
    ) -> None:
        self.scenario = scenario
        self.params = params
        self._setup = setup
        self.frames, measures, expect, self._kept = setup.run(keep_trace)
        self.measures = Measures(
            ((name, value) for name, value, _ in measures), scenario._spec, params
        )
        self.units = {name: unit for name, _, unit in measures if unit}
        self.expect = [Expectation(*row) for row in expect]

    @property
    def passed(self) -> bool:
        """Whether every expectation holds."""
        return all(expectation.passed for expectation in self.expect)

    @cached_property
    def hash(self) -> str:
        """The hash that `feelbench run --json` prints."""
        return self._kept[1] if self._kept else self._setup.hash()

    @cached_property
    def trace(self) -> Trace:
        """The rows that `feelbench run --out` writes: thinned if the scenario's `trace` says so."""
        return Trace(self._kept[0] if self._kept else self._setup.record(None, None))

    @cached_property
    def scene(self) -> dict[str, Any]:
        """As `Scenario.scene`, with this run's values."""
        return self._setup.scene()

    @property
    def channels(self) -> list[str]:
        """Every column that `record` can give."""
        return self._setup.columns()

    def record(self, channels: str | Sequence[str] = "*", every: int = 1) -> Trace:
        """Every nth row of some channels (names or patterns), whatever the scenario's `trace`."""
        return Trace(self._setup.record(as_names(channels), every))

    @property
    def drawing_stride(self) -> int:
        """How many frames apart pictures draw it: more than one only if it is long or crowded."""
        rows = _MOST_DRAWN_GEOMS // max(self._setup.geoms_in_a_frame(), 1)
        return max(1, math.ceil(self.frames / max(2, min(_MOST_DRAWN_ROWS, rows))))

    def draw(self, every: int = 1, *, rounded: bool = False) -> str:
        """The level, every nth frame and the last, as the JSON that painters read."""
        return self._setup.draw(every, rounded)

    def __reduce__(self) -> tuple[Any, ...]:
        return self.scenario.run, (self.params,)

    def __repr__(self) -> str:
        held = sum(expectation.passed for expectation in self.expect)
        return (
            f"<Run of {self.scenario.name}: {self.frames} frames,"
            f" {held} of {len(self.expect)} expectations hold>"
        )
