"""Cheapest routes on grids. Arrays are indexed `[row, column]`, and cells are `(column, row)`."""

import os
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from feelbench import _core
from feelbench.errors import Error

_FARTHEST = 10**9


@dataclass(frozen=True, eq=False)
class Route:
    """A way from one cell to another."""

    cells: NDArray[np.intc]
    """Every cell on the way, both ends included."""
    length: float
    """In cells, a diagonal step counting as the square root of 2."""
    cost: float
    """The sum of each step's length times the cost of the cell that it enters."""


@dataclass(frozen=True, eq=False)
class DistanceField:
    """The way from every cell to its nearest goal."""

    costs: NDArray[np.float64]
    """By row and column; `inf` in walls and where there is no route."""
    steps: NDArray[np.int8]
    """By row and column, what to add to a cell to get the next; zero if there is none."""


def load_ground(path: str | os.PathLike[str]) -> NDArray[np.float64]:
    """The terrain costs of a Moving AI map, a level or a scenario, with `inf` for walls."""
    return _core.load_ground(os.fspath(path))


class Pathfinder:
    """Prepares one grid for any number of searches, which release the GIL. Threads may share it.

    `ground` is a file, or a 2D array of flags (true is open) or of terrain costs (0 and `inf` are
    walls). It is copied. The default `algorithm` is the fastest that is optimal on this grid.
    """

    def __init__(
        self,
        ground: ArrayLike | os.PathLike[str],
        *,
        neighbours: Literal[4, 8] = 8,
        corners: Literal["never", "one_wall", "always"] = "never",
        algorithm: Literal["astar", "jps", "jps+"] | None = None,
    ) -> None:
        if neighbours not in (4, 8):
            raise Error(f"neighbours is 4 or 8, not {neighbours!r}")
        if isinstance(ground, str | os.PathLike):
            ground = load_ground(ground)
        costs = _numbers(ground, "the ground")
        if costs.ndim != 2:
            raise Error(f"the ground must have rows and columns, but has the shape {costs.shape}")
        self._native = _core.Pathfinder(costs, neighbours == 8, corners, algorithm)

    @property
    def algorithm(self) -> str:
        """The search in use."""
        return self._native.algorithm()

    def find(self, start: ArrayLike, goal: ArrayLike) -> Route | None:
        """A cheapest route, or None if walls part the two cells."""
        routes = self.routes(start, goal)
        if len(routes) != 1:
            raise Error("find takes one start and one goal; routes takes many")
        return routes[0]

    def routes(self, starts: ArrayLike, goals: ArrayLike) -> list[Route | None]:
        """A route or None for each pair. Either side may be one cell, which serves all."""
        found = self._native.search(*_pairs(starts, goals), True)
        return [
            Route(cells, float(length), float(cost)) if len(cells) else None
            for length, cost, cells in zip(*found, strict=True)
        ]

    def lengths(self, starts: ArrayLike, goals: ArrayLike) -> NDArray[np.float64]:
        """Only the lengths of `routes`, with `inf` where there is none."""
        return self._native.search(*_pairs(starts, goals), False)[0]

    def costs(self, starts: ArrayLike, goals: ArrayLike) -> NDArray[np.float64]:
        """Only the costs of `routes`, with `inf` where there is none."""
        return self._native.search(*_pairs(starts, goals), False)[1]

    def smooth(self, cells: ArrayLike) -> NDArray[np.intc]:
        """The cells of a route that are left once clear straight lines replace its stretches."""
        return self._native.smooth(_cells(cells, "a route"))

    def distance_field(self, goals: ArrayLike) -> DistanceField:
        """One search that serves any number of agents, each bound for its nearest goal."""
        return DistanceField(*self._native.distance_field(_cells(goals, "goals")))


def _numbers(values: ArrayLike, role: str) -> NDArray[np.float64]:
    try:
        return np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise Error(f"{role} must be an array of numbers: {error}") from None


def _cells(values: ArrayLike, role: str) -> NDArray[np.intc]:
    cells = _numbers(values, role)
    if cells.shape in ((0,), (2,)):
        cells = cells.reshape(-1, 2)
    if cells.ndim != 2 or cells.shape[1] != 2:
        raise Error(f"{role} must be (column, row) pairs, not an array of shape {cells.shape}")
    wrong = (cells != np.floor(cells)) | (np.abs(cells) > _FARTHEST)
    if wrong.any():
        raise Error(f"{cells[wrong][0]:g} in {role} is no column or row")
    return cells.astype(np.intc)


def _pairs(starts: ArrayLike, goals: ArrayLike) -> tuple[NDArray[np.intc], NDArray[np.intc]]:
    first, last = _cells(starts, "starts"), _cells(goals, "goals")
    if len(first) != len(last) and 1 not in (len(first), len(last)):
        raise Error(f"there are {len(first)} starts but {len(last)} goals")
    first, last = np.broadcast_arrays(first, last)
    return first, last
