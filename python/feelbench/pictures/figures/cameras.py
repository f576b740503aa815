"""What a camera sees, and how it moves."""

import math

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgba
from matplotlib.figure import SubFigure

from feelbench._core import Projection
from feelbench.errors import Error
from feelbench.pictures.colours import PALETTE, ROLES, nth_colour
from feelbench.pictures.drawing import (
    Drawing,
    Floats,
    RunDrawing,
    Trajectory,
)
from feelbench.pictures.figures import level
from feelbench.pictures.figures.picture import FAINT, GHOST, WIDTH, add_legend, swatch
from feelbench.pictures.figures.request import Panel, Request

_SHOTS = 4
_MOST_FILMED = 4
_ZONE_DASHES = {"dead_zone": ":", "hard_limit": "--"}


def camera_panels(request: Request) -> list[Panel]:
    """The cameras' paths; some shots through each; and where each holds its target."""
    drawing = request.drawing
    cameras = request.chosen(drawing.cameras)
    if not cameras:
        raise Error(f"{request.drawing.run.scenario.name} has no camera to draw")
    rows = np.linspace(0, len(drawing.time) - 1, _SHOTS).round().astype(int).tolist()
    return [
        _world_panel(request, cameras, rows),
        *(_film_panel(drawing, camera, rows) for camera in cameras[:_MOST_FILMED]),
        _screen_panel(request, cameras),
    ]


def _colour(index: int) -> str:
    return nth_colour(index + 1)


def _earlier(request: Request, camera: Trajectory) -> list[tuple[RunDrawing, Trajectory]]:
    ghost = request.ghost
    return [(ghost, twin) for twin in ghost.cameras if twin.name == camera.name] if ghost else []


def _world_panel(request: Request, cameras: list[Trajectory], rows: list[int]) -> Panel:
    drawing = request.drawing
    view = request.view or ("top" if drawing.dims == 3 else "side")
    projection = drawing.views[view]
    frames = [cameras[0].at(row).points for row in rows]
    points = [drawing.visited, *frames, *(camera.pos for camera in cameras)]
    corners = level.window(drawing, view, np.concatenate(points))
    height = level.height_for(corners, WIDTH, tallest=3.5)

    def draw(figure: SubFigure) -> None:
        axes = figure.subplots()
        level.draw_level(axes, drawing, view, level.widened(corners, WIDTH, height))
        legend: dict[str, Artist] = {}
        targets = {each["name"]: each["follow"] for each in drawing.run.scene["cameras"]}
        for name in dict.fromkeys(name for camera in cameras for name in targets[camera.name]):
            path = projection.project(drawing.by_name[name].pos)
            (legend[name],) = axes.plot(*path.T, color=PALETTE[0], zorder=3)
        for index, camera in enumerate(cameras):
            for ghost, twin in _earlier(request, camera):
                (legend[ghost.label],) = axes.plot(*projection.project(twin.pos).T, **GHOST)
            path = projection.project(camera.pos)
            (legend[camera.name],) = axes.plot(*path.T, color=_colour(index), zorder=4)
            axes.plot(*path[rows].T, "o", color=_colour(index), markersize=4, zorder=4)
        for frame in frames:
            outline = projection.outline(frame)
            axes.fill(*outline.T, fc=to_rgba(_colour(0), 0.05), ec=to_rgba(_colour(0), 0.6), lw=0.8)
        legend[f"{cameras[0].name}'s view at the times below"] = swatch(_colour(0), linewidth=0.8)
        add_legend(axes, legend)

    return Panel(height, draw)


def _film_panel(drawing: Drawing, camera: Trajectory, rows: list[int]) -> Panel:
    bottom_left, bottom_right, top_right = camera.shapes[0][:3]
    aspect = math.dist(bottom_right, top_right) / math.dist(bottom_left, bottom_right)

    def draw(figure: SubFigure) -> None:
        for axes, row in zip(figure.subplots(1, len(rows)), rows, strict=True):
            _draw_shot(axes, drawing, camera, row)
            axes.set_title(f"{camera.name} at {drawing.time[row]:.2f} s", fontsize=9)
            axes.set(xlim=(-1, 1), ylim=(-1, 1), xticks=[], yticks=[], aspect=aspect)
            axes.spines[:].set_visible(True)

    return Panel(min(WIDTH / len(rows) * aspect, 3) + 0.35, draw)


def _screen(camera: Trajectory, row: int) -> Projection:
    return Projection.through(camera.pos[row], camera.shapes[row])


def _zones(drawing: Drawing, camera: Trajectory, row: int) -> dict[str, Floats]:
    """By role, their corners on the screen."""
    zones = (zone for zone in drawing.geoms(row, *_ZONE_DASHES) if zone.name == camera.name)
    return {zone.role: _screen(camera, row).project(zone.points) for zone in zones}


def _draw_shot(axes: Axes, drawing: Drawing, camera: Trajectory, row: int) -> None:
    screen = _screen(camera, row)
    level.draw_solids(axes, drawing, row, screen)
    if drawing.terrain and drawing.dims == 2:
        level.draw_terrain(axes, drawing.terrain, screen)
    for body in drawing.bodies:
        # Where there is no level, only the trail shows that anything moves.
        trail = screen.project(body.pos[: row + 1])
        axes.plot(*trail.T, color=body.colour, linewidth=0.8, alpha=0.5, zorder=2)
        face = to_rgba(body.colour, 0.15 if body.role == "replica" else 0.7)
        for shape in drawing.shapes_of(body, row):
            outline = screen.outline(shape.points)
            if len(outline) > 2:
                axes.add_collection(PolyCollection([outline], fc=face, ec=body.colour, zorder=3))
            else:
                axes.plot(*outline.T, "o", color=body.colour, markerfacecolor=face, zorder=3)
    for role, corners in _zones(drawing, camera, row).items():
        dashes = _ZONE_DASHES[role]
        axes.fill(*corners.T, fill=False, ec=ROLES["camera"], ls=dashes, lw=0.7, zorder=4)


def _screen_panel(request: Request, cameras: list[Trajectory]) -> Panel:
    trace = request.drawing.record([f"{camera.name}.screen" for camera in cameras])

    def draw(figure: SubFigure) -> None:
        for part, axes in enumerate(figure.subplots(1, 2)):
            channel = f"screen.{'xy'[part]}"
            legend: dict[str, Artist] = {}
            for index, camera in enumerate(cameras):
                name = f"{camera.name}.{channel}"
                for ghost, _ in _earlier(request, camera):
                    earlier = ghost.record([name])
                    axes.plot(earlier["time"], earlier[name], **GHOST)
                axes.plot(trace["time"], trace[name], color=_colour(index))
            for role, corners in _zones(request.drawing, cameras[0], 0).items():
                for edge in corners[::2, part]:
                    line = axes.axhline(edge, color=FAINT, linestyle=_ZONE_DASHES[role], lw=0.9)
                    legend[role.replace("_", " ")] = line
            axes.axhspan(-1, 1, color="#f3f5f8", zorder=0)
            axes.set(xlabel="time (s)", ylabel=f"target's {channel}")
            axes.margins(x=0)
        add_legend(axes, legend)

    return Panel(2.4, draw)
