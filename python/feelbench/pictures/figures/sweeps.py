"""A sweep's table as curves with bands, or as heat maps. Only seeds are averaged."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import Normalize
from numpy.typing import NDArray

from feelbench import _core
from feelbench.errors import Error
from feelbench.model.functions import label
from feelbench.pictures.colours import PALETTE, nth_colour
from feelbench.pictures.drawing import Floats
from feelbench.pictures.figures.picture import Picture, add_legend, swatch

_MOST_TICKS = 14
_MOST_WRITTEN_CELLS = 150
_MOST_MAPS = 12
_MOST_DOTS = 5000
_NO_VALUE = "#e8ebef"


@dataclass(frozen=True)
class SweepData:
    columns: Mapping[str, NDArray[Any]]
    measures: Sequence[str]
    apart: Sequence[str]
    """The varied names that are on no axis. Runs that differ in one are drawn apart."""
    sampled: Sequence[str]
    """Those that differ from one point to the next, and so cannot be."""
    pooled: Sequence[str]
    """Those that the user has asked to average over."""
    confidence: float

    def groups(self) -> dict[str, NDArray[np.intp]]:
        """The rows of each combination of the names that are kept apart, by its label."""
        rows: dict[tuple[Any, ...], list[int]] = {}
        for row in range(len(self.columns[self.measures[0]])):
            rows.setdefault(tuple(self.columns[name][row] for name in self.apart), []).append(row)
        groups: dict[str, NDArray[np.intp]] = {}
        for values, found in rows.items():
            parts = (
                value if isinstance(value, str) else f"{name} = {value:.6g}"
                for name, value in zip(self.apart, values, strict=True)
            )
            name = ", ".join(parts)
            groups[name if name not in groups else f"{name} ({len(groups) + 1})"] = np.array(found)
        return groups

    def by_kind(self) -> dict[str, list[str]]:
        """The same measure of several things, such as each replica's lag, goes on one scale."""
        kinds: dict[str, list[str]] = {}
        for measure in self.measures:
            kinds.setdefault(measure.partition(".")[2] or measure, []).append(measure)
        return kinds

    def note(self, repeats: bool, bands: bool) -> str:
        over = [*(["seeds"] if "seed" in self.columns else []), *self.pooled] or ["repeated runs"]
        notes = [f"Means over {' and '.join(over)}"] if repeats else []
        if repeats and bands:
            notes[0] += f", with {100 * self.confidence:g}% confidence intervals"
        if self.sampled:
            notes.append(f"Also varying from point to point: {', '.join(self.sampled)}")
        return ". ".join(notes)


def _panels(count: int, title: str, tall: bool) -> tuple[Picture, list[Axes]]:
    across = min(count, 2)
    down = -(-count // across)
    picture = Picture.titled(title, down * (5.6 if tall and across == 1 else 3.8))
    return picture, [picture.add_subplot(down, across, index + 1) for index in range(count)]


def _add_note(picture: Picture, note: str) -> None:
    if note:
        picture.supxlabel(note, x=0.008, ha="left", fontsize=8, color="#4a5568")


def _refuse_crowd(count: int, most: int, things: str, data: SweepData) -> None:
    if count > most and data.apart:
        raise Error(
            f"the sweep also varies {' and '.join(data.apart)}, which would take {count} {things};"
            " pick a value with `where`, or average over them with `pool`"
        )


def _levels(values: NDArray[Any]) -> tuple[NDArray[Any], NDArray[np.intp]]:
    """Numbers in rising order, or names in the order given; and each value's place among them."""
    if values.dtype != object:
        return np.unique(values, return_inverse=True)
    places = {name: index for index, name in enumerate(dict.fromkeys(values))}
    return np.array(list(places), object), np.array([places[name] for name in values])


def curves_picture(data: SweepData, x: str | None, title: str) -> Picture:
    """With no `x`, each kind of measure is drawn over the things that it is of."""
    kinds, groups = data.by_kind(), data.groups()
    picture, panels = _panels(len(kinds), title, tall=False)
    repeats = False
    for axes, (kind, measures) in zip(panels, kinds.items(), strict=True):
        owners = [name.partition(".")[0] for name in measures]
        if x is None:
            across = np.repeat(np.array(owners, object), len(data.columns[measures[0]]))
            values = np.concatenate([data.columns[name] for name in measures])
            series = {"": (np.arange(len(across)), values)}
        else:
            across = data.columns[x]
            series = {
                ", ".join(filter(None, [owner if len(measures) > 1 else "", group])): (
                    rows,
                    data.columns[name][rows],
                )
                for name, owner in zip(measures, owners, strict=True)
                for group, rows in groups.items()
            }
            _refuse_crowd(len(series), len(PALETTE), "curves", data)
        levels, places = _levels(across)
        named = levels.dtype == object
        for index, (rows, values) in enumerate(series.values()):
            shift = 0.6 * ((index + 0.5) / len(series) - 0.5)
            at = np.arange(len(levels)) + shift if named else levels
            repeats |= _draw_series(axes, data, at, places[rows], values, nth_colour(index), named)
        if named:
            slant: dict[str, Any] = (
                {"rotation": 25, "ha": "right"} if sum(map(len, levels)) > 45 else {}
            )
            axes.set_xticks(range(len(levels)), list(levels), **slant)
            axes.set_xlim(-0.5, len(levels) - 0.5)
        axes.set(xlabel=x or "", ylabel=kind if len(measures) > 1 else measures[0])
        axes.grid(axis="y" if named else "both")
        if len(series) > 1:
            entries = {name: swatch(nth_colour(index)) for index, name in enumerate(series)}
            add_legend(axes, entries, room=130 // min(len(kinds), 2) - 10)
    _add_note(picture, data.note(repeats, bands=True))
    return picture


def _draw_series(
    axes: Axes,
    data: SweepData,
    at: NDArray[Any],
    places: NDArray[np.intp],
    values: Floats,
    colour: str,
    named: bool,
) -> bool:
    """Says whether any point is a mean of several runs."""
    order = np.argsort(places, kind="stable")
    used, starts = np.unique(places[order], return_index=True)
    repeats = len(used) < len(values)
    if repeats:
        samples = np.split(values[order], starts[1:])
        mean, low, high = np.array([_core.estimate(each, data.confidence) for each in samples]).T
    else:
        mean = low = high = values[order]
    many = len(values) > _MOST_DOTS
    if named or data.sampled:
        axes.errorbar(at[used], mean, [mean - low, high - mean], fmt="o", color=colour, ms=4)
    else:
        axes.plot(at[used], mean, "-" if repeats else "o-", color=colour, ms=3, rasterized=many)
        if repeats:
            axes.fill_between(at[used], low, high, color=colour, alpha=0.22, linewidth=0)
    if repeats and not many:
        axes.plot(at[places], values, ".", color=colour, ms=2, alpha=0.25)
    return repeats


def maps_picture(data: SweepData, x: str, y: str, title: str) -> Picture:
    groups = data.groups()
    count = len(groups) * len(data.measures)
    _refuse_crowd(count, _MOST_MAPS, "maps", data)
    picture, panels = _panels(count, title, tall=True)
    written = _MOST_WRITTEN_CELLS // min(count, 2) ** 2
    repeats = False
    for measures in data.by_kind().values():
        # It takes its ends from every map that is drawn with it.
        scale, shown = Normalize(), []
        for measure in measures:
            for group, rows in groups.items():
                axes = panels.pop(0)
                parts = (data.columns[name][rows] for name in (x, y, measure))
                cells, several = _draw_map(axes, *parts, scale=scale)
                axes.set(xlabel=x, ylabel=y, title=", ".join(filter(None, [measure, group])))
                shown.append((axes, cells))
                repeats |= several
        known = np.ma.masked_invalid(np.concatenate([cells.ravel() for _, cells in shown]))
        if known.count() and known.min() < known.max():
            scale.vmin, scale.vmax = known.min(), known.max()
        for axes, cells in shown:
            picture.colorbar((axes.images or axes.collections)[0], ax=axes)
            if cells.ndim == 2 and cells.size <= written:
                _write_cells(axes, cells, scale)
    _add_note(picture, data.note(repeats, bands=False))
    return picture


def _means(groups: NDArray[np.intp], values: Floats, count: int) -> Floats:
    """Of each group's values, leaving out NaN."""
    known = np.isfinite(values)
    totals = np.bincount(groups[known], values[known], count)
    runs = np.bincount(groups[known], minlength=count)
    return np.where(runs > 0, totals / np.maximum(runs, 1), np.nan)


def _draw_map(axes: Axes, *parts: NDArray[Any], scale: Normalize) -> tuple[Floats, bool]:
    """Gives the means, and whether any is of several runs. Samples, in no grid, are dots."""
    x, y, values = parts
    (xs, column), (ys, row) = (np.unique(part, return_inverse=True) for part in (x, y))
    colours = colormaps["viridis"].with_extremes(bad=_NO_VALUE)
    used, first, point = np.unique(row * len(xs) + column, return_index=True, return_inverse=True)
    repeats = len(used) < len(values)
    if len(xs) * len(ys) > 4 * len(used):
        means = _means(point, values, len(used))
        size = np.clip(20_000 / len(used), 2, 60)
        style: dict[str, Any] = {"cmap": colours, "plotnonfinite": True, "rasterized": True}
        axes.scatter(x[first], y[first], size, means, norm=scale, **style)
        return means, repeats
    cells = _means(row * len(xs) + column, values, len(xs) * len(ys)).reshape(len(ys), len(xs))
    axes.imshow(cells, colours, scale, origin="lower", aspect="auto", interpolation="nearest")
    for axis, levels in ((axes.xaxis, xs), (axes.yaxis, ys)):
        ticks = range(0, len(levels), -(-len(levels) // _MOST_TICKS))
        axis.set_ticks(ticks, [label(levels[tick]) for tick in ticks])
    return cells, repeats


def _write_cells(axes: Axes, cells: Floats, scale: Normalize) -> None:
    for (up, right), value in np.ndenumerate(cells):
        light = np.isnan(value) or scale(value) > 0.6
        text = "null" if np.isnan(value) else f"{value:.3g}"
        axes.text(right, up, text, ha="center", va="center", size=8, c="k" if light else "w")


def front_picture(
    fronts: Mapping[str, tuple[Floats, Floats]], x: str, y: str, title: str
) -> Picture:
    picture, (axes,) = _panels(1, title, tall=True)
    for index, (across, upwards) in enumerate(fronts.values()):
        order = np.argsort(across)
        axes.plot(across[order], upwards[order], "o-", color=nth_colour(index), markersize=4)
    axes.set(xlabel=x, ylabel=y)
    axes.grid()
    add_legend(axes, {name: swatch(nth_colour(i)) for i, name in enumerate(fronts) if name})
    return picture
