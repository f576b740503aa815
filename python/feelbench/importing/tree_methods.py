"""The methods of objects, nodes and the scene tree that resolve at import."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase
from typing import Any

from feelbench.importing import containers, members, signals, syntax, terms
from feelbench.importing.objects import Method, Object, Signal
from feelbench.importing.values import NULL, Cell, Value, of_atom, of_python, of_truth
from feelbench.importing.writer import Writer

_Lookup = Callable[..., Any]


def _is_of(w: Writer, node: Object, type_name: str) -> bool:
    named = w.heap.anatomy["globals"].get(type_name)
    is_scripts = any(script.key == named for script in node.scripts())
    return not type_name or is_scripts or type_name in w.heap.lineage(node.class_name)


def _find_children(
    w: Writer,
    node: Object,
    pattern: str,
    type_name: str = "",
    recursive: float = 1,
    owned: float = 1,
) -> list[Object]:
    below = list(node.descendants())[1:] if recursive else node.children
    return [
        each
        for each in below
        if fnmatchcase(each.name, pattern or "*")
        and _is_of(w, each, type_name)
        and ("owner" in each.data or not owned)
    ]


def _has_method(w: Writer, holder: Object, name: str) -> bool:
    with w.as_script():
        found = members.in_scripts(w, list(holder.scripts()), name)
    is_own = isinstance(found, members.Member) and isinstance(found.declared, syntax.Function)
    return is_own or bool(w.heap.declarer(holder.class_name, "methods", name))


def has_member(w: Writer, holder: Object, name: str) -> bool:
    found = members.in_scripts(w, list(holder.scripts()), name)
    return found is not None or members.is_engines(w, holder, name)


def _in_group(w: Writer, name: str) -> list[Object]:
    return [node for node in w.heap.nodes if name in node.data["groups"]]


def _ancestor(w: Writer, node: Object, class_name: str) -> Object:
    return next((each for each in node.ancestors() if w.heap.is_a(each, class_name)), w.heap.root)


_LOOKUPS: dict[str, _Lookup] = {
    "get_node": lambda w, node, path: w.heap.find_node(node, path),
    "get_node_or_null": lambda w, node, path: w.heap.find_node(node, path),
    "has_node": lambda w, node, path: w.heap.find_node(node, path) is not None,
    "get_parent": lambda w, node: node.parent,
    "get_children": lambda w, node, internal=0: node.children,
    "get_child_count": lambda w, node, internal=0: len(node.children),
    "get_index": lambda w, node, internal=0: (
        node.parent.children.index(node) if node.parent else -1
    ),
    "get_tree": lambda w, node: w.heap.tree,
    "get_viewport": lambda w, node: _ancestor(w, node, "Viewport"),
    "get_window": lambda w, node: w.heap.root,
    "get_path": lambda w, node: (
        "/" + "/".join(each.name for each in reversed(list(node.ancestors())))
    ),
    "is_ancestor_of": lambda w, node, other: (
        isinstance(other, Object) and other is not node and node in other.ancestors()
    ),
    "find_children": _find_children,
    "find_child": lambda w, node, pattern, *flags: next(
        iter(_find_children(w, node, pattern, "", *flags)), None
    ),
    "find_parent": lambda w, node, pattern: next(
        (each for each in list(node.ancestors())[1:] if fnmatchcase(each.name, pattern)), None
    ),
    "get_groups": lambda w, node: node.data.get("groups", []),
    "get_nodes_in_group": lambda w, tree, name: _in_group(w, name),
    "get_first_node_in_group": lambda w, tree, name: next(iter(_in_group(w, name)), None),
    "get_node_count_in_group": lambda w, tree, name: len(_in_group(w, name)),
    "has_group": lambda w, tree, name: bool(_in_group(w, name)),
    "get_class": lambda w, holder: holder.class_name,
    "is_class": lambda w, holder, name: name in w.heap.lineage(holder.class_name),
    "get_script": lambda w, holder: holder.script,
    "get_rid": lambda w, holder: holder,
    "has_method": _has_method,
    "has_signal": has_member,
    "has": has_member,
    "has_meta": lambda w, node, name: name in node.data.get("meta", {}),
}


def _wrapped(w: Writer, found: Any) -> Value:
    if isinstance(found, list):
        return containers.literal(w, None, [of_python(each) for each in found])
    return of_python(found)


def _look_up(w: Writer, holder: Object, name: str, args: Sequence[Value]) -> Value:
    plain = [each.constant if each.kinds else each.atom for each in args]
    if any(each.kinds and each.constant is None for each in args):
        return w.gap(f"{name}() with a value that is worked out in play is not translated")
    if name != "is_ancestor_of" and any(isinstance(each, Object) or each is None for each in plain):
        return w.error(f"{name}() cannot take this")
    return _wrapped(w, _LOOKUPS[name](w, holder, *plain))


def _membership(w: Writer, node: Object, group: str) -> Cell:
    key = ("group", group)
    if key not in node.cells:
        is_in = of_python(group in node.data.get("groups", ()))
        node.cells[key] = w.program.new_cell(members.title_of(w, node, f"is_in_{group}"), is_in)
        node.cells[key].in_snapshot = node.in_snapshot
    return node.cells[key]


def _meta(w: Writer, node: Object, name: str, otherwise: Value) -> Value:
    meta = node.data.get("meta", {})
    w.watch(node)
    if node.spoiled:
        return of_atom(node.spoiled)
    return w.heap.decode(meta[name], w.place) if name in meta else otherwise


def get_path(w: Writer, owner: Value, path: str) -> Value:
    """Follows a path such as "position:x"."""
    with w.as_script():
        for name in path.strip(":").split(":"):
            owner = w.get(owner, name)
    return owner


def set_path(w: Writer, owner: Value, path: str, value: Value) -> Value:
    name, _, rest = path.strip(":").partition(":")
    with w.as_script():
        if not rest:
            return w.set(owner, name, value)
        inner = w.get(owner, name)
        changed = set_path(w, inner, rest, value)
        return w.set(owner, name, changed) if inner.kinds else owner


def _by_name(
    w: Writer, holder: Object, method: str, name: str, args: Sequence[Value]
) -> Value | None:
    """A method whose first argument names a member or a group."""
    owner = of_atom(holder)
    if method in ("emit_signal", "connect", "disconnect", "is_connected"):
        return signals.call_on_signal(w, Signal(holder, name), method.removesuffix("_signal"), args)
    if method in ("call", "callv", "call_deferred", "rpc"):
        return signals.call_on_method(w, Method(holder, name), method, args)
    if method == "set_deferred":
        return signals.defer(w, Method(holder, "set"), [of_atom(name), *args])
    if method in ("get", "get_indexed"):
        found = get_path(w, owner, name)
        return (
            NULL
            if found.gap and not has_member(w, holder, name.split(":")[0]) and "/" not in name
            else found
        )
    if method in ("set", "set_indexed"):
        set_path(w, owner, name, args[0])
    elif method in ("add_to_group", "remove_from_group"):
        w.store(_membership(w, holder, name), of_python(method == "add_to_group"))
    elif method == "is_in_group":
        return of_truth(w.truth(w.read(_membership(w, holder, name))))
    elif method == "get_meta":
        return _meta(w, holder, name, args[0] if args else NULL)
    elif method == "set_meta" and w.phase == "play" and not holder.spoiled:
        holder.spoiled = w.gap("set_meta() in play is not translated").gap
        w.program.changed(holder)
    elif method == "call_group":
        for node in _in_group(w, name):
            with w.within(node):
                w.engine(node, "call", *args)
    return NULL


_BY_NAME = frozenset(
    [
        "emit_signal",
        "connect",
        "disconnect",
        "is_connected",
        "call",
        "callv",
        "call_deferred",
        "rpc",
        "set_deferred",
        "get",
        "get_indexed",
        "set",
        "set_indexed",
        "add_to_group",
        "remove_from_group",
        "is_in_group",
        "get_meta",
        "set_meta",
        "call_group",
    ]
)


def call(w: Writer, holder: Object, name: str, args: Sequence[Value]) -> Value | None:
    """None if it is not one of these."""
    if name in _LOOKUPS:
        return w.dispatch_all(args, lambda *plain: _look_up(w, holder, name, plain))
    if name == "get_child":
        return w.engine(_wrapped(w, holder.children), "get", args[0])
    if name not in _BY_NAME or not args:
        return None

    def named(first: Value) -> Value | None:
        if not isinstance(first.atom, str):
            return w.error(f"{name}() takes a name")
        return _by_name(w, holder, name, first.atom, args[1:])

    if (
        args[0].gap
        and holder is w.heap.player
        and name.startswith(("call", "set"))
        and not args[0].gap.is_error
    ):
        return w.refuse(args[0].gap)
    return w.dispatch(args[0], named)


_TEXT_METHODS: dict[str, Callable[..., Any]] = {
    "to_lower": str.lower,
    "to_upper": str.upper,
    "capitalize": lambda text: text.replace("_", " ").title(),
    "is_empty": lambda text: not text,
    "length": len,
    "begins_with": str.startswith,
    "ends_with": str.endswith,
    "contains": str.__contains__,
    "containsn": lambda text, part: part.lower() in text.lower(),
    "has": str.__contains__,
    "find": str.find,
    "match": fnmatchcase,
    "replace": str.replace,
    "trim_prefix": str.removeprefix,
    "trim_suffix": str.removesuffix,
    "strip_edges": str.strip,
    "split": str.split,
    "left": lambda text, count: text[:count],
    "substr": lambda text, first, count=-1: (
        text[first:] if count < 0 else text[first : first + count]
    ),
    "get_slice": lambda text, mark, index: [*text.split(mark), ""][
        min(index, text.count(mark) + 1)
    ],
    "get_file": lambda text: text.rpartition("/")[2],
    "nocasecmp_to": lambda a, b: (a.lower() > b.lower()) - (a.lower() < b.lower()),
}


def call_on_text(w: Writer, text: str, name: str, args: Sequence[Value]) -> Value:
    def apply(*plain: Value) -> Value:
        given = [int(each.constant) if each.constant is not None else each.atom for each in plain]
        try:
            return _wrapped(w, _TEXT_METHODS[name](text, *given))
        except (KeyError, TypeError, ValueError):
            return w.gap(f"String.{name}() is not translated here")

    return w.dispatch_all(args, apply)


def is_alive(w: Writer, holder: Object) -> terms.Term:
    if not w.heap.is_a(holder, "Node"):
        return terms.TRUE
    return terms.negation(w.truth(w.engine_get(holder, "_freed")))
