"""A slider for each parameter."""

from __future__ import annotations

import math

from nicegui import ui

from feelbench.scenario import Parameter
from feelbench.studio.hub import Hub
from feelbench.studio.sliders import arranged, span
from feelbench.studio.widgets import MOST_LISTED, brief, div, named, search_box, tool

_FILTER_FROM = 8


class _Thumb(ui.element, component="static/thumb.js"):
    """Emits `move` with the new value."""


class _Slider:
    def __init__(self, hub: Hub, parameter: Parameter) -> None:
        self._hub, self._name = hub, parameter.name
        self._value = self._saved = parameter.value
        self._limits = parameter.min, parameter.max
        low, high = span(parameter)
        step = 10.0 ** math.floor(math.log10((high - low or 1) / 100))
        with div("parameter"):
            with div("bar"):
                name = ui.label(self._name.replace(".params.", "'s ")).classes("name grow")
                name.props["title"] = self._name
                self._lock = tool("lock", f"Keep the tuner off {self._name}", self._toggle_lock)
                self._lock.classes("lock")
                self._reset = tool("history", f"Reset {self._name}", lambda: self._set(self._saved))
                self._box = named(ui.input().classes("small number"), f"{self._name} value")
                self._box.props("dense outlined").on("blur", self._typed, [])
                self._box.on("keydown.enter", self._typed, [])
                ui.label(parameter.unit).classes("unit")
            self._thumb = named(_Thumb(), self._name)
            self._thumb.props.update(min=low, max=high, value=parameter.value)
            self._thumb.props["step"] = 1 if parameter.unit == "frames" else step
            self._thumb.on("move", lambda event: self._set(float(event.args)), throttle=0.03)
            if parameter.description:
                ui.label(parameter.description).classes("help")

    def show(self, value: float, saved: float) -> None:
        self._value, self._saved = value, saved
        self._box.value = f"{value:.6g}"
        self._thumb.props["value"] = value
        self._lock.props["aria-pressed"] = str(self._name in self._hub.session.locked).lower()
        self._reset.visible = value != saved
        self._reset.props["title"] = f"Back to the saved {brief(saved)}"

    def _toggle_lock(self) -> None:
        self._hub.session.locked ^= {self._name}
        self.show(self._value, self._saved)

    def _typed(self) -> None:
        text = self._box.value or ""
        if text == f"{self._value:.6g}":
            return
        try:
            value = float(text.replace(",", "."))
        except ValueError:
            value = math.nan
        if math.isfinite(value):
            self._set(min(max(value, self._limits[0]), self._limits[1]))
        self.show(self._value, self._saved)

    def _set(self, value: float) -> None:
        with self._hub.changing() as session:
            session.set_parameters({self._name: value}, self._name)
            self.show(value, self._saved)


class SliderPanel:
    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self._sliders: dict[str, _Slider] = {}
        self._shape: object = None
        with div("panel sliders", "aside"):
            with div("bar heading"):
                ui.label("Parameters").classes("grow")
                self._filter = search_box("Filter parameters", self.show_run)
            self._list = div("")

    def show_run(self) -> None:
        session = self._hub.session
        every = session.run.scenario.params if session.run else {}
        saved = session.saved_run.scenario.params if session.saved_run else every
        played = session.performance.params if session.performance else {}
        wanted = (self._filter.value or "").lower()
        self._filter.visible = len(every) > _FILTER_FROM or bool(wanted)
        listed = [
            each for each in every.values() if wanted in f"{each.name} {each.description}".lower()
        ]
        shape = [(p.name, p.min, p.max, p.unit, p.description) for p in listed]
        if shape != self._shape:
            self._shape = shape
            self._build(listed)
        for name, slider in self._sliders.items():
            slider.show(played.get(name, every[name].value), saved.get(name, every[name]).value)

    def _build(self, listed: list[Parameter]) -> None:
        if self._hub.session.run is not None:
            listed = arranged(listed, self._hub.session.run.scenario)
        self._list.clear()
        with self._list:
            self._sliders = {each.name: _Slider(self._hub, each) for each in listed[:MOST_LISTED]}
            if len(listed) > MOST_LISTED:
                ui.label(f"Filter to see the other {len(listed) - MOST_LISTED}.").classes("help")
            if not listed and not self._filter.value:
                ui.label('Each number under "params" gets a slider here.').classes("help")
