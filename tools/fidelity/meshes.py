"""Random meshes for a body that starts at the origin and heads along +x. Lengths are in metres."""

import math
from collections.abc import Callable, Sequence
from random import Random
from typing import Any

from grounds import WIDE, Point

Json = dict[str, Any]
Line = Sequence[Point]
FLOOR: Json = {"box": {"min": [-30, -2, -30], "max": [30, 0, 30]}}


def _sheet(lines: Sequence[Line]) -> Json:
    """Joins each line to the next. It faces up if they run along +z and follow on along +x."""
    width = len(lines[0])
    vertices = [[round(part, 3) for part in point] for line in lines for point in line]
    firsts = [first for first in range(len(vertices) - width) if (first + 1) % width]
    halves = [(0, 1, width), (width, 1, width + 1)]
    triangles = [[first + step for step in half] for first in firsts for half in halves]
    return {"mesh": {"vertices": vertices, "triangles": triangles}}


def _terrain(random: Random, height: Callable[[float, float], float]) -> list[Json]:
    """Sunk so that nothing under the body is above its feet."""
    cell = random.uniform(0.7, 2)
    left, near = (-WIDE - random.uniform(0, cell) for _ in "xz")
    xs = [left + i * cell for i in range(int(3 * WIDE / cell))]
    zs = [near + i * cell for i in range(int(2 * WIDE / cell) + 2)]
    top = max(height(x, z) for x in xs for z in zs if max(abs(x), abs(z)) < cell + 0.5)
    return [_sheet([[(x, height(x, z) - top, z) for z in zs] for x in xs])]


def _wall(plan: Sequence[tuple[float, float]]) -> list[Json]:
    """It faces -x where the plan runs along +z."""
    return [FLOOR, _sheet([[(x, y, z) for x, z in plan] for y in (-0.5, 5)])]


def flat(random: Random) -> list[Json]:
    return _terrain(random, lambda _x, _z: 0)


def hills(random: Random) -> list[Json]:
    tall, along, across = random.uniform(0.2, 0.9), random.uniform(0.4, 1), random.uniform(0.3, 0.8)
    phase = random.uniform(0, math.tau)
    return _terrain(random, lambda x, z: tall * math.sin(along * x + phase) * math.cos(across * z))


def valley(random: Random) -> list[Json]:
    slope, middle = random.uniform(0.15, 0.7), random.uniform(-1, 1)
    return _terrain(random, lambda _x, z: slope * abs(z - middle))


def ridge(random: Random) -> list[Json]:
    slope, tall, turn = random.uniform(0.2, 1.6), random.uniform(0.8, 2), random.uniform(-0.5, 0.5)
    crest = 3 + tall / slope
    return _terrain(random, lambda x, z: max(0, tall - slope * abs(x + turn * z - crest)))


def stairs(random: Random) -> list[Json]:
    rise, tread = random.uniform(0.08, 0.4), random.uniform(0.3, 1)
    profile = [(2 + i // 2 * tread, (i + 1) // 2 * rise) for i in range(15)]
    return [FLOOR, _sheet([[(x, y, -WIDE), (x, y, WIDE)] for x, y in profile])]


def curved_wall(random: Random) -> list[Json]:
    near, bow, pieces = random.uniform(3, 6), random.uniform(-0.1, 0.1), random.randint(8, 32)
    zs = [WIDE * (2 * i / pieces - 1) for i in range(pieces + 1)]
    return _wall([(near + bow * z * z, z) for z in zs])


def pillar(random: Random) -> list[Json]:
    radius, sides, aside = random.uniform(0.5, 2), random.randint(5, 24), random.uniform(-1, 1)
    turns = [math.tau * i / sides for i in range(sides + 1)]
    return _wall([(2 + radius * (1 - math.cos(t)), aside + radius * math.sin(t)) for t in turns])


KINDS = [flat, hills, valley, ridge, stairs, curved_wall, pillar]


def on_mesh(random: Random, case: Json) -> Json:
    """The 3D `case` with a mesh in place of its ground."""
    kind = random.choice(KINDS)
    return case | {"description": kind.__name__, "world": {"solids": kind(random)}}
