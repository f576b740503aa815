"""A whole game as it is being translated.

Each function is translated once for each object that runs it, on the hope that what it reads never
changes. Whenever a cell turns out to hold more, its readers are translated again, until none does.
"""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from feelbench.importing import syntax, terms
from feelbench.importing.objects import Closure, Heap, Object, Signal
from feelbench.importing.steps import Routine
from feelbench.importing.terms import Place, Var
from feelbench.importing.values import (
    KINDS,
    NULL,
    Cell,
    Value,
    Watched,
    of_atom,
    of_numbers,
    of_term,
)

Phase = Literal["construct", "start", "play"]
"""Initializers and `_init`; the rest of start-up; the frames."""

MOST_TRANSLATIONS = 200_000


@dataclass(frozen=True)
class Frame:
    """Where a piece of GDScript stands, and the names that it sees."""

    owner: Value
    script: Object | None = None
    """The one that holds the code. None in the engine's stand-in."""
    file: str = ""
    """Empty in the engine's stand-in."""
    function: syntax.Function | None = None
    names: dict[str, Cell | Value] = field(default_factory=dict)
    closure: Closure | None = None


class Instance(Watched):
    """One routine of the twin."""

    def __init__(self, name: str, place: Place, phase: Phase, build: Callable[[Any], Any]) -> None:
        super().__init__()
        self.routine = Routine(name, place)
        self.phase = phase
        self.build = build
        """Given a writer, it writes the routine's body."""
        self.arguments: list[Cell] = []
        self.result = Cell("result", "local")
        self.is_begun = False
        self.origin = self
        """For the rest of a function after an `await`, the function."""
        self.sites: tuple[Hashable, ...] = ()
        """The calls that led to it, if it waits."""
        self.made: dict[Hashable, Any] = {}
        """Its cells and objects, by the place in its code that makes them."""


@dataclass(eq=False)
class Connection:
    callable: Value
    is_on: Cell
    flags: int


@dataclass(eq=False)
class Waiter:
    """An `await`, and how many calls stand at it."""

    count: Cell
    resume: Callable[[Any, Value], None]
    """Given a writer and the signal's value, it writes the call of what follows."""


class Listeners(Watched):
    def __init__(self) -> None:
        super().__init__()
        self.connections: dict[Hashable, Connection] = {}
        self.waiters: dict[Hashable, Waiter] = {}


class Registry(Watched):
    """Things that the engine's loop must visit."""

    def __init__(self) -> None:
        super().__init__()
        self.entries: dict[Hashable, Any] = {}


class Parameter:
    """One of the game's tunable values, as the library describes it."""

    def __init__(self, described: Mapping[str, Any]) -> None:
        self.described = described
        self.name: str = described["name"]
        self.value: float = described["value"]
        self.place = Place(described["file"], described["line"])
        self.var = Var(self.name, 1, "parameter", place=self.place)

    @property
    def is_set_by_scene(self) -> bool:
        return not self.described["in_script"]


class Program:
    def __init__(
        self,
        heap: Heap,
        write: Callable[[Program, Instance], None],
        derived: frozenset[Hashable] | None,
    ) -> None:
        """`derived` has the cells that start-up works out again; None to find which those are."""
        self.heap = heap
        self.derived = derived
        self._write = write
        self.instances: dict[Hashable, Instance] = {}
        self.signals = Registry()
        self.deferred = Registry()
        self.made = Registry()
        """Objects that scripts make, such as timers and tweens."""
        self.natives: dict[str, Var] = {}
        self.claimed: set[Object] = set()
        """The snapshot's objects for which a `new()` of start-up has been found."""
        self.constant_calls: dict[Hashable, tuple[Value, dict[Watched, int]]] = {}
        """The stand-in's calls that came to a constant, and the versions that that rests on."""
        self.singletons: dict[str, Object] = {}
        self.cells: list[Cell] = []
        self.lines: dict[Place, None] = {}
        """The game's statements that do anything in play."""
        self.is_settled = False
        """Once it is, a value that is still not known never will be."""
        self.hopeful = Watched()
        """Its readers have passed over such a value."""
        self._waiting: deque[Instance] = deque()
        self._queued: set[Instance] = set()
        self._translations = 0
        self.parameters = [Parameter(each) for each in heap.anatomy["parameters"]]
        self._bound: dict[tuple[Object, str], dict[int, Parameter]] = {}
        for parameter in self.parameters:
            self._bind(parameter)

    def _bind(self, parameter: Parameter) -> None:
        member = parameter.described["member"]
        for name in parameter.described["holders"]:
            holder = self.heap.objects[self.heap.anatomy["holders"][name]]
            shared = (each for each in holder.scripts() if member in each.data["constants"])
            parts = self._bound.setdefault((next(shared, holder), member), {})
            parts[parameter.described["part"]] = parameter

    def parameters_of(self, holder: Object, name: str) -> Mapping[int, Parameter]:
        """By the part of the value that each gives."""
        return self._bound.get((holder, name), {})

    def native(self, name: str, size: int = 1) -> Var:
        return self.natives.setdefault(name, Var(name, size, "native"))

    def listeners(self, signal: Signal) -> Listeners:
        if signal not in self.signals.entries:
            listeners = self.signals.entries[signal] = Listeners()
            self.changed(self.signals)
            for index, (name, target, flags) in enumerate(
                signal.source.data.get("connections", ())
            ):
                if name == signal.name and target is not None and target[0] == "method":
                    is_on = self.new_cell(f"{name}_is_connected", of_term("bool", terms.TRUE))
                    is_on.in_snapshot = True
                    called = self.heap.decode(target, Place("", 0))
                    key = index if called.atom.bound else called.atom
                    listeners.connections[key] = Connection(called, is_on, flags)
        found: Listeners = self.signals.entries[signal]
        return found

    def new_cell(self, name: str, initial: Value | None = None, place: Place | None = None) -> Cell:
        """One that is kept between frames."""
        cell = Cell(name, "kept", place)
        self.cells.append(cell)
        if initial is not None:
            cell.initial = [initial]
            cell.widen(initial)
        return cell

    def snapshot_cell(
        self, holder: Object, name: str, title: str, encoded: Any, place: Place
    ) -> Cell:
        """It starts as the engine had it, or at the parameter that gives that value."""
        key = (holder.key, name)
        value = self.heap.decode(encoded, place)
        if value.kind in ("int", "float") and holder.is_script:
            value = of_term(value.kind, replace(value.term, label=name))
        parameters = self.parameters_of(holder, name)
        if parameters and value.kinds:
            value = self._with_parameters(value, parameters, key)
        cell = self.new_cell(title, value, place)
        cell.in_snapshot, cell.key = True, key
        return cell

    def _with_parameters(
        self, value: Value, parts: Mapping[int, Parameter], key: Hashable
    ) -> Value:
        size = value.term.size
        is_derived = self.derived is None or key in self.derived
        axes = [value.term] if size == 1 else [terms.part(value.term, i) for i in range(size)]
        for axis, parameter in parts.items():
            is_kept = math.isclose(axes[axis].value[0], parameter.value, rel_tol=1e-6)
            if is_kept or (is_derived and not parameter.described["is_formula"]):
                axes[axis] = terms.var(parameter.var)
        is_loose = value.kind == "int" and not next(iter(parts.values())).described["is_whole"]
        return of_term(
            "loose" if is_loose else value.kind, axes[0] if size == 1 else terms.vec(*axes)
        )

    def given_value(self, holder: Object, name: str) -> Value:
        """The parameters that a scene gives a variable."""
        first = self.heap.decode(holder.data["variables"][name], Place("", 0))
        parts = self.parameters_of(holder, name)
        if first.kinds and first.term.size > 1:
            return of_term(first.kind, terms.vec(*(terms.var(parts[i].var) for i in sorted(parts))))
        return of_term(first.kind or "float", terms.var(parts[0].var))

    def setting(self, name: str, place: Place) -> Value | None:
        for parameter in self.parameters:
            if parameter.described["setting"] == name:
                return of_term("float", terms.var(parameter.var))
        settings = self.heap.anatomy["settings"]
        return self.heap.decode(settings[name], place) if name in settings else None

    def takes_store(self, cell: Cell, phase: Phase) -> bool:
        """Start-up has run already, and is run again only for what follows from parameters."""
        if phase == "play" or not cell.in_snapshot:
            return True
        if self.derived is not None:
            return cell.key in self.derived
        return cell.key is not None and bool(cell.initial[0].kinds)

    def constant_list(self, name: str, items: Sequence[Value]) -> Object:
        made = Object("Array", name)
        made.keys = list(range(len(items)))
        made.cells = {index: self.new_cell(name, item) for index, item in enumerate(items)}
        return made

    def instance(self, key: Hashable, make: Callable[[], Instance]) -> Instance:
        if key not in self.instances:
            self.instances[key] = make()
        return self.instances[key]

    def translate(self, instance: Instance) -> None:
        self._translations += 1
        if self._translations > MOST_TRANSLATIONS:
            raise RecursionError
        self._write(self, instance)

    def changed(self, watched: Watched) -> None:
        watched.version += 1
        for reader in watched.readers:
            if reader not in self._queued:
                self._queued.add(reader)
                self._waiting.append(reader)
        watched.readers = {}

    def settle(self) -> None:
        for is_last in (False, True):
            self.is_settled = is_last
            if is_last:
                self.changed(self.hopeful)
            while self._waiting:
                instance = self._waiting.popleft()
                self._queued.remove(instance)
                self.translate(instance)


def default_of(declared: str) -> Value:
    """What a variable of that type holds before it is assigned."""
    if declared in ("String", "StringName", "NodePath"):
        return of_atom("")
    if declared not in KINDS:
        return NULL
    from_zero = {"Basis": "100010001", "Transform2D": "100100", "Transform3D": "100010001000"}
    return of_numbers(
        declared,
        map(float, from_zero.get(declared, "0001" if declared == "Quaternion" else "0000")),
    )
