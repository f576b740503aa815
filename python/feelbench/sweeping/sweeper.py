"""One scenario over many values."""

import json
import os
import sys
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Literal

from feelbench import _core
from feelbench.errors import Error, ScenarioWarning
from feelbench.model.scenario import Source, load
from feelbench.model.trace import as_names
from feelbench.sweeping.chunks import run_on_executor
from feelbench.sweeping.table import SweepTable


class SweepInterrupted(KeyboardInterrupt):
    """Ctrl-C stopped a sweep. `table` holds the rows that were finished."""

    def __init__(self, table: SweepTable) -> None:
        super().__init__("the finished rows are in this exception's `table`")
        self.table = table


def _as_option(name: str, values: Any, sampling: bool) -> str:
    """One entry of `vary`, as `--vary` takes it."""
    if values is None:
        return name
    if isinstance(values, str):
        return f"{name}={values}"
    if isinstance(values, Mapping) or not isinstance(values, Iterable):
        raise Error(f"cannot vary '{name}': give a list of values, not {values!r}")
    texts = [json.dumps(value, ensure_ascii=False) for value in _core.plain([*values], name)]
    if not texts:
        raise Error(f"cannot vary '{name}': its list of values is empty")
    is_range = sampling and isinstance(values, tuple) and len(texts) == 2
    return f"{name}={(':' if is_range else ',').join(texts)}"


def _draw_bar(done: int, total: int) -> None:
    bar = f"sweep [{'#' * (30 * done // total):<30}] {done}/{total}" if done < total else ""
    print(f"\r{bar}\x1b[K", end="", file=sys.stderr, flush=True)


class _Rows:
    """Where a sweep's lines go as they come."""

    def __init__(self, plan: _core.Sweep, keep: bool) -> None:
        self.done = 0
        self._plan = plan
        self._kept = bytearray() if keep else None

    def add(self, lines: bytes) -> None:
        if self._kept is not None:
            self._kept += lines
        self.done += lines.count(b"\n")

    def table(self) -> SweepTable:
        names = self._plan.columns()
        columns = dict(zip(names, self._plan.decode(self._kept or b""), strict=True))
        return SweepTable(columns, names[: self._plan.varied()])


def sweep(
    scenario: Source,
    vary: Mapping[str, Any] | None = None,
    *,
    samples: int = 0,
    sampling: Literal["latin", "random"] = "latin",
    sample_seed: int = 0,
    seeds: int = 0,
    measures: Sequence[str] = (),
    threads: int | None = None,
    executor: Any = None,
    out: str | os.PathLike[str] | None = None,
    resume: bool = False,
    force: bool = False,
    keep: bool = True,
    progress: Callable[[int, int], None] | bool = True,
) -> SweepTable:
    """Runs a scenario once for each combination of values, and gives a row for each run.

    `vary` has, for each parameter or setting, a list of values, or text such as "20:80:13". With
    `samples`, a tuple (low, high) is a range to draw from, and None stands for a parameter's
    bounds. `seeds` repeats every run. `measures` are patterns of the measures to work out.

    The runs use `threads` (by default one for each core), or else `executor`: a Dask client or any
    `concurrent.futures` executor. The table is the same either way.

    Rows are also written to the CSV file `out` as they finish, and `resume` goes on from those it
    has. With `keep=False` they go only there, so that memory stays flat. `progress` draws a bar on
    a terminal, or is called with the runs done and their total. `force` replaces a file that
    feelbench did not write.
    """
    if out is None and (resume or not keep):
        raise Error("`resume` and `keep=False` need `out`, a file for the table")
    if executor is not None and threads is not None:
        raise Error("give `threads` or `executor`, not both")
    loaded = load(scenario)
    options = [_as_option(name, values, samples > 0) for name, values in (vary or {}).items()]
    settings = (options, samples, sampling, sample_seed, seeds, as_names(measures))
    plan = _core.Sweep(loaded._spec, *settings)
    rows = _Rows(plan, keep)
    for message in plan.warnings():
        warnings.warn(message, ScenarioWarning, stacklevel=2)
    file = None if out is None else _core.SweepFile(os.fspath(out), plan, force)
    if progress is True:
        progress = sys.stderr.isatty() and _draw_bar

    def take(lines: bytes) -> None:
        if file is not None:
            file.append(lines)
        rows.add(lines)
        if callable(progress):
            progress(rows.done, plan.runs())

    try:
        if file is not None and resume:
            file.resume(threads or 0, rows.add)
        elif file is not None:
            file.start()
        if executor is None:
            plan.run(rows.done, plan.runs(), threads or 0, take)
        else:
            run_on_executor(executor, loaded, settings, plan, rows.done, take)
    except KeyboardInterrupt:
        raise SweepInterrupted(rows.table()) from None
    finally:
        if file is not None:
            file.close()
    return rows.table()
