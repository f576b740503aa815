"""The scenes and project settings that go with an exported GDScript."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping, Sequence
from typing import Any

from feelbench.exporting.godot import Godot
from feelbench.exporting.syntax import quoted

_KEY_CODES = {"Space": 32, "Shift": 4194325, "Left": 4194319, "Up": 4194320}
_KEY_CODES |= {"Right": 4194321, "Down": 4194322}
# Godot's own names and units, for the `godot` mover's settings.
_ANGLES = ("floor_max_angle", "wall_min_slide_angle")
_COUNTS = ("motion_mode", "max_slides", "platform_on_leave")
_FLAGS = ("slide_on_ceiling", "floor_stop_on_slope", "floor_constant_speed", "floor_block_on_wall")
_WINDOW_HEIGHT = 648


def _vector(values: Sequence[float], scale: float = 1, is_place: bool = False) -> str:
    """A place's last part changes sign, where a size's does not."""
    parts = [each * scale + 0.0 for each in values]
    parts[-1] = 0.0 - parts[-1] if is_place else parts[-1]
    return f"Vector{len(parts)}({', '.join(f'{each:.9g}' for each in parts)})"


def _rectangle(size: Sequence[float], scale: float) -> str:
    x, y = (each * scale / 2 for each in size)
    return f"PackedVector2Array({-x}, {-y}, {x}, {-y}, {x}, {y}, {-x}, {y})"


def _section(heading: str, values: Mapping[str, object] | None = None) -> str:
    lines = (
        f"{name} = {str(value).lower() if isinstance(value, bool) else value}\n"
        for name, value in (values or {}).items()
    )
    return f"[{heading}]\n{''.join(lines)}"


def _body_settings(engine: Godot) -> dict[str, object]:
    subject, scale = engine.subject, engine.subject.scale
    if subject.mover == "godot":
        settings: dict[str, object] = {
            "floor_snap_length": subject.setting("floor_snap_length") * scale
        }
        # With a smaller margin than this, a 3D body catches on a flat floor.
        least = 5e-4 if subject.dims == 3 else 0
        settings["safe_margin"] = max(subject.setting("safe_margin") * scale, least)
        settings |= {name: math.radians(subject.setting(name)) for name in _ANGLES}
        settings |= {name: int(subject.setting(name)) for name in _COUNTS}
        settings |= {name: subject.setting(name) != 0 for name in _FLAGS}
        return settings | {
            "up_direction": _vector(subject.source["channels"]["mover.up_direction"], is_place=True)
        }
    return {
        "motion_mode": int(subject.is_floating),
        "floor_max_angle": math.radians(min(subject.steepest_floor, 89)),
        "floor_snap_length": subject.setting("max_step_height") * scale,
        "safe_margin": 0.001,
    }


def _camera_settings(engine: Godot, camera: Mapping[str, Any]) -> dict[str, object]:
    settings: dict[str, object] = {"top_level": True, "process_physics_priority": 1}
    height = camera["size"][1] * engine.subject.scale
    if engine.subject.dims == 2:
        return settings | {"zoom": _vector([_WINDOW_HEIGHT / height] * 2), "process_callback": 0}
    settings["rotation"] = _vector(
        [-math.radians(camera["pitch"]), -math.radians(camera["yaw"]), 0]
    )
    return settings | (
        {"fov": float(camera["fov"])} if camera["fov"] else {"projection": 1, "size": height}
    )


def player_scene(engine: Godot, script: str, camera_script: str) -> str:
    """The scripts are named from the scene's folder."""
    subject, shape = engine.subject, engine.shape
    dims, scale = subject.dims, subject.scale
    sizes: dict[str, object] = {
        "radius": shape.size[0] * scale / 2,
        "height": shape.size[1] * scale,
    }
    sizes = sizes if shape.is_round else {"size": _vector(shape.size, scale)}
    kind = "Capsule" if shape.is_round else "Rectangle" if dims == 2 else "Box"
    centre = _vector([0, shape.centre, 0][:dims], scale, is_place=True)
    scripts = [each for each in (script, camera_script) if each]
    sections = [
        _section("gd_scene format=3"),
        *(
            _section(f'ext_resource type="Script" path={quoted(path)} id="{n}"')
            for n, path in enumerate(scripts, 1)
        ),
        _section(
            f'sub_resource type="{kind}Shape{dims}D" id="body"',
            {"resource_local_to_scene": True, **sizes},
        ),
    ]
    if dims == 3:
        sections.append(_section(f'sub_resource type="{kind}Mesh" id="look"', sizes))
    settings = _body_settings(engine) | {"script": 'ExtResource("1")'}
    sections += [
        _section(f'node name="{subject.class_name}" type="CharacterBody{dims}D"', settings),
        _section(
            f'node name="Shape" type="CollisionShape{dims}D" parent="."',
            {"position": centre, "shape": 'SubResource("body")'},
        ),
    ]
    if dims == 3:
        sections.append(
            _section(
                'node name="Look" type="MeshInstance3D" parent="."',
                {"position": centre, "mesh": 'SubResource("look")'},
            )
        )
    else:
        corners = _rectangle(shape.size, scale)
        sections.append(
            _section(
                'node name="Look" type="Polygon2D" parent="."',
                {"position": centre, "polygon": corners},
            )
        )
    if camera_script and subject.source["camera"]:
        settings = _camera_settings(engine, subject.source["camera"]) | {
            "script": 'ExtResource("2")'
        }
        sections.append(_section(f'node name="Camera" type="Camera{dims}D" parent="."', settings))
    return "\n".join(sections)


def level_scene(
    engine: Godot, player: str, boxes: Sequence[Sequence[Sequence[float]]], start: Sequence[float]
) -> str:
    """Somewhere to try the player. Each box is its least and greatest corner."""
    dims, scale = engine.subject.dims, engine.subject.scale
    shapes, nodes = [], [_section(f'node name="Main" type="Node{dims}D"')]
    for n, (low, high) in enumerate(boxes):
        size = [b - a for a, b in zip(low, high, strict=True)]
        centre = _vector(
            [(a + b) / 2 for a, b in zip(low, high, strict=True)], scale, is_place=True
        )
        kind = "RectangleShape2D" if dims == 2 else "BoxShape3D"
        shapes.append(
            _section(f'sub_resource type="{kind}" id="box{n}"', {"size": _vector(size, scale)})
        )
        nodes.append(
            _section(
                f'node name="Solid{n}" type="StaticBody{dims}D" parent="."', {"position": centre}
            )
        )
        nodes.append(
            _section(
                f'node name="Shape" type="CollisionShape{dims}D" parent="Solid{n}"',
                {"shape": f'SubResource("box{n}")'},
            )
        )
        if dims == 3:
            shapes.append(
                _section(
                    f'sub_resource type="BoxMesh" id="mesh{n}"', {"size": _vector(size, scale)}
                )
            )
            nodes.append(
                _section(
                    f'node name="Look" type="MeshInstance3D" parent="Solid{n}"',
                    {"mesh": f'SubResource("mesh{n}")'},
                )
            )
        else:
            look = {
                "color": "Color(0.45, 0.5, 0.6, 1)",
                "polygon": _rectangle(size, scale),
            }
            nodes.append(_section(f'node name="Look" type="Polygon2D" parent="Solid{n}"', look))
    if dims == 3:
        nodes.append(
            _section(
                'node name="Sun" type="DirectionalLight3D" parent="."',
                {"rotation": "Vector3(-1, 0.5, 0)", "shadow_enabled": True},
            )
        )
    heading = f'node name="{engine.subject.class_name}" parent="." instance=ExtResource("1")'
    nodes.append(_section(heading, {"position": _vector(start, scale, is_place=True)}))
    if not engine.subject.source["camera"]:
        height = engine.shape.size[1] * scale
        view: dict[str, object] = {"zoom": _vector([_WINDOW_HEIGHT / height / 10] * 2)}
        view = (
            view
            if dims == 2
            else {"position": _vector([0, 3, 4], height), "rotation": "Vector3(-0.5, 0, 0)"}
        )
        nodes.append(
            _section(
                f'node name="View" type="Camera{dims}D" parent="{engine.subject.class_name}"', view
            )
        )
    player_file = _section(f'ext_resource type="PackedScene" path={quoted(player)} id="1"')
    return "\n".join([_section("gd_scene format=3"), player_file, *shapes, *nodes])


def with_actions(project: str, actions: Mapping[str, Sequence[str]]) -> str:
    """The text of a project.godot, with those of the actions that it lacks."""
    ending = "\r\n" if "\r\n" in project else "\n"
    heading = re.search(r"^\[input\]\s*?\n(?:\s*?\n)?", project, re.MULTILINE)
    section = (
        re.split(r"^\[\w+\]", project[heading.end() :], flags=re.MULTILINE)[0] if heading else ""
    )
    added = ""
    for name, keys in actions.items():
        if not re.search(rf'^"?{name}"?\s*=', section, re.MULTILINE):
            codes = (_KEY_CODES.get(key) or ord(key) for key in keys)
            events = ", ".join(
                f'Object(InputEventKey,"device":-1,"physical_keycode":{code})' for code in codes
            )
            added += f'{name}={{\n"deadzone": 0.2,\n"events": [{events}]\n}}\n'
    if not heading:
        return project + f"\n[input]\n\n{added}".replace("\n", ending) if added else project
    return project[: heading.end()] + added.replace("\n", ending) + project[heading.end() :]


def new_project(engine: Godot, main_scene: str, is_jolt: bool) -> str:
    lines = ["config_version=5", "", "[application]", ""]
    lines += [
        f"config/name={quoted(engine.subject.class_name)}",
        f'run/main_scene="res://{main_scene}"',
    ]
    lines += [
        "",
        "[physics]",
        "",
        f"common/physics_ticks_per_second={round(engine.subject.source['hz'])}",
    ]
    lines += ['3d/physics_engine="Jolt Physics"'] * is_jolt
    return with_actions("\n".join(lines) + "\n", engine.actions)
