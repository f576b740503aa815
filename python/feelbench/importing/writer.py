"""Writes the steps of one routine: stores, branches and calls of other routines."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from feelbench.importing import terms
from feelbench.importing.objects import Object
from feelbench.importing.program import Frame, Instance, Program
from feelbench.importing.steps import Step
from feelbench.importing.syntax import Function, Node
from feelbench.importing.terms import Gap, Place, Term, Var
from feelbench.importing.values import (
    NULL,
    NUMBERS,
    VECTORS,
    Cell,
    Value,
    Watched,
    of_atom,
    of_term,
    part_of,
    shape_of,
)

T = TypeVar("T")
Arm = tuple[Term, Callable[[], Value | None]]


class Writer(ABC):
    def __init__(self, program: Program, instance: Instance) -> None:
        self.program = program
        self.heap = program.heap
        self.instance = instance
        self.phase = instance.phase
        self.block: list[Step] = []
        self.place = instance.routine.place
        """The game's line that is being translated."""
        self.frame = Frame(NULL)
        self.path: tuple[Hashable, ...] = ()
        """The calls and the turns of loops that have been written out to get here."""
        self.known: dict[Cell, Value] = {}
        """What is known of locals at this point: a constant, or one type."""
        self.expected: Cell | None = None
        """The member that is about to be assigned."""
        self._seen: dict[Watched, int] = {}
        self._allocations = 0

    @abstractmethod
    def evaluate(self, node: Node) -> Value: ...

    @abstractmethod
    def get(self, owner: Value, name: str) -> Value: ...

    @abstractmethod
    def set(self, owner: Value, name: str, value: Value) -> Value:
        """Gives the owner, which is a new value if it is a vector or a record."""

    @abstractmethod
    def call(self, owner: Value, name: str, *args: Value) -> Value: ...

    @abstractmethod
    def invoke(self, function: Function, frame: Frame, args: Sequence[Value]) -> Value: ...

    @abstractmethod
    def truth(self, value: Value) -> Term: ...

    def emit(self, step: Step) -> None:
        self.block.append(step)

    def watch(self, watched: Watched) -> None:
        watched.readers[self.instance] = None
        self._seen.setdefault(watched, watched.version)

    def unless_known(self, key: Hashable, work: Callable[[], Value]) -> Value:
        """Spares work that has come to a constant before, such as a fixed node's transform."""
        value, seen = self.program.constant_calls.get(key, (None, {}))
        if value is None or any(each.version != version for each, version in seen.items()):
            outer, self._seen = self._seen, {}
            before = (len(self.block), self._allocations)
            value = work()
            seen, self._seen = self._seen, outer
            is_constant = value.is_plain and value.is_fixed and not value.gap
            if is_constant and before == (len(self.block), self._allocations):
                self.program.constant_calls[key] = (value, seen)
        for each, version in seen.items():
            each.readers[self.instance] = None
            self._seen.setdefault(each, version)
        return value

    def gap(self, cause: str) -> Value:
        return of_atom(Gap(self.place, cause))

    def error(self, cause: str) -> Value:
        return of_atom(Gap(self.place, cause, is_error=True))

    def refuse(self, cause: Gap | str) -> Value:
        """Stops the twin here, since this may move the player."""
        gap = cause if isinstance(cause, Gap) else Gap(self.place, cause)
        if self.phase == "play":
            self.emit(Step("gap", self.place, [terms.gap(gap)]))
        return of_atom(gap)

    def once(self, what: Hashable, make: Callable[[], T]) -> T:
        """What this place in the code makes, which is the same in each translation of it."""
        made = self.instance.origin.made
        key = (self.path, what)
        if key not in made:
            made[key] = make()
        found: T = made[key]
        self._allocations += not (isinstance(found, Cell) and found.scope == "local")
        return found

    @contextmanager
    def within(self, step: Hashable, frame: Frame | None = None) -> Iterator[None]:
        outer = self.path, self.frame, self.place
        self.path, self.frame = (*self.path, step), frame or self.frame
        try:
            yield
        finally:
            self.path, self.frame, self.place = outer

    @contextmanager
    def nested(self) -> Iterator[list[Step]]:
        outer, self.block = self.block, []
        try:
            yield self.block
        finally:
            self.block = outer

    @contextmanager
    def loop(self) -> Iterator[None]:
        """Its body must leave it."""
        self.known = {}
        place = self.place
        with self.nested() as body:
            yield
        self.known = {}
        self.emit(Step("loop", place, blocks=[body]))

    def leave_unless(self, condition: Term) -> None:
        self.when(terms.negation(condition), lambda: self.emit(Step("break", self.place)))

    def engine(self, owner: Value | Object, name: str, *args: Value) -> Value:
        """Calls the engine's own method, whatever the game's script defines."""
        with self.within((name, owner if isinstance(owner, Object) else None), Frame(NULL)):
            return self.call(of_atom(owner) if isinstance(owner, Object) else owner, name, *args)

    def engine_get(self, owner: Object, name: str) -> Value:
        with self.within((name, owner), Frame(NULL)):
            return self.get(of_atom(owner), name)

    @contextmanager
    def as_script(self) -> Iterator[None]:
        """Within this, the members of the game's scripts are seen."""
        with self.within("script", Frame(NULL, file=self.frame.file or self.place.file or ".")):
            yield

    def pin_term(self, term: Term, name: str = "") -> Term:
        if term.is_fixed or (not name and term.op == "var" and term.value.name == ""):
            return term
        if term.op == "vec" and any(arg.is_const for arg in term.args):
            axes = zip(term.args, "xyz", strict=False)
            return terms.vec(*(self.pin_term(arg, name and f"{name}_{x}") for arg, x in axes))
        made = Var(name, term.size)
        self.emit(Step("assign", self.place, [term], [made]))
        return terms.var(made)

    def pin(self, value: Value, name: str = "") -> Value:
        """The same value, which later steps cannot change and need not work out again."""
        is_one = len(value.parts) == 1
        parts = {
            part: self.pin_term(
                term, name and "_".join([name, *([] if is_one else part.split(".")[1::2])])
            )
            for part, term in value.parts.items()
        }
        return Value(value.kinds, value.atoms, parts)

    def read(self, cell: Cell, index: Term | None = None) -> Value:
        if cell in self.known:
            return self.known[cell]
        self.watch(cell)
        value = cell.value()
        if value is None:
            return self.error(f"'{cell.name}' is never given a value")
        if index is None:
            return value

        def item(term: Term) -> Term | None:
            return (
                Term("item", term.size, (index,), term.value)
                if term.op == "var" and term.value.items
                else None
            )

        parts = {name: term.replaced(item) for name, term in value.parts.items()}
        return Value(value.kinds, value.atoms, parts)

    def convert(self, value: Value, declared: str) -> Value:
        """As when it is assigned to a variable of that type."""
        if declared not in NUMBERS and declared not in VECTORS:
            return value
        if shape_of(declared) not in value.parts:
            return value if value.gap else self.error(f"this is no {declared}")
        term = value.parts[shape_of(declared)]
        if any(isinstance(each, Gap) for each in value.atoms):
            gap = next(each for each in value.atoms if isinstance(each, Gap))
            term = terms.choice(
                terms.compare("==", value.tag, terms.atom(gap)), terms.gap(gap, term.size), term
            )
        is_whole = declared == "int" or declared.endswith("i")
        if is_whole and not value.kinds <= {"int", "bool", declared}:
            term = terms.call("trunc", term)
        if declared == "bool" and value.kinds != {"bool"}:
            term = terms.compare("!=", term, terms.ZERO)
        return of_term(declared, term)

    def admit(self, cell: Cell, value: Value) -> list[tuple[Var, Term]]:
        """Notes that the cell may hold the value, and gives the assignments for that."""
        value = self.convert(value, cell.declared)
        if cell.widen(value):
            self.program.changed(cell)
        self.watch(cell)
        return _assignments(cell, value)

    def store(self, cell: Cell, value: Value, index: Term | None = None) -> None:
        if not self.program.takes_store(cell, self.phase):
            return
        if len(value.parts) > 1:
            value = self.pin(value)
        for target, term in self.admit(cell, value):
            if term != terms.var(target):
                self.emit(Step("assign", self.place, [term, index] if index else [term], [target]))
        self.known.pop(cell, None)
        value, held = self.convert(value, cell.declared), cell.value()
        if cell.scope == "local" and value.is_plain and not value.gap and held is not None:
            parts = {
                name: term if term.is_fixed else held.parts[name]
                for name, term in value.parts.items()
            }
            self.known[cell] = Value(value.kinds, value.atoms, parts)

    def when(self, condition: Term, then: Callable[[], Value | None]) -> None:
        self.branch([(condition, then), (terms.TRUE, lambda: None)], is_exclusive=False)

    def is_unsettled(self, condition: Term) -> bool:
        """Whether it rests on a value that may yet become known."""
        is_open = any(each.op == "gap" and each.value.is_error for each in condition.walk())
        if is_open and not self.program.is_settled:
            self.watch(self.program.hopeful)
            return True
        return False

    def branch(self, arms: Sequence[Arm], is_exclusive: bool = True) -> Value:
        """Takes the first arm whose condition holds, and gives its value."""
        arms = [arm for arm in arms if arm[0] != terms.FALSE]
        sure = next((index for index, arm in enumerate(arms) if arm[0] == terms.TRUE), len(arms))
        if not arms or self.is_unsettled(arms[0][0]):
            return self.error("this has no value")
        if sure == 0:
            return arms[0][1]() or NULL
        place, before = self.place, self.known
        written, after = [], []
        for condition, then in arms[: sure + 1]:
            self.known = dict(before)
            with self.nested() as block:
                written.append((condition, block, then() or NULL))
            after.append(self.known)
        self.place = place
        self.known = {c: v for c, v in before.items() if all(each.get(c) is v for each in after)}
        merged = self._merge(written)
        rest: list[Step] = []
        for condition, block, _ in reversed(written):
            if condition == terms.TRUE:
                rest = block
            elif block or (rest and not (is_exclusive and sure == len(arms))):
                rest = [Step("if", place, [condition], blocks=[block, rest])]
                rest[0].is_exclusive = is_exclusive and sure == len(arms)
        self.block += rest
        return merged

    def _merge(self, written: list[tuple[Term, list[Step], Value]]) -> Value:
        cell = Cell("", "local")
        valid = [arm for arm in written if not (arm[2].gap and arm[2].gap.is_error)]
        for _, _, value in valid:
            cell.widen(value)
        merged = cell.value()
        if merged is None:
            return written[0][2]
        if any(block for _, block, _ in written) or cell.gap:
            for _, block, value in written:
                for target, term in _assignments(cell, value):
                    block.append(Step("assign", self.place, [term], [target]))
            return merged
        parts = dict(merged.parts)
        for name in cell.varying():
            options: dict[Term, list[Term]] = {}
            for condition, _, value in valid:
                if (own := part_of(value, name)) is not None:
                    options.setdefault(own, []).append(condition)
            *others, (chosen, _) = sorted(options.items(), key=lambda each: terms.TRUE in each[1])
            for term, conditions in reversed(others):
                chosen = terms.choice(terms.any_of(*conditions), term, chosen)
            parts[name] = chosen
        return Value(merged.kinds, merged.atoms, parts)

    def dispatch(self, value: Value, then: Callable[[Value], Value | None]) -> Value:
        """Does `then` for whichever plain value this is. What is not translated stays so."""
        if value.gap:
            return value
        if value.is_plain:
            return then(value) or NULL

        def arm(plain: Value) -> Callable[[], Value | None]:
            def run() -> Value | None:
                with self.within(plain.tag):
                    return plain if plain.gap else then(plain)

            return run

        is_simple = value.tag.op == "var"
        cases = (value if is_simple else self.pin(value)).cases()
        return self.branch([(condition, arm(plain)) for condition, plain in cases])

    def dispatch_all(self, values: Sequence[Value], then: Callable[..., Value | None]) -> Value:
        def rest(plain: list[Value]) -> Value | None:
            if len(plain) == len(values):
                return then(*plain)
            return self.dispatch(values[len(plain)], lambda each: rest([*plain, each]))

        return rest([]) or NULL

    def run(self, instance: Instance, args: Sequence[Value] = ()) -> Value:
        """Calls another routine."""
        step = Step("call", self.place, routine=instance.routine)
        for cell, value in zip(instance.arguments, args, strict=False):
            if cell.scope != "local":
                self.store(cell, value)
                continue
            for receiver, term in self.admit(cell, value):
                step.receivers.append(receiver)
                step.terms.append(term)
        if not instance.is_begun:
            instance.is_begun = True
            self.program.translate(instance)
        self.emit(step)
        result = self.read(instance.result)
        step.sources = list(instance.result.varying().values()) if result.parts else []
        step.targets = [Var("", source.size) for source in step.sources]
        renamed = {
            terms.var(a): terms.var(b) for a, b in zip(step.sources, step.targets, strict=True)
        }
        parts = {name: renamed.get(term, term) for name, term in result.parts.items()}
        return Value(result.kinds, result.atoms, parts)

    def subroutine(
        self, key: Hashable, name: str, place: Place, build: Callable[[Writer], object]
    ) -> None:
        """Runs `build` in a routine of its own, which is translated again without its caller."""
        make = lambda: Instance(name, place, self.phase, build)  # noqa: E731
        self.run(self.program.instance((key, self.phase), make))


def _assignments(cell: Cell, value: Value) -> list[tuple[Var, Term]]:
    made = []
    for name, target in cell.varying().items():
        term = terms.gap(value.gap, target.size) if value.gap else part_of(value, name)
        if term is not None:
            made.append((target, term))
    return made
