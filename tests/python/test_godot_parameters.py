"""A Godot game's own values as parameters, wherever each takes effect."""

from pathlib import Path

import pytest
from pytest import approx

import feelbench as fb
from godot_projects import level, load, played, rows, write_project

FILES = {
    "base.gd": """
        extends CharacterBody2D
        const INHERITED = 1.0
    """,
    "player.gd": """
        extends "base.gd"
        const SPEED = 100.0
        const DOUBLE = SPEED * 2
        @export var by_default := 3.0
        @export var by_scene := 4.0
        @export var by_level := 5.0
        @export var stats: Stats
        @export var height := 6.0:
            set(value):
                height = value
                launch = value * 10
        @export var can_fly := false
        @export var lives: int = 3
        @export var kick := Vector2(7, -8)
        var launch := 60.0
        var overwritten := 1.0
        var gravity = ProjectSettings.get_setting("physics/2d/default_gravity")
        var seen := {}
        var total := 0.0
        var at_ready := 0.0
        func _ready():
            overwritten = 2.0
            at_ready = SPEED + by_level
        func _physics_process(_delta):
            total = INHERITED + DOUBLE + by_default + by_scene + by_level + stats.grip + launch
            total += float(can_fly) + lives + kick.y + overwritten + gravity + Tuning.wind
            total += $Walk.pace + $Run.pace + $Grace.wait_time
    """,
    "gait.gd": "extends Node\n@export var pace := 9.0\n",
    "tuning.gd": "extends Node\nvar wind := 11.0\n",
    "stats.gd": "class_name Stats\nextends Resource\n@export var grip := 0.0\n",
    "stats.tres": """
        [gd_resource type="Resource" script_class="Stats" format=3]
        [ext_resource type="Script" path="res://stats.gd" id="1"]
        [resource]
        script = ExtResource("1")
        grip = 12.0
    """,
    "player.tscn": """
        [gd_scene format=3]
        [ext_resource type="Script" path="res://player.gd" id="1"]
        [ext_resource type="Resource" path="res://stats.tres" id="2"]
        [ext_resource type="Script" path="res://gait.gd" id="3"]
        [node name="Player" type="CharacterBody2D"]
        script = ExtResource("1")
        by_scene = 40.0
        by_level = 41.0
        stats = ExtResource("2")
        [node name="Walk" type="Node" parent="."]
        script = ExtResource("3")
        [node name="Run" type="Node" parent="."]
        script = ExtResource("3")
        pace = 19.0
        [node name="Grace" type="Timer" parent="."]
        wait_time = 0.25
    """,
    "main.tscn": """
        [gd_scene format=3]
        [ext_resource type="PackedScene" path="res://player.tscn" id="1"]
        [node name="Level" type="Node2D"]
        [node name="Player" parent="." instance=ExtResource("1")]
        by_level = 50.0
    """,
}
TOTAL = 1 + 200 + 3 + 40 + 50 + 12 + 60 + 0 + 3 - 8 + 2 + 980 + 11 + 9 + 19 + 0.25


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    autoload = '[autoload]\nTuning="*res://tuning.gd"\n'
    return write_project(tmp_path_factory.mktemp("parameters"), FILES, autoload)


@pytest.fixture(scope="module")
def scenario(game):
    return load(game, frames=2)


@pytest.mark.parametrize(
    ("name", "today", "file", "weight"),
    [
        ("INHERITED", 1, "base.gd", 1),
        ("SPEED", 100, "player.gd", 2),
        ("by_default", 3, "player.gd", 1),
        ("by_scene", 40, "player.tscn", 1),
        ("by_level", 50, "main.tscn", 1),
        ("grip", 12, "stats.tres", 1),
        ("height", 6, "player.tscn", 10),
        ("can_fly", 0, "player.gd", 1),
        ("lives", 3, "player.gd", 1),
        ("kick.y", -8, "player.gd", 1),
        ("Walk.pace", 9, "player.tscn", 1),
        ("Run.pace", 19, "player.tscn", 1),
        ("wait_time", 0.25, "player.tscn", 1),
        ("wind", 11, "tuning.gd", 1),
        ("default_gravity", 980, "project.godot", 1),
    ],
)
def test_a_value_is_changed_where_it_takes_effect(scenario, name, today, file, weight):
    parameter = scenario.params[name]
    assert (parameter.value, Path(parameter.file).name) == (today, file)
    assert scenario.run({name: today + 1}).trace["hero.total"][-1] == approx(TOTAL + weight)
    assert scenario.run().trace["hero.total"][-1] == approx(TOTAL)


def test_a_value_is_in_place_before_start_up_code_reads_it(scenario):
    assert scenario.run({"SPEED": 1, "Player.by_level": 2}).trace["hero.at_ready"][0] == 3


def test_a_setting_does_not_outlast_the_run_that_started_the_engine(scenario):
    new_engine = {"clock.hz": 50, "clock.fixed_hz": 50}
    for gravity in (100, 980):
        total = scenario.run({**new_engine, "default_gravity": gravity}).trace["hero.total"][-1]
        assert total == approx(TOTAL - 980 + gravity)


def test_a_scenario_can_give_values(game):
    assert rows(game, hero={"params": {"SPEED": 1}})["hero.at_ready"][0] == 51


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"pace": 1}, "say which: Player.Walk.pace, Player.Run.pace"),
        ({"SPEDE": 1}, "SPEED"),
        ({"lives": 2.5}, "is an int"),
        ({"overwritten": 5}, r"would change nothing: the game overwrites it at .*player.gd:22"),
    ],
)
def test_a_value_that_cannot_act_is_refused(scenario, values, message):
    with pytest.raises(fb.Error, match=message):
        scenario.run(values)


def test_a_script_built_into_a_scene_has_parameters(tmp_path):
    source = 'extends CharacterBody2D\nconst NAME = \\"a\\"\nconst A = 2.0\nvar b = A * 2\n'
    built_in = f'[sub_resource type="GDScript" id="own"]\nscript/source = "{source}"'
    text = level("unused.gd", resources=built_in).replace(
        'ExtResource("player")', 'SubResource("own")'
    )
    write_project(tmp_path, {"unused.gd": "extends Node", "main.tscn": text})
    assert rows(tmp_path, params={"A": 5})["hero.b"][0] == 10


def test_files_saved_on_windows_play_alike(tmp_path):
    script = "extends CharacterBody2D\n# Höhe\nconst A = 2.0\nvar b = A * 2\n"
    folder = write_project(tmp_path / "my gämé", played("main", script))
    for file in folder.iterdir():
        file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    (folder / "main.gd").write_bytes(b"\xef\xbb\xbf" + (folder / "main.gd").read_bytes())
    assert rows(folder, params={"A": 5, "default_gravity": 1})["hero.b"][0] == 10
