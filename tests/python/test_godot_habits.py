"""Habits of public games that are no fault of theirs, and must give the right figures."""

import pytest

import feelbench as fb
from godot_projects import SETTINGS, document, level, load, played, rows, write_project

RUNNER = """
extends CharacterBody2D
@export var speed: float = 130
func _physics_process(delta):
	velocity.x = Input.get_axis("left", "right") * speed
	velocity.y += 980 * delta
	move_and_slide()
"""
COUNTDOWN = """
func _ready():
	get_tree().paused = true
	await get_tree().create_timer({}).timeout
	get_tree().paused = false
"""
# Its one jump can be made at any time, and has a frame more of gravity in the air.
LATE_JUMPER = """
extends CharacterBody2D
var has_jump = true
func _physics_process(delta):
	velocity.x = Input.get_axis("left", "right") * 130
	has_jump = has_jump or is_on_floor()
	if Input.is_action_just_pressed("jump") and has_jump:
		velocity.y = -400
		has_jump = false
	if not is_on_floor():
		velocity.y += 1800 * delta
	move_and_slide()
"""
RIGHT = [{"frame": 0, "right": 1}]


def test_the_first_row_follows_a_countdown(tmp_path):
    files = {
        **played("main", RUNNER + COUNTDOWN.format(3)),
        **played("stuck", RUNNER + COUNTDOWN.format(60)),
    }
    trace = rows(write_project(tmp_path, files), input=RIGHT)

    assert trace["hero.pos"][30][0] == pytest.approx(130 / 2, abs=0.1)
    with pytest.raises(fb.Error, match=r"stuck\.gd:\d+: the game pauses as it starts"):
        load(tmp_path, "stuck")


def test_paths_in_the_wrong_case_are_found_as_on_windows(tmp_path):
    files = {
        "project.godot": SETTINGS.replace("main.tscn", "Main.tscn"),
        "main.tscn": level("Hero/Runner.gd"),
        "hero/runner.gd": RUNNER,
    }
    scenario = document(write_project(tmp_path, files), input=RIGHT)
    del scenario["game"]["scene"]

    assert fb.load(scenario).run({"speed": 90}).trace["hero.vel"][-1][0] == 90


def test_copies_in_an_ignored_folder_take_no_class_or_id(tmp_path):
    script = RUNNER.replace("extends", "class_name Runner extends")
    files = {
        "main.tscn": level("hero.gd").replace(" path=", ' uid="uid://cnb4" path='),
        "hero.gd": script,
        "hero.gd.uid": "uid://cnb4",
        "old/.gdignore": "",
        "old/hero.gd": script.replace("130", "50"),
        "old/hero.gd.uid": "uid://cnb4",
        "old/notes.gd": 'const NAMES = ["hero.gd", "hero.gd.uid"]',
    }
    assert rows(write_project(tmp_path, files), input=RIGHT)["hero.vel"][-1][0] == 130


def test_a_companion_that_heeds_the_controls_is_not_the_player(tmp_path):
    pet = '[node name="Pet" type="CharacterBody2D" parent="."]\nscript = ExtResource("player")'
    write_project(tmp_path, played("main", RUNNER, nodes=pet))

    assert fb.load(document(tmp_path, hero={"node": None})).run().trace["hero.pos"][0][1] == 0


def test_a_level_that_is_passed_over_is_named_with_its_fault(tmp_path, cli):
    menu = '[gd_scene format=3]\n[ext_resource type="Script" path="res://menu.gd" id="1"]\n'
    files = {
        **played("first", RUNNER + "func _ready(): get_tree().quit()"),
        **played("second", RUNNER),
        "main.tscn": menu + '[node name="Top" type="Node"]\nscript = ExtResource("1")',
        "menu.gd": 'extends Node\nconst LEVELS = ["res://first.tscn", "res://second.tscn"]',
    }
    warning = cli("run", write_project(tmp_path, files)).stderr

    assert "res://second.tscn is played" in warning
    assert "res://first.tscn comes first, but does not play by itself" in warning


def test_the_tremor_of_a_round_body_is_no_acceleration(tmp_path):
    files = played("main", RUNNER)
    files["main.tscn"] = files["main.tscn"].replace(
        '"RectangleShape2D" id="body"]\nsize = Vector2(20, 20)',
        '"CircleShape2D" id="body"]\nradius = 5.755',
    )
    measures = load(write_project(tmp_path, files), frames=0).run().measures

    assert measures["hero.profile.time_to_top_speed"] == pytest.approx(1 / 60)
    assert measures["hero.profile.top_speed"] == 130


def test_a_jump_that_outlasts_any_ledge_is_noted(tmp_path):
    profile = fb.profile(document(write_project(tmp_path, played("main", LATE_JUMPER))))

    assert profile["coyote_time"] == 0
    assert any("at any time after it walks off a ledge" in note for note in profile.notes)


def test_a_float_that_is_written_as_a_whole_number_is_no_int(tmp_path, cli):
    write_project(tmp_path, played("main", RUNNER))
    done = cli("tune", tmp_path, "--target", "hero.profile.top_speed=12.5", "--free", "speed=1:200")

    assert "was 130 " in done.stdout
