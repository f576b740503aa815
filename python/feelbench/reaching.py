"""Searches over input: a route to a goal, all the ground in reach, and what a change loses."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypedDict, overload

from feelbench import _core
from feelbench.errors import Error
from feelbench.model.scenario import Scenario, Source, Values, load

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from feelbench.pictures.figures.picture import Picture


class Settings(TypedDict, total=False):
    """The keys of an entry in a scenario's `reach`."""

    actor: str
    inputs: Sequence[str]
    axes: Sequence[str]
    avoid: str | Sequence[str]
    hazards: bool
    markers: str | Sequence[str]
    seconds: float
    hold: int
    budget: int
    memory: int


@dataclass(frozen=True)
class Ledge:
    """A connected stretch of ground, as the box that the actor's feet cover on it."""

    min: tuple[float, ...]
    max: tuple[float, ...]
    frame: int
    """By which it can be reached."""
    moving: bool


def _ledges(entries: list[dict[str, Any]]) -> list[Ledge]:
    return [Ledge(tuple(e["min"]), tuple(e["max"]), e["frame"], e["moving"]) for e in entries]


@dataclass(frozen=True)
class _Searched:
    report: dict[str, Any] = field(repr=False)
    """All that `feelbench reach --json` prints."""

    @property
    def exhausted(self) -> bool:
        """Whether all was tried at the report's resolution, within the budget."""
        return bool(self.report["exhausted"])

    def __str__(self) -> str:
        return _core.describe_reach(self.report)


@dataclass(frozen=True)
class Route(_Searched):
    """What `reach` gives for a goal. It is true if the goal was reached."""

    reached: bool
    frames: int | None
    nearest: dict[str, Any] | None
    """If it was not: `distance`, `unmet`, `frame` and `position`."""
    _solution: dict[str, Any] | None = field(repr=False)

    def __bool__(self) -> bool:
        return self.reached

    @cached_property
    def solution(self) -> Scenario | None:
        """A scenario that plays the route, and ends as the goal holds."""
        return load(self._solution) if self._solution else None

    def save(self, path: str | os.PathLike[str], *, force: bool = False) -> None:
        """Writes the solution as a scenario. Only `force` replaces a file of your own."""
        if self._solution is None:
            raise Error("there is no solution to save, since the goal was not reached")
        _core.check_may_replace(os.fspath(path), force)
        _core.write_solution(self._solution, os.fspath(path))


@dataclass(frozen=True)
class _Mapped(_Searched):
    _saved: dict[str, Any] = field(repr=False)

    def plot(self, view: str | None = None) -> Picture:
        """Draws it over the level. `view` is as for `feelbench.plot`."""
        from feelbench.pictures.figures.ground import ground_picture

        return ground_picture(self._saved, view)


@dataclass(frozen=True)
class GroundMap(_Mapped):
    """What `reach` gives without a goal. Without `after`, nothing is lost, trapped or gained."""

    ground: list[Ledge]
    """Before any change."""
    lost: list[Ledge]
    gained: list[Ledge]
    trapped: list[Ledge]
    lost_markers: list[str]
    markers: dict[str, dict[str, Any]] = field(repr=False)
    """After any change, by name: `reached`, `frame`, `position` and `tightest`."""


@dataclass(frozen=True)
class ProjectMap(_Mapped):
    """What `reach_levels` gives."""

    levels: dict[str, GroundMap]
    errors: dict[str, str]
    """Why each other level could not be searched."""


def _ground_map(saved: dict[str, Any]) -> GroundMap:
    report = saved["map"]
    ground = _ledges(report.get("before", report)["ground"])
    lost, gained, trapped = (_ledges(report.get(key, [])) for key in ("lost", "gained", "trapped"))
    markers = {marker["name"]: marker for marker in report.get("after", report)["markers"]}
    lost_markers = report.get("lost_markers", [])
    return GroundMap(report, saved, ground, lost, gained, trapped, lost_markers, markers)


After = Values | Scenario | str | os.PathLike[str] | None
Progress = Callable[[int, int], object]


@overload
def reach(
    scenario: Source,
    goal: str,
    *,
    params: Values | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
    **settings: Unpack[Settings],
) -> Route: ...
@overload
def reach(
    scenario: Source,
    *,
    after: After = None,
    params: Values | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
    **settings: Unpack[Settings],
) -> GroundMap: ...
def reach(
    scenario: Source,
    goal: str | None = None,
    *,
    after: After = None,
    params: Values | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
    **settings: Unpack[Settings],
) -> Route | GroundMap:
    """Searches for input that makes `goal` hold; or, without one, maps the ground in reach.

    `after` is new values, or another scenario, whose ground is compared with this one's.
    A name that ends with `*`, `/`, `+` or `-` changes the present value: `{"speed*": 0.9}`.
    `threads` is every core by default. `progress` is called now and then with the present
    pass's hold and the number of frames simulated.
    """
    first = _changed(load(scenario), params)
    if goal is not None:
        if after is not None:
            raise Error("`after` compares maps of the ground, so it takes no goal")
        asked = {"goal": goal, **settings}
        report, solution = _core.reach_goal(first._spec, asked, threads or 0, progress)
        return Route(report, report["reached"], report["frames"], report["nearest"], solution)

    return _ground_map(_saved_map(first, after, params, dict(settings), threads, progress))


def reach_levels(
    scenario: Source,
    levels: str | Sequence[str] = "*",
    *,
    after: After = None,
    params: Values | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
    **settings: Unpack[Settings],
) -> ProjectMap:
    """As `reach` without a goal, for each level that `levels` names, or all of the project."""
    first = _changed(load(scenario), params)
    saved = _saved_map(first, after, params, {"levels": levels, **settings}, threads, progress)
    maps, errors = {}, {}
    for report, drawing in zip(saved["map"]["levels"], saved["drawings"], strict=True):
        title = report["level"]["title"]
        if "error" in report:
            errors[title] = report["error"]
        else:
            maps[title] = _ground_map(saved | {"map": report, "drawings": [drawing]})
    return ProjectMap(saved["map"], saved, maps, errors)


def _saved_map(
    first: Scenario,
    after: After,
    params: Values | None,
    request: dict[str, Any],
    threads: int | None,
    progress: Progress | None,
) -> dict[str, Any]:
    title, second = _name(first), None
    if isinstance(after, Mapping):
        second = _core.changed_for_comparison(first._spec, dict(after), request)
        title += ", with " + ", ".join(f"{name}={value}" for name, value in after.items())
    elif after is not None:
        other = _changed(load(after), params)
        title, second = f"{title} → {_name(other)}", other._spec
    return _core.map_ground(first._spec, second, request, title, threads or 0, progress)


def _changed(scenario: Scenario, params: Values | None) -> Scenario:
    return scenario.with_params(params) if params else scenario


def _name(scenario: Scenario) -> str:
    return scenario.path.name if scenario.path else "scenario"
