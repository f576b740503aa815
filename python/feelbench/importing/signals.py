"""Callables, signals and deferred calls."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import partial

from feelbench.importing import containers, terms
from feelbench.importing.objects import Closure, Method, Object, Signal
from feelbench.importing.program import Connection, Frame, Waiter
from feelbench.importing.values import NULL, Cell, Value, of_atom, of_python, of_term, of_truth
from feelbench.importing.writer import Writer

DEFERRED, ONE_SHOT = 1, 4
_YES, _NO = of_python(True), of_python(False)


def call(w: Writer, target: Value, args: Sequence[Value]) -> Value:
    def run(plain: Value) -> Value:
        method = plain.atom
        if not isinstance(method, Method):
            return w.error("this is no callable")
        given = [*args[: len(args) - method.unbound], *map(w.read, method.bound)]
        if isinstance(closure := method.target, Closure):
            frame = Frame(closure.owner, closure.script, closure.file, names=dict(closure.captured))
            with w.within(closure):
                return w.invoke(closure.function, replace(frame, closure=closure), given)
        with w.as_script(), w.within(method):
            return w.call(of_atom(method.target), method.name, *given)

    args = [w.pin(each) for each in args]
    return w.dispatch(target, run)


def _kept(w: Writer, name: str, values: Sequence[Value]) -> tuple[Cell, ...]:
    cells = tuple(w.once((name, i), lambda: w.program.new_cell(name)) for i in range(len(values)))
    for cell, value in zip(cells, values, strict=True):
        w.store(cell, value)
    return cells


def defer(w: Writer, method: Method, args: Sequence[Value]) -> Value:
    """Several calls from one place in one step count as the last."""
    with w.within(method):
        is_due = w.once("due", lambda: w.program.new_cell(f"{method.name}_is_due", _NO))
        if is_due not in w.program.deferred.entries:
            w.program.deferred.entries[is_due] = (method, _kept(w, "argument", args), w.place)
            w.program.changed(w.program.deferred)
        else:
            _kept(w, "argument", args)
        w.store(is_due, _YES)
    return NULL


def flush_deferred(w: Writer) -> None:
    def run(is_due: Cell, method: Method, args: Sequence[Cell]) -> None:
        w.store(is_due, _NO)
        call(w, of_atom(method), [w.read(cell) for cell in args])

    w.watch(w.program.deferred)
    for is_due, (method, args, place) in list(w.program.deferred.entries.items()):
        w.place = place
        assert isinstance(is_due, Cell)
        with w.within(is_due):
            w.when(w.truth(w.read(is_due)), partial(run, is_due, method, args))


def call_on_method(w: Writer, method: Method, name: str, args: Sequence[Value]) -> Value:
    if name == "call":
        return call(w, of_atom(method), args)
    if name == "call_deferred":
        return defer(w, method, args)
    if name == "bind":
        return of_atom(replace(method, bound=(*_kept(w, "bound", args), *method.bound)))
    if name == "unbind" and args[0].constant is not None:
        return of_atom(replace(method, unbound=method.unbound + int(args[0].constant)))
    if name == "callv" and isinstance(box := args[0].atom, Object) and not box.is_resized:
        return call(w, of_atom(method), [w.read(cell) for _, _, cell in containers.entries(w, box)])
    if name == "rpc":
        return w.refuse("a remote call is not translated")
    facts = {"is_valid": True, "is_null": False, "get_method": method.name}
    return (
        of_python(facts[name]) if name in facts else w.gap(f"Callable.{name}() is not translated")
    )


def emit(w: Writer, signal: Signal, args: Sequence[Value], is_vague: bool = False) -> Value:
    """If `is_vague`, each listener gets as many copies of the one argument as it takes."""
    listeners = w.program.listeners(signal)
    w.watch(listeners)
    args = [w.pin(each) for each in args] if listeners.connections or listeners.waiters else []
    # Those that begin to wait during this emission wait for the next.
    waiting = [(each, w.pin(w.read(each.count))) for each in listeners.waiters.values()]
    for key, connection in list(listeners.connections.items()):
        with w.within(key):
            is_on = w.truth(w.read(connection.is_on))
            # A call with the wrong number of arguments does nothing.
            for given in [args * count for count in range(5)] if is_vague else [args]:
                w.when(is_on, partial(_deliver, w, connection, given))
    for waiter, count in waiting:
        with w.within(waiter):
            value = args[0] if args else NULL
            w.when(w.truth(count), partial(_wake, w, signal, waiter, count, value))
    return NULL


def _deliver(w: Writer, connection: Connection, args: Sequence[Value]) -> None:
    if connection.flags & ONE_SHOT:
        w.store(connection.is_on, _NO)
    if connection.flags & DEFERRED:
        defer(w, connection.callable.atom, args)
    else:
        call(w, connection.callable, args)


def _wake(w: Writer, signal: Signal, waiter: Waiter, count: Value, value: Value) -> None:
    def wake_one() -> None:
        w.store(
            waiter.count,
            of_term("int", terms.arithmetic("-", w.read(waiter.count).term, terms.ONE)),
        )
        waiter.resume(w, value)

    # One object stands for all the timers, or all the calls, that one place in the code makes.
    if signal.source.class_name in ("SceneTreeTimer", "Coroutine"):
        return wake_one()
    left = w.once("left", lambda: Cell("waiting", "local"))
    w.store(left, count)
    with w.loop():
        w.leave_unless(w.truth(w.read(left)))
        w.store(left, of_term("int", terms.arithmetic("-", w.read(left).term, terms.ONE)))
        wake_one()


def wait(w: Writer, signal: Signal, key: Hashable, waiter: Waiter) -> None:
    listeners = w.program.listeners(signal)
    if key not in listeners.waiters:
        listeners.waiters[key] = waiter
        w.program.changed(listeners)
    count = listeners.waiters[key].count
    w.store(count, of_term("int", terms.arithmetic("+", w.read(count).term, terms.ONE)))


def forget_listeners(w: Writer, source: Object, name: str) -> None:
    listeners = w.program.listeners(Signal(source, name))
    w.watch(listeners)
    for waiter in listeners.waiters.values():
        w.store(waiter.count, of_python(0))
    for connection in listeners.connections.values():
        w.store(connection.is_on, _NO)


def _connect(w: Writer, signal: Signal, target: Value, flags: Value) -> Value:
    method = target.atom
    if not isinstance(method, Method):
        return w.error("this is no callable")
    is_lambda = isinstance(method.target, Closure)
    if w.phase != "play" and signal.source.in_snapshot:
        # The snapshot has all connections, but cannot say which lambda each is.
        made = signal.source.data.get("connections", ())
        if not is_lambda or not any(
            c[0] == signal.name and c[1] and c[1][0] == "lambda" for c in made
        ):
            return of_python(0)
    listeners = w.program.listeners(signal)
    if method not in listeners.connections:
        is_lasting = w.phase != "play" and signal.source.in_snapshot
        is_on = w.program.new_cell(f"{signal.name}_is_connected", of_python(is_lasting))
        listeners.connections[method] = Connection(target, is_on, int(flags.constant or 0))
        w.program.changed(listeners)
    w.store(listeners.connections[method].is_on, _YES)
    return of_python(0)


def call_on_signal(w: Writer, signal: Signal, name: str, args: Sequence[Value]) -> Value:
    if name == "emit":
        return emit(w, signal, args)
    if name == "connect":
        flags = args[1] if args[1:] else of_python(0)
        return w.dispatch(args[0], lambda target: _connect(w, signal, target, flags))
    if name not in ("disconnect", "is_connected"):
        return w.gap(f"Signal.{name}() is not translated")
    listeners = w.program.listeners(signal)
    w.watch(listeners)

    def use(target: Value) -> Value:
        connection = listeners.connections.get(target.atom)
        if connection is not None and name == "disconnect":
            w.store(connection.is_on, _NO)
        return of_truth(w.truth(w.read(connection.is_on))) if connection else _NO

    return w.dispatch(args[0], use)
