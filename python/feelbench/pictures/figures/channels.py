"""Channels over time, under strips of states with marks for events."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import SubFigure
from numpy.typing import NDArray

from feelbench.errors import Error
from feelbench.model.trace import Trace, listed_events, spans
from feelbench.pictures.colours import nth_colour
from feelbench.pictures.drawing import (
    state_colours,
)
from feelbench.pictures.figures.picture import FAINT, GHOST, WIDTH, add_legend, swatch
from feelbench.pictures.figures.request import Panel, Request

_MOST_ACTORS = 3
_MOST_PLOTS = 16
_MOST_EVENT_LINES = 12
_LINE_HEIGHT = 0.19
_LETTERS_ACROSS = (WIDTH - 2) * 15
"""How many letters of a strip's labels fit in the width of its axes."""

Traces = Sequence[tuple[str, Trace]]
"""The trace to draw and then perhaps an earlier one, each with its label."""


def channel_panels(request: Request) -> list[Panel]:
    drawing = request.drawing
    trace = drawing.record(request.channels or _usual_channels(request))
    traces = [(drawing.label, trace)]
    if ghost := request.ghost:
        known = set(ghost.run.channels)
        traces.append((ghost.label, ghost.record([name for name in trace if name in known])))
    owners = {name.partition(".")[0] for name in trace}
    strips = [
        (f"{actor.name} ({each.label})" if request.ghost else actor.name, each.time, actor.state)
        for each in request.drawings
        for actor in [actor for actor in each.actors if actor.name in owners][:_MOST_ACTORS]
        if any(actor.state)
    ]
    actors = [actor.name for actor in drawing.actors if actor.name in owners]
    events = _event_times(drawing.record([f"{name}.events" for name in actors]), owners)
    return [_panel(traces, strips, events, state_colours(*request.drawings), drawing.unit)]


def trace_panel(traces: Traces) -> Panel:
    """For traces with no scenario behind them."""
    trace = traces[0][1]
    events = _event_times(trace, {name.partition(".")[0] for name in trace})
    return _panel(traces, [], events, {}, "")


def _usual_channels(request: Request) -> list[str]:
    """The parts of some actors' positions and speeds that change."""
    actors = request.chosen(request.drawing.actors)
    names = []
    for actor in ([each for each in actors if np.ptp(each.pos, axis=0).any()] or actors)[
        :_MOST_ACTORS
    ]:
        ranges = np.ptp(actor.pos, axis=0)
        changing = np.flatnonzero(ranges > ranges.max() / 1000).tolist() or [0]
        names += [f"{actor.name}.{of}.{'xyz'[i]}" for of in ("pos", "motion") for i in changing]
    return names


def _event_times(trace: Trace, owners: set[str]) -> dict[str, list[float]]:
    """By event, without those that every state ignored."""
    times: dict[str, list[float]] = {}
    texts = {name for name in trace if trace[name].dtype == object}
    columns = [name for owner in sorted(owners) if (name := f"{owner}.events") in texts]
    for name in columns[:_MOST_ACTORS]:
        prefix = f"{name.removesuffix('.events')}: " if len(columns) > 1 else ""
        for row in np.flatnonzero(trace[name] != ""):
            for word in listed_events(trace[name][row]):
                if not word.startswith("ignored:"):
                    times.setdefault(prefix + word, []).append(trace["time"][row])
    if len(times) > _MOST_EVENT_LINES:
        rest = [times.pop(event) for event in list(times)[_MOST_EVENT_LINES - 1 :]]
        times[f"{len(rest)} other events"] = [time for each in rest for time in each]
    return times


def _groups(trace: Trace) -> dict[str, list[str]]:
    """The numeric channels that share a plot: the same channel of different owners."""
    groups: dict[str, list[str]] = {}
    for name in trace:
        if name not in ("frame", "time") and trace[name].dtype != object:
            groups.setdefault(name.partition(".")[2] or name, []).append(name)
    if len(groups) > _MOST_PLOTS:
        raise Error(f"{len(groups)} channels are past the limit of {_MOST_PLOTS} in one picture")
    return groups


def _panel(
    traces: Traces,
    strips: list[tuple[str, NDArray[Any], NDArray[Any]]],
    events: dict[str, list[float]],
    colours: dict[str, str],
    unit: str,
) -> Panel:
    trace = traces[0][1]
    groups = _groups(trace)
    drawn = {label.partition(" ")[0] + ".state" for label, _, _ in strips}
    strips = strips + [
        (name, trace["time"], trace[name])
        for name in trace
        if trace[name].dtype == object and any(trace[name])
        if name not in drawn and not name.endswith((".events", "boxes"))
    ]
    lines = 1.5 * len(strips) + len(events)
    heights = [_LINE_HEIGHT * (lines + 0.5)] * (lines > 0) + [1.15] * len(groups) or [1.0]
    start = trace["time"][0]
    length = max(each["time"][-1] for _, each in traces) - start or 1

    def draw(figure: SubFigure) -> None:
        column = figure.subplots(len(heights), sharex=True, height_ratios=heights, squeeze=False)
        plots = list(column[:, 0])
        plots[-1].set(xlabel="time (s)", xlim=(start, start + length))
        if lines:
            _draw_strips(plots.pop(0), strips, events, colours, length)
        for index, (axes, (shared, names)) in enumerate(zip(plots, groups.items(), strict=False)):
            legend = _draw_lines(axes, traces, names)
            label = names[0] if len(names) == 1 else shared
            axes.set_ylabel(label + _unit_of(shared, unit), rotation=0, ha="right", va="center")
            if len(names) > 1 or (len(traces) > 1 and index == 0):
                add_legend(axes, legend)

    return Panel(sum(heights) + 0.2 * len(heights) + 0.45, draw)


def _unit_of(channel: str, length: str) -> str:
    units = {"pos": length, "error": length, "vel": f"{length}/s", "motion": f"{length}/s"}
    unit = length and (units | {"facing": "deg"}).get(channel.partition(".")[0])
    return f"\n({unit})" if unit else ""


def _draw_lines(axes: Axes, traces: Traces, names: list[str]) -> dict[str, Artist]:
    legend: dict[str, Artist] = {}
    (label, trace), *earlier = traces
    for index, name in enumerate(names):
        colour = nth_colour(index)
        shown_as = name.partition(".")[0] if len(names) > 1 else label
        (legend[shown_as],) = axes.plot(trace["time"], trace[name], color=colour, zorder=3)
        for ghost_label, ghost in earlier:
            if name in ghost:
                (legend[ghost_label],) = axes.plot(ghost["time"], ghost[name], **GHOST)
    axes.grid()
    return legend


def _draw_strips(
    axes: Axes,
    strips: list[tuple[str, NDArray[Any], NDArray[Any]]],
    events: dict[str, list[float]],
    colours: dict[str, str],
    seconds_across: float,
) -> None:
    places = [1.5 * index for index in range(len(strips))]
    named = set()
    for place, (_, time, texts) in zip(places, strips, strict=True):
        named |= _draw_strip(axes, place, time, texts, colours, seconds_across)
    shown = {text for _, _, texts in strips for text in texts}
    unnamed = (text for text in colours if text in shown - named)
    add_legend(axes, {text: swatch(colours[text], linewidth=6) for text in unnamed})
    for index, times in enumerate(events.values()):
        places.append(1.5 * len(strips) + index - 0.2)
        axes.axhline(places[-1], color="#e8ebef", linewidth=0.8, zorder=0)
        axes.plot(times, [places[-1]] * len(times), "v", color=FAINT, ms=5, clip_on=False)
    axes.set_yticks(places, [*(label for label, _, _ in strips), *events], fontsize=8)
    axes.set_ylim(places[-1] + 0.75, -0.8)
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)


def _draw_strip(
    axes: Axes,
    place: float,
    time: NDArray[Any],
    texts: NDArray[Any],
    colours: dict[str, str],
    seconds_across: float,
) -> set[str]:
    """A bar for each stay, named where the name fits. Gives the names that did."""
    stays = [
        (texts[begin], time[begin], time[min(after, len(time) - 1)] - time[begin])
        for begin, after in spans(texts)
        if texts[begin]
    ]
    for text, _, _ in stays:
        colours.setdefault(text, nth_colour(len(colours)))
    bars = [(start, length) for _, start, length in stays]
    axes.broken_barh(bars, (place - 0.62, 1.24), facecolors=[colours[stay[0]] for stay in stays])
    roomy = [
        stay for stay in stays if len(stay[0]) + 1 < _LETTERS_ACROSS * stay[2] / seconds_across
    ]
    for text, start, length in roomy:
        axes.text(start + length / 2, place, text, color="w", ha="center", va="center", size=8)
    return {text for text, _, _ in roomy}
