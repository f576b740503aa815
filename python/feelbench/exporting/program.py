"""A class that is being written: its names and its members."""

from __future__ import annotations

import itertools
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping

from feelbench.exporting.syntax import Arguments, Lines, Syntax
from feelbench.exporting.terms import Algebra, Term

# In seconds. Times that are this near count as equal.
_SLACK = 1e-4


class Program:
    """Members are declared when first asked for, so a class has only what its scripts use. Each
    has a key, which starts with "own" unless the scenario named it.
    """

    def __init__(self, syntax: Syntax, is_mirrored: bool, taken: Collection[str]) -> None:
        self.syntax = syntax
        self.algebra = Algebra(syntax, is_mirrored)
        self.sections: dict[str, Lines] = defaultdict(list)
        self.functions: dict[str, Lines] = {}
        self.enums: dict[str, dict[str, str]] = defaultdict(dict)
        self.notes: list[str] = []
        self._taken = set(taken)
        self._names: dict[tuple[str, str], str] = {}
        self._ranks: dict[str, int] = defaultdict(lambda: 4)
        self._terms: dict[str, Term] = {}

    def name(self, role: str, key: str, text: str) -> str:
        """Unlike every other name of the class, and the engine's."""
        if (role, key) not in self._names:
            self._names[role, key] = self._unlike(self._taken, role, text)
            self._taken.add(self._names[role, key])
        return self._names[role, key]

    def reserve(self, name: str) -> None:
        self._taken.add(name)

    def ordered_functions(self) -> list[Lines]:
        """Public ones first, then the machine's, and last those that only work something out."""
        return [
            self.functions[name] for name in sorted(self.functions, key=self._ranks.__getitem__)
        ]

    def _unlike(self, taken: Collection[str], role: str, text: str) -> str:
        spellings = itertools.chain([text], (f"own {text} {n or ''}" for n in itertools.count()))
        names = (self.syntax.name(role, each) for each in spellings)
        return next(name for name in names if name not in taken)

    def member(self, enum: str, key: str, text: str = "") -> str:
        members = self.enums[enum]
        if key not in members:
            taken = {*members.values(), "PI", "TAU", "INF", "NAN"}
            members[key] = self._unlike(taken, "member", text or key)
        return f"{enum}.{members[key]}"

    def has(self, key: str) -> bool:
        return key in self._terms

    def declare(
        self, section: str, role: str, key: str, text: str, kind: str, lines: Callable[[str], Lines]
    ) -> Term:
        if key not in self._terms:
            name = self.name(role, key, text)
            self._terms[key] = Term(name, kind)
            self.sections[section] += lines(name)
        return self._terms[key]

    def field(self, key: str, text: str, initial: Term, role: str = "field") -> Term:
        def lines(name: str) -> Lines:
            return self.syntax.field(name, initial.kind, initial.text)

        return self.declare(role, role, key, text, initial.kind, lines)

    def own(self, text: str, initial: Term | None = None, role: str = "field") -> Term:
        return self.field(f"own {text}", text, initial or self.algebra.number(0), role)

    def own_flag(self, text: str, role: str = "field") -> Term:
        return self.own(text, self.algebra.flag(False), role)

    def own_list(self, text: str, kind: str) -> Term:
        def lines(name: str) -> Lines:
            return self.syntax.list_field(name, kind)

        return self.declare("field", "field", f"own {text}", text, "list", lines)

    def local(self, text: str, kind: str) -> Term:
        return Term(self.name("local", f"own {text}", text), kind)

    def constant(self, text: str, value: float, meaning: str) -> Term:
        def lines(name: str) -> Lines:
            return self.syntax.summary(meaning) + self.syntax.constant(name, value)

        return self.declare("constant", "constant", f"own {text}", text, "number", lines)

    def slack(self) -> Term:
        return self.constant("slack", _SLACK, "Times that are this near count as equal.")

    def emit(self, key: str, text: str, *given: tuple[str, Term]) -> Lines:
        """Declares the signal too. Each argument comes with its name."""

        def lines(name: str) -> Lines:
            return self.syntax.signal(name, [(each, term.kind) for each, term in given])

        signal = self.declare("signal", "signal", f"signal {key}", text, "void", lines)
        listed = ", ".join(term.text for _, term in given)
        return self.syntax.do(self.syntax.calls["emit"].format(signal.text, listed))

    def function(
        self,
        key: str,
        text: str,
        body: Callable[[], Lines],
        arguments: Arguments = (),
        result: str = "void",
        meaning: str = "",
        role: str = "method",
    ) -> str:
        """Gives its name, and writes it if it is new."""
        name = self.name(role, key, text)
        if name not in self.functions:
            self.functions[name] = []
            self._ranks[name] = (
                0
                if role == "command"
                else 3
                if key.startswith("formula")
                else 1 + (not key.startswith("own"))
            )
            written = self.syntax.function(name, arguments, result, body(), role == "command")
            self.functions[name] = self.syntax.summary(meaning) + written
        return name

    def run(self, text: str, body: Callable[[], Lines], meaning: str = "") -> Lines:
        """A call of one of its own functions that takes nothing and gives nothing."""
        return self.syntax.do(f"{self.function(f'own {text}', text, body, meaning=meaning)}()")

    def formula(self, text: str, given: Mapping[str, Term], result: Callable[..., Term]) -> Term:
        """A call of a function that only works something out."""
        names = [
            self.local(name, self.algebra.as_number(term).kind) for name, term in given.items()
        ]
        value = result(*names)
        arguments = [(each.text, each.kind) for each in names]
        key = f"formula {text} {[kind for _, kind in arguments]}"
        name = self.function(
            key, text, lambda: self.syntax.do(f"return {value.text}"), arguments, value.kind
        )
        listed = ", ".join(self.algebra.as_number(term).text for term in given.values())
        return Term(f"{name}({listed})", value.kind)

    def set(self, target: Term, value: Term, operation: str = "") -> Lines:
        """`target` may be a part whose sign has been changed."""
        algebra = self.algebra
        value = (
            algebra.as_number(value)
            if operation in ("*", "/")
            else algebra.as_kind(value, target.kind)
        )
        if target.negated:
            target = target.negated
            value = value if operation in ("*", "/") else algebra.negate(value)
        if value.negated and operation in ("+", "-"):
            operation, value = "+-"[operation == "+"], value.negated
        return self.syntax.assign(target.text, value.text, operation)

    def use(self, call: str, *arguments: Term | str) -> str:
        """One of the syntax's calls, as text."""
        texts = (each if isinstance(each, str) else each.text for each in arguments)
        return self.syntax.calls[call].format(*texts)

    def paste(self, text: str) -> None:
        """Adds a function that is already written out."""
        lines = [line.rstrip() for line in text.strip("\n").split("\n")]
        signature = next(line for line in lines if re.match(r"func |private |public ", line))
        self.functions.setdefault(signature, lines)
