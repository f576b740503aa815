"""Seeded random cases in 3D, in which a rigid body runs along +x, jumps and turns back."""

from random import Random
from typing import Any

Json = dict[str, Any]
WIDE = 30
WISH = "ground(input.move) * speed"
IMPULSE = "if pressed(jump): add_impulse(up * jump_impulse)"


def _draw(random: Random, low: float, high: float) -> float:
    return round(random.uniform(low, high), 3)


def _slab(left: float, bottom: float, right: float, top: float) -> Json:
    return {"box": {"min": [left, bottom, -WIDE], "max": [right, top, WIDE]}}


def _material(random: Random) -> Json:
    friction = random.choice([0.02, 0.6, 0.6, 1])
    return {"friction": friction, "bounciness": random.choice([0, 0, 0, 0.8])}


def _body(random: Random) -> Json:
    radius, height = _draw(random, 0.2, 0.5), _draw(random, 1.1, 1.9)
    kind = random.choice(["box", "sphere", "capsule"])
    if kind == "box":
        return {"box": [2 * radius, height, 2 * radius]}
    return {"capsule": {"radius": radius, "height": 2 * radius if kind == "sphere" else height}}


def _rule(random: Random, mass: float, fast: bool) -> tuple[Json, list[str]]:
    """The recorder tells the three rules apart by their parameters."""
    jump = _draw(random, 5, 13)
    kind = "velocity" if fast else random.choice(["velocity", "force", "translate"])
    if kind == "velocity":
        lines = [f"vel = {WISH} + vertical(vel)", "if pressed(jump): vel.y = jump_velocity"]
        return {"jump_velocity": jump}, lines
    params = {"jump_impulse": round(jump * mass, 3)}
    if kind == "translate":
        return params, [f"pos += {WISH} * dt", IMPULSE]
    params["gain"] = _draw(random, 5 * mass, 12 * mass)
    return params, [f"add_force(({WISH} - horizontal(vel)) * gain)", IMPULSE]


def _case(random: Random, ground: str, solids: list[Json], fast: bool = False) -> Json:
    hz, mass = random.choice([30, 50, 50, 60, 120]), _draw(random, 0.5, 3)
    params, update = _rule(random, mass, fast)
    params["speed"] = _draw(random, 0.8 * hz, hz) if fast else _draw(random, 3, 9)
    changes: list[tuple[float, float, Json]] = [
        (0.1, 0.5, {"move": [0.9, 0.05 if fast else _draw(random, -0.4, 0.4)]}),
        (0.8, 1.5, {"jump": True}),
        (1.8, 2.2, {"move": [0, 0] if fast else [-0.9, _draw(random, -0.4, 0.4)]}),
        (2.3, 2.8, {"move": [0, 0]}),
    ]
    hero = {
        "position": [0, _draw(random, 0.05, 1), 0],
        "body": _body(random),
        "mover": {
            "model": "rigid",
            # This build of PhysX cannot be given Unity's figures for these two.
            "position_iterations": 4,
            "contact_offset": 0.02,
            "mass": mass,
            "gravity_scale": _draw(random, 1, 3),
            "friction": random.choice([0, 0.2, 0.6, 0.6]),
            "linear_damping": random.choice([0, 0, 0.8, 3]),
            "continuous": fast or random.random() < 0.5,
        },
        "machine": {"update": update},
        "input": [{"frame": round(random.uniform(a, b) * hz)} | keys for a, b, keys in changes],
    }
    return {
        "description": ground,
        "dims": 3,
        "unit": "m",
        "clock": {"hz": hz, "frames": 3 * hz},
        "params": params,
        "world": {"solids": solids},
        "actors": {"hero": hero},
    }


def on_solids(random: Random) -> Json:
    near, size = _draw(random, 1.5, 4), _draw(random, 0.5, 2)
    material = _material(random)
    floor = _slab(-40, -1, 40, 0) | material
    wedge = [(near, 0), (near + 10, 0), (near + 10, 6 * size)]
    grounds = {
        "flat": [floor],
        "wall": [floor, _slab(near, 0, near + 5, 12)],
        "thin_wall": [floor, _slab(near, 0, near + 0.1, 12)],
        "ceiling": [floor, _slab(-10, 3 + size / 2, 2 * near, 6)],
        "ledge": [_slab(-40, -1, near, 0) | material, _slab(-40, -6, 40, -2 * size)],
        "ramp": [floor, {"convex": [[x, y, z] for x, y in wedge for z in (-WIDE, WIDE)]}],
        "platform": [floor | {"velocity": [near - 2.75, size - 1.25, 0.5]}],
    }
    name = random.choice(list(grounds))
    return _case(random, name, grounds[name], fast=name == "thin_wall")


def on_tiles(random: Random) -> Json:
    size = _draw(random, 0.5, 2)
    tiles = [_slab(i * size - 0.1, -1, (i + 1) * size - 0.1, 0) for i in range(-15, 30)]
    return _case(random, "tiles", tiles)


def on_mesh(random: Random) -> Json:
    """Strips of two triangles, side by side along x."""
    near, size = _draw(random, 1.5, 4), _draw(random, 0.5, 2)
    outlines = {
        "mesh_floor": [(i * size - 0.1, 0.0) for i in range(-20, 40)],
        "mesh_ramp": [(-40, 0), (near, 0), (near + 10, 3 * size), (40, 3 * size)],
    }
    name = random.choice(list(outlines))
    vertices = [[x, y, z] for x, y in outlines[name] for z in (-WIDE, WIDE)]
    firsts = range(0, len(vertices) - 2, 2)
    triangles = [each for i in firsts for each in ([i, i + 1, i + 2], [i + 1, i + 3, i + 2])]
    mesh = {"vertices": vertices, "triangles": triangles}
    return _case(random, name, [{"mesh": mesh} | _material(random)])
