"""Single frames as pixels, quickly enough to film an agent."""

from __future__ import annotations

import json
from typing import Any

import numpy as np
from numpy.typing import NDArray

from feelbench.errors import require
from feelbench.pictures.colours import ROLES, TERRAIN, nth_colour
from feelbench.pictures.drawing import SOLID_ROLES, Drawing, Floats, Geom

_SIZE = np.array([640, 360])
_BODIES_HIGH = 12
_SEE_THROUGH = {"trigger": "70", "hitbox": "90", "hurtbox": "50", "replica": "80"}


class FramePainter:
    """Paints frames of one level, in a window that follows an actor."""

    def __init__(self, drawn: str, actor: str) -> None:
        """`drawn` is the JSON of a drawing that has the level."""
        drawing = Drawing(json.loads(drawn))
        self._actor = actor
        self._dims = drawing.dims
        self._view = drawing.views["side" if drawing.dims == 2 else "isometric"]
        self._level = self._outlines([g for g in drawing.level if g.role in SOLID_ROLES])
        corners = [[flat.min(axis=0), flat.max(axis=0)] for _, flat in self._level]
        self._bounds = np.array(corners).reshape(-1, 2, 2)
        height = np.ptp(drawing.by_name[actor].shapes[0][:, 1])
        self._body = height or {"px": 16.0, "cm": 100.0}.get(drawing.unit, 1.0)
        self._scale = _SIZE[1] / (_BODIES_HIGH * self._body)

    def paint(self, drawn: str) -> NDArray[np.uint8]:
        """The first frame of a drawing, as rows of red, green and blue."""
        drawing = Drawing(json.loads(drawn))
        feet = drawing.by_name[self._actor].pos[0]
        (centre,) = self._view.project([feet + np.array([0, self._body / 2, 0])])
        image = require("PIL.Image", "rendering").new("RGB", tuple(_SIZE), TERRAIN["."])
        pen = require("PIL.ImageDraw", "rendering").Draw(image, "RGBA")
        reach = _SIZE / 2 / self._scale
        seen = (self._bounds[:, 0] <= centre + reach) & (self._bounds[:, 1] >= centre - reach)
        moving = drawing.geoms(0, *SOLID_ROLES)
        for geom, flat in [
            self._level[i] for i in np.flatnonzero(seen.all(axis=1))
        ] + self._outlines(moving):
            self._fill(pen, flat - centre, ROLES[geom.role], geom.role)
        for index, body in enumerate(drawing.bodies):
            for _, flat in self._outlines(drawing.shapes_of(body, 0)):
                self._fill(pen, flat - centre, nth_colour(index), body.role)
        for geom, flat in self._outlines(drawing.geoms(0, "hurtbox", "hitbox")):
            self._fill(pen, flat - centre, ROLES[geom.role], geom.role)
        return np.array(image)

    def _outlines(self, geoms: list[Geom]) -> list[tuple[Geom, Floats]]:
        """From the lowest up, so that in 3D a floor hides nothing."""
        ordered = sorted(geoms, key=lambda geom: geom.points[:, 1].max())
        return [(geom, flat) for geom in ordered if len(flat := self._view.outline(geom.points))]

    def _fill(self, pen: Any, flat: Floats, colour: str, role: str) -> None:
        pixels = flat * (self._scale, -self._scale) + _SIZE / 2
        if len(pixels) < 3:
            x, y = pixels.mean(axis=0)
            pen.ellipse([x - 5, y - 5, x + 5, y + 5], colour)
            return
        solid_in_3d = self._dims == 3 and role in SOLID_ROLES
        opacity = _SEE_THROUGH.get(role, "90" if solid_in_3d else "ff")
        pen.polygon(pixels.ravel().tolist(), colour + opacity, ROLES["marker"])
