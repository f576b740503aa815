"""Meets typed targets by moving as few sliders as will do."""

from __future__ import annotations

from collections.abc import Collection, Mapping

import numpy as np

from feelbench.editing.slider_scale import span
from feelbench.model.run import Run
from feelbench.studio.formulas import Formulas
from feelbench.studio.workspace import RefusedError
from feelbench.tuning.targets import Wish
from feelbench.tuning.trials import Progress
from feelbench.tuning.tuner import Tuning, tune

# Each parameter is tried this share of its value, and of its range, above and below where it is.
_NUDGE = 0.2
_RANGE_NUDGE = 0.02
_MOST_FREE = 6
# Someone is waiting, so the search is shorter than the command's.
_BUDGET = 3000


def influences(run: Run, measures: Collection[str], names: list[str]) -> dict[str, list[str]]:
    """For each measure, those of the parameters that move it, the strongest first."""
    sets = []
    for parameter in (run.scenario.params[name] for name in names):
        low, high = span(parameter, parameter.value)
        nudge = _NUDGE * abs(parameter.value) or _RANGE_NUDGE * (high - low)
        sets += [
            {parameter.name: np.clip(parameter.value + by, low, high)} for by in (-nudge, nudge)
        ]
    batch = run.scenario.run_batch(sets, keep_going=True)
    found = {}
    for measure in measures:
        tried = batch.measures.get(measure, np.full(len(sets), np.nan)).reshape(-1, 2)
        present = run.measures[measure]
        moved = np.isfinite(tried) if present is None else np.nan_to_num(np.abs(tried - present))
        effect = moved.sum(axis=1, dtype=float)
        order = np.argsort(-effect, kind="stable")
        found[measure] = [names[i] for i in order if effect[i] > 1e-6 * abs(present or 1)]
    return found


def meet(
    run: Run, targets: Mapping[str, Wish], locked: Collection[str], progress: Progress | None = None
) -> Tuning:
    """Tries one parameter for each target, and then more. The answer may fall short.

    Only a game's search is slow enough to tell `progress`.
    """
    params = run.scenario.params
    fixed = {*locked, *Formulas(run.scenario).texts}
    movable = [name for name, each in params.items() if name not in fixed and each.min < each.max]
    if run.scenario.plays_game:
        # The search for a game already changes as few values as it can, and in few runs.
        own = (params[name] for name in movable if params[name].tunable)
        spans = {each.name: span(each, each.value) for each in own}
        return tune(run.scenario, targets, spans, progress=progress)
    ranked = influences(run, targets, movable)
    if idle := [measure for measure, names in ranked.items() if not names]:
        raise RefusedError(f"No unlocked slider moves {idle[0]} from where it is.")
    # The targets take turns to name a parameter, the one with the fewest to choose from first.
    queues, chosen = sorted(ranked.values(), key=len), list[str]()
    while any(queues):
        for queue in queues:
            queue[:] = [name for name in queue if name not in chosen]
            chosen += queue[:1]
    for count in sorted(
        {min(len(chosen), size) for size in (len(targets), len(targets) + 1, _MOST_FREE)}
    ):
        free = {
            name: span(params[name], params[name].value)
            for name in chosen[: max(count, len(targets))]
        }
        tuning = tune(run.scenario, targets, free, budget=_BUDGET)
        if tuning.met:
            break
    return tuning
