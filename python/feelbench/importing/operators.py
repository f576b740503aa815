"""GDScript's operators and the constructors of its built-in types."""

from __future__ import annotations

from collections.abc import Sequence

from feelbench.importing import terms
from feelbench.importing.objects import EngineName, Method, Object, Signal
from feelbench.importing.program import default_of
from feelbench.importing.terms import Gap, Term
from feelbench.importing.values import (
    NUMBERS,
    RECORDS,
    VECTORS,
    Value,
    of_atom,
    of_members,
    of_python,
    of_term,
    of_truth,
)
from feelbench.importing.writer import Writer

TEXTS = ("String", "StringName", "NodePath")
LONGEST_TEXT = 100
_BITWISE = {"&": "bit_and", "|": "bit_or", "^": "bit_xor", "<<": "shift_left", ">>": "shift_right"}


def equal(a: Value, b: Value) -> Term:
    if gap := a.gap or b.gap:
        return terms.gap(gap)
    ways = []
    has_gap = any(isinstance(each, Gap) for each in (*a.atoms, *b.atoms))
    common = set(a.shapes) & set(b.shapes)
    if has_gap or not set(a.atoms).isdisjoint(b.atoms):
        are_atoms = [terms.negation(is_it) for is_it, plain in a.cases() if plain.kinds and common]
        ways.append(terms.all_of(terms.compare("==", a.tag, b.tag), *are_atoms))
    for is_a, x in a.cases() if common else ():
        for is_b, y in b.cases():
            if x.kinds and x.shapes == y.shapes:
                ways.append(terms.all_of(is_a, is_b, *(_same(x, y, name) for name in x.parts)))
    return terms.any_of(*ways)


def _same(a: Value, b: Value, part: str) -> Term:
    x, y = a.parts[part], b.parts[part]
    if a.kinds == b.kinds == {"bool"} and y.is_const:
        return x if y == terms.TRUE else terms.negation(x)
    return terms.compare("==", x, y)


def unary(w: Writer, sign: str, operand: Value) -> Value:
    if sign == "not":
        return of_truth(terms.negation(w.truth(operand)))

    def apply(value: Value) -> Value:
        if value.kind not in (*NUMBERS, *VECTORS):
            return w.error(f"'{sign}' cannot be applied to this")
        negative = terms.negative(value.term)
        return of_term(
            value.kind, negative if sign == "-" else terms.arithmetic("-", negative, terms.ONE)
        )

    return w.dispatch(operand, apply)


def binary(w: Writer, sign: str, a: Value, b: Value) -> Value:
    if sign in ("==", "!="):
        same = equal(a, b)
        return of_truth(same if sign == "==" else terms.negation(same))
    if sign == "in":
        return w.engine(b, "has", a)
    if len(a.atoms) * len(b.atoms) > LONGEST_TEXT:
        return w.gap("this can make too many different texts")
    return w.dispatch_all([a, b], lambda x, y: _plain_binary(w, sign, x, y))


def _plain_binary(w: Writer, sign: str, a: Value, b: Value) -> Value:
    if isinstance(a.atom, str):
        return _text_binary(w, sign, a.atom, b)
    if a.kind in RECORDS or b.kind in RECORDS:
        if sign != "*":
            return w.gap(f"'{sign}' on a {a.kind} is not translated")
        return w.engine(a, f"_times_{'float' if b.kind in NUMBERS else b.kind.lower()}", b)
    if isinstance(a.atom, Object):
        return w.gap(f"'{sign}' on an {a.atom.class_name} is not translated")
    sizes = {a.term.size, b.term.size} if a.kinds and b.kinds else {2, 3}
    if sizes == {2, 3} or (len(sizes) > 1 and sign not in "*/%"):
        return w.error(f"'{sign}' cannot be applied to these")
    if sign in terms.COMPARISONS:
        if sizes != {1}:
            return w.engine(a, "_compare", of_atom(sign), b)
        return of_truth(terms.compare(sign, a.term, b.term))
    if sign in _BITWISE:
        return of_term("int", terms.call(_BITWISE[sign], a.term, b.term))
    return _arithmetic(w, sign, a, b)


def _arithmetic(w: Writer, sign: str, a: Value, b: Value) -> Value:
    size = max(a.term.size, b.term.size)
    kinds = {a.kind, b.kind}
    is_whole = all(kind in ("int", "bool", "loose") or kind.endswith("i") for kind in kinds)
    kind = ("loose" if "loose" in kinds else "int") if is_whole else "float"
    if size > 1:
        is_whole = is_whole and "loose" not in kinds
        kind = f"Vector{size}{'i' if is_whole else ''}"
    if sign == "%":
        return of_term(kind, terms.call("fmod", a.term, b.term))
    if sign not in ("/", "**") or not is_whole:
        made = (
            terms.call("pow", a.term, b.term)
            if sign == "**"
            else terms.arithmetic(sign, a.term, b.term)
        )
        return of_term(kind, made)
    if sign == "**":
        return of_term(kind, terms.call("trunc", terms.call("pow", a.term, b.term)))
    if kind != "loose":
        return of_term(kind, terms.call("div", a.term, b.term))
    a, b = w.pin(a), w.pin(b)
    loose = [each.term for each in (a, b) if each.kind == "loose"]
    are_whole = terms.all_of(*(terms.compare("==", x, terms.call("trunc", x)) for x in loose))
    exact = terms.arithmetic("/", a.term, b.term)
    return of_term(kind, terms.choice(are_whole, terms.call("div", a.term, b.term), exact))


def _text_binary(w: Writer, sign: str, text: str, other: Value) -> Value:
    if sign == "+" and isinstance(other.atom, str) and len(text + other.atom) <= LONGEST_TEXT:
        return of_atom(text + other.atom)
    if (
        sign == "%"
        and text.count("%") == 1
        and (mark := text[text.index("%") :][:2]) in ("%s", "%d")
    ):
        return w.dispatch(as_text(w, other), lambda each: of_atom(text.replace(mark, each.atom)))
    return w.gap("a text that is put together in play is not translated")


def as_text(w: Writer, value: Value) -> Value:
    def spell(plain: Value) -> Value:
        if isinstance(plain.atom, str):
            return plain
        if plain.kind == "int" and plain.constant is not None:
            return of_atom(str(int(plain.constant)))
        return w.gap("a text that is put together in play is not translated")

    return (
        value
        if not value.kinds and all(isinstance(x, str) for x in value.atoms)
        else w.dispatch(value, spell)
    )


def construct(w: Writer, kind: str, args: Sequence[Value]) -> Value:
    if not args:
        return default_of(kind)
    if kind in TEXTS:
        return as_text(w, args[0])
    if kind == "bool":
        return of_truth(w.truth(args[0]))
    return w.dispatch_all(args, lambda *plain: _construct_plain(w, kind, plain))


def _construct_plain(w: Writer, kind: str, args: Sequence[Value]) -> Value:
    kinds = ["float" if each.kind in NUMBERS else each.kind.removesuffix("i") for each in args]
    if not all(kinds):
        is_text = isinstance(args[0].atom, str)
        return (w.gap if is_text else w.error)(f"{kind}() of this is not translated")
    if kind not in RECORDS and len(args) == 1:
        return w.convert(args[0], kind)
    if kind in VECTORS and kinds == ["float"] * VECTORS[kind]:
        parts = [w.convert(each, "int") if kind.endswith("i") else each for each in args]
        return of_term(kind, terms.vec(*(each.term for each in parts)))
    if kinds == [kind]:
        return args[0]
    if kinds == list(RECORDS.get(kind, {}).values()) and kind != "Quaternion":
        return of_members(kind, args)
    return w.engine(of_atom(EngineName(kind)), "_from_" + "_".join(kinds).lower(), *args)


def is_instance(w: Writer, value: Value, of: Value) -> Value:
    """`of` is a script, or the name of one of the engine's types."""

    def test(plain: Value) -> Value:
        held, wanted = plain.atom, of.atom
        if isinstance(wanted, Object):
            return of_python(isinstance(held, Object) and wanted in held.scripts())
        if isinstance(held, Object):
            return of_python(wanted.name in w.heap.lineage(held.class_name))
        if wanted.name in ("int", "float") and (
            plain.kind == "loose" or plain.kinds >= {"int", "float"}
        ):
            return w.gap("a test of whether a number is an int is not translated")
        names = {str: TEXTS, Method: ("Callable",), Signal: ("Signal",)}.get(type(held), ())
        return of_python(wanted.name in (*names, plain.kind))

    if not isinstance(of.atom, Object | EngineName):
        return of if of.gap else w.gap("this type is not known")
    return w.dispatch(value, test)
