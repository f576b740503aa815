"""Translates GDScript's statements and functions."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from feelbench.importing import containers, members, operators, signals, syntax, terms
from feelbench.importing.expressions import Expressions
from feelbench.importing.objects import Object, Signal
from feelbench.importing.program import Frame, Instance, Program, Waiter, default_of
from feelbench.importing.steps import Step
from feelbench.importing.syntax import Function, Node
from feelbench.importing.terms import Place, Term
from feelbench.importing.values import KINDS, NULL, Cell, Value, of_atom, of_python
from feelbench.importing.writer import Writer

MOST_UNROLLED = 16
DEEPEST_WAITS = 4
SHARED = "_do_"
"""The stand-in's functions are written out at each call, unless their names start so."""


@dataclass
class Unrolled:
    """A `for` whose turns are written out one by one."""

    is_broken: Cell


@functools.cache
def _as_while(loop: Node, is_range: bool) -> list[Node]:
    """A `for` over "$first" to "$end" by "$step", or over the array "$items"."""
    line = loop.line

    def name(text: str) -> Node:
        return Node("name", line, f"${text}{id(loop)}")

    def operation(sign: str, *parts: Node) -> Node:
        return Node("binary", line, sign, list(parts))

    at, step = name("at"), name("step")
    end = (
        name("end")
        if is_range
        else Node("call", line, parts=[Node("attribute", line, "size", [name("items")])])
    )
    item = at if is_range else Node("index", line, parts=[name("items"), at])
    body = [
        Node("var", line, loop.text, [item], value=loop.value),
        Node("assign", line, "+", [at, step]),
        *loop.blocks[0],
    ]
    goes_on = operation("<", operation("*", at, step), operation("*", end, step))
    return [Node("while", line, parts=[goes_on], blocks=[body])]


def _awaited(statement: Node) -> Node | None:
    last = statement.parts[-1] if statement.parts and not statement.blocks else None
    return last if last is not None and last.kind == "await" and statement.kind != "match" else None


@functools.cache
def _after_await(statement: Node) -> list[Node]:
    """The statement, with the name "$awaited" in the place of its `await`."""
    if statement.kind == "do":
        return []
    return [
        replace(statement, parts=[*statement.parts[:-1], Node("name", statement.line, "$awaited")])
    ]


class Statements(Expressions):
    def __init__(self, program: Program, instance: Instance) -> None:
        super().__init__(program, instance)
        self._loops: list[Unrolled | None] = []
        self._rest: list[Node] = []
        """What follows the present statement in its function."""

    def invoke(self, function: Function, frame: Frame, args: Sequence[Value]) -> Value:
        given = (frame.owner, *args)
        if frame.file or not all(each.is_plain and each.is_fixed for each in given):
            return self._invoke(function, frame, args)
        key = (function, self.phase, *((x.kinds, x.atoms, *x.parts.values()) for x in given))
        return self.unless_known(key, lambda: self._invoke(function, frame, args))

    def _invoke(self, function: Function, frame: Frame, args: Sequence[Value]) -> Value:
        frame = replace(frame, function=function, names=dict(frame.names))
        least = sum(argument.value is None for argument in function.arguments)
        if not least <= len(args) <= len(function.arguments):
            make = self.error if frame.file else self.gap
            return make(f"{function.name}() is not translated with these arguments")
        with self.within((function, frame.owner.tag), frame):
            given = list(args)
            for argument in function.arguments[len(args) :]:
                assert argument.value is not None
                given.append(self.evaluate(argument.value))
            if frame.file or function.name.startswith(SHARED):
                return self.run(self._instance_of(function, frame), given)
            for argument, value in zip(function.arguments, given, strict=True):
                self._declare(argument, argument.name, argument.type, value)
            loops, self._loops = self._loops, []
            result = self._inline(function.body)
            self._loops = loops
            return self.convert(result, function.result)

    def _inline(self, body: Sequence[Node]) -> Value:
        """For the stand-in, which returns from no loop."""
        for index, statement in enumerate(body):
            if statement.kind == "return":
                return self.evaluate(statement.parts[0]) if statement.parts else NULL
            if statement.kind == "if" and any(each.kind == "return" for each in statement.walk()):
                condition = self.truth(self.evaluate(statement.parts[0]))
                then, otherwise = (
                    functools.partial(self._inline, [*block, *body[index + 1 :]])
                    for block in statement.blocks
                )
                return self.branch([(condition, then), (terms.TRUE, otherwise)])
            self._statement(statement)
        return NULL

    def _instance_of(self, function: Function, frame: Frame) -> Instance:
        # Each caller of a function that waits has its own, so that the right one goes on after it.
        sites = self.instance.origin.sites
        if function.waits and function not in sites[::2]:
            sites = (*sites, function, (self.instance.origin.routine.place, self.path))[
                -2 * DEEPEST_WAITS :
            ]
        elif function.waits:
            sites = sites[: 2 * sites[::2].index(function) + 2]
        sites = sites if function.waits else ()

        def make() -> Instance:
            holder = frame.owner.atom
            name = (
                members.title_of(self, holder, function.name.removeprefix(SHARED))
                if isinstance(holder, Object)
                else function.name
            )
            place = Place(frame.file, function.line) if frame.file else self._place_of(holder)
            made = Instance(
                name, place, self.phase, lambda w: w.write_function(frame, function.body)
            )
            made.sites, made.result.declared = sites, "" if function.waits else function.result
            for argument in function.arguments:
                cell = (
                    self.program.new_cell(f"{name}.{argument.name}")
                    if function.waits
                    else Cell(argument.name, "local")
                )
                cell.declared = argument.type
                made.arguments.append(cell)
                frame.names[argument.name] = cell
            return made

        return self.program.instance(
            (function, frame.owner.atom, frame.closure, self.phase, sites), make
        )

    def _place_of(self, holder: object) -> Place:
        is_node = isinstance(holder, Object) and holder.parent is not None
        return self.heap.place_of(holder) if isinstance(holder, Object) and is_node else self.place

    def write_function(self, frame: Frame, body: Sequence[Node]) -> None:
        self.frame = replace(frame, names=dict(frame.names))
        if not self._block(body, []):
            self._leave(NULL)

    def _completed(self) -> Signal:
        made = self.instance.origin.made
        return Signal(
            made.setdefault("coroutine", Object("Coroutine", self.instance.routine.name)),
            "completed",
        )

    def _leave(self, value: Value) -> None:
        if self.instance is self.instance.origin:
            self.store(self.instance.result, value)
        else:
            signals.emit(self, self._completed(), [value])
        self.emit(Step("return", self.place))

    def _block(self, body: Sequence[Node], rest: list[Node] | None = None) -> bool:
        """Whether it always jumps away. `rest` follows it, if not what follows its parent."""
        outer_rest, names = self._rest, dict(self.frame.names)
        waits = self.frame.function is not None and self.frame.function.waits
        try:
            for index, statement in enumerate(body):
                if waits:
                    self._rest = [*body[index + 1 :], *(outer_rest if rest is None else rest)]
                if self._statement(statement):
                    return True
            return False
        finally:
            self._rest = outer_rest
            self.frame.names.clear()
            self.frame.names.update(names)

    def _statement(self, statement: Node) -> bool:
        if self.frame.file:
            self.place = Place(self.frame.file, statement.line)
        if awaited := _awaited(statement):
            return self._await(statement, self.evaluate(awaited.parts[0]))
        kind, parts = statement.kind, statement.parts
        if kind in ("do", "assign"):
            self._act(statement)
        elif kind == "var":
            self._local(statement)
        elif kind == "return":
            self._leave(self.evaluate(parts[0]) if parts else NULL)
        elif kind in ("break", "continue"):
            self._jump(kind)
        elif kind == "if":
            arms = (functools.partial(self._block, block) for block in statement.blocks)
            return self._either(self.truth(self.evaluate(parts[0])), *arms)
        elif kind == "match":
            subject = self.evaluate(parts[0])
            return self._match(subject if parts[0].kind == "name" else self.pin(subject), parts[1:])
        else:
            return self._while(statement) if kind == "while" else self._for(statement)
        return kind in ("return", "break", "continue")

    def _act(self, statement: Node) -> None:
        before, target = len(self.block), statement.parts[0]
        self.expected = None
        if (
            statement.kind == "assign"
            and self.phase != "play"
            and target.kind == "name"
            and isinstance(holder := self.frame.owner.atom, Object)
        ):
            self.expected = holder.cells.get((True, target.text))
        value = self.evaluate(statement.parts[-1])
        if statement.kind == "assign":
            with self.within(statement):
                if statement.text:
                    value = operators.binary(self, statement.text, self.evaluate(target), value)
                self.assign(target, value)
        if self.frame.file and self.phase == "play" and (value.gap or len(self.block) > before):
            self.program.lines[self.place] = None

    def _local(self, statement: Node) -> None:
        declared = statement.value
        self.expected = None
        if statement.parts:
            value = self.evaluate(statement.parts[0])
        elif declared.startswith(("Array", "Dictionary", "Packed")):
            with self.within(statement):
                value = containers.literal(self, [] if declared[0] == "D" else None, [])
        else:
            value = default_of(declared) if declared not in self.frame.names else NULL
        self._declare(statement, statement.text, declared, value)

    def _declare(self, key: object, name: str, declared: str, value: Value) -> None:
        function = self.frame.function
        waits = function is not None and function.waits
        title = "" if name.startswith("$") or not self.frame.file else name
        if (
            not waits
            and not name.startswith("$at")
            and not (function and name in function.assigned)
        ):
            self.frame.names[name] = self.pin(self.convert(value, declared), title)
            return
        title = title or name.strip("$0123456789")
        cell = self.once(
            key,
            lambda: (
                self.program.new_cell(f"{self.instance.origin.routine.name}.{title}")
                if waits
                else Cell(title, "local")
            ),
        )
        if declared == syntax.INFERRED:
            declared = value.kind if value.kind in KINDS and value.is_plain else ""
        cell.declared = declared if declared != "loose" else ""
        self.store(cell, value)
        self.frame.names[name] = cell

    def _either(
        self, condition: Term, then: Callable[[], bool], otherwise: Callable[[], bool]
    ) -> bool:
        jumps = []

        def arm(block: Callable[[], bool]) -> Callable[[], None]:
            return lambda: jumps.append(block())

        self.branch([(condition, arm(then)), (terms.TRUE, arm(otherwise))], is_exclusive=False)
        return all(jumps)

    def _match(self, subject: Value, cases: Sequence[Node]) -> bool:
        if not cases:
            return False
        guard, *patterns = cases[0].parts
        self.place = Place(self.frame.file, cases[0].line) if self.frame.file else self.place
        fits = terms.any_of(*(self._fits(subject, pattern) for pattern in patterns))
        if fits != terms.FALSE:
            fits = terms.all_of(fits, self.truth(self.evaluate(guard)))
        return self._either(
            fits, lambda: self._block(cases[0].blocks[0]), lambda: self._match(subject, cases[1:])
        )

    def _fits(self, subject: Value, pattern: Node) -> Term:
        if pattern.kind == "var_capture_pattern":
            self._declare(pattern, pattern.text, "", subject)
        if pattern.kind in ("var_capture_pattern", "wildcard_pattern"):
            return terms.TRUE
        if pattern.kind == "array_pattern" and isinstance(subject.atom, Object):
            sized = operators.equal(self.call(subject, "size"), of_python(len(pattern.parts)))
            items = (
                self._fits(self.item(subject, of_python(i)), x) for i, x in enumerate(pattern.parts)
            )
            return terms.all_of(sized, *items)
        wanted = self.evaluate(pattern)
        # A pattern never fits a value of another type, so 1 is not 1.0.
        if {subject.kinds, wanted.kinds} == {frozenset({"int"}), frozenset({"float"})}:
            return terms.FALSE
        return operators.equal(subject, wanted)

    def _jump(self, kind: str) -> None:
        unrolled = self._loops[-1]
        if unrolled is not None and kind == "break":
            self.store(unrolled.is_broken, of_python(True))
        self.emit(Step("break" if unrolled or kind == "break" else "continue", self.place))

    def _while(self, statement: Node) -> bool:
        """A second block is what remains of a turn that an `await` broke off."""
        body, *remainder = statement.blocks
        whole = replace(statement, blocks=[body]) if remainder else statement
        is_first = self.once((statement.parts[0], "first"), lambda: Cell("is_resumed", "local"))

        def turn(block: Sequence[Node]) -> bool:
            marker = Node("end_of_turn", statement.line, value=whole)
            return self._block(block, [marker, *self._rest])

        def resumed() -> bool:
            self.store(is_first, of_python(False))
            return turn(remainder[0])

        def usual() -> bool:
            goes_on = self.truth(self.evaluate(statement.parts[0]))
            self.leave_unless(goes_on)
            return goes_on == terms.FALSE or self.is_unsettled(goes_on) or turn(body)

        self.store(is_first, of_python(bool(remainder)))
        self._loops.append(None)
        with self.loop():
            self._either(
                self.truth(self.read(is_first)) if remainder else terms.FALSE, resumed, usual
            )
        self._loops.pop()
        return False

    def _for(self, statement: Node) -> bool:
        over = statement.parts[0]
        is_range = (
            over.kind == "call" and over.parts[0].kind == "name" and over.parts[0].text == "range"
        )
        given = [self.evaluate(each) for each in (over.parts[1:] if is_range else [over])]
        if gap := next((each.gap for each in given if each.gap), None):
            return self._either(
                terms.gap(gap),
                lambda: self._turns(statement, [(terms.TRUE, lambda: of_atom(gap))]),
                lambda: False,
            )
        if all(each.kinds for each in given):
            self._count(statement, given)
        else:
            self.dispatch(given[0], lambda box: self._visit(statement, box))
        return False

    def _count(self, statement: Node, given: Sequence[Value]) -> None:
        ends = [self.convert(each, "int") for each in given]
        first, end, step = (
            [of_python(0), *ends, of_python(1)] if len(ends) == 1 else [*ends, of_python(1)][:3]
        )
        known = [int(x.constant) for x in (first, end, step) if x.constant is not None]
        if (
            len(known) == 3
            and known[2]
            and len(range(*known)) <= MOST_UNROLLED
            and not self._waits_in(statement)
        ):
            self._turns(
                statement, [(terms.TRUE, functools.partial(of_python, i)) for i in range(*known)]
            )
        else:
            self._run_as_while(statement, at=first, end=end, step=step)

    def _visit(self, statement: Node, over: Value) -> None:
        box = over.atom
        if not isinstance(box, Object) or not box.is_container:
            return
        self.watch(box)
        if box.spoiled:
            gap = of_atom(box.spoiled)
            self.when(
                self.truth(gap),
                lambda: of_python(self._turns(statement, [(terms.TRUE, lambda: gap)])),
            )
        elif box.is_resized or self._waits_in(statement):
            items = over if box.class_name == "Array" else self.call(over, "keys")
            self._run_as_while(statement, at=of_python(0), items=items, step=of_python(1))
        else:
            found = containers.entries(self, box)
            is_array = box.class_name == "Array"
            self._turns(
                statement,
                [
                    (
                        there,
                        functools.partial(self.read, cell)
                        if is_array
                        else functools.partial(replace, key),
                    )
                    for there, key, cell in found
                ],
            )

    @staticmethod
    def _waits_in(statement: Node) -> bool:
        return any(node.kind == "await" for node in statement.walk())

    def _run_as_while(self, statement: Node, **values: Value) -> None:
        for name, value in values.items():
            self._declare((statement, name), f"${name}{id(statement)}", "", value)
        self._block(_as_while(statement, "end" in values))

    def _turns(self, statement: Node, items: Sequence[tuple[Term, Callable[[], Value]]]) -> bool:
        jumps = any(node.kind in ("break", "continue") for node in statement.walk())
        unrolled = Unrolled(self.once((statement, "broken"), lambda: Cell("is_broken", "local")))

        def turn(item: Callable[[], Value]) -> None:
            self._declare(statement, statement.text, statement.value, item())
            with self.nested() as body:
                has_jumped = self._block(statement.blocks[0])
            if has_jumped and body and body[-1].kind == "break":
                body.pop()
            if jumps and any(inner.kind == "break" for step in body for inner in step.walk()):
                self.known = {}
                self.emit(Step("loop", self.place, blocks=[[*body, Step("break", self.place)]]))
            else:
                self.block += body

        if jumps:
            self.store(unrolled.is_broken, of_python(False))
        self._loops.append(unrolled)
        for index, (is_there, item) in enumerate(items):
            goes_on = (
                terms.negation(self.truth(self.read(unrolled.is_broken))) if jumps else terms.TRUE
            )
            with self.within((statement, index)):
                self.when(terms.all_of(is_there, goes_on), functools.partial(turn, item))
        self._loops.pop()
        return False

    def _await(self, statement: Node, awaited: Value) -> bool:
        rest, frame, origin = (
            [*_after_await(statement), *self._rest],
            replace(self.frame, names=dict(self.frame.names)),
            self.instance.origin,
        )
        key, place = (origin, statement.parts[-1]), self.place

        def resume(w: Writer, value: Value) -> None:
            def make() -> Instance:
                name = f"{origin.routine.name}_after_{place.line}"
                made = Instance(
                    name,
                    place,
                    w.phase,
                    lambda inner: inner.write_function(inner_frame, _resumed(rest)),
                )
                made.origin, made.arguments = origin, [Cell("awaited", "local")]
                inner_frame = replace(frame, names={**frame.names, "$awaited": made.arguments[0]})
                return made

            w.run(w.program.instance((key, w.phase), make), [value])

        def suspend(plain: Value) -> bool:
            signal = plain.atom
            if not plain.gap and not isinstance(signal, Signal):
                self.frame.names["$awaited"] = plain
                return False
            gap = plain.gap or untranslated_signal(self, signal)
            if gap is None:
                count = origin.made.setdefault((key, signal), None) or self.program.new_cell(
                    f"{origin.routine.name}_waits_at_{place.line}", of_python(0)
                )
                origin.made[key, signal] = count
                signals.wait(self, signal, key, Waiter(count, resume))
            elif not self.is_unsettled(terms.gap(gap)):
                with self.nested() as block:
                    resume(self, of_atom(gap))
                self.emit(Step("if", place, [terms.gap(gap)], blocks=[block, []], is_wait=True))
            if self.instance is origin:
                self.store(origin.result, of_atom(self._completed()))
            self.emit(Step("return", place))
            return True

        awaited = self.pin(awaited)
        waits: list[bool] = []
        self.branch(
            [
                (is_it, functools.partial(lambda x: waits.append(suspend(x)), plain))
                for is_it, plain in awaited.cases()
            ]
        )
        return all(waits) or any(map(self._statement, _after_await(statement)))


def _resumed(rest: Sequence[Node]) -> list[Node]:
    """Puts what precedes each loop's `end_of_turn` back into that loop."""
    done: list[Node] = []
    for node in rest:
        if node.kind == "end_of_turn":
            done = [replace(node.value, blocks=[node.value.blocks[0], done])]
        else:
            done.append(node)
    return done


def untranslated_signal(w: Writer, signal: Signal) -> terms.Gap | None:
    """For one of the engine's signals that the stand-in never emits."""
    declarer = w.heap.declarer(signal.source.class_name, "signals", signal.name)
    if not declarer or members.in_stand_in(
        w.heap.stand_in_classes(signal.source.class_name), signal.name
    ):
        return None
    return terms.Gap(w.place, f"the signal {declarer}.{signal.name} is not translated")


def write(program: Program, instance: Instance) -> None:
    writer = Statements(program, instance)
    instance.is_begun = True
    instance.build(writer)
    instance.routine.body = writer.block
