"""The ground that an actor can reach, and what a change loses and gains, over the level."""

from itertools import product
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgb
from numpy.typing import ArrayLike

from feelbench._core import Projection
from feelbench.pictures.colours import ROLES
from feelbench.pictures.drawing import Drawing, Floats
from feelbench.pictures.figures import level
from feelbench.pictures.figures.picture import WIDTH, Picture, add_legend, house_style, swatch

_INKS = {"in reach": "#2b6cb0", "lost": "#e53e3e", "gained": "#f0a500"}


def _in_3d(points: ArrayLike) -> Floats:
    array = np.asarray(points, dtype=float)
    return np.asarray(array @ np.eye(array.shape[-1], 3))


def _boxes(ledges: list[dict[str, Any]], side: dict[str, Any], dims: int) -> list[Floats]:
    """The corners of each part. Where the ground is an area, its cells are filled."""
    spare = side["cell"] / 4 * np.array([1, 0, 1] if dims == 3 else [side["floats"]] * 2)
    return [
        _in_3d(list(product(*zip(low - spare, high + spare, strict=True))))
        for ledge in ledges
        for low, high in ledge["parts"]
    ]


def _draw_boxes(axes: Axes, boxes: list[Floats], view: Projection, ink: str, as_area: bool) -> None:
    """An area is pale, and lies under the solids, so that it hides nothing."""
    outlines = [view.outline(box) for box in boxes]
    colour = tuple((np.array(to_rgb(ink)) + 0.5) / 1.5) if as_area else ink
    order = 0.5 if as_area else 3
    axes.add_collection(PolyCollection(outlines, fc=colour, ec=colour, lw=3.5, zorder=order))


def ground_picture(saved: dict[str, Any], view: str | None = None) -> Picture:
    """`saved` is what `feelbench reach --out` writes for a map."""
    report = saved["map"]
    side = report.get("after", report)
    drawing = Drawing(saved["drawing"])
    ledges = {"in reach": side["ground"]}
    ledges |= {fate: report[fate] for fate in ("lost", "gained") if fate in report}
    boxes = {fate: _boxes(entries, side, drawing.dims) for fate, entries in ledges.items()}
    start = _in_3d([saved["start"]])
    points = np.concatenate([start, *(box for group in boxes.values() for box in group)])
    usual = ["side"] if drawing.dims == 2 else ["top"] if side["floats"] else ["top", "side"]
    windows = {
        name: level.window(drawing, name, points, True) for name in ([view] if view else usual)
    }
    heights = [level.height_for(corners, WIDTH) for corners in windows.values()]
    title = saved["title"] + ("" if report["exhausted"] else " (the search was not finished)")
    with house_style():
        picture = Picture.titled(title, sum(heights))
        rows = picture.add_gridspec(len(heights), height_ratios=heights)
        for row, (name, corners) in enumerate(windows.items()):
            axes, projection = picture.add_subplot(rows[row]), drawing.views[name]
            level.draw_level(axes, drawing, name, corners)
            for fate, group in boxes.items():
                _draw_boxes(axes, group, projection, _INKS[fate], side["floats"] or name == "top")
            axes.plot(*projection.project(start).T, "o", color=ROLES["camera"], mfc="w", zorder=4)
        legend = {
            f"{fate} ({len(ledges[fate])})": swatch(_INKS[fate], linewidth=4) for fate in ledges
        }
        mark = swatch(ROLES["camera"], linewidth=0, marker="o", markerfacecolor="w")
        add_legend(picture.axes[0], {**legend, "start": mark})
    return picture
