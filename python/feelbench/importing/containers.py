"""Arrays and dictionaries.

Each item has a cell of its own, so a table of states resolves at import. Only an array whose length
changes becomes an array of the twin's, with room for `CAPACITY` items.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import partial

from feelbench.importing import operators, terms
from feelbench.importing.objects import Object
from feelbench.importing.terms import Gap, Term
from feelbench.importing.values import NULL, Cell, Value, of_atom, of_python, of_term, of_truth
from feelbench.importing.writer import Writer

CAPACITY = 32
_ITEMS, _SIZE = ("items",), ("size",)
_YES, _NO = of_python(True), of_python(False)


def _key_of(value: Value) -> Hashable:
    """A `Gap` or a `Term` if the key is not known at import."""
    if not value.kinds:
        atom: Hashable = value.atom
        return atom
    if not value.term.is_const:
        return value.term
    return (
        int(value.term.value[0])
        if value.term.size == 1 and value.term.value[0].is_integer()
        else value.term.value
    )


def _value_of(key: Hashable) -> Value:
    if isinstance(key, tuple):
        return of_term(f"Vector{len(key)}" if key[1:] else "float", terms.const(*key))
    return of_python(key)


def keys_of(w: Writer, box: Object) -> list[Hashable]:
    """All that it may ever have."""
    w.watch(box)
    if box.keys is None:
        items = box.data["items"]
        encoded = box.data.get("keys")
        box.keys = list(range(len(items)))
        if encoded is not None:
            box.keys = [_key_of(w.heap.decode(key, w.place)) for key in encoded]
        for index, (key, item) in enumerate(zip(box.keys, items, strict=True)):
            title = f"{box.name}.{key if isinstance(key, str) else index}"
            cell = box.cells[key] = w.program.snapshot_cell(box, str(index), title, item, w.place)
            first = cell.initial[0]
            if isinstance(key, str) and first.kind == "int" and box.name[:1].isupper():
                box.cells[key] = w.program.new_cell(
                    title, of_term("int", replace(first.term, label=title))
                )
                box.cells[key].in_snapshot = True
    return box.keys


def _presence(w: Writer, box: Object, key: Hashable) -> Cell:
    """Whether a dictionary has that key."""
    if ("has", key) not in box.cells:
        is_new = key not in box.cells
        cell = box.cells["has", key] = w.program.new_cell(
            f"{box.name}.has_{key}", _NO if is_new else _YES
        )
        cell.in_snapshot = box.in_snapshot
        if is_new:
            box.cells[key] = w.program.new_cell(f"{box.name}.{key}")
            keys_of(w, box).append(key)
            w.program.changed(box)
    return box.cells["has", key]


def entries(w: Writer, box: Object) -> list[tuple[Term, Value, Cell]]:
    """Of a container that is not resized: whether it has each key, the key, and the item."""
    return [
        (w.truth(w.read(_presence(w, box, key))), _value_of(key), box.cells[key])
        for key in list(keys_of(w, box))
    ]


def _spoil(w: Writer, box: Object, gap: Gap) -> Value:
    if not box.spoiled and not gap.is_error and (w.phase == "play" or not box.in_snapshot):
        box.spoiled = gap
        w.program.changed(box)
    return of_atom(gap)


def literal(w: Writer, keys: Sequence[Value] | None, items: Sequence[Value]) -> Value:
    """With no keys, an array. All that one place in the code makes count as one container."""
    known = list(range(len(items))) if keys is None else [_key_of(key) for key in keys]
    if not all(key.is_plain and key.is_fixed and not key.gap for key in keys or ()) or any(
        isinstance(key, Term) for key in known
    ):
        return w.gap("a dictionary whose keys are worked out in play is not translated")

    def make() -> Object:
        box = Object("Array" if keys is None else "Dictionary", "list" if keys is None else "table")
        box.keys = list(known)
        box.cells = {key: w.program.new_cell(f"{box.name}.{key}") for key in known}
        return box

    box = w.once(("literal", *known), make)
    w.watch(box)
    if box.is_resized:
        w.store(box.cells[_SIZE], of_python(len(items)))
        for index, item in enumerate(items):
            w.store(box.cells[_ITEMS], item, terms.const(index))
        return of_atom(box)
    for key in list(keys_of(w, box)):
        w.store(_presence(w, box, key), of_python(key in known))
    for key, item in zip(known, items, strict=True):
        w.store(box.cells[key], item)
    return of_atom(box)


def copy_items(w: Writer, source: Object, target: Object) -> None:
    """For start-up, which makes again a container that the snapshot has already."""
    if not source.is_resized and not target.is_resized and keys_of(w, source) == keys_of(w, target):
        for key in keys_of(w, source):
            assign_cell(w, target.cells[key], w.read(source.cells[key]))


def assign_cell(w: Writer, cell: Cell, value: Value) -> None:
    w.store(cell, value)
    old = cell.initial[0].atom if cell.in_snapshot and w.phase != "play" else None
    if (
        all(isinstance(each, Object) and each.is_container for each in (old, value.atom))
        and not value.atom.in_snapshot
    ):
        assert old is not None
        copy_items(w, value.atom, old)


def make_resizable(w: Writer, box: Object) -> bool:
    """False where the change is start-up's, which the snapshot has already."""
    if w.phase != "play" and box.in_snapshot:
        return False
    if not box.is_resized:
        first = [each for key in keys_of(w, box) for each in box.cells[key].initial]
        items = box.cells[_ITEMS] = w.program.new_cell(box.name)
        items.items, items.initial = max(CAPACITY, 2 * len(keys_of(w, box))), first
        for each in first:
            items.widen(each)
        box.cells[_SIZE] = w.program.new_cell(f"{box.name}_size", of_python(len(first)))
        items.in_snapshot = box.cells[_SIZE].in_snapshot = box.in_snapshot
        box.is_resized = True
        w.program.changed(box)
    return True


def resize(w: Writer, box: Object, count: Value) -> Value:
    """Gives whether the change is to be made."""
    if not make_resizable(w, box):
        return _NO
    count = w.pin(w.convert(count, "int"))
    if count.gap:
        return _spoil(w, box, count.gap)
    room = box.cells[_ITEMS].items
    too_long = Gap(w.place, f"an array of more than {room} items is not translated", is_error=True)
    w.store(box.cells[_SIZE], count)
    is_too_long = terms.compare(">", w.read(box.cells[_SIZE]).term, terms.const(room))
    w.when(is_too_long, lambda: w.store(box.cells[_SIZE], of_atom(too_long)))
    return _YES


def size(w: Writer, box: Object) -> Value:
    w.watch(box)
    if box.is_resized:
        return w.read(box.cells[_SIZE])
    total = terms.ZERO
    for is_there, _, _ in entries(w, box):
        total = terms.arithmetic("+", total, is_there)
    return of_term("int", total)


def _position(w: Writer, box: Object, index: Value) -> Term:
    at = w.convert(index, "int")
    if at.gap:
        return terms.gap(at.gap)
    term = w.pin_term(at.term)
    from_end = terms.arithmetic("+", term, size(w, box).term)
    return terms.choice(terms.compare("<", term, terms.ZERO), from_end, term)


def _for_key(
    w: Writer,
    box: Object,
    key: Value,
    found: Callable[[Cell], Value | None],
    absent: Callable[[], Value | None],
) -> Value:
    def look_up(plain: Value) -> Value | None:
        if box.class_name == "Array":
            plain = of_term("int", _position(w, box, plain))
        known = _key_of(plain)
        if not isinstance(known, Term):
            if known not in keys_of(w, box):
                return absent()
            is_there = w.truth(w.read(_presence(w, box, known)))
            return w.branch([(is_there, lambda: found(box.cells[known])), (terms.TRUE, absent)])
        plain = w.pin(plain)

        def arm(cell: Cell) -> Callable[[], Value | None]:
            return lambda: found(cell)

        arms = [
            (terms.all_of(operators.equal(plain, each), is_there), arm(cell))
            for is_there, each, cell in entries(w, box)
        ]
        return w.branch([*arms, (terms.TRUE, absent)])

    return w.dispatch(key, look_up)


def get_item(w: Writer, box: Object, key: Value, otherwise: Value | None = None) -> Value:
    w.watch(box)
    if box.spoiled:
        return of_atom(box.spoiled)
    if box.is_resized:
        return w.read(box.cells[_ITEMS], _position(w, box, key))
    return _for_key(w, box, key, w.read, lambda: otherwise or w.error("there is no such item"))


def set_item(w: Writer, box: Object, key: Value, value: Value) -> None:
    w.watch(box)
    value = w.pin(value)
    if key.gap:
        _spoil(w, box, key.gap)
    elif box.is_resized:
        w.store(box.cells[_ITEMS], value, _position(w, box, key))
    elif box.class_name == "Array":
        _for_key(w, box, key, lambda cell: assign_cell(w, cell, value), lambda: None)
    else:
        w.dispatch(key, lambda plain: _put(w, box, plain, value))


def _put(w: Writer, box: Object, key: Value, value: Value) -> None:
    known = _key_of(key)
    if isinstance(known, Term):
        new_key = w.gap("a new key that is worked out in play is not translated")
        _for_key(w, box, key, lambda cell: w.store(cell, value), lambda: _poison(w, box, new_key))
    elif known in keys_of(w, box) or w.phase == "play" or not box.in_snapshot:
        w.store(_presence(w, box, known), _YES)
        assign_cell(w, box.cells[known], value)


def _poison(w: Writer, box: Object, gap: Value) -> None:
    """Stops the twin here, if it ever reads this dictionary."""
    if not keys_of(w, box) and gap.gap:
        _spoil(w, box, gap.gap)
    for key in list(keys_of(w, box)):
        w.store(_presence(w, box, key), gap)


def _listed(w: Writer, box: Object, name: str) -> Value:
    found = entries(w, box)
    if any(not is_there.is_const for is_there, _, _ in found):
        return w.gap(f"{name}() of a dictionary whose keys change is not translated")
    there = [(key, cell) for is_there, key, cell in found if is_there == terms.TRUE]
    items = [key if name == "keys" else w.read(cell) for key, cell in there]
    keeps_keys = name == "duplicate" and box.class_name == "Dictionary"
    return literal(w, [key for key, _ in there] if keeps_keys else None, items)


def call(w: Writer, box: Object, name: str, args: Sequence[Value]) -> Value | None:
    """None for a method that is left to the stand-in."""
    w.watch(box)
    is_table = box.class_name == "Dictionary"
    if box.spoiled:
        return of_atom(box.spoiled)
    if name in ("make_read_only", "is_read_only"):
        return _NO
    if name == "size":
        return size(w, box)
    if name == "_resize":
        return resize(w, box, args[0])
    if name == "get" and args:
        return get_item(w, box, args[0], (args[1] if args[1:] else NULL) if is_table else None)
    if box.is_resized:
        return None
    if name == "has" and is_table:
        return _for_key(w, box, args[0], lambda _: _YES, lambda: _NO)
    if name == "has":
        wanted = w.pin(args[0])
        return of_truth(
            terms.any_of(*(operators.equal(wanted, w.read(cell)) for _, _, cell in entries(w, box)))
        )
    if name in ("keys", "values", "duplicate"):
        return _listed(w, box, name)
    if name in ("erase", "clear") and is_table:
        for _, key, _ in entries(w, box):
            fits = operators.equal(key, args[0]) if args else terms.TRUE
            w.when(fits, partial(w.store, _presence(w, box, _key_of(key)), _NO))
        return NULL
    return None


def refuse_method(w: Writer, box: Object, name: str) -> Value:
    gap = Gap(w.place, f"{box.class_name}.{name}() is not translated")
    changes = name.startswith(("sort", "merge", "get_or")) or name in (
        "shuffle",
        "reverse",
        "fill",
        "set",
    )
    return _spoil(w, box, gap) if changes else of_atom(gap)
