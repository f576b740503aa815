"""What a controller asks of its engine, and what both engines are told of the actor."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, ClassVar

from feelbench.exporting.program import Program
from feelbench.exporting.source import Source
from feelbench.exporting.syntax import Lines
from feelbench.exporting.terms import Term

_KEYS = {"jump": "Space", "sprint": "Shift", "dash": "X", "attack": "Z", "crouch": "C"}
_SPARE_KEYS = "EQRFVBGTHYNUMOP1234567890"
# A body that moves by whole pixels is this many short on each side, so that to touch a wall is
# not to be stopped by it.
_PIXEL_INSET = 0.125
# In metres: how far above a floor the `unreal` mover rests.
_UNREAL_GAP = 0.0215
METRES = {"m": 1.0, "cm": 0.01, "px": 1 / 16}


@dataclass(frozen=True)
class Shape:
    """In the scenario's units. `lift` is the height of its bottom above the actor's position."""

    is_round: bool
    size: tuple[float, ...]
    lift: float = 0

    def inset(self, by: float) -> Shape:
        return Shape(self.is_round, tuple(each - 2 * by for each in self.size), self.lift + by)

    @property
    def centre(self) -> float:
        return self.lift + self.size[1] / 2


@dataclass(frozen=True)
class Subject:
    """The actor that is exported."""

    source: Source
    class_name: str
    # The engine's units in one of the scenario's.
    scale: float
    # Whether its machine says that it is made for one frame rate.
    counts_frames: bool
    # Its mover, as the scenario has it.
    written_mover: Mapping[str, Any]
    # The length of a step, if its clock gives one that is not 1 / hz.
    dt: float | None

    @property
    def cell_size(self) -> float:
        return self.source["cell_size"]

    @property
    def gravity(self) -> float:
        """For a mover that applies it by itself."""
        return (self.setting("gravity") - self.setting("gravity_z")) * self.setting("gravity_scale")

    @property
    def dims(self) -> int:
        return self.source["dims"]

    @property
    def mover(self) -> str:
        return self.source["mover"]

    def setting(self, name: str, usual: float = 0) -> float:
        """One of its mover's."""
        if values := self.source["channels"].get(f"mover.{name}"):
            return values[0]
        return self.source["settings"].get(f"actors.{self.source['actor']}.mover.{name}", usual)

    @property
    def shape(self) -> Shape:
        channels = self.source["channels"]
        if self.mover == "grid":
            side = 0.75 * self.cell_size
            return Shape(False, (side,) * self.dims, -side / 2 if self.dims == 2 else side / 6)
        if "body.size" in channels:
            shape = Shape(False, tuple(channels["body.size"]))
        elif "body.radius" in channels:
            width = 2 * channels["body.radius"][0]
            shape = Shape(True, (width, max(width, channels["body.height"][0]), width)[: self.dims])
        else:
            shape = Shape(False, ({"m": 1, "cm": 100, "px": 16}[self.source["unit"]],) * self.dims)
        if self.mover == "unreal":
            return replace(shape, lift=-_UNREAL_GAP / METRES[self.source["unit"]])
        return (
            shape.inset(_PIXEL_INSET * self.setting("pixel_size", 1))
            if self.mover == "pixel"
            else shape
        )

    @property
    def steepest_floor(self) -> float:
        """In degrees. Each mover has its own name for it."""
        names = ("slope_limit", "walkable_floor_angle", "floor_max_angle")
        return next(filter(None, map(self.setting, names)), 45)

    @property
    def is_moved_by_hand(self) -> bool:
        """Whether the script sets its position, and the engine's body never slides."""
        return self.mover in ("translate", "pixel", "grid")

    @property
    def is_floating(self) -> bool:
        """Whether all that it meets is a wall, as when it is seen from above."""
        if self.mover == "godot":
            return self.setting("motion_mode") != 0
        return self.dims == 2 and self.setting("slope_limit") >= 90


def identifiers_in(parts: Mapping[str, str]) -> set[str]:
    """Those that the parts declare or use by themselves."""
    code = re.sub(r'(#|//).*|"[^"]*"', "", "\n".join(parts.values()))
    return set(re.findall(r"(?<![.$\w])[A-Za-z_]\w*", code))


class Engine(ABC):
    """`parts` are functions in the engine's language, by name. `$word` in one stands for what
    `words` gives.
    """

    parts: ClassVar[Mapping[str, str]]
    title: ClassVar[str]

    def __init__(self, program: Program, subject: Subject) -> None:
        self.program, self.subject = program, subject
        self.syntax, self.a = program.syntax, program.algebra
        self.vector = f"vec{subject.dims}"
        self.zero = self.a.literal([0] * subject.dims)
        self.words: dict[str, Callable[[], str]] = {
            "D": lambda: f"{subject.dims}D",
            "Vector": lambda: f"Vector{subject.dims}",
            "dt": lambda: program.own("dt").text,
            "slack": lambda: program.slack().text,
            "pos": lambda: self.position().text,
            "vel": lambda: self.velocity().text,
            "send": lambda: program.name("command", "own send", "send"),
            "to_engine": lambda: self._scaling("*"),
            "from_engine": lambda: self._scaling("/"),
        }
        for name in ("grounded", "on_wall", "on_ceiling", "floor_normal", "wall_normal"):
            self.words[name] = lambda name=name: self.kept_contact(name).text  # type: ignore[misc]
        self._keys: dict[str, str] = {}

    def _scaling(self, operator: str) -> str:
        if self.subject.scale == 1:
            return ""
        meaning = f"The values here are in {self.subject.source['unit']}, and this converts them."
        return (
            f" {operator} {self.program.constant('unit length', self.subject.scale, meaning).text}"
        )

    def fill(self, text: str) -> str:
        return re.sub(
            r"\$(?:\{(\w+)\}|(\w+))", lambda found: self.words[found[1] or found[2]](), text
        )

    def lines(self, text: str) -> Lines:
        return self.fill(text.strip("\n")).split("\n")

    def part(self, name: str) -> str:
        """Adds the part, and gives the name of its function."""
        self.program.paste(self.fill(self.parts[name]))
        return self.syntax.name("method", name.partition(",")[0])

    def key_for(self, name: str) -> str:
        if name not in self._keys:
            spare = (each for each in _SPARE_KEYS if each not in self._keys.values())
            self._keys[name] = _KEYS.get(name) or next(spare, "P")
        return self._keys[name]

    def timed(self, step: Lines, engines_dt: str) -> Lines:
        """The lines of a step, after one that notes its length if they need it."""
        if not self.program.has("own dt"):
            return step
        own = self.subject.dt
        return (
            self.syntax.assign(
                self.program.own("dt").text, self.syntax.number(own) if own else engines_dt
            )
            + step
        )

    def position(self) -> Term:
        return self.program.own("pos", self.zero)

    def kept_contact(self, name: str) -> Term:
        initial = self.zero if name.endswith("normal") else self.a.flag(False)
        return self.program.own(name, initial, "public")

    def contact(self, name: str) -> Term:
        return self.kept_contact(name)

    def velocity(self) -> Term:
        return self.program.own("vel", self.zero)

    @property
    @abstractmethod
    def shape(self) -> Shape:
        """The collider's, which allows for the gap that the mover keeps."""

    @abstractmethod
    def has_mover(self) -> bool:
        """Whether the engine's own body does what the scenario's mover does."""

    @abstractmethod
    def axis(self, name: str, size: int) -> Term:
        """A stick, or a number from -1 to 1."""

    @abstractmethod
    def button(self, name: str, question: str) -> Term:
        """Whether it is "held", or has just been "pressed" or "released"."""

    @abstractmethod
    def read_input(self) -> Lines: ...
    @abstractmethod
    def read_position(self) -> Lines: ...
    @abstractmethod
    def write_position(self) -> Lines: ...

    @abstractmethod
    def slide(self) -> Lines:
        """Moves the body by its velocity, and notes its contacts."""

    @abstractmethod
    def ignoring(self, tag: str) -> Term | None:
        """The flag with which a script passes through solids of that tag."""

    @abstractmethod
    def write_class(self, start: Lines, step: Lines, after_physics: Lines) -> str: ...

    @abstractmethod
    def camera_aliases(self) -> dict[str, Callable[[], Term]]:
        """For a camera's class: `target`, `target_facing` and `target_grounded`."""

    @abstractmethod
    def write_camera(self, start: Lines, step: Lines, eye: Term) -> str: ...
