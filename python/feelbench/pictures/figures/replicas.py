"""True motion against what replicas show."""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import SubFigure

from feelbench.errors import Error
from feelbench.pictures.figures.picture import GHOST, add_legend
from feelbench.pictures.figures.request import Panel, Request
from feelbench.pictures.take import Take, Thing

_MOST_ACTORS = 3
_TRUTH = "#1a202c"


def replica_panels(request: Request) -> list[Panel]:
    """For each replicated actor: positions, speeds (which show stutter) and errors."""
    take = request.take
    replicas = request.chosen([thing for thing in take.things if thing.is_replica])
    if not replicas:
        raise Error(f"{request.run.scenario.name} has no replica to draw")
    actor_of = {entry["name"]: entry["actor"] for entry in take.scene["replicas"]}
    groups: dict[str, list[Thing]] = {}
    for replica in replicas:
        groups.setdefault(actor_of[replica.name], []).append(replica)
    return [_panel(request, take.thing(name), groups[name]) for name in list(groups)[:_MOST_ACTORS]]


def _series(take: Take, thing: Thing, parts: list[int]) -> list[np.ndarray]:
    steps = np.linalg.norm(np.diff(thing.pos, axis=0), axis=1) / np.diff(take.time)
    error = [take.trace[f"{thing.name}.error"]] if thing.is_replica else []
    return [*thing.pos.T[parts], np.concatenate([[np.nan], steps]), *error]


def _panel(request: Request, actor: Thing, replicas: list[Thing]) -> Panel:
    take, ghost = request.take, request.ghost
    ranges = np.ptp(actor.pos, axis=0)
    parts = np.flatnonzero(ranges > ranges.max() / 100).tolist() or [0]
    labels = [f"pos.{'xyz'[part]} ({take.unit})" for part in parts]
    labels += [f"speed shown ({take.unit}/s)", f"error ({take.unit})"]

    def draw(figure: SubFigure) -> None:
        plots = figure.subplots(len(labels), sharex=True)
        legend: dict[str, Artist] = {}

        def trace(label: str, of: Take, thing: Thing, **style: object) -> None:
            for axes, values in zip(plots, _series(of, thing, parts), strict=False):
                (legend[label],) = axes.plot(of.time, values, **style)

        trace(f"{actor.name} (true)", take, actor, color=_TRUTH, linewidth=1.8, zorder=4)
        for replica in replicas:
            trace(replica.name, take, replica, color=replica.colour, linewidth=1.1, zorder=3)
        names = {replica.name for replica in replicas}
        if ghost:
            for twin in (thing for thing in ghost.things if thing.name in names):
                trace(ghost.label, ghost, twin, **GHOST)
        for axes, label in zip(plots, labels, strict=True):
            axes.set_ylabel(label)
            axes.margins(x=0)
            axes.grid()
        plots[-1].set_xlabel("time (s)")
        add_legend(plots[0], legend)

    return Panel(1.7 * len(labels) + 0.7, draw)
