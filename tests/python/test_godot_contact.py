"""Plays one script in real Godot and in a machine: shapes, layers, casts, moves, other bodies."""

import numpy as np
import pytest

import feelbench as fb
from godot_projects import level, rows, write_project

FRAMES = 120
TOLERANCE = 0.25  # px
FLOOR = {"box": {"min": [-4500, -20], "max": [4500, 0]}}
BOX = {"box": [20, 20]}
FALL = "vel.y -= 900 * dt"


def block(left, bottom, right, top, layer=1):
    return {"box": {"min": [left, bottom], "max": [right, top]}, "collision_layer": layer}


def scene_of(script, solids, resources="", nodes="", properties=""):
    for index, solid in enumerate(solids):
        (left, bottom), (right, top) = solid["box"]["min"], solid["box"]["max"]
        resources += (
            f'\n[sub_resource type="RectangleShape2D" id="s{index}"]'
            f"\nsize = Vector2({right - left}, {top - bottom})"
        )
        nodes += (
            f'\n[node name="S{index}" type="StaticBody2D" parent="."]'
            f"\nposition = Vector2({(left + right) / 2}, {-(bottom + top) / 2})"
            f"\ncollision_layer = {solid['collision_layer']}"
            f'\n[node name="Shape" type="CollisionShape2D" parent="S{index}"]'
            f'\nshape = SubResource("s{index}")'
        )
    return level(script, resources=resources, nodes=nodes, properties=properties)


def script_of(lines, variables=""):
    body = "".join(f"\t{line}\n" for line in ["tick += 1", "velocity.y += 900 * delta", *lines])
    head = f"extends CharacterBody2D\nvar tick := 0\n{variables}\n"
    return f"{head}func _physics_process(delta):\n{body}"


def actor_of(lines, **keys):
    machine = {"update": [FALL, *lines]}
    return {"body": BOX, "mover": {"model": "godot"}, "machine": machine, **keys}


def native(solids, **actors):
    world = {"solids": [FLOOR, *solids]}
    document = {"dims": 2, "unit": "px", "clock": {"frames": FRAMES}, "world": world}
    return fb.load({**document, "actors": actors}).run().trace


def assert_same(real, ours, *channels):
    for channel in ("pos.x", "pos.y", *channels):
        name = f"hero.{channel}"
        np.testing.assert_allclose(ours[name], real[name], atol=TOLERANCE, rtol=0, err_msg=name)


LEDGES = [block(40, 0, 45, 60, layer=2), block(80, 0, 100, 12), block(150, 14, 200, 40, layer=4)]
WALL = [block(60, 0, 80, 90), block(-60, 50, 60, 60)]


def other_body(x, size):
    """The keys of `scene_of` for a second character, with the script other.gd."""
    return {
        "resources": '[ext_resource type="Script" path="res://other.gd" id="other"]\n'
        f'[sub_resource type="RectangleShape2D" id="wide"]\nsize = Vector2({size[0]}, {size[1]})',
        "nodes": '[node name="Other" type="CharacterBody2D" parent="."]\n'
        f'position = Vector2({x}, {-size[1] / 2})\nscript = ExtResource("other")\n'
        '[node name="Shape" type="CollisionShape2D" parent="Other"]\nshape = SubResource("wide")',
    }


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    files = {
        "arm.gd": script_of(
            ["velocity.x = 120", "if tick == 40: velocity.y = -220", "move_and_slide()"]
        ),
        "arm.tscn": scene_of(
            "arm.gd",
            LEDGES,
            resources='[sub_resource type="CircleShape2D" id="fist"]\nradius = 4.0',
            nodes='[node name="Fist" type="CollisionShape2D" parent="Player"]\n'
            'position = Vector2(14, -8)\nshape = SubResource("fist")',
            properties="collision_mask = 5",
        ),
        "twice.gd": script_of(
            [
                "velocity.x = 50",
                "move_and_slide()",
                "halfway = position.x",
                "for i in get_slide_collision_count():",
                "\tvar met := get_slide_collision(i)",
                "\tif met.get_normal().x < -0.5: face = met.get_position().x",
                "if is_on_floor() and tick == 20: velocity.y = -250",
                "move_and_slide()",
            ],
            "var halfway := 0.0\nvar face := 0.0",
        ),
        "twice.tscn": scene_of("twice.gd", WALL),
        "ball.gd": script_of(
            [
                "if tick == 1: velocity = Vector2(170, -330)",
                "var met := move_and_collide(velocity * delta)",
                "if met: velocity = velocity.bounce(met.get_normal()); bounces += 1",
            ],
            "var bounces := 0",
        ),
        "ball.tscn": scene_of("ball.gd", WALL),
        "probe.gd": script_of(
            [
                "var query := PhysicsShapeQueryParameters2D.new()",
                "query.shape = CircleShape2D.new()",
                "query.shape.radius = 6",
                "query.transform = Transform2D(0, Vector2(0, -7 - tick * 0.4))",
                "query.motion = Vector2(160, 0)",
                "query.collision_mask = 5",
                "query.exclude = [get_rid()]",
                "var space := get_world_2d().direct_space_state",
                "free_for = space.cast_motion(query)[0] * 160",
                "blocked_at = space.cast_motion(query)[1] * 160",
                "query.motion = Vector2.ZERO",
                "query.transform = Transform2D(0, Vector2(70.5 + tick, -16))",
                "inside = space.intersect_shape(query).size()",
                "move_and_slide()",
            ],
            "var free_for := 0.0\nvar blocked_at := 0.0\nvar inside := 0",
        ),
        "probe.tscn": scene_of("probe.gd", LEDGES),
        "other.gd": script_of(
            ["velocity.x = 45 if 70 < tick and tick <= 100 else 0", "move_and_slide()"]
        ),
        "follow.gd": script_of(["velocity.x = 90", "move_and_slide()"]),
        "follow.tscn": scene_of("follow.gd", [], **other_body(60, (20, 20))),
        "ride.gd": script_of(
            [
                "velocity.x = 90 if tick < 35 else 0",
                "if tick == 3: velocity.y = -260",
                "move_and_slide()",
            ]
        ),
        # Godot wedges a character between the floor and a rider that is in its mask.
        "ride.tscn": scene_of(
            "ride.gd", [], properties="collision_layer = 2", **other_body(60, (60, 10))
        ),
    }
    files["main.tscn"] = files["arm.tscn"]
    return write_project(tmp_path_factory.mktemp("contact"), files)


def test_a_body_of_two_shapes_among_layers(project):
    shapes = [BOX, {"circle": {"radius": 4}, "offset": [14, 14]}]
    hero = actor_of(
        ["vel.x = 120", "if frame == 40: vel.y = 220"],
        body={"shapes": shapes, "collision_mask": [1, 3]},
    )
    real, ours = rows(project, "arm", frames=FRAMES), native(LEDGES, hero=hero)
    # The game's `pos` is under the middle of both shapes, or at least starts where it does.
    shift = real["hero.pos.x"][0]
    np.testing.assert_allclose(ours["hero.pos.x"], real["hero.pos.x"] - shift, atol=TOLERANCE)
    np.testing.assert_allclose(ours["hero.pos.y"], real["hero.pos.y"], atol=TOLERANCE)
    assert ours["hero.pos.x"][-1] == pytest.approx(150 - 18, abs=0.1)


def test_two_slides_a_step(project):
    lines = [
        "vel.x = 50",
        "move_and_slide()",
        "halfway = pos.x",
        "let met = slide_collision(0 if slide_collision(0).normal.x < -0.5 else 1)",
        "if met.normal.x < -0.5: face = met.point.x",
        "if grounded and frame == 20: vel.y = 250",
        "move_and_slide()",
    ]
    ours = native(WALL, hero=actor_of(lines, vars={"halfway": 0, "face": 0}))
    real = rows(project, "twice", frames=FRAMES)
    assert_same(real, ours, "halfway", "on_wall", "on_ceiling", "face")
    assert ours["hero.face"][-1] == pytest.approx(60)


def test_a_ball_that_bounces_by_move_and_collide(project):
    lines = [
        "if frame == 1: vel = vec(170, 330)",
        "let met = move_and_collide(vel * dt)",
        "if met.hit: vel -= 2 * dot(vel, met.normal) * met.normal; bounces += 1",
    ]
    ours = native(WALL, hero=actor_of(lines, vars={"bounces": 0}))
    assert_same(rows(project, "ball", frames=FRAMES), ours, "bounces")
    assert ours["hero.bounces"][-1] >= 4


def test_casts_and_overlaps(project):
    lines = [
        "free_for = circle_cast(vec(0, 7 + frame * 0.4), 6, vec(160, 0), 5).distance",
        "inside = overlap_circle(vec(70.5 + frame, 16), 6, 5).hit",
    ]
    ours = native(LEDGES, hero=actor_of(lines, vars={"free_for": 0, "inside": 0}))
    real = rows(project, "probe", frames=FRAMES)
    assert_same(real, ours, "inside")
    # Godot searches, and gives a distance at which the shape is free and one at which it is not.
    assert np.all(real["hero.free_for"] <= ours["hero.free_for"] + 1e-3)
    assert np.all(ours["hero.free_for"] <= real["hero.blocked_at"] + 1e-3)


@pytest.mark.parametrize(
    ("scene", "size", "lines"),
    [
        ("follow", [20, 20], ["vel.x = 90"]),
        ("ride", [60, 10], ["vel.x = 90 if frame < 35 else 0", "if frame == 3: vel.y = 260"]),
    ],
)
def test_one_character_blocks_and_carries_another(project, scene, size, lines):
    walk = ["vel.x = 45 if 70 < frame <= 100 else 0"]
    other = actor_of(walk, body={"box": size}, position=[60, 0], solid=True)
    ours = native([], hero=actor_of(lines, solid=True), other=other)
    assert_same(rows(project, scene, frames=FRAMES), ours)
    assert ours["hero.pos.x"][-1] - ours["hero.pos.x"][70] == pytest.approx(22.5, abs=0.2)
