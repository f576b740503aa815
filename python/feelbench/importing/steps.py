"""Statements and functions of the twin's script."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from feelbench.importing.terms import Gap, Place, Term, Var

Kind = Literal[
    "assign", "if", "loop", "break", "continue", "return", "call", "native", "game_over", "gap"
]


@dataclass(eq=False)
class Step:
    kind: Kind
    place: Place
    terms: list[Term] = field(default_factory=list)
    """What is assigned, and then any index; a condition; or a call's arguments."""
    targets: list[Var] = field(default_factory=list)
    """What it assigns: for a call or a cast, one for each result."""
    blocks: list[list[Step]] = field(default_factory=list)
    axis: int | None = None
    """The part of a vector that is assigned."""
    text: str = ""
    """A native function's name, or why the game ends."""
    routine: Routine | None = None
    receivers: list[Var] = field(default_factory=list)
    """The routine's argument for each term."""
    sources: list[Var] = field(default_factory=list)
    """The routine's result for each target."""
    is_exclusive: bool = False
    """An `if` whose later branches cannot be taken when its own condition holds."""
    is_wait: bool = False
    """An `if` that stands for waiting on something that is not translated."""

    def walk(self) -> Iterator[Step]:
        yield self
        for block in self.blocks:
            yield from walk(block)

    def gaps(self) -> list[Gap]:
        return [each.value for term in self.terms for each in term.walk() if each.op == "gap"]


@dataclass(eq=False)
class Routine:
    name: str
    place: Place
    body: list[Step] = field(default_factory=list)
    arguments: list[Var] = field(default_factory=list)
    results: list[Var] = field(default_factory=list)


def walk(block: list[Step]) -> Iterator[Step]:
    for step in block:
        yield from step.walk()


def reachable(roots: list[Routine]) -> list[Routine]:
    """Each routine comes before those that it is the first to call."""
    found: dict[Routine, None] = {}
    waiting = roots[::-1]
    while waiting:
        routine = waiting.pop()
        if routine not in found:
            found[routine] = None
            waiting += [step.routine for step in walk(routine.body) if step.routine][::-1]
    return list(found)
