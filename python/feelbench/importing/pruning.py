"""Takes the steps that are not needed out of the routines, and tidies what remains."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable

from feelbench.importing import terms
from feelbench.importing.intrinsics import MOVES
from feelbench.importing.slicing import Slice
from feelbench.importing.steps import Routine, Step, reachable, walk
from feelbench.importing.terms import Term, Var


def prune(kept: Slice, replace_gap: Callable[[Step], list[Step]]) -> None:
    """`replace_gap` gives the steps for one that cannot be translated."""

    def pruned(block: list[Step]) -> list[Step]:
        made: list[Step] = []
        for step in (each for each in block if each in kept.steps):
            step.blocks = [pruned(each) for each in step.blocks]
            if step.kind == "call":
                _drop_unused(step, kept.vars)
            if step.kind == "if" and step.is_exclusive and not step.blocks[0]:
                made += step.blocks[1]
            elif step.gaps() and step.kind != "gap":
                made += replace_gap(step)
            elif step.kind != "if" or any(step.blocks):
                made.append(step)
        return made

    for routine in kept.routines:
        routine.body = pruned(routine.body)
    for routine in kept.routines:
        for step in walk(routine.body):
            if (called := step.routine) is not None:
                called.arguments += [
                    each for each in step.receivers if each not in called.arguments
                ]
                called.results += [each for each in step.sources if each not in called.results]


def _drop_unused(call: Step, needed: set[Var]) -> None:
    given = [pair for pair in zip(call.terms, call.receivers, strict=True) if pair[1] in needed]
    taken = [pair for pair in zip(call.sources, call.targets, strict=True) if pair[1] in needed]
    call.terms, call.receivers = [term for term, _ in given], [to for _, to in given]
    call.sources, call.targets = [source for source, _ in taken], [to for _, to in taken]


class Tidier:
    """Puts temporary values back into the lines that use them."""

    def __init__(self, roots: list[Routine]) -> None:
        self._routines = reachable(roots)
        self._writes: dict[Routine, set[Var | None]] = {each: set() for each in self._routines}
        """None stands for the body, which feelbench's own names tell of."""
        before = -1
        while before != (now := sum(map(len, self._writes.values()))):
            before = now
            for routine, written in self._writes.items():
                written.update(
                    each
                    for each in self._written(routine.body)
                    if each is None or each.scope != "local"
                )

    def _written(self, block: list[Step]) -> set[Var | None]:
        found: set[Var | None] = set()
        for step in walk(block):
            found.update(None if each.scope == "native" else each for each in step.targets)
            if step.routine is not None:
                found |= self._writes[step.routine]
            elif step.text in MOVES:
                found.add(None)
        return found

    def tidy(self) -> None:
        for routine in self._routines:
            _drop_last_returns(routine.body)
            steps = list(walk(routine.body))
            self._defined = Counter(target for step in steps for target in step.targets)
            self._defined.update([*routine.arguments, *routine.results, *routine.results])
            self._used = Counter(
                each for step in steps for term in step.terms for each in term.vars()
            )
            self._tidy(routine.body)

    def _tidy(self, block: list[Step]) -> None:
        for index in reversed(range(len(block))):
            step = block[index]
            for inner in step.blocks:
                self._tidy(inner)
            if step.kind == "assign" and self._folds_into(step, block[index + 1 :]):
                del block[index]
            elif step.kind == "assign":
                _narrow(step)
            elif step.kind == "if" and not step.blocks[0]:
                step.terms, step.blocks = [terms.negation(step.terms[0])], step.blocks[::-1]

    def _folds_into(self, step: Step, rest: list[Step]) -> bool:
        target, value = step.targets[0], step.terms[0]
        is_plain = sum(1 for _ in value.walk()) <= 2 and value.op in (
            "var",
            "part",
            "negative",
            "const",
            "atom",
        )
        if (
            target.scope != "local"
            or target.name
            or self._defined[target] > 1
            or (self._used[target] > 1 and not is_plain)
        ):
            return False
        read: set[Var | None] = {
            None
            if each.scope == "native"
            and "(" not in each.name
            and not each.name.startswith(("input.", "dt"))
            else each
            for each in value.vars()
        }
        users: list[Step] = []
        if (
            self._find_users(rest, target, read, users) is None
            or sum(x is target for each in users for term in each.terms for x in term.vars())
            != self._used[target]
        ):
            return False
        for user in users:
            user.terms = [
                term.replaced(
                    lambda each: value if each.op == "var" and each.value is target else None
                )
                for term in user.terms
            ]
            _narrow(user)
        for each in value.vars():
            self._used[each] += self._used[target] - 1
        return True

    def _find_users(
        self, block: list[Step], target: Var, read: set[Var | None], users: list[Step]
    ) -> bool | None:
        """Collects its uses until anything in `read` changes, and says whether that has."""
        for step in block:
            if any(each is target for term in step.terms for each in term.vars()):
                users.append(step)
            changes = not read.isdisjoint(self._written([step]))
            if not (changes and step.kind == "loop"):
                for inner in step.blocks:
                    self._find_users(inner, target, read, users)
            if changes or len(users) >= self._used[target]:
                return changes
        return False


def _narrow(step: Step) -> None:
    """Makes `v = vec(v.x, 1)` into `v.y = 1`."""
    if step.kind != "assign" or step.terms[0].op != "vec" or step.terms[1:]:
        return
    whole = terms.var(step.targets[0])
    changed = [
        axis for axis, each in enumerate(step.terms[0].args) if each != terms.part(whole, axis)
    ]
    if len(changed) == 1:
        step.axis, step.terms = changed[0], [step.terms[0].args[changed[0]]]


def _drop_last_returns(block: list[Step]) -> None:
    if block and block[-1].kind == "return":
        block.pop()
    if block and block[-1].kind == "if":
        for inner in block[-1].blocks:
            _drop_last_returns(inner)


def rewrite(routines: list[Routine], change: Callable[[Term], Term | None]) -> None:
    for routine in routines:
        for step in walk(routine.body):
            step.terms = [term.replaced(change) for term in step.terms]
