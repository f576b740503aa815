"""The game's level as a world, and its player's shapes as a body."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from feelbench.importing import outlines
from feelbench.importing.objects import Heap, Object
from feelbench.importing.outlines import Floats, Json, Shape, matrix_of, plain, turned
from feelbench.importing.routes import route_of
from feelbench.importing.terms import Gap
from feelbench.importing.values import Value, of_atom, of_members, of_numbers, of_python

MOST_TAGS = 60
CRUSHING = "being crushed by a moving solid is not translated"
DANGER = "untranslated_"
"""How the name of a `Danger`'s trigger starts."""
LATE = "late"
"""The tag of solids that the engine makes only after its first physics step, as for tiles."""


@dataclass
class Danger:
    """A region in which the twin's level is not the game's, from some time on."""

    trigger: str
    gap: Gap
    after: float = 0


@dataclass
class Part:
    """A node of the level that has solids or triggers."""

    node: Object
    name: str
    shapes: dict[Object, list[Json]] = field(default_factory=dict)
    """By the node that gives them."""


def _vector(numbers: Floats) -> Value:
    return of_numbers(f"Vector{len(numbers)}", numbers)


def _layers(bits: int) -> list[int]:
    return [bit + 1 for bit in range(32) if bits >> bit & 1]


class Level:
    def __init__(self, heap: Heap) -> None:
        self.heap = heap
        self.dims = heap.dims
        self.slack = 1e-3 if self.dims == 2 else 2e-5
        """Lengths that differ by less count as equal."""
        self.solids: list[Json] = []
        self.triggers: list[Json] = []
        self.solid_parts: list[Part] = []
        self.areas: list[Part] = []
        self.own_areas: list[Object] = []
        self.shapes: dict[Object, list[Object]] = {}
        """The collision nodes of each body and area."""
        self.dangers: list[Danger] = []
        self.refusals: list[Gap] = []
        """Each rules out a faithful twin."""
        self.body: Json = {}
        self.pose: Json = {}
        """The mover's settings for a 2D shape that is stretched or turned."""
        self.has_late_solids = False
        self._names: set[str] = set()
        anatomy: Any = heap.anatomy
        anatomy.update(
            slack=["float", self.slack], solids_move=False, crushing=CRUSHING, body_is_round=False
        )
        for node in heap.player.ancestors():
            node.given["_holds_player"], node.collides = of_python(True), True
        heap.player.given["_is_player"] = of_python(True)
        self.to_feet = np.array(anatomy["to_feet"][: self.dims], dtype=float)
        heap.player.given["_to_feet"] = _vector(self.to_feet)
        for collider in anatomy["own_shapes"].values():
            self._add_own(collider)
        for collider in sorted(anatomy["level"], key=lambda each: each["owner"] or 0):
            self._add(collider)
        heap.areas = areas = [part.node for part in self.areas]
        anatomy["areas_change_gravity"] = any(
            heap.plain(node, "gravity_space_override") for node in areas
        )

    def _refuse(self, node: Object, cause: str) -> None:
        self.refusals.append(Gap(self.heap.place_of(node), f"{self.heap.path_of(node)}: {cause}"))

    def _unique(self, node: Object) -> str:
        name = re.sub(r"[^\w/]", "_", self.heap.path_of(node))
        while name in self._names:
            name += "_"
        self._names.add(name)
        return name

    def _by_node(self, collider: Mapping[str, Any], owner: Object) -> dict[Object, list[Shape]]:
        found: dict[Object, list[Shape]] = {}
        for described in collider["shapes"]:
            index = described.get("node")
            shape = Shape(described, matrix_of(collider["place"]) @ matrix_of(described["place"]))
            if len(shape.own_points()):
                found.setdefault(owner if index is None else self.heap.objects[index], []).append(
                    shape
                )
        return found

    def _describe(self, node: Object, shapes: list[Shape], origin: Floats) -> None:
        """Tells the stand-in of a collision node."""
        own = np.concatenate([shape.own_points() for shape in shapes])
        centre, size = (own.min(axis=0) + own.max(axis=0)) / 2, np.ptp(own, axis=0)
        first = shapes[0]
        columns = first.basis / first.scale
        columns[np.abs(columns) < 1e-6] = 0
        mirrored = (own - centre) * ([-1, 1] if self.dims == 2 else [-1, 1, -1])
        is_symmetric = first.kind in ("box", "ball", "capsule", "cylinder") or (
            len(own) < 500
            and np.abs(mirrored[:, None] - (own - centre)).max(axis=2).min(axis=1).max()
            < 10 * self.slack
        )
        axes = [_vector(column) for column in columns.T]
        is_ball = first.kind == "ball"
        node.collides = self.heap.player is node.parent or not self.heap.is_a(
            node.parent or node, "Area"
        )
        node.given.update(
            _own_centre=_vector(np.where(np.abs(centre) < 1e-6, 0, centre)),
            _own_size=_vector(size),
            _is_symmetric=of_python(bool(is_symmetric)),
            _first_centre=_vector(first.basis @ centre + first.place[:-1, -1] - origin),
            _first_size=_vector(
                size * first.scale if is_ball else np.abs(columns) @ (size * first.scale)
            ),
            _first_columns=of_members("Basis", axes)
            if self.dims == 3
            else of_members("Transform2D", [*axes, _vector(np.zeros(2))]),
            _was_on=of_python(not first.described.get("disabled")),
        )

    def _note_shapes(self, owner: Object, collider: Mapping[str, Any]) -> dict[Object, list[Shape]]:
        found = self._by_node(collider, owner)
        origin = matrix_of(collider["place"])[:-1, -1]
        self.shapes[owner] = [node for node in found if node is not owner]
        for node in self.shapes[owner]:
            self._describe(node, found[node], origin)
        owner.given.update(
            _first_place=_vector(origin), _first_layer=of_python(int(collider["layers"]))
        )
        return found

    def _add_own(self, collider: Mapping[str, Any]) -> None:
        owner = self.heap.objects[collider["owner"]]
        found = self._note_shapes(owner, collider)
        if self.heap.is_a(owner, "Area"):
            self.own_areas.append(owner)
        if owner is self.heap.player:
            self._make_body(found, matrix_of(collider["place"])[:-1, -1])
        elif not self.heap.is_a(owner, "Area") and collider["layers"] & self.heap.plain(
            self.heap.player, "collision_mask", 0
        ):
            self._refuse(owner, "a body within the player is not translated")

    def _make_body(self, found: dict[Object, list[Shape]], origin: Floats) -> None:
        player = self.heap.player
        on = {node: shapes for node, shapes in found.items() if not shapes[0].described["disabled"]}
        used = on or dict(list(found.items())[:1])
        parts, offset, size = [], np.zeros(self.dims), np.ones(self.dims)
        for node, shapes in used.items():
            for shape in shapes:
                if shape.kind in ("ray", "boundary", "concave", "heights", "segment"):
                    self._refuse(node, "a body with this kind of shape is not translated")
                    continue
                low, high = shape.bounds()
                size = high - low
                offset = (
                    turned((low + high) / 2 - origin)
                    - np.eye(self.dims)[1] * size[1] / 2
                    - self.to_feet
                )
                offset[np.abs(offset) < self.slack] = 0
                parts.append(
                    {
                        **outlines.body_part(shape),
                        **({"offset": plain(offset)} if offset.any() else {}),
                    }
                )
        is_posable = self.dims == 2 and len(parts) == len(used) == 1
        if is_posable and (pose := outlines.pose_of(next(iter(used.values()))[0])):
            self.pose = pose
            parts[0].pop("convex")
            parts[0]["box"] = plain(size)
        if len(parts) > 8:
            self._refuse(player, "a body of more than 8 shapes is not translated")
        self.body = parts[0] if len(parts) == 1 else {"shapes": parts[:8]} if parts else {}
        if not on:
            self.body["collides"] = False
        if (mask := self.heap.plain(player, "collision_mask", 1)) != 1:
            self.body["collision_mask"] = _layers(mask)
        count = len(used) if len(parts) == len(used) else -1
        for node, shapes in found.items():
            fits = bool(parts) and outlines.body_part(shapes[0]).keys() <= parts[0].keys()
            has_sizes = shapes[0].kind in outlines.POSED and "convex" not in self.body
            is_as_drawn = node in used and np.allclose(
                shapes[0].basis / shapes[0].scale, np.eye(self.dims)
            )
            node.given["_can_pose"] = of_python(
                is_posable and len(shapes) == 1 and bool(has_sizes or is_as_drawn)
            )
            fits = fits and not self.pose
            node.given["_fits_body"] = of_python(
                fits and len(shapes) == 1 and ("convex" not in parts[0] or node in used)
            )
        anatomy: Any = self.heap.anatomy
        anatomy["body_is_round"] = "capsule" in self.body
        player.given.update(
            _shape_count=of_python(len(used)),
            _is_one_shape=of_python(count == 1),
            _body_offset=_vector(offset),
            _body_size=_vector(size),
        )

    def _is_disabled(self, node: Object) -> bool:
        modes = (self.heap.plain(each, "process_mode") for each in node.ancestors())
        return next((mode for mode in modes if mode), 0) in (2, 4)

    def _add(self, collider: Mapping[str, Any]) -> None:
        heap = self.heap
        owner = heap.scene if collider["owner"] is None else heap.objects[collider["owner"]]
        is_area = heap.is_a(owner, "Area") and "mode" not in collider
        is_mobile = (
            heap.is_a(owner, "CharacterBody")
            or heap.is_a(owner, "RigidBody")
            or collider.get("mode", 0) > 1
        )
        if not collider["matters"]:
            return
        if is_mobile or heap.is_a(owner, "PhysicalBone"):
            if not self._is_disabled(owner):
                self._refuse(
                    owner,
                    'a twin has no other moving bodies; "alone": true in `game` takes them away',
                )
            return
        if not is_area and not collider["layers"]:
            return
        is_node = "mode" not in collider
        found = self._note_shapes(owner, collider) if is_node else self._by_node(collider, owner)
        parts = self.areas if is_area else self.solid_parts
        if not parts or parts[-1].node is not owner:
            parts.append(Part(owner, self._unique(owner)))
        part = parts[-1]
        route = self._route(
            collider, part, [shape for shapes in found.values() for shape in shapes], is_area
        )
        for node, shapes in found.items():
            label = part.name if len(found) == 1 else self._unique(node)
            made = [
                {**outline, **route}
                for shape in shapes
                for outline in self._outlines(shape, part, is_area)
            ]
            for each in made:
                each["name"] = label if is_area else part.name
                if collider.get("is_late"):
                    each["tags"], self.has_late_solids = [LATE], True
                if not is_area and collider["layers"] != 1:
                    each["collision_layer"] = _layers(collider["layers"])
            if is_node and node is not owner:
                node.given["_label"] = of_atom(label if is_area else f"solid_{node.key}")
                if not made:
                    self.shapes[owner].remove(node)
            part.shapes.setdefault(node, []).extend(made)
        if not is_area:
            for node in owner.ancestors():
                node.collides = True
            self._check_surface(collider, part, found)

    def _outlines(self, shape: Shape, part: Part, is_area: bool) -> list[Json]:
        made = shape.outline() if shape.kind != "ray" else []
        if is_area:
            hollow = [each for each in made if "edge" in each or "mesh" in each]
            edges = [
                outlines.hull_of(
                    np.concatenate(
                        [np.array(each["edge"]) + shift for shift in ([0, 0], [0.01, 0], [0, 0.01])]
                    )
                )
                for each in hollow
                if "edge" in each
            ]
            if len(edges) < len(hollow):
                part.node.given["_is_vague"] = of_python(True)
                return [outlines.box_of(*map(turned, shape.bounds()))]
            return [each for each in made if each not in hollow] + [
                each for hull in edges for each in hull
            ]
        if "one_way" in shape.described:
            if shape.basis[1, 1] < 0.999 * shape.scale[1]:
                self._endanger(
                    part, [shape], "a one-way solid that does not face up is not translated"
                )
            made = [{**each, "one_way": True} for each in made]
        return made

    def _check_surface(
        self, collider: Mapping[str, Any], part: Part, found: dict[Object, list[Shape]]
    ) -> None:
        speeds = [
            self.heap.plain(part.node, f"constant_{kind}_velocity", 0)
            for kind in ("linear", "angular")
        ]
        if any(np.any(speed) for speed in speeds) or collider.get("conveys"):
            shapes = [shape for each in found.values() for shape in each]
            self._endanger(part, shapes, "a surface with a constant velocity is not translated")

    def _endanger(self, part: Part, shapes: list[Shape], cause: str, after: float = 0) -> None:
        points = turned(np.concatenate([np.array(shape.bounds()) for shape in shapes]))
        name, reach = f"{DANGER}{len(self.dangers) + 1}", 2 if self.dims == 2 else 0.1
        self.triggers.append(
            {
                "name": name,
                **outlines.box_of(points.min(axis=0) - reach, points.max(axis=0) + reach),
            }
        )
        self.dangers.append(
            Danger(name, Gap(self.heap.place_of(part.node), f"{part.name}: {cause}"), after)
        )

    def _route(
        self, collider: Mapping[str, Any], part: Part, shapes: list[Shape], is_area: bool
    ) -> Json:
        """How it moves by itself."""
        if not collider["path"] or not shapes:
            return {}
        first = matrix_of(collider.get("base", collider["place"]))
        places = np.tile(first, (self.heap.anatomy["watched"] + 1, 1, 1))
        frames = [frame for frame, *_ in collider["path"]]
        for (frame, *numbers), end in zip(collider["path"], [*frames[1:], None], strict=True):
            places[frame:end] = matrix_of(numbers)
        changes = places @ np.linalg.inv(first)
        corners = np.concatenate([shape.points() for shape in shapes])
        corners = corners[:: max(1, len(corners) // 300)]
        moved = corners @ changes[:, :-1, :-1].transpose(0, 2, 1) + changes[:, None, :-1, -1]
        offsets = turned(moved.mean(axis=1) - corners.mean(axis=0))
        is_round = all(shape.kind in ("ball", "cylinder", "capsule") for shape in shapes)
        spread = np.ptp(np.ptp(moved, axis=1), axis=0).max()
        turns = (
            spread > 0.02 * np.ptp(corners, axis=0).min()
            if is_round
            else np.ptp(moved - moved[:, :1], axis=0).max() > 10 * self.slack
        )
        if not turns and np.abs(offsets).max() < self.slack:
            return {}
        part.node.given["_has_route"] = of_python(True)
        route, lasts = route_of(offsets, self.heap.anatomy["hz"][1], 2 * self.slack)
        swept = [
            Shape(
                {"type": 4 if self.dims == 2 else 3, "data": list(np.ptp(moved, axis=(0, 1)) / 2)},
                np.eye(self.dims + 1),
            )
        ]
        swept[0].place[:-1, -1] = (moved.min(axis=(0, 1)) + moved.max(axis=(0, 1))) / 2
        if is_area:
            if turns or not lasts:
                part.node.given["_is_vague"] = of_python(True)
                for shape in shapes:
                    shape.described = {
                        **swept[0].described,
                        "disabled": shape.described["disabled"],
                    }
                    shape.place = swept[0].place
                return {}
            return route
        anatomy: Any = self.heap.anatomy
        anatomy["solids_move"] = True
        if turns:
            self._endanger(part, swept, "a solid that turns is not translated")
        elif not self.heap.is_a(part.node, "AnimatableBody") and collider.get("mode") != 1:
            self._endanger(
                part, swept, "a static body that moves is not translated; make it an AnimatableBody"
            )
        elif not lasts:
            self._endanger(
                part,
                swept,
                "its motion does not repeat, and is known only so far",
                route["times"][-1],
            )
        return route

    def number_solids(self) -> None:
        """Lists the solids and triggers. Scripts know a solid by its place in that list."""
        for part in self.solid_parts:
            first = len(self.solids) + 1
            self.solids += [solid for made in part.shapes.values() for solid in made]
            if len(self.solids) >= first:
                self.heap.owners.append((part.node, first, len(self.solids)))
        self.triggers += [
            each for part in self.areas for made in part.shapes.values() for each in made
        ]

    def finish(self, switched: set[str], asked: set[str]) -> None:
        """Given the tags that the script switches, and the triggers that it asks about."""
        ignored = []
        for part in (*self.solid_parts, *self.areas):
            for node, made in part.shapes.items():
                label = node.given.get("_label", of_atom(part.name)).atom
                is_off = node.given.get(
                    "_was_on", of_python(True)
                ).constant == 0 or self._is_disabled(part.node)
                for each in made:
                    if label in switched:
                        each["tags"] = [label]
                    elif is_off and label not in asked:
                        each["is_off"] = True
                ignored += [label] if is_off and label in switched else []
        for solid in self.solids:
            if solid.pop("is_off", False):
                solid["collision_layer"] = []
        self.triggers = [each for each in self.triggers if "is_off" not in each]
        if ignored:
            self.body["ignores"] = ignored
        if len(switched) > MOST_TAGS:
            self._refuse(
                self.heap.scene, f"more than {MOST_TAGS} solids that come and go are not translated"
            )
