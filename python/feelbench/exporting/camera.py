"""A scenario's camera as script lines, which are then exported as a class of its own."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import Any

from feelbench.exporting.engine import Engine
from feelbench.exporting.scripts import Scripts
from feelbench.exporting.source import Node, source_of_lines
from feelbench.exporting.terms import Term

_LEADS = {
    "none": ([], []),
    "fixed": ([], ["lead = direction(target_facing) * lead_distance"]),
    "midpoint": ([], ["lead = clamp_length((aim() - target) * lead_weight, lead_max_distance)"]),
    "velocity": (
        [],
        [
            "let measured = (target - last_target) / dt",
            "let easing = lead_smoothing / (30 if length(measured) < length(pace) else 10)",
            "pace = smooth_damp(pace, measured, pace_change, easing)",
            (
                "lead = clamp_length((horizontal(pace) if lead_ignore_y else pace) * "
                "lead_time, lead_max_distance)"
            ),
        ],
    ),
    "flip": (
        [
            "side = -1 if dot(direction(target_facing), RIGHT) < 0 else 1",
            "lead = RIGHT * (side * lead_distance)",
        ],
        [
            "retreat = max(0, retreat - side * dot(target - last_target, RIGHT))",
            "if retreat > lead_threshold: side = -side; retreat = 0",
            "lead = move_toward(lead, RIGHT * (side * lead_distance), lead_speed * dt)",
        ],
    ),
}
_UNLIMITED = 1e9
_LEAD_SETTINGS = {"distance": 0, "weight": 0.5, "max_distance": _UNLIMITED, "smoothing": 0}
_LEAD_SETTINGS |= {"time": 0, "threshold": 0, "speed": _UNLIMITED}
# Each model's own word for its rate or time, and its lines for one axis.
_SMOOTHING = {
    "lerp": ("rate", ["focus.# = lerp(focus.#, goal.#, min(rate_# * dt, 1))"]),
    "godot": ("speed", ["focus.# = lerp(focus.#, goal.#, speed_# * dt)"]),
    "cinemachine": (
        "damping",
        ["focus.# = lerp(goal.#, focus.#, pow(0.01, dt / max(damping_#, 1e-6)))"],
    ),
    "smooth_damp": (
        "smooth_time",
        ["focus.# = smooth_damp(focus.#, goal.#, speed_#, smooth_time_#, max_speed_#)"],
    ),
    "spring": (
        "half_life",
        [
            "let share_# = 2 * log(2) / (half_life_# + 0.00001) * dt",
            "let decay_# = 1 / (1 + share_# * (1 + share_# * (0.48 + 0.235 * share_#)))",
            "let push_# = speed_# * dt + share_# * (focus.# - goal.#)",
            "speed_# = decay_# * (speed_# - share_# * push_# / dt)",
            "focus.# = goal.# + decay_# * (focus.# - goal.# + push_#)",
        ],
    ),
}
_LEFT_OUT = ("shake", "orbit", "zoom_to_fit")


def _vec(values: Sequence[float]) -> str:
    return f"vec({', '.join(f'{round(each, 9) + 0.0:.9g}' for each in values)})"


class _Lines:
    def __init__(
        self, engine: Engine, camera: Mapping[str, Any], written: Mapping[str, Any]
    ) -> None:
        self.camera, self.written = camera, written
        self.dims = dims = engine.subject.dims
        prefix = f"cameras.{camera['name']}."
        self.given = {
            path.removeprefix(prefix): value
            for path, value in engine.subject.source["settings"].items()
        }
        yaw, pitch = (math.radians(camera[each]) if dims == 3 else 0 for each in ("yaw", "pitch"))
        self.right = [math.cos(yaw), 0, -math.sin(yaw)]
        level = [math.sin(yaw), 0, math.cos(yaw)]
        self.look = [level[0] * math.cos(pitch), -math.sin(pitch), level[2] * math.cos(pitch)]
        self.up = [level[0] * math.sin(pitch), math.cos(pitch), level[2] * math.sin(pitch)]
        x, y, z = camera["offset"]
        self.arm = [
            x * r + y * (i == 1) + z * f - camera["distance"] * s
            for i, (r, f, s) in enumerate(zip(self.right, level, self.look, strict=True))
        ]
        self.half = [each / 2 for each in camera["size"][:2]]
        if camera["fov"]:
            depth = max(-sum(a * b for a, b in zip(self.arm, self.look, strict=True)), 0.01)
            self.half = [
                each / self.half[1] * math.tan(math.radians(camera["fov"] / 2)) * depth
                for each in self.half
            ]
        self.params: dict[str, float] = {}
        self.variables: dict[str, Any] = dict.fromkeys(
            ("target", "last_target", "lead", "pace", "pace_change", "goal", "focus", "eye"),
            [0] * dims,
        )
        self.variables |= {"target_facing": 0, "target_grounded": 0, "side": 1, "retreat": 0}

    def _home(self) -> str:
        (x, y, _), offset = self.camera["screen_position"], self.camera["target_offset"]
        shift = [
            o - x * self.half[0] * r - y * self.half[1] * u
            for o, r, u in zip(offset, self.right, self.up, strict=True)
        ]
        return f"target + {_vec(shift[: self.dims])}" if any(shift) else "target"

    def _drag(self, moved: str, point: str, zone: str) -> list[str]:
        """Moves a point across the screen by the least that brings the other into the zone."""
        lines = []
        for axis, (way, names) in enumerate(
            [(self.right, ("left", "right")), (self.up, ("bottom", "top"))]
        ):
            for name, reach in zip(names, self.camera[zone], strict=True):
                self.params[f"{zone}_{name}"] = reach[axis] * self.half[axis]
            low, high = (f"{zone}_{name}" for name in names)
            if self.dims == 2:
                own, other = (f"{each}.{'xy'[axis]}" for each in (moved, point))
                lines.append(f"{own} = clamp({own}, {other} - {high}, {other} + {low})")
            else:
                gap = f"{zone}_gap_{'xy'[axis]}"
                lines.append(f"let {gap} = dot({point} - {moved}, {_vec(way)})")
                lines.append(f"{moved} += {_vec(way)} * ({gap} - clamp({gap}, -{low}, {high}))")
        return lines

    def _bound(self, name: str, *clamps: str) -> list[str]:
        bounds, lines = self.camera["bounds"], []
        for axis in range(self.dims) if bounds and bounds["clamp"] in clamps else []:
            reach = (
                0
                if self.camera["fov"]
                else abs(self.right[axis]) * self.half[0] + abs(self.up[axis]) * self.half[1]
            )
            low, high, part = bounds["min"][axis] + reach, bounds["max"][axis] - reach, "xyz"[axis]
            if high - low < _UNLIMITED:
                self.params |= {
                    f"least_{part}": min(low, (low + high) / 2),
                    f"most_{part}": max(high, (low + high) / 2),
                }
                lines.append(f"{name}.{part} = clamp({name}.{part}, least_{part}, most_{part})")
        return lines

    def _smoothing(self) -> list[str]:
        if self.camera["smoothing"] == "none":
            return ["focus = goal"]
        word, lines = _SMOOTHING[self.camera["smoothing"]]
        for axis, part in enumerate("xyz"[: self.dims]):
            self.params[f"{word}_{part}"] = self.camera["tuning"][axis]
            if word == "smooth_time":
                usual = self.given.get("smoothing.max_speed", _UNLIMITED)
                self.params[f"max_speed_{part}"] = self.given.get(
                    f"smoothing.max_speed[{axis}]", usual
                )
            if word != "speed":
                self.variables[f"speed_{part}"] = 0
        return [line.replace("#", part) for part in "xyz"[: self.dims] for line in lines]

    def _show(self) -> list[str]:
        lines = [*self._bound("focus", "camera"), "eye = focus", *self._bound("eye", "shown")]
        lines += [f"eye += {_vec(self.arm[: self.dims])}"] if any(self.arm[: self.dims]) else []
        if self.camera["pixel_snap"] and self.dims == 2:
            self.params["pixel_snap"] = self.camera["pixel_snap"]
            lines.append("eye = floor(eye / pixel_snap + 0.5) * pixel_snap")
        return lines + ["last_target = target"] * (
            self.camera["look_ahead"] in ("velocity", "flip")
        )

    def machine(self) -> dict[str, Any]:
        camera = self.camera
        first, each_step = (
            [line.replace("RIGHT", _vec(self.right[: self.dims])) for line in own]
            for own in _LEADS[camera["look_ahead"]]
        )
        ignores_y = str(bool(self.written.get("look_ahead", {}).get("ignore_y"))).lower()
        each_step = [line.replace("lead_ignore_y", ignores_y) for line in each_step]
        first = each_step if camera["look_ahead"] == "fixed" else first
        for name, usual in _LEAD_SETTINGS.items():
            if any(f"lead_{name}" in line for line in first + each_step):
                self.params[f"lead_{name}"] = self.given.get(f"look_ahead.{name}", usual)
        wanted = self._home() + " + lead" * bool(each_step)
        follow = [f"goal = {wanted}"]
        if camera["dead_zone"]:
            follow = [f"let wanted = {wanted}"] + ["goal = focus"] * (not camera["chases_anchor"])
            follow += [f"goal += {_vec(self.look)} * dot(wanted - goal, {_vec(self.look)})"] * (
                self.dims == 3
            )
            follow += self._drag("goal", "wanted", "dead_zone")
            follow += ["if target_grounded: goal.y = wanted.y"] * camera["recentre_on_landing"]
        limit = []
        if camera["hard_limit"]:
            limit = [
                f"let kept = {self._home()}",
                *self._bound("kept", "goal"),
                *self._drag("focus", "kept", "hard_limit"),
            ]
        bound = self._bound("goal", "goal")
        return {
            "enter": [*first, f"goal = {wanted}", *bound, "focus = goal", *limit, "show_view()"],
            "update": [*each_step, *follow, *bound, *self._smoothing(), *limit, "show_view()"],
            "routines": {"show_view": self._show()},
            "params": self.params,
            "vars": self.variables,
        }


def write_camera(engine: Engine, written: Mapping[str, Any]) -> str:
    """`engine` has a program of its own. `written` is the camera's entry in the scenario."""
    camera, program = engine.subject.source["camera"] or {}, engine.program
    left_out = [each for each in _LEFT_OUT if written.get(each) is not None]
    left_out += ["other targets"] * (
        isinstance(written.get("follow"), list) and len(written["follow"]) > 1
    )
    if left_out:
        program.notes.append(f"the camera is exported without its {', '.join(left_out)}")
    source = source_of_lines(engine.subject.dims, _Lines(engine, camera, written).machine())
    scripts = Scripts(program, source)
    scripts.aliases |= engine.camera_aliases()
    scripts.names.append(lambda name, _: program.own("dt") if name == "dt" else None)

    def aim(_: Scripts, node: Node) -> Term | None:
        if node["text"] != "aim":
            return None
        engine.words["pos"] = lambda: f"({scripts.aliases['target']().text})"
        return Term(f"{engine.part(f'aim, {engine.subject.dims}')}()", engine.vector)

    scripts.calls.append(aim)
    scripts.declare_parameters()
    lists = source["states"][0]["lists"]
    return engine.write_camera(
        scripts.body(lists["enter"]), scripts.body(lists["update"]), scripts.variable("eye")
    )
