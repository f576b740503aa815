"""Runs of a Godot game leave nothing behind, and one that goes wrong says where."""

import json
import os
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import feelbench as fb
from godot_projects import document, level, load, played, rows, write_project

HOARDER = """
    extends CharacterBody2D
    static var starts := 0
    var idle := Thread.new()
    var shared = preload("res://shared.tres")
    var found := ""
    var process_id := OS.get_process_id()
    var late := 0
    var ticks := 0
    func _ready():
        starts += 1
        var space := get_world_2d().space
        found = str([
            starts, Counter.count, Counter.list, Counter.readied, Panel_.get_node("Child").position,
            Panel_.visits, shared.size, load("res://shared.tres").size, Engine.time_scale,
            Engine.has_meta("mark"), FileAccess.file_exists("user://save"),
            FileAccess.file_exists("res://made"), InputMap.has_action("added"),
            Input.is_action_pressed("right"), Input.is_key_pressed(KEY_D),
            get_tree().root.get_child_count(), Counter.ping.get_connections().size(),
            ProjectSettings.get_setting("physics/2d/default_gravity"),
            PhysicsServer2D.area_get_param(space, PhysicsServer2D.AREA_PARAM_GRAVITY),
            Engine.get_physics_frames(), Time.get_ticks_msec(), Tally.runs, Tally.seen, randi(),
            Counter.late,
        ])
        Tally.runs += 1
        Tally.seen.append(1)
        Counter.count += 1
        Counter.list.append(1)
        Counter.ping.connect(Counter.queue_redraw)
        Counter.start_waiting()
        get_tree().create_timer(0.4).timeout.connect(func(): Counter.late += 1)
        get_tree().physics_frame.connect(func(): Counter.ticks += 1)
        Panel_.get_node("Child").position.x += 1
        shared.size += Vector2.ONE
        Engine.time_scale = 0.5
        Engine.set_meta("mark", 1)
        FileAccess.open("user://save", FileAccess.WRITE).store_8(1)
        FileAccess.open("res://made", FileAccess.WRITE).store_8(1)
        InputMap.add_action("added")
        get_tree().root.add_child.call_deferred(Node.new())
        ProjectSettings.set_setting("physics/2d/default_gravity", 1.0)
        PhysicsServer2D.area_set_param(space, PhysicsServer2D.AREA_PARAM_GRAVITY, 1)
    func _physics_process(_delta):
        late = Counter.late
        ticks = Counter.ticks
"""
LEFTOVERS = {
    **played("main", HOARDER),
    "shared.tres": '[gd_resource type="RectangleShape2D" format=3]\n[resource]\n',
    "tally.gd": "class_name Tally\nstatic var runs := 0\nstatic var seen := []\n",
    "counter.gd": """
        extends Node2D
        signal ping
        var count := 0
        var list := []
        var readied := 0
        var ticks := 0
        var late := 0
        func _ready():
            readied += 1
        func start_waiting():
            get_tree().create_timer(0.4).timeout.connect(func(): late += 1)
            await get_tree().create_timer(0.4).timeout
            late += 1
    """,
    "panel.gd": """
        extends Node
        var visits := 0
        @onready var child = $Child
        func _ready():
            visits += 1 + child.position.x
    """,
    "panel.tscn": """
        [gd_scene format=3]
        [ext_resource type="Script" path="res://panel.gd" id="1"]
        [node name="Panel" type="Node"]
        script = ExtResource("1")
        [node name="Child" type="Node2D" parent="."]
    """,
}
AUTOLOADS = '[autoload]\nCounter="*res://counter.gd"\nPanel_="*res://panel.tscn"\n'
HELD = [{"frame": 1, "right": 1, "KEY_D": True}]

MISHAPS = {
    "error": ("get_node_or_null('Nobody').queue_redraw()", "script failed: .*null"),
    "assertion": ("assert(false, 'no way')", "script failed: .*no way"),
    "freed": ("queue_free()", "frees the player in frame 11"),
    "removed": ("get_parent().remove_child(self)", "takes the player out of the scene"),
    "paused": ("get_tree().paused = true", "pauses in frame 11"),
    "reloaded": ("get_tree().reload_current_scene()", "changes or reloads its scene"),
    "changed": ("get_tree().change_scene_to_file('res://main.tscn')", "changes or reloads"),
    "level_freed": ("get_parent().queue_free()", "frees the player"),
    "quit": ("get_tree().quit()", "quits"),
    "crash": ("OS.crash('on purpose')", "Godot crashed"),
    "hang": ("while true: velocity.x += 1", "the game hangs"),
}
ON_JUMP = """
    extends CharacterBody2D
    func _physics_process(_delta):
        if Input.is_action_just_pressed("jump"):
            {}
"""
JUMP = [{"frame": 10, "jump": True}]
CONSTANT = "extends CharacterBody2D\nvar a = {}\n"


@pytest.fixture(scope="module")
def unlucky(tmp_path_factory):
    files = played("main", CONSTANT.format(1))
    for name, (line, _) in MISHAPS.items():
        files |= played(name, ON_JUMP.format(line))
    files |= played("unparsable", ON_JUMP.format("var = 3"))
    return write_project(tmp_path_factory.mktemp("unlucky"), files)


def contents(folder):
    return {
        path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes())
        for path in [folder, *folder.rglob("*")]
    }


def engines_in(cache):
    found = subprocess.run(["pgrep", "-f", f"path {cache}"], capture_output=True, check=False)
    return found.stdout.split()


def wait_until(holds):
    deadline = time.monotonic() + 60
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_a_run_in_a_used_process_is_as_clean_as_a_fresh_start(tmp_path):
    write_project(tmp_path, LEFTOVERS, AUTOLOADS)
    traces = [rows(tmp_path, input=HELD, frames=frames) for frames in (30, 31, 90)]
    assert len({trace["hero.process_id"][0] for trace in traces}) == 1
    untouched = (
        "[1, 0, [], 1, (0.0, 0.0), 1, (20.0, 20.0), (20.0, 20.0), 1.0, false, false, false, "
        "false, false, false, 3, 0, 980.0, 980.0, 0, 2000, 0, [], "
    )
    assert traces[0]["hero.found"][0].startswith(untouched)
    assert len({trace["hero.found"][0] for trace in traces}) == 1
    # The earlier runs' timers were still waiting when those runs ended.
    assert list(traces[2]["hero.late"][[45, 90]]) == [0, 3]
    assert traces[2]["hero.ticks"][-1] == 90


@pytest.mark.parametrize(
    "code",
    [
        "func _exit_tree(): get_node_or_null('Nobody').free()",
        "func _ready(): Thread.new().start(OS.delay_msec.bind(1))",
    ],
)
def test_a_process_that_cannot_be_cleaned_is_replaced(tmp_path, code):
    write_project(tmp_path, played("main", CONSTANT.format("OS.get_process_id()") + code))
    scenario = load(tmp_path)
    assert scenario.run().trace["hero.a"][0] != scenario.run({"seed": 1}).trace["hero.a"][0]


def test_runs_share_one_process_for_each_core(tmp_path):
    write_project(tmp_path, played("main", CONSTANT.format("OS.get_process_id()")))
    scenario, cores = load(tmp_path), os.cpu_count()
    with ThreadPoolExecutor(2 * cores) as threads:
        runs = list(threads.map(lambda seed: scenario.run({"seed": seed}), range(4 * cores)))
    assert len({run.trace["hero.a"][0] for run in runs}) <= cores


def test_a_noise_texture_is_made_once_unless_a_script_could_change_it(tmp_path):
    script = "extends CharacterBody2D\n@onready var a = str($Picture.texture.get_instance_id())\n"
    keys = {
        "resources": '[sub_resource type="NoiseTexture2D" id="clouds"]\nwidth = 4\nheight = 4',
        "nodes": '[node name="Picture" type="Sprite2D" parent="Player"]\n'
        'texture = SubResource("clouds")',
    }
    for code, made in (("", 1), ("func stir(): $Picture.texture.noise = null", 2)):
        write_project(tmp_path, played("main", script + code, **keys))
        assert len({rows(tmp_path, frames=frames)["hero.a"][0] for frames in (1, 2)}) == made


def test_autoloads_start_in_the_order_of_a_true_start(tmp_path):
    script = """
        extends {}
        var order := ""
        func _ready():
            First.order += "%s:%d " % [name, get_tree().get_node_count_in_group("players")]
            order = First.order
    """
    files = {
        "part.gd": script.format("Node"),
        "main.gd": script.format("CharacterBody2D"),
        "main.tscn": level("main.gd").replace('name="Player"', 'name="Player" groups=["players"]'),
        "whole.tscn": """
            [gd_scene format=3]
            [ext_resource type="Script" path="res://part.gd" id="1"]
            [node name="Whole" type="Node"]
            script = ExtResource("1")
            [node name="Child" type="Node" parent="."]
            script = ExtResource("1")
        """,
    }
    names = 'First="*res://part.gd"\nSecond="*res://whole.tscn"\nThird="*res://part.gd"\n'
    write_project(tmp_path, files, "[autoload]\n" + names)
    assert rows(tmp_path)["hero.order"][0] == "First:1 Child:1 Second:1 Third:1 Player:1 "


def test_the_project_and_the_users_saves_stay_as_they_were(cli, tmp_path):
    picture = '<svg xmlns="http://www.w3.org/2000/svg" width="4" height="4"/>'
    files = {**LEFTOVERS, "icon.svg": picture, ".godot/editor/layout.cfg": "[open]"}
    files["counter.gd"] += '    const ICON = preload("res://icon.svg")\n'
    project = write_project(tmp_path / "user" / "game", files, AUTOLOADS)
    home = str(tmp_path / "user")
    save = tmp_path / "user/godot/app_userdata/[unnamed project]/save"
    save.parent.mkdir(parents=True)
    save.write_text("forty hours")
    before = contents(tmp_path)
    done = cli("run", project, env={**os.environ, "HOME": home, "XDG_DATA_HOME": home})
    assert done.returncode == 0, done.stderr
    assert contents(tmp_path) == before


def test_the_mirror_follows_the_project(tmp_path):
    write_project(tmp_path, played("main", CONSTANT.format(1)))
    script = tmp_path / "main.gd"
    assert rows(tmp_path)["hero.a"][0] == 1
    first = script.stat()
    script.write_text(CONSTANT.format(2))
    os.utime(script, ns=(first.st_atime_ns, first.st_mtime_ns))
    assert rows(tmp_path)["hero.a"][0] == 2
    script.unlink()
    with pytest.raises(fb.Error, match=r"cannot load the game.*main\.gd"):
        rows(tmp_path)


@pytest.mark.parametrize("name", MISHAPS)
def test_a_mishap_is_told_with_its_file_and_line(unlucky, name):
    timeout = {"timeout": 2} if name == "hang" else {}
    with pytest.raises(fb.Error, match=rf"{unlucky / name}\.gd:4\b.*{MISHAPS[name][1]}"):
        load(unlucky, name, JUMP, game=timeout)


def test_a_hang_in_an_autoload_shows_progress_and_then_its_line(tmp_path, capfd):
    files = {"slow.gd": "extends Node\nfunc _ready():\n\twhile true: name = name"}
    files |= played("main", CONSTANT.format(1))
    write_project(tmp_path, files, '[autoload]\nSlow="*res://slow.gd"\n')
    with pytest.raises(fb.Error, match=r"slow\.gd:3\b.*the game hangs"):
        load(tmp_path, game={"timeout": 1})
    assert f"playing {tmp_path}: " in capfd.readouterr().err


def test_a_script_that_does_not_parse_is_told_and_the_next_run_is_sound(unlucky):
    with pytest.raises(fb.Error, match=r"unparsable\.gd:4\b"):
        load(unlucky, "unparsable")
    assert rows(unlucky)["hero.a"][-1] == 1


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_stopping_the_program_leaves_no_engine(program, unlucky, tmp_path, stop):
    scenario, cache = tmp_path / "hang.json", tmp_path / "cache"
    scenario.write_text(json.dumps(document(unlucky, "hang", JUMP, game={"timeout": 100})))
    variables = {**os.environ, "FEELBENCH_CACHE": str(cache)}
    with subprocess.Popen([program, "run", scenario], env=variables) as running:
        wait_until(lambda: any('"jump"' in job.read_text() for job in cache.rglob("job.json")))
        assert engines_in(cache)
        running.send_signal(stop)
    assert running.returncode == -stop
    wait_until(lambda: not engines_in(cache))


def test_ctrl_c_during_an_import_leaves_no_editor_and_the_next_run_is_sound(program, cli, tmp_path):
    script = 'extends CharacterBody2D\nvar a = preload("res://icon.svg").get_width()\n'
    picture = '<svg xmlns="http://www.w3.org/2000/svg" width="4" height="4"/>'
    project = write_project(tmp_path / "game", {**played("main", script), "icon.svg": picture})
    cache = tmp_path / "cache"
    variables = {**os.environ, "FEELBENCH_CACHE": str(cache)}
    with subprocess.Popen([program, "run", project], env=variables) as running:
        wait_until(lambda: any(cache.glob("games/*/project/.godot")))
        assert engines_in(cache)
        running.send_signal(signal.SIGINT)
    assert running.returncode == -signal.SIGINT
    wait_until(lambda: not engines_in(cache))
    done = cli("run", project, env=variables)
    assert done.returncode == 0, done.stderr


def test_ctrl_c_stops_python_in_the_middle_of_a_frame(unlucky):
    def interrupt(*_):
        raise KeyboardInterrupt

    scenario = load(unlucky, "hang", game={"timeout": 100})
    before = signal.signal(signal.SIGALRM, interrupt)
    signal.setitimer(signal.ITIMER_REAL, 0.3)
    with pytest.raises(KeyboardInterrupt):
        scenario.run({"actors.hero.input": JUMP})
    signal.signal(signal.SIGALRM, before)


def test_a_missing_engine_says_what_to_install(cli, unlucky):
    done = cli("run", unlucky, env={**os.environ, "GODOT": str(Path("/nowhere/godot"))})
    assert done.returncode == 2
    assert "install Godot 4.2 or later" in done.stderr


def test_what_needs_a_copy_of_the_state_says_so(unlucky):
    scenario = load(unlucky)
    with pytest.raises(fb.Error, match="needs a copy of the state"):
        fb.Simulation(scenario)


def test_a_sweep_is_not_resumed_on_a_game_that_has_changed(cli, tmp_path):
    write_project(tmp_path, played("main", "extends CharacterBody2D\nconst A = 1\nvar b = A\n"))
    sweep = ["sweep", tmp_path, "--vary", "A=1,2", "--out", tmp_path / "table.csv"]
    assert cli(*sweep).returncode == 0
    assert cli(*sweep, "--resume").returncode == 0
    with (tmp_path / "main.gd").open("a") as script:
        script.write("var c = 1\n")
    assert "the game" in cli(*sweep, "--resume").stderr
