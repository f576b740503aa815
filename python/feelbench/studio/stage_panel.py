"""The server's side of the replay, the plots and live play."""

from __future__ import annotations

import asyncio
import math
from contextlib import suppress

import numpy as np
from nicegui import ui
from nicegui.events import GenericEventArguments

from feelbench.errors import Error
from feelbench.model.run import Run
from feelbench.pictures.colours import THEME
from feelbench.studio.hub import Hub
from feelbench.studio.outline import Object, state_colours
from feelbench.studio.performance import Performance, drivable

_MOST_POINTS = 4000


class _Stage(ui.element, component="static/stage.js"):
    """Emits `start`, `step` and `stop` for live play, and `plot` with the channels to draw."""


def _draw(run: Run) -> str:
    return run.draw(run.drawing_stride, rounded=True)


def _series(run: Run, channels: list[str]) -> Object:
    """Those of the channels that are numbers, and `time`."""
    present = [name for name in channels if name in run.channels]
    trace = run.record(["time", *present], max(1, math.ceil(run.frames / _MOST_POINTS)))
    numeric = [name for name in ["time", *present] if trace[name].dtype != object]
    return {name: np.round(trace[name], 5).tolist() for name in numeric}


def _first_channels(run: Run, actor: str) -> list[str]:
    """The few that say most about a scenario, those that change first."""
    actor = actor or next((each["name"] for each in run.scene["actors"]), "")
    errors = [f"{each['name']}.error" for each in run.scene.get("replicas", ())]
    screens = [f"{each['name']}.screen.x" for each in run.scene.get("cameras", ())]
    own = [f"{actor}.{name}" for name in ("pos.y", "motion.x", "motion.z", "motion.y", "pos.x")]
    series = _series(run, [*errors[:2], *screens[:1], *own])
    del series["time"]
    return sorted(series, key=lambda name: len(set(series[name])) == 1)[:3]


class StagePanel:
    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self._session = hub.session
        self._channels: dict[str, list[str]] = {}
        self._shown: Run | None = None
        self._ghost: Run | None = None
        self._playing: Performance | None = None
        self._played_texts: dict[str, str] = {}
        self._stage = _Stage().on("start", self._start).on("step", self._step)
        self._stage.on("stop", self._stop).on("plot", self._plot)
        ui.context.client.on_connect(self._offer_unfinished)

    def show_edits(self) -> None:
        if self._playing is not None and self._session.performance is not self._playing:
            self._playing = None
            self._stage.run_method("endPlay")

    def show_run(self) -> None:
        run = self._session.run
        if run is None or run is self._shown:
            return
        if self._playing is not None:
            return self._follow_edits(self._playing, run)
        self._shown = run
        if (ghost := self._session.ghost) is not self._ghost:
            self._ghost = ghost
            self._stage.run_method("showGhost", _draw(ghost) if ghost else None)
        self._stage.run_method(
            "showRun", _draw(run), self._theme(), self._plots(run), self._session.driven
        )

    def _theme(self) -> Object:
        """States have the colours of their cards, if the machine can be read."""
        with suppress(ValueError, OSError):
            return {**THEME, "states": state_colours(self._session.source().machine)}
        return THEME

    def _plots(self, run: Run) -> Object:
        actor, ghost = self._session.actor, self._session.ghost
        if actor not in self._channels:
            self._channels[actor] = _first_channels(run, actor)
        channels = self._channels[actor]
        return {
            "choices": run.channels,
            "series": _series(run, channels),
            "ghost": ghost and _series(ghost, channels),
        }

    def _plot(self, event: GenericEventArguments) -> None:
        self._channels[self._session.actor] = event.args["channels"]
        if self._session.run is not None:
            self._stage.run_method("showPlots", self._plots(self._session.run))

    async def _start(self) -> None:
        await self._hub.until_settled()
        with self._hub.changing() as session:
            if (run := session.run) is not None and session.game is not None:
                ui.notify("Driving the game's twin. The first takes a while.", position="top")
                await asyncio.to_thread(drivable, run.scenario)
            self._begin(session.start_playing(), paused=False)

    def _offer_unfinished(self) -> None:
        """What was being played when a page was closed can still be kept."""
        if self._session.performance is not None and self._playing is None:
            self._begin(self._session.performance, paused=True)

    def _begin(self, performance: Performance, *, paused: bool) -> None:
        self._playing, self._played_texts = performance, dict(self._session.workspace.texts)
        play = {
            "actor": performance.actor,
            "inputs": performance.inputs,
            "hz": performance.simulation.scene["hz"],
            "paused": paused,
            "tuned": bool(performance.params),
        }
        self._stage.run_method("beginPlay", performance.simulation.draw(), self._theme(), play)

    def _follow_edits(self, performance: Performance, run: Run) -> None:
        edited = any(
            self._played_texts.get(file, self._session.workspace.saved.get(file)) != text
            for file, text in self._session.workspace.texts.items()
        )
        if edited and self._hub.settled and self._session.error is None:
            with suppress(Error):
                performance.follow(run.scenario)
                self._begin(performance, paused=False)

    def _step(self, event: GenericEventArguments) -> None:
        if self._playing is None:
            return
        try:
            drawings = self._playing.advance(event.args["steps"])
        except Error as error:
            ui.notify(self._session.workspace.short(str(error)), type="negative", position="top")
            drawings = []
        self._stage.run_method("extendPlay", drawings, bool(self._playing.params))

    def _stop(self, event: GenericEventArguments) -> None:
        with self._hub.changing() as session:
            session.stop_playing(**event.args)
