"""A run's rows as NumPy columns, and their way to and from tables and files."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from feelbench import _core
from feelbench.errors import Error, require, unknown_name

if TYPE_CHECKING:
    import pandas
    import pyarrow

FORMATS = (".csv", ".jsonl", ".parquet", ".arrow", ".feather")


def as_names(names: str | Sequence[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _column(name: str, values: ArrayLike) -> NDArray[Any]:
    array = np.asarray(values)
    if array.ndim != 1:
        raise Error(f"the column '{name}' must be a plain list of values")
    if array.dtype.kind in "OUT":
        array = array.astype(object, copy=False)
    else:
        whole = name == "frame" and np.array_equal(array, np.floor(array))
        array = array.astype(np.int64 if whole else np.float64, copy=False)
    view = array.view()
    view.flags.writeable = False
    return view


def listed_events(text: str) -> list[str]:
    """Of one row of an `events` channel, the words that stand for events, ignored or not."""
    return [word for word in text.split() if not word.startswith(("unseen:", "..."))]


def spans(values: NDArray[Any]) -> list[tuple[int, int]]:
    """Each stretch of equal values, as its first row and the row after its last."""
    edges = [0, *(np.flatnonzero(values[1:] != values[:-1]) + 1).tolist(), len(values)]
    return list(pairwise(edges)) if len(values) else []


class Trace:
    """Columns of equal length, by channel name. `len` counts rows, and iterating gives names.

    Numbers are read-only views of the memory that the run wrote. Texts are arrays of `str`.
    """

    def __init__(self, columns: Mapping[str, ArrayLike]) -> None:
        self._columns = {name: _column(name, values) for name, values in columns.items()}
        if len({len(column) for column in self._columns.values()}) > 1:
            raise Error("a trace's columns must all have the same length")

    @property
    def channels(self) -> list[str]:
        return list(self._columns)

    def __getitem__(self, channel: str) -> NDArray[Any]:
        """One column; or a copy of a vector ("hero.pos"), with a row for each frame."""
        if channel in self._columns:
            return self._columns[channel]
        parts = [self._columns[name] for axis in "xyz" if (name := f"{channel}.{axis}") in self]
        if not parts:
            raise unknown_name("channel", channel, self._columns)
        return np.column_stack(parts)

    def __contains__(self, channel: object) -> bool:
        return channel in self._columns

    def __iter__(self) -> Iterator[str]:
        return iter(self._columns)

    def __len__(self) -> int:
        return len(next(iter(self._columns.values()), ()))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Trace):
            return NotImplemented
        return self.channels == other.channels and all(
            np.array_equal(
                column, other[name], equal_nan=object not in (column.dtype, other[name].dtype)
            )
            for name, column in self._columns.items()
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return Trace, (self._columns,)

    def __repr__(self) -> str:
        return f"<Trace: {len(self)} rows of {len(self._columns)} channels>"

    def keys(self) -> list[str]:
        """The channels, so that `dict(trace)` works."""
        return self.channels

    def between(self, start: float, end: float) -> Trace:
        """The rows whose time, in seconds, is from `start` to `end`."""
        time = self["time"]
        kept = (time >= start - 1e-9) & (time <= end + 1e-9)
        if not kept.any():
            raise Error(f"the trace has no row from {start:g} to {end:g} s")
        return Trace({name: column[kept] for name, column in self._columns.items()})

    def to_numpy(self) -> NDArray[Any]:
        """A copy as one structured array, with a field for each channel."""
        table = np.empty(len(self), [(name, self[name].dtype) for name in self])
        for name in self:
            table[name] = self[name]
        return table

    def to_pandas(self) -> pandas.DataFrame:
        return require("pandas", "a data frame").DataFrame(self._columns)

    def to_arrow(self) -> pyarrow.Table:
        return require("pyarrow", "an Arrow table").table(self._columns)

    def to_parquet(self, path: str | os.PathLike[str]) -> None:
        self._write_with_arrow(path, require("pyarrow.parquet", "a Parquet file").write_table)

    @staticmethod
    def from_pandas(frame: pandas.DataFrame) -> Trace:
        """Missing texts, as pandas makes of empty CSV cells, are empty again."""
        columns = {}
        for name, column in frame.items():
            is_text = column.dtype.kind == "O" or column.isna().all()
            columns[str(name)] = column.astype(object).fillna("") if is_text else column
        return Trace(columns)

    @staticmethod
    def from_arrow(table: pyarrow.Table) -> Trace:
        return Trace({name: table[name].to_numpy() for name in table.column_names})

    def save(self, path: str | os.PathLike[str], *, force: bool = False) -> None:
        """Writes .csv, .jsonl, .parquet or .arrow. Only `force` replaces a recording."""
        suffix = _format_of(path)
        _core.check_may_replace(os.fspath(path), force)
        if suffix == ".csv":
            _core.write_csv(os.fspath(path), self._columns)
        elif suffix == ".jsonl":
            self._write_json_lines(os.fspath(path))
        elif suffix == ".parquet":
            self.to_parquet(path)
        else:
            self._write_with_arrow(path, require("pyarrow.feather", "an Arrow file").write_feather)

    def states(self) -> pandas.DataFrame:
        """A row for each stay in a state: actor, state, frame, time, frames and duration.

        The last stay lasts until the trace's last row.
        """
        frame, time, last = self["frame"], self["time"], len(self) - 1
        rows = [
            (
                actor,
                column[begin],
                frame[begin],
                time[begin],
                frame[end] - frame[begin],
                time[end] - time[begin],
            )
            for actor, column in self._owned("state")
            for begin, end in ((begin, min(end, last)) for begin, end in spans(column))
            if column[begin]
        ]
        return _tidy(rows, ["actor", "state", "frame", "time", "frames", "duration"])

    def events(self) -> pandas.DataFrame:
        """A row for each event: actor, event, frame, time, and whether every state ignored it."""
        frame, time = self["frame"], self["time"]
        rows = [
            (
                actor,
                word.removeprefix("ignored:"),
                frame[row],
                time[row],
                word.startswith("ignored:"),
            )
            for actor, column in self._owned("events")
            for row in np.flatnonzero(column != "")
            for word in listed_events(column[row])
        ]
        return _tidy(rows, ["actor", "event", "frame", "time", "ignored"])

    def _owned(self, channel: str) -> Iterator[tuple[str, NDArray[Any]]]:
        for name, column in self._columns.items():
            owner, _, rest = name.partition(".")
            if rest == channel and column.dtype == object:
                yield owner, column

    def _write_json_lines(self, path: str) -> None:
        rows = zip(*(column.tolist() for column in self._columns.values()), strict=True)
        objects = (dict(zip(self, row, strict=True)) for row in rows)
        try:
            text = "".join(json.dumps(each, allow_nan=False) + "\n" for each in objects)
        except ValueError:
            raise Error(f"{path}: JSON cannot hold NaN or infinity; save it as .parquet") from None
        _core.write_file(path, text)

    def _write_with_arrow(self, path: str | os.PathLike[str], write: Any) -> None:
        sink = require("pyarrow", "an Arrow table").BufferOutputStream()
        write(self.to_arrow(), sink)
        _core.write_file(os.fspath(path), sink.getvalue().to_pybytes())


def _tidy(rows: Sequence[tuple[Any, ...]], columns: list[str]) -> pandas.DataFrame:
    table = require("pandas", "a data frame").DataFrame(rows, columns=columns)
    return table.sort_values("frame", kind="stable", ignore_index=True)


def _format_of(path: str | os.PathLike[str]) -> str:
    suffix = Path(path).suffix.lower()
    if suffix not in FORMATS:
        raise Error(f"{os.fspath(path)}: a trace's name must end in one of {', '.join(FORMATS)}")
    return suffix


def read_trace(path: str | os.PathLike[str]) -> Trace:
    """Reads a trace that `Trace.save` or the command line wrote, bit for bit."""
    suffix, name = _format_of(path), os.fspath(path)
    if suffix in (".csv", ".jsonl"):
        return Trace(_core.read_trace(name))
    reader = require("pyarrow.parquet" if suffix == ".parquet" else "pyarrow.feather", name)
    try:
        with open(name, "rb") as file:
            table = reader.read_table(file)
    except (OSError, ValueError) as error:
        raise Error(f"cannot read {name}: {getattr(error, 'strerror', None) or error}") from None
    return Trace.from_arrow(table)
