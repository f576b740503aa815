"""What a tuned measure should be, and how near is near enough."""

from __future__ import annotations

import ast
import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import numpy as np

from feelbench.errors import Error, unknown_name
from feelbench.model.figures import figure_unit, is_figure
from feelbench.model.run import Run
from feelbench.tuning.space import Array

Wish: TypeAlias = float | Sequence[float | None] | str
"""A value; a range (low, high), with None for an open end; or "min" or "max"."""
Tolerance: TypeAlias = float | Mapping[str, float] | None
"""A share of every target; or for some measures, by name, an amount in their own unit."""

_USUAL_SHARE = 0.002
_STATISTICS = {"mean": None, "median": 50.0, "min": 0.0, "max": 100.0}
_DIRECTIONS = {"min": 1, "max": -1}


@dataclass(frozen=True)
class Target:
    """A wish for one measure of one scenario."""

    label: str
    scenario: int
    measure: str
    low: float
    high: float
    tolerance: float
    """For a measure to minimise or maximise, its usual size."""
    direction: int = 0
    """1 to minimise, and -1 to maximise."""
    size: float = 1
    """The scale of the values that matter."""
    grain: float = 0
    """For a time, the frame by which it steps."""
    percent: float | None = None
    """The percentile over seeds that it aims at; None for their mean."""

    def over_seeds(self, values: Array) -> Array:
        """From a column for each seed. A measure that one of them lacks is NaN."""
        if self.percent is None:
            return np.asarray(values.mean(axis=1))
        return np.asarray(np.percentile(values, self.percent, axis=1))

    @property
    def aim(self) -> tuple[float, float]:
        """Where a search should head for: in a range, a little inside its ends."""
        margin = min(max(0.01 * self.size, self.grain / 2), (self.high - self.low) / 4)
        return self.low + margin, self.high - margin

    def is_exact(self, value: float) -> bool:
        """Whether it is met so well that it is not worth another run of a game."""
        near = min(max(self.grain * 0.501, self.tolerance / 10), self.tolerance)
        return bool(self.misses(np.array(value)) * self.tolerance <= near)

    def misses(self, values: Array) -> Array:
        """How far off each value is, in tolerances."""
        return np.abs(values - np.clip(values, self.low, self.high)) / self.tolerance

    def is_met(self, value: float | None) -> bool:
        return value is not None and bool(self.misses(np.array(value)) <= 1)

    @property
    def wish(self) -> str:
        if self.direction:
            return "least" if self.direction > 0 else "greatest"
        if self.low == self.high:
            return f"{self.low:g}"
        if math.isinf(self.low) or math.isinf(self.high):
            return f"at most {self.high:g}" if math.isinf(self.low) else f"at least {self.low:g}"
        return f"{self.low:g} to {self.high:g}"

    def __str__(self) -> str:
        return f"{self.label} = {self.wish}"


def parse_number(text: str, within: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise Error(f"'{text}' in '{within}' is not a number") from None


def parse_wish(text: str, within: str) -> Wish:
    """A number, LOW:HIGH with either end left out, "min" or "max"."""
    if text in ("min", "max"):
        return text
    if ":" not in text:
        return parse_number(text, within)
    return [parse_number(end, within) if end else None for end in text.split(":", 1)]


def _split_statistic(name: str) -> tuple[str, float | None]:
    """The measure and the percentile of "p95(ghost.lag)"."""
    match = re.fullmatch(r"(\w[\w.]*)\((.*)\)", name.strip())
    if not match:
        return name, None
    statistic, measure = match.groups()
    if statistic in _STATISTICS:
        return measure.strip(), _STATISTICS[statistic]
    if not re.fullmatch(r"p\d+(\.\d+)?", statistic) or float(statistic[1:]) > 100:
        raise Error(
            f"'{statistic}' in '{name}' is not mean, median, min, max or a percentile such as p95"
        )
    return measure.strip(), float(statistic[1:])


def scenario_labels(runs: Sequence[Run]) -> list[str]:
    """What comes before the colon in "jump:hero.air_time"."""
    stems = [Path(run.scenario.name).stem for run in runs]
    return [stem if stems.count(stem) == 1 else f"{stem}{i + 1}" for i, stem in enumerate(stems)]


def _is_time(run: Run, formulas: Mapping[str, object], node: ast.expr) -> bool:
    match node:
        case ast.Call(func=ast.Name(id="first" | "last" | "duration")):
            return True
        case ast.Call(func=ast.Name(id="abs" | "min" | "max" | "highest" | "lowest" | "final")):
            return _is_time(run, formulas, node.args[0])
        case ast.BinOp(op=ast.Add() | ast.Sub()):
            return _is_time(run, formulas, node.left) or _is_time(run, formulas, node.right)
        case ast.Name() | ast.Attribute():
            return _measures_time(run, formulas, ast.unparse(node))
    return False


def _measures_time(run: Run, formulas: Mapping[str, object], name: str) -> bool:
    """A user's measure has no unit, so its expression has to tell."""
    if name not in formulas:
        unit = figure_unit(name) if is_figure(name) else run.units.get(name)
        return name == "time" or unit == "s"
    try:
        return _is_time(run, formulas, ast.parse(str(formulas[name]).strip(), mode="eval").body)
    except SyntaxError:
        return False


def _ends(name: str, wish: Wish) -> tuple[float, float]:
    try:
        low, high = wish if isinstance(wish, tuple | list) else (wish, wish)
        ends = float(-math.inf if low is None else low), float(math.inf if high is None else high)
    except (TypeError, ValueError):
        ends = math.nan, math.nan
    if not ends[0] <= ends[1] or all(map(math.isinf, ends)):
        raise Error(
            f"the target for '{name}' must be a number, a range from low to high, min or max,"
            f" but is {wish!r}"
        )
    return ends


def _has(run: Run, measure: str, alone: bool) -> bool:
    """Looking up a figure plays its trials, so a misspelt one or a broken game fails here."""
    if is_figure(measure) and (alone or f"{measure.partition('.')[0]}.grounded" in run.channels):
        run.measures[measure]
    return measure in run.measures


def _grain(run: Run, measure: str) -> float:
    if not _measures_time(run, run.scenario.to_dict().get("measures") or {}, measure):
        return 0
    timed = run if run.frames else run.scenario.run({"clock.frames": 1})
    return float(np.diff(timed.record("time")["time"]).mean())


def _tolerance(ends: tuple[float, float], size: float, grain: float, share: float | None) -> float:
    if share is not None:
        return share * size
    if ends[0] != ends[1]:
        # A range has its slack built in.
        return 1e-9 * size
    return grain * (1 + 1e-9) or _USUAL_SHARE * size


def read_targets(
    runs: Sequence[Run], wishes: Mapping[str, Wish], tolerance: Tolerance, seeds: int = 0
) -> list[Target]:
    """A wish holds for every scenario that has its measure, unless it names one."""
    amounts = dict(tolerance) if isinstance(tolerance, Mapping) else {}
    share = None if isinstance(tolerance, Mapping) else tolerance
    if not all(amount is None or 0 < amount < math.inf for amount in [share, *amounts.values()]):
        raise Error("a tolerance must be more than 0")
    for name in amounts.keys() - wishes.keys():
        raise unknown_name("target", name, wishes)
    if not wishes:
        raise Error("name at least one target")
    labels = scenario_labels(runs)
    targets = []
    for name, wish in wishes.items():
        inner, percent = _split_statistic(name)
        if inner != name and not seeds:
            raise Error(f"'{name}' is a statistic over seeds, so give a number of seeds")
        label, _, measure = inner.rpartition(":")
        if label and label not in labels:
            raise unknown_name("scenario", label, labels)
        chosen = [i for i in range(len(runs)) if label in ("", labels[i])]
        owners = [i for i in chosen if _has(runs[i], measure, alone=len(chosen) == 1)]
        if not owners:
            raise unknown_name("measure", measure, (n for i in chosen for n in runs[i].measures))
        direction = _DIRECTIONS.get(wish, 0) if isinstance(wish, str) else 0
        ends = (-math.inf, math.inf) if direction else _ends(name, wish)
        for index in owners:
            run = runs[index]
            full = name.replace(inner, f"{labels[index]}:{measure}") if len(owners) > 1 else name
            sizes = [abs(end) for end in ends if math.isfinite(end) and end != 0]
            size = min(sizes) if sizes else abs(run.measures[measure] or 1)
            grain = _grain(run, measure)
            slack = amounts.get(name) or _tolerance(ends, size, grain, 1 if direction else share)
            targets.append(
                Target(full, index, measure, *ends, slack, direction, size, grain, percent)
            )
    return targets
