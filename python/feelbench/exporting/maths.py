"""The scripts' maths functions, which keep their own meaning in an engine: degrees, and sign(0)."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce

from feelbench.exporting.program import Program
from feelbench.exporting.terms import PRODUCT, SUM, Term

_BITS = {"bit_and": "&", "bit_or": "|", "bit_xor": "^", "shift_left": "<<", "shift_right": ">>"}


class Maths:
    def __init__(self, program: Program, dims: int) -> None:
        self.program = program
        self.a = program.algebra
        self.dims = dims

    def call(self, name: str, given: Sequence[Term]) -> Term | None:
        """None if it is no function of maths."""
        a = self.a
        given = [a.as_number(each) for each in given]
        of_vectors: Callable[..., Term] | None = getattr(self, f"_vector_{name}", None)
        if of_vectors:
            return of_vectors(*given)
        is_whole = name == "move_toward" or (name == "lerp" and given[2].size == 1)
        if is_whole and given[0].size > 1 and given[0].kind == given[1].kind:
            return a.call(f"v.{name}", given[0].kind, *given)
        if not (name in _BITS or name in a.syntax.calls or hasattr(self, f"_number_{name}")):
            return None
        if (size := max(each.size for each in given)) == 1:
            return self._of_numbers(name, *given)

        def by_parts(*terms: Term) -> Term:
            parts = ([a.part(each, axis) for each in terms] for axis in range(size))
            return a.vector([self._of_numbers(name, *each) for each in parts])

        names = {f"operand {index + 1}": each for index, each in enumerate(given)}
        return self.program.formula(f"{name} by parts", names, by_parts)

    def _of_numbers(self, name: str, *given: Term) -> Term:
        a = self.a
        if name in ("min", "max"):
            return reduce(lambda left, right: a.call(name, "number", left, right), given)
        if name == "abs" and given[0].negated:
            return a.call(name, "number", given[0].negated)
        if name in _BITS:
            left, right = (a.call("whole", "number", each) for each in given)
            return a.call("fractional", "number", a.infix(left, _BITS[name], right, SUM, "number"))
        if name in a.syntax.calls:
            return a.call(name, "number", *given)
        own: Callable[..., Term] = getattr(self, f"_number_{name}")
        return own(*given)

    def _of(self, name: str, *given: Term | float) -> Term:
        terms = (each if isinstance(each, Term) else self.a.number(each) for each in given)
        return self._of_numbers(name, *terms)

    def _number_times(self, left: Term, right: Term) -> Term:
        return self.a.product(left, "*", right)

    def _number_over(self, left: Term, right: Term) -> Term:
        return self.a.product(left, "/", right)

    def _number_float32(self, value: Term) -> Term:
        return value

    def _number_degrees(self, value: Term) -> Term:
        return self.a.product(value, "*", Term("Mathf.Rad2Deg"))

    def _number_radians(self, value: Term) -> Term:
        return self.a.product(value, "*", Term("Mathf.Deg2Rad"))

    def _number_fmod(self, value: Term, divisor: Term) -> Term:
        return self.a.infix(value, "%", divisor, PRODUCT, "number")

    def _number_sign(self, value: Term) -> Term:
        def sign(amount: Term) -> Term:
            one, zero = self.a.number(1), self.a.number(0)
            below = self.a.choose(self.a.compare("<", amount, zero), self.a.negate(one), zero)
            return self.a.choose(self.a.compare(">", amount, zero), one, below)

        return self.program.formula("sign or zero", {"amount": value}, sign)

    def _number_round(self, value: Term) -> Term:
        def to_even(amount: Term) -> Term:
            fraction = self._of("abs", self._of("fmod", amount, 1))
            is_tie = self.a.compare("==", fraction, self.a.number(0.5))
            return self.a.choose(
                is_tie, Term(f"2.0 * roundf({amount.text} / 2.0)"), Term(f"roundf({amount.text})")
            )

        return self.program.formula("round to even", {"amount": value}, to_even)

    def _number_trunc(self, value: Term) -> Term:
        return self.a.call("fractional", "number", self.a.call("whole", "number", value))

    def _number_div(self, value: Term, divisor: Term) -> Term:
        return self._of("trunc", self.a.product(value, "/", divisor))

    def _number_floor_div(self, value: Term, divisor: Term) -> Term:
        return self._of("floor", self.a.product(value, "/", divisor))

    def _number_modulo(self, value: Term, divisor: Term) -> Term:
        def rest(amount: Term, by: Term) -> Term:
            whole = self.a.product(by, "*", self._of("floor_div", amount, by))
            return self.a.subtract(amount, whole)

        return self.program.formula("modulo", {"amount": value, "divisor": divisor}, rest)

    def _number_sin(self, value: Term) -> Term:
        # Exact on the axes, since scripts compare a direction's parts with 0.
        def sine(degrees: Term) -> Term:
            zero = self.a.number(0)
            is_level = self.a.compare("==", self._of("fmod", degrees, 180), zero)
            return self.a.choose(
                is_level, zero, self._of("radian_sin", self._of("radians", degrees))
            )

        return self.program.formula("sin degrees", {"degrees": value}, sine)

    def _number_cos(self, value: Term) -> Term:
        def cosine(degrees: Term) -> Term:
            return self._of("sin", self.a.add(degrees, self.a.number(90)))

        return self.program.formula("cos degrees", {"degrees": value}, cosine)

    def _number_tan(self, value: Term) -> Term:
        return self._of("radian_tan", self._of("radians", value))

    def _number_asin(self, value: Term) -> Term:
        return self._of("degrees", self._of("radian_asin", value))

    def _number_acos(self, value: Term) -> Term:
        return self._of("degrees", self._of("radian_acos", value))

    def _number_atan2(self, y: Term, x: Term) -> Term:
        # Adding 0 turns -0 into 0, for which the angle is 180 and not -180.
        return self._of("degrees", self._of("radian_atan2", self.a.add(y, self.a.number(0)), x))

    def _number_wrap_angle(self, value: Term) -> Term:
        def wrap(degrees: Term) -> Term:
            half = self.a.number(180)
            return self.a.subtract(half, self._of("modulo", self.a.subtract(half, degrees), 360))

        return self.program.formula("wrap degrees", {"degrees": value}, wrap)

    def _number_rotate_toward(self, *given: Term) -> Term:
        def turn(start: Term, end: Term, most: Term) -> Term:
            gap = self._of("wrap_angle", self.a.subtract(end, start))
            step = self._of("clamp", gap, self.a.negate(most), most)
            return self._of("wrap_angle", self.a.add(start, step))

        names = dict(zip(("from degrees", "to degrees", "most degrees"), given, strict=True))
        return self.program.formula("turn toward", names, turn)

    def _vector_vec(self, *parts: Term) -> Term:
        return self.a.vector(parts)

    def _vector_length(self, value: Term) -> Term:
        return (
            self.a.call("v.length", "number", value) if value.size > 1 else self._of("abs", value)
        )

    def _vector_normalize(self, value: Term) -> Term:
        if value.size == 1:
            return self._of("sign", value)
        return self.a.call("v.normalize", value.kind, value)

    def _vector_clamp_length(self, value: Term, limit: Term) -> Term:
        if value.size == 1:
            return self._of("clamp", value, self.a.negate(limit), limit)
        return self.a.call("v.clamp_length", value.kind, value, limit)

    def _vector_dot(self, left: Term, right: Term) -> Term:
        return self.a.call("v.dot", "number", left, right)

    def _vector_distance(self, left: Term, right: Term) -> Term:
        if left.size == 1:
            return self._of("abs", self.a.subtract(left, right))
        return self.a.call("v.distance", "number", left, right)

    def _vector_near(self, left: Term, right: Term, tolerance: Term) -> Term:
        return self.a.compare("<=", self._vector_distance(left, right), tolerance)

    def _vector_cross(self, first: Term, second: Term) -> Term:
        a = self.a

        def cross(left: Term, right: Term) -> Term:
            def area(i: int, j: int) -> Term:
                ways = (
                    a.product(a.part(left, m), "*", a.part(right, n)) for m, n in ((i, j), (j, i))
                )
                return a.subtract(*ways)

            return area(0, 1) if left.size == 2 else a.vector([area(1, 2), area(2, 0), area(0, 1)])

        return self.program.formula("cross", {"operand 1": first, "operand 2": second}, cross)

    def _vector_angle(self, value: Term) -> Term:
        def angle(vector: Term) -> Term:
            return self._of("atan2", self.a.part(vector, vector.size - 1), self.a.part(vector, 0))

        return self.program.formula("facing of", {"vector": value}, angle)

    def _on_ground(self, x: Term, across: Term) -> Term:
        return self.a.vector([x, across] if self.dims == 2 else [x, self.a.number(0), across])

    def _vector_direction(self, value: Term) -> Term:
        def direction(degrees: Term) -> Term:
            return self._on_ground(self._of("cos", degrees), self._of("sin", degrees))

        return self.program.formula("direction of", {"degrees": value}, direction)

    def _vector_ground(self, value: Term) -> Term:
        def ground(vector: Term) -> Term:
            return self._on_ground(self.a.part(vector, 0), self.a.part(vector, 1))

        return (
            value
            if self.dims == 2
            else self.program.formula("along ground", {"vector": value}, ground)
        )

    def _keeping(self, text: str, value: Term, keeps_height: bool) -> Term:
        def kept(vector: Term) -> Term:
            axes = range(vector.size)
            zero = self.a.number(0)
            return self.a.vector(
                [self.a.part(vector, i) if (i == 1) == keeps_height else zero for i in axes]
            )

        return self.program.formula(text, {"vector": value}, kept)

    def _vector_horizontal(self, value: Term) -> Term:
        return self._keeping("horizontal", value, False)

    def _vector_vertical(self, value: Term) -> Term:
        return self._keeping("vertical", value, True)

    def _vector_rotate(self, value: Term, by: Term) -> Term:
        a = self.a

        def turned(vector: Term, degrees: Term) -> Term:
            x, *height, across = (a.part(vector, axis) for axis in range(vector.size))
            cosine, sine = self._of("cos", degrees), self._of("sin", degrees)
            first = a.subtract(a.product(x, "*", cosine), a.product(across, "*", sine))
            last = a.add(a.product(x, "*", sine), a.product(across, "*", cosine))
            return a.vector([first, *height, last])

        return self.program.formula("turned", {"vector": value, "degrees": by}, turned)

    def smooth_damp(self, start: Term, end: Term, speed: Term, *rest: Term) -> Term:
        """Unity's. `speed` is a field, and `rest` the time, the top speed and the step."""
        a, program = self.a, self.program
        if not a.is_mirrored:
            owner = a.syntax.type_of(start.kind) if start.size > 1 else "Mathf"
            listed = [start.text, end.text, f"ref {speed.text}", *(each.text for each in rest)]
            return Term(f"{owner}.SmoothDamp({', '.join(listed)})", start.kind)

        kind = a.as_number(start).kind
        names = {"damp from": kind, "damp to": kind, "damp time": "number"}
        names |= {"damp limit": "number", "damp step": "number"}
        given = source, goal, time, limit, step = [program.local(*each) for each in names.items()]

        def body() -> list[str]:
            lines: list[str] = []

            def let(text: str, value: Term) -> Term:
                local = program.local(text, value.kind)
                lines.extend(a.syntax.local(local.text, value.kind, value.text))
                return local

            least = let("least time", self._of("max", time, 1e-4))
            rate = let("damp rate", a.product(a.number(2), "/", least))
            u = let("damp share", a.product(rate, "*", step)).text
            decay = let("decay", Term(f"1.0 / (1.0 + {u} * (1.0 + {u} * (0.48 + 0.235 * {u})))"))
            reach = a.product(limit, "*", least)
            gap = let("damp gap", self._vector_clamp_length(a.subtract(source, goal), reach))
            push = let("damp push", a.product(a.add(speed, a.product(gap, "*", rate)), "*", step))
            lines += program.set(
                speed, a.product(a.subtract(speed, a.product(push, "*", rate)), "*", decay)
            )
            left = a.product(a.add(gap, push), "*", decay)
            eased = let("damped", a.add(a.subtract(source, gap), left))
            ways = a.subtract(goal, source), a.subtract(eased, goal)
            if start.size > 1:
                is_beyond = a.compare(">", self._vector_dot(*ways), a.number(0)).text
            else:
                is_beyond = f"({goal.text} > {source.text}) == ({eased.text} > {goal.text})"
            stop = program.set(speed, a.number(0)) + a.syntax.do(f"return {goal.text}")
            lines += a.syntax.when(is_beyond, stop)
            return lines + a.syntax.do(f"return {eased.text}")

        arguments = [(each.text, each.kind) for each in given]
        name = program.function(
            f"own damp {speed.text}", f"damp with {speed.text}", body, arguments, kind
        )
        return Term(f"{name}({', '.join(each.text for each in (start, end, *rest))})", kind)

    def infinity(self) -> Term:
        return Term(self.a.syntax.calls["infinity"])
