"""Follows the data: which steps the motion depends on, and which values depend on others."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from feelbench.importing.intrinsics import MOVES
from feelbench.importing.steps import Routine, Step, reachable, walk
from feelbench.importing.terms import Term, Var

_JUMPS = ("return", "break", "continue")


def moves_body(step: Step) -> bool:
    if step.kind == "assign":
        return step.targets[0].scope == "native"
    return step.kind == "gap" or (step.kind == "native" and step.text in MOVES)


class Slice:
    """The steps that some others need, directly or through conditions, calls and variables."""

    def __init__(self, roots: list[Routine]) -> None:
        self.routines = reachable(roots)
        self.steps: set[Step] = set()
        self.vars: set[Var] = set()
        self._acting: set[Routine] = set()
        """Those with a needed step that outlasts the call."""
        self._is_wanted: Callable[[Step], bool] = moves_body

    def add(self, is_wanted: Callable[[Step], bool], wanted: Iterable[Var] = ()) -> None:
        self._is_wanted = is_wanted
        self.vars.update(wanted)
        before = None
        while before != (now := (len(self.steps), len(self.vars), len(self._acting))):
            before = now
            for routine in self.routines:
                self._mark(routine.body, routine, False, False)

    def _mark(
        self, block: list[Step], routine: Routine, follows: bool, in_needed_loop: bool
    ) -> bool:
        """`follows` is whether a needed step comes after the block. Returns whether it has any."""
        found = False
        for step in reversed(block):
            later = follows or found
            if step.kind == "loop":
                is_needed = step in self.steps
                needed = self._mark(step.blocks[0], routine, later or is_needed, is_needed)
            elif step.kind == "if":
                marks = [self._mark(each, routine, later, in_needed_loop) for each in step.blocks]
                needed = any(marks)
                if (
                    needed
                    and step.is_exclusive
                    and not any(each in self.steps for each in step.blocks[0])
                ):
                    self.steps.add(step)
                    found = True
                    continue
            elif step.kind in _JUMPS:
                needed = later if step.kind == "return" else in_needed_loop
            else:
                needed = self._is_needed(step, routine)
            if needed:
                found = True
                self._keep(step)
        return found

    def _is_needed(self, step: Step, routine: Routine) -> bool:
        is_lasting = any(each in self.vars and each.scope != "local" for each in step.targets)
        if is_lasting or step.routine in self._acting or self._is_wanted(step):
            self._acting.add(routine)
            return True
        return step in self.steps or not self.vars.isdisjoint(step.targets)

    def _keep(self, step: Step) -> None:
        self.steps.add(step)
        used: Iterable[Term] = step.terms
        if step.kind == "call":
            used = [
                term for term, to in zip(step.terms, step.receivers, strict=True) if to in self.vars
            ]
            self.vars.update(
                a for a, b in zip(step.sources, step.targets, strict=True) if b in self.vars
            )
        for term in used:
            self.vars.update(term.vars())


def dependents(roots: list[Routine], is_source: Callable[[Term], bool]) -> set[Var]:
    """The variables whose values may depend on a source."""
    found: set[Var] = set()
    steered: set[Routine] = set()

    def depends(term: Term) -> bool:
        return any(
            is_source(each) or (each.op in ("var", "item") and each.value in found)
            for each in term.walk()
        )

    def visit(block: list[Step], is_steered: bool) -> bool:
        """Returns whether a source decides that what follows is run."""
        for step in block:
            uses = is_steered or any(map(depends, step.terms))
            if step.routine is not None:
                found.update(
                    to for term, to in zip(step.terms, step.receivers, strict=True) if depends(term)
                )
                found.update(
                    b for a, b in zip(step.sources, step.targets, strict=True) if a in found
                )
                steered.update([step.routine] if is_steered else [])
            elif uses:
                found.update(step.targets)
            visited = [visit(each, uses) for each in step.blocks]
            inner = any(visited)
            if step.kind == "loop" and inner:
                visit(step.blocks[0], True)
            is_steered |= inner and any(each.kind in _JUMPS for each in walk([step]))
        return is_steered

    routines, before = reachable(roots), None
    while before != (now := (len(found), len(steered))):
        before = now
        for routine in routines:
            visit(routine.body, routine in steered)
    return found
