"""The ground that an actor can reach, and what a change loses and gains, over the level."""

from itertools import product
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgb
from numpy.typing import ArrayLike

from feelbench._core import Projection
from feelbench.errors import Error
from feelbench.pictures.colours import ROLES
from feelbench.pictures.drawing import Drawing, Floats
from feelbench.pictures.figures import level
from feelbench.pictures.figures.picture import WIDTH, Picture, add_legend, house_style, swatch

_INKS = {"in reach": "#2b6cb0", "lost": "#e53e3e", "trapped": "#805ad5", "gained": "#f0a500"}
_ROUTES: dict[str, dict[str, Any]] = {
    "old route": {"color": ROLES["ghost"], "linestyle": "--", "linewidth": 1.2},
    "now": {"color": _INKS["lost"], "linewidth": 1.2},
}
_LOST_MARKER: dict[str, Any] = {
    "color": _INKS["lost"],
    "marker": "X",
    "markeredgecolor": "w",
    "markersize": 9,
    "linewidth": 0,
}
_START: dict[str, Any] = {
    "color": ROLES["camera"],
    "marker": "o",
    "markerfacecolor": "w",
    "linewidth": 0,
}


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


class _LevelMap:
    """One level's report, in the views that suit it."""

    def __init__(self, report: dict[str, Any], drawing: dict[str, Any], view: str | None) -> None:
        self.report, self.side = report, report.get("after", report)
        self.drawing = Drawing(drawing)
        self.ledges = {"in reach": self.side["ground"]}
        self.ledges |= {fate: report[fate] for fate in _INKS if fate in report}
        dims = self.drawing.dims
        self.boxes = {fate: _boxes(group, self.side, dims) for fate, group in self.ledges.items()}
        self.start = _in_3d([self.side["start"]])
        corners = [box for group in self.boxes.values() for box in group]
        points = np.concatenate([self.start, *corners])
        usual = ["side"] if dims == 2 else ["top"] if self.side["floats"] else ["top", "side"]
        self.windows = {
            name: level.window(self.drawing, name, points, True)
            for name in ([view] if view else usual)
        }

    def draw(self, axes: Axes, view: str) -> dict[str, Artist]:
        """Returns the entries for a legend."""
        projection = self.drawing.views[view]
        level.draw_level(axes, self.drawing, view, self.windows[view])
        legend: dict[str, Artist] = {}
        for fate, group in self.boxes.items():
            _draw_boxes(axes, group, projection, _INKS[fate], self.side["floats"] or view == "top")
            if group or fate != "trapped":
                legend[f"{fate} ({len(self.ledges[fate])})"] = swatch(_INKS[fate], linewidth=4)

        def add(name: str, points: ArrayLike, style: dict[str, Any]) -> None:
            (legend[name],) = axes.plot(*projection.project(_in_3d(points)).T, zorder=4, **style)

        for entry in self.report.get("breaks", []):
            add("old route", entry["path"], _ROUTES["old route"])
            if entry["now"]:
                add("now", entry["now"]["path"], _ROUTES["now"])
        lost = self.report.get("lost_markers", [])
        if places := [mark["position"] for mark in self.side["markers"] if mark["name"] in lost]:
            add(f"lost markers ({len(lost)})", places, _LOST_MARKER)
        add("start", self.start, _START)
        return legend


def ground_picture(saved: dict[str, Any], view: str | None = None) -> Picture:
    """`saved` is what `feelbench reach --out` writes for a map, or for those of several levels."""
    whole = saved["map"]
    reports = zip(whole.get("levels", [whole]), saved["drawings"], strict=True)
    maps = [_LevelMap(report, drawing, view) for report, drawing in reports if drawing]
    if not maps:
        raise Error("no level could be searched, so there is nothing to draw")
    panels = [(one, name) for one in maps for name in one.windows]
    heights = [level.height_for(one.windows[name], WIDTH) for one, name in panels]
    title = saved["title"] + ("" if whole["exhausted"] else " (the search was not finished)")
    with house_style():
        picture = Picture.titled(title, sum(heights))
        rows = picture.add_gridspec(len(heights), height_ratios=heights)
        for row, (one, name) in enumerate(panels):
            axes = picture.add_subplot(rows[row])
            legend = one.draw(axes, name)
            if name == next(iter(one.windows)):
                add_legend(axes, legend)
                if "level" in one.report:
                    axes.set_title(one.report["level"]["title"], loc="left", pad=24)
    return picture
