"""What a GDScript expression may be worth, and the cells that hold such values.

Numbers and vectors are computed by the twin. All else is an atom: null, a text, an object, a
callable or a signal. Each atom that can occur is known at import, and the twin holds its number.
"""

from __future__ import annotations

import functools
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from feelbench.importing import terms
from feelbench.importing.terms import Gap, Place, Scope, Term, Var

NUMBERS = frozenset({"bool", "int", "loose", "float"})
"""`loose` is a parameter that is written as an int, and becomes a float if given a fraction."""

_CAST = {"hit": "bool", "distance": "float", "normal": "Vector", "point": "Vector", "solid": "int"}
RECORDS: dict[str, dict[str, str]] = {
    "Basis": dict.fromkeys("xyz", "Vector3"),
    "Transform2D": dict.fromkeys(("x", "y", "origin"), "Vector2"),
    "Transform3D": {"basis": "Basis", "origin": "Vector3"},
    "Quaternion": {"xyz": "Vector3", "w": "float"},
    "Rect2": {"position": "Vector2", "size": "Vector2"},
    "Cast2D": {name: kind.replace("Vector", "Vector2") for name, kind in _CAST.items()},
    "Cast3D": {name: kind.replace("Vector", "Vector3") for name, kind in _CAST.items()},
}
VECTORS = {"Vector2": 2, "Vector2i": 2, "Vector3": 3, "Vector3i": 3}
KINDS = frozenset({*NUMBERS, *VECTORS, *RECORDS})
TAG = "is"
"""The part that says which atom, or which shape of number, a value is."""


def shape_of(kind: str) -> str:
    return "float" if kind in NUMBERS else kind.removesuffix("i")


@functools.cache
def _shapes_of(kinds: frozenset[str]) -> list[str]:
    return sorted(set(map(shape_of, kinds)))


@functools.cache
def parts_of(kind: str) -> dict[str, int]:
    """The names and sizes of the terms that make up a value of that kind."""
    if kind not in RECORDS:
        return {shape_of(kind): VECTORS.get(kind, 1)}
    return {
        f"{kind}.{name}.{inner}": size
        for name, member in RECORDS[kind].items()
        for inner, size in parts_of(member).items()
    }


@dataclass(frozen=True)
class Shape:
    """The tag of a value that is a number or a vector, where it could be something else."""

    name: str


@dataclass(frozen=True)
class Value:
    kinds: frozenset[str] = frozenset()
    atoms: tuple[Hashable, ...] = ()
    """A `Gap` among them stands for whatever could not be translated."""
    parts: Mapping[str, Term] = field(default_factory=dict)

    @property
    def shapes(self) -> list[str]:
        return _shapes_of(self.kinds)

    @property
    def is_plain(self) -> bool:
        """Whether it is one atom, or has one shape."""
        return len(self.atoms) + len(self.shapes) == 1

    @property
    def gap(self) -> Gap | None:
        only = self.atoms[0] if self.is_plain and self.atoms else None
        return only if isinstance(only, Gap) else None

    @property
    def kind(self) -> str:
        """Of a plain value: the widest that it may be, or nothing for an atom."""
        if len(self.kinds) <= 1:
            return next(iter(self.kinds), "")
        if self.kinds <= NUMBERS:
            return next(kind for kind in ("float", "loose", "int") if kind in self.kinds)
        return self.shapes[0]

    @property
    def term(self) -> Term:
        return self.parts[self.shapes[0]]

    @property
    def atom(self) -> Any:
        return self.atoms[0] if self.is_plain and self.atoms else Shape("")

    @property
    def tag(self) -> Term:
        if TAG in self.parts:
            return self.parts[TAG]
        return terms.atom(self.atoms[0] if self.atoms else Shape(self.shapes[0]))

    @property
    def is_fixed(self) -> bool:
        return all(term.is_fixed for term in self.parts.values())

    @property
    def constant(self) -> float | None:
        is_number = self.is_plain and self.kind in NUMBERS and self.term.is_const
        return self.term.value[0] if is_number else None

    def cases(self) -> list[tuple[Term, Value]]:
        """Each plain value that it may be, with the condition for that."""
        if self.is_plain:
            return [(terms.TRUE, self)]
        plain = [of_atom(each) for each in self.atoms]
        for shape in self.shapes:
            kinds = frozenset(kind for kind in self.kinds if shape_of(kind) == shape)
            plain.append(Value(kinds, (), {name: self.parts[name] for name in parts_of(shape)}))
        return [(terms.compare("==", self.tag, each.tag), each) for each in plain]

    def member(self, name: str) -> Value:
        """Of a record."""
        kind = RECORDS[self.kind][name]
        inner = {part: self.parts[f"{self.kind}.{name}.{part}"] for part in parts_of(kind)}
        return Value(frozenset({kind}), (), inner)


def of_atom(atom: Hashable) -> Value:
    return Value(atoms=(atom,))


def of_term(kind: str, term: Term) -> Value:
    return Value(frozenset({kind}), (), {shape_of(kind): term})


def of_members(kind: str, members: Iterable[Value]) -> Value:
    parts = {
        f"{kind}.{name}.{inner}": term
        for name, member in zip(RECORDS[kind], members, strict=True)
        for inner, term in member.parts.items()
    }
    return Value(frozenset({kind}), (), parts)


def of_numbers(kind: str, numbers: Iterable[float]) -> Value:
    source = iter(numbers)
    parts = {
        name: terms.const(*(next(source) for _ in range(size)))
        for name, size in parts_of(kind).items()
    }
    return Value(frozenset({kind}), (), parts)


def of_python(value: Any) -> Value:
    if isinstance(value, bool | int | float):
        return of_term(type(value).__name__, terms.const(value))
    return of_atom(value)


NULL = of_atom(None)


def of_truth(term: Term) -> Value:
    return of_term("bool", term)


def layout_of(kinds: Iterable[str], atoms: int) -> dict[str, int]:
    """The parts of a value that may be of these kinds, or one of that many atoms."""
    shapes = sorted(set(map(shape_of, kinds)))
    layout = {name: size for shape in shapes for name, size in parts_of(shape).items()}
    return {TAG: 1, **layout} if len(shapes) + atoms > 1 else layout


def part_of(value: Value, name: str) -> Term | None:
    return value.tag if name == TAG else value.parts.get(name)


class Watched:
    """Something that the translation learns more of. Its readers are then translated again."""

    def __init__(self) -> None:
        self.readers: dict[Any, None] = {}
        self.version = 0


class Cell(Watched):
    """A variable of the game, with all that has been stored in it."""

    def __init__(self, name: str, scope: Scope, place: Place | None = None) -> None:
        super().__init__()
        self.name = name
        self.scope = scope
        self.place = place
        self.declared = ""
        """The type that values are converted to."""
        self.initial: list[Value] = []
        """What it holds at the start; for an array, each item."""
        self.items = 0
        self.kinds: set[str] = set()
        self.atoms: dict[Hashable, None] = {}
        self.gap: Gap | None = None
        self.by_axis = False
        """Whether the parts of a vector that never change are read as constants."""
        self.in_snapshot = False
        """Whether its first value is the one that the engine had after start-up."""
        self.key: Hashable = None
        """Names it in any translation of the same game."""
        self._fixed: dict[str, list[Term | None]] = {}
        self._vars: dict[str, Var] = {}

    def widen(self, value: Value) -> bool:
        """Notes that it may hold this. Returns whether that is new."""
        before = (len(self.kinds), len(self.atoms), self.gap)
        self.kinds |= value.kinds
        for each in value.atoms:
            if not isinstance(each, Gap):
                self.atoms[each] = None
            elif not each.is_error and self.gap is None:
                self.gap = each
        changed = before != (len(self.kinds), len(self.atoms), self.gap)
        for name, term in value.parts.items():
            axes = [term] if term.size == 1 else [terms.part(term, i) for i in range(term.size)]
            axes = [
                each.args[0] if each.op == "float32" and term.size > 1 else each for each in axes
            ]
            known = self._fixed.get(name)
            new = [
                each if each.is_fixed and (known is None or known[axis] == each) else None
                for axis, each in enumerate(axes)
            ]
            changed |= name != TAG and new != known
            self._fixed[name] = new
        return changed

    @property
    def all_atoms(self) -> tuple[Hashable, ...]:
        # What could not be stored in a number would be a number, and needs no tag.
        has_gap = self.gap is not None and (self.atoms or not self.kinds)
        return (*self.atoms, self.gap) if has_gap else tuple(self.atoms)

    def varying(self) -> dict[str, Var]:
        """The variable for each part that is no constant."""
        layout = layout_of(self.kinds, len(self.all_atoms))
        return {
            name: self._var(name, size)
            for name, size in layout.items()
            if name == TAG or self.gap is not None or None in self._fixed[name]
        }

    def _var(self, name: str, size: int) -> Var:
        if name not in self._vars:
            inner = name.split(".")[1::2]
            clashes = any(other != TAG for other in self._vars) and not inner
            suffix = [TAG] if name == TAG and self.kinds else [name.lower()] if clashes else inner
            first = [part_of(each, name) for each in self.initial if not each.gap] or [None]
            initial = [each or terms.zeros(size) for each in first]
            title = "_".join([self.name, *suffix]) if self.name else ""
            self._vars[name] = Var(title, size, self.scope, initial, self.items, self.place)
        return self._vars[name]

    def value(self) -> Value | None:
        """None while nothing is known to be stored in it."""
        if not self.kinds and not self.all_atoms:
            return None
        variables = self.varying()
        parts = {}
        for name, size in layout_of(self.kinds, len(self.all_atoms)).items():
            fixed = self._fixed.get(name, [None])
            if name in variables:
                whole = terms.var(variables[name])
                if not self.by_axis or self.gap is not None or size == 1:
                    parts[name] = whole
                    continue
                fixed = [each or terms.part(whole, axis) for axis, each in enumerate(fixed)]
            known = [each for each in fixed if each is not None]
            parts[name] = known[0] if size == 1 else terms.vec(*known)
        return Value(frozenset(self.kinds), self.all_atoms, parts)
