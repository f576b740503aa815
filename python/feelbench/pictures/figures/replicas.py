"""True motion against what replicas show."""

from itertools import chain

import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import SubFigure

from feelbench.errors import Error
from feelbench.model.trace import Trace
from feelbench.pictures.drawing import (
    Floats,
    Trajectory,
)
from feelbench.pictures.figures.picture import GHOST, add_legend
from feelbench.pictures.figures.request import Panel, Request

_MOST_ACTORS = 3
_TRUTH = "#1a202c"


def replica_panels(request: Request) -> list[Panel]:
    """For each replicated actor: positions, speeds (which show stutter) and errors."""
    drawing = request.drawing
    replicas = request.chosen(drawing.replicas)
    if not replicas:
        raise Error(f"{request.drawing.run.scenario.name} has no replica to draw")
    actor_of = {entry["name"]: entry["actor"] for entry in drawing.run.scene["replicas"]}
    groups: dict[str, list[Trajectory]] = {}
    for replica in replicas:
        groups.setdefault(actor_of[replica.name], []).append(replica)
    return [
        _panel(request, drawing.by_name[name], groups[name]) for name in list(groups)[:_MOST_ACTORS]
    ]


def _series(trace: Trace, name: str, parts: list[int]) -> list[Floats]:
    """Parts of the position, the speed, and for a replica its error."""
    pos = trace[f"{name}.pos"]
    speed = np.linalg.norm(np.diff(pos, axis=0), axis=1) / np.diff(trace["time"])
    error = [trace[f"{name}.error"]] if f"{name}.error" in trace else []
    return [*pos.T[parts], np.concatenate([[np.nan], speed]), *error]


def _panel(request: Request, actor: Trajectory, replicas: list[Trajectory]) -> Panel:
    drawing, ghost = request.drawing, request.ghost
    ranges = np.ptp(actor.pos, axis=0)
    parts = np.flatnonzero(ranges > ranges.max() / 100).tolist() or [0]
    labels = [f"pos.{'xyz'[part]} ({drawing.unit})" for part in parts]
    labels += [f"speed shown ({drawing.unit}/s)", f"error ({drawing.unit})"]

    def draw(figure: SubFigure) -> None:
        plots = figure.subplots(len(labels), sharex=True)
        legend: dict[str, Artist] = {}

        def plot(label: str, trace: Trace, name: str, **style: object) -> None:
            for axes, values in zip(plots, _series(trace, name, parts), strict=False):
                (legend[label],) = axes.plot(trace["time"], values, **style)

        channels = {each.name: [f"{each.name}.pos", f"{each.name}.error"] for each in replicas}
        trace = drawing.record([f"{actor.name}.pos", *chain(*channels.values())])
        plot(f"{actor.name} (true)", trace, actor.name, color=_TRUTH, linewidth=1.8, zorder=4)
        for replica in replicas:
            plot(replica.name, trace, replica.name, color=replica.colour, linewidth=1.1, zorder=3)
        if ghost:
            for name in (each.name for each in ghost.replicas if each.name in channels):
                plot(ghost.label, ghost.record(channels[name]), name, **GHOST)
        for axes, label in zip(plots, labels, strict=True):
            axes.set_ylabel(label)
            axes.margins(x=0)
            axes.grid()
        plots[-1].set_xlabel("time (s)")
        add_legend(plots[0], legend)

    return Panel(1.7 * len(labels) + 0.7, draw)
