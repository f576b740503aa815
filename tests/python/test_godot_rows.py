"""A real Godot game as a source of rows. Expected values come from the scripts' own arithmetic."""

import json

import numpy as np
import pytest
from pytest import approx

import feelbench as fb
from godot_projects import EXAMPLE, load, played, rows, write_project

WALKER = """
    extends CharacterBody2D
    enum Mode { STILL, WALKING = 5 }
    const SPEED = 120.0
    var state := Mode.STILL
    var steps := 0
    var moving := false
    var mood := "calm"
    var aim := Vector2(3, 4)
    func _physics_process(_delta):
        velocity = Vector2(Input.get_axis("left", "right") * SPEED, 60)
        move_and_slide()
        steps += 1
        moving = velocity.x != 0
        mood = "busy" if moving else "calm"
        state = Mode.WALKING if moving else Mode.STILL
"""
LISTENER = """
    extends CharacterBody2D
    var in_process := 0
    var in_physics := 0
    var in_input := 0
    var in_unhandled := 0
    var key_held := false
    var right_held := false
    var clicked := false
    var stick := 0.0
    var turned := Vector2.ZERO
    var pointer := Vector2.ZERO
    var ticks := 0
    var drawn := 0
    var msec := 0
    func _process(_delta):
        drawn += 1
        in_process += int(Input.is_action_just_pressed("jump"))
    func _physics_process(_delta):
        ticks += 1
        msec = Time.get_ticks_msec()
        in_physics += int(Input.is_action_just_pressed("jump"))
        key_held = Input.is_key_pressed(KEY_D)
        right_held = Input.is_action_pressed("right")
        clicked = Input.is_mouse_button_pressed(MOUSE_BUTTON_LEFT)
        stick = Input.get_joy_axis(0, JOY_AXIS_LEFT_X)
        pointer = get_viewport().get_mouse_position()
    func _ready():
        Input.mouse_mode = Input.MOUSE_MODE_CAPTURED
    func _input(event):
        in_input += int(event.is_action_pressed("jump"))
        if event is InputEventMouseMotion and Input.mouse_mode == Input.MOUSE_MODE_CAPTURED:
            turned += event.relative
    func _unhandled_input(event):
        in_unhandled += int(event.is_action_pressed("jump"))
"""
FORWARD = """
    extends CharacterBody3D
    func _physics_process(_delta):
        velocity = Vector3(1, -1, -3) if Input.is_action_pressed("right") else Vector3.DOWN
        move_and_slide()
"""
KICKED = """
    extends RigidBody{0}D
    func _physics_process(_delta):
        if Input.is_action_just_pressed("jump"):
            apply_central_impulse(Vector{0}.UP * {1})
"""
UNDAMPED = "linear_damp_mode = 1\nlock_rotation = true\ncan_sleep = false"
DICE = """
    extends CharacterBody2D
    var rng := RandomNumberGenerator.new()
    var early := randf()
    var loose := 0.0
    var own := 0.0
    func _ready():
        randomize()
        rng.randomize()
    func _physics_process(_delta):
        loose = randf()
        own = rng.randf()
"""
SPAWNER = """
    extends CharacterBody2D
    var ticks := 0
    func _physics_process(_delta):
        ticks += 1
        if ticks == 3:
            var late = $"../Other".duplicate()
            late.collision_layer = 1
            late.position.x = 50
            add_sibling(late)
        velocity = Vector2(300, 60)
        move_and_slide()
"""
OTHER = """
    [node name="Other" type="CharacterBody2D" parent="."]
    position = Vector2(100, -10)
    [node name="Shape" type="CollisionShape2D" parent="Other"]
    shape = SubResource("body")
"""
STARTING = """
    extends CharacterBody2D
    var order := "ready"
    func _ready():
        (func(): order += " deferred").call_deferred()
    func _physics_process(_delta):
        order += " physics"
    func _process(_delta):
        order += " process"
"""
LATE = {
    "late.gd": """
        extends Node
        func _ready():
            await get_tree().create_timer(0.5).timeout
            add_child(load("res://main.tscn").instantiate())
    """,
    "late.tscn": """
        [gd_scene format=3]
        [ext_resource type="Script" path="res://late.gd" id="1"]
        [node name="Loader" type="Node"]
        script = ExtResource("1")
    """,
    "menu.tscn": '[gd_scene format=3]\n[node name="Menu" type="Control"]',
}
RIGHT = [{"frame": 5, "right": 1}]
JUMP = [{"frame": 10, "jump": True}]


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    camera_2d = '[node name="Camera" type="Camera2D" parent="Player"]\nzoom = Vector2(2, 2)'
    camera_3d = '[node name="Eye" type="Camera3D" parent="Player"]\nposition = Vector3(0, 1, 4)'
    files = {
        **played("main", WALKER, nodes=camera_2d),
        **played("listener", LISTENER),
        **played("forward", FORWARD, body="CharacterBody3D", nodes=camera_3d),
        **played("rigid2", KICKED.format(2, 300), body="RigidBody2D", properties=UNDAMPED),
        **played("rigid3", KICKED.format(3, 3), body="RigidBody3D", properties=UNDAMPED),
        **played("dice", DICE),
        **played("starting", STARTING),
        **LATE,
        **played("spawner", SPAWNER, nodes=OTHER),
    }
    return write_project(tmp_path_factory.mktemp("rows"), files)


def test_input_for_a_frame_moves_the_next_row(game):
    trace = rows(game, input=RIGHT)
    assert trace["hero.pos.x"] == approx(2 * np.maximum(np.arange(31) - 5, 0), abs=1e-3)
    assert trace["hero.vel.x"][[5, 6]] == approx([0, 120])
    assert trace["hero.pos.y"] == approx(0, abs=0.1)
    assert trace["hero.grounded"][1:].all()


def test_deferred_calls_wait_for_the_first_physics_step_as_at_a_true_start(game):
    order = rows(game, "starting")["hero.order"]
    assert list(order[:2]) == ["ready", "ready physics deferred process"]


def test_rows_begin_when_the_game_has_made_its_player(game):
    trace = rows(game, "late", RIGHT, hero={"node": None})
    assert list(trace["hero.steps"]) == list(range(31))
    assert trace["hero.pos.x"][-1] == approx(50, abs=1e-3)


def test_a_menu_is_answered_with_the_scenes_that_have_a_player(game):
    with pytest.raises(fb.Error, match=r"has no player.*res://main\.tscn"):
        load(game, "menu", hero={"node": None})


def test_a_leap_is_a_teleport_unless_the_players_velocity_made_it(tmp_path):
    script = """
        extends CharacterBody2D
        func _physics_process(_delta):
            position.x += 300 if Input.is_action_just_pressed("jump") else 0
            velocity.x = 900 if Input.is_action_just_pressed("left") else 0
            move_and_slide()
    """
    write_project(tmp_path, played("main", script))
    measures = {"leap": "highest(length(hero.motion), hero.teleported)"}
    measures |= {"step": "highest(length(hero.motion), not hero.teleported)"}
    run = load(tmp_path, input=[*JUMP, {"frame": 25, "left": 1}], measures=measures).run()
    assert run.measures["step"] == approx(900, rel=1e-3)
    assert run.measures["leap"] is not None


def test_an_action_has_a_strength(game):
    assert rows(game, input=[{"frame": 0, "left": 0.25}])["hero.vel.x"][-1] == approx(-30)


def test_the_players_own_values_are_channels(game):
    trace = rows(game, input=RIGHT)
    assert list(trace["hero.steps"]) == list(range(31))
    assert list(trace["hero.moving"][5:7]) == [0, 1]
    assert list(trace["hero.mood"][5:7]) == ["calm", "busy"]
    assert list(trace["hero.state"][5:7]) == ["STILL", "WALKING"]
    assert list(trace["hero.aim"][0]) == [3, 4]


def test_every_kind_of_callback_sees_a_press_once(game):
    trace = rows(game, "listener", JUMP)
    for name in ["in_process", "in_physics", "in_input", "in_unhandled"]:
        assert list(trace[f"hero.{name}"][[10, 11, 30]]) == [0, 1, 1], name


def test_keys_buttons_and_sticks_can_be_read_directly(game):
    held = {"frame": 3, "KEY_D": True, "MOUSE_BUTTON_LEFT": True, "JOY_AXIS_LEFT_X": -0.5}
    trace = rows(game, "listener", [held])
    for name, value in {"key_held": 1, "right_held": 1, "clicked": 1, "stick": -0.5}.items():
        assert list(trace[f"hero.{name}"][3:5]) == [0, value], name


def test_mouse_motion_holds_until_it_is_changed(game):
    moves = [{"frame": 2, "mouse_motion": [3, -1]}, {"frame": 12, "mouse_motion": [0, 0]}]
    assert rows(game, "listener", moves)["hero.turned"][-1] == approx([30, -10])


def test_the_mouse_is_a_place_in_the_view(game):
    pointer = rows(game, "listener", [{"frame": 2, "mouse": [0.5, 1]}])["hero.pointer"]
    assert pointer[2] == approx([576, 324])
    assert pointer[3] == approx([864, 0])


@pytest.mark.parametrize("hz", [30, 144])
def test_frames_may_come_at_another_rate_than_physics_steps(game, hz):
    trace = rows(game, "listener", frames=hz, clock={"hz": hz})
    assert trace["hero.drawn"][-1] == hz
    assert trace["hero.ticks"][-1] == approx(60, abs=1)


def test_the_wall_clock_follows_the_frames(game):
    msec = rows(game, "listener")["hero.msec"]
    assert msec[25] - msec[1] == 400


def test_godots_forward_is_ours(game):
    trace = rows(game, "forward", [{"frame": 0, "right": 1}])
    assert trace["hero.pos"][-1] == approx([0.5, 0, 1.5], abs=2e-3)


@pytest.mark.parametrize(("scene", "speed", "gravity"), [("rigid2", 300, 980), ("rigid3", 3, 9.8)])
def test_a_rigid_body_flies_as_physics_says(game, scene, speed, gravity):
    trace = rows(game, scene, JUMP, frames=70)
    # Gravity acts before each move, which takes half a step's rise from the parabola.
    height = speed**2 / (2 * gravity) - speed / 120
    assert trace["hero.pos.y"].max() - trace["hero.pos.y"][10] == approx(height, rel=0.01)
    assert list(trace["hero.grounded"][[9, 25, 70]]) == [1, 0, 1]


def test_random_numbers_follow_the_seed(game):
    def draws(seed):
        trace = rows(game, "dice", seed=seed)
        return np.array([trace[f"hero.{name}"][1:] for name in ["early", "loose", "own"]])

    first = draws(1)
    assert (draws(2) != first).all()
    assert (draws(1) == first).all()


def test_alone_takes_away_other_bodies_and_those_made_later(game):
    assert rows(game, "spawner")["hero.pos.x"][-1] == approx(30, abs=0.2)
    assert rows(game, "spawner", game={"alone": True})["hero.pos.x"][-1] == approx(150, abs=0.2)


def test_an_arena_stands_in_for_the_level(game):
    ledge = {"solids": [{"box": {"min": [-50, 480], "max": [20, 500]}}]}
    start = {"position": [0, 500]}
    trace = rows(game, input=RIGHT, frames=600, game={"arena": True}, world=ledge, hero=start)
    assert trace["hero.pos"][0] == approx([0, 500])
    assert list(trace["hero.grounded"][[15, 25]]) == [1, 0]
    assert trace["hero.pos.y"][-1] < -50


def test_the_games_camera_is_traced_and_measured(game):
    run = load(game, input=RIGHT).run()
    assert run.trace["camera.pos.x"] == approx(run.trace["hero.pos.x"], abs=1e-3)
    assert run.trace["camera.screen.y"][-1] == approx(-10 / (324 / 2), abs=1e-3)
    assert any(name.startswith("camera.") for name in run.measures)
    in_3d = rows(game, "forward", RIGHT)
    assert in_3d["camera.pos"][-1] - in_3d["hero.pos"][-1] == approx([0, 1.5, -4], abs=2e-3)


def test_our_cameras_and_replicas_follow_the_game(game):
    trace = rows(
        game,
        input=RIGHT,
        frames=120,
        cameras={"ours": {"follow": "hero", "size": [640, 360]}},
        links={"net": {"latency": 0.1}},
        replicas={"remote": {"of": "hero", "link": "net"}},
    )
    assert trace["ours.pos.x"][-1] == approx(trace["hero.pos.x"][-1], abs=30)
    assert 12 <= trace["hero.pos.x"][-1] - trace["remote.pos.x"][-1] < 40


def test_a_wrong_name_is_answered_with_the_right_ones(game):
    with pytest.raises(fb.Error, match="no input 'rigth'; it has right, left, jump"):
        load(game, input=[{"frame": 0, "rigth": 1}])
    with pytest.raises(fb.Error, match=r"no 2D or 3D node 'Plaeyr'.*'Player'"):
        load(game, hero={"node": "Plaeyr"})
    with pytest.raises(fb.Error, match=r"no scene 'res://mian.tscn'.*res://main.tscn"):
        load(game, "mian")


def test_a_projects_folder_stands_for_a_scenario(cli, game):
    done = cli("run", game, "--scene", "res://forward.tscn", "--json")
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["frames"] == 120
    assert "hero.steps" in fb.load(game).channels


def test_the_example_jumps_its_gap(cli):
    done = cli("run", EXAMPLE.parent / "godot_gap.json")
    assert done.returncode == 0, done.stdout + done.stderr
