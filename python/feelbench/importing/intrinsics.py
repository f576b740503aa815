"""`Twin.NAME(...)` in the engine's stand-in: what it asks of the importer and of feelbench."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from feelbench.importing import containers, members, operators, signals, terms, tree_methods
from feelbench.importing.objects import Object
from feelbench.importing.steps import Step
from feelbench.importing.terms import Term, Var
from feelbench.importing.values import (
    NULL,
    NUMBERS,
    RECORDS,
    VECTORS,
    Value,
    of_atom,
    of_members,
    of_python,
    of_term,
    of_truth,
    parts_of,
)
from feelbench.importing.writer import Writer

_KEEPS_WHOLE = ("abs", "sign", "min", "max", "clamp")
_NATIVE_KINDS = {
    "grounded": "bool",
    "on_wall": "bool",
    "on_ceiling": "bool",
    "dt": "float",
    "frame": "int",
    "time": "float",
}
MOVES = ("move_and_slide", "move_and_collide", "place")
"""Native functions that change the body."""


def _vector(w: Writer) -> str:
    return f"Vector{w.heap.dims}"


def _op(w: Writer, name: Value, *args: Value) -> Value:
    """One of the script language's maths functions."""
    if not all(each.kind in (*NUMBERS, *VECTORS) for each in args):
        return w.error(f"{name.atom}() cannot take this")
    term = terms.call(name.atom, *(each.term for each in args))
    kinds = {each.kind for each in args}
    if term.size > 1:
        is_whole = name.atom in _KEEPS_WHOLE and f"Vector{term.size}" not in kinds
        return of_term(f"Vector{term.size}{'i' if is_whole else ''}", term)
    if name.atom in _KEEPS_WHOLE and "float" not in kinds:
        return of_term("loose" if "loose" in kinds else "int", term)
    return of_term("bool" if name.atom == "happened" else "float", term)


def _native(w: Writer, name: Value) -> Value:
    kind = _NATIVE_KINDS.get(name.atom, _vector(w))
    return of_term(kind, terms.var(w.program.native(name.atom, VECTORS.get(kind, 1))))


def _term_of(value: Value) -> Term:
    return terms.gap(value.gap) if value.gap else value.term


def _assign(w: Writer, name: Value, value: Value) -> None:
    if w.phase == "play":
        target = w.program.native(
            name.atom, _term_of(value if value.kinds else _native(w, name)).size
        )
        w.emit(Step("assign", w.place, [_term_of(value)], [target]))


def _configure(w: Writer, name: Value, value: Value, tolerance: Value) -> None:
    """Changes a setting of the body or the mover, which has what never changes from the start."""
    if value.gap or (
        all(each.scope == "parameter" for each in value.term.vars())
        and not any(each.op == "gap" for each in value.term.walk())
    ):
        return _assign(w, name, value) if value.gap else None
    value = w.pin(value)
    now = terms.var(w.program.native(name.atom, value.term.size))
    change = terms.call("length" if now.size > 1 else "abs", terms.arithmetic("-", value.term, now))
    w.when(terms.compare(">", change, tolerance.term), partial(_assign, w, name, value))


def _run(w: Writer, name: Value, *args: Value) -> Value:
    """Calls one of feelbench's functions that gives a number, or nothing."""
    if w.phase != "play" and name.atom in MOVES:
        return w.gap("a move during start-up is not translated")
    given = [
        terms.Term("text", value=x.atom) if isinstance(x.atom, str) else _term_of(x) for x in args
    ]
    result = [] if name.atom == "place" else [Var("", 1)]
    w.emit(Step("native", w.place, given, result, text=name.atom))
    return (
        of_term("int" if name.atom == "slide_count" else "bool", terms.var(result[0]))
        if result
        else NULL
    )


def _cast(w: Writer, name: Value, *args: Value) -> Value:
    """Calls one that gives a cast's result."""
    if w.phase != "play" and name.atom in MOVES:
        return w.gap("a move during start-up is not translated")
    kind = f"Cast{w.heap.dims}D"
    found = [Var("", size) for size in parts_of(kind).values()]
    w.emit(Step("native", w.place, [_term_of(each) for each in args], found, text=name.atom))
    return of_members(kind, map(of_term, RECORDS[kind].values(), map(terms.var, found)))


def _input(w: Writer, form: Value, kind: Value, control: Value) -> Value:
    """`form` is how the twin spells it, with "{}" for the input's name."""
    if control.kinds and control.constant is None:
        return w.gap("a key that is worked out in play is not translated")
    code = control.constant if control.kinds else control.atom
    for name, *described, _ in w.heap.anatomy["controls"]:
        if described == [kind.atom, code] and w.phase == "play":
            size = 2 if kind.atom.startswith("mouse") and code == "" else 1
            read = terms.var(w.program.native(form.atom.format(name), size))
            return of_term(
                "Vector2" if size == 2 else "float" if "." in form.atom else "bool", read
            )
    return of_python(0.0)


def _game_over(w: Writer, deed: Value) -> None:
    if w.phase == "play":
        w.emit(Step("game_over", w.place, text=f"{w.place}: the game {deed.atom}"))


def _spatial_parent(w: Writer, node: Value) -> Value:
    parent = node.atom.parent
    return of_atom(parent) if parent is not None and w.heap.is_a(parent, "Spatial") else NULL


def _enrol(w: Writer, box: Value, item: Value) -> None:
    """Lists an object in an array that is the same throughout a run."""
    listed = box.atom
    keys = containers.keys_of(w, listed)
    if not any(listed.cells[key].initial == [item] for key in keys):
        listed.cells[len(keys)] = w.program.new_cell(listed.name, item)
        keys.append(len(keys))
        w.program.changed(listed)


def _collider(w: Writer, number: Value) -> Value:
    """The node that owns the solid of that number."""
    at = w.pin(number).term
    arms = [
        (
            terms.all_of(
                terms.compare(">=", at, terms.const(first)),
                terms.compare("<=", at, terms.const(last)),
            ),
            partial(of_atom, owner),
        )
        for owner, first, last in w.heap.owners
    ]
    if len(arms) > 1000:
        return w.gap("asking which of so many solids was met is not translated")
    return w.branch([*arms, (terms.TRUE, lambda: NULL)])


def _setting(w: Writer, name: Value) -> Value:
    return w.program.setting(name.atom, w.place) or NULL


def _fact(w: Writer, name: Value) -> Value:
    return w.heap.decode(w.heap.anatomy[name.atom], w.place)


def _action(w: Writer, name: Value, fact: Value) -> Value:
    action = w.heap.anatomy["actions"].get(name.atom)
    return of_python(
        action is not None
        if fact.atom == "exists"
        else float(action["deadzone"])
        if action
        else 0.0
    )


def _call_with(w: Writer, node: Value, how: Value, name: Value, args: Value) -> Value:
    given = [w.read(cell) for _, _, cell in containers.entries(w, args.atom)]
    return w.engine(node, how.atom, name, *given)


def _first(w: Writer, node: Value, name: Value, otherwise: Value) -> Value:
    """A property's value after start-up."""
    values = node.atom.data.get("values", {})
    return w.heap.decode(values[name.atom], w.place) if name.atom in values else otherwise


def _is_read(w: Writer, node: Value, path: Value) -> Value:
    """Whether assigning that property could matter."""
    holder, name = node.atom, path.atom.split(":")[0]
    w.watch(holder)
    with w.as_script():
        return of_python(
            members.find(w, holder, name) is not None or ("property", name) in holder.cells
        )


def _sees_player(w: Writer, cast: Value) -> Value:
    """For a cast that is the level's."""
    node, heap = cast.atom, w.heap
    on_its_layers = heap.plain(node, "collision_mask", 0) & heap.plain(
        heap.player, "collision_layer", 0
    )
    is_own = heap.player in node.ancestors()
    return of_python(bool(on_its_layers) and not is_own)


def _is_a(w: Writer, value: Value, class_name: Value) -> Value:
    return of_python(isinstance(value.atom, Object) and w.heap.is_a(value.atom, class_name.atom))


_PLAIN: dict[str, Callable[..., Value | None]] = {
    "op": _op,
    "native": _native,
    "input": _input,
    "game_over": _game_over,
    "spatial_parent": _spatial_parent,
    "enrol": _enrol,
    "collider": _collider,
    "areas": lambda w: containers.literal(w, None, [of_atom(each) for each in w.heap.areas]),
    "setting": _setting,
    "fact": _fact,
    "action": _action,
    "call_with": _call_with,
    "first": _first,
    "sees_player": _sees_player,
    "is_read": _is_read,
    "is_whole": lambda w, x: of_python(x.kind in ("int", "Vector2i", "Vector3i")),
    "is_flag": lambda w, x: of_python(x.kind == "bool"),
    "quaternion": lambda w, xyz, real: of_members("Quaternion", [xyz, w.convert(real, "float")]),
    "is_a": _is_a,
    "kind": lambda w, value: of_atom("float" if value.kind in NUMBERS else value.kind),
    "object": lambda w, role: of_atom(getattr(w.heap, role.atom)),
    "new": lambda w, name, *args: members.create(w, name.atom, None, args),
    "gap": lambda w, cause: w.gap(cause.atom),
    "refuse": lambda w, cause: w.refuse(cause.atom),
    "forget_listeners": lambda w, of, name: signals.forget_listeners(w, of.atom, name.atom),
    "is_alive": lambda w, x: of_truth(
        tree_methods.is_alive(w, x.atom) if isinstance(x.atom, Object) else terms.FALSE
    ),
    "is_starting": lambda w: of_python(w.phase != "play"),
    "is_flat": lambda w: of_python(w.heap.dims == 2),
    "get_path": lambda w, owner, path: tree_methods.get_path(w, owner, path.atom),
}
"""Each is given plain values."""

_WHOLE: dict[str, Callable[..., Value | None]] = {
    "assign": _assign,
    "configure": _configure,
    "run": _run,
    "cast": _cast,
    "text": operators.as_text,
    "is_fixed": lambda w, value: of_python(value.is_plain and value.is_fixed and not value.gap),
    "set_path": lambda w, owner, path, value: w.dispatch(
        path, lambda plain: tree_methods.set_path(w, owner, plain.atom, value)
    ),
}


def call(w: Writer, name: str, args: Sequence[Value]) -> Value:
    if name in _WHOLE:
        if name in ("assign", "configure", "run", "cast"):
            args = [each if each.is_plain else w.convert(each, each.kind) for each in args]
        return _WHOLE[name](w, *args) or NULL
    return w.dispatch_all(args, partial(_PLAIN[name], w))
