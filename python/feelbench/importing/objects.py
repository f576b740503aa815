"""The game's objects, as the engine described them after start-up, and those made later."""

from __future__ import annotations

import functools
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, field
from importlib import resources
from typing import Any

from feelbench.importing import syntax
from feelbench.importing.terms import Gap, Place
from feelbench.importing.values import KINDS, Cell, Value, Watched, of_atom, of_numbers, of_python

STAND_IN = "<engine>"
"""The file name of the code that stands for the engine's own."""


@functools.cache
def _stand_in_texts() -> list[str]:
    folder = resources.files("feelbench.importing") / "engine"
    files = sorted(folder.iterdir(), key=lambda file: file.name)
    return [file.read_text("utf-8") for file in files if file.name.endswith(".gd")]


def stand_in_words() -> set[str]:
    words = syntax.words_in("\n".join(_stand_in_texts()))
    return words | {word.lstrip("_") for word in words}


@functools.cache
def stand_ins() -> dict[str, syntax.Class]:
    """By the engine's class names, less "2D" or "3D" where one serves for both."""
    parsed = (syntax.parse(text, STAND_IN) for text in _stand_in_texts())
    return {name: inner for file in parsed for name, inner in file.classes.items()}


_SHARED_PARTS = {
    "Node2D": "Spatial",
    "Node3D": "Spatial",
    "CollisionShape": "Collision",
    "CollisionPolygon": "Collision",
    "RayCast": "Cast",
    "ShapeCast": "Cast",
}


def without_dims(class_name: str) -> str:
    is_own = class_name in ("Node2D", "Node3D")
    return class_name if is_own else class_name.replace("2D", "").replace("3D", "")


@functools.cache
def stand_ins_for(class_name: str) -> list[syntax.Class]:
    plain = without_dims(class_name)
    names = dict.fromkeys([class_name, plain, _SHARED_PARTS.get(plain, "")])
    return [stand_ins()[each] for each in names if each in stand_ins()]


class Object(Watched):
    """A node, a resource, a script, an array or a dictionary. Its readers rely on its outline."""

    def __init__(self, class_name: str, name: str, data: Mapping[str, Any] | None = None) -> None:
        super().__init__()
        self.class_name = class_name
        self.name = name
        self.data = data or {}
        self.in_snapshot = data is not None
        self.key: Hashable = None
        self.script: Object | None = None
        """For a script, the one that it extends."""
        self.source: syntax.Class | Gap | None = None
        """A script's own text, once it is needed."""
        self.outer: Object | None = None
        """For an inner class, the script that holds it."""
        self.parent: Object | None = None
        self.children: list[Object] = []
        self.cells: dict[Hashable, Cell] = {}
        self.given: dict[str, Value] = {}
        """First values of the stand-in's variables, where the importer has worked them out."""
        self.made_at: Place | None = None
        self.collides = False
        """Whether it is the player's body or a solid, or places one."""
        self.keys: list[Hashable] | None = None
        """Of a container's items, in order. None until they are needed."""
        self.is_resized = False
        """Whether it is an array whose length changes."""
        self.spoiled: Gap | None = None
        """What changes a container in a way that is not translated."""

    def __repr__(self) -> str:
        return f"<{self.class_name} {self.name}>"

    @property
    def is_script(self) -> bool:
        return "native" in self.data

    @property
    def is_container(self) -> bool:
        return self.class_name in ("Array", "Dictionary")

    def descendants(self) -> Iterator[Object]:
        """Itself and all under it, in the tree's order."""
        yield self
        for child in self.children:
            yield from child.descendants()

    def ancestors(self) -> Iterator[Object]:
        """Itself and all above it."""
        yield self
        if self.parent is not None:
            yield from self.parent.ancestors()

    def scripts(self) -> Iterator[Object]:
        """Its script, and those that that one extends."""
        script = self if self.is_script else self.script
        while script is not None:
            yield script
            script = script.script


@dataclass(frozen=True)
class Method:
    """A callable. `target` is an object, or a `Closure`."""

    target: Any
    name: str
    bound: tuple[Cell, ...] = ()
    unbound: int = 0


@dataclass(frozen=True)
class Signal:
    source: Object
    name: str


@dataclass(frozen=True)
class EngineName:
    """A class or singleton of the engine's."""

    name: str


@dataclass(eq=False)
class Closure:
    function: syntax.Function
    owner: Value
    script: Object | None
    file: str
    captured: dict[str, Cell] = field(default_factory=dict)


class Heap:
    """Reads the `anatomy` that the driver gives."""

    def __init__(self, anatomy: Mapping[str, Any], texts: Mapping[str, str]) -> None:
        self.anatomy = anatomy
        self.classes: Mapping[str, Any] = anatomy["classes"]
        self._texts = texts
        self._lineages: dict[str, list[str]] = {}
        self.objects = [
            Object(data["class"], data.get("name", ""), data) for data in anatomy["objects"]
        ]
        for index, made in enumerate(self.objects):
            made.key = index
            link = made.data.get("script", made.data.get("base"))
            made.script = None if link is None else self.objects[link]
            made.children = [self.objects[child] for child in made.data.get("children", ())]
            for child in made.children:
                child.parent = made
        self.root, self.tree, self.scene, self.player = (
            self.objects[anatomy[role]] for role in ("root", "tree", "scene", "player")
        )
        self.nodes: list[Object] = list(self.root.descendants())
        self.dims = 3 if self.is_a(self.player, "Node3D") else 2
        self.areas: list[Object] = []
        """Those of the level."""
        self.owners: list[tuple[Object, int, int]] = []
        """Each node that has solids, with the numbers of its first and last."""
        self._name_objects()

    def _name_objects(self) -> None:
        for name, index in self.anatomy["holders"].items():
            if not self.objects[index].name:
                self.objects[index].name = name.removeprefix(self.player.name + ".")
        for made in self.objects:
            for name, value in made.data.get("constants", {}).items():
                inner = self.object_in(value)
                if inner is not None and inner.is_script and not inner.data["path"].endswith(".gd"):
                    inner.outer, inner.name = inner.outer or made, name
            for name, value in {
                **made.data.get("variables", {}),
                **made.data.get("constants", {}),
            }.items():
                if (inner := self.object_in(value)) is not None and not inner.name:
                    inner.name = name
            if made.is_script and made.data["path"].endswith(".gd"):
                made.name = made.data["path"].rpartition("/")[2].removesuffix(".gd")

    def object_in(self, encoded: Any) -> Object | None:
        is_object = isinstance(encoded, list) and encoded[0] == "object"
        return self.objects[encoded[1]] if is_object else None

    def decode(self, encoded: Any, place: Place) -> Value:
        if not isinstance(encoded, list):
            return of_python(encoded)
        kind, *rest = encoded
        if kind in KINDS:
            return of_numbers(kind, map(float, rest))
        if kind == "object":
            return of_atom(self.objects[rest[0]])
        if kind == "signal":
            return of_atom(Signal(self.objects[rest[0]], rest[1]))
        if kind == "method":
            bound = tuple(self._bound_cell(each, place) for each in rest[2])
            return of_atom(Method(self.objects[rest[0]], rest[1], bound, rest[3]))
        what = "a lambda that start-up stored" if kind == "lambda" else "a value of this type"
        return of_atom(Gap(place, f"{what} is not translated"))

    def _bound_cell(self, encoded: Any, place: Place) -> Cell:
        cell = Cell("bound", "kept")
        cell.widen(self.decode(encoded, place))
        return cell

    def plain(self, node: Object, name: str, otherwise: Any = None) -> Any:
        """An engine property's value after start-up, as a number, a list of them or a flag."""
        encoded = node.data.get("values", {}).get(name, otherwise)
        if not isinstance(encoded, list):
            return encoded
        return encoded[1] if len(encoded) == 2 else encoded[1:]

    def lineage(self, class_name: str) -> list[str]:
        """An engine class, and those that it extends."""
        if class_name not in self._lineages:
            parent = self.classes.get(class_name, {}).get("parent", "")
            self._lineages[class_name] = [class_name, *(self.lineage(parent) if parent else ())]
        return self._lineages[class_name]

    def stand_in_classes(self, class_name: str) -> list[syntax.Class]:
        return [each for name in self.lineage(class_name) for each in stand_ins_for(name)]

    def is_a(self, node: Object, class_name: str) -> bool:
        """Without "2D" or "3D", either fits."""
        names = (class_name, class_name + "2D", class_name + "3D")
        if class_name == "Spatial":
            names = ("Node2D", "Node3D", "")
        return any(each in names for each in self.lineage(node.class_name))

    def declarer(self, class_name: str, kind: str, name: str) -> str:
        """The engine class that gives this one a member of that kind; empty if none does."""
        found = (
            c for c in self.lineage(class_name) if name in self.classes.get(c, {}).get(kind, ())
        )
        return next(found, "")

    def source_of(self, script: Object) -> syntax.Class | Gap:
        if script.source is None:
            script.source = self._parse(script)
        return script.source

    def _parse(self, script: Object) -> syntax.Class | Gap:
        file = script.data["path"].removeprefix("res://")
        if script.outer is not None and not script.data.get("source"):
            outer = self.source_of(script.outer)
            if isinstance(outer, Gap) or script.name in outer.classes:
                return outer if isinstance(outer, Gap) else outer.classes[script.name]
        text = self._texts.get(file, script.data.get("source"))
        if text is None:
            return Gap(Place(file, 0), "this script has no GDScript source")
        try:
            return _parsed(text, file)
        except syntax.ParseError as error:
            return Gap(Place(file, error.line), "gdtoolkit cannot parse this line")

    def path_of(self, node: Object, top: Object | None = None) -> str:
        """From the scene's root, or from `top`."""
        line = list(node.ancestors())
        top = top or self.scene
        if top not in line:
            return "/".join(each.name for each in reversed(line[:-1]))
        return "/".join(each.name for each in reversed(line[: line.index(top)])) or node.name

    def place_of(self, node: Object) -> Place:
        """The scene that holds it."""
        owner = self.objects[node.data["owner"]] if "owner" in node.data else node
        file = owner.data.get("scene") or self.scene.data["scene"]
        return Place(file.removeprefix("res://"), self._line_of(file, node))

    def _line_of(self, file: str, node: Object) -> int:
        text = self._texts.get(file.removeprefix("res://"), "")
        return text.count("\n", 0, max(text.find(f'[node name="{node.name}"'), 0)) + 1

    def find_node(self, start: Object, path: str) -> Object | None:
        at: Object | None = start
        names = path.split(":")[0].split("/")
        if path.startswith("/"):
            at, names = (self.root if names[1] == self.root.name else None), names[2:]
        for name in names:
            if at is None or name in (".", ""):
                continue
            if name == "..":
                at = at.parent
            elif name.startswith("%"):
                at = self._find_unique(at, name[1:])
            else:
                at = next((child for child in at.children if child.name == name), None)
        return at

    def _find_unique(self, start: Object, name: str) -> Object | None:
        for owner in (start.key, start.data.get("owner")):
            for node in self.nodes:
                if node.name == name and node.data["is_unique"] and node.data.get("owner") == owner:
                    return node
        return None


_parsed = functools.lru_cache(maxsize=1024)(syntax.parse)
