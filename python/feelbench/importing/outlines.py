"""The physics server's shapes, as feelbench's outlines."""

from __future__ import annotations

import base64
import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Json = dict[str, Any]

_KINDS = {
    2: ("boundary", "ray", "segment", "ball", "box", "capsule", "convex", "concave"),
    3: ("boundary", "ray", "ball", "box", "capsule", "cylinder", "convex", "concave", "heights"),
}
POSED = ("box", "ball", "capsule")
"""The kinds of 2D shape that the mover can stretch and turn."""
_MOST_HULL_POINTS = 256
_FAR = {2: 1e5, 3: 2e3}
"""How far an endless floor is taken to reach."""


def matrix_of(numbers: Sequence[float]) -> Floats:
    """A transform's columns and origin, as a square matrix."""
    dims = 2 if len(numbers) == 6 else 3
    made = np.eye(dims + 1)
    made[:dims] = np.reshape(numbers, (dims + 1, dims)).T
    return made


def turned(points: Floats) -> Floats:
    """From Godot's axes to feelbench's."""
    return points * ([1.0, -1.0] if points.shape[-1] == 2 else [1.0, 1.0, -1.0]) + 0.0


def plain(numbers: Any) -> Any:
    """With no more digits than 32 bits hold."""
    array = np.asarray(numbers, dtype=np.float32)
    short = [int(x) if x == int(x) else float(str(x)) for x in array.flat]
    return np.array(short, dtype=object).reshape(array.shape).tolist()


def _directions(dims: int, count: int) -> Floats:
    index = np.arange(count)
    if dims == 2:
        angle = index * math.tau / count
        return np.stack([np.cos(angle), np.sin(angle)], axis=1)
    height = 1 - 2 * (index + 0.5) / count
    angle, radius = index * math.pi * (3 - math.sqrt(5)), np.sqrt(1 - height**2)
    return np.concatenate(
        [
            np.eye(3),
            -np.eye(3),
            np.stack([radius * np.cos(angle), height, radius * np.sin(angle)], axis=1),
        ]
    )


@dataclass
class Shape:
    """One shape, where `place` puts it."""

    described: Mapping[str, Any]
    place: Floats

    @property
    def dims(self) -> int:
        return len(self.place) - 1

    @property
    def kind(self) -> str:
        return (*_KINDS[self.dims], "other", "other", "other")[min(self.described["type"], 10)]

    @property
    def basis(self) -> Floats:
        return self.place[:-1, :-1]

    @property
    def scale(self) -> Floats:
        return np.asarray(np.linalg.norm(self.basis, axis=0))

    def _numbers(self, key: str) -> Floats:
        return np.frombuffer(base64.b64decode(self.described[key]), np.float32).astype(float)

    def _round(self) -> tuple[float, float]:
        """Its radius and its whole height."""
        data = self.described.get("data")
        if data is None:
            return self.described["radius"], self.described["height"]
        return (data, 2 * data) if self.kind == "ball" else (min(data), max(data))

    def own_points(self) -> Floats:
        """Its corners or vertices. A round one has points all over it."""
        kind, dims, data = self.kind, self.dims, self.described.get("data")
        if kind == "box":
            return np.array(list(itertools.product(*((-half, half) for half in data or ()))))
        if kind in ("ball", "capsule", "cylinder"):
            radius, height = self._round()
            if kind == "cylinder":
                rim = _directions(2, 64) * radius
                return np.array([[x, y, z] for x, z in rim for y in (-height / 2, height / 2)])
            ball = _directions(dims, 128 if dims == 2 else 240) * radius
            ball[:, 1] += np.sign(ball[:, 1].round(9) + 1e-12) * (height / 2 - radius)
            sides = (
                ball[np.abs(np.abs(ball[:, 1]) - (height / 2 - radius)) < 1e-9] * [1, -1, 1][:dims]
            )
            return np.concatenate([ball, sides])
        if kind == "segment":
            return np.reshape(data or (), (2, 2)).astype(float)
        if kind == "heights":
            width, depth = self.described["width"], self.described["depth"]
            x, z = np.meshgrid(
                np.arange(width) - (width - 1) / 2, np.arange(depth) - (depth - 1) / 2
            )
            return np.stack([x.ravel(), self._numbers("heights"), z.ravel()], axis=1)
        if kind == "boundary":
            return (
                self._slab(np.array(data[0] if dims == 2 else data[:3]), data[-1])
                if data
                else np.zeros((0, dims))
            )
        if kind == "ray":
            return np.array([np.zeros(dims), np.eye(dims)[-1] * self.described["length"]])
        key = "faces" if "faces" in self.described else "data"
        return (
            self._numbers(key).reshape(-1, dims)
            if kind != "other" and self.described.get(key)
            else np.zeros((0, dims))
        )

    def _slab(self, normal: Floats, distance: float) -> Floats:
        far = _FAR[self.dims]
        across = np.linalg.svd(normal[None])[2][1:]
        signs = np.array(list(itertools.product((-far, far), repeat=self.dims - 1)))
        face = normal * distance + signs @ across
        return np.concatenate([face, face - normal * far / 10])

    def points(self) -> Floats:
        """In Godot's axes."""
        return np.asarray(self.own_points() @ self.basis.T + self.place[:-1, -1])

    def bounds(self) -> tuple[Floats, Floats]:
        points = self.points()
        return points.min(axis=0), points.max(axis=0)

    def is_true_round(self) -> bool:
        """Whether it is round, and not stretched."""
        scale = self.scale[::2] if self.kind == "cylinder" else self.scale
        return self.kind in ("ball", "capsule", "cylinder") and np.ptp(scale) < 1e-4 * scale[0]

    def is_upright(self) -> bool:
        return self.kind == "ball" or bool(abs(self.basis[1, 1]) > self.scale[1] * (1 - 1e-9))

    def outline(self) -> list[Json]:
        """As solids. There are none if it encloses nothing."""
        points = turned(self.points())
        if len(points) == 0:
            return []
        if self.is_true_round():
            return [self._round_outline()]
        if self.dims == 2 and self.kind in ("segment", "concave"):
            return [
                {"edge": plain(pair)}
                for pair in points.reshape(-1, 2, 2)
                if np.ptp(pair, axis=0).any()
            ]
        if self.kind in ("concave", "heights"):
            return self._mesh(points)
        return hull_of(points)

    def _round_outline(self) -> Json:
        radius, height = self._round()
        sizes = {
            "centre": plain(turned(self.place[:-1, -1])),
            "radius": plain(radius * self.scale[0]),
        }
        if self.kind == "ball":
            return {"circle" if self.dims == 2 else "sphere": sizes}
        least = 2 * sizes["radius"] if self.kind == "capsule" else 0
        made: Json = {self.kind: {**sizes, "height": max(plain(height * self.scale[1]), least)}}
        axis = turned(self.basis[:, 1] / self.scale[1])
        if self.dims == 2 and not self.is_upright():
            made["rotation"] = math.degrees(math.atan2(-axis[0], axis[1]))
        elif not self.is_upright():
            made["rotation"] = [
                math.degrees(math.acos(axis[1])),
                math.degrees(math.atan2(axis[0], axis[2])),
                0,
            ]
        return made

    def _mesh(self, points: Floats) -> list[Json]:
        if self.kind == "heights":
            width = self.described["width"]
            first = np.arange(len(points) - width).reshape(-1, width)[:, :-1].ravel()
            corners = np.stack(
                [first, first + 1, first + width, first + 1, first + width + 1, first + width],
                axis=1,
            )
            points = points[corners.ravel()]
        faces = points.reshape(-1, 3, 3)
        area = np.linalg.norm(
            np.cross(faces[:, 1] - faces[:, 0], faces[:, 2] - faces[:, 0]), axis=1
        )
        faces = faces[area > 1e-10]
        if len(faces) == 0:
            return []
        vertices, triangles = np.unique(
            faces.reshape(-1, 3).astype(np.float32), axis=0, return_inverse=True
        )
        mesh: Json = {"vertices": plain(vertices), "triangles": triangles.reshape(-1, 3).tolist()}
        if self.described.get("backface_collision"):
            mesh["two_sided"] = True
        return [{"mesh": mesh}]


def hull_of(points: Floats) -> list[Json]:
    dims = points.shape[1]
    points = np.unique(points.astype(np.float32), axis=0).astype(float)
    low, high = points.min(axis=0), points.max(axis=0)
    slack = 1e-6 * max(1.0, np.abs(points).max())
    at_corner = (np.minimum(points - low, high - points) < slack).all(axis=1)
    corners = {tuple(point > (low + high) / 2) for point in points[at_corner]}
    if len(corners) == 2**dims:
        return [box_of(low, high)]
    if np.linalg.matrix_rank(points - points[0], tol=slack) < dims:
        return [box_of(low, high)] if np.sum(high - low < slack) == 1 else []
    if len(points) > _MOST_HULL_POINTS:
        points = points[
            np.unique(np.argmax(points @ _directions(dims, _MOST_HULL_POINTS - 6).T, axis=0))
        ]
    return [{"convex": plain(points)}]


def box_of(a: Floats, b: Floats) -> Json:
    return {"box": {"min": plain(np.minimum(a, b)), "max": plain(np.maximum(a, b))}}


def pose_of(shape: Shape) -> Json:
    """The mover's settings for a 2D shape, if no plain body has that outline."""
    is_skewed = abs(shape.basis[:, 0] @ shape.basis[:, 1]) > 1e-5
    if shape.kind not in POSED or is_skewed or "convex" not in body_part(shape):
        return {}
    own = np.ptp(shape.own_points(), axis=0)
    width, height = plain(own * shape.scale)
    return {
        "shape_width": width,
        "shape_height": height,
        "cap_height": 0 if shape.kind == "box" else plain(own[0] / 2 * shape.scale[1]),
        "shape_angle": plain(math.degrees(math.atan2(*shape.basis[:, 1]))),
    }


def body_part(shape: Shape) -> Json:
    """Its outline as a part of an actor's body, which has no place of its own."""
    low, high = shape.bounds()
    size = high - low
    if shape.is_true_round() and shape.is_upright():
        radius = plain(size[0] / 2)
        sizes = {
            "radius": radius,
            "height": max(plain(size[1]), 0 if shape.kind == "cylinder" else 2 * radius),
        }
        return {"cylinder" if shape.kind == "cylinder" else "capsule": sizes}
    outline = hull_of(turned(shape.points() - (low + high) / 2))
    return outline[0] if outline and "convex" in outline[0] else {"box": plain(size)}
