"""Translates GDScript's expressions."""

from __future__ import annotations

from abc import ABC

from feelbench.importing import containers, operators, terms
from feelbench.importing.access import Access
from feelbench.importing.objects import Closure, Method
from feelbench.importing.syntax import Function, Node
from feelbench.importing.values import KINDS, NULL, Value, of_atom, of_python, of_truth


def _names_in(function: Function) -> set[str]:
    inner = [node.value for node in function.nodes if node.kind == "lambda"]
    return {node.text for node in function.nodes if node.kind == "name"}.union(
        *map(_names_in, inner)
    )


class Expressions(Access, ABC):
    def evaluate(self, node: Node) -> Value:
        kind, parts = node.kind, node.parts
        if kind == "literal":
            return of_python(node.value)
        if kind == "name":
            return self.look_up(node.text)
        if kind == "attribute":
            with self.within(node):
                return self.get(self.evaluate(parts[0]), node.text)
        if kind == "binary" and node.text in ("and", "or"):
            return self._logical(node)
        if kind == "choice":
            condition = self.truth(self.evaluate(parts[1]))
            arms = [
                (condition, lambda: self.evaluate(parts[0])),
                (terms.TRUE, lambda: self.evaluate(parts[2])),
            ]
            return self.branch(arms)
        with self.within(node):
            return self._call_node(node) if kind == "call" else self._operation(node)

    def _operation(self, node: Node) -> Value:
        kind = node.kind
        if kind == "lambda":
            return self._closure(node.value)
        if kind == "await":
            return self.gap("an `await` within an expression is not translated")
        values = self._in_order(node.parts)
        if kind == "binary":
            return operators.binary(self, node.text, *values)
        if kind == "unary":
            return operators.unary(self, node.text, values[0])
        if kind == "index":
            return self.item(*values)
        if kind == "array":
            return containers.literal(self, None, values)
        if kind == "dict":
            return containers.literal(self, values[::2], values[1::2])
        if kind in ("is", "as"):
            return self._typed(kind, values[0], node.text.partition("[")[0])
        return self.gap("this pattern is not translated")

    def _in_order(self, nodes: list[Node]) -> list[Value]:
        """A call may change what an earlier operand has read."""
        values = []
        for index, node in enumerate(nodes):
            value = self.evaluate(node)
            calls = (x for later in nodes[index + 1 :] for x in later.walk() if x.kind == "call")
            is_exposed = self.frame.file and node.kind != "name" and any(calls)
            values.append(self.pin(value) if is_exposed else value)
        return values

    def _typed(self, kind: str, value: Value, type_name: str) -> Value:
        if kind == "as" and type_name in KINDS:
            return self.convert(value, type_name)
        first, *inner = type_name.split(".")
        wanted = self.look_up(first)
        for name in inner:
            wanted = self.get(wanted, name)
        is_enum = getattr(wanted.atom, "class_name", "") == "Dictionary"
        if kind == "is":
            return operators.is_instance(self, value, wanted)
        if (
            is_enum
            or value.kinds
            or type_name in ("Array", "Dictionary", "Variant")
            or type_name.startswith("Packed")
        ):
            return value

        def cast(plain: Value) -> Value:
            fits = operators.is_instance(self, plain, wanted)
            return plain if fits.gap or fits.constant else NULL

        cases = (
            []
            if value.gap
            else [cast(plain) is plain for _, plain in value.cases() if plain.atom is not None]
        )
        return value if all(cases) else self.dispatch(value, cast)

    def _logical(self, node: Node) -> Value:
        first = self.truth(self.evaluate(node.parts[0]))
        is_and = node.text == "and"
        if first == terms.const(not is_and):
            return of_truth(first)
        known = dict(self.known)
        with self.nested() as block:
            second = self.truth(self.evaluate(node.parts[1]))
        self.known = {cell: value for cell, value in known.items() if self.known.get(cell) is value}
        if not block or first.is_const:
            self.block += block
            return of_truth((terms.all_of if is_and else terms.any_of)(first, second))

        def rest() -> Value:
            self.block += block
            return of_truth(second)

        goes_on = first if is_and else terms.negation(first)
        return self.branch([(goes_on, rest), (terms.TRUE, lambda: of_python(not is_and))])

    def _closure(self, function: Function) -> Value:
        frame = self.frame
        closure = self.once(
            "closure", lambda: Closure(function, frame.owner, frame.script, frame.file)
        )
        for name in sorted(_names_in(function) & frame.names.keys()):
            if name not in closure.captured:
                closure.captured[name] = self.program.new_cell(name)
            self.store(closure.captured[name], self.look_up(name))
        return of_atom(Method(closure, function.name))

    def _call_node(self, node: Node) -> Value:
        callee, *given = node.parts
        if callee.kind == "name" and callee.text in (
            "assert",
            "print",
            "push_warning",
            "push_error",
        ):
            return NULL
        if (
            callee.kind == "attribute"
            and callee.parts[0].text == "super"
            and callee.parts[0].kind == "name"
        ):
            return self.call_super(callee.text, self._in_order(given))
        if callee.kind == "attribute":
            expected, self.expected = self.expected, None
            owner, *args = self._in_order([callee.parts[0], *given])
            self.expected = expected
            return self.call(owner, callee.text, *args)
        args = self._in_order(given)
        if callee.text == "super" and self.frame.function is not None:
            return self.call_super(self.frame.function.name, args)
        return self.call_named(callee.text, args)

    def assign(self, target: Node, value: Value) -> None:
        if target.kind == "name":
            return self.assign_name(target.text, value)
        with self.within(target):
            if not value.is_fixed and target.parts[0].kind != "name":
                value = self.pin(value)
            owner = self.evaluate(target.parts[0])
            if target.kind == "index":
                changed = self.item(owner, self.evaluate(target.parts[1]), value)
            else:
                changed = self.set(owner, target.text, value)
        if owner.kinds and target.parts[0].kind != "call":
            self.assign(target.parts[0], changed)
