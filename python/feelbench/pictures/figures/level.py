"""The level in one view, as the ground that other pictures draw on."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import to_rgba, to_rgba_array
from matplotlib.transforms import Affine2D

from feelbench.pictures import geometry
from feelbench.pictures.geometry import Floats
from feelbench.pictures.take import COLOURS, TERRAIN, Shape, Take

_MOST_RULED_CELLS = 80
_FLATTEST = 9.0
"""A view that is more times as wide as it is high than this is stretched."""


def level_points(take: Take) -> Floats:
    """The corners of the level's shapes and of its grid."""
    points = [shape.points for shape in take.shapes] + [pos[None] for _, pos in take.marks]
    if (frame := take.grid_frame) is not None:
        rows = take.scene["grid"]["rows"]
        cells = (geometry.UNIT_SQUARE + 0.5) * (len(rows[0]), len(rows))
        points.append(frame[0] + cells @ frame[1:])
    return np.concatenate(points) if points else np.zeros((0, 3))


def window(take: Take, view: str, points: Floats, whole_level: bool = False) -> Floats:
    """The low and high corners of a view of `points`, and of the level if that is little larger."""
    matrix = take.view(view)
    flat = points @ matrix.T
    tallest = max((body[:, 1].max() for thing in take.things for body in thing.bodies), default=0)
    room = tallest or (16.0 if take.unit == "px" else 1.0)
    margin = 0.03 * np.ptp(flat, axis=0) + 0.8 * room
    low, high = flat.min(axis=0) - margin, flat.max(axis=0) + margin + matrix[:, 1] * tallest / 2
    level = np.concatenate([level_points(take) @ matrix.T, flat])
    wide_low, wide_high = level.min(axis=0) - room / 4, level.max(axis=0) + room / 4
    near = whole_level | (wide_high - wide_low < 1.8 * (high - low))
    if take.grid_frame is None:
        wide_low, wide_high = np.minimum(wide_low, low), np.maximum(wide_high, high)
    return np.array([np.where(near, wide_low, low), np.where(near, wide_high, high)])


def height_for(corners: Floats, width: float, tallest: float = 5.0) -> float:
    """In inches, of axes of that width that show `corners` undistorted, with their labels."""
    across, up = corners[1] - corners[0]
    return float(np.clip((width - 0.8) * up / across, 1.7, tallest)) + 0.85


def widened(corners: Floats, width: float, height: float) -> Floats:
    """More of the level to either side, so as to fill axes of that size in inches."""
    across, up = corners[1] - corners[0]
    spare = max(up * (width - 0.8) / (height - 0.85) - across, 0)
    return np.array([corners[0] - (spare / 2, 0), corners[1] + (spare / 2, 0)])


def draw_level(axes: Axes, take: Take, view: str, corners: Floats) -> None:
    """Moving shapes are drawn where they start, with the line that they travel."""
    matrix = take.view(view)
    if take.grid_frame is not None and (take.dims == 2 or view in ("top", "isometric")):
        draw_grid(axes, take, take.grid_frame @ matrix.T)
    shapes = sorted(take.shapes, key=lambda shape: shape.points[:, 1].max())
    outlines = [geometry.hull(shape.points @ matrix.T) for shape in shapes]
    draw_shapes(axes, shapes, outlines, take.dims)
    if view == "isometric" and take.dims == 3:
        lids = [s.points[s.points[:, 1] == s.points[:, 1].max()] @ matrix.T for s in shapes]
        lids = [geometry.hull(lid) for lid in lids]
        axes.add_collection(PolyCollection(lids, fc="#ffffff60", ec=COLOURS["solid"], lw=0.5))
    for shape, outline in zip(shapes, outlines, strict=True):
        middle = outline.mean(axis=0)
        if shape.offsets is not None:
            axes.plot(*(middle + shape.offsets @ matrix.T).T, ":", color=COLOURS["mark"], lw=1)
        if shape.name:
            label(axes, shape.name, middle, 0)
    for name, pos in take.marks:
        axes.plot(*(matrix @ pos), "D", color=COLOURS["mark"], markersize=5, markerfacecolor="w")
        label(axes, name, matrix @ pos, -11)
    _set_window(axes, take, view, corners)


def draw_shapes(axes: Axes, shapes: list[Shape], outlines: list[Floats], dims: int) -> None:
    """In 3D solids are see-through, so that a near wall hides nothing."""
    opacity = [0.25 if shape.kind == "trigger" else 0.3 if dims == 3 else 1 for shape in shapes]
    edges = [COLOURS[shape.kind] for shape in shapes]
    faces = [to_rgba(edge, alpha) for edge, alpha in zip(edges, opacity, strict=True)]
    axes.add_collection(PolyCollection(outlines, facecolors=faces, edgecolors=edges, lw=0.7))


def label(axes: Axes, text: str, at: Floats, lift: float, colour: str = COLOURS["mark"]) -> None:
    axes.annotate(
        text,
        (at[0], at[1]),
        (0, lift),
        textcoords="offset points",
        ha="center",
        va="center",
        color=colour,
        fontsize=8,
        in_layout=False,
    )


def draw_grid(axes: Axes, take: Take, frame: Floats) -> None:
    rows = take.scene["grid"]["rows"]
    width, height = len(rows[0]), len(rows)
    inks = np.zeros((128, 4), np.uint8)
    inks[list(map(ord, TERRAIN))] = to_rgba_array(list(TERRAIN.values())) * 255
    cells = np.frombuffer("".join(rows).encode(), np.uint8).reshape(height, width)
    corner, across, down = frame
    placed = Affine2D.from_values(*across, *down, *corner) + axes.transData
    axes.imshow(inks[cells], extent=(0, width, height, 0), transform=placed, interpolation="none")
    if max(width, height) <= _MOST_RULED_CELLS:
        lines = [[(x, 0), (x, height)] for x in range(width + 1)]
        lines += [[(0, y), (width, y)] for y in range(height + 1)]
        rules = LineCollection(lines, colors="#00000018", lw=0.6, transform=placed, zorder=1)
        axes.add_collection(rules, autolim=False)


def _set_window(axes: Axes, take: Take, view: str, corners: Floats) -> None:
    across, up = corners[1] - corners[0]
    stretch = round(across / up / 5) if across / up > _FLATTEST and view != "isometric" else 1
    axes.set(xlim=corners[:, 0], ylim=corners[:, 1])
    axes.set_aspect(stretch)
    if view == "isometric":
        axes.set_axis_off()
        return
    right, upwards = ("xyz"[row.argmax()] for row in take.view(view))
    axes.set_xlabel(f"{right} ({take.unit})")
    axes.set_ylabel(f"{upwards} ({take.unit})" + (f"\nstretched {stretch}x" if stretch > 1 else ""))
