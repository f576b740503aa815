"""Which parameters move which measure."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from feelbench.errors import Error, require
from feelbench.model.scenario import Source, load
from feelbench.model.trace import as_names
from feelbench.tuning.space import Array, Free, Space
from feelbench.tuning.targets import Target
from feelbench.tuning.trials import Progress, Trials

if TYPE_CHECKING:
    import pandas

_FEWEST_SAMPLES = 16
_USUAL_SAMPLES = 512
_GAME_SAMPLES = 32
_SHOWN_EVERY = 16
# An engine keeps positions in 32 bits, so a measure differs by this share for no cause.
_GAME_NOISE = 1e-4
# A project's folder has no input, so only its profile says anything.
_PROJECT_MEASURES = [f"hero.profile.{name}" for name in ("top_speed", "jump_height", "air_time")]
_MOST_RUNS = 2_000_000
_COLUMNS = ["measure", "parameter", "total", "first_order", "confidence", "spread", "missing"]


def _movers(start: Array, bounds: Array, measure: Callable[[Array], Array]) -> NDArray[np.intp]:
    """The parameters that change a measure when moved alone to either bound."""
    alone = np.eye(len(start), dtype=bool)
    results = measure(np.vstack([start, *(np.where(alone, end, start) for end in bounds.T)]))
    same = np.isclose(results[1:], results[0], rtol=_GAME_NOISE, equal_nan=True).all(axis=1)
    return np.flatnonzero(~same.reshape(2, -1).all(axis=0))


def sensitivity(
    scenario: Source,
    free: Free | None = None,
    measures: str | Sequence[str] | None = None,
    *,
    spread: float = 0.25,
    samples: int | None = None,
    seed: int = 0,
    threads: int | None = None,
    progress: Progress | None = None,
) -> pandas.DataFrame:
    """Sobol indices, from SALib: a row for each parameter and each measure that varies.

    Each free parameter (by default, each that is not 0) varies by the share `spread` around its
    value, or over the range given for it. `total` is the share of the measure's variance that the
    parameter takes part in, give or take `confidence` (95%), and `first_order` the share that it
    causes alone. `spread` is the measure's standard deviation, and `missing` the share of samples
    left out because it never happened.

    `samples` is 512 by default. For a real game it is 32, and a parameter is left out if neither
    end of its range changes any measure.
    """
    scenario = load(scenario)
    is_slow = scenario.plays_game
    if samples is None:
        samples = _GAME_SAMPLES if is_slow else _USUAL_SAMPLES
    if not spread > 0 or samples < _FEWEST_SAMPLES:
        raise Error(f"spread must be more than 0, and samples at least {_FEWEST_SAMPLES}")
    if free is None:
        own = (each for each in scenario.params.values() if each.tunable or not is_slow)
        free = [each.name for each in own if each.value and each.min < each.max]
    space = Space([scenario], free)
    samples = 1 << (samples - 1).bit_length()
    if (runs := samples * (len(space.names) + 2)) > _MOST_RUNS:
        raise Error(f"`samples` asks for {runs} runs, which is past the limit of {_MOST_RUNS}")
    reach = spread * np.where(space.start == 0, space.high - space.low, abs(space.start))
    ranged = [isinstance(free, Mapping) and bool(free[name]) for name in space.names]
    reach[ranged] = np.inf
    bounds = np.column_stack([space.clip(space.start - reach), space.clip(space.start + reach)])
    known = scenario.run(space.named(space.start)).measures
    if measures is None:
        measures = _PROJECT_MEASURES if scenario._is_project else list(known)
    chosen = list({name: known[name] for name in as_names(measures)})
    wanted = [Target(name, 0, name, -np.inf, np.inf, 1) for name in chosen]
    trials = Trials([scenario], wanted, threads, progress, remember=is_slow)

    def measure(rows: Array) -> Array:
        parts = np.array_split(
            space.clip(rows), math.ceil(len(rows) / _SHOWN_EVERY) if is_slow else 1
        )
        return np.vstack([trials.measure(space, wanted, part) for part in parts])

    if is_slow:
        movers = _movers(space.start, bounds, measure)
        if not len(movers):
            return require("pandas", "sensitivity").DataFrame([], columns=_COLUMNS)
        space, bounds = space.only(movers.tolist()), bounds[movers]
    problem = {"num_vars": len(bounds), "names": space.names, "bounds": bounds.tolist()}
    rows = require("SALib.sample.sobol", "sensitivity").sample(
        problem, samples, calc_second_order=False, seed=seed
    )
    results = measure(rows)
    table, noise = [], _GAME_NOISE if is_slow else 1e-9
    for name, column in zip(chosen, results.T, strict=True):
        # Each sample is a block of runs, which is of use only when whole.
        blocks = column.reshape(-1, len(bounds) + 2)
        whole = blocks[~np.isnan(blocks).any(axis=1)]
        if len(whole) < _FEWEST_SAMPLES or np.ptp(whole) <= noise * abs(whole).max():
            continue
        indices = require("SALib.analyze.sobol", "sensitivity").analyze(
            problem, whole.ravel(), calc_second_order=False, seed=seed + 1
        )
        shares = zip(space.names, indices["ST"], indices["S1"], indices["ST_conf"], strict=True)
        table += [(name, *each, whole.std(), 1 - len(whole) / len(blocks)) for each in shares]
    frame = require("pandas", "sensitivity").DataFrame(table, columns=_COLUMNS)
    return frame.sort_values(["measure", "total"], ascending=[True, False], ignore_index=True)
