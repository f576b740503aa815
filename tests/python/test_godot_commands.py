"""The commands that only need whole runs, on a Godot game."""

import json
import re
import shutil

import pytest
from pytest import approx

import feelbench as fb
from godot_projects import EXAMPLE, document, load, played, write_project

GAP = EXAMPLE.parent / "godot_gap.json"
# It dies in frame 20 unless the button goes down in one of frames 10 to 14.
GATE = """
    extends CharacterBody2D
    var frame := 0
    var passed := false
    func _physics_process(_delta):
        if Input.is_action_just_pressed("jump") and frame >= 10 and frame <= 14:
            passed = true
        if passed:
            position.x += 1
        frame += 1
        if frame == 20 and not passed and name == "Player" and has_meta("deadly"):
            queue_free()
"""
FLAWED = """
    extends CharacterBody2D
    var state := "walk"
    func _process(_delta):
        position.x += 2
        state = "run" if state == "walk" else "walk"
"""
WALKER = """
    extends CharacterBody2D
    const SPEED = 120.0
    const UNSEEN = 3.0
    @export var kick := Vector2(1, -2)
    var total := 0.0
    func _physics_process(delta):
        position.x += SPEED * delta
        total += UNSEEN + kick.y
"""
# Its fall speed is its own, so neither a floor nor a ceiling clears it.
CARELESS = """
    extends CharacterBody2D
    var fall := 0.0
    func _physics_process(delta):
        var way = Input.get_axis("left", "right")
        velocity.x = way * 6000 * delta
        if is_on_floor() and Input.is_action_just_pressed("jump"):
            fall = -300
        fall += 900 * delta
        velocity.y = fall
        move_and_slide()
"""
CAREFUL = """
    extends CharacterBody2D
    func _physics_process(delta):
        velocity.x = Input.get_axis("left", "right") * 100
        if is_on_floor() and Input.is_action_just_pressed("jump"):
            velocity.y = -300
        velocity.y += 900 * delta
        move_and_slide()
"""
DRAGGED = """
    extends CharacterBody2D
    func _input(event):
        if event is InputEventMouseMotion:
            position.x += event.relative.x
"""
ONE_RATE = {"rates": [60], "jitter": 0, "hitch": 0}
TWO_RATES = {"rates": [30, 60], "jitter": 0, "hitch": 0}


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    files = played("main", WALKER) | played("flawed", FLAWED) | played("gate", GATE)
    files |= played("careless", CARELESS) | played("careful", CAREFUL)
    files |= played("dragged", DRAGGED)
    files |= played("deadly", GATE, properties="metadata/deadly = true")
    return write_project(tmp_path_factory.mktemp("commands"), files)


@pytest.mark.parametrize("scene", ["gate", "deadly"])
def test_a_window_plays_the_game_for_each_frame_of_the_press(game, scene):
    scenario = load(game, scene, [{"frame": 11, "jump": True}])
    window = fb.window(scenario, "jump", "hero.pos.x > 0")
    assert (window.frames, window.early, window.late) == (5, 1, 3)


def test_the_audit_finds_a_press_that_comes_too_early(game):
    scenario = load(game, "gate", [{"frame": 8, "jump": True}], audit=ONE_RATE | {"trials": False})
    (finding,) = fb.audit(scenario).findings
    assert (finding.kind, finding.size) == ("lost_input", 2)


def test_the_audit_tells_movement_by_the_frame_and_names_what_it_cannot_check(game):
    report = fb.audit(load(game, "flawed", audit=TWO_RATES | {"trials": False}))
    assert [each.kind for each in report.findings] == ["frame_rate", "state_flapping"]
    assert (report.findings[0].file, report.findings[0].line) == (str(game / "flawed.gd"), 4)
    assert any("camera_feedback" in note and "copy of the state" in note for note in report.notes)


def test_the_audit_sees_physics_steps_only_as_judder_on_a_fast_screen(game):
    report = fb.audit(load(game, audit={"rates": [144], "trials": False}))
    assert [(each.kind, each.variation) for each in report.findings] == [("judder", "at 144 Hz")]
    assert "physics interpolation" in report.findings[0].fix


def test_the_audit_needs_no_timeline_and_points_at_the_games_lines(game):
    found = fb.audit(load(game, "careless", audit=ONE_RATE)).findings
    assert {each.file for each in found} == {str(game / "careless.gd")}
    lines = [(each.kind, each.line) for each in found]
    assert lines == [("gravity_buildup", 8), ("ceiling_stick", 8), ("extra_dt", 5)]
    assert found[2].size == approx(6000 / 60, rel=1e-3)
    mended = fb.audit(load(game, "careful", audit=ONE_RATE))
    assert (mended.findings, mended.advice) == ([], [])


def test_the_audit_moves_the_mouse_as_far_at_every_rate(game):
    dragging = [{"at": 0, "mouse_motion": [4, 0]}]
    assert fb.audit(load(game, "dragged", dragging, audit=TWO_RATES | {"trials": False})).passed


def test_a_sweep_and_a_sensitivity_study_vary_the_games_values(game):
    scenario = load(game, measures={"far": "final(hero.pos.x)"})
    assert list(fb.sweep(scenario, {"SPEED": [60, 240]})["far"]) == approx([30, 120], rel=1e-5)
    table = fb.sensitivity(scenario, measures="far", samples=16)
    assert list(table.parameter) == ["SPEED"]


def test_cameras_and_replicas_follow_the_player(game):
    watchers = {
        "cameras": {"view": {"follow": "hero", "size": [320, 180]}},
        "links": {"net": {"latency": 0.1}},
        "replicas": {"ghost": {"of": "hero", "link": "net"}},
    }
    trace = load(game, **watchers).run().trace
    assert trace["view.pos.x"][-1] == approx(trace["hero.pos.x"][-1])
    assert 0 < trace["ghost.pos.x"][-1] <= trace["hero.pos.x"][-1] - 0.1 * 120 + 1e-3


def test_export_gives_the_games_values_and_not_its_state(cli, game):
    values = json.loads(cli("export", game, "--json").stdout)
    assert (values["SPEED"], values["kick.y"]) == (120, -2)
    assert "total" not in values


def test_a_golden_notices_an_edit_to_the_game(cli, tmp_path):
    project = write_project(tmp_path / "game", played("main", WALKER))
    file = tmp_path / "walk.json"
    file.write_text(json.dumps(document(project)))
    assert cli("check", file, "--update").returncode == 0
    assert cli("check", file).returncode == 0
    (project / "main.gd").write_text((project / "main.gd").read_text().replace("120", "121"))
    done = cli("check", file)
    assert done.returncode == 1
    assert "hero.pos.x" in done.stdout


def test_a_report_on_a_folder_shows_a_run_and_a_jump(cli, tmp_path):
    assert cli("report", EXAMPLE, "--out", tmp_path / "feel.html").returncode == 0
    # 420^2 / (2 * 1200) + 420 / 120.
    assert re.search(r"jump_height.{0,80}>77\b", (tmp_path / "feel.html").read_text(), re.S)


def test_a_report_is_drawn_and_neither_it_nor_a_trace_starts_the_game(cli, tmp_path, monkeypatch):
    page, trace = tmp_path / "gap.html", tmp_path / "gap.csv"
    assert cli("report", GAP, "--after", "GRAVITY=1000", "--out", page).returncode == 0
    assert cli("run", GAP, "--out", trace).returncode == 0
    engine = tmp_path / "godot"
    engine.write_text(f"#!/bin/sh\ntouch '{tmp_path}/started'\n")
    engine.chmod(0o755)
    monkeypatch.setenv("GODOT", str(engine))
    assert cli("diff", trace, shutil.copy(trace, tmp_path / "copy.csv")).returncode == 0
    assert cli("run", page).returncode == 2
    replay = {"dims": 2, "actors": {"hero": {"recording": {"file": str(trace)}}}}
    assert fb.load(replay).run().measures["hero.jump_height"] == approx(77, abs=1)
    assert not (tmp_path / "started").exists()
