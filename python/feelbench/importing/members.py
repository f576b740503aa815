"""The members of objects: those of the game's scripts, of the stand-in, and of the engine."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from feelbench.importing import containers, syntax, terms
from feelbench.importing.objects import Heap, Method, Object, Signal, stand_ins_for, without_dims
from feelbench.importing.program import Frame, default_of
from feelbench.importing.terms import Gap, Place
from feelbench.importing.values import KINDS, NULL, Cell, Value, of_atom, of_term
from feelbench.importing.writer import Writer

_DERIVABLE = ("Timer", "CharacterBody", "Cast")
"""Classes whose properties start-up may work out from parameters."""
_COLLIDING = (
    "CollisionObject",
    "CollisionShape",
    "CollisionPolygon",
    "TileMap",
    "TileMapLayer",
    "GridMap",
    "CSGShape",
)
_PLACING = (*_COLLIDING, "Node2D", "Node3D", "PhysicsBody", "CharacterBody")
_ASKING = (
    "get_",
    "is_",
    "has_",
    "can_",
    "to_",
    "find_",
    "local_to",
    "map_to",
    "project_",
    "unproject_",
)


@dataclass(frozen=True)
class Member:
    """A declaration, and the script that holds it; none in the stand-in."""

    declared: syntax.Variable | syntax.Function | None
    """None for a signal, an enum or an inner class."""
    source: syntax.Class
    script: Object | None

    def frame(self, owner: Value) -> Frame:
        return Frame(owner, self.script, self.source.file if self.script else "")


def in_stand_in(classes: Sequence[syntax.Class], name: str) -> Member | None:
    for source in classes:
        declared = source.variables.get(name) or source.functions.get(name)
        if declared or name in source.signals:
            return Member(declared, source, None)
    return None


def in_scripts(w: Writer, scripts: Sequence[Object], name: str) -> Member | Gap | None:
    for script in scripts:
        source = w.heap.source_of(script)
        if isinstance(source, Gap):
            return source
        declared = source.variables.get(name) or source.functions.get(name)
        if declared or name in source.signals or name in script.data["constants"]:
            return Member(declared, source, script)
    return None


def find(w: Writer, holder: Object, name: str) -> Member | Gap | None:
    """The stand-in does not see the game's scripts."""
    own = in_scripts(w, list(holder.scripts()), name) if w.frame.file else None
    if isinstance(own, Member):
        return own
    found = in_stand_in(w.heap.stand_in_classes(holder.class_name), name)
    return found or (None if is_engines(w, holder, name) else own)


def is_engines(w: Writer, holder: Object, name: str) -> bool:
    kinds = ("properties", "methods", "signals", "constants")
    return any(w.heap.declarer(holder.class_name, kind, name) for kind in kinds)


def path_title(heap: Heap, node: Object) -> str:
    return heap.path_of(node, heap.player if heap.player in node.ancestors() else None).replace(
        "/", "."
    )


def title_of(w: Writer, holder: Object, name: str) -> str:
    """What the twin calls a member. The player's own keep their names."""
    if holder is w.heap.player or holder in w.heap.player.scripts():
        return name
    if holder.parent is None:
        return f"{holder.name or holder.class_name}.{name}"
    return f"{path_title(w.heap, holder)}.{name}"


def cell_of(w: Writer, holder: Object, member: Member) -> Cell:
    variable = member.declared
    assert isinstance(variable, syntax.Variable)
    if member.script is not None and variable.is_static:
        holder = member.script
    key = (member.script is not None, variable.name)
    if key not in holder.cells:
        make = _script_cell if member.script else _stand_in_cell
        cell = holder.cells[key] = make(w, holder, member, variable)
        first = cell.initial[0].kind if cell.initial else ""
        is_inferred = variable.type == syntax.INFERRED or variable.type not in (
            *KINDS,
            "",
            "Variant",
        )
        cell.declared = ("int" if first == "loose" else first) if is_inferred else variable.type
    return holder.cells[key]


def _script_cell(w: Writer, holder: Object, member: Member, variable: syntax.Variable) -> Cell:
    name, place = variable.name, Place(member.source.file, variable.line)
    title = title_of(w, holder, name)
    values = holder.data.get("constants" if variable.is_static else "variables", {})
    if name in values:
        return w.program.snapshot_cell(holder, name, title, values[name], place)
    return w.program.new_cell(title, None, place)


def _stand_in_cell(w: Writer, holder: Object, member: Member, variable: syntax.Variable) -> Cell:
    name, values = variable.name, holder.data.get("values", {})
    title = title_of(w, holder, name.lstrip("_"))
    given = next((each for each in (name, name.lstrip("_")) if each in values), None)
    if name in holder.given:
        cell = w.program.new_cell(title, holder.given[name])
    elif given is not None:
        cell = w.program.snapshot_cell(holder, given, title, values[given], w.place)
    elif variable.value is not None:
        with w.within((holder, name), member.frame(of_atom(holder))), w.nested():
            cell = w.program.new_cell(title, w.convert(w.evaluate(variable.value), variable.type))
    else:
        return w.program.new_cell(title)
    cell.in_snapshot, cell.place = holder.in_snapshot, None
    cell.by_axis = name != "velocity"
    if member.source.name not in _DERIVABLE:
        cell.key = None
    if name == "velocity" and holder is w.heap.player:
        cell.scope, cell.key = "shared", None
    return cell


def _property_cell(w: Writer, holder: Object, name: str) -> Cell:
    """For one of the engine's properties that the stand-in gives no meaning."""
    key = ("property", name)
    if key not in holder.cells:
        title, values = title_of(w, holder, name), holder.data.get("values", {})
        if name in values:
            cell = w.program.snapshot_cell(holder, name, title, values[name], w.place)
            cell.declared, cell.key, cell.place = cell.initial[0].kind, None, None
        else:
            cell = w.program.new_cell(title, w.gap(f"{holder.class_name}.{name} is not translated"))
        holder.cells[key] = cell
        w.program.changed(holder)
    return holder.cells[key]


def _accessor(
    w: Writer, holder: Object, member: Member, given: syntax.Function | str | None
) -> Member | None:
    """None within the variable's own getter or setter, which reach it directly."""
    variable, current = member.declared, w.frame.function
    assert isinstance(variable, syntax.Variable)
    if given is None:
        return None
    if (
        current is not None
        and w.frame.owner.atom is holder
        and any(each in (current, current.name) for each in (variable.getter, variable.setter))
    ):
        return None
    if isinstance(given, syntax.Function):
        return Member(given, member.source, member.script)
    found = (
        find(w, holder, given)
        if member.script is None
        else in_scripts(w, list(holder.scripts()), given)
    )
    return found if isinstance(found, Member) else None


def run(w: Writer, owner: Value, member: Member, args: Sequence[Value]) -> Value:
    assert isinstance(member.declared, syntax.Function)
    if member.declared.is_static and member.script is not None:
        owner = of_atom(member.script)
    return w.invoke(member.declared, member.frame(owner), args)


def read(w: Writer, holder: Object, member: Member, name: str) -> Value:
    declared = member.declared
    if isinstance(declared, syntax.Function):
        return of_atom(Method(holder, name))
    if declared is None:
        if name in member.source.signals:
            return of_atom(Signal(holder, name))
        assert member.script is not None
        key = (True, name)
        if key not in member.script.cells:
            encoded = member.script.data["constants"][name]
            member.script.cells[key] = w.program.snapshot_cell(
                member.script, name, name, encoded, w.place
            )
        return w.read(member.script.cells[key])
    if getter := _accessor(w, holder, member, declared.getter):
        return run(w, of_atom(holder), getter, [])
    if w.phase == "construct" and is_set_by_scene(w, holder, member):
        return first_value(w, holder, member)
    return w.read(cell_of(w, holder, member))


def is_set_by_scene(w: Writer, holder: Object, member: Member) -> bool:
    assert member.declared is not None
    parameters = w.program.parameters_of(holder, member.declared.name).values()
    return member.script is not None and any(each.is_set_by_scene for each in parameters)


def first_value(w: Writer, holder: Object, member: Member) -> Value:
    """What a variable's declaration gives it."""
    variable = member.declared
    assert isinstance(variable, syntax.Variable)
    with w.within((holder, variable), member.frame(of_atom(holder))):
        if member.script is not None:
            w.place = Place(member.source.file, variable.line)
        if variable.value is not None:
            w.expected = cell_of(w, holder, member)
            return w.convert(w.evaluate(variable.value), variable.type)
        if variable.type.startswith(("Array", "Dictionary", "Packed")):
            return containers.literal(w, [] if variable.type[0] == "D" else None, [])
        return default_of(variable.type)


def get(w: Writer, holder: Object, name: str) -> Value:
    member = find(w, holder, name)
    if member is not None:
        return of_atom(member) if isinstance(member, Gap) else read(w, holder, member, name)
    heap, class_name = w.heap, holder.class_name
    if name == "name" and holder.parent is not None:
        return of_atom(holder.name)
    if name == "owner":
        return of_atom(heap.objects[holder.data["owner"]]) if "owner" in holder.data else NULL
    if heap.declarer(class_name, "signals", name):
        return of_atom(Signal(holder, name))
    if declarer := heap.declarer(class_name, "constants", name):
        return heap.decode(["int", heap.classes[declarer]["constants"][name]], w.place)
    if heap.declarer(class_name, "properties", name):
        return w.read(_property_cell(w, holder, name))
    if heap.declarer(class_name, "methods", name):
        return of_atom(Method(holder, name))
    if "/" in name:
        return w.gap(f"{class_name}'s '{name}' is not translated")
    return w.error(f"{holder.name or class_name} has no '{name}'")


def put(w: Writer, holder: Object, name: str, value: Value) -> None:
    member = find(w, holder, name)
    if isinstance(member, Member) and isinstance(member.declared, syntax.Variable):
        if setter := _accessor(w, holder, member, member.declared.setter):
            run(w, of_atom(holder), setter, [w.convert(value, member.declared.type)])
        elif not (w.phase == "construct" and is_set_by_scene(w, holder, member)):
            containers.assign_cell(w, cell_of(w, holder, member), value)
    elif declarer := w.heap.declarer(holder.class_name, "properties", name):
        w.store(_property_cell(w, holder, name), value)
        if (
            declarer in ("TileMapLayer", "TileMap")
            and name in ("enabled", "collision_enabled", "tile_set", "tile_map_data")
            and holder.collides
        ):
            w.refuse(f"a change of {declarer}.{name} is not translated")


def call_engine(w: Writer, holder: Object, name: str, args: Sequence[Value]) -> Value:
    """One of the engine's methods that nothing stands in for."""
    declarer = w.heap.declarer(holder.class_name, "methods", name)
    if not declarer and holder.class_name in w.heap.classes:
        return w.error(f"{holder.name or holder.class_name} has no method '{name}'")
    verb, _, rest = name.partition("_")
    with w.within("accessor", Frame(NULL)):
        for property_ in (rest, rest.removesuffix("_enabled"), rest.removeprefix("as_"), name):
            found = in_stand_in(w.heap.stand_in_classes(holder.class_name), property_)
            is_property = w.heap.declarer(
                holder.class_name, "properties", property_
            ) or property_ in ("name", "owner")
            if is_property or (found and isinstance(found.declared, syntax.Variable)):
                if verb in ("get", "is") and not args:
                    return get(w, holder, property_)
                if verb == "set" and len(args) == 1:
                    put(w, holder, property_, args[0])
                    return NULL
    gap = w.gap(f"{declarer or holder.class_name}.{name}() is not translated")
    if not name.startswith(_ASKING) and declarer not in ("Object", "Node", "CanvasItem", ""):
        _spoil(w, holder, declarer, gap)
    return gap


def _spoil(w: Writer, holder: Object, declarer: str, gap: Value) -> None:
    """The method may have changed any property of the class that declares it."""
    assert gap.gap is not None
    if holder.collides and without_dims(declarer) in _PLACING:
        w.refuse(gap.gap)
    for source in stand_ins_for(declarer):
        for variable in source.variables.values():
            if variable.getter is None and not variable.is_static:
                w.store(cell_of(w, holder, Member(variable, source, None)), gap)
    w.watch(holder)
    for name in w.heap.classes[declarer]["properties"]:
        if ("property", name) in holder.cells:
            w.store(holder.cells["property", name], gap)


def initialize(w: Writer, holder: Object, is_onready: bool) -> None:
    """Gives the variables of an object, or a script's constants, their first values."""
    for script in reversed(list(holder.scripts())) if not holder.is_script else [holder]:
        source = w.heap.source_of(script)
        for variable in () if isinstance(source, Gap) else source.variables.values():
            assert not isinstance(source, Gap)
            if variable.is_onready == is_onready and variable.is_static == holder.is_script:
                _initialize(w, holder, Member(variable, source, script))


def _initialize(w: Writer, holder: Object, member: Member) -> None:
    variable = member.declared
    assert isinstance(variable, syntax.Variable)
    cell = cell_of(w, holder, member)
    parameter = w.program.parameters_of(holder, variable.name).get(0)
    if parameter is not None and not parameter.described["is_formula"]:
        return
    if cell.in_snapshot and variable.value is None and not cell.initial[0].kinds:
        return
    w.place = Place(member.source.file, variable.line)
    value = first_value(w, holder, member)
    if parameter is not None and value.kinds and w.program.derived is not None:
        # The formula holds unless the value itself is given.
        given = terms.var(parameter.var)
        is_given = terms.compare("!=", given, terms.const(parameter.value))
        value = of_term(value.kind, terms.choice(is_given, given, value.term))
    if not cell.in_snapshot and variable.type == syntax.INFERRED:
        cell.declared = value.kind
    containers.assign_cell(w, cell, value)


def create(w: Writer, class_name: str, script: Object | None, args: Sequence[Value]) -> Value:
    """All that one place in the code makes count as one object."""

    def make() -> Object:
        made = Object(class_name, script.name if script else class_name)
        made.script, made.made_at = script, w.place
        w.program.made.entries[made] = None
        w.program.changed(w.program.made)
        return made

    found = _made_by_start_up(w, class_name, script) if w.phase != "play" and w.frame.file else None
    made = found or w.once(("new", class_name, script), make)
    with w.within(made):
        initialize(w, made, is_onready=False)
        constructor = in_scripts(w, list(made.scripts()), "_init")
        if isinstance(constructor, Member):
            run(w, of_atom(made), constructor, args)
        elif in_stand_in(w.heap.stand_in_classes(class_name), "_renew") and not made.in_snapshot:
            w.engine(made, "_renew", *args)
    return of_atom(made)


def _made_by_start_up(w: Writer, class_name: str, script: Object | None) -> Object | None:
    """The snapshot's object that this `new()` made, if that is plain to see."""

    def fits(each: object) -> bool:
        return (
            isinstance(each, Object)
            and (each.class_name, each.script) == (class_name, script)
            and each.in_snapshot
            and not each.is_script
        )

    expected = w.expected.initial[0].atom if w.expected and w.expected.initial else None
    if fits(expected):
        assert isinstance(expected, Object)
        w.program.claimed.add(expected)
        return expected

    def claim() -> Object | None:
        maker = w.frame.owner.atom
        near = (
            [c for c in maker.descendants() if "owner" not in c.data]
            if isinstance(maker, Object)
            else []
        )
        candidates = (each for each in (*near, *(w.heap.objects if script else ())) if fits(each))
        found = next((each for each in candidates if each not in w.program.claimed), None)
        w.program.claimed.update([found] if found else [])
        return found

    return w.once(("claim", class_name, script), claim)
