"""A sweep's runs on an executor's workers, which may be other machines."""

import pickle
from collections import deque
from collections.abc import Callable
from functools import lru_cache, partial
from itertools import islice
from typing import Any

from feelbench import _core
from feelbench.errors import Error
from feelbench.model import functions
from feelbench.model.scenario import Scenario

_WORK_PER_CHUNK = 3_000_000  # Frames of one actor: about half a second.
_MOST_RUNS_PER_CHUNK = 1000
_CHUNKS_AHEAD = 128


@lru_cache(maxsize=2)
def _unpack(parcel: bytes) -> _core.Sweep:
    version, scenario, settings, models = pickle.loads(parcel)
    if version != _core.__version__:
        raise Error(f"a worker has feelbench {_core.__version__}, but the sweep needs {version}")
    functions.adopt(models)
    return _core.Sweep(scenario._spec, *settings)


def _run_chunk(parcel: bytes, first: int, end: int) -> bytes:
    parts: list[bytes] = []
    _unpack(parcel).run(first, end, 1, parts.append)
    return b"".join(parts)


def run_on_executor(
    executor: Any,
    scenario: Scenario,
    settings: tuple[Any, ...],
    sweep: _core.Sweep,
    first: int,
    take: Callable[[bytes], None],
) -> None:
    """Gives `take` the lines of the runs from `first` on, in order."""
    parcel = pickle.dumps((_core.__version__, scenario, settings, functions.named_in(settings)))
    submit, ahead = executor.submit, _CHUNKS_AHEAD
    if hasattr(executor, "nthreads"):
        # As a Dask task's result, the parcel goes to each worker once and outlives any of them.
        submit = partial(executor.submit, pure=False)
        parcel = submit(bytes, parcel)
        ahead = max(ahead, 4 * sum(executor.nthreads().values()))
    runs = sweep.runs()
    fair_share = (runs - first) // ahead
    size = max(1, min(fair_share, _WORK_PER_CHUNK // sweep.work_per_run(), _MOST_RUNS_PER_CHUNK))
    futures = (
        submit(_run_chunk, parcel, begin, min(begin + size, runs))
        for begin in range(first, runs, size)
    )
    pending: deque[Any] = deque()
    try:
        pending.extend(islice(futures, ahead))
        while pending:
            take(pending[0].result())
            pending.popleft()
            pending.extend(islice(futures, 1))
    finally:
        for future in pending:
            future.cancel()
