"""The game's camera, as one of feelbench's."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from feelbench.importing.objects import Heap, Object
from feelbench.importing.outlines import Floats, Json, plain, turned

NAME = "camera"
_SIDES = ("left", "right", "top", "bottom")
PROPERTIES = (
    *(f"limit_{side}" for side in (*_SIDES, "smoothed", "enabled")),
    *(f"drag_{side}_margin" for side in _SIDES),
    *("drag_horizontal_enabled", "drag_vertical_enabled", "offset"),
    *("position_smoothing_enabled", "position_smoothing_speed"),
)
_NO_LIMIT = 10_000_000


def node_of(heap: Heap) -> Object | None:
    encoded = heap.anatomy[f"camera_{heap.dims}d"]
    return heap.objects[encoded[1]] if isinstance(encoded, list) and len(encoded) > 1 else None


def _following_2d(heap: Heap, node: Object, feet: Floats) -> Json:
    made: Json = {"target_offset": plain(turned(np.array(heap.anatomy["camera_place"])) - feet)}
    if any(offset := heap.plain(node, "offset")):
        made["offset"] = plain(turned(np.array(offset)))
    if heap.plain(node, "position_smoothing_enabled"):
        named = (
            each["name"]
            for each in heap.anatomy["parameters"]
            if each["member"] == "position_smoothing_speed"
            and any(
                heap.objects[heap.anatomy["holders"][holder]] is node for holder in each["holders"]
            )
        )
        speed = next(named, plain(heap.plain(node, "position_smoothing_speed")))
        made["smoothing"] = {"model": "godot", "speed": speed}
    axes = ("horizontal", "horizontal", "vertical", "vertical")
    drags = [heap.plain(node, f"drag_{axis}_enabled") for axis in axes]
    if any(drags):
        made["dead_zone"] = {
            side: plain(heap.plain(node, f"drag_{side}_margin") * is_on)
            for side, is_on in zip(_SIDES, drags, strict=True)
        }
    left, right, top, bottom = limits = [heap.plain(node, f"limit_{side}") for side in _SIDES]
    if heap.plain(node, "limit_enabled", True) and min(map(abs, limits)) < _NO_LIMIT:
        eases = heap.plain(node, "limit_smoothed") and "smoothing" in made
        clamp = "goal" if eases else "shown"
        made["bounds"] = {"min": [left, -bottom], "max": [right, -top], "clamp": clamp}
    return made


def _following_3d(view: Mapping[str, Any], eye: Floats, feet: Floats) -> Json:
    x, y, z = view["forward"]
    return {
        "target_offset": plain(eye - feet),
        "distance": 0,
        "yaw": round(math.degrees(math.atan2(x, z)), 4),
        "pitch": round(math.degrees(math.asin(np.clip(-y, -1, 1))), 4),
    }


def camera_of(heap: Heap, facts: Mapping[str, Any], first_row: Sequence[float]) -> Json:
    """As the settings of the game's camera tell it; empty if there is none."""
    node, view = node_of(heap), facts["view"]
    if node is None or view is None:
        return {}
    feet, eye = (np.array(first_row[at : at + heap.dims]) for at in (0, 6))
    made = {"follow": facts["actor"], "size": plain(view["size"][:2])}
    if view["is_perspective"]:
        made["fov"] = round(2 * math.degrees(math.atan(view["size"][1] / 2)), 4)
    if heap.dims == 3:
        return {**made, **_following_3d(view, eye, feet)}
    is_sent = any(heap.is_a(each, "RemoteTransform") for each in heap.player.children)
    if heap.player in node.ancestors() or node.script or is_sent:
        return {**made, **_following_2d(heap, node, feet)}
    half = np.array(view["size"][:2]) / 2
    return {**made, "bounds": {"min": plain(eye - half), "max": plain(eye + half)}}
