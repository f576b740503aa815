"""Seeded random cases. Each is an ordinary scenario, which the recorders also read."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import Any

import grounds
import meshes
import rigid_cases
from grounds import Point, Solid

Json = dict[str, Any]
SECONDS = 3
PIXELS_PER_METRE = 32

# The recorders repeat these lines in their engines' languages.
GODOT_RULE = [
    "let rise = dot(vel, upward)",
    "let wish = (side * input.move.x + ahead * input.move.y) * speed",
    "let run = move_toward(vel - upward * rise, wish, acceleration * dt)",
    "if not grounded: rise -= gravity * dt",
    "if pressed(jump) and grounded: rise = jump_velocity",
    "vel = run + upward * rise",
]
PHYSX_RULE = [
    "if grounded and vel.y < 0: vel.y = -2",
    "if pressed(jump) and grounded: vel.y = jump_velocity",
    "vel = vec(input.move.x * speed, vel.y - gravity * dt, input.move.y * speed)",
]


@dataclass(frozen=True)
class Space:
    """Takes ground from metres with y up into a case's own unit, and turns it about z."""

    dims: int
    degrees: float = 0

    @property
    def metre(self) -> float:
        return PIXELS_PER_METRE if self.dims == 2 else 1

    def direction(self, point: Point) -> list[float]:
        cos, sin = (round(f(math.radians(self.degrees)), 15) for f in (math.cos, math.sin))
        x, y, z = point
        return [x * cos - y * sin, x * sin + y * cos, z][: self.dims]

    def point(self, point: Point) -> list[float]:
        return [round(part * self.metre, 4) for part in self.direction(point)]

    def solid(self, solid: Solid) -> Json:
        points = sorted({tuple(self.point(corner)) for corner in grounds.corners(solid)})
        made: Json = {"convex": [list(point) for point in points]}
        if len(solid.points) == 2 and self.degrees % 90 == 0:
            made = {"box": {"min": list(points[0]), "max": list(points[-1])}}
        if solid.one_way:
            made["one_way"] = True
        if solid.velocity:
            made["velocity"] = self.point(solid.velocity)
        return made


def _timeline(random: Random, hz: int, dims: int) -> list[Json]:
    entries: list[Json] = []
    time = random.uniform(0.2, 0.4)
    while time < SECONDS:
        heading = random.uniform(-0.9, 0.9) if dims == 3 else 0
        push = random.choices([1, -1, 0], [6, 1, 1])[0]
        move = [round(push * math.cos(heading), 4), round(push * math.sin(heading), 4)]
        frame = round(time * hz)
        entries.append({"frame": frame, "move": move})
        if random.random() < 0.45:
            entries += [{"frame": frame + 2, "jump": True}, {"frame": frame + 4, "jump": False}]
        time += random.uniform(0.25, 0.7)
    return entries


def _case(random: Random, space: Space, kinds: list[grounds.Ground], boxes: bool) -> Json:
    ground = random.choice(kinds)
    hz = random.choice([30, 60, 60, 60, 120, 144])
    radius, height = random.uniform(0.25, 0.5), random.uniform(1.1, 2)
    wide, tall = round(2 * radius * space.metre, 3), round(height * space.metre, 3)
    body: Json = {"capsule": {"radius": wide / 2, "height": tall}}
    if boxes and random.random() < 0.5:
        body = {"box": [wide, tall, wide][: space.dims]}
    # The body stays upright however the ground is turned.
    turn = math.radians(space.degrees)
    reach = height / 2 * abs(math.cos(turn)) + radius * abs(math.sin(turn))
    position = space.point((0, reach + random.uniform(0.1, 0.2), 0))
    position[1] = round(position[1] - tall / 2, 4)
    gravity = random.uniform(9, 40)
    params = {
        "speed": random.uniform(3, 9),
        "gravity": gravity,
        "jump_velocity": math.sqrt(2 * gravity * random.uniform(0.7, 2.5)),
    }
    return {
        "description": ground.__name__,
        "dims": space.dims,
        "unit": "px" if space.dims == 2 else "m",
        "clock": {"hz": hz, "frames": SECONDS * hz},
        "params": {name: round(value * space.metre, 3) for name, value in params.items()},
        "world": {"solids": [space.solid(solid) for solid in ground(random)]},
        "actors": {
            "hero": {"position": position, "body": body, "input": _timeline(random, hz, space.dims)}
        },
    }


def _godot_setting(random: Random, space: Space) -> Json:
    settings: Json = {
        "floor_snap_length": round(random.uniform(0, 0.4) * space.metre, 3),
        "floor_max_angle": random.choice([30, 60]),
        "max_slides": random.choice([2, 3, 8]),
        "floor_stop_on_slope": False,
        "floor_block_on_wall": False,
        "floor_constant_speed": True,
        "slide_on_ceiling": False,
    }
    return dict([random.choice(list(settings.items()))])


def godot(random: Random, dims: int, degrees: float = 0, jolt: bool = False) -> Json:
    """The ground and the up direction are turned by `degrees`."""
    space = Space(dims, degrees)
    own = [grounds.turned_wall] if dims == 3 else [] if degrees else [grounds.one_way]
    case = _case(random, space, grounds.FIXED + grounds.MOVING + own, boxes=True)
    case["params"]["acceleration"] = random.choice([20, 60, 10_000]) * space.metre
    hero = case["actors"]["hero"]
    hero["mover"] = {"model": "godot"}
    if degrees:
        hero["mover"]["up_direction"] = space.direction((0, 1, 0))
    if random.random() < 0.2:
        hero["mover"] |= _godot_setting(random, space)
    if jolt:
        hero["mover"]["physics_engine"] = "jolt"
    axes = {"side": (1, 0, 0), "upward": (0, 1, 0), "ahead": (0, 0, 1)}
    hero["vars"] = {name: space.direction(axis) for name, axis in axes.items()}
    hero["machine"] = {"update": GODOT_RULE}
    return case


def turned(random: Random, dims: int) -> Json:
    return godot(random, dims, random.choice([90, 180, 270]))


def tilted(random: Random, dims: int) -> Json:
    return godot(random, dims, random.uniform(0, 360))


def physx(random: Random) -> Json:
    case = _case(random, Space(3), [*grounds.FIXED, grounds.turned_wall], boxes=False)
    mover = {"slope_limit": 45, "step_offset": 0.3, "skin_width": 0.08, "min_move_distance": 0.001}
    if random.random() < 0.4:
        mover["slope_limit"] = random.choice([30, 45, 60])
        mover["step_offset"] = round(random.uniform(0.1, 0.5), 3)
        mover["skin_width"] = round(random.uniform(0.01, 0.09), 3)
    case["actors"]["hero"] |= {
        "mover": {"model": "unity"} | mover,
        "machine": {"update": PHYSX_RULE},
    }
    return case


@dataclass(frozen=True)
class Family:
    engine: str
    make: Callable[[Random], Json]
    tolerance: float
    """In the cases' unit, as is `nudge`: how far a start is moved to see if the engine repeats."""
    nudge: float


FAMILIES = {
    "godot_2d": Family("godot", lambda random: godot(random, 2), 0.25, 0.002),
    "godot_2d_turned": Family("godot", lambda random: turned(random, 2), 0.25, 0.002),
    "godot_2d_tilted": Family("godot", lambda random: tilted(random, 2), 0.25, 0.002),
    "godot_3d": Family("godot", lambda random: godot(random, 3), 0.01, 2e-5),
    "godot_3d_turned": Family("godot", lambda random: turned(random, 3), 0.01, 2e-5),
    "godot_3d_tilted": Family("godot", lambda random: tilted(random, 3), 0.01, 2e-5),
    "jolt": Family("jolt", lambda random: godot(random, 3, jolt=True), 0.01, 2e-5),
    "jolt_unset": Family("jolt", lambda random: godot(random, 3), 0.01, 2e-5),
    "godot_mesh": Family(
        "godot", lambda random: meshes.on_mesh(random, godot(random, 3)), 0.02, 2e-5
    ),
    "jolt_mesh": Family(
        "jolt", lambda random: meshes.on_mesh(random, godot(random, 3, jolt=True)), 0.02, 2e-5
    ),
    "physx_mesh": Family(
        "physx", lambda random: meshes.on_mesh(random, physx(random)), 0.001, 2e-5
    ),
    "physx": Family("physx", physx, 0.001, 2e-5),
    "rigid_3d": Family("physx_rigid", rigid_cases.on_solids, 0.002, 2e-5),
    "rigid_3d_tiles": Family("physx_rigid", rigid_cases.on_tiles, 0.002, 2e-5),
    "rigid_3d_mesh": Family("physx_rigid", rigid_cases.on_mesh, 0.002, 2e-5),
}
