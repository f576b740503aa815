"""Writes small Godot projects for tests."""

import textwrap
from pathlib import Path

import feelbench as fb

EXAMPLE = Path(__file__).parents[2] / "examples" / "godot"

SETTINGS = """\
config_version=5

[application]
run/main_scene="res://main.tscn"

[input]
right={"deadzone": 0.2, "events": [Object(InputEventKey,"device":-1,"physical_keycode":68)]}
left={"deadzone": 0.2, "events": []}
jump={"deadzone": 0.2, "events": []}
"""


def write_project(folder, files, settings=""):
    """`files` are texts by their paths. `settings` are added to project.godot."""
    for name, text in {"project.godot": SETTINGS + settings, **files}.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"))
    return folder


def level(script, body="CharacterBody2D", properties="", nodes="", resources=""):
    """A scene whose Player stands at the origin on a wide floor.

    Its box, ExtResource "body", is 20 px or 1 m each way, and its origin is the box's middle.
    """
    if body.endswith("2D"):
        kind, shape, size, wide = "2D", "RectangleShape2D", "Vector2(20, 20)", "Vector2(9000, 20)"
        raised, sunk = "Vector2(0, -10)", "Vector2(0, 10)"
    else:
        kind, shape, size, wide = "3D", "BoxShape3D", "Vector3(1, 1, 1)", "Vector3(90, 1, 90)"
        raised, sunk = "Vector3(0, 0.5, 0)", "Vector3(0, -0.5, 0)"
    return f"""\
[gd_scene format=3]
[ext_resource type="Script" path="res://{script}" id="player"]
{textwrap.dedent(resources)}
[sub_resource type="{shape}" id="body"]
size = {size}
[sub_resource type="{shape}" id="floor"]
size = {wide}
[node name="Level" type="Node{kind}"]
[node name="Floor" type="StaticBody{kind}" parent="."]
position = {sunk}
[node name="Shape" type="CollisionShape{kind}" parent="Floor"]
shape = SubResource("floor")
[node name="Player" type="{body}" parent="."]
position = {raised}
script = ExtResource("player")
{textwrap.dedent(properties)}
[node name="Shape" type="CollisionShape{kind}" parent="Player"]
shape = SubResource("body")
{textwrap.dedent(nodes)}
"""


def played(name, script, **keys):
    """The files NAME.gd and NAME.tscn: a script, and a `level` whose player has it."""
    return {f"{name}.gd": script, f"{name}.tscn": level(f"{name}.gd", **keys)}


def document(project, scene="main", input=(), frames=30, game=None, hero=None, **keys):
    return {
        "game": {"godot": str(project), "scene": f"res://{scene}.tscn", **(game or {})},
        "clock": {"frames": frames, **keys.pop("clock", {})},
        "actors": {"hero": {"node": "Player", "input": list(input), **(hero or {})}},
        **keys,
    }


def load(project, scene="main", input=(), **keys):
    return fb.load(document(project, scene, input, **keys))


def rows(project, scene="main", input=(), params=None, **keys):
    return load(project, scene, input, **keys).run(params).trace
