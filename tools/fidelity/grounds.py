"""Random ground for a body that starts at the origin and heads along +x. Lengths are in metres."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from random import Random

Point = tuple[float, float, float]
WIDE = 12.0


@dataclass(frozen=True)
class Solid:
    """The hull of `points`, or a box if they are just its two corners."""

    points: tuple[Point, ...]
    one_way: bool = False
    velocity: Point | None = None


def box(left: float, bottom: float, right: float, top: float) -> Solid:
    return Solid(((left, bottom, -WIDE), (right, top, WIDE)))


def prism(*outline: tuple[float, float]) -> Solid:
    return Solid(tuple((x, y, z) for x, y in outline for z in (-WIDE, WIDE)))


def corners(solid: Solid) -> tuple[Point, ...]:
    if len(solid.points) > 2:
        return solid.points
    xs, ys, zs = zip(*solid.points, strict=True)
    return tuple((x, y, z) for x in xs for y in ys for z in zs)


FLOOR = box(-30, -2, 30, 0)


def flat(_random: Random) -> list[Solid]:
    return [FLOOR]


def walls(random: Random) -> list[Solid]:
    near, far = random.uniform(2, 6), random.uniform(2, 5)
    return [FLOOR, box(near, 0, near + 2, 6), box(-far - 2, 0, -far, 6)]


def ceiling(random: Random) -> list[Solid]:
    low = random.uniform(2.2, 3)
    return [FLOOR, box(random.uniform(1, 3), low, 12, low + 1)]


def sloping_ceiling(random: Random) -> list[Solid]:
    return [FLOOR, prism((1, random.uniform(3, 5)), (9, random.uniform(2.1, 2.6)), (9, 6), (1, 6))]


def ledge(random: Random) -> list[Solid]:
    drop = random.uniform(0.3, 3)
    return [box(-30, -1, random.uniform(1.5, 5), 0), box(-30, -drop - 2, 30, -drop)]


def _hill(random: Random, degrees: float) -> list[Solid]:
    foot, height = random.uniform(1.5, 3), random.uniform(0.8, 2.5)
    run = height / math.tan(math.radians(degrees))
    crest = foot + run + random.uniform(1, 2)
    return [FLOOR, prism((foot, 0), (foot + run, height), (crest, height), (crest + run, 0))]


def ramp(random: Random) -> list[Solid]:
    return _hill(random, random.uniform(8, 42))


def steep(random: Random) -> list[Solid]:
    return _hill(random, random.uniform(50, 75))


def valley(random: Random) -> list[Solid]:
    depth, middle = random.uniform(0.5, 2), random.uniform(4, 6)
    return [
        prism((-30, 0), (1.5, 0), (middle, -depth), (middle, -4), (-30, -4)),
        prism((middle, -depth), (middle + 3, 0), (30, 0), (30, -4), (middle, -4)),
    ]


def steps(random: Random) -> list[Solid]:
    rise, tread = random.uniform(0.08, 0.5), random.uniform(0.4, 1.5)
    return [FLOOR] + [box(2 + i * tread, i * rise, 14, (i + 1) * rise) for i in range(4)]


def tiles(random: Random) -> list[Solid]:
    size = random.choice([0.5, 1, 2])
    floor = [box(i * size, -size, (i + 1) * size, 0) for i in range(-12, 12)]
    return floor + [box(10 * size, i * size, 11 * size, (i + 1) * size) for i in range(6)]


def turned_wall(random: Random) -> list[Solid]:
    near, lean = random.uniform(2, 5), random.uniform(-1.2, 1.2)
    plan = [(near + lean * z + x, z) for x in (0, 2) for z in (-WIDE, WIDE)]
    return [FLOOR, Solid(tuple((x, y, z) for x, z in plan for y in (0.0, 6.0)))]


def one_way(random: Random) -> list[Solid]:
    heights = [random.uniform(0.5, 1.5), random.uniform(1.8, 3)]
    return [FLOOR] + [
        replace(box(random.uniform(-2, 2), y - 0.25, random.uniform(4, 9), y), one_way=True)
        for y in heights
    ]


def platform(random: Random) -> list[Solid]:
    velocity = (random.uniform(-2, 2), random.uniform(-0.5, 1), 0.0)
    return [box(-30, -5, 30, -3), replace(box(-3, -0.5, 4, 0), velocity=velocity)]


def pusher(random: Random) -> list[Solid]:
    near = random.uniform(2, 5)
    return [FLOOR, replace(box(near, 0.03, near + 2, 4), velocity=(-random.uniform(1, 3), 0, 0))]


Ground = Callable[[Random], list[Solid]]
FIXED: list[Ground] = [
    flat,
    walls,
    ceiling,
    sloping_ceiling,
    ledge,
    ramp,
    steep,
    valley,
    steps,
    tiles,
]
MOVING: list[Ground] = [platform, pusher]
