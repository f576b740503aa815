"""Which parameters move which measure."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from feelbench.errors import Error, require
from feelbench.model.scenario import Source, load
from feelbench.model.trace import as_names
from feelbench.tuning.space import Free, Space

if TYPE_CHECKING:
    import pandas

_FEWEST_SAMPLES = 16
_MOST_RUNS = 2_000_000
_COLUMNS = ["measure", "parameter", "total", "first_order", "confidence", "spread", "missing"]


def sensitivity(
    scenario: Source,
    free: Free | None = None,
    measures: str | Sequence[str] | None = None,
    *,
    spread: float = 0.25,
    samples: int = 512,
    seed: int = 0,
    threads: int | None = None,
) -> pandas.DataFrame:
    """Sobol indices, from SALib: a row for each parameter and each measure that varies.

    Each free parameter (by default, each that is not 0) varies by the share `spread` around its
    value, or over the range given for it. `total` is the share of the measure's variance that the
    parameter takes part in, give or take `confidence` (95%), and `first_order` the share that it
    causes alone. `spread` is the measure's standard deviation, and `missing` the share of samples
    left out because it never happened.
    """
    scenario = load(scenario)
    if not spread > 0 or samples < _FEWEST_SAMPLES:
        raise Error(f"spread must be more than 0, and samples at least {_FEWEST_SAMPLES}")
    if free is None:
        free = [
            name for name, each in scenario.params.items() if each.value and each.min < each.max
        ]
    space = Space([scenario], free)
    samples = 1 << (samples - 1).bit_length()
    if (runs := samples * (len(space.names) + 2)) > _MOST_RUNS:
        raise Error(f"`samples` asks for {runs} runs, which is past the limit of {_MOST_RUNS}")
    reach = spread * np.where(space.start == 0, space.high - space.low, abs(space.start))
    ranged = [isinstance(free, Mapping) and bool(free[name]) for name in space.names]
    reach[ranged] = np.inf
    bounds = np.column_stack([space.clip(space.start - reach), space.clip(space.start + reach)])
    problem = {"num_vars": len(bounds), "names": space.names, "bounds": bounds.tolist()}
    known = scenario.run(space.named(space.start)).measures
    chosen = {name: known[name] for name in (known if measures is None else as_names(measures))}

    rows = require("SALib.sample.sobol", "sensitivity").sample(
        problem, samples, calc_second_order=False, seed=seed
    )
    batch = scenario.run_batch(map(space.named, rows), threads=threads, keep_going=True)
    table = []
    for name in chosen.keys() & batch.measures.keys():
        # Each sample is a block of runs, which is of use only when whole.
        blocks = batch.measures[name].reshape(-1, len(bounds) + 2)
        whole = blocks[~np.isnan(blocks).any(axis=1)]
        if len(whole) < _FEWEST_SAMPLES or np.ptp(whole) <= 1e-9 * abs(whole).max():
            continue
        indices = require("SALib.analyze.sobol", "sensitivity").analyze(
            problem, whole.ravel(), calc_second_order=False, seed=seed + 1
        )
        shares = zip(space.names, indices["ST"], indices["S1"], indices["ST_conf"], strict=True)
        table += [(name, *each, whole.std(), 1 - len(whole) / len(blocks)) for each in shares]
    frame = require("pandas", "sensitivity").DataFrame(table, columns=_COLUMNS)
    return frame.sort_values(["measure", "total"], ascending=[True, False], ignore_index=True)
