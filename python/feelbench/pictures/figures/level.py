"""The level in one view, as the ground that other pictures draw on."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import to_rgba, to_rgba_array
from matplotlib.transforms import Affine2D

from feelbench._core import Projection
from feelbench.pictures.colours import ROLES, TERRAIN
from feelbench.pictures.drawing import (
    SOLID_ROLES,
    Drawing,
    Floats,
    Geom,
    Terrain,
)

_MOST_RULED_CELLS = 80
_FLATTEST = 9.0
"""A view that is more times as wide as it is high than this is stretched."""


def _level_points(drawing: Drawing) -> Floats:
    """The corners of the level's shapes, as they start, and of its grid."""
    points = [geom.points for geom in drawing.level + drawing.geoms(0, *SOLID_ROLES)]
    if terrain := drawing.terrain:
        width, height = len(terrain.rows[0]), len(terrain.rows)
        points.append([(1, x, y) for x in (0, width) for y in (0, height)] @ terrain.axes)
    return np.concatenate(points) if points else np.zeros((0, 3))


def window(drawing: Drawing, view: str, points: Floats, whole_level: bool = False) -> Floats:
    """The low and high corners of a view of `points`, and of the level if that is little larger."""
    project = drawing.views[view].project
    flat = project(points)
    shapes = drawing.geoms(0, "actor", "replica", "body_part")
    tallest = max((geom.shape[:, 1].max() for geom in shapes), default=0)
    room = tallest or {"px": 16.0, "cm": 100.0}.get(drawing.unit, 1.0)
    margin = 0.03 * np.ptp(flat, axis=0) + 0.8 * room
    headroom = project([(0, tallest / 2, 0)])[0]
    low, high = flat.min(axis=0) - margin, flat.max(axis=0) + margin + headroom
    level = np.concatenate([project(_level_points(drawing)), flat])
    wide_low, wide_high = level.min(axis=0) - room / 4, level.max(axis=0) + room / 4
    near = whole_level | (wide_high - wide_low < 1.8 * (high - low))
    if drawing.terrain is None:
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


def draw_level(axes: Axes, drawing: Drawing, view: str, corners: Floats) -> None:
    """Moving shapes are drawn where they start, with the line that they travel."""
    projection, ink = drawing.views[view], ROLES["marker"]
    if drawing.terrain and (drawing.dims == 2 or view in ("top", "isometric")):
        draw_terrain(axes, drawing.terrain, projection)
    solids = draw_solids(axes, drawing, 0, projection)
    if view == "isometric" and drawing.dims == 3:
        tops = (geom.points[geom.shape[:, 1] == geom.shape[:, 1].max()] for geom, _ in solids)
        lids = [projection.outline(top) for top in tops]
        axes.add_collection(PolyCollection(lids, fc="#ffffff60", ec=ROLES["solid"], lw=0.5))
    rows = (drawing.geoms(row, *SOLID_ROLES) for row in range(len(drawing.time)))
    for moving in zip(*rows, strict=True):
        middles = np.array([geom.position for geom in moving]) + moving[0].shape.mean(axis=0)
        axes.plot(*projection.project(middles).T, ":", color=ink, lw=1)
    for geom, outline in solids:
        if geom.name:
            label(axes, geom.name, outline.mean(axis=0), 0)
    for marker in (geom for geom in drawing.level if geom.role == "marker"):
        (place,) = projection.project([marker.position])
        axes.plot(*place, "D", color=ink, markersize=5, markerfacecolor="w")
        label(axes, marker.name, place, -11)
    _set_window(axes, drawing, view, corners)


def draw_solids(
    axes: Axes, drawing: Drawing, row: int, projection: Projection
) -> list[tuple[Geom, Floats]]:
    """Draws solids and triggers, and gives those in sight with their outlines."""
    geoms = [geom for geom in drawing.level if geom.role in SOLID_ROLES]
    geoms = sorted(geoms + drawing.geoms(row, *SOLID_ROLES), key=lambda g: g.points[:, 1].max())
    seen = [(geom, outline) for geom in geoms if len(outline := projection.outline(geom.points))]
    # In 3D solids are see-through, so that a near wall hides nothing.
    opacity = 0.3 if drawing.dims == 3 else 1
    edges = [ROLES[geom.role] for geom, _ in seen]
    faces = [to_rgba(ROLES[g.role], 0.25 if g.role == "trigger" else opacity) for g, _ in seen]
    axes.add_collection(PolyCollection([each for _, each in seen], fc=faces, ec=edges, lw=0.7))
    return seen


def label(axes: Axes, text: str, at: Floats, lift: float, colour: str = ROLES["marker"]) -> None:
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


def draw_terrain(axes: Axes, terrain: Terrain, projection: Projection) -> None:
    rows = terrain.rows
    width, height = len(rows[0]), len(rows)
    inks = np.zeros((128, 4), np.uint8)
    inks[list(map(ord, TERRAIN))] = to_rgba_array(list(TERRAIN.values())) * 255
    cells = np.frombuffer("".join(rows).encode(), np.uint8).reshape(height, width)
    corner, right, below = projection.project([(1, 0, 0), (1, 1, 0), (1, 0, 1)] @ terrain.axes)
    placed = Affine2D.from_values(*(right - corner), *(below - corner), *corner) + axes.transData
    axes.imshow(inks[cells], extent=(0, width, height, 0), transform=placed, interpolation="none")
    if max(width, height) <= _MOST_RULED_CELLS:
        lines = [[(x, 0), (x, height)] for x in range(width + 1)]
        lines += [[(0, y), (width, y)] for y in range(height + 1)]
        rules = LineCollection(lines, colors="#00000018", lw=0.6, transform=placed, zorder=1)
        axes.add_collection(rules, autolim=False)


def _set_window(axes: Axes, drawing: Drawing, view: str, corners: Floats) -> None:
    across, up = corners[1] - corners[0]
    stretch = round(across / up / 5) if across / up > _FLATTEST and view != "isometric" else 1
    axes.set(xlim=corners[:, 0], ylim=corners[:, 1])
    axes.set_aspect(stretch)
    if view == "isometric":
        axes.set_axis_off()
        return
    right, upwards = ("xyz"[part] for part in drawing.views[view].project(np.eye(3)).argmax(axis=0))
    axes.set_xlabel(f"{right} ({drawing.unit})")
    axes.set_ylabel(
        f"{upwards} ({drawing.unit})" + (f"\nstretched {stretch}x" if stretch > 1 else "")
    )
