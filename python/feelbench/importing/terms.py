"""Expressions of the twin's script. They have no effects, and constants fold as they are built."""

from __future__ import annotations

import math
import operator
from array import array
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

Scope = Literal["local", "kept", "shared", "native", "parameter"]
"""A function's own; kept between frames; one frame's; feelbench's own; a tunable value."""


@dataclass(eq=False)
class Var:
    name: str
    """What it should be called. Empty for a temporary value."""
    size: int
    scope: Scope = "local"
    initial: Sequence[Term] = ()
    """For an array, each item's."""
    items: int = 0
    """The length of an array."""
    place: Place | None = None


@dataclass(frozen=True, order=True)
class Place:
    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file


@dataclass(frozen=True)
class Gap:
    """Something that cannot be translated."""

    place: Place
    cause: str
    is_error: bool = False
    """The game itself would fail here, as far as is known yet."""


@dataclass(frozen=True)
class Term:
    op: str
    """An operator, a function's name, or const, var, atom, part, item or gap."""
    size: int = 1
    args: tuple[Term, ...] = ()
    value: Any = None
    label: str = field(default="", compare=False)
    """The name of the constant or enum member that it is."""

    @property
    def is_const(self) -> bool:
        return self.op == "const"

    @property
    def is_fixed(self) -> bool:
        """Whether it is a plain value that no run changes."""
        if self.op == "var":
            return bool(self.value.scope == "parameter")
        return self.op in ("const", "atom") or (
            self.op == "vec" and all(arg.is_fixed for arg in self.args)
        )

    def walk(self) -> Iterator[Term]:
        yield self
        for arg in self.args:
            yield from arg.walk()

    def vars(self) -> Iterator[Var]:
        return (term.value for term in self.walk() if term.op in ("var", "item"))

    def replaced(self, change: Callable[[Term], Term | None]) -> Term:
        if (changed := change(self)) is not None:
            return changed
        args = tuple(arg.replaced(change) for arg in self.args)
        if all(new is old for new, old in zip(args, self.args, strict=True)):
            return self
        if self.op == "part":
            return part(args[0], self.value)
        if self.op == "not":
            return negation(args[0])
        return vec(*args) if self.op == "vec" else Term(self.op, self.size, args, self.value)


def single(number: float) -> float:
    return array("f", [number])[0]


def const(*parts: float) -> Term:
    if len(parts) == 1:
        return Term("const", value=(float(parts[0]),))
    return Term("const", len(parts), value=tuple(map(single, parts)))


FALSE = ZERO = const(0)
TRUE = ONE = const(1)


def zeros(size: int) -> Term:
    return const(*[0] * size)


def var(variable: Var) -> Term:
    return Term("var", variable.size, value=variable)


def atom(value: Hashable) -> Term:
    return Term("atom", value=value)


def gap(cause: Gap, size: int = 1) -> Term:
    return Term("gap", size, value=cause)


def vec(*parts: Term) -> Term:
    if all(each.is_const for each in parts):
        return const(*(each.value[0] for each in parts))
    parts = tuple(each.args[0] if each.op == "float32" else each for each in parts)
    whole = parts[0].args[0] if parts[0].op == "part" else None
    is_whole = whole is not None and whole.size == len(parts)
    if whole and is_whole and all(each == part(whole, axis) for axis, each in enumerate(parts)):
        return whole
    return Term("vec", len(parts), parts)


def part(vector: Term, axis: int) -> Term:
    if vector.is_const:
        return const(vector.value[axis])
    if vector.op == "vec":
        return call("float32", vector.args[axis])
    return Term("part", 1, (vector,), axis)


def _is_all(term: Term, number: float) -> bool:
    return term.is_const and all(each == number for each in term.value)


def _spread(term: Term, size: int) -> list[Term]:
    return [term if term.size == 1 else part(term, axis) for axis in range(size)]


def _divide(a: float, b: float) -> float:
    return a / b if b else math.nan if a == 0 else math.copysign(math.inf, a) * math.copysign(1, b)


_ARITHMETIC: dict[str, Callable[[float, float], float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _divide,
}


def arithmetic(sign: str, a: Term, b: Term) -> Term:
    size = max(a.size, b.size)
    if a.is_const and b.is_const:
        narrow = single if size > 1 else float
        pairs = zip(_spread(a, size), _spread(b, size), strict=True)
        return const(*(_ARITHMETIC[sign](narrow(x.value[0]), narrow(y.value[0])) for x, y in pairs))
    neutral = 0 if sign in "+-" else 1
    if _is_all(b, neutral) and a.size == size:
        return a
    if _is_all(a, neutral) and b.size == size and sign != "/":
        return negative(b) if sign == "-" else b
    if (sign == "*" and _is_all(b, 0)) or (sign in "*/" and _is_all(a, 0)):
        return zeros(size)
    if sign == "*" and size == 1 and (_is_all(a, -1) or _is_all(b, -1)):
        return negative(b if a.is_const else a)
    if size > 1 and (apart := _axis_by_axis(sign, a, b, size)):
        return apart
    return Term(sign, size, (a, b))


def _axis_by_axis(sign: str, a: Term, b: Term, size: int) -> Term | None:
    """For where that leaves no arithmetic, as with a direction times a length."""
    if any(term.size > 1 and term.op not in ("const", "vec") for term in (a, b)):
        return None
    pairs = list(zip(_spread(a, size), _spread(b, size), strict=True))
    parts = [arithmetic(sign, x, y) for x, y in pairs]
    if any(each.op == sign and each not in pair for each, pair in zip(parts, pairs, strict=True)):
        return None
    return vec(*parts)


def negative(a: Term) -> Term:
    if a.is_const:
        return const(*(0.0 - each for each in a.value))
    if a.op == "vec":
        return vec(*map(negative, a.args))
    return a.args[0] if a.op == "negative" else Term("negative", a.size, (a,))


_COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
COMPARISONS = frozenset(_COMPARISONS)


def compare(sign: str, a: Term, b: Term) -> Term:
    if a.op == b.op and a.op in ("const", "atom"):
        return const(_COMPARISONS[sign](a.value, b.value))
    if sign in ("==", "!=") and a.op == "choice" and b.op in ("const", "atom"):
        first, second = (compare(sign, each, b) for each in a.args[1:])
        if first.is_const:
            return choice(a.args[0], first, second)
    return Term(sign, 1, (a, b))


def negation(a: Term) -> Term:
    if a.is_const:
        return const(not a.value[0])
    if a.op in ("==", "!="):
        return Term("!=" if a.op == "==" else "==", 1, a.args)
    return a.args[0] if a.op == "not" else Term("not", 1, (a,))


def _join(word: str, deciding: Term, terms: Sequence[Term]) -> Term:
    if deciding in terms:
        return deciding
    open_ = list(dict.fromkeys(term for term in terms if not term.is_const))
    if len(open_) <= 1:
        return open_[0] if open_ else negation(deciding)
    half = (len(open_) + 1) // 2
    return Term(word, 1, (_join(word, deciding, open_[:half]), _join(word, deciding, open_[half:])))


def all_of(*terms: Term) -> Term:
    """Each term is 0 or 1."""
    return _join("and", FALSE, terms)


def any_of(*terms: Term) -> Term:
    return _join("or", TRUE, terms)


def choice(condition: Term, a: Term, b: Term) -> Term:
    if condition.is_const or a == b:
        return b if condition == FALSE else a
    if (a, b) in ((TRUE, FALSE), (FALSE, TRUE)):
        return condition if a == TRUE else negation(condition)
    return Term("choice", a.size, (condition, a, b))


def _low_bits(number: float) -> int:
    return (int(number) + 2**31) % 2**32 - 2**31


_BY_PARTS: dict[str, Callable[..., float]] = {
    "abs": abs,
    "sign": lambda x: (x > 0) - (x < 0),
    "min": min,
    "max": max,
    "clamp": lambda x, low, high: max(min(x, high), low),
    "floor": math.floor,
    "ceil": math.ceil,
    "trunc": math.trunc,
    "fmod": math.fmod,
    "div": lambda a, b: math.trunc(a / b),
    "sqrt": math.sqrt,
    "pow": math.pow,
    "exp": math.exp,
    "log": math.log,
    "sin": math.sin,
    "cos": math.cos,
    "tan": math.tan,
    "asin": lambda x: math.asin(max(min(x, 1), -1)),
    "acos": lambda x: math.acos(max(min(x, 1), -1)),
    "atan2": math.atan2,
    "lerp": lambda a, b, t: a + (b - a) * t,
    "float32": single,
    "happened": math.isfinite,
    "bit_and": lambda a, b: _low_bits(int(a) & int(b)),
    "bit_or": lambda a, b: _low_bits(int(a) | int(b)),
    "bit_xor": lambda a, b: _low_bits(int(a) ^ int(b)),
    "shift_left": lambda a, b: _low_bits(int(a) << int(b)),
    "shift_right": lambda a, b: int(a) >> int(b),
}


def call(name: str, *args: Term) -> Term:
    """One of the script language's maths functions."""
    size = max(arg.size for arg in args)
    if name in ("length", "dot") or (name == "cross" and size == 2):
        size = 1
    first = args[0].args[0] if args[0].op == "negative" else args[0]
    if name == "float32" and (first.op in ("part", "float32", "length", "dot") or first.size > 1):
        return args[0]
    if name == "dot" and (product := _plain_dot(*args) or _plain_dot(*args[::-1])):
        return product
    if (
        name == "dot"
        and all(each.op == "vec" for each in args)
        and all(ZERO in pair for pair in zip(args[0].args, args[1].args, strict=True))
    ):
        return ZERO
    if all(arg.is_const for arg in args):
        try:
            return _fold(name, size, args) or Term(name, size, args)
        except (ArithmeticError, ValueError):
            pass
    return Term(name, size, args)


def _plain_dot(fixed: Term, other: Term) -> Term | None:
    if not fixed.is_const or sum(map(abs, fixed.value)) not in (0, 1):
        return None
    axes = [axis for axis, each in enumerate(fixed.value) if each]
    if len(axes) > 1:
        return None
    return arithmetic("*", part(fixed, axes[0]), part(other, axes[0])) if axes else ZERO


def _fold(name: str, size: int, args: Sequence[Term]) -> Term | None:
    a, b = args[0].value, args[-1].value
    if name in _BY_PARTS:
        columns = zip(*(_spread(arg, size) for arg in args), strict=True)
        return const(*(_BY_PARTS[name](*(x.value[0] for x in column)) for column in columns))
    if name == "length":
        return const(single(math.hypot(*a)))
    if name == "normalize":
        return const(*(each / (math.hypot(*a) or 1) for each in a))
    if name == "dot":
        return const(single(sum(x * y for x, y in zip(a, b, strict=True))))
    if name == "cross" and size == 3:
        return const(*(a[i - 2] * b[i - 1] - a[i - 1] * b[i - 2] for i in range(3)))
    return None
