"""The parameters with which a scenario reproduces a recording of a real game."""

from __future__ import annotations

import functools
import os
import warnings
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from feelbench.editing.game_edits import GameChange
from feelbench.errors import Error, ScenarioWarning, require, unknown_name
from feelbench.model.run import Run
from feelbench.model.scenario import Scenario, Source, Values, load
from feelbench.model.trace import Trace
from feelbench.tuning.game_values import game_changes
from feelbench.tuning.search import Search, has_stalled, usual_budget
from feelbench.tuning.space import Array, Free, Space
from feelbench.tuning.trials import Progress
from feelbench.tuning.write_back import write_values

# An axis that a recording lacks keeps its starting value, by which it is known.
_UNRECORDED = -987654321.0
# As shares of the recorded path's size: engines' 32-bit positions blur anything finer.
_PRECISION = 1e-6
_UNSEEN = 1e-4
_SAME_START = 1e-3
_CLEAR_CHANGE = 0.05
_SLIGHT_CHANGE = 1e-5
_PROBE_WIDTHS = (0.1, 0.01, 0.001)


@dataclass(frozen=True)
class Fit:
    """What `fit` found."""

    params: dict[str, float]
    rms: float
    """The root mean square distance that remains between the two paths."""
    worst: float
    """The greatest such distance."""
    undetermined: list[str]
    """The parameters that the recording does not pin down. Do not trust their values."""
    run: Run = field(repr=False)
    recorded: Run = field(repr=False)
    """The recording as a run, so that `plot(fit.run, before=fit.recorded)` compares them."""

    _given: Scenario = field(repr=False)
    """The scenario before the recording's input was put in, which is not to be written."""

    _actor: str = field(repr=False)

    @property
    def _known(self) -> dict[str, float]:
        return {name: v for name, v in self.params.items() if name not in self.undetermined}

    @functools.cached_property
    def game_changes(self) -> list[GameChange]:
        """What `write` changes in a real game, each with its file and line."""
        return game_changes([(self._given, self._known)])

    def write(self) -> list[str]:
        """Puts each determined value into the file that defines it, and names the files changed.

        A game is then played afresh. If that strays from the fitted path, its files are put back.
        """
        if not self._given.plays_game:
            return write_values([(self._given, self._known)])
        channel, driven = f"{self._actor}.pos", self.run.scenario
        path = _rows(driven, self._known, channel)

        def check(_: Scenario, fresh: Scenario) -> None:
            for change in driven.changes[len(self._given.changes) :]:
                fresh = fresh.with_params(change)
            gap = float(np.linalg.norm(_rows(fresh, {}, channel) - path, axis=1).max())
            if gap > max(self.worst, _UNSEEN * float(np.linalg.norm(np.ptp(path, axis=0)))):
                raise Error(f"{channel} strays {gap:.4g} from the fitted path")

        return write_values([(self._given, self._known)], check)


def _choose_actor(document: dict[str, Any], actor: str | None) -> str:
    actors = document.get("actors") or {}
    simulated = [name for name, keys in actors.items() if keys and not keys.get("recording")]
    if document.get("game"):
        # The game's player needs no keys, nor even an entry.
        simulated += [name for name, keys in actors.items() if keys == {}] if actors else ["hero"]
    if actor is None and len(simulated) != 1:
        raise Error(f"say which actor was recorded; there are: {', '.join(simulated) or 'none'}")
    if actor is not None and actor not in simulated:
        raise unknown_name("simulated actor", actor, simulated)
    return actor or simulated[0]


def _rows(scenario: Scenario, values: Values, channel: str) -> Array:
    """From one run, where `run` and then `record` would take two."""
    return Trace(scenario._bind(values).record([channel], 1))[channel]


def _play_recording(scenario: Scenario, actor: str, source: dict[str, Any]) -> Run:
    """The recording at the scenario's frame times, for as long as it lasts."""
    lengths = np.diff(_rows(scenario, {}, "time"))
    steady = len(lengths) > 0 and np.ptp(lengths) < 1e-8
    dims = scenario.scene["dims"]
    replay = {
        "dims": dims,
        "unit": scenario.scene["unit"],
        "clock": {"hz": round(1 / lengths.mean(), 5)} if steady else {"frame_times": lengths},
        "actors": {actor: {"recording": source, "position": [_UNRECORDED] * dims}},
    }
    return load(replay).run()


class _Comparison:
    """A recorded path beside those that sets of values give."""

    def __init__(
        self,
        scenario: Scenario,
        actor: str,
        recorded: Run,
        space: Space,
        threads: int | None,
        progress: Progress | None,
    ) -> None:
        self._progress, self.tried = progress, 0
        self._scenario, self._space, self._threads = scenario, space, threads
        self._channel = f"{actor}.pos"
        path = recorded.record(self._channel)[self._channel]
        simulated = _rows(scenario, space.named(space.start), self._channel)
        self._axes = path[0] != _UNRECORDED
        self._path = path[: len(simulated), self._axes]
        self.size = float(np.linalg.norm(np.ptp(self._path, axis=0)))
        if self.size == 0:
            raise Error("the recorded body never moves, so there is nothing to fit")
        offset = simulated[0, self._axes] - self._path[0]
        jitter = np.median(np.linalg.norm(np.diff(self._path, 2, axis=0), axis=1))
        moves_start = any(".position" in name for name in space.names)
        if np.linalg.norm(offset) > max(_SAME_START * self.size, 3 * jitter) and not moves_start:
            warnings.warn(
                f"the recording starts at {self._path[0].tolist()} and {actor} at"
                f" {simulated[0, self._axes].tolist()}, so each path is taken from its start",
                ScenarioWarning,
                stacklevel=3,
            )
            self._path = self._path + offset

    def gaps(self, rows: Array) -> Array:
        """By run, frame and axis. A run that failed is far from everything."""
        sets = map(self._space.named, rows)
        batch = self._scenario.run_batch(
            sets, channels=[self._channel], threads=self._threads, keep_going=True
        )
        self.tried += len(rows)
        if self._progress:
            self._progress(self.tried)
        gaps = np.full((len(rows), *self._path.shape), 1e6 * self.size)
        for gap, trace in zip(gaps, batch.traces, strict=True):
            if trace is not None and len(trace) >= len(self._path):
                gap[:] = trace[self._channel][: len(self._path), self._axes] - self._path
        return gaps

    def rms(self, rows: Array) -> Array:
        return _rms(self.gaps(rows))


def _rms(gaps: Array) -> Array:
    return np.asarray(np.sqrt((gaps**2).sum(axis=-1).mean(axis=-1)))


def _persistence(gaps: Array) -> float:
    """How much of a frame's error is carried into the next: 0 for noise, and 1 for a drift."""
    return max(float((gaps[1:] * gaps[:-1]).sum() / ((gaps**2).sum() or 1)), 0)


def _noise_in(gaps: Array) -> float:
    """The least change that stands out. Noise averages away over the frames, but an error that
    persists is the model's own, and the search may have bent a parameter to hide some of it.
    """
    return float(3 * _rms(gaps) * max(_persistence(gaps), len(gaps) ** -0.5))


def _undetermined(comparison: _Comparison, space: Space, values: Array) -> list[str]:
    """Those whose change is lost in the remaining error, or which the others can make up for."""
    best = comparison.gaps(values[None])[0]
    steps = np.diag(np.maximum(abs(values), space.scale / 10))
    noise = max(_noise_in(best), _PRECISION * comparison.size)
    unseen = np.zeros(len(values), bool)
    for sign in (-1, 1):
        rows = space.clip(values + sign * _CLEAR_CHANGE * steps)
        unseen |= (_rms(comparison.gaps(rows) - best) < noise) & (rows != values).any(axis=1)
    inwards = np.where(values + _SLIGHT_CHANGE * steps.diagonal() > space.high, -1, 1)
    slopes = comparison.gaps(values + _SLIGHT_CHANGE * steps * inwards) - best
    slopes = slopes.reshape(len(values), -1)
    for index, slope in enumerate(slopes):
        others = np.delete(slopes, index, axis=0).T
        if others.size and slope.any():
            rest = slope - others @ np.linalg.lstsq(others, slope, rcond=None)[0]
            unseen[index] |= np.linalg.norm(rest) < 1e-4 * np.linalg.norm(slope)
    return [name for name, lost in zip(space.names, unseen, strict=True) if lost]


def _polish(search: Search, comparison: _Comparison, space: Space) -> None:
    """Between changes of contact a path is smooth in its parameters, so least squares is quick."""
    solution = require("scipy.optimize", "fitting").least_squares(
        lambda point: comparison.gaps(space.from_cube(point)[None]).ravel(),
        space.to_cube(search.best),
        bounds=(0, 1),
        max_nfev=30,
    )
    search.evaluate(space.from_cube(solution.x)[None])


def _best_values(comparison: _Comparison, space: Space, seed: int, budget: int) -> Array:
    exact = _PRECISION * comparison.size
    search = Search(space, comparison.rms, seed, budget)

    def has_settled(leasts: list[float]) -> bool:
        _polish(search, comparison, space)
        return search.least < _UNSEEN * comparison.size or has_stalled(leasts, 3, 1e-3)

    search.run(exact, has_settled)
    return search.tidy(1.001 * search.least + exact)


def _nearby_values(comparison: _Comparison, space: Space, budget: int) -> Array:
    """Least squares alone, for a game's slow runs. Wide probes first step over changes of contact,
    and finer ones then close in.
    """
    exact = _PRECISION * comparison.size
    top = space.stretch(space.high)

    def gaps(points: Array) -> Array:
        return comparison.gaps(space.unstretch(points)).reshape(len(points), -1)

    def slopes(point: Array, width: float) -> Array:
        widths = np.maximum(
            width, space.whole * 1.5 / np.hypot(space.unstretch(point), space.scale / 2)
        )
        steps = np.where(point + widths > top, -widths, widths)
        rows = gaps(np.vstack([point, point + np.diag(steps)]))
        return np.asarray((rows[1:] - rows[0]).T / steps)

    best = space.start
    for width in _PROBE_WIDTHS:
        steps_left = (budget - comparison.tried) // (len(best) + 2)
        if steps_left < 1 or comparison.rms(best[None])[0] < _UNSEEN * comparison.size / 10:
            break
        solution = require("scipy.optimize", "fitting").least_squares(
            lambda point: gaps(point[None])[0],
            space.stretch(best),
            functools.partial(slopes, width=width),
            bounds=(space.stretch(space.low), top),
            method="dogbox",
            ftol=1e-3,
            xtol=1e-5,
            max_nfev=min(steps_left, 10),
        )
        best = space.unstretch(solution.x)
    rows = np.array([*space.roundings(best), best])
    errors = comparison.rms(rows)
    return np.asarray(rows[(errors <= 1.001 * errors[-1] + exact).argmax()])


def fit(
    scenario: Source,
    recording: str | os.PathLike[str],
    free: Free,
    *,
    actor: str | None = None,
    budget: int | None = None,
    seed: int = 0,
    threads: int | None = None,
    progress: Progress | None = None,
    **conversion: Any,
) -> Fit:
    """Finds the values of the `free` parameters whose path lies nearest to a recorded one.

    `conversion` takes the keys of a scenario's `recording`, such as `y_down` and `scale`. If the
    recording has input columns they drive the actor; if not, the scenario's input does.
    """
    scenario = given = load(scenario)
    actor = _choose_actor(scenario.to_dict(), actor)
    source = {"file": os.path.realpath(recording), **conversion}
    recorded = _play_recording(scenario, actor, source)
    trace = recorded.record()
    if any(trace[name].any() for name in trace if name.startswith(f"{actor}.input.")):
        driven = {f"actors.{actor}.recorded_input": source, "clock.frames": recorded.frames}
        scenario = scenario.with_params(driven)

    space = Space([scenario], free)
    comparison = _Comparison(scenario, actor, recorded, space, threads, progress)
    budget = usual_budget([scenario]) if budget is None else budget
    if scenario.plays_game:
        values = _nearby_values(comparison, space, budget)
    else:
        values = _best_values(comparison, space, seed, budget)
    distances = np.linalg.norm(comparison.gaps(values[None])[0], axis=1)
    return Fit(
        space.named(values),
        float(np.sqrt((distances**2).mean())),
        float(distances.max()),
        _undetermined(comparison, space, values),
        scenario.run(space.named(values)),
        recorded,
        given,
        actor,
    )
