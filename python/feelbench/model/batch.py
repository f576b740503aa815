"""Many runs of one scenario, on native threads."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from feelbench import _core
from feelbench.errors import Error, Named
from feelbench.model.trace import Trace, as_names


@dataclass(frozen=True)
class Batch:
    """What `Scenario.run_batch` gives. Each part has an entry for each set of values, in order."""

    measures: Mapping[str, NDArray[np.float64]]
    """NaN where a measure never happened or the run failed. Empty if every run failed."""
    passed: NDArray[np.bool_]
    """Whether every expectation held."""
    errors: list[str | None]
    traces: list[Trace | None]
    """None where the run failed, or no channels were asked for."""

    def __len__(self) -> int:
        return len(self.errors)


def run_batch(
    spec: _core.Spec,
    sets: Iterable[Mapping[str, Any]],
    channels: Sequence[str] | None,
    threads: int | None,
    keep_going: bool,
    only: Sequence[str] | None = None,
) -> Batch:
    """With `only`, nothing is worked out but those measures, and `passed` says nothing."""
    if threads is not None and threads < 0:
        raise Error(f"threads must be 0, for every core, or more, but is {threads}")
    measures, passed, errors, traces = _core.run_batch(
        spec,
        [dict(values) for values in sets],
        None if channels is None else as_names(channels),
        only,
        threads or os.cpu_count() or 1,
    )
    if not keep_going and (message := next(filter(None, errors), None)):
        raise Error(message)
    return Batch(
        Named("measure", measures.items()),
        passed,
        errors,
        [None if columns is None else Trace(columns) for columns in traces],
    )
