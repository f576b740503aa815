"""Pictures of runs and traces. Matplotlib is imported only when one is drawn."""

from __future__ import annotations

from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING

from feelbench.errors import Error, unknown_name
from feelbench.model.functions import label
from feelbench.model.run import Run
from feelbench.model.scenario import Source, load
from feelbench.model.showcase import showcase
from feelbench.model.trace import Trace, as_names
from feelbench.pictures.drawing import RunDrawing

if TYPE_CHECKING:
    from feelbench.pictures.figures.picture import Picture

KINDS = ("overview", "path", "channels", "camera", "replicas", "grid")


def as_run(source: Run | Source) -> Run:
    return source if isinstance(source, Run) else showcase(load(source)).run()


def title_of(run: Run) -> str:
    """The file's name, and the values that were changed for the run."""
    changes = ", ".join(
        f"{name} = {value:g}" if isinstance(value, float) else f"{name} = {label(value)}"
        for name, value in run.params.items()
    )
    name = run.scenario.path.name if run.scenario.path else "scenario"
    return f"{name} ({changes})" if changes else name


def plot(
    run: Run | Source,
    kind: str = "overview",
    *,
    before: Run | Source | None = None,
    channels: str | Sequence[str] | None = None,
    view: str | None = None,
    show: str | Sequence[str] = (),
    time: tuple[float, float] | None = None,
    title: str | None = None,
) -> Picture:
    """Draws a run, or a scenario's run, as a Matplotlib figure with a `save` method.

    `kind` is one of `KINDS`. `before` is another run, drawn dashed and grey behind this one.
    `channels` are the names or patterns to draw over time. `view` is "side", "top", "front" (3D)
    or "isometric". `show` names the actors, replicas and cameras to draw, if not all. `time` keeps
    only the part of the run between two times.
    """
    from feelbench.pictures.figures.picture import house_style
    from feelbench.pictures.figures.request import Request
    from feelbench.pictures.figures.runs import PANELS, stack

    if kind not in KINDS:
        raise unknown_name("kind of picture", kind, KINDS)
    run = as_run(run)
    earlier = None if before is None else as_run(before)
    drawing = RunDrawing(run, "after" if earlier else "", time)
    ghost = RunDrawing(earlier, "before", time) if earlier else None
    if ghost and (ghost.dims, ghost.unit) != (drawing.dims, drawing.unit):
        raise Error(
            f"a {ghost.dims}D run in {ghost.unit} cannot be drawn over a {drawing.dims}D one"
            f" in {drawing.unit}"
        )
    shown = [drawing.by_name[name].name for name in as_names(show)]
    if title is None:
        title = f"{title_of(earlier)}  →  {title_of(run)}" if earlier else title_of(run)
        title += f", one frame in {drawing.every}" if drawing.every > 1 else ""
    patterns = None if channels is None else as_names(channels)
    request = Request(drawing, ghost, patterns, view, shown)
    with house_style():
        return stack(PANELS[kind](request), title)


def plot_trace(
    trace: Trace,
    channels: str | Sequence[str] | None = None,
    *,
    before: Trace | None = None,
    title: str = "",
) -> Picture:
    """Draws channels of a trace over time: by default its positions, velocities and states."""
    from feelbench.pictures.figures.channels import trace_panel
    from feelbench.pictures.figures.picture import house_style
    from feelbench.pictures.figures.runs import stack

    def matching(pattern: str) -> list[str]:
        return [name for name in trace if fnmatchcase(f"{name}.", f"{pattern}.*")]

    if len(trace) == 0:
        raise Error("the trace has no rows to draw")
    if channels is None:
        names = [*matching("*.pos"), *matching("*.vel")] or trace.channels
    else:
        names = []
        for pattern in as_names(channels):
            if not matching(pattern):
                raise unknown_name("channel", pattern, trace)
            names += matching(pattern)
    owners = {name.partition(".")[0] for name in names}
    names += [f"{owner}.{part}" for owner in sorted(owners) for part in ("state", "events")]
    chosen = Trace({"time": trace["time"]} | {name: trace[name] for name in names if name in trace})
    traces = [("after", chosen), ("before", before)] if before is not None else [("", chosen)]
    with house_style():
        return stack([trace_panel(traces)], title)
