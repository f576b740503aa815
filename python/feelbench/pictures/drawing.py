"""A run's draw lists, read from the JSON that the library writes. web/drawing.js types that."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from feelbench import _core
from feelbench.errors import Named
from feelbench.model.run import Run
from feelbench.model.trace import Trace
from feelbench.pictures.colours import nth_colour

Floats: TypeAlias = NDArray[np.float64]

SOLID_ROLES = ("solid", "one_way", "trigger")


@dataclass(frozen=True)
class Geom:
    """The convex hull of `points`. Those have three parts, also in 2D."""

    role: str
    name: str
    position: Floats
    shape: Floats

    @property
    def points(self) -> Floats:
        return self.position + self.shape


@dataclass(frozen=True)
class Trajectory:
    """An actor, a replica or a camera through the run. Arrays have an entry for each row."""

    role: str
    name: str
    colour: str
    pos: Floats
    state: NDArray[Any]
    shapes: Sequence[Floats]

    def at(self, row: int) -> Geom:
        return Geom(self.role, self.name, self.pos[row], self.shapes[row])


@dataclass(frozen=True)
class Terrain:
    axes: Floats
    """The top left corner, and the vectors of one column and of one row."""
    rows: list[str]


class Drawing:
    """A level and some frames; with `span`, only those between two times."""

    def __init__(self, packed: dict[str, Any], span: tuple[float, float] | None = None) -> None:
        times = Trace({"time": [time for _, time, _ in packed["frames"]]})
        self.time: Floats = (times.between(*span) if span else times)["time"]
        first = np.searchsorted(times["time"], self.time[0])
        self._rows = [geoms for _, _, geoms in packed["frames"][first : first + len(self.time)]]
        self._labels: list[list[str]] = packed["labels"]
        self._shapes = [np.array(shape["points"], float) for shape in packed["shapes"]]
        self.dims: int = packed["dims"]
        self.unit: str = packed["unit"]
        views = ((name, _core.Projection(*axes)) for name, axes in packed["views"].items())
        self.views = Named(f"{self.dims}D view", views)
        self.usual_views: list[str] = packed["usual_views"]
        """Those that suit the run, the best first."""
        self.level = [self._unpack(geom) for geom in packed["level"]]
        """All that never moves."""
        self.terrain: Terrain | None = None
        if terrain := packed["terrain"]:
            axes = np.array([terrain["corner"], terrain["across"], terrain["down"]], float)
            self.terrain = Terrain(axes, terrain["rows"])
        self.actors = self._trajectories("actor")
        self.replicas = self._trajectories("replica", first_colour=len(self.actors))
        self.bodies = self.actors + self.replicas
        self.cameras = self._trajectories("camera")
        self.by_name = Named(
            "actor, replica or camera", ((each.name, each) for each in self.bodies + self.cameras)
        )

    def geoms(self, row: int, *roles: str) -> list[Geom]:
        """Those of a row that have one of the roles."""
        return [self._unpack(geom) for geom in self._rows[row] if self._labels[geom[0]][0] in roles]

    def shapes_of(self, body: Trajectory, row: int) -> list[Geom]:
        """All the shapes of a body, in one row."""
        parts = self.geoms(row, "body_part")
        return [body.at(row), *(part for part in parts if part.name == body.name)]

    @cached_property
    def visited(self) -> Floats:
        """Every position that a body took."""
        return np.concatenate([body.pos for body in self.bodies] or [np.zeros((1, 3))])

    def _unpack(self, packed: list[Any]) -> Geom:
        role, name = self._labels[packed[0]]
        return Geom(role, name, np.array(packed[2:5], float), self._shapes[packed[1]])

    def _trajectories(self, role: str, first_colour: int = 0) -> list[Trajectory]:
        by_label: dict[int, list[list[Any]]] = {
            index: [] for index, label in enumerate(self._labels) if label[0] == role
        }
        for geom in (geom for row in self._rows for geom in row if geom[0] in by_label):
            by_label[geom[0]].append(geom)
        return [
            Trajectory(
                role,
                self._labels[label][1],
                nth_colour(index),
                np.array([geom[2:5] for geom in geoms], float),
                np.array([geom[6] if role == "actor" else "" for geom in geoms], object),
                [self._shapes[geom[1]] for geom in geoms],
            )
            for index, (label, geoms) in enumerate(by_label.items(), first_colour)
        ]


class RunDrawing(Drawing):
    """Of a run, which can also be asked for its channels."""

    def __init__(self, run: Run, label: str = "", span: tuple[float, float] | None = None) -> None:
        self.run, self.label, self.every = run, label, run.drawing_stride
        super().__init__(json.loads(run.draw(self.every)), span)

    def record(self, channels: Sequence[str]) -> Trace:
        """Channels of the run, over the same time."""
        return self.run.record(["time", *channels], self.every).between(*self.time[[0, -1]])


def state_colours(*drawings: Drawing) -> dict[str, str]:
    """A colour for each state, in the order in which they first appear."""
    states = dict.fromkeys(s for each in drawings for a in each.actors for s in a.state if s)
    return {state: nth_colour(index) for index, state in enumerate(states)}
