"""A sweep's table as a heat map."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from numpy.typing import NDArray

from feelbench.errors import Error
from feelbench.pictures.colours import PALETTE
from feelbench.pictures.drawing import (
    Floats,
)
from feelbench.pictures.figures.picture import Picture

_MOST_TICKS = 14
_MOST_WRITTEN_CELLS = 150
_NO_VALUE = "#e8ebef"


def sweep_picture(
    columns: Mapping[str, NDArray[Any]], x: str, y: str | None, measures: list[str], title: str
) -> Picture:
    across = min(len(measures), 2)
    down = -(-len(measures) // across)
    picture = Picture.titled(title, down * (3.8 if across > 1 or y is None else 5.6))
    for index, measure in enumerate(measures):
        axes = picture.add_subplot(down, across, index + 1)
        if columns[measure].dtype == object:
            raise Error(f"the column '{measure}' holds text, so it cannot be drawn as a measure")
        values = columns[measure].astype(float)
        if y is None:
            _draw_curve(axes, columns[x], values)
            axes.set(xlabel=x, ylabel=measure)
        else:
            _draw_map(axes, columns[x], columns[y], values, _MOST_WRITTEN_CELLS // across**2)
            axes.set(xlabel=x, ylabel=y, title=measure)
    return picture


def _means(groups: NDArray[np.intp], values: Floats, count: int) -> Floats:
    """Of each group's values, leaving out NaN."""
    known = np.isfinite(values)
    totals = np.bincount(groups[known], values[known], count)
    runs = np.bincount(groups[known], minlength=count)
    return np.where(runs > 0, totals / np.maximum(runs, 1), np.nan)


def _draw_curve(axes: Axes, x: NDArray[Any], values: Floats) -> None:
    levels, groups = np.unique(x, return_inverse=True)
    axes.plot(levels, _means(groups, values, len(levels)), color=PALETTE[0])
    axes.plot(x, values, "o", color=PALETTE[0], markersize=3, rasterized=len(x) > 5000)
    axes.grid()


def _draw_map(axes: Axes, x: NDArray[Any], y: NDArray[Any], values: Floats, written: int) -> None:
    """A cell is the mean of its runs. Random samples, which form no grid, are dots."""
    (xs, column), (ys, row) = (np.unique(part, return_inverse=True) for part in (x, y))
    colours = colormaps["viridis"].with_extremes(bad=_NO_VALUE)
    if len(xs) * len(ys) > 4 * len(values):
        size = np.clip(20_000 / len(values), 2, 60)
        dots = axes.scatter(x, y, size, values, cmap=colours, plotnonfinite=True, rasterized=True)
        axes.figure.colorbar(dots, ax=axes)
        return
    cells = _means(row * len(xs) + column, values, len(xs) * len(ys)).reshape(len(ys), len(xs))
    image = axes.imshow(cells, colours, origin="lower", aspect="auto", interpolation="nearest")
    axes.figure.colorbar(image, ax=axes)
    for axis, levels in ((axes.xaxis, xs), (axes.yaxis, ys)):
        ticks = range(0, len(levels), -(-len(levels) // _MOST_TICKS))
        axis.set_ticks(ticks, [_brief(levels[tick]) for tick in ticks])
    if cells.size <= written:
        low, high = image.get_clim()
        for (up, right), value in np.ndenumerate(cells):
            light = np.isnan(value) or value > 0.4 * low + 0.6 * high
            text = "null" if np.isnan(value) else f"{value:.3g}"
            axes.text(right, up, text, ha="center", va="center", size=8, c="k" if light else "w")


def _brief(value: Any) -> str:
    return value if isinstance(value, str) else f"{value:.4g}"
