"""A run as pictures see it: a level, things that move through it, and cameras."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from feelbench.errors import unknown_name
from feelbench.model.run import Run
from feelbench.model.simulation import Simulation
from feelbench.model.trace import Trace, listed_events
from feelbench.pictures import geometry
from feelbench.pictures.geometry import Floats, in_3d

PALETTE = (
    *("#2b6cb0", "#dd6b20", "#2f9e6b", "#c53064", "#805ad5", "#0aa2b8"),
    *("#b7950b", "#8c5a3c", "#e377c2", "#6b8e23", "#4a5568", "#7fb2e5"),
    *("#742a2a", "#1d4044", "#f6ad55", "#44337a"),
)
COLOURS = {
    "solid": "#a9b2bf",
    "one_way": "#c9a66b",
    "trigger": "#f2d04b",
    "camera": "#1a202c",
    "hitboxes": "#e53e3e",
    "hurtboxes": "#38a169",
    "ghost": "#718096",
    "mark": "#4a5568",
}
TERRAIN = {".": "#f7f8fa", "#": COLOURS["solid"], "~": "#bcdcec", "=": "#efe2c0"}

_MOST_ROWS = 20_000
_MOST_SIGHTINGS = 200_000
_NAMED = ("size.", "roll", "body.size.", "body.radius", "body.height")
_GROUNDLESS = ("translate", "grid")
_TEXTS = (".state", ".events", ".hitboxes", ".hurtboxes")
_MATCHED = {
    *("pos.x", "pos.y", "pos.z", "facing", "grounded", "state", "events", "hitboxes", "hurtboxes"),
    *("screen.x", "screen.y", "yaw", "pitch", "error"),
}


@dataclass(frozen=True)
class Shape:
    """A solid or a trigger: the hull of `points`."""

    kind: str
    name: str
    facts: dict[str, Any]
    offsets: Floats | None
    """From where it starts, for each row; None if it stands still."""

    @cached_property
    def points(self) -> Floats:
        if "convex" in self.facts:
            return in_3d(self.facts["convex"])
        return geometry.box_corners(self.facts["box"]["min"], self.facts["box"]["max"])

    def at(self, row: int) -> Floats:
        return self.points if self.offsets is None else self.points + self.offsets[row]


@dataclass(frozen=True)
class Thing:
    """An actor, or a replica of one. Arrays have an entry for each row."""

    name: str
    is_replica: bool
    colour: str
    pos: Floats
    facing: Floats
    state: NDArray[Any]
    bodies: list[Floats]
    """Each distinct body, as points about the feet."""
    body: NDArray[np.intp]
    """Which of `bodies` it has."""

    def at(self, row: int) -> Floats:
        points: Floats = self.pos[row] + self.bodies[self.body[row]]
        return points


@dataclass(frozen=True)
class Camera:
    """Arrays have an entry for each row."""

    name: str
    facts: dict[str, Any]
    eye: Floats
    axes: Floats
    size: Floats
    depth: Floats
    """How far ahead of the eye the view has its `size`."""

    @cached_property
    def corners(self) -> Floats:
        """The view's frame in the world."""
        centre = self.eye + self.axes[:, 2] * self.depth[:, None]
        reach = geometry.UNIT_SQUARE * self.size[:, None] @ self.axes[:, :2]
        return np.asarray(centre[:, None] + reach)

    def to_screen(self, points: Floats, row: int) -> Floats:
        """From -1 to 1 across the view; NaN for a point behind a camera with perspective."""
        return self._flatten((points - self.eye[row]) @ self.axes[row].T, row)

    def sees(self, points: Floats, row: int) -> Floats:
        """The outline on the screen of the hull of `points`."""
        local = (points - self.eye[row]) @ self.axes[row].T
        if "fov" in self.facts:
            local = geometry.in_front(local, near=self.depth[row] / 100)
        return geometry.hull(self._flatten(local, row))

    def _flatten(self, local: Floats, row: int) -> Floats:
        if "fov" in self.facts:
            local = local * self.depth[row] / np.where(local[:, 2:] > 0, local[:, 2:], np.nan)
        return np.asarray(local[:, :2] / (self.size[row] / 2))


class Take:
    """Rows of a run, with the scene that they happen in."""

    def __init__(self, scene: dict[str, Any], trace: Trace, label: str) -> None:
        self.scene = scene
        # A user's variable may have taken the name of a text channel.
        hidden = {name for name in trace if name.endswith(_TEXTS) and trace[name].dtype != object}
        self.trace = Trace({name: trace[name] for name in trace if name not in hidden})
        self.label = label
        self.dims: int = scene["dims"]
        self.unit: str = scene["unit"]
        self.time = trace["time"]

    @staticmethod
    def of_run(run: Run, label: str = "", span: tuple[float, float] | None = None) -> Take:
        """Every frame; or, of a very long or crowded run, every nth."""
        things = len(run.scene["actors"]) + len(run.scene.get("replicas", ()))
        rows = max(2, min(_MOST_ROWS, _MOST_SIGHTINGS // max(things, 1)))
        every = max(1, math.ceil(run.frames / rows))
        trace = run.record(_drawn_channels(run.channels), every)
        return Take(run.scene, trace.between(*span) if span else trace, label)

    @staticmethod
    def of_steps(simulation: Simulation, frames: int) -> Take:
        """Advances the simulation, taking its present row and each that follows."""
        trace = simulation.record(frames, _drawn_channels(simulation.channels))
        return Take(simulation.scene, trace, "")

    @property
    def every(self) -> int:
        """Frames from one row to the next."""
        return int(np.diff(self.trace["frame"][:2]).sum()) or 1

    @cached_property
    def views(self) -> dict[str, Floats]:
        """The projections that suit the scene, the best first."""
        tile = self.scene.get("grid", {}).get("isometric", (2, 1))
        matrices = geometry.view_matrices(self.dims, tile)
        if any(actor["mover"] == "grid" for actor in self.scene["actors"]):
            names = ["top", "isometric"]
        elif self.dims == 2:
            names = ["side"]
        else:
            x, y, z = np.ptp(self.visited, axis=0)
            level = ["side", "front"] if x >= z else ["front", "side"]
            names = [level[0], "top"] if y > min(x, z) else ["top", level[0]]
            names += [level[1], "isometric"]
        return {name: matrices[name] for name in names}

    def view(self, name: str) -> Floats:
        matrices = geometry.view_matrices(self.dims) | self.views
        if name not in matrices:
            raise unknown_name(f"{self.dims}D view", name, matrices)
        return matrices[name]

    @cached_property
    def visited(self) -> Floats:
        """Every position that anything took."""
        return np.concatenate([thing.pos for thing in self.things] or [np.zeros((1, 3))])

    @cached_property
    def shapes(self) -> list[Shape]:
        solids = self.scene.get("solids", ())
        entries = [("one_way" if entry["one_way"] else "solid", entry) for entry in solids]
        entries += [("trigger", entry) for entry in self.scene.get("triggers", ())]
        return [
            Shape(
                kind,
                entry.get("name", ""),
                entry,
                _track_offsets(entry["track"], self.time) if "track" in entry else None,
            )
            for kind, entry in entries
        ]

    @cached_property
    def marks(self) -> list[tuple[str, Floats]]:
        """Named points: markers, and things to interact with. Those in one place share a label."""
        names: dict[tuple[float, ...], dict[str, None]] = {}
        for entry in (*self.scene.get("sites", ()), *self.scene["markers"]):
            names.setdefault(tuple(entry["position"]), {})[entry["name"]] = None
        return [(", ".join(each), in_3d(position)) for position, each in names.items()]

    @cached_property
    def grid_frame(self) -> Floats | None:
        """The grid's top left corner, and the vectors of one column and of one row."""
        if not (grid := self.scene.get("grid")):
            return None
        # A slope's cell is a wall to the grid, and drawing that would hide the slope.
        on_grid = any(actor["mover"] == "grid" for actor in self.scene["actors"])
        if not on_grid and any("convex" in solid for solid in self.scene["solids"]):
            return None
        width, height = grid["cell_size"]
        across, up = np.eye(3)[[0, self.dims - 1]] * [[width], [height]]
        return np.array([in_3d(grid["origin"]) + up * len(grid["rows"]), across, -up])

    @cached_property
    def things(self) -> list[Thing]:
        """Actors, then replicas."""
        actors = {actor["name"]: actor for actor in self.scene["actors"]}
        pairs = [(name, name) for name in actors]
        pairs += [(entry["name"], entry["actor"]) for entry in self.scene.get("replicas", ())]
        return [
            Thing(
                name,
                name != actor,
                PALETTE[index % len(PALETTE)],
                in_3d(self.trace[f"{name}.pos"]),
                self._column(f"{name}.facing", 0.0),
                self._states(actors[actor]) if name == actor else self._column("", ""),
                *self._bodies(actor),
            )
            for index, (name, actor) in enumerate(pairs)
        ]

    @cached_property
    def actors(self) -> list[Thing]:
        return [thing for thing in self.things if not thing.is_replica]

    def thing(self, name: str) -> Thing:
        for thing in self.things:
            if thing.name == name:
                return thing
        raise unknown_name("actor or replica", name, (thing.name for thing in self.things))

    @cached_property
    def cameras(self) -> list[Camera]:
        return [self._camera(facts) for facts in self.scene.get("cameras", ())]

    def boxes(self, thing: Thing, kind: str, row: int) -> list[Floats]:
        """The corners of its "hitboxes" or "hurtboxes"."""
        name = f"{thing.name}.{kind}"
        return geometry.turned_boxes(self.trace[name][row], self.dims) if name in self.trace else []

    def _column(self, name: str, absent: float | str) -> NDArray[Any]:
        if name in self.trace:
            return self.trace[name]
        return np.full(len(self.trace), absent, object if isinstance(absent, str) else float)

    def _states(self, actor: dict[str, Any]) -> NDArray[Any]:
        """A machine with no states is shown by whether it stands on the ground."""
        state = self._column(f"{actor['name']}.state", "")
        grounded = self._column(f"{actor['name']}.grounded", 0.0)
        can_land = grounded.any() if actor["recorded"] else actor["mover"] not in _GROUNDLESS
        if any(state) or not can_land:
            return state
        return np.where(grounded != 0, "on the ground", "in the air").astype(object)

    def _bodies(self, actor: str) -> tuple[list[Floats], NDArray[np.intp]]:
        body = f"{actor}.body"
        if rounded := f"{body}.radius" in self.trace:
            sizes = np.column_stack(
                [2 * self.trace[f"{body}.radius"], self.trace[f"{body}.height"]]
            )
        elif f"{body}.size.x" in self.trace:
            sizes = self.trace[f"{body}.size"]
        else:
            return [np.zeros((1, 3))], np.zeros(len(self.trace), np.intp)
        distinct, which = np.unique(sizes, axis=0, return_inverse=True)
        return [geometry.body_points(size, rounded, self.dims) for size in distinct], which.ravel()

    def _camera(self, facts: dict[str, Any]) -> Camera:
        name = facts["name"]
        angles = (self._column(f"{name}.{angle}", 0.0) for angle in ("yaw", "pitch", "roll"))
        axes = geometry.camera_axes(*angles)
        eye, size = in_3d(self.trace[f"{name}.pos"]), self.trace[f"{name}.size"]
        if "fov" in facts:
            depth = size[:, 1] / 2 / math.tan(math.radians(facts["fov"] / 2))
        else:
            target = in_3d(self.trace[f"{facts['follow'][0]}.pos"])
            depth = ((target - eye) * axes[:, 2]).sum(axis=1)
        return Camera(name, facts, eye, axes, size, depth)


def _track_offsets(track: dict[str, Any], time: Floats) -> Floats:
    legs = track["legs"]
    begins, start, velocity = (
        np.array([leg[key] for leg in legs]) for key in ("begins", "from", "velocity")
    )
    time = time % track["period"] if track["period"] else time
    leg = np.searchsorted(begins, time, side="right") - 1
    return in_3d(start[leg] + velocity[leg] * (time - begins[leg])[:, None])


def _drawn_channels(channels: list[str]) -> list[str]:
    """Patterns for `record`. What a trace usually leaves out has to be named in full."""
    patterns = {"time": None}
    for channel in channels:
        part = channel.partition(".")[2]
        if part.startswith(_NAMED):
            patterns[channel] = None
        elif part in _MATCHED:
            patterns[f"*.{part}"] = None
    return list(patterns)


def taken_events(text: str) -> list[str]:
    """Of one row of an `events` channel, those that were not ignored."""
    return [word for word in listed_events(text) if not word.startswith("ignored:")]


def state_colours(*takes: Take) -> dict[str, str]:
    """A colour for each state, in the order in which they first appear."""
    states = dict.fromkeys(s for take in takes for thing in take.actors for s in thing.state if s)
    return {state: PALETTE[index % len(PALETTE)] for index, state in enumerate(states)}
