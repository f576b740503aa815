"""Plays an exported controller as a game, beside its scenario, on one course and seeded input."""

from __future__ import annotations

import random
import tempfile
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from feelbench.errors import ScenarioWarning
from feelbench.exporting.engine import Engine, Subject
from feelbench.exporting.godot import Godot
from feelbench.exporting.unity import Unity
from feelbench.model.scenario import Scenario, load

RUNS, SECONDS = 4, 4
_TOLERANCES = {"px": 0.25, "m": 0.01, "cm": 1.0}
# In heights of the body: a floor, two walls, a block and a low roof.
_BOXES = [
    ((-13, -2), (13, 0)),
    ((-13, 0), (-11, 9)),
    ((11, 0), (13, 9)),
    ((3, 0), (5, 0.75)),
    ((-6, 2), (-3, 3)),
]
_GRID = ["#########", "#...#...#", "#.#.....#", "#.......#", "#...#.#.#", "#.#.....#", "#########"]
_GRID_START = (4, 3)

Box = tuple[list[float], list[float]]


@dataclass(frozen=True)
class Comparison:
    """The furthest that the game was from the scenario, in the scenario's units."""

    body: float
    camera: float | None
    tolerance: float
    unit: str

    @property
    def agrees(self) -> bool:
        return max(self.body, self.camera or 0) <= self.tolerance


def course(subject: Subject) -> tuple[list[Box], list[float]]:
    """Its boxes, and where the actor starts."""
    if subject.mover == "grid":
        return _grid_course(subject)
    # Whole pixels, for a body that moves by them.
    grain = (
        subject.setting("pixel_size", 1) if subject.mover == "pixel" else subject.shape.size[1] / 64
    )

    def length(heights: float) -> float:
        return round(heights * subject.shape.size[1] / grain) * grain

    boxes = [([*map(length, low)], [*map(length, high)]) for low, high in _BOXES]
    if subject.dims == 3:
        boxes = [([*low, length(-13)], [*high, length(13)]) for low, high in boxes]
        boxes += [(low[::-1], high[::-1]) for low, high in boxes[1:3]]
    # The `unreal` mover drops at once to a floor that is near.
    return boxes, [0, length(0.5 if subject.mover == "unreal" else 0.25), 0][: subject.dims]


def _grid_course(subject: Subject) -> tuple[list[Box], list[float]]:
    def corner(column: float, row: float, height: float) -> list[float]:
        x, across = column * subject.cell_size, (len(_GRID) - row) * subject.cell_size
        return [x, across] if subject.dims == 2 else [x, height * subject.cell_size, across]

    walls = [(x, y) for y, row in enumerate(_GRID) for x, cell in enumerate(row) if cell == "#"]
    boxes = [(corner(x, y + 1, 0), corner(x + 1, y, 1)) for x, y in walls]
    return boxes, corner(_GRID_START[0] + 0.5, _GRID_START[1] + 0.5, 0)


def _play(engine: Engine, sizes: Mapping[str, int], seed: int) -> list[dict[str, Any]]:
    """Changes of the inputs that have those sizes, of which 0 is a button."""
    draw, hz = random.Random(seed), engine.subject.source["hz"]
    changes = []
    for name, size in sizes.items():
        frame, is_down = 0, False
        while (frame := frame + max(1, round(draw.uniform(0.05, 0.6) * hz))) < SECONDS * hz:
            is_down = not is_down
            tilt = [draw.choice((-1, 0, 1, 1)), draw.choice((-1, 0, 0, 1))]
            changes.append({"frame": frame, name: (is_down, tilt[0], tilt)[size]})
    return sorted(changes, key=lambda each: each["frame"])


def _in_game(engine: Engine, change: Mapping[str, Any]) -> dict[str, Any]:
    (name, value), pressed = next(each for each in change.items() if each[0] != "frame"), {}
    parts = value if isinstance(value, list) else [value]
    if isinstance(engine, Unity):
        pressed = dict(zip(engine.controls[name], parts, strict=True))
    elif isinstance(engine, Godot):
        ways = (
            parts
            if isinstance(value, bool)
            else [max(sign * each, 0) for each in parts for sign in (-1, 1)]
        )
        reserved = ("move", "mouse", "at", "frame", "set", "event")
        actions = (each + "_action" * (each in reserved) for each in engine.actions_of[name])
        pressed = dict(zip(actions, ways, strict=True))
    return {"frame": change["frame"], **pressed}


def _native(
    scenario: Scenario, engine: Engine, tags: set[str], boxes: list[Box], start: list[float]
) -> dict[str, Any]:
    source, whole = engine.subject.source, scenario.to_dict()
    actor = {
        key: value
        for key, value in whole["actors"][source["actor"]].items()
        if key not in ("cell", "recorded_input")
    }
    far = {"box": {"min": [1e6] * len(start), "max": [1e6 + 1] * len(start)}}
    world: dict[str, Any] = {"solids": [{"box": {"min": low, "max": high}} for low, high in boxes]}
    if engine.subject.mover == "grid":
        world = {"grid": {"rows": _GRID, "cell_size": engine.subject.cell_size}}
    world["triggers"] = dict.fromkeys(tags, far)
    kept = {key: whole[key] for key in ("params", "unit") if key in whole}
    document = kept | {
        "dims": len(start),
        "world": world,
        "actors": {source["actor"]: actor | {"position": start}},
    }
    document["clock"] = {"hz": source["hz"], "seconds": SECONDS, "dt": engine.subject.dt}
    if camera := source["camera"]:
        own = {
            **whole["cameras"][camera["name"]],
            "follow": source["actor"],
            "shake": None,
            "cut_on_teleport": False,
        }
        if bounds := camera["bounds"]:
            corners = {
                key: np.clip(bounds[key][: len(start)], -1e9, 1e9).tolist()
                for key in ("min", "max")
            }
            own["bounds"] = bounds | corners
        document["cameras"] = {camera["name"]: own}
    return document


def compare(
    scenario: Scenario,
    engine: Engine,
    project: Mapping[str, str],
    tags: set[str],
    sizes: Mapping[str, int],
) -> Comparison:
    """`project` is the text of each of a game's files, by its path."""
    subject, source = engine.subject, engine.subject.source
    boxes, start = course(subject)
    native = _native(scenario, engine, tags, boxes, start)
    lift = np.array([0, engine.shape.lift, 0][: subject.dims])
    scaled = [
        {
            "box": {
                "min": [each * subject.scale for each in low],
                "max": [each * subject.scale for each in high],
            }
        }
        for low, high in boxes
    ]
    gaps: dict[str, float] = {}
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
        warnings.simplefilter("ignore", ScenarioWarning)
        for path, text in project.items():
            Path(folder, path).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, path).write_text(text, encoding="utf-8")
        hero = {"node": subject.class_name, "position": ((start + lift) * subject.scale).tolist()}
        game = load(
            {
                "game": {engine.title.lower(): folder, "arena": True},
                "clock": {"hz": source["hz"], "fixed_hz": source["hz"], "frames": 0},
                "world": {"solids": scaled},
                "actors": {"hero": hero},
            }
        )
        for seed in range(RUNS):
            changes = _play(engine, sizes, seed)
            native["actors"][source["actor"]]["input"] = changes
            ours = load(native, folder=scenario.path.parent if scenario.path else "").run().trace
            pressed = [_in_game(engine, each) for each in changes]
            theirs = game.run(
                {"actors.hero.input": pressed, "clock.frames": len(ours["time"]) - 1}
            ).trace
            pairs = {
                "body": (ours[f"{source['actor']}.pos"], theirs["hero.pos"] / subject.scale - lift)
            }
            if source["camera"] and source["camera"]["look_ahead"] != "midpoint":
                pairs["camera"] = (
                    ours[f"{source['camera']['name']}.pos"],
                    theirs["camera.pos"] / subject.scale,
                )
            for name, (expected, found) in pairs.items():
                gaps[name] = max(
                    gaps.get(name, 0), float(np.linalg.norm(expected - found, axis=1).max())
                )
    return Comparison(gaps["body"], gaps.get("camera"), _TOLERANCES[source["unit"]], source["unit"])
