"""The shapes that pictures draw. Points have three parts, also in 2D."""

from collections.abc import Sequence
from itertools import product
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats: TypeAlias = NDArray[np.float64]

UNIT_CUBE = np.array(list(product((-0.5, 0.5), repeat=3)))
UNIT_SQUARE = np.array([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)])


def in_3d(points: ArrayLike) -> Floats:
    array = np.asarray(points, dtype=float)
    return np.pad(array, [(0, 0)] * (array.ndim - 1) + [(0, 3 - array.shape[-1])])


def box_corners(low: ArrayLike, high: ArrayLike) -> Floats:
    """Four corners in 2D, and eight in 3D."""
    return in_3d(list(product(*zip(np.asarray(low), np.asarray(high), strict=True))))


def direction(facing: ArrayLike, dims: int) -> Floats:
    """Unit vectors for facings in degrees."""
    angle = np.radians(facing)
    parts = np.zeros((*np.shape(angle), 3))
    parts[..., 0], parts[..., dims - 1] = np.cos(angle), np.sin(angle)
    return parts


def turned_boxes(text: str, dims: int) -> list[Floats]:
    """The corners of each box in a text of a `hitboxes` or `hurtboxes` channel."""
    numbers = np.array(text.replace(":", " ").split(), dtype=float).reshape(-1, 2 * dims + 1)
    centres, sizes, facings = numbers[:, :dims], numbers[:, None, dims:-1], numbers[:, -1]
    forward, across = direction(facings, dims), direction(facings + 90, dims)
    up = np.broadcast_to((0, 1, 0), forward.shape)
    axes = np.stack([forward, across] if dims == 2 else [forward, up, across], axis=1)
    corners = UNIT_SQUARE if dims == 2 else UNIT_CUBE
    return list(in_3d(centres)[:, None] + corners * sizes @ axes)


def body_points(size: Floats, rounded: bool, dims: int) -> Floats:
    """Points whose hull is a box or an upright capsule, standing at the origin."""
    if not rounded:
        half = size[:dims] / 2
        return box_corners(-half, half) + in_3d([0, size[1] / 2])
    radius = size[0] / 2
    around = direction(np.arange(0, 360, 30 if dims == 3 else 180), 3)
    rings = [
        radius * np.cos(tilt) * around + (0, centre + side * radius * np.sin(tilt), 0)
        for side, centre in ((-1, radius), (1, size[1] - radius))
        for tilt in np.radians([0, 22.5, 45, 67.5, 90])
    ]
    return np.unique(np.concatenate(rings).round(9), axis=0)


def hull(points: Floats) -> Floats:
    """The convex outline of some points on a plane, by Andrew's monotone chain."""

    def chain(ordered: Sequence[tuple[float, float]]) -> list[tuple[float, float]]:
        kept: list[tuple[float, float]] = []
        for x, y in ordered:
            while len(kept) > 1:
                (ax, ay), (bx, by) = kept[-2:]
                if (bx - ax) * (y - ay) > (by - ay) * (x - ax):
                    break
                kept.pop()
            kept.append((x, y))
        return kept[:-1]

    ordered = sorted({(x, y) for x, y in points.tolist()})
    return np.array(chain(ordered) + chain(ordered[::-1]) or ordered).reshape(-1, 2)


def view_matrices(dims: int, tile: Sequence[float] = (2, 1)) -> dict[str, Floats]:
    """For each view, the two rows that take a point to the right and up on the page."""
    x, y, z = np.eye(3)
    away = z if dims == 3 else y
    height = y * 0.75**0.5 * (dims == 3)
    slanted = np.array([(x + away) / 2**0.5, (away - x) / 2**0.5 * tile[1] / tile[0] + height])
    views = {"side": np.array([x, y]), "top": np.array([x, away]), "isometric": slanted}
    return views | {"front": np.array([z, y])} if dims == 3 else views


def camera_axes(yaw: Floats, pitch: Floats, roll: Floats) -> Floats:
    """For each row, a camera's right, up and look vectors. Angles are Unity's."""
    forward, right = direction(90 - yaw, 3), direction(-yaw, 3)
    sky = np.array([0.0, 1.0, 0.0])
    down, tilt = np.radians(pitch)[:, None], np.radians(roll)[:, None]
    up = sky * np.cos(down) + forward * np.sin(down)
    look = forward * np.cos(down) - sky * np.sin(down)
    rolled = [right * np.cos(tilt) + up * np.sin(tilt), up * np.cos(tilt) - right * np.sin(tilt)]
    return np.stack([*rolled, look], axis=1)


def in_front(points: Floats, near: float) -> Floats:
    """Points whose hull is that of `points`, less the part where z is below `near`."""
    front, behind = points[points[:, 2] >= near], points[points[:, 2] < near]
    start, span = front[:, None], behind[None] - front[:, None]
    cuts = start + span * (near - start[..., 2:]) / span[..., 2:]
    return np.concatenate([front, cuts.reshape(-1, 3)])
