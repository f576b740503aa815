"""What a sweep gives."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from feelbench import _core
from feelbench.errors import Error, Named, require

if TYPE_CHECKING:
    import pandas


def _as_array(values: Any) -> NDArray[Any]:
    if isinstance(values, np.ndarray):
        return values
    if all(type(value) in (int, float) for value in values):
        return np.array(values, dtype=np.float64)
    return np.fromiter(values, dtype=object, count=len(values))


class SweepTable:
    """A row for each run, as NumPy columns: the varied values, the measures, `passed` and `error`.

    `table[name]` is a column and `table[n]` a row. `len` counts rows, and iterating gives names.
    A measure is NaN where it never happened or the run failed; `error` is otherwise empty.
    """

    def __init__(self, columns: Mapping[str, Any], varied: Sequence[str]) -> None:
        self._columns = Named("column", ((name, _as_array(c)) for name, c in columns.items()))
        self.varied = list(varied)

    @property
    def columns(self) -> list[str]:
        return list(self._columns)

    def keys(self) -> list[str]:
        """The columns, so that `dict(table)` works."""
        return self.columns

    def __getitem__(self, key: str | int) -> Any:
        if isinstance(key, str):
            return self._columns[key]
        return {name: column.item(key) for name, column in self._columns.items()}

    def __contains__(self, name: object) -> bool:
        return name in self._columns

    def __iter__(self) -> Iterator[str]:
        return iter(self._columns)

    def __len__(self) -> int:
        return len(self[self.varied[0]])

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, SweepTable):
            return NotImplemented
        return self.columns == other.columns and all(
            np.array_equal(
                column, other[name], equal_nan=column.dtype == other[name].dtype == float
            )
            for name, column in self._columns.items()
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return SweepTable, (dict(self._columns), self.varied)

    def __repr__(self) -> str:
        return f"<SweepTable: {len(self)} rows over {', '.join(self.varied)}>"

    def summary(
        self, baseline: str | Mapping[str, Any] | None = None, confidence: float = 0.95
    ) -> SweepTable:
        """Each measure over the seeds, with a row for each combination of the other values.

        A row has the `mean`, `sd` and the confidence interval `low` to `high` of the `n` runs in
        which the measure happened, and the same of its `difference`, seed by seed, from the
        `baseline`. That is {NAME: VALUE} of a varied name, or the name of an actor, camera or
        replica. By default it is the first of the methods that were varied.
        """
        if isinstance(baseline, Mapping):
            if len(baseline) != 1:
                raise Error("the baseline is one varied name and its value")
            ((name, value),) = baseline.items()
            baseline = f"{name}={json.dumps(_core.plain({name: value}, 'baseline')[name])}"
        measures = self.columns[len(self.varied) : -2]
        values = list(zip(*(self[name].tolist() for name in self.varied), strict=True))
        measured = np.array([self[name] for name in measures] if "seed" in self.varied else [])
        names, rows = _core.summarise(
            self.varied, values, measures, measured.T, confidence, baseline or ""
        )
        cells = [
            [np.nan if row[at] is None else row[at] for row in rows] for at in range(len(names))
        ]
        return SweepTable(dict(zip(names, cells, strict=True)), names[: len(self.varied)])

    def rows(self) -> Iterator[dict[str, Any]]:
        return (self[row] for row in range(len(self)))

    def to_pandas(self) -> pandas.DataFrame:
        return require("pandas", "a data frame").DataFrame(dict(self._columns))
