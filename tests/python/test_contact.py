"""What the tools make of bodies of several shapes, layers, scripted moves and solid actors."""

import json

import pytest
from pytest import approx

import feelbench as fb
from feelbench.pictures.drawing import RunDrawing

FLOOR = {"box": {"min": [-4, -1], "max": [12, 0]}}
GODOT = {"model": "godot", "safe_margin": 0.001, "floor_snap_length": 0.1}
JUMPER = [
    "if pressed(jump) and grounded: vel.y = 8",
    "vel = vec(input.move.x * 4, vel.y - 20 * dt)",
    "move_and_slide()",
]
# The sum of a jump's steps, the first of which has gravity already.
JUMP_HEIGHT = 8 * 8 / (2 * 20) - 8 / 60 / 2


def scenario(solids, lines=JUMPER, hero=None, others=None, **keys):
    actor = {"body": {"box": [0.6, 1]}, "mover": GODOT, "machine": {"update": lines}}
    return {
        "dims": 2,
        "clock": {"seconds": 1},
        "world": {"solids": solids},
        "actors": {"hero": {**actor, **(hero or {})}, **(others or {})},
        **keys,
    }


@pytest.fixture
def ask(cli, tmp_path):
    """Runs a command on a dict scenario, and gives what it prints, as JSON."""

    def run(command, document, *words):
        path = tmp_path / "scenario.json"
        path.write_text(json.dumps(document))
        done = cli(command, path, *words)
        assert done.returncode < 2, done.stderr
        return json.loads(done.stdout)

    return run


@pytest.mark.parametrize("pushable", [True, False])
def test_reach_pushes_a_crate_under_a_shelf_that_is_too_high(ask, pushable):
    shelf = {"box": {"min": [6.5, 0], "max": [12, JUMP_HEIGHT + 0.5]}}
    machine = {"update": ["vel.y -= 20 * dt"]}
    crate = {"body": {"box": [1, 1]}, "mover": GODOT, "machine": machine, "position": [1, 0]}
    others = {"crate": {**crate, "solid": True, "pushable": pushable}}
    floor = {"box": {"min": [-1, -1], "max": [12, 0]}}
    document = scenario([floor, shelf], others=others)
    goal = "hero.grounded and hero.pos.x > 7"
    report = ask("reach", document, "--actor", "hero", "--goal", goal, "--hold", "8", "--json")
    assert report["ending"] == ("reached" if pushable else "exhausted")


def test_a_profile_stands_the_whole_body_on_a_floor_that_it_can_see(ask):
    shapes = [{"box": [0.6, 0.5]}, {"circle": {"radius": 0.3}, "offset": [0, -1]}]
    hero = {"position": [0, 1], "body": {"shapes": shapes, "collision_mask": [3]}}
    lines = [*JUMPER, "if is_named(slide_collision(0).collider, lava): vel.y = 0"]
    lava = {"name": "lava", "box": {"min": [20, 0], "max": [21, 1]}}
    report = ask(
        "profile", scenario([{**FLOOR, "collision_layer": 4}, lava], lines, hero), "--json"
    )
    assert report["body_height"] == approx(1.5)
    assert report["profile"]["jump_height"] == approx(JUMP_HEIGHT, abs=0.005)
    assert report["profile"]["top_speed"] == approx(4)


def test_audit_finds_a_move_that_lacks_dt(ask):
    def kinds(lines):
        document = scenario([FLOOR], lines, {"mover": {"model": "unity"}, "position": [0, 0.08]})
        return [finding["kind"] for finding in ask("audit", document, "--json")["findings"]]

    fall = "move(vec(0, -2 * dt))"
    assert kinds(["move(vec(dt, 0))", fall]) == []
    assert kinds(["move(vec(0.02, 0))", fall]) == ["frame_rate"]


def test_export_follows_values_into_moves_and_casts(ask):
    lines = [
        "move(vec(0, rise) * dt)",
        "move_and_collide(vec(0, -fall * dt))",
        "if overlap_capsule(pos, radius, height, mask).hit: vel.x = 0",
    ]
    params = {"rise": 3, "fall": 2, "radius": 0.5, "height": 2, "mask": 5}
    words = ["--format", "json", "--scale", "16", "--y", "down"]
    exported = ask("export", scenario([FLOOR], lines, params=params), *words)
    assert {name: exported[name] for name in params} == {
        "rise": -48,
        "fall": 32,
        "radius": 8,
        "height": 32,
        "mask": 5,
    }


def test_every_shape_of_an_actor_and_of_its_replica_is_drawn():
    shapes = [{"box": [1, 1]}, {"box": [3, 0.5], "offset": [1, 1]}]
    hero = {"body": {"shapes": shapes}}
    replicas = {"seen": {"of": "hero", "smoothing": {"model": "snap"}}}
    drawing = RunDrawing(fb.load(scenario([FLOOR], hero=hero, replicas=replicas)).run())
    assert [body.name for body in drawing.bodies] == ["hero", "seen"]
    for body in drawing.bodies:
        _, hat = drawing.shapes_of(body, -1)
        assert hat.shape.min(axis=0) == approx([-0.5, 1, 0])
        assert hat.shape.max(axis=0) == approx([2.5, 1.5, 0])
