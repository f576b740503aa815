"""The profile, tuning and guards on real Godot projects whose values are known."""

import json
import shutil

import pytest

import feelbench as fb
from godot_projects import EXAMPLE, SETTINGS, document, load, played, write_project

FRAME = 1 / 60
HEIGHT, APEX = "hero.profile.jump_height", "hero.profile.time_to_apex"

DASHER = """
extends CharacterBody2D
const SPEED = 200.0
const DASH_SPEED = 700.0
const DASH_COOLDOWN = 0.6
const WALL_SLIDE = 50.0
const LIVES = 3
@export var launch: int = 300
@export var gravity: int = 900
var air_jumps_left = 0
var since_dash = 9.0

func _physics_process(delta):
	velocity.x = Input.get_axis("left", "right") * SPEED
	velocity.y += gravity * delta
	since_dash += delta
	if Input.is_action_just_pressed("dash") and since_dash > DASH_COOLDOWN:
		since_dash = 0.0
	if since_dash < 0.1:
		velocity.x = DASH_SPEED
	if is_on_floor():
		air_jumps_left = 1
	if is_on_wall():
		velocity.y = minf(velocity.y, WALL_SLIDE)
	if Input.is_action_just_pressed("Jump") and (is_on_floor() or air_jumps_left > 0):
		air_jumps_left -= 0 if is_on_floor() else 1
		velocity.y = -launch
	if Input.is_action_just_pressed("menu"):
		get_tree().paused = LIVES > 0
	move_and_slide()
"""
WALKER = """
extends CharacterBody2D
func _physics_process(delta):
	var x = int(Input.is_key_pressed(KEY_D)) - int(Input.is_key_pressed(KEY_A))
	var y = int(Input.is_key_pressed(KEY_S)) - int(Input.is_key_pressed(KEY_W))
	velocity = velocity.move_toward(Vector2(x, y) * 120, 600 * delta)
	move_and_slide()
"""
TEMPLATE_3D = """
extends CharacterBody3D
func _physics_process(delta):
	velocity.y -= 9.8 * delta
	if Input.is_action_just_pressed("ui_accept") and is_on_floor():
		velocity.y = 4.5
	var way = Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down")
	velocity.x = way.x * 5
	velocity.z = way.y * 5
	move_and_slide()
"""
PUSHED_2D = """
extends RigidBody2D
func _physics_process(_delta):
	linear_velocity.x = Input.get_axis("left", "right") * 150
	if Input.is_action_just_pressed("Jump") and test_move(transform, Vector2.DOWN):
		apply_central_impulse(Vector2(0, -800))
"""
PUSHED_3D = """
extends RigidBody3D
func _physics_process(_delta):
	apply_central_force(Vector3(0, 0, -24) * Input.get_axis("ui_down", "ui_up"))
	apply_central_force(Vector3(0, 0, -8 * linear_velocity.z))
	if Input.is_action_just_pressed("Jump") and test_move(transform, Vector3.DOWN / 50):
		apply_central_impulse(Vector3(0, 10, 0))
"""
HELD_STILL = """
extends CharacterBody2D
func _physics_process(_delta):
	if Engine.get_physics_frames() > {}:
		position.x += 2 * Input.get_axis("left", "right")
"""
ON_SCREEN = """
extends Area2D
func _process(delta):
	position += Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down") * 400 * delta
	position = position.clamp(Vector2.ZERO, Vector2(480, 720))
"""
# Its camera would pass overhead, so that walking back soon turns into walking on.
FOLLOWED = """
extends CharacterBody3D
func _physics_process(delta):
	var way = Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down")
	if position.z > 1.5:
		way.y *= -1
	velocity = velocity.move_toward(Vector3(way.x, 0, way.y) * 6, 12 * delta)
	move_and_slide()
"""
# It sinks into the floor as it lands, and a held button both slows its fall and jumps again.
SINKER = """
extends CharacterBody2D
const BUFFER = 0
var pressed_ago = 99
func _physics_process(_delta):
	pressed_ago = 0 if Input.is_action_just_pressed("Jump") else pressed_ago + 1
	var held = Input.is_action_pressed("Jump")
	velocity.y += 10 if held or velocity.y < 0 else 30
	if is_on_floor() and (pressed_ago < BUFFER if BUFFER > 0 else held):
		velocity.y = -300
	var is_hard = velocity.y > 900
	move_and_slide()
	if is_hard and is_on_floor():
		position.y += 9
"""
SMOOTH = {
    "properties": """
        mass = 2.0
        lock_rotation = true
        can_sleep = false
        linear_damp_mode = 1
        physics_material_override = SubResource("smooth")
        """,
    "resources": '[sub_resource type="PhysicsMaterial" id="smooth"]\nfriction = 0.0',
}


def stepped_height(launch, gravity):
    """Of a jump whose first step has no gravity."""
    return sum(max(launch - gravity * step * FRAME, 0) for step in range(1000)) * FRAME


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    files = {
        **played("main", DASHER),
        **played("walker", WALKER),
        **played("on_screen", ON_SCREEN, body="Area2D"),
        **played("followed", FOLLOWED, body="CharacterBody3D"),
        **played("sinker", SINKER),
        **played("fade", HELD_STILL.format(50)),
        **played("cut_scene", HELD_STILL.format(420)),
        **played("template", TEMPLATE_3D, body="CharacterBody3D"),
        **played("pushed_2d", PUSHED_2D, body="RigidBody2D", **SMOOTH),
        **played("pushed_3d", PUSHED_3D, body="RigidBody3D", **SMOOTH),
    }
    actions = "".join(f'{name}={{"deadzone": 0.2, "events": []}}\n' for name in ("dash", "menu"))
    files["project.godot"] = SETTINGS.replace("jump", "Jump") + actions
    return write_project(tmp_path_factory.mktemp("game"), files)


def test_the_example_has_the_figures_of_its_values():
    profile = fb.profile(EXAMPLE)

    assert profile.controls == {"right": "move_right", "left": "move_left", "jump": "jump"}
    assert profile["top_speed"] == pytest.approx(180, rel=1e-4)
    assert profile["time_to_top_speed"] == pytest.approx(180 / 1200)
    assert profile["stopping_time"] == pytest.approx(180 / 1800)
    # Godot pushes a body out of the floor by up to its safe margin, 0.08 px.
    assert profile["jump_height"] == pytest.approx(stepped_height(420, 1200), abs=0.08)
    assert profile["time_to_apex"] == pytest.approx(420 / 1200)
    assert profile["short_hop_height"] == pytest.approx(7 + stepped_height(200, 1200), abs=0.08)
    assert profile["fall_speed"] == pytest.approx(600, rel=1e-3)
    assert profile["coyote_time"] == pytest.approx(0.1, abs=1.01 * FRAME)
    assert profile["jump_buffer"] == pytest.approx(0.1, abs=1.01 * FRAME)
    assert (profile["air_jumps"], profile["input_latency"]) == (0, 1)


def test_a_game_seen_from_above_that_reads_keys(project):
    profile = fb.profile(document(project, "walker"))
    moved = load(project, "walker", [{"frame": 0, "move": [-1, 1]}]).run().trace

    assert profile.controls == {"right": "KEY_D", "left": "KEY_A", "up": "KEY_W", "down": "KEY_S"}
    assert profile["top_speed"] == pytest.approx(120, rel=1e-4)
    assert profile["stopping_time"] == pytest.approx(120 / 600, abs=1.01 * FRAME)
    assert profile["jump_height"] is None
    assert moved["hero.vel"][-1] == pytest.approx([-120, 120])


def test_a_player_that_is_kept_on_the_screen_has_all_four_ways(project):
    profile = fb.profile(document(project, "on_screen"))

    assert profile.controls == {way: f"ui_{way}" for way in ("right", "left", "up", "down")}
    assert profile["top_speed"] == pytest.approx(400, rel=1e-4)


@pytest.mark.parametrize("scene", ["fade", "cut_scene"])
def test_the_trials_wait_until_the_player_is_free(project, scene):
    measures = load(project, scene, frames=0).run().measures
    assert measures["hero.profile.input_latency"] == 1
    assert measures["hero.profile.top_speed"] == pytest.approx(120, rel=1e-4)


def test_a_walk_that_the_camera_reverses_is_still_the_way_back(project):
    profile = fb.profile(document(project, "followed"))

    assert (profile.controls["back"], profile.controls["left"]) == ("ui_down", "ui_left")
    assert profile["turn_around_time"] == pytest.approx(6 / 12, abs=1.01 * FRAME)


@pytest.mark.parametrize("frames", [0, 16])
def test_a_buffer_is_timed_to_the_landing_and_a_rebound_is_none(project, frames):
    measures = load(project, "sinker", frames=0).run({"BUFFER": frames}).measures
    # The jump is made in the frame after the landing, which an earlier press can put off by one.
    assert round(measures["hero.profile.jump_buffer"] / FRAME) in {
        max(frames - n, 0) for n in (1, 2)
    }


def test_the_first_level_stands_in_for_a_menu(tmp_path, cli):
    scene = '[gd_scene format=3]\n[ext_resource type="Script" path="res://{}" id="1"]\n'
    scene += '[node name="Top" type="Node"]\nscript = ExtResource("1")'
    files = {
        **played("a_leftover", DASHER),
        **played("first", WALKER),
        "main.tscn": scene.format("menu.gd"),
        "menu.gd": 'extends Node\nfunc play(): get_tree().change_scene_to_file("res://first.tscn")',
    }
    done = cli("profile", write_project(tmp_path, files))

    assert "the main scene has no player, so res://first.tscn is played" in done.stderr
    assert "player: Player in res://first.tscn" in done.stdout
    # A menu that leads nowhere leaves two players to choose from.
    (tmp_path / "menu.gd").write_text("extends Node")
    assert "name another with --scene" in cli("run", tmp_path).stderr


def test_move_and_jump_press_the_controls_that_were_found(project):
    common = [{"frame": 5, "move": [0.6, 0.8]}, {"frame": 9, "jump": True}]
    own = [{"frame": 5, "ui_right": 0.6, "ui_up": 0.8}, {"frame": 9, "ui_accept": True}]
    path = load(project, "template", common).run().trace["hero.pos"]

    assert (path == load(project, "template", own).run().trace["hero.pos"]).all()
    assert (path[-1] > 0.5).all()
    with pytest.raises(fb.Error, match="no control that makes Player jump"):
        load(project, "walker", [{"frame": 0, "jump": True}])


@pytest.mark.parametrize(
    ("scene", "speed", "launch", "gravity"),
    [("template", 5, 4.5, 9.8), ("pushed_2d", 150, 400, 980), ("pushed_3d", 3, 5, 9.8)],
)
def test_bodies_of_each_kind(project, scene, speed, launch, gravity):
    measures = load(project, scene, frames=0).run().measures

    assert measures["hero.profile.top_speed"] == pytest.approx(speed, rel=2e-3)
    # Gravity acts before the first step or after it, which is half a step's rise either way.
    assert measures[HEIGHT] == pytest.approx(launch**2 / 2 / gravity, abs=0.6 * launch * FRAME)
    assert measures[APEX] == pytest.approx(launch / gravity, abs=1.01 * FRAME)


def test_tuning_a_game_takes_tens_of_runs_and_keeps_ints_whole(project):
    best = fb.tune(project, {HEIGHT: 96, APEX: 0.35})
    launch, gravity = best.params["launch"], best.params["gravity"]

    assert best.met
    assert len(best.params) == 2
    assert (launch % 1, gravity % 1) == (0, 0)
    assert stepped_height(launch, gravity) == pytest.approx(96, rel=0.002)
    assert launch / gravity == pytest.approx(0.35, abs=2 * FRAME)
    assert best.tried < 50


def test_init_guards_each_value_that_bears_on_motion(project, cli, tmp_path):
    game = shutil.copytree(project, tmp_path / "game")
    made = json.loads(cli("init", game, "--json").stdout)

    assert (made["node"], made["params"]["SPEED"]) == ("Player", 200)
    assert {"SPEED", "DASH_SPEED", "DASH_COOLDOWN", "WALL_SLIDE", "launch"} <= made["felt"].keys()
    assert "LIVES" in made["unfelt"]
    assert "'with_menu' is left out" in made["notes"][0]
    assert (game / "feel/.gdignore").exists()
    assert "--force" in cli("init", game).stderr

    # The guards travel with the project, and the level is no part of them.
    game = game.rename(tmp_path / "moved")
    scene, script = game / "main.tscn", game / "main.gd"
    scene.write_text(scene.read_text().replace("Vector2(0, -10)", "Vector2(70, -50)"))
    assert cli("check", game / "feel").returncode == 0

    script.write_text(script.read_text().replace("COOLDOWN = 0.6", "COOLDOWN = 0.7"))
    assert cli("check", game / "feel/with_dash.json").returncode == 1
