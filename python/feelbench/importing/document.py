"""The twin as a scenario."""

from __future__ import annotations

import math
import os

import numpy as np

from feelbench import _core
from feelbench.importing import cameras
from feelbench.importing.outlines import Json, plain, turned
from feelbench.importing.proof import states_in
from feelbench.importing.translation import Translation

_MOVER_FLAGS = {
    "floor_stop_on_slope": True,
    "floor_block_on_wall": True,
    "floor_constant_speed": False,
    "slide_on_ceiling": True,
}
_SOURCES = (
    ".gd",
    ".tscn",
    ".scn",
    ".tres",
    ".res",
    ".glb",
    ".gltf",
    ".obj",
    ".blend",
    ".fbx",
    ".dae",
    ".ldtk",
    ".tmx",
)


def _parameters(translation: Translation) -> Json:
    made: Json = {}
    for parameter in translation.heap.anatomy["parameters"]:
        value = parameter["value"]
        value = (
            bool(value) if parameter["is_flag"] else int(value) if value == int(value) else value
        )
        made[parameter["name"]] = {
            "value": value,
            "description": f"{parameter['file']}:{parameter['line']}",
        }
    return made


def _mover(translation: Translation) -> Json:
    heap = translation.heap
    player = heap.player
    if not heap.is_a(player, "PhysicsBody"):
        return {"model": "translate"}
    made: Json = {"model": "godot"}
    if heap.dims == 3 and "Jolt" in heap.anatomy["engine_3d"]:
        made["physics_engine"] = "jolt"
    else:
        made.update(exact=True, **translation.level.pose)
    margins = [
        shape["one_way"]
        for each in heap.anatomy["level"]
        for shape in each["shapes"]
        if "one_way" in shape
    ]
    if margins and max(set(margins), key=margins.count) != 1:
        made["one_way_margin"] = plain(max(set(margins), key=margins.count))
    if not heap.is_a(player, "CharacterBody"):
        return made
    parameters = {
        each["member"]: each["name"]
        for each in heap.anatomy["parameters"]
        if each["holders"] == [player.name]
    }
    made["floor_snap_length"] = parameters.get(
        "floor_snap_length", plain(heap.plain(player, "floor_snap_length"))
    )
    made["floor_max_angle"] = (
        f"degrees({parameters.get('floor_max_angle', heap.plain(player, 'floor_max_angle'))})"
    )
    made["wall_min_slide_angle"] = round(
        math.degrees(heap.plain(player, "wall_min_slide_angle")), 5
    )
    made["safe_margin"] = max(plain(heap.plain(player, "safe_margin")), 1e-4)
    made["max_slides"] = heap.plain(player, "max_slides")
    made.update(
        {
            name: not usual
            for name, usual in _MOVER_FLAGS.items()
            if heap.plain(player, name) != usual
        }
    )
    if heap.plain(player, "motion_mode"):
        made["motion_mode"] = "floating"
    if leaving := heap.plain(player, "platform_on_leave"):
        made["platform_on_leave"] = ["add_upward_velocity", "do_nothing"][leaving - 1]
    if (up := turned(np.array(heap.plain(player, "up_direction"))))[1] != 1:
        made["up_direction"] = plain(up)
    return made


def _machine(translation: Translation, first_state: str) -> Json:
    made = dict(translation.machine)
    if translation.states:
        names = list(translation.states)
        made["initial"] = first_state if first_state in names else "_none"
        made["states"] = {name: {} for name in dict.fromkeys([made["initial"], *names])}
        made["transitions"] = [{"on": name, "to": name, "internal": True} for name in names]
    return made


def _key_presses(translation: Translation) -> dict[str, list[str]]:
    """The actions that each key and button is bound to."""
    anatomy = translation.heap.anatomy
    names = {(kind, control): name for name, kind, control, _ in anatomy["controls"]}
    presses: dict[str, list[str]] = {}
    for action, described in anatomy["actions"].items():
        for kind, code in (
            described["bound"] if names.get(("action", action)) in translation.inputs else ()
        ):
            if (kind, code) in names:
                presses.setdefault(names[kind, code], []).append(names["action", action])
    return presses


def scenario_of(translation: Translation, game: _core.Game) -> Json:
    facts, folder = game.describe(), game.folder()
    (start,), texts = game.play_until_over(0, {}, [], None)
    first_state = "".join(states_in(game, np.array([start]), texts)) if translation.states else ""
    heap, level = translation.heap, translation.level
    files = sorted(
        each.removeprefix("res://") for each in heap.anatomy["files"] if each.endswith(_SOURCES)
    )
    idle = [
        name
        for name, kind, _, is_used in heap.anatomy["controls"]
        if (is_used or (kind == "action" and not name.startswith("ui_")))
        and name not in translation.inputs
    ]
    camera = cameras.camera_of(heap, facts, start)
    actor: Json = {"position": start[: heap.dims]}
    if any(
        velocity := heap.plain(heap.player, "velocity", [0, 0])
        if heap.is_a(heap.player, "CharacterBody")
        else [0]
    ):
        actor["velocity"] = plain(turned(np.array(velocity)))
    if level.body:
        actor["body"] = level.body
    actor.update(
        mover=_mover(translation),
        machine=_machine(translation, first_state),
        script=translation.script,
    )
    return {
        "description": f"The twin of {facts['node']} in {facts['scene']}.",
        "dims": heap.dims,
        "unit": "px" if heap.dims == 2 else "m",
        "clock": {"hz": facts["hz"], "fixed_hz": facts["hz"], "seconds": 2},
        "params": _parameters(translation),
        "actors": {facts["actor"]: actor},
        **({"cameras": {cameras.NAME: camera}} if camera else {}),
        "twin": {
            "actor": facts["actor"],
            "project": os.path.abspath(folder),
            "scene": facts["scene"],
            "node": facts["node"],
            "faithful": True,
            "presses": _key_presses(translation),
            "idle_inputs": [
                *idle,
                *(name for name in ("mouse_motion",) if name not in translation.inputs),
            ],
            "files": {
                file: _core.Game.digest_of_file(os.path.join(folder, file))
                for file in ["project.godot", *files]
            },
        },
        "world": {"solids": level.solids, "triggers": level.triggers},
    }
