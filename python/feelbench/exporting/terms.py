"""Expressions of the engine's language, with no needless brackets or signs.

A vector is kept in the engine's axes. Godot's last axis points the other way from ours, so the sign
changes wherever that part is read or written, and is then folded into what is around it.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce

from feelbench.exporting.syntax import Syntax

CHOICE, OR, AND, NOT, COMPARISON, SUM, PRODUCT, SIGN, ATOM = range(9)
SIZES = {"vec2": 2, "vec3": 3}
_MIRRORED = {"<": ">", ">": "<", "<=": ">=", ">=": "<=", "==": "==", "!=": "!="}


@dataclass(frozen=True)
class Term:
    text: str
    kind: str = "number"
    binding: int = ATOM
    constant: float | None = None
    # It is this with a minus in front.
    negated: Term | None = None
    # Those that a vector was made from, in our axes.
    parts: tuple[Term, ...] = ()
    # A sum of steps, which may miss the exact time in its last digits.
    is_time: bool = False

    @property
    def size(self) -> int:
        return SIZES.get(self.kind, 1)

    def within(self, binding: int) -> str:
        return self.text if self.binding >= binding else f"({self.text})"


class Algebra:
    def __init__(self, syntax: Syntax, is_mirrored: bool) -> None:
        self.syntax = syntax
        self.is_mirrored = is_mirrored

    def number(self, value: float) -> Term:
        return Term(self.syntax.number(value), "number", SIGN if value < 0 else ATOM, value)

    def flag(self, value: bool) -> Term:
        return Term(str(value).lower(), "flag", constant=float(value))

    def literal(self, values: Sequence[float]) -> Term:
        return self.vector([*map(self.number, values)]) if values[1:] else self.number(values[0])

    def call(self, name: str, kind: str, *arguments: Term) -> Term:
        form = self.syntax.calls[name]
        texts = [each.text for each in arguments]
        if form.startswith("{}."):
            texts[0] = arguments[0].within(ATOM)
        own = self.syntax.type_of(arguments[0].kind) if arguments else ""
        return Term(form.format(*texts, type=own), kind)

    def as_flag(self, term: Term) -> Term:
        if term.kind == "flag":
            return term
        if term.constant is not None:
            return self.flag(term.constant != 0)
        return self.compare("!=", term, self.number(0))

    def as_number(self, term: Term) -> Term:
        if term.kind != "flag":
            return term
        if term.constant is not None:
            return self.number(term.constant)
        if "counted" in self.syntax.calls:
            return self.call("counted", "number", term)
        return self.choose(term, self.number(1), self.number(0))

    def as_kind(self, term: Term, kind: str) -> Term:
        if kind in SIZES and term.size == 1:
            return self.vector([term] * SIZES[kind])
        return self.as_flag(term) if kind == "flag" else self.as_number(term)

    def vector(self, parts: Sequence[Term]) -> Term:
        own = tuple(map(self.as_number, parts))
        kind = f"vec{len(own)}"
        known = [each.constant for each in own]
        for name, values in (("zero", [0, 0, 0]), ("up", [0, 1, 0])):
            if known == values[: len(own)]:
                text = self.syntax.calls[name].format(self.syntax.type_of(kind))
                return Term(text, kind, parts=own)
        given = (*own[:-1], self.negate(own[-1])) if self.is_mirrored else own
        return replace(self.call(kind, kind, *given), parts=own)

    def part(self, term: Term, axis: int) -> Term:
        """A number stands for each part."""
        if term.size == 1:
            return self.as_number(term)
        if term.parts:
            return term.parts[axis]
        read = Term(f"{term.within(ATOM)}.{'xyz'[axis]}")
        return self.negate(read) if self.is_mirrored and axis == term.size - 1 else read

    def negate(self, term: Term) -> Term:
        term = self.as_number(term)
        if term.negated:
            return term.negated
        if term.constant is not None:
            return self.number(-term.constant)
        text = term.within(PRODUCT)
        signed = f"-({text})" if text.startswith("-") else f"-{text}"
        return Term(signed, term.kind, PRODUCT if term.binding == PRODUCT else SIGN, negated=term)

    def infix(self, left: Term, operator: str, right: Term, binding: int, kind: str) -> Term:
        return Term(f"{left.within(binding)} {operator} {right.within(binding + 1)}", kind, binding)

    def add(self, left: Term, right: Term) -> Term:
        if right.negated:
            return self.subtract(left, right.negated)
        if left.negated:
            return self.subtract(right, left.negated)
        return self._sum(left, "+", right)

    def subtract(self, left: Term, right: Term) -> Term:
        if right.negated:
            return self.add(left, right.negated)
        if left.negated:
            return self.negate(self.add(left.negated, right))
        return self._sum(left, "-", right)

    def _sum(self, left: Term, operator: str, right: Term) -> Term:
        kind = f"vec{size}" if (size := max(left.size, right.size)) > 1 else "number"
        return self.infix(self.as_kind(left, kind), operator, self.as_kind(right, kind), SUM, kind)

    def product(self, left: Term, operator: str, right: Term) -> Term:
        """Of two numbers, or of a vector and a number."""
        if left.negated:
            return self.negate(self.product(left.negated, operator, right))
        if right.negated:
            return self.negate(self.product(left, operator, right.negated))
        left, right = self.as_number(left), self.as_number(right)
        return self.infix(left, operator, right, PRODUCT, (right if right.size > 1 else left).kind)

    def compare(self, operator: str, left: Term, right: Term) -> Term:
        if left.constant is not None and right.constant is not None:
            order = "<" if left.constant < right.constant else ">"
            is_same = left.constant == right.constant
            return self.flag(
                operator in ("==", "<=", ">=") if is_same else operator[0] in order + "!"
            )
        turns = [each.negated is not None or each.constant is not None for each in (left, right)]
        if all(turns):
            operator, left, right = _MIRRORED[operator], self.negate(left), self.negate(right)
        kind = f"vec{size}" if (size := max(left.size, right.size)) > 1 else "number"
        first, second = (self.as_kind(each, kind).within(SUM) for each in (left, right))
        return Term(f"{first} {operator} {second}", "flag", COMPARISON)

    def invert(self, term: Term) -> Term:
        if term.constant is not None:
            return self.flag(not term.constant)
        if term.kind != "flag":
            return self.compare("==", term, self.number(0))
        word = self.syntax.operators["not"]
        return Term(word + term.within(ATOM), "flag", NOT if word.endswith(" ") else SIGN)

    def join(self, word: str, terms: Sequence[Term]) -> Term:
        """By "and" or "or"."""
        decides = word == "or"
        flags = [each for each in map(self.as_flag, terms) if each.constant != (not decides)]
        if not flags or any(each.constant is not None for each in flags):
            return self.flag(decides if flags else not decides)
        binding, spelt = OR if decides else AND, self.syntax.operators[word]
        return reduce(lambda left, right: self.infix(left, spelt, right, binding, "flag"), flags)

    def choose(self, condition: Term, chosen: Term, other: Term) -> Term:
        if condition.constant is not None:
            return chosen if condition.constant else other
        kind = chosen.kind
        if kind != other.kind:
            kind = f"vec{size}" if (size := max(chosen.size, other.size)) > 1 else "number"
        terms = self.as_flag(condition), self.as_kind(chosen, kind), self.as_kind(other, kind)
        text = self.syntax.calls["choose"].format(*(each.within(OR) for each in terms))
        return Term(text, kind, CHOICE)
