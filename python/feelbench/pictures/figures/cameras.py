"""What a camera sees, and how it moves."""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgba
from matplotlib.figure import SubFigure

from feelbench.errors import Error
from feelbench.pictures import geometry
from feelbench.pictures.figures import level
from feelbench.pictures.figures.picture import FAINT, GHOST, WIDTH, add_legend, swatch
from feelbench.pictures.figures.request import Panel, Request
from feelbench.pictures.take import COLOURS, PALETTE, Camera, Take

_SHOTS = 4
_MOST_FILMED = 4
_ZONES = {"dead_zone": ":", "hard_limit": "--"}


def camera_panels(request: Request) -> list[Panel]:
    """The cameras' paths; some shots through each; and where each holds its target."""
    take = request.take
    cameras = [camera for camera in take.cameras if camera.name in request.names] or take.cameras
    if not cameras:
        raise Error(f"{request.run.scenario.name} has no camera to draw")
    rows = np.linspace(0, len(take.time) - 1, _SHOTS).round().astype(int).tolist()
    return [
        _world_panel(request, cameras, rows),
        *(_film_panel(take, camera, rows) for camera in cameras[:_MOST_FILMED]),
        _screen_panel(request, cameras),
    ]


def _colour(index: int) -> str:
    return PALETTE[(index + 1) % len(PALETTE)]


def _earlier(request: Request, camera: Camera) -> list[tuple[Take, Camera]]:
    ghost = request.ghost
    return [(ghost, twin) for twin in ghost.cameras if twin.name == camera.name] if ghost else []


def _world_panel(request: Request, cameras: list[Camera], rows: list[int]) -> Panel:
    take = request.take
    view = request.view or ("top" if take.dims == 3 else "side")
    matrix = take.view(view)
    frames = cameras[0].corners[rows]
    points = [take.visited, *frames, *(camera.eye for camera in cameras)]
    corners = level.window(take, view, np.concatenate(points))
    height = level.height_for(corners, WIDTH, tallest=3.5)

    def draw(figure: SubFigure) -> None:
        axes = figure.subplots()
        level.draw_level(axes, take, view, level.widened(corners, WIDTH, height))
        legend: dict[str, Artist] = {}
        for name in dict.fromkeys(name for camera in cameras for name in camera.facts["follow"]):
            path = geometry.in_3d(take.trace[f"{name}.pos"]) @ matrix.T
            (legend[name],) = axes.plot(*path.T, color=PALETTE[0], zorder=3)
        for index, camera in enumerate(cameras):
            for ghost, twin in _earlier(request, camera):
                (legend[ghost.label],) = axes.plot(*(twin.eye @ matrix.T).T, **GHOST)
            path = camera.eye @ matrix.T
            (legend[camera.name],) = axes.plot(*path.T, color=_colour(index), zorder=4)
            axes.plot(*path[rows].T, "o", color=_colour(index), markersize=4, zorder=4)
        for row, frame in zip(rows, frames, strict=True):
            outline = geometry.hull(np.vstack([frame, cameras[0].eye[row]]) @ matrix.T)
            axes.fill(*outline.T, fc=to_rgba(_colour(0), 0.05), ec=to_rgba(_colour(0), 0.6), lw=0.8)
        legend[f"{cameras[0].name}'s view at the times below"] = swatch(_colour(0), linewidth=0.8)
        add_legend(axes, legend)

    return Panel(height, draw)


def _film_panel(take: Take, camera: Camera, rows: list[int]) -> Panel:
    aspect = camera.size[0, 1] / camera.size[0, 0]

    def draw(figure: SubFigure) -> None:
        for axes, row in zip(figure.subplots(1, len(rows)), rows, strict=True):
            _draw_shot(axes, take, camera, row)
            axes.set_title(f"{camera.name} at {take.time[row]:.2f} s", fontsize=9)
            axes.set(xlim=(-1, 1), ylim=(-1, 1), xticks=[], yticks=[], aspect=aspect)
            axes.spines[:].set_visible(True)

    return Panel(min(WIDTH / len(rows) * aspect, 3) + 0.35, draw)


def _draw_shot(axes: Axes, take: Take, camera: Camera, row: int) -> None:
    outlines = [camera.sees(shape.at(row), row) for shape in take.shapes]
    seen = [index for index, outline in enumerate(outlines) if len(outline)]
    level.draw_shapes(axes, [take.shapes[i] for i in seen], [outlines[i] for i in seen], take.dims)
    if take.grid_frame is not None and take.dims == 2:
        corner, across, down = take.grid_frame
        flat = camera.to_screen(np.array([corner, corner + across, corner + down]), row)
        level.draw_grid(axes, take, np.array([flat[0], *(flat[1:] - flat[0])]))
    for thing in take.things:
        # Where there is no level, only the trail shows that anything moves.
        trail = camera.to_screen(thing.pos[: row + 1], row)
        axes.plot(*trail.T, color=thing.colour, linewidth=0.8, alpha=0.5, zorder=2)
        outline = camera.sees(thing.at(row), row)
        face = to_rgba(thing.colour, 0.15 if thing.is_replica else 0.7)
        if len(outline) > 2:
            axes.add_collection(PolyCollection([outline], fc=face, ec=thing.colour, zorder=3))
        else:
            axes.plot(*outline.T, "o", color=thing.colour, markerfacecolor=face, zorder=3)
    for key, dashes in _ZONES.items():
        if zone := camera.facts.get(key):
            outline = geometry.hull(geometry.box_corners(zone["min"], zone["max"])[:, :2])
            axes.fill(*outline.T, fill=False, ec=COLOURS["camera"], ls=dashes, lw=0.7, zorder=4)


def _screen_panel(request: Request, cameras: list[Camera]) -> Panel:
    take = request.take

    def draw(figure: SubFigure) -> None:
        for part, axes in enumerate(figure.subplots(1, 2)):
            channel = f"screen.{'xy'[part]}"
            legend: dict[str, Artist] = {}
            for index, camera in enumerate(cameras):
                for ghost, _ in _earlier(request, camera):
                    axes.plot(ghost.time, ghost.trace[f"{camera.name}.{channel}"], **GHOST)
                axes.plot(take.time, take.trace[f"{camera.name}.{channel}"], color=_colour(index))
            for key, dashes in _ZONES.items():
                zone = cameras[0].facts.get(key, {})
                for corner in zone.values():
                    line = axes.axhline(corner[part], color=FAINT, linestyle=dashes, linewidth=0.9)
                    legend[key.replace("_", " ")] = line
            axes.axhspan(-1, 1, color="#f3f5f8", zorder=0)
            axes.set(xlabel="time (s)", ylabel=f"target's {channel}")
            axes.margins(x=0)
        add_legend(axes, legend)

    return Panel(2.4, draw)
