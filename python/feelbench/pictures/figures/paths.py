"""Where actors went: over the level, or over its grid."""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import to_rgba
from matplotlib.figure import SubFigure

from feelbench._core import Projection
from feelbench.errors import Error
from feelbench.model.trace import spans
from feelbench.pictures.colours import ROLES
from feelbench.pictures.drawing import (
    Drawing,
    Floats,
    Trajectory,
    state_colours,
)
from feelbench.pictures.figures import level
from feelbench.pictures.figures.picture import GHOST, WIDTH, add_legend, swatch
from feelbench.pictures.figures.request import Panel, Request

_MOST_NAMED = 12


def path_panels(request: Request, whole_level: bool = False) -> list[Panel]:
    """In 3D, two views unless one is asked for."""
    drawing = request.drawing
    views = drawing.usual_views[: 2 if drawing.dims == 3 and not whole_level else 1]
    views = [request.view] if request.view else views
    points = np.concatenate(
        [actor.pos for each in request.drawings for actor in request.chosen(each.actors)]
        or [drawing.visited]
    )
    windows = [level.window(drawing, view, points, whole_level) for view in views]
    beside = all(np.divide(*(high - low)) < 2 for low, high in windows)
    shown = list(zip(views, windows, strict=True))
    return [_panel(request, row) for row in ([shown] if beside else [[one] for one in shown])]


def grid_panels(request: Request) -> list[Panel]:
    if request.drawing.terrain is None:
        raise Error(f"{request.drawing.run.scenario.name} has no grid to draw")
    return path_panels(request, whole_level=True)


def _panel(request: Request, shown: list[tuple[str, Floats]]) -> Panel:
    width = WIDTH / len(shown)
    height = max(level.height_for(corners, width, tallest=4.2) for _, corners in shown)

    def draw(figure: SubFigure) -> None:
        for index, (view, corners) in enumerate(shown):
            axes = figure.add_subplot(1, len(shown), index + 1)
            level.draw_level(axes, request.drawing, view, level.widened(corners, width, height))
            legend = _draw_paths(axes, request, request.drawing.views[view])
        add_legend(axes, legend)

    return Panel(height, draw)


def _draw_paths(axes: Axes, request: Request, projection: Projection) -> dict[str, Artist]:
    drawing, colours = request.drawing, state_colours(*request.drawings)
    actors = request.chosen(drawing.actors)
    legend: dict[str, Artist] = {}
    if ghost := request.ghost:
        for actor in request.chosen(ghost.actors):
            (legend[ghost.label],) = axes.plot(*projection.project(actor.pos).T, **GHOST)
    for actor in actors:
        plain = actor.name if len(actors) > 1 else drawing.label or actor.name
        legend |= _draw_path(axes, actor, projection, colours, plain)
        _draw_ends(axes, drawing, actor, projection, named=1 < len(actors) <= _MOST_NAMED)
    return legend | _draw_hitboxes(axes, drawing, {actor.name for actor in actors}, projection)


def _draw_path(
    axes: Axes, actor: Trajectory, projection: Projection, colours: dict[str, str], plain: str
) -> dict[str, Artist]:
    """The step that led to a row has that row's state's colour."""
    flat = projection.project(actor.pos)
    stays = spans(actor.state)
    inks = [colours.get(actor.state[begin], actor.colour) for begin, _ in stays]
    lines = [flat[max(begin - 1, 0) : end] for begin, end in stays]
    axes.add_collection(LineCollection(lines, colors=inks, lw=2, capstyle="round", zorder=3))
    if actor.state[0]:
        # A state in which the actor stands still would otherwise leave no mark.
        x, y = flat[[begin for begin, _ in stays]].T
        axes.scatter(x, y, s=14, c=inks, lw=0, zorder=4)
    states = (actor.state[begin] or plain for begin, _ in stays)
    return {state: swatch(ink) for state, ink in zip(states, inks, strict=True)}


def _draw_ends(
    axes: Axes, drawing: Drawing, actor: Trajectory, projection: Projection, named: bool
) -> None:
    """The body is hollow where it starts, and filled where it ends."""
    ink = actor.colour if named else ROLES["marker"]
    for row, opacity in ((0, 0.0), (-1, 0.3)):
        outlines = [projection.outline(shape.points) for shape in drawing.shapes_of(actor, row)]
        outline = outlines[0]
        face = to_rgba(ink, opacity)
        if len(outline) > 2:
            for each in outlines:
                axes.fill(*each.T, facecolor=face, edgecolor=ink, linewidth=1, zorder=2)
        else:
            axes.plot(
                *outline[0],
                "o",
                color=ink,
                markerfacecolor=face if opacity else "none",
                markersize=9,
                zorder=2,
            )
    if named:
        level.label(
            axes, actor.name, np.array([outline[:, 0].mean(), outline[:, 1].max()]), 11, ink
        )


def _draw_hitboxes(
    axes: Axes, drawing: Drawing, owners: set[str], projection: Projection
) -> dict[str, Artist]:
    """Each place that one took is drawn once, however long it stayed."""
    boxes = (box for row in range(len(drawing.time)) for box in drawing.geoms(row, "hitbox"))
    distinct = {box.points.tobytes(): box.points for box in boxes if box.name in owners}
    outlines, ink = list(map(projection.outline, distinct.values())), ROLES["hitbox"]
    axes.add_collection(PolyCollection(outlines, facecolors=ink, lw=0, alpha=0.12, zorder=2))
    return {"hitboxes": swatch(ink, linewidth=7, alpha=0.3)} if outlines else {}
