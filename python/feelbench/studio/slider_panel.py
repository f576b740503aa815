"""The server's side of the sliders."""

from __future__ import annotations

from nicegui import ui
from nicegui.events import GenericEventArguments

from feelbench.editing.slider_scale import span, step
from feelbench.model.scenario import Parameter
from feelbench.studio.formulas import Formulas
from feelbench.studio.hub import Hub
from feelbench.studio.outline import Object
from feelbench.studio.sliders import arranged

# A game's int of this size has steps fine enough for it to stay one.
_FINE_INT = 20


class _Sliders(ui.element, component="static/sliders.js"):
    """Emits `set` and `lock`."""


class SliderPanel:
    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self._session = hub.session
        self._names: list[str] = []
        self._order: list[str] = []
        self._sliders = _Sliders().on("set", self._set, throttle=0.03).on("lock", self._lock)

    def show_run(self) -> None:
        session = self._session
        if (scenario := session.scenario) is None:
            return
        if list(scenario.params) != self._names:
            self._names, self._order = list(scenario.params), arranged(scenario)
        present = [scenario.params[name] for name in self._order]
        saved = (session.saved_run.scenario if session.saved_run else scenario).params
        values, formulas = session.parameter_values(), Formulas(scenario).texts
        rows = [
            self._describe(each, saved.get(each.name, each), values.get(each.name, each.value))
            | {"formula": formulas.get(each.name)}
            for each in present
        ]
        self._sliders.run_method("show", rows)

    def _describe(self, parameter: Parameter, saved: Parameter, value: float) -> Object:
        # A range that followed the value would slide away under the hand.
        low, high = span(parameter, saved.value)
        game, by = self._session.game, step(parameter, low, high)
        own = game.values.get(parameter.name) if game else None
        return {
            "name": parameter.name,
            "value": value,
            "saved": saved.value,
            "low": min(low, value),
            "high": max(high, value),
            "step": max(by, 1) if own and own.is_int and abs(saved.value) >= _FINE_INT else by,
            "unit": parameter.unit,
            "description": parameter.description or (own.file if own else ""),
            "locked": parameter.name in self._session.locked,
        }

    def _set(self, event: GenericEventArguments) -> None:
        name, value = event.args
        with self._hub.changing() as session:
            if session.scenario is not None:
                parameter = session.scenario.params[name]
                session.set_parameters({name: min(max(value, parameter.min), parameter.max)}, name)

    def _lock(self, event: GenericEventArguments) -> None:
        self._session.locked ^= {event.args["name"]}
        self.show_run()
