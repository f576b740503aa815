"""Where actors went: over the level, or over its grid."""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import to_rgba
from matplotlib.figure import SubFigure

from feelbench.errors import Error
from feelbench.model.trace import spans
from feelbench.pictures import geometry
from feelbench.pictures.figures import level
from feelbench.pictures.figures.picture import GHOST, WIDTH, add_legend, swatch
from feelbench.pictures.figures.request import Panel, Request
from feelbench.pictures.geometry import Floats
from feelbench.pictures.take import COLOURS, Take, Thing, state_colours

_MOST_NAMED = 12


def path_panels(request: Request, whole_level: bool = False) -> list[Panel]:
    """In 3D, two views unless one is asked for."""
    take = request.take
    views = list(take.views)[: 2 if take.dims == 3 and not whole_level else 1]
    views = [request.view] if request.view else views
    points = np.concatenate(
        [thing.pos for each in request.takes for thing in request.chosen(each.actors)]
        or [take.visited]
    )
    windows = [level.window(take, view, points, whole_level) for view in views]
    beside = all(np.divide(*(high - low)) < 2 for low, high in windows)
    shown = list(zip(views, windows, strict=True))
    return [_panel(request, row) for row in ([shown] if beside else [[one] for one in shown])]


def grid_panels(request: Request) -> list[Panel]:
    if request.take.grid_frame is None:
        raise Error(f"{request.run.scenario.name} has no grid to draw")
    return path_panels(request, whole_level=True)


def _panel(request: Request, shown: list[tuple[str, Floats]]) -> Panel:
    width = WIDTH / len(shown)
    height = max(level.height_for(corners, width, tallest=4.2) for _, corners in shown)

    def draw(figure: SubFigure) -> None:
        for index, (view, corners) in enumerate(shown):
            axes = figure.add_subplot(1, len(shown), index + 1)
            level.draw_level(axes, request.take, view, level.widened(corners, width, height))
            legend = _draw_paths(axes, request, request.take.view(view))
        add_legend(axes, legend)

    return Panel(height, draw)


def _draw_paths(axes: Axes, request: Request, matrix: Floats) -> dict[str, Artist]:
    take, colours = request.take, state_colours(*request.takes)
    actors = request.chosen(take.actors)
    legend: dict[str, Artist] = {}
    if ghost := request.ghost:
        for thing in request.chosen(ghost.actors):
            (legend[ghost.label],) = axes.plot(*(thing.pos @ matrix.T).T, **GHOST)
    for thing in actors:
        plain = thing.name if len(actors) > 1 else take.label or thing.name
        legend |= _draw_path(axes, thing, matrix, colours, plain)
        _draw_ends(axes, thing, matrix, named=1 < len(actors) <= _MOST_NAMED)
        legend |= _draw_hitboxes(axes, take, thing, matrix)
    return legend


def _draw_path(
    axes: Axes, thing: Thing, matrix: Floats, colours: dict[str, str], plain: str
) -> dict[str, Artist]:
    """The step that led to a row has that row's state's colour."""
    flat = thing.pos @ matrix.T
    stays = spans(thing.state)
    inks = [colours.get(thing.state[begin], thing.colour) for begin, _ in stays]
    lines = [flat[max(begin - 1, 0) : end] for begin, end in stays]
    axes.add_collection(LineCollection(lines, colors=inks, lw=2, capstyle="round", zorder=3))
    if thing.state[0]:
        # A state in which the actor stands still would otherwise leave no mark.
        x, y = flat[[begin for begin, _ in stays]].T
        axes.scatter(x, y, s=14, c=inks, lw=0, zorder=4)
    states = (thing.state[begin] or plain for begin, _ in stays)
    return {state: swatch(ink) for state, ink in zip(states, inks, strict=True)}


def _draw_ends(axes: Axes, thing: Thing, matrix: Floats, named: bool) -> None:
    """The body is hollow where it starts, and filled where it ends."""
    ink = thing.colour if named else COLOURS["mark"]
    for row, opacity in ((0, 0.0), (-1, 0.3)):
        outline = geometry.hull(thing.at(row) @ matrix.T)
        face = to_rgba(ink, opacity)
        if len(outline) > 2:
            axes.fill(*outline.T, facecolor=face, edgecolor=ink, linewidth=1, zorder=2)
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
            axes, thing.name, np.array([outline[:, 0].mean(), outline[:, 1].max()]), 11, ink
        )


def _draw_hitboxes(axes: Axes, take: Take, thing: Thing, matrix: Floats) -> dict[str, Artist]:
    if (channel := f"{thing.name}.hitboxes") not in take.trace:
        return {}
    rows = (begin for begin, _ in spans(take.trace[channel]))
    boxes = [box for row in rows for box in take.boxes(thing, "hitboxes", row)]
    ink = COLOURS["hitboxes"]
    outlines = [geometry.hull(box @ matrix.T) for box in boxes]
    axes.add_collection(PolyCollection(outlines, facecolors=ink, lw=0, alpha=0.12, zorder=2))
    return {"hitboxes": swatch(ink, linewidth=7, alpha=0.3)} if boxes else {}
