"""Plays seeded input in a game and in its twin, and finds where they part."""

from __future__ import annotations

import contextlib
import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from operator import ne

import numpy as np

from feelbench import _core
from feelbench.errors import Error
from feelbench.importing import cameras
from feelbench.importing.level import CRUSHING, DANGER
from feelbench.importing.outlines import Floats, Json, box_of
from feelbench.model.trace import Trace

TOLERANCES = {2: 0.25, 3: 0.01}
NUDGES = {2: 0.004, 3: 0.00004}
"""Moving the start by this much shows where rounding decides the engine's own path."""
SECONDS = 4
GAME_OVER, UNTRANSLATED = 1, 2
_ENDING_SLACK = 3
_CONTACTS = ("on_wall", "on_ceiling", "grounded")
_FAR_AWAY = 1e7
_SHARE_BEFORE_AREA = 0.1
"""A twin that stops sooner in a run is of no use, even if an Area is the cause."""
_FIRST_VARIABLE = 12
"""A row of the game's starts with its position, velocity, eye and line of sight."""
_CAMERA_SLACK = 4
"""In tolerances, since a camera may snap to whole pixels."""
_LEAST_TURN = 1e-3
_SHARE_OF_VIEWS = 0.75
_SHARE_OF_OTHER_STATES = 0.005

Change = tuple[int, str, float, float]


@dataclass
class Trial:
    frames: int
    input: list[Change]
    values: dict[str, float] = field(default_factory=dict)
    position: list[float] | None = None

    def timeline(self) -> list[Json]:
        return [
            {"frame": frame, name: [x, y] if name == "mouse_motion" else x}
            for frame, name, x, y in self.input
        ]


@dataclass
class Parting:
    trial: Trial
    frame: int
    channel: str
    in_game: float | None = None
    in_twin: float | None = None
    cause: str = ""

    def __str__(self) -> str:
        if self.cause:
            return f"in frame {self.frame}, {self.cause}"
        values = f"{self.in_game:.6g} in the game and {self.in_twin:.6g} in the twin"
        return f"in frame {self.frame}, {self.channel} is {values}"


@dataclass
class Verdict:
    worst: float = 0
    frames: int = 0
    """In which the two were compared."""
    trials: int = 0
    partings: list[Parting] = field(default_factory=list)
    other_states: int = 0
    """In how many of those frames the two had different states."""
    views: list[bool] = field(default_factory=list)
    """For each trial that tried the camera, whether it was the game's."""

    @property
    def same_states(self) -> bool:
        """A contact that rounding decides may part them for a frame."""
        return self.other_states <= _SHARE_OF_OTHER_STATES * self.frames

    @property
    def same_camera(self) -> bool:
        """A shake, or slow motion at a death, may part the two now and then."""
        return sum(self.views) >= _SHARE_OF_VIEWS * len(self.views)


def random_input(seed: int, inputs: Sequence[str], frames: int, hz: float) -> list[Change]:
    """Each trial favours some inputs, which it holds for long, so that it gets somewhere."""
    source = random.Random(seed)
    changes: list[Change] = []
    for name in inputs:
        share = source.choice([0.0, 0.1, 0.3, 0.3, 0.8]) if seed % 4 else 0.3
        if len(inputs) > 6 and source.random() < 0.3:
            share = 0
        usual = source.choice([0.08, 0.25, 0.6])
        time = source.uniform(0.05, 0.6)
        while share and time * hz < frames:
            length = source.expovariate(1 / usual) + 1 / hz
            value = (1.0 if source.random() < 0.85 else 0.6, 0.0)
            if name == "mouse_motion" or name.startswith("JOY_AXIS"):
                value = (
                    (source.randint(-12, 12), source.randint(-3, 3))
                    if name[0] == "m"
                    else (source.choice([-1, 0.6, 1]), 0)
                )
            elif name.isupper():
                value = (1, 0)
            changes += [
                (round(time * hz), name, *value),
                (round(time * hz) + math.ceil(length * hz), name, 0, 0),
            ]
            time += length / share + 3 / hz
    order = {name: index for index, name in enumerate(inputs)}
    return sorted(
        (each for each in changes if each[0] < frames), key=lambda each: (each[0], order[each[1]])
    )


def states_in(game: _core.Game, rows: Floats, texts: list[str]) -> list[str]:
    """The player's state in each row; none if it has no states."""
    column = _FIRST_VARIABLE
    for name, size in game.variables():
        if name == "state":
            return [texts[int(index)] for index in rows[:, column]]
        column += max(size, 1)
    return []


class Proof:
    def __init__(self, game: _core.Game, twin: Json) -> None:
        self._game = game
        self._twin = twin
        self._dims = twin["dims"]
        self._actor = twin["twin"]["actor"]
        self._start = twin["actors"][self._actor]["position"]
        self.tolerance = TOLERANCES[self._dims]
        self._spec = _core.Spec.from_document(twin, "twin.json", {})
        self._axes = [f"{self._actor}.pos.{axis}" for axis in "xyz"[: self._dims]]
        self._eye = (
            [f"{cameras.NAME}.pos.{axis}" for axis in "xyz"[: self._dims]]
            if "cameras" in twin
            else []
        )
        self._has_states = "states" in twin["actors"][self._actor]["machine"]

    def play_twin(self, trial: Trial, changes: Json | None = None) -> Trace:
        actor = f"actors.{self._actor}"
        values = {
            **trial.values,
            "twin.freezes": True,
            **(changes or {}),
            "clock.frames": trial.frames,
            f"{actor}.input": trial.timeline(),
        }
        if trial.position:
            values[f"{actor}.position"] = trial.position
        channels = [
            *self._axes,
            *self._eye,
            *(f"{self._actor}.{name}" for name in ("stopped", "state", *_CONTACTS)),
        ]
        return Trace(self._spec.bind(values).record(channels, 1))

    def play_game(
        self, trial: Trial, nudge: Sequence[float] | None = None
    ) -> tuple[Floats, list[str]]:
        position = (
            trial.position if nudge is None else list(np.add(trial.position or self._start, nudge))
        )
        rows, texts = self._game.play_until_over(
            trial.frames, trial.values, trial.input, position and [*position, 0][:3]
        )
        return np.array(rows), texts

    def _nudges(self) -> Iterator[Floats]:
        source = random.Random(0)
        for size in (1, 1, 4, 4, 8, 8):
            yield (
                np.array(
                    [source.choice([-1, 1]) * source.uniform(0.5, 1) for _ in range(self._dims)]
                )
                * NUDGES[self._dims]
                * size
            )

    def _is_steady_until(self, trial: Trial, path: Floats, frame: int) -> bool:
        """Whether the engine agrees with itself up to that frame."""
        short = Trial(
            min(frame + _ENDING_SLACK, trial.frames), trial.input, trial.values, trial.position
        )
        for nudge in self._nudges():
            again = self.play_game(short, list(nudge))[0][:, : self._dims]
            count = min(len(again), len(path))
            if (
                count <= min(frame, len(path) - 1)
                or np.linalg.norm(again[:count] - path[:count], axis=1).max() > self.tolerance / 2
            ):
                return False
        return True

    def _is_wedged(self, trial: Trial, trace: Trace, parting: Parting) -> bool:
        """Whether it rides against a wall or a ceiling, where the order of contacts decides."""
        solids = self._twin["world"]["solids"]
        fixed = [each for each in solids if "waypoints" not in each]
        rows = slice(max(parting.frame - _ENDING_SLACK, 0), parting.frame + 1)
        wall, ceiling, floor = (trace[f"{self._actor}.{name}"][rows] for name in _CONTACTS)
        if parting.cause or len(fixed) == len(solids) or not np.any((wall + ceiling) * floor):
            return False
        with contextlib.suppress(Error):
            alone = self.play_twin(trial, {"world.solids": fixed})
            return any((alone[axis][rows] != trace[axis][rows]).any() for axis in self._axes)
        return False

    def _stops_in_an_area(self, trial: Trial, frame: int) -> bool:
        """Whether the twin gets further when the level's Areas, such as its doors, are away."""
        away = box_of(np.full(self._dims, _FAR_AWAY), np.full(self._dims, _FAR_AWAY + 1))
        triggers = [
            each if each["name"].startswith(DANGER) else {"name": each["name"], **away}
            for each in self._twin["world"]["triggers"]
        ]
        if not trial.input or frame < trial.frames * _SHARE_BEFORE_AREA:
            return False
        return not self.play_twin(trial, {"world.triggers": triggers})[f"{self._actor}.stopped"][
            frame
        ]

    def compare(self, trial: Trial, verdict: Verdict) -> None:
        try:
            rows, texts = self.play_game(trial)
        except Error:
            # The game's own script has failed, with input or values that it was not written for.
            if not trial.input and not trial.values:
                raise
            return
        path = rows[:, : self._dims]
        try:
            trace = self.play_twin(trial)
        except Error as error:
            verdict.partings.append(Parting(trial, 0, "", cause=f"the twin fails: {error}"))
            return
        stopped = np.asarray(trace[f"{self._actor}.stopped"])
        last = int(np.argmax(stopped > 0)) if stopped.any() else len(stopped)
        count = min(last, len(path))
        played = np.stack([trace[axis] for axis in self._axes], axis=1)
        apart = np.linalg.norm(played[:count] - path[:count], axis=1)
        parting = self._ending(trial, len(path), last, int(stopped.max()))
        if (apart > self.tolerance).any() or np.isnan(apart).any():
            count = int(np.argmax(~(apart <= self.tolerance)))
            axis = int(np.argmax(np.abs(played[count] - path[count])))
            parting = Parting(
                trial, count, self._axes[axis], path[count, axis], played[count, axis]
            )
        is_real = parting is not None and (
            (stopped.max() == UNTRANSLATED and bool(parting.cause))
            or (
                not self._is_wedged(trial, trace, parting)
                and self._is_steady_until(trial, path, parting.frame)
            )
        )
        if parting is not None and is_real:
            verdict.partings.append(parting)
            count = len(apart)
        elif parting is None and self._has_states:
            in_game = states_in(self._game, rows, texts)[1:count]
            verdict.other_states += sum(map(ne, in_game, trace[f"{self._actor}.state"][1:count]))
        if self._eye and parting is None and trial.position is None:
            verdict.views.append(self._sees_the_same(rows[1:count], trace))
        verdict.worst = max(verdict.worst, float(np.nanmax(apart[:count], initial=0)))
        verdict.frames += count
        verdict.trials += 1

    def _sees_the_same(self, rows: Floats, trace: Trace) -> bool:
        """From the second row on, since a Camera2D has not moved the view by the first."""
        eye = np.stack([trace[axis] for axis in self._eye], axis=1)[1 : len(rows) + 1]
        apart = np.linalg.norm(eye - rows[:, 6 : 6 + self._dims], axis=1)
        turn = np.abs(rows[:, 9:12] - rows[:1, 9:12])
        is_near = apart.max(initial=0) <= _CAMERA_SLACK * self.tolerance
        return bool(is_near and turn.max(initial=0) < _LEAST_TURN)

    def _ending(self, trial: Trial, game_rows: int, twin_rows: int, how: int) -> Parting | None:
        """Where one of the two has ended its run, and the other has not."""
        if (
            twin_rows >= game_rows - _ENDING_SLACK
            and how != UNTRANSLATED
            and (twin_rows <= game_rows + _ENDING_SLACK or game_rows + _ENDING_SLACK > trial.frames)
        ):
            return None
        if twin_rows > game_rows:
            return (
                None
                if how == UNTRANSLATED
                else Parting(trial, game_rows, "", cause="the game ends, and the twin goes on")
            )
        try:
            self.play_twin(trial, {"twin.freezes": False})
        except Error as error:
            cause = str(error).rpartition(" (frame")[0]
            is_expected = cause.endswith(("about to end", CRUSHING)) or (
                how == UNTRANSLATED
                and (trial.position is not None or self._stops_in_an_area(trial, twin_rows))
            )
            return (
                None
                if is_expected
                else Parting(
                    trial,
                    twin_rows,
                    "",
                    cause=cause if how == UNTRANSLATED else f"the twin alone ends: {cause}",
                )
            )
        return None
