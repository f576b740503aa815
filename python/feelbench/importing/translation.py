"""From a game's anatomy to the script of its twin."""

from __future__ import annotations

import sys
from collections.abc import Hashable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from feelbench.importing import pruning, slicing, statements, terms
from feelbench.importing.frames import Loop
from feelbench.importing.intrinsics import MOVES
from feelbench.importing.level import Level
from feelbench.importing.objects import Heap, Method, Object
from feelbench.importing.printing import Printer, spelled
from feelbench.importing.program import Program
from feelbench.importing.steps import Routine, Step, reachable, walk
from feelbench.importing.terms import Gap, Term, Var
from feelbench.importing.values import TAG, Value

_DEEPEST_CALLS = 20_000


@contextmanager
def _deep_stack() -> Iterator[None]:
    """Each call in the game is some dozens of calls here."""
    usual = sys.getrecursionlimit()
    sys.setrecursionlimit(max(usual, _DEEPEST_CALLS))
    try:
        yield
    finally:
        sys.setrecursionlimit(usual)


def _prepared(
    anatomy: Mapping[str, Any], texts: Mapping[str, str], derived: frozenset[Hashable] | None
) -> Loop:
    heap = Heap(anatomy, texts)
    level = Level(heap)
    level.number_solids()
    return Loop(Program(heap, statements.write, derived), level)


def _derived_cells(loop: Loop) -> frozenset[Hashable]:
    """Those that start-up works out from a parameter, or from where the player starts."""
    roots = [loop.translate().start]
    cells = {
        var: cell
        for cell in loop.program.cells
        if cell.key is not None
        for var in cell.varying().values()
    }
    given = {var for var in cells if any(any(each.vars()) for each in var.initial)}

    def is_tunable(term: Term) -> bool:
        var = term.value if term.op == "var" else None
        return var is not None and (
            var.scope == "parameter" or var in given or (var.scope, var.name) == ("native", "pos")
        )

    tunable = slicing.dependents(roots, is_tunable) | given
    unknown = slicing.dependents(roots, lambda term: term.op == "gap" and not term.value.is_error)
    return frozenset(
        cell.key for var, cell in cells.items() if var in tunable and var not in unknown
    )


class Translation:
    def __init__(
        self,
        anatomy: Mapping[str, Any],
        texts: Mapping[str, str],
        actor: str,
        wanted: set[str],
        shows_state: bool,
    ) -> None:
        """`wanted` are the channels that must be kept, whatever depends on them."""
        with _deep_stack():
            loop = _prepared(anatomy, texts, _derived_cells(_prepared(anatomy, texts, None)))
            self.heap, self.level, self._program = loop.heap, loop.level, loop.program
            roots = loop.translate()
            assert roots.physics is not None and roots.process is not None
            self._roots = [roots.physics, roots.process, roots.start]
            self.unsupported: dict[Gap, None] = {}
            """Where the twin stops, if it gets there."""
            self.passed_over: dict[Gap, None] = {}
            """What may end the game unnoticed."""
            self.states: dict[str, Term] = {}
            """By name, the condition for each."""
            self._channels = self._find_channels()
            if shows_state and loop.state is not None:
                self._find_states(loop)
            self._take_parameters(roots.start)
            self._read_events_in_order(loop)
            self._slice([var for var, name in self._channels.items() if name in wanted])
            self._print(actor)

    def _find_channels(self) -> dict[Var, str]:
        found = {}
        for name, holder, member, _ in self.heap.anatomy["watches"]:
            cell = self.heap.objects[self.heap.anatomy["holders"][holder]].cells.get((True, member))
            if cell is not None and name != "state":
                found.update(
                    {
                        var: name
                        for part, var in cell.varying().items()
                        if part != TAG and len(cell.varying()) == 1
                    }
                )
        return found

    def _find_states(self, loop: Loop) -> None:
        assert loop.state is not None
        value = loop.state.value()
        names = next(names for name, _, _, names in self.heap.anatomy["watches"] if name == "state")
        if value is None or loop.state.gap is not None:
            return

        def states_of(value: Value) -> dict[str, Term]:
            if value.is_plain and value.kinds:
                return {
                    name: terms.compare("==", value.term, terms.const(int(number)))
                    for number, name in names.items()
                }
            return {
                _state_name(plain.atom): is_it
                for is_it, plain in value.cases()
                if plain.atom and not plain.kinds
            }

        found = {name: holds for name, holds in states_of(value).items() if holds != terms.FALSE}
        if found and all(name and spelled(name) == name and "." not in name for name in found):
            self.states = found

    def _take_parameters(self, start: Routine) -> None:
        """A variable that starts at a parameter's value is given that first."""
        for cell in self._program.cells:
            for var in cell.varying().values():
                for index, first in enumerate(var.initial):
                    if any(first.vars()) and var.scope == "kept":
                        at = [terms.const(index)] if var.items else []
                        start.body.insert(
                            0, Step("assign", var.place or start.place, [first, *at], [var])
                        )

    def _read_events_in_order(self, loop: Loop) -> None:
        """While one event is handled, those after it in the same frame have not happened yet."""
        held = loop.held_vars()

        def as_of_event(term: Term) -> Term | None:
            name = term.value.name if term.op == "var" and term.value.scope == "native" else ""
            form, _, control = name.rstrip(")").replace("(", ".").partition(".")
            if control not in held or form not in ("input", "pressed", "released"):
                return None
            now = terms.var(held[control])
            return (
                now
                if form == "input"
                else terms.all_of(
                    term, terms.compare("!=" if form == "pressed" else "==", now, terms.ZERO)
                )
            )

        assert loop.events is not None
        pruning.rewrite(reachable([loop.events.routine]), as_of_event)

    def _slice(self, wanted: list[Var]) -> None:
        kept = slicing.Slice(self._roots)
        kept.add(slicing.moves_body, wanted)
        for_motion = set(kept.steps)
        shown = [var for holds in self.states.values() for var in holds.vars()]
        kept.add(lambda step: step.kind == "game_over" or slicing.moves_body(step), shown)

        def replace_gap(step: Step) -> list[Step]:
            gap = step.gaps()[0]
            if step in for_motion:
                return [_stopping(step)]
            if step.is_wait and any(
                each.kind == "game_over"
                for routine in reachable(
                    [each.routine for each in walk(step.blocks[0]) if each.routine]
                )
                for each in walk(routine.body)
            ):
                return [
                    Step("game_over", step.place, text=f"{step.place}: the game is about to end")
                ]
            self.passed_over.update({} if gap.is_error else {gap: None})
            return step.blocks[1] if step.kind == "if" else []

        pruning.prune(kept, replace_gap)
        self._routines = reachable(self._roots)
        steps = [step for routine in self._routines for step in walk(routine.body)]
        self.unsupported = {gap: None for step in steps for gap in step.gaps() if not gap.is_error}
        self.kept_lines = {step.place for step in steps}
        self.dropped_lines = [
            place for place in self._program.lines if place not in self.kept_lines
        ]
        self._uses_mover = any(step.text in MOVES and step.text != "place" for step in steps)
        read = [term for step in steps for whole in step.terms for term in whole.walk()]
        natives = {var.name for step in steps for var in step.targets if var.scope == "native"}
        self.level.finish(
            {name.rpartition(".")[2] for name in natives if name.startswith("body.ignores.")},
            {term.value for term in read if term.op == "text"},
        )
        self.inputs = self._inputs_in(steps, read)
        """Those on which the twin depends."""
        self.used_parameters = {
            term.value.name for term in read if term.op == "var" and term.value.scope == "parameter"
        }

    def _inputs_in(self, steps: list[Step], read: list[Term]) -> list[str]:
        polled = {
            term.value.name
            for term in read
            if term.op == "var" and term.value.scope in ("native", "kept")
        }
        events = {
            step
            for routine in self._routines
            if routine.name == "deliver_input"
            for step in walk(routine.body)
        }
        elsewhere = [
            term
            for step in steps
            if step not in events
            for whole in step.terms
            for term in whole.walk()
        ]
        named = {
            term.value
            if term.op == "atom"
            else term.value[0]
            if term.is_const
            else term.value.name
            if term.op == "var"
            else None
            for term in elsewhere
        }
        return [
            name
            for name, kind, control, _ in self.heap.anatomy["controls"]
            if not named.isdisjoint(
                [f"input.{name}", f"pressed({name})", f"released({name})", f"held.{name}"]
            )
            or (
                f"event:input.{name}" in polled
                and control in named
                and (kind == "action" or control > 8 or name in self.heap.anatomy["words"])
            )
        ]

    def _print(self, actor: str) -> None:
        pruning.Tidier(self._roots).tidy()
        printer = Printer(actor, [each.name for each in self._program.parameters], self._channels)
        shown = Routine("show_state", self._roots[1].place)
        for name, holds in self.states.items():
            is_new = terms.negation(Term("in_state", 1, (Term("text", value=name),)))
            shown.body.append(
                Step(
                    "if",
                    shown.place,
                    [terms.all_of(holds, is_new)],
                    blocks=[
                        [Step("native", shown.place, [Term("text", value=name)], text="raise")],
                        [],
                    ],
                )
            )
        roots = [*self._roots[:2], *([shown] if self.states else []), self._roots[2]]
        self.script = printer.script(reachable([root for root in roots if root.body]))
        lists = ["fixed_update", "update", *(["update"] if self.states else []), "enter"]
        self.machine: dict[str, Any] = {}
        for key, root in zip(lists, roots, strict=True):
            if root.body:
                self.machine.setdefault(key, []).append(f"{printer.function_name(root)}()")
        if not self._uses_mover:
            never = "if frame < 0: move_and_slide()  # Or the mover would move the body by itself."
            self.machine.setdefault("fixed_update", []).append(never)


def _stopping(step: Step) -> Step:
    return Step("gap", step.place, [terms.gap(step.gaps()[0])])


def _state_name(atom: object) -> str:
    """As the driver names it."""
    if isinstance(atom, Method):
        return atom.name
    if isinstance(atom, Object):
        is_named = atom.parent is not None and not atom.name.startswith("@")
        return atom.name if is_named else atom.script.name if atom.script else atom.class_name
    return str(atom)
