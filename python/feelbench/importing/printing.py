"""Writes routines in feelbench's script language, with the game's names, files and lines."""

from __future__ import annotations

import math
import re
from collections.abc import Hashable, Iterable, Iterator, Mapping

import numpy as np

from feelbench.importing import terms
from feelbench.importing.objects import Closure, Method, Object, Signal
from feelbench.importing.steps import Routine, Step, walk
from feelbench.importing.terms import Gap, Place, Term, Var
from feelbench.importing.values import Shape

_KEYWORDS = """
    and or not if elif else let for in while match break continue return pass def var const enum
    use wait until true false True False inf _
"""
_BUILT_IN = """
    dt time frame up dims pos vel motion facing grounded on_wall on_ceiling floor_normal
    wall_normal frozen teleported stopped other body mover input params state events clip
    has_ladders health dead camera
"""
_FUNCTIONS = """
    abs sign min max clamp floor ceil round trunc fmod div float32 bit_and bit_or bit_xor
    shift_left shift_right sqrt pow exp log sin cos tan asin acos atan2 lerp move_toward vec
    length normalize dot cross happened pressed released in_state raise place overlaps test_move
    shape_meets move_and_slide move_and_collide slide_count slide_collision line_cast box_cast
    capsule_cast overlap_box overlap_capsule overlap_circle game_over untranslated
"""
_RANKS = {
    "choice": 0,
    "or": 1,
    "and": 2,
    "not": 3,
    **dict.fromkeys(terms.COMPARISONS, 4),
    "+": 5,
    "-": 5,
    "*": 6,
    "/": 6,
    "negative": 7,
}
_CAST_PARTS = ("hit", "distance", "normal", "point", "collider")
_TYPES = {1: "number", 2: "vec2", 3: "vec3"}


def spelled(name: str) -> str:
    """With only what a script's names may hold."""
    words = (re.sub(r"\W", "_", word, flags=re.ASCII) for word in name.split("."))
    return ".".join(f"_{word}" if not word or word[0].isdigit() else word for word in words)


def quoted(text: str) -> str:
    return "'" + " ".join(text.replace("'", "`").split()) + "'"


def number(value: float, is_single: bool = False) -> str:
    if not math.isfinite(value):
        return "inf" if value > 0 else "-inf" if value < 0 else "(inf - inf)"
    if value.is_integer() and abs(value) < 1e15:
        return str(int(value))
    return str(np.float32(value)) if is_single else repr(value)


class Names:
    """Hands out names that hide no other, and of which none is a part of another."""

    def __init__(self, taken: Iterable[str]) -> None:
        self.taken = set(taken)
        self._stems: set[str] = set()

    def new(self, wanted: str) -> str:
        words = spelled(wanted).split(".")
        for count in range(1, len(words)):
            while ".".join(words[:count]) in self.taken:
                words[count - 1] += "_"
        first = name = ".".join(words)
        index = 1
        while name in self.taken or name in self._stems:
            index += 1
            name = f"{first}_{index}"
        self.taken.add(name)
        self._stems.update(".".join(words[:count]) for count in range(1, len(words)))
        return name

    def inner(self) -> Names:
        made = Names(self.taken)
        made._stems = self._stems
        return made


def name_of_atom(atom: Hashable) -> str:
    if isinstance(atom, Object):
        name = spelled(atom.name or atom.class_name).replace(".", "_")
        return f"{'node' if atom.parent else 'object'}.{name}"
    if isinstance(atom, Method | Signal):
        is_lambda = isinstance(atom, Method) and isinstance(atom.target, Closure)
        return f"{'lambda' if is_lambda else type(atom).__name__.lower()}.{atom.name}"
    if isinstance(atom, Shape):
        return f"a.{atom.name}"
    if isinstance(atom, str):
        return "text." + (spelled(atom.replace(".", "_"))[:40] if atom else "empty")
    return "null" if atom is None else "unknown" if isinstance(atom, Gap) else "other"


class Printer:
    def __init__(self, actor: str, parameters: Iterable[str], channels: Mapping[Var, str]) -> None:
        """`channels` are the names that some variables must have."""
        self._actor = actor
        self._parameters = set(parameters)
        self._globals = Names([*_KEYWORDS.split(), *_BUILT_IN.split(), actor])
        # A parameter such as `aim.x` would hide that part of a variable called `aim`.
        self._globals.taken.update(
            name.rpartition(".")[0]
            for name in self._parameters
            if name.endswith((".x", ".y", ".z"))
        )
        self._names: dict[Hashable, str] = {
            var: self._globals.new(name) for var, name in channels.items()
        }
        self._hidden = set(self._names.values())
        self._globals.taken.update(self._parameters)
        self._functions = Names([*_KEYWORDS.split(), *_FUNCTIONS.split()])
        self._locals = self._globals
        self._constants: dict[str, str] = {}
        self._atoms = 0
        self._vars: dict[Var, None] = {}
        self._routine: Routine | None = None
        self._place: Place | None = None

    def function_name(self, routine: Routine) -> str:
        if routine not in self._names:
            wanted = routine.name
            self._names[routine] = self._functions.new(
                f"{wanted}_step"
                if wanted in self._functions.taken and wanted.startswith("move")
                else wanted
            )
        return self._names[routine]

    def name(self, var: Var) -> str:
        if var.scope == "parameter":
            return f"{self._actor}.params.{var.name}" if var.name in self._hidden else var.name
        if var.scope == "native":
            name = var.name.removeprefix("event:")
            if name.startswith("input.") and var.size == 2:
                # Only its parts show feelbench that an input is a pair.
                return f"vec({name}.x, {name}.y)"
            return f"{self._actor}.{name}" if name.split(".")[0] in self._parameters else name
        if var.scope != "local":
            self._vars[var] = None
        if var not in self._names:
            is_local = var.scope == "local"
            wanted = (var.name or "t").replace(".", "_") if is_local else var.name
            self._names[var] = (self._locals if is_local else self._globals).new(wanted)
        return self._names[var]

    def _constant(self, key: Hashable, wanted: str, value: str | None) -> str:
        if key not in self._names:
            self._atoms += value is None
            self._names[key] = self._globals.new(wanted)
            self._constants[self._names[key]] = value or str(self._atoms)
        return self._names[key]

    def term(self, term: Term, least_rank: int = 0) -> str:
        op, args = term.op, term.args
        rank = _RANKS.get(op, 7 if term.is_const and term.size == 1 and term.value[0] < 0 else 8)
        if op == "const":
            text = (
                number(term.value[0])
                if term.size == 1
                else f"vec({', '.join(number(x, True) for x in term.value)})"
            )
            if term.label:
                return self._constant((term.label, term.value), term.label, text)
        elif op == "atom":
            text = self._constant(
                ("atom", term.value), name_of_atom(term.value), "0" if term.value is None else None
            )
        elif op in ("var", "item"):
            text = self.name(term.value) + (f"[{self.term(args[0])}]" if args else "")
        elif op == "text":
            text = quoted(term.value)
        elif op == "part":
            text = f"{self.term(args[0], 8)}.{'xyz'[term.value]}"
        elif op == "choice":
            text = f"{self.term(args[1], 1)} if {self.term(args[0], 1)} else {self.term(args[2])}"
        elif op in ("not", "negative"):
            text = f"{'not ' if op == 'not' else '-'}{self.term(args[0], rank + 1)}"
        elif op in _RANKS:
            left = self.term(args[0], rank + (op in terms.COMPARISONS))
            text = f"{left} {op} {self.term(args[1], rank + (op not in ('and', 'or')))}"
        else:
            text = f"{op}({', '.join(map(self.term, args))})"
        return f"({text})" if rank < least_rank else text

    def script(self, routines: list[Routine]) -> list[str]:
        """Names that outlast a call are settled first, so that no local can take one."""
        for step in (step for routine in routines for step in walk(routine.body)):
            for term in (each for whole in step.terms for each in whole.walk()):
                if (
                    term.op == "atom"
                    or term.label
                    or (term.op == "var" and term.value.scope != "local")
                ):
                    self.term(term)
            for var in (*step.targets, *(each for term in step.terms for each in term.vars())):
                if var.scope != "local":
                    self.name(var)
        declared = [self._declaration(var) for var in list(self._vars)]
        functions = [line for routine in routines for line in self._function(routine)]
        constants = [f"const {name} = {value}" for name, value in self._constants.items()]
        return [
            "use engine_numbers",
            "",
            *constants,
            *[""] * bool(constants),
            *declared,
            *functions,
        ]

    def _declaration(self, var: Var) -> str:
        zero = terms.zeros(var.size)
        first = [each if not any(each.vars()) else zero for each in var.initial] or [zero]
        name, note = self.name(var), f"  # {var.place}" if var.place else ""
        if var.scope == "shared":
            return f"let {name} = {self.term(zero)}"
        if var.items:
            items = ", ".join(map(self.term, [*first, zero][: var.items]))
            return f"var {name}[{var.items}] = {items}{note}"
        return f"var {name} = {self.term(first[0])}{note}"

    def _function(self, routine: Routine) -> Iterator[str]:
        self._locals, self._routine, self._place = self._globals.inner(), routine, routine.place

        def typed(var: Var) -> str:
            return self.name(var) + (f": {_TYPES[var.size]}" if var.size > 1 else "")

        results = routine.results
        types = [_TYPES[each.size] for each in results]
        record = ", ".join(f"r{index}: {name}" for index, name in enumerate(types))
        gives = "" if not types else f" -> {{{record}}}" if types[1:] else f" -> {types[0]}"
        arguments = ", ".join(map(typed, routine.arguments))
        yield ""
        yield f"def {self.function_name(routine)}({arguments}){gives}:  # {routine.place}"
        body = _with_results_returned(routine.body, results, is_last=True)
        yield from self._block(body, set(routine.arguments), 1)

    def _block(self, block: list[Step], declared: set[Var], depth: int) -> Iterator[str]:
        indent, declared = "  " * depth, set(declared)
        uses = [_locals_in([step]) for step in block]
        if not block:
            yield indent + "pass"
        for index, step in enumerate(block):
            later = set().union(*uses[index + 1 :])
            own = {each for term in step.terms for each in term.vars()}
            spans = [_locals_in(inner) for inner in step.blocks]
            for var in (each for each in uses[index] if each not in declared):
                is_first_assigned = var in step.targets and var not in own and step.axis is None
                is_inner = (
                    sum(var in span for span in spans) == 1
                    and var not in later
                    and var not in own
                    and step.kind != "loop"
                )
                if (
                    not is_first_assigned
                    and not is_inner
                    and (step.kind != "loop" or var in later or var.name)
                ):
                    declared.add(var)
                    yield f"{indent}let {self.name(var)} = {self.term(terms.zeros(var.size))}"
            yield from self._step(step, declared, depth, "if")
            declared.update(step.targets)

    def _noted(self, line: str, place: Place) -> str:
        is_new, self._place = place != self._place, place
        return f"{line}  # {place}" if is_new else line

    def _step(self, step: Step, declared: set[Var], depth: int, word: str) -> Iterator[str]:
        indent = "  " * depth
        if step.kind == "loop":
            body, condition = step.blocks[0], terms.TRUE
            if (
                body
                and body[0].kind == "if"
                and [each.kind for each in body[0].blocks[0]] == ["break"]
                and not body[0].blocks[1]
                and declared.issuperset(_locals_in(body[:1]))
            ):
                condition, body = terms.negation(body[0].terms[0]), body[1:]
            yield self._noted(f"{indent}while {self.term(condition)}:", step.place)
            yield from self._block(body, declared, depth + 1)
        elif step.kind == "if":
            yield self._noted(f"{indent}{word} {self.term(step.terms[0])}:", step.place)
            yield from self._block(step.blocks[0], declared, depth + 1)
            rest = step.blocks[1]
            if (
                len(rest) == 1
                and rest[0].kind == "if"
                and declared.issuperset(_shared_locals(rest[0]))
            ):
                yield from self._step(rest[0], declared, depth, "elif")
            elif rest:
                yield f"{indent}else:"
                yield from self._block(rest, declared, depth + 1)
        else:
            for line in self._simple(step, declared):
                yield self._noted(indent + line, step.place)

    def _assignment(self, target: Var, value: str, declared: set[Var]) -> str:
        is_new = target.scope == "local" and target not in declared
        return f"{'let ' if is_new else ''}{self.name(target)} = {value}"

    def _simple(self, step: Step, declared: set[Var]) -> Iterator[str]:
        if step.kind == "assign":
            yield self._assign(step, declared)
        elif step.kind == "gap":
            gap = step.gaps()[0]
            yield f"untranslated({quoted(f'{gap.place}: {gap.cause}')})"
        elif step.kind == "game_over":
            yield f"game_over({quoted(step.text)})"
        elif step.kind in ("call", "native"):
            yield from self._call(step, declared)
        else:
            yield f"{step.kind} {', '.join(map(self.term, step.terms))}".strip()

    def _assign(self, step: Step, declared: set[Var]) -> str:
        target, value = step.targets[0], step.terms[0]
        old = (
            Term("item", target.size, (step.terms[1],), target)
            if step.terms[1:]
            else terms.var(target)
        )
        old = old if step.axis is None else terms.part(old, step.axis)
        if value.op in ("+", "-", "*", "/") and value.args[0] == old:
            return f"{self.term(old)} {value.op}= {self.term(value.args[1])}"
        if old.op == "var":
            return self._assignment(target, self.term(value), declared)
        return f"{self.term(old)} = {self.term(value)}"

    def _call(self, step: Step, declared: set[Var]) -> Iterator[str]:
        if step.routine is None:
            text, parts = (
                f"{step.text}({', '.join(map(self.term, step.terms))})",
                list(
                    _CAST_PARTS
                    if step.text.endswith(("cast", "collide", "collision"))
                    or step.text.startswith("overlap_")
                    else ()
                ),
            )
        else:
            given = dict(zip(step.receivers, step.terms, strict=True))
            args = (
                self.term(given.get(each, terms.zeros(each.size)))
                for each in step.routine.arguments
            )
            text, results = (
                f"{self.function_name(step.routine)}({', '.join(args)})",
                step.routine.results,
            )
            parts = [f"r{results.index(each)}" for each in step.sources] if results[1:] else []
        assert self._routine is not None
        read = {
            each
            for other in walk(self._routine.body)
            for term in other.terms
            for each in term.vars()
        } | set(self._routine.results)
        if read.isdisjoint(step.targets):
            yield text
        elif not parts:
            yield self._assignment(step.targets[0], text, declared)
        else:
            record = self._locals.new("found")
            yield f"let {record} = {text}"
            for target, part in zip(step.targets, parts, strict=True):
                if target in read:
                    yield self._assignment(target, f"{record}.{part}", declared)


def _locals_in(block: list[Step]) -> dict[Var, None]:
    steps = list(walk(block))
    found = (
        var
        for step in steps
        for var in (*(each for term in step.terms for each in term.vars()), *step.targets)
    )
    return {var: None for var in found if var.scope == "local"}


def _shared_locals(branch: Step) -> set[Var]:
    """Those that must be declared before it."""
    own = {each for each in branch.terms[0].vars() if each.scope == "local"}
    return own | (_locals_in(branch.blocks[0]).keys() & _locals_in(branch.blocks[1]).keys())


def _with_results_returned(block: list[Step], results: list[Var], is_last: bool) -> list[Step]:
    """Makes `result = x; return` into `return x`, and ends every way with a return."""
    if not results:
        return block
    made: list[Step] = []
    ends_itself = bool(block) and block[-1].kind in ("return", "if")
    closing = [Step("return", block[-1].place if block else Place("", 0))] * (
        is_last and not ends_itself
    )
    for step in [*block, *closing]:
        if step.kind == "return":
            values = {each: terms.var(each) for each in results}
            while (
                made
                and made[-1].kind == "assign"
                and made[-1].axis is None
                and values.get(last := made[-1].targets[0]) == terms.var(last)
            ):
                values[last], step.place = made[-1].terms[0], made.pop().place
            step.terms = list(values.values())
        is_closing = is_last and step is block[-1] and step.kind == "if" if block else False
        step.blocks = [_with_results_returned(inner, results, is_closing) for inner in step.blocks]
        made.append(step)
    return made
