"""Sliders for a notebook."""

from __future__ import annotations

from collections.abc import Sequence
from html import escape
from typing import TYPE_CHECKING, Any

from feelbench.editing.slider_scale import span, step
from feelbench.errors import Error, require
from feelbench.model.scenario import Parameter, Source, load
from feelbench.model.showcase import showcase
from feelbench.model.trace import as_names
from feelbench.pictures.plotting import plot
from feelbench.pictures.reporting import expectations_table, measures_table

if TYPE_CHECKING:
    import ipywidgets

_STYLE = """<style>
.feelbench h2 { font-size: 1em; margin: .6em 0 0 }
.feelbench td, .feelbench th { padding: 0 .6em; line-height: 1.6; text-align: left }
.feelbench .pass { color: #1f7a4d } .feelbench .fail { color: #c53030 }
.feelbench .faint { opacity: .6 } .feelbench .changed { font-weight: bold }
</style>"""
# It gives way, so that the measures stay beside it and in sight of the sliders.
_PICTURE_LAYOUT = {"flex": "1 1 26em", "min_width": "0", "max_width": "min(900px, 100%)"}


def interact(
    scenario: Source,
    params: str | Sequence[str] | None = None,
    kind: str = "path",
    **options: Any,
) -> ipywidgets.Widget:
    """Sliders for `params` (by default all) that redraw a picture and the measures as they move.

    The scenario as it is stays behind as a ghost. `kind` and `options` are as for `plot`. The
    widget has `sliders` by name, the latest good `run`, whose `params` hold the values that were
    moved, and the `picture` and `results` that it shows.
    """
    widgets = require("ipywidgets", "interact")
    loaded = showcase(load(scenario))
    is_slow = loaded.plays_game
    if params is None:
        # A game also has flags, formulas and state, which no one would slide.
        params = [name for name, each in loaded.params.items() if each.tunable or not is_slow]
    chosen = [loaded.params[name] for name in as_names(params)]
    sliders = {parameter.name: _slider(widgets, parameter, is_slow) for parameter in chosen}
    saved = loaded.run()
    picture = widgets.Image(format="png", layout=_PICTURE_LAYOUT)
    results, problem = widgets.HTML(), widgets.HTML()
    controls = widgets.Box(list(sliders.values()), layout={"flex_flow": "row wrap"})
    shown = widgets.Box(
        [picture, results], layout={"flex_flow": "row wrap", "align_items": "flex-start"}
    )
    panel = widgets.VBox([controls, problem, shown]).add_class("feelbench")
    panel.sliders, panel.picture, panel.results, panel.problem = sliders, picture, results, problem

    def draw() -> None:
        values = {each.name: sliders[each.name].value for each in chosen}
        moved = {
            name: value for name, value in values.items() if value != loaded.params[name].value
        }
        run = loaded.run(moved)
        runs = [saved, run] if moved else [run]
        figure = plot(run, kind, **{"before": saved if moved else None, "title": "", **options})
        picture.value = figure.to_bytes("png", dpi=90)
        results.value = _STYLE + measures_table(runs) + expectations_table(runs)
        panel.run, problem.value = run, ""

    def redraw(_change: object) -> None:
        try:
            draw()
        except Error as error:
            problem.value = f'<pre class="fail">{escape(str(error))}</pre>'

    draw()
    for slider in sliders.values():
        slider.observe(redraw, "value")
    return panel


def _slider(widgets: Any, parameter: Parameter, is_slow: bool) -> Any:
    low, high = span(parameter, parameter.value)
    return widgets.FloatSlider(
        parameter.value,
        min=low,
        max=high,
        step=step(parameter, low, high),
        description=parameter.name + (f" ({parameter.unit})" if parameter.unit else ""),
        tooltip=parameter.description,
        continuous_update=not is_slow,
        readout_format=".4g",
        style={"description_width": "14em"},
        layout={"width": "32em"},
    )
