"""Writes small Unity projects for tests, in the YAML that the editor saves."""

import hashlib
import itertools
import os
import shutil
import textwrap
from dataclasses import dataclass
from pathlib import Path

import pytest

import feelbench as fb

EXAMPLES = Path(__file__).parents[2] / "examples"
SCENE = "Assets/Main.unity"
# Ids are combined by exclusive or in prefab instances, so no two files may share one.
IDS = itertools.count(10**6, 7919)
HEADER = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n"
CLASS_IDS = {
    "GameObject": 1,
    "Transform": 4,
    "TimeManager": 5,
    "Camera": 20,
    "MeshRenderer": 23,
    "MeshFilter": 33,
    "Rigidbody2D": 50,
    "Rigidbody": 54,
    "CircleCollider2D": 58,
    "BoxCollider2D": 61,
    "BoxCollider": 65,
    "MonoBehaviour": 114,
    "CapsuleCollider": 136,
    "CharacterController": 143,
    "SpriteRenderer": 212,
    "PrefabInstance": 1001,
    "EditorBuildSettings": 1045,
}

# `./dev test` names the SDK in DOTNET, so CI never skips these.
needs_dotnet = pytest.mark.skipif(
    not (os.environ.get("DOTNET") or shutil.which("dotnet")),
    reason="there is no .NET SDK: install it, or micromamba, with which ./dev test installs one",
)


class Flow(dict):
    """A mapping that Unity writes on one line."""


def guid_of(path):
    return hashlib.md5(path.encode()).hexdigest()


def ref(file_id, path=None, kind=3):
    return (
        Flow(fileID=file_id)
        if path is None
        else Flow(fileID=file_id, guid=guid_of(path), type=kind)
    )


def asset(path, file_id=11400000):
    return ref(file_id, path, 2)


def mask(*layers):
    return {"serializedVersion": 2, "m_Bits": sum(1 << layer for layer in layers)}


def lines_of(value, indent):
    """Lists are not indented below their key, and tuples are vectors."""
    for key, item in value.items():
        if isinstance(item, list) and item:
            yield f"{indent}{key}:"
            for entry in item:
                if type(entry) is dict:
                    first, *rest = lines_of(entry, indent + "  ")
                    yield from [f"{indent}- {first.lstrip()}", *rest]
                else:
                    yield f"{indent}- {on_one_line(entry)}"
        elif type(item) is dict and item:
            yield from [f"{indent}{key}:", *lines_of(item, indent + "  ")]
        else:
            yield f"{indent}{key}: {on_one_line(item)}"


def on_one_line(value):
    if isinstance(value, list):
        return f"[{', '.join(map(on_one_line, value))}]"
    if isinstance(value, tuple):
        value = dict(zip("xyzw", value, strict=False))
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {item}" for key, item in value.items()) + "}"
    return str(int(value) if isinstance(value, bool) else value)


def document(kind, file_id, fields, stripped=False):
    heading = f"--- !u!{CLASS_IDS.get(kind, 9999)} &{file_id}{' stripped' * stripped}"
    return "\n".join([heading, f"{kind}:", *lines_of(fields, "  ")]) + "\n"


def saved(kind, file_id=1, **fields):
    """A file of one object, such as a setting or a material."""
    return HEADER + document(kind, file_id, fields)


def script(name, **fields):
    return "MonoBehaviour", {"m_Script": ref(11500000, f"Assets/{name}.cs"), **fields}


def scriptable(name, **fields):
    return saved("MonoBehaviour", 11400000, **script(name, **fields)[1])


def part(kind, **fields):
    return kind, fields


@dataclass
class Made:
    id: int
    transform: int
    parts: list


class Scene:
    """A scene or a prefab."""

    def __init__(self):
        self.documents = []
        self.last_id = 0

    def __str__(self):
        return HEADER + "".join(document(*each) for each in self.documents)

    def new_id(self):
        self.last_id = next(IDS)
        return self.last_id

    def add(
        self, name, *parts, at=(0, 0, 0), scale=(1, 1, 1), turn=(0, 0, 0, 1), parent=None, **own
    ):
        """`own` are the object's fields, such as m_Layer."""
        first = self.new_id()
        made = Made(first, first + 1, [first + 2 + i for i in range(len(parts))])
        listed = [{"component": ref(each)} for each in [made.transform, *made.parts]]
        usual = {"m_Layer": 0, "m_Name": name, "m_TagString": "Untagged", "m_IsActive": 1}
        fields = {"serializedVersion": 6, "m_Component": listed, **usual, **own}
        place = {"m_LocalRotation": turn, "m_LocalPosition": at, "m_LocalScale": scale}
        place |= {"m_Children": [], "m_Father": ref(parent.transform if parent else 0)}
        owner = {"m_GameObject": ref(first)}
        self.documents += [
            ("GameObject", first, fields),
            ("Transform", made.transform, owner | place),
        ]
        for (kind, values), file_id in zip(parts, made.parts, strict=True):
            self.documents.append((kind, file_id, owner | {"m_Enabled": 1} | values))
        for _, file_id, values, *_ in self.documents:
            if parent and file_id == parent.transform and "m_Children" in values:
                values["m_Children"].append(ref(made.transform))
        return made

    def instance(self, prefab, *changes, removed=()):
        """Each change is an id in the prefab, a property path and a value. Gives its own id."""
        modifications = [
            {
                "target": ref(target, prefab),
                "propertyPath": path,
                "value": "" if isinstance(value, Flow) else value,
                "objectReference": value if isinstance(value, Flow) else ref(0),
            }
            for target, path, value in changes
        ]
        changed = {"m_TransformParent": ref(0), "m_Modifications": modifications}
        changed["m_RemovedComponents"] = [ref(each, prefab) for each in removed]
        fields = {"serializedVersion": 2, "m_Modification": changed}
        fields["m_SourcePrefab"] = ref(100100000, prefab)
        self.documents.append(("PrefabInstance", self.new_id(), fields))
        return self.last_id

    def stripped(self, kind, instance, prefab, source):
        """Gives an id here to an object of an instance."""
        fields = {
            "m_CorrespondingSourceObject": ref(source, prefab),
            "m_PrefabInstance": ref(instance),
        }
        self.documents.append((kind, self.new_id(), fields, True))
        return self.last_id


def behaviour(name, body, usings=""):
    """A script's text. The first line of `body` is the file's line 3."""
    head = f"using System; using System.Collections; using UnityEngine; {usings}"
    return f"{head}\npublic class {name} : MonoBehaviour {{\n{textwrap.dedent(body).strip()}\n}}\n"


def write_project(folder, files):
    """`files` are texts or scenes by their paths. Each asset gets its .meta, unless it is given."""
    metas = {
        f"{path}.meta": f"fileFormatVersion: 2\nguid: {guid_of(path)}\n"
        for path in files
        if path.startswith("Assets/") and not path.endswith(".meta")
    }
    for path, text in (metas | files).items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(text if isinstance(text, bytes) else str(text).encode())
    return folder


def body_2d(**fields):
    return part("Rigidbody2D", **{"m_Constraints": 4, **fields})


def level(*player, dims=2, at=None, **floor_fields):
    """A wide floor whose top is at 0, and on it a Player, whose parts should be 1 m each way."""
    scene = Scene()
    box = (
        part("BoxCollider2D", m_Size=(400, 2))
        if dims == 2
        else part("BoxCollider", m_Size=(400, 2, 400))
    )
    scene.add("Floor", box, at=(0, -1, 0), **floor_fields)
    scene.add("Player", *player, at=at or (0, 0.515 if dims == 2 else 0.5, 0), m_TagString="Player")
    return scene


def load(project, timeline=(), seconds=1, scene=SCENE, actor=None, **more):
    game = {"unity": str(project), "scene": scene, **more.pop("game", {})}
    hero = {"node": "Player", "input": list(timeline), **(actor or {})}
    clock = {"seconds": seconds, **more.pop("clock", {})}
    return fb.load({"game": game, "clock": clock, "actors": {"hero": hero}, **more})


def played(project, *arguments, params=None, **keywords):
    """The trace of a run."""
    return load(project, *arguments, **keywords).run(params).trace
