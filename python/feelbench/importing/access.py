"""Names, attributes, items and calls, on a value of any type."""

from __future__ import annotations

import math
import posixpath
from abc import ABC
from collections.abc import Sequence

from feelbench.importing import (
    containers,
    intrinsics,
    members,
    operators,
    signals,
    syntax,
    terms,
    tree_methods,
)
from feelbench.importing.members import Member
from feelbench.importing.objects import EngineName, Method, Object, Signal, stand_ins, stand_ins_for
from feelbench.importing.terms import Gap, Term
from feelbench.importing.values import (
    KINDS,
    NULL,
    RECORDS,
    VECTORS,
    Cell,
    Value,
    of_atom,
    of_members,
    of_python,
    of_term,
)
from feelbench.importing.writer import Writer

_CONSTANTS = {
    "PI": math.pi,
    "TAU": math.tau,
    "INF": math.inf,
    "NAN": math.nan,
    "OK": 0,
    "FAILED": 1,
}
_TYPES = (*KINDS, *operators.TEXTS, "Array", "Dictionary", "Callable", "Signal")


def _classes_of(kind: str) -> list[syntax.Class]:
    """The stand-in's methods for a built-in type."""
    names = (kind.removesuffix("i"), "Vector" if kind in VECTORS else "")
    return [stand_ins()[name] for name in names if name in stand_ins()]


class Access(Writer, ABC):
    def truth(self, value: Value) -> Term:
        if value.gap:
            return terms.gap(value.gap)
        cases = [(is_it, self._plain_truth(plain)) for is_it, plain in value.cases()]
        if value.is_plain:
            return cases[0][1]
        exceptions = [terms.any_of(terms.negation(is_it), x) for is_it, x in cases]
        return terms.all_of(*exceptions)

    def _plain_truth(self, value: Value) -> Term:
        held = value.atom
        if value.gap:
            return terms.gap(value.gap)
        if value.kinds == {"bool"}:
            return value.term
        if value.kind in RECORDS:
            return terms.TRUE
        if value.kinds:
            return terms.compare("!=", value.term, terms.zeros(value.term.size))
        if isinstance(held, Object) and held.is_container:
            return self.truth(self.call(value, "size"))
        return (
            tree_methods.is_alive(self, held)
            if isinstance(held, Object)
            else terms.const(bool(held))
        )

    def _singleton(self, name: str) -> Object | None:
        if (
            name not in self.program.singletons
            and name in stand_ins()
            and "IS_SINGLETON" in stand_ins()[name].variables
        ):
            self.program.singletons[name] = Object(name, name, {})
        return self.program.singletons.get(name)

    def _in_frame(self, name: str) -> tuple[Value, bool] | None:
        """The value that has a bare name as a member, and whether it is a function."""
        owner = self.frame.owner
        holders = [owner.atom] if isinstance(owner.atom, Object) else []
        outer = self.frame.script.outer if self.frame.script else None
        while outer is not None:
            holders, outer = [*holders, outer], outer.outer
        for holder in holders:
            found = (
                members.find(self, holder, name)
                if not holder.is_script
                else members.in_scripts(self, list(holder.scripts()), name)
            )
            if isinstance(found, Member):
                return of_atom(holder), isinstance(found.declared, syntax.Function)
            class_name = holder.data["native"] if holder.is_script else holder.class_name
            if not holder.is_script and members.is_engines(self, holder, name):
                return of_atom(holder), bool(self.heap.declarer(class_name, "methods", name))
        if holders and holders[0].is_container and name in ("size", "_resize"):
            return owner, True
        if owner.kinds and (name in RECORDS.get(owner.kind, "xyz")):
            return owner, False
        if (
            not self.frame.file
            and not holders
            and (
                found := members.in_stand_in(
                    _classes_of(owner.kind or getattr(owner.atom, "name", "")), name
                )
            )
        ):
            return owner, isinstance(found.declared, syntax.Function)
        return None

    def look_up(self, name: str) -> Value:
        if name in self.frame.names:
            local = self.frame.names[name]
            return self.read(local) if isinstance(local, Cell) else local
        if name == "self":
            return self.frame.owner
        if found := self._in_frame(name):
            return self.get(found[0], name)
        return self.global_named(name)

    def global_named(self, name: str) -> Value:
        anatomy = self.heap.anatomy
        if self.frame.file and name in anatomy["globals"]:
            return of_atom(self.heap.objects[anatomy["globals"][name]])
        if name in _CONSTANTS:
            return of_python(_CONSTANTS[name])
        if name in _TYPES or name in self.heap.classes or name in stand_ins() or name == "Twin":
            return of_atom(self._singleton(name) or EngineName(name))
        for control, kind, code, _ in anatomy["controls"]:
            if control == name and kind != "action" and code != "":
                return of_python(int(code))
        return self.gap(f"'{name}' is not translated")

    def assign_name(self, name: str, value: Value) -> None:
        local = self.frame.names.get(name)
        if isinstance(local, Cell):
            self.store(local, value)
        elif local is None and (found := self._in_frame(name)):
            self.set(found[0], name, value)

    def get(self, owner: Value, name: str) -> Value:
        return self.dispatch(owner, lambda plain: self._get(plain, name))

    def _get(self, owner: Value, name: str) -> Value:
        held, kind = owner.atom, owner.kind
        if kind in VECTORS and name in tuple("xyz"[: VECTORS[kind]]):
            return of_term(
                "int" if kind.endswith("i") else "float", terms.part(owner.term, "xyz".index(name))
            )
        if name in RECORDS.get(kind, ()):
            return owner.member(name)
        if isinstance(held, Object):
            if held.class_name == "Dictionary":
                return containers.get_item(self, held, of_atom(name))
            return members.get(self, held, name)
        if isinstance(held, Signal | Method):
            return of_atom(Method(held, name))
        type_name = held.name if isinstance(held, EngineName) else kind
        found = members.in_stand_in(_classes_of(type_name), name)
        if found and isinstance(variable := found.declared, syntax.Variable):
            if isinstance(variable.getter, syntax.Function):
                return self.invoke(variable.getter, found.frame(owner), [])
            assert variable.value is not None
            with self.within(variable, found.frame(owner)):
                return self.convert(
                    self.evaluate(variable.value), type_name if type_name.endswith("i") else ""
                )
        if declarer := self.heap.declarer(type_name, "constants", name):
            return of_python(int(self.heap.classes[declarer]["constants"][name]))
        if isinstance(held, EngineName) and name[:1].isupper() and not name.isupper():
            return owner
        return (self.gap if type_name and name not in "xyzw" else self.error)(
            f"{type_name or 'null'}.{name} is not translated"
        )

    def set(self, owner: Value, name: str, value: Value) -> Value:
        value = value if owner.is_plain else self.pin(value)
        changed = self.dispatch(owner, lambda plain: self._set(plain, name, value))
        return changed if owner.kinds else owner

    def _set(self, owner: Value, name: str, value: Value) -> Value:
        held, kind = owner.atom, owner.kind
        if kind in VECTORS and name in tuple("xyz"[: VECTORS[kind]]):
            value = self.convert(value, "int" if kind.endswith("i") else "float")
            whole = owner.term if owner.term.op in ("var", "vec") else self.pin_term(owner.term)
            parts = [terms.part(whole, axis) for axis in range(VECTORS[kind])]
            parts["xyz".index(name)] = terms.gap(value.gap) if value.gap else value.term
            return of_term(kind, terms.vec(*parts))
        if name in RECORDS.get(kind, ()):
            value = self.convert(value, RECORDS[kind][name])
            if value.kind != RECORDS[kind][name]:
                return value if value.gap else self.gap(f"this {kind}.{name} is not translated")
            return of_members(
                kind, (value if each == name else owner.member(each) for each in RECORDS[kind])
            )
        if kind:
            return self.gap(f"assigning {kind}.{name} is not translated")
        if isinstance(held, Object) and held.class_name == "Dictionary":
            containers.set_item(self, held, of_atom(name), value)
        elif isinstance(held, Object):
            members.put(self, held, name, value)
        return NULL

    def _member_at(self, owner: Value, key: Value) -> str | None:
        if isinstance(key.atom, str):
            return key.atom
        names = list(RECORDS.get(owner.kind, "xyz"))
        return dict[float | None, str](enumerate(names)).get(key.constant) if owner.kinds else None

    def item(self, owner: Value, key: Value, value: Value | None = None) -> Value:
        """Gives an item or, with `value`, assigns it and gives the owner."""

        def on_plain(box: Value) -> Value | None:
            if isinstance(box.atom, Object) and box.atom.is_container:
                if value is None:
                    return containers.get_item(self, box.atom, key)
                containers.set_item(self, box.atom, key, value)
                return None
            return self.dispatch(key, lambda plain: by_name(box, self._member_at(box, plain)))

        def by_name(box: Value, name: str | None) -> Value:
            if name is None:
                return (self.error if box.atom is None else self.gap)(
                    "this index is not translated"
                )
            return self.get(box, name) if value is None else self.set(box, name, value)

        found = self.dispatch(owner, on_plain)
        return found if value is None or owner.kinds else owner

    def call(self, owner: Value, name: str, *args: Value) -> Value:
        given = args if owner.is_plain else [self.pin(each) for each in args]
        return self.dispatch(owner, lambda plain: self._call(plain, name, given))

    def _call(self, owner: Value, name: str, args: Sequence[Value]) -> Value:
        held = owner.atom
        if isinstance(held, Object):
            return self._call_on_object(held, name, args)
        if isinstance(held, str):
            return tree_methods.call_on_text(self, held, name, args)
        if isinstance(held, Signal):
            return signals.call_on_signal(self, held, name, args)
        if isinstance(held, Method):
            return signals.call_on_method(self, held, name, args)
        if held == EngineName("Twin"):
            return intrinsics.call(self, name, args)
        if held is None:
            return (
                of_python(name == "is_null")
                if name in ("is_valid", "is_null")
                else self.error(f"{name}() is called on null")
            )
        type_name = held.name if isinstance(held, EngineName) else owner.kind
        if name == "new" and type_name in self.heap.classes:
            return members.create(self, type_name, None, args)
        found = members.in_stand_in(_classes_of(type_name) or stand_ins_for(type_name), name)
        if found and isinstance(found.declared, syntax.Function):
            return members.run(self, self.pin(owner), found, args)
        if type_name.startswith("PhysicsServer") and not ("_get_" in name or "_is_" in name):
            return self.refuse(f"{type_name}.{name}() is not translated")
        return self.gap(f"{type_name}.{name}() is not translated")

    def _call_on_object(self, holder: Object, name: str, args: Sequence[Value]) -> Value:
        if holder.is_container and (done := containers.call(self, holder, name, args)):
            return done
        if holder.is_script and name == "new":
            return members.create(self, holder.data["native"], holder, args)
        found = members.find(self, holder, name)
        if isinstance(found, Member) and isinstance(found.declared, syntax.Function):
            return members.run(self, of_atom(holder), found, args)
        if holder.is_container:
            return containers.refuse_method(self, holder, name)
        if isinstance(found, Gap):
            return self.refuse(found) if self.heap.player in holder.ancestors() else of_atom(found)
        return tree_methods.call(self, holder, name, args) or members.call_engine(
            self, holder, name, args
        )

    def call_named(self, name: str, args: Sequence[Value]) -> Value:
        """A call with nothing before its name."""
        found = self._in_frame(name)
        if found and found[1]:
            return self.call(found[0], name, *args)
        if name in ("preload", "load"):
            return self.dispatch(args[0], lambda path: self._load(str(path.atom)))
        if name == "Callable" and len(args) == 2:
            return self.dispatch_all(args, lambda on, method: of_atom(Method(on.atom, method.atom)))
        if name in ("Array", "Dictionary", "Callable") or name.startswith("Packed"):
            return (
                args[0]
                if args
                else NULL
                if name[0] == "C"
                else containers.literal(self, [] if name[0] == "D" else None, [])
            )
        if name in _TYPES and name != "Signal":
            return operators.construct(self, name, args)
        if name == "str":
            text = of_atom("")
            for each in args:
                text = operators.binary(self, "+", text, operators.as_text(self, each))
            return text
        if name in ("min", "max") and len(args) > 2:
            return self.call_named(name, [self.call_named(name, args[:2]), *args[2:]])
        function = stand_ins()["Globals"].functions.get(name)
        if function is None:
            return self.gap(f"{name}() is not translated")
        return members.run(self, NULL, Member(function, stand_ins()["Globals"], None), args)

    def call_super(self, name: str, args: Sequence[Value]) -> Value:
        assert self.frame.script is not None
        found = members.in_scripts(self, list(self.frame.script.scripts())[1:], name)
        if isinstance(found, Member) and isinstance(found.declared, syntax.Function):
            return members.run(self, self.frame.owner, found, args)
        return NULL if name.startswith("_") else self.engine(self.frame.owner, name, *args)

    def _load(self, path: str) -> Value:
        if "://" not in path:
            path = "res://" + posixpath.normpath(
                posixpath.join(posixpath.dirname(self.frame.file), path)
            )
        index = self.heap.anatomy["resources"].get(path)
        return (
            self.gap(f"loading {path} is not translated")
            if index is None
            else of_atom(self.heap.objects[index])
        )
