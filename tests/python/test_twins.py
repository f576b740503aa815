"""Twins of small Godot games: each is proved against the engine as it is made."""

import json
import shutil

import numpy as np
import pytest

import feelbench as fb
from godot_projects import EXAMPLE, SETTINGS, document, played, write_project

RUN_AND_JUMP = [
    {"frame": 3, "right": 1},
    {"frame": 10, "jump": 1},
    {"frame": 17, "jump": 0},
    {"frame": 70, "right": 0, "left": 1, "jump": 1},
    {"frame": 130, "left": 0, "jump": 0},
]
TEMPLATE = """
extends CharacterBody2D
const SPEED = 130.0
const JUMP_VELOCITY = -300.0
func _physics_process(delta):
	if not is_on_floor():
		velocity += get_gravity() * delta
	if Input.is_action_just_pressed("jump") and is_on_floor():
		velocity.y = JUMP_VELOCITY
	var direction := Input.get_axis("left", "right")
	velocity.x = direction * SPEED if direction else move_toward(velocity.x, 0, SPEED)
	move_and_slide()
"""
TEMPLATE_3D = """
extends CharacterBody3D
func _unhandled_input(event):
	if event is InputEventMouseMotion:
		rotate_y(-event.relative.x * 0.002)
func _physics_process(delta):
	if not is_on_floor():
		velocity += get_gravity() * delta
	if Input.is_action_just_pressed("jump") and is_on_floor():
		velocity.y = 4.5
	var direction := (basis * Vector3(Input.get_axis("left", "right"), 0, -0.5)).normalized()
	velocity.x = direction.x * 5
	velocity.z = direction.z * 5
	move_and_slide()
	var asked := PhysicsTestMotionParameters3D.new()
	asked.from = global_transform
	asked.motion = Vector3(0, -0.5, 0)
	var result := PhysicsTestMotionResult3D.new()
	if velocity.y < -1 and PhysicsServer3D.body_test_motion(get_rid(), asked, result):
		position += result.get_travel() / 2
	position.x += ($Arm/End.global_position - global_position).x / 100
	for index in get_slide_collision_count():
		if get_slide_collision(index).get_collider().is_in_group("spring"):
			velocity.y = 6
"""
CAPSULE_3D = '[sub_resource type="CapsuleShape3D" id="round"]'
ARM = """
[node name="Arm" type="SpringArm3D" parent="Player"]
position = Vector3(0, 1.5, 0)
[node name="End" type="Node3D" parent="Player/Arm"]
"""
WAITER = """
extends CharacterBody2D
signal landed(speed)
enum Mode { WALK, DASH = 4, STUNNED }
var state := Mode.WALK
var boost := 1.0
var recent: Array[float] = [0.0, 0.0, 0.0]
@onready var coyote: Timer = $Coyote
func _ready():
	landed.connect(func(speed): boost = 1.0 + int(speed) % 7 / 10.0)
func _unhandled_input(event):
	if event.is_action_pressed("left") and state == Mode.WALK:
		dash()
func dash():
	state = Mode.DASH
	await get_tree().create_timer(0.21).timeout
	state = Mode.STUNNED
	var tween := create_tween().set_trans(Tween.TRANS_SINE)
	await tween.tween_property(self, "boost", 0.3, 0.26).finished
	state = Mode.WALK
func _physics_process(delta):
	recent.pop_front()
	recent.append(Input.get_action_strength("right"))
	match state:
		Mode.DASH:
			velocity.x = -200
		Mode.WALK, Mode.STUNNED:
			var sum := 0.0
			for each in recent:
				sum += each
			velocity.x = lerpf(velocity.x, sum * 40 * boost, 0.2)
	if is_on_floor():
		$Coyote.start()
	if Input.is_action_just_pressed("jump") and not coyote.is_stopped():
		velocity.y = -250
	velocity.y += 900 * delta
	var was_flying := not is_on_floor()
	var fall := velocity.y
	move_and_slide()
	if was_flying and is_on_floor():
		landed.emit(fall)
	$Sprite.flip_h = velocity.x < 0
"""
WAITERS_NODES = """
[node name="Coyote" type="Timer" parent="Player"]
wait_time = 0.11
one_shot = true
[node name="Sprite" type="Sprite2D" parent="Player"]
[node name="Camera" type="Camera2D" parent="Player"]
position = Vector2(5, -20)
position_smoothing_enabled = true
drag_horizontal_enabled = true
"""
SPRING = """
extends Area2D
func _ready():
	body_entered.connect(_bounce)
func _bounce(body):
	if body is CharacterBody2D:
		body.velocity.y = -380
"""
LIFT = """
extends AnimatableBody2D
var time := 0.0
func _physics_process(delta):
	time += delta
	position.y = 4 - 40 * pingpong(time, 1.0)
"""
LEVELS_SCRIPTS = """
[ext_resource type="Script" path="res://spring.gd" id="spring"]
[ext_resource type="Script" path="res://lift.gd" id="lift"]
[sub_resource type="CircleShape2D" id="ball"]
"""
LEVEL = """
[node name="Spring" type="Area2D" parent="."]
position = Vector2(70, -5)
script = ExtResource("spring")
[node name="Shape" type="CollisionShape2D" parent="Spring"]
shape = SubResource("ball")
[node name="Lift" type="AnimatableBody2D" parent="."]
position = Vector2(-40, 4)
script = ExtResource("lift")
[node name="Shape" type="CollisionPolygon2D" parent="Lift"]
polygon = PackedVector2Array(-25, -4, 25, -4, 25, 4, -25, 4)
[node name="Ramp" type="StaticBody2D" parent="."]
[node name="Shape" type="CollisionPolygon2D" parent="Ramp"]
polygon = PackedVector2Array(110, 0, 200, -40, 200, 0)
"""
TURNER = """
	rotation = lerp_angle(rotation, velocity.x / 200, 0.1)
"""
STRETCHER = """
	scale = scale.move_toward(Vector2.ONE if is_on_floor() else Vector2(0.7, 1.4), 0.1)
"""


def twin_of(folder, scene="main", **keys):
    return fb.import_game(document(folder, scene, game={"alone": True}, **keys))


def assert_plays_the_same(folder, twin, scene="main", params=None):
    scenario = document(folder, scene, RUN_AND_JUMP, frames=200)
    in_game = fb.load(scenario).run(params).trace
    changes = {"clock.frames": 200, "actors.hero.input": RUN_AND_JUMP, **(params or {})}
    in_twin = twin.scenario().run(changes).trace
    assert twin.faithful, twin.report
    assert np.abs(in_twin["hero.pos"] - in_game["hero.pos"]).max() < twin.report["tolerance"]
    return in_game, in_twin


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    files = {
        **played("main", TEMPLATE),
        **played("turner", TEMPLATE + TURNER),
        **played("stretcher", TEMPLATE + STRETCHER),
        **played("waiter", WAITER, nodes=WAITERS_NODES),
        **played("level", TEMPLATE, nodes=LEVEL, resources=LEVELS_SCRIPTS),
        **played("random", TEMPLATE.replace("= JUMP_VELOCITY", "= -randf_range(200, 300)")),
        "spring.gd": SPRING,
        "lift.gd": LIFT,
        **played("solid", TEMPLATE_3D, body="CharacterBody3D", nodes=ARM, resources=CAPSULE_3D),
    }
    files["solid.tscn"] = files["solid.tscn"].replace('SubResource("body")', 'SubResource("round")')
    return write_project(tmp_path_factory.mktemp("game"), files)


@pytest.mark.parametrize("scene", ["main", "turner", "stretcher", "solid", "level"])
def test_a_twin_moves_as_its_game_does(project, scene):
    assert_plays_the_same(project, twin_of(project, scene), scene)


def test_waits_timers_tweens_signals_and_the_camera_come_along(project):
    twin = twin_of(project, "waiter")
    in_game, in_twin = assert_plays_the_same(project, twin, "waiter")

    assert list(in_twin["hero.state"]) == list(in_game["hero.state"])
    assert {"WALK", "DASH", "STUNNED"} == set(in_twin["hero.state"])
    assert np.abs(in_twin["camera.pos"] - in_game["camera.pos"])[1:].max() < 0.01
    assert any("$Sprite.flip_h" in each["message"] for each in twin.report["dropped"])
    assert any(
        line.endswith("# waiter.gd:32") for line in twin.document["actors"]["hero"]["script"]
    )


def test_what_is_not_translated_is_named_and_no_guess_is_made(project, cli, tmp_path):
    out = tmp_path / "twin.json"
    result = cli("import", project, "--scene", "res://random.tscn", "--out", out, "--json")
    report = json.loads(result.stdout)

    assert (result.returncode, report["faithful"]) == (1, False)
    assert [(each["file"], each["line"]) for each in report["unsupported"]] == [("random.gd", 8)]
    assert "randf_range" in report["parting"]["message"]
    with pytest.warns(fb.ScenarioWarning, match="not faithful"):
        twin = fb.load(out)
    with pytest.raises(fb.Error, match=r"random\.gd:8"):
        twin.run({"actors.hero.input": RUN_AND_JUMP})
    refusal = cli("reach", project, "--scene", "res://random.tscn")
    assert (refusal.returncode, "random.gd:8" in refusal.stderr) == (2, True)


def test_the_engine_tunes_a_game_whose_twin_is_not_faithful(project):
    scenario = document(project, "random", RUN_AND_JUMP, frames=60)
    tuning = fb.tune(scenario, {"hero.top_speed": 90}, ["SPEED"])

    assert tuning.met
    assert tuning.tried > 1


def test_a_file_says_when_it_is_stale_and_is_kept_once_edited(cli, tmp_path):
    game, out = shutil.copytree(EXAMPLE, tmp_path / "game"), tmp_path / "twin.json"
    assert "It is faithful" in cli("import", game, "--out", out).stdout
    assert fb.load(out).warnings == []
    assert fb.load(out).run().trace["hero.state"][-1] == "IDLE"
    assert cli("import", game, "--out", out).returncode == 0

    script = game / "player.gd"
    script.write_text(script.read_text().replace("600.0", "500.0"))
    with pytest.warns(fb.ScenarioWarning, match=r"stale.*player\.gd"):
        fb.load(out)
    out.write_text(out.read_text().replace("1800", "1700"))
    assert "--force" in cli("import", game, "--out", out).stderr


def test_only_a_game_can_be_imported(scenarios):
    with pytest.raises(fb.Error, match="no `game`"):
        fb.import_game(scenarios / "jump.json")


def test_tune_searches_on_the_twin_and_the_engine_plays_the_answer(project):
    scenario = document(project, input=RUN_AND_JUMP, frames=60)
    tuning = fb.tune(scenario, {"hero.jump_height": 60}, ["JUMP_VELOCITY"])

    assert tuning.met
    assert tuning.tried == 1
    assert tuning.run.scenario.plays_game


def test_a_long_sweep_runs_on_the_twin(project):
    scenario = fb.load(document(project, input=RUN_AND_JUMP, frames=60, game={"alone": True}))
    with pytest.warns(fb.ScenarioWarning, match="twin; the engine has confirmed 12"):
        table = fb.sweep(
            scenario, {"JUMP_VELOCITY": "-350:-250:101"}, measures=["hero.jump_height"]
        )

    height = scenario.run({"JUMP_VELOCITY": -307}).measures["hero.jump_height"]
    assert table["hero.jump_height"][43] == pytest.approx(height, abs=0.1)


def test_reach_tells_what_a_lower_jump_loses_and_the_engine_confirms_it(cli):
    result = cli("reach", EXAMPLE, "--after", "JUMP_VELOCITY*=0.8", "--json")
    report = json.loads(result.stdout)

    assert (result.returncode, len(report["lost"])) == (1, 2)
    assert [each["confirmed"] for each in report["engine"]["replays"]] == [True, True]


def test_a_route_is_a_scenario_of_the_game_itself(cli, tmp_path):
    out = tmp_path / "route.json"
    goal = "hero.pos.x > 600 and hero.grounded"
    assert cli("reach", EXAMPLE, "--goal", goal, "--out", out).returncode == 0

    assert fb.load(out).plays_game
    assert fb.load(out).run().trace["hero.pos.x"][-1] > 600


def test_an_action_may_look_like_a_common_input(tmp_path):
    files = played("main", TEMPLATE.replace('"jump"', '"Jump"'))
    files["project.godot"] = SETTINGS.replace("jump=", "Jump=")
    twin = twin_of(write_project(tmp_path, files)).scenario()
    heights = [
        twin.run({"actors.hero.input": [{"frame": 9, name: 1}]}).measures["hero.jump_height"]
        for name in ("Jump", "jump")
    ]

    assert heights[0] == heights[1] > 40
