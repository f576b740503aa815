"""How an actor feels to play, from standard trials that need no timeline."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from feelbench import _core
from feelbench.errors import Named
from feelbench.model.scenario import Source, Values, load

if TYPE_CHECKING:
    from feelbench.pictures.figures.picture import Picture


@dataclass(frozen=True)
class Profile:
    """What `profile` found. Print it for the table that the command shows."""

    actor: str
    controls: dict[str, str]
    """The input that it took for each role, such as "right" or "jump"."""
    figures: Mapping[str, float | None]
    """In the scenario's units. None is what the actor cannot do."""
    notes: list[str]
    after: Profile | None
    """In a comparison, the later version."""
    report: dict[str, Any] = field(repr=False)
    """All that `feelbench profile --json` prints."""
    _text: str = field(repr=False)

    @staticmethod
    def _of(report: dict[str, Any], text: str) -> Profile:
        after = Profile._of(report["after"], text) if "after" in report else None
        figures = Named("figure", report["profile"].items())
        return Profile(
            report["actor"], report["controls"], figures, report["notes"], after, report, text
        )

    def __getitem__(self, figure: str) -> float | None:
        return self.figures[figure]

    def __str__(self) -> str:
        return self._text

    def plot(self) -> Picture:
        """The jump arcs and the speed curve, beside the presets' or the later version's."""
        from feelbench.pictures.figures.profile import profile_picture

        return profile_picture(self.report)


def _spec_of(source: Source, params: Values) -> _core.Spec:
    # The trials bring their own length, so the scenario needs none.
    return load(source, params={**params, "clock.frames": 0})._spec


def profile(
    scenario: Source,
    params: Values | None = None,
    *,
    actor: str | None = None,
    other: Source | None = None,
    after: Values | None = None,
    threads: int | None = None,
) -> Profile:
    """Finds an actor's controls, stands it in an arena, and plays the standard trials.

    With `other`, a later version of the scenario, or `after`, some changed values, it compares two.

    >>> profile("scenarios/presets/platformer.json")["jump_height"]
    """
    later = None
    if other is not None or after:
        later = _spec_of(scenario if other is None else other, {**(params or {}), **(after or {})})
    first = _spec_of(scenario, params or {})
    return Profile._of(*_core.profile(first, later, actor or "", threads or 0))
