"""What an agent can observe besides channels and expressions."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from feelbench.errors import Error

_MOST_RAYS = 1024


@dataclass(frozen=True)
class Rays:
    """For each ray from the actor, the distance to a solid as a share of `length`; 1 for none.

    `angles` is a number of rays all round, or their directions in degrees, measured as `facing`
    is. In 3D, `pitch` tilts them upwards. With `turn` they turn with the actor. They start at
    `height` above its feet: by default, at the middle of its body.
    """

    angles: int | Sequence[float] = 8
    length: float | None = None
    """By default 10 m, or 160 px."""
    pitch: float = 0
    turn: bool = False
    height: float | None = None

    def _sensors(self, scene: Mapping[str, Any]) -> list[dict[str, Any]]:
        count = self.angles if isinstance(self.angles, int) else len(self.angles)
        if not 1 <= count <= _MOST_RAYS:
            raise Error(f"the number of rays must be from 1 to {_MOST_RAYS}, but is {count}")
        usual = {"px": 160, "cm": 1000}.get(scene["unit"], 10)
        length = float(usual if self.length is None else self.length)
        if not 0 < length < math.inf:
            raise Error(f"a ray's length must be above 0, but is {length}")
        if self.pitch and scene["dims"] == 2:
            raise Error("a ray's pitch is for 3D scenarios, but dims is 2")
        evenly = [360 * index / count for index in range(count)]
        start = "body_middle()" if self.height is None else f"pos + up * {float(self.height)}"
        sensors = []
        for angle in evenly if isinstance(self.angles, int) else map(float, self.angles):
            way = f"direction({'facing + ' if self.turn else ''}{angle})"
            offset = (
                f"({way} * cos({float(self.pitch)}) + up * sin({float(self.pitch)})) * {length}"
            )
            value = f"raycast({start}, {offset}).distance / {length}"
            sensors.append({"name": f"ray[{angle:g}]", "value": value, "low": 0, "high": 1})
        return sensors


@dataclass(frozen=True)
class Tiles:
    """The cells around the actor's own, row by row from the top left: 1 where there is a solid,
    and 0.5 for a one-way one. With `of`, 1 where there is anything with that tag or name.

    A cell's `size` is that of the level's grid, or else 1 m or 16 px.
    """

    width: int = 7
    height: int = 7
    depth: int = 1
    """Along z, in 3D."""
    size: float | None = None
    of: str | None = None

    def _sensors(self, scene: Mapping[str, Any]) -> list[dict[str, Any]]:
        return [{"tiles": {key: value for key, value in vars(self).items() if value is not None}}]


Observed: TypeAlias = str | Rays | Tiles
"""A channel, an expression, or one of these."""


def sensors_of(
    observe: Observed | Sequence[Observed], scene: Mapping[str, Any]
) -> list[dict[str, Any]]:
    sensors: list[dict[str, Any]] = []
    for each in [observe] if isinstance(observe, str | Rays | Tiles) else observe:
        if not isinstance(each, str | Rays | Tiles):
            raise Error(f"cannot observe {each!r}: give a channel, an expression, Rays or Tiles")
        sensors += [{"value": each}] if isinstance(each, str) else each._sensors(scene)
    return sensors
