"""The ground that an actor can reach, and what a change loses and gains, over the level."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgb

from feelbench.model.trace import Trace
from feelbench.pictures import geometry
from feelbench.pictures.figures import level
from feelbench.pictures.figures.picture import WIDTH, Picture, add_legend, house_style, swatch
from feelbench.pictures.geometry import Floats, in_3d
from feelbench.pictures.take import COLOURS, Take

_INKS = {"in reach": "#2b6cb0", "lost": "#e53e3e", "gained": "#f0a500"}


def _still(saved: dict[str, Any], actor: str) -> Take:
    """The level with the searched actor alone, where it starts."""
    actors = [entry for entry in saved["scene"]["actors"] if entry["name"] == actor]
    start = {f"{actor}.pos.{axis}": [x] for axis, x in zip("xyz", saved["start"], strict=False)}
    scene = saved["scene"] | {"actors": actors, "replicas": []}
    return Take(scene, Trace({"time": [0.0], **start}), "")


def _boxes(ledges: list[dict[str, Any]], side: dict[str, Any], dims: int) -> list[Floats]:
    """The corners of each part. Where the ground is an area, its cells are filled."""
    spare = side["cell"] / 4 * np.array([1, 0, 1] if dims == 3 else [side["floats"]] * 2)
    return [
        geometry.box_corners(low - spare, high + spare)
        for ledge in ledges
        for low, high in ledge["parts"]
    ]


def _draw_boxes(axes: Axes, boxes: list[Floats], matrix: Floats, ink: str, as_area: bool) -> None:
    """An area is pale, and lies under the solids, so that it hides nothing."""
    outlines = [geometry.hull(box @ matrix.T) for box in boxes]
    colour = tuple((np.array(to_rgb(ink)) + 0.5) / 1.5) if as_area else ink
    order = 0.5 if as_area else 3
    axes.add_collection(PolyCollection(outlines, fc=colour, ec=colour, lw=3.5, zorder=order))


def ground_picture(saved: dict[str, Any], view: str | None = None) -> Picture:
    """`saved` is what `feelbench reach --out` writes for a map."""
    report = saved["map"]
    side = report.get("after", report)
    take = _still(saved, side["actor"])
    ledges = {"in reach": side["ground"]}
    ledges |= {fate: report[fate] for fate in ("lost", "gained") if fate in report}
    boxes = {fate: _boxes(entries, side, take.dims) for fate, entries in ledges.items()}
    start = in_3d(saved["start"])
    points = np.concatenate([start[None], *(box for group in boxes.values() for box in group)])
    usual = ["side"] if take.dims == 2 else ["top"] if side["floats"] else ["top", "side"]
    windows = {name: level.window(take, name, points, True) for name in ([view] if view else usual)}
    heights = [level.height_for(corners, WIDTH) for corners in windows.values()]
    title = saved["title"] + ("" if report["exhausted"] else " (the search was not finished)")
    with house_style():
        picture = Picture.titled(title, sum(heights))
        rows = picture.add_gridspec(len(heights), height_ratios=heights)
        for row, (name, corners) in enumerate(windows.items()):
            axes, matrix = picture.add_subplot(rows[row]), take.view(name)
            level.draw_level(axes, take, name, corners)
            for fate, group in boxes.items():
                _draw_boxes(axes, group, matrix, _INKS[fate], side["floats"] or name == "top")
            axes.plot(*(matrix @ start), "o", color=COLOURS["camera"], mfc="w", zorder=4)
        legend = {
            f"{fate} ({len(ledges[fate])})": swatch(_INKS[fate], linewidth=4) for fate in ledges
        }
        mark = swatch(COLOURS["camera"], linewidth=0, marker="o", markerfacecolor="w")
        add_legend(picture.axes[0], {**legend, "start": mark})
    return picture
