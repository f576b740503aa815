"""Pictures of sweeps and of fronts. Matplotlib is imported only when one is drawn."""

from __future__ import annotations

import contextlib
import json
import numbers
import os
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from feelbench.errors import Error, Named, require, unknown_name
from feelbench.model.functions import label
from feelbench.model.trace import as_names

if TYPE_CHECKING:
    from feelbench.pictures.figures.picture import Picture

Columns = Mapping[str, NDArray[Any]]


def plot_sweep(
    table: Any,
    x: str | None = None,
    y: str | None = None,
    measures: str | Sequence[str] = (),
    *,
    where: Mapping[str, Any] | None = None,
    pool: str | Sequence[str] = (),
    confidence: float = 0.95,
    title: str = "",
) -> Picture:
    """Draws a sweep's `measures` (names or patterns) as curves over `x`, or as heat maps over `x`
    and `y`.

    `table` is what `sweep` gives, which knows its own `x` and `y`; a data frame; a dict of columns;
    or the path of a CSV file. Repeats over seeds are averaged, and curves get their confidence
    band. Each value of any other varied name has its own curve or map, on one scale, unless
    `where` picks one of them or `pool` names it to be averaged too.
    """
    from feelbench.pictures.figures.picture import house_style
    from feelbench.pictures.figures.sweeps import SweepData, curves_picture, maps_picture

    varied = getattr(table, "varied", None)
    if isinstance(table, str | os.PathLike):
        table = _read_table(table)
    columns: Columns = Named("column", ((name, _table_column(table[name])) for name in table))
    if not as_names(measures) or (x is None and varied is None and "seed" not in columns):
        raise Error("name the columns to draw: x, measures, and for a heat map y")
    drawn = _matching(as_names(measures), columns, [*(varied or _through_seed(columns)), x, y])
    axes = [name for name in (x, y) if name is not None]
    for name in set(axes) - set(columns):
        raise unknown_name("column", name, columns)
    varied = _varied_in(columns, axes, drawn) if varied is None else varied
    pooled = as_names(pool)
    for name in {*pooled, *(where or {})} - set(varied):
        raise unknown_name("varied name", name, varied)
    columns = _rows_where(columns, where or {})
    rest = [
        name
        for name in varied
        if name not in ("seed", *pooled, *axes) and len(set(columns[name])) > 1
    ]
    if x is None and rest:
        x, y = _usual_axes(columns, rest)
        rest = [name for name in rest if name not in (x, y)]
    if len(columns[x or drawn[0]]) == 0:
        raise Error("the table has no rows to draw")
    sampled = [name for name in rest if x and _follows(columns, name, x, y)]
    apart = [name for name in rest if name not in sampled]
    data = SweepData(columns, drawn, apart, sampled, pooled, confidence)
    with house_style():
        return maps_picture(data, x, y, title) if x and y else curves_picture(data, x, title)


def plot_front(fronts: Any, *, title: str = "") -> Picture:
    """Draws the `front` that `tune` gives, or a dict of several by name, on one scale."""
    from feelbench.pictures.figures.picture import house_style
    from feelbench.pictures.figures.sweeps import front_picture

    points, names = {}, []
    for name, front in (fronts if isinstance(fronts, dict) else {"": fronts}).items():
        if front is None:
            raise Error("there is no front to draw; tune with front=True")
        x, y, *_ = (column for column in front if column not in front.varied)
        points[name] = front[x], front[y]
        names.append((x, y))
    if not names:
        raise Error("there is no front to draw")
    x, y = (_common_name(list(dict.fromkeys(each))) for each in zip(*names, strict=True))
    with house_style():
        return front_picture(points, x, y, title)


def _common_name(measures: Sequence[str]) -> str:
    kinds = {name.partition(".")[2] or name for name in measures}
    return kinds.pop() if len(measures) > 1 and len(kinds) == 1 else ", ".join(measures)


def _matching(patterns: Sequence[str], columns: Columns, varied: Sequence[str | None]) -> list[str]:
    measures = [name for name in columns if name not in varied and columns[name].dtype != object]
    names: list[str] = []
    for pattern in patterns:
        found = (
            [pattern] if pattern in columns else [n for n in measures if fnmatchcase(n, pattern)]
        )
        if not found:
            raise unknown_name("column", pattern, columns)
        names += found
    for name in names:
        if columns[name].dtype == object:
            raise Error(f"the column '{name}' holds text, so it cannot be drawn as a measure")
    return list(dict.fromkeys(names))


def _through_seed(columns: Columns) -> list[str]:
    """A sweep's seed is the last of its varied names."""
    names = list(columns)
    return names[: names.index("seed") + 1] if "seed" in names else []


def _varied_in(columns: Columns, axes: Sequence[str], measures: Sequence[str]) -> list[str]:
    """A sweep writes its varied names first, so they are the first that tell its rows apart."""
    if "seed" in columns:
        return list(dict.fromkeys([*_through_seed(columns), *axes]))
    varied = list(axes)
    rows = len(columns[measures[0]])
    last_axis = max(map(list(columns).index, axes))
    for index, name in enumerate(columns):
        distinct = len(set(zip(*(columns[each] for each in varied), strict=True)))
        if name in measures or name == "passed" or (index > last_axis and distinct == rows):
            break
        varied += [] if name in varied else [name]
    return varied


def _follows(columns: Columns, name: str, x: str, y: str | None) -> bool:
    """Whether each point has one value of it, as where both were sampled."""
    points = list(zip(columns[x], columns[y or x], strict=True))
    return len(set(zip(points, columns[name], strict=True))) == len(set(points))


def _usual_axes(columns: Columns, varied: Sequence[str]) -> tuple[str, str | None]:
    """Methods are compared as curves; two numbers make a map."""
    numeric = [name for name in varied if columns[name].dtype != object]
    if not numeric:
        return varied[0], None
    return numeric[0], numeric[1] if len(numeric) > 1 else None


def _rows_where(columns: Columns, wanted: Mapping[str, Any]) -> Columns:
    for name, value in wanted.items():
        column = columns[name]
        is_number = column.dtype != object and isinstance(value, numbers.Real)
        kept = np.isclose(column, value, 1e-12, 0) if is_number else column == _shown(value)
        if not np.any(kept):
            taken = ", ".join(map(label, list(dict.fromkeys(column))[:12]))
            raise Error(f"no run has {name} = {label(value)}; it takes {taken}")
        columns = Named("column", ((key, each[kept]) for key, each in columns.items()))
    return columns


def _read_table(path: str | os.PathLike[str]) -> Any:
    try:
        return require("pandas", "reading a sweep's table").read_csv(Path(path))
    except (OSError, ValueError) as error:
        if isinstance(error, Error):
            raise
        cause = getattr(error, "strerror", None) or error
        raise Error(f"cannot read {os.fspath(path)}: {cause}") from None


def _shown(value: Any) -> str:
    if isinstance(value, str) and value.startswith("{"):
        with contextlib.suppress(ValueError):
            value = json.loads(value)
    return label(getattr(value, "__name__", value))


def _table_column(values: Any) -> NDArray[Any]:
    """Numbers, with NaN for None; or else texts, which differ wherever the values do."""
    with contextlib.suppress(TypeError, ValueError):
        if (column := np.asarray(values, dtype=float)).ndim == 1:
            return column
    texts: dict[str, str] = {}
    for value in values:
        if repr(value) not in texts:
            text = _shown(value)
            texts[repr(value)] = f"{text} ({len(texts) + 1})" if text in texts.values() else text
    return np.array([texts[repr(value)] for value in values], dtype=object)
