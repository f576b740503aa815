"""Writing tuned values into a Godot game's own files."""

import json
import shutil

import pytest
from pytest import approx

import feelbench as fb
from feelbench.tuning.write_back import write_values
from godot_projects import EXAMPLE, document, played, write_project
from test_godot_parameters import FILES, TOTAL

AUTOLOAD = '[autoload]\nTuning="*res://tuning.gd"\n'
GLIDER = """
    extends CharacterBody2D
    const SPEED = 100  # Brisk.
    const LIFT = 1.0
    func _physics_process(delta):
        position += Vector2(SPEED, -LIFT) * delta
"""
FAR = {"measures": {"far": "final(hero.pos.x)"}, "frames": 60}


def contents(folder):
    files = (file for file in folder.rglob("*") if file.is_file())
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


def replaced(files, *edits):
    files = dict(files)
    for name, old, new in edits:
        assert files[name].count(old.encode()) == 1
        files[name] = files[name].replace(old.encode(), new.encode())
    return files


@pytest.fixture
def glider(tmp_path):
    return write_project(tmp_path / "game", played("main", GLIDER))


def test_each_value_is_written_where_it_takes_effect_and_no_other_byte_changes(tmp_path):
    write_project(tmp_path, FILES, AUTOLOAD)
    for name, text in contents(tmp_path).items():
        mark = b"\xef\xbb\xbf" if name == "player.gd" else b""
        (tmp_path / name).write_bytes(mark + text.replace(b"\n", b"\r\n"))
    before = contents(tmp_path)
    values = {"SPEED": 101, "by_scene": 41.5, "by_level": 51, "grip": 13, "height": 7, "lives": 4}
    values |= {"can_fly": True, "kick.y": -7, "Walk.pace": 10, "default_gravity": 981}
    scenario = fb.load(document(tmp_path, frames=2, measures={"sum": "final(hero.total)"}))
    tuning = fb.tune(scenario.with_params(values), {"sum": (0, None)}, "wind")
    changes = tuning.game_changes
    assert len(tuning.write()) == 5

    walk = 'name="Walk" type="Node" parent="."]\r\nscript = ExtResource("3")'
    assert contents(tmp_path) == replaced(
        before,
        ("player.gd", "SPEED = 100.0", "SPEED = 101.0"),
        ("player.gd", "int = 3", "int = 4"),
        ("player.gd", ":= false", ":= true"),
        ("player.gd", "(7, -8)", "(7, -7.0)"),
        ("player.tscn", "by_scene = 40.0", "by_scene = 41.5"),
        ("player.tscn", 'stats = ExtResource("2")', 'stats = ExtResource("2")\r\nheight = 7.0'),
        ("player.tscn", walk, f"{walk}\r\npace = 10.0"),
        ("main.tscn", "50.0", "51.0"),
        ("stats.tres", "12.0", "13.0"),
        (
            "project.godot",
            'ing.gd"\r\n',
            'ing.gd"\r\n\r\n[physics]\r\n\r\n2d/default_gravity=981.0\r\n',
        ),
    )
    assert len(changes) == len(values)
    for change in changes:
        line = (tmp_path / change.file).read_text().splitlines()[change.line - 1]
        assert change.new in line
        assert change.name.removesuffix(".y").rpartition(".")[2] in line
    total = fb.load(document(tmp_path, frames=2)).run().trace["hero.total"][-1]
    assert total == approx(TOTAL + 2 + 1.5 + 10 + 7)


def test_the_command_tunes_a_projects_folder_to_short_numbers(cli, tmp_path):
    game = shutil.copytree(EXAMPLE, tmp_path / "game")
    before = contents(game)
    words = ["--target", "hero.profile.jump_height=96", "--free", "JUMP_VELOCITY"]
    done = cli("tune", "game", *words, "--set", "GRAVITY=1500", "--write", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    name, value, *rest = done.stdout.splitlines()[0].split()
    assert (name, rest) == ("JUMP_VELOCITY", ["was", "-420.0", "game/player.gd:6"])
    # Moving before gravity's first step adds half a frame of rise: h = v^2 / 2g + v dt / 2.
    speed = -float(value)
    assert speed**2 / 3000 + speed / 120 == approx(96, rel=0.003)
    assert speed.is_integer()
    edits = ("player.gd", "-420.0", value), ("player.gd", "GRAVITY = 1200", "GRAVITY = 1500")
    assert contents(game) == replaced(before, *edits)


def test_an_int_stays_one_and_the_scenarios_own_value_does_not_hide_it(glider, tmp_path):
    file = tmp_path / "glide.json"
    own = {"params": {"Player.SPEED": {"value": 50, "max": 900}, "LIFT": 2}}
    file.write_text(json.dumps(document(glider, hero=own, **FAR)))
    before = contents(tmp_path)
    fb.tune(file, {"far": 345.4}, "SPEED").write()
    edits = ("game/main.gd", "100", "345"), ("glide.json", '"value": 50', '"value": 345')
    assert contents(tmp_path) == replaced(before, *edits)


def test_with_no_free_names_it_moves_what_formulas_read_and_names_what_it_leaves(tmp_path):
    script = """
        extends CharacterBody2D
        const METRES = 2.0
        const PIXELS = METRES * 50
        @onready var speed := PIXELS * 2
        func _physics_process(delta):
            position.x += speed * delta
    """
    scenario = fb.load(document(write_project(tmp_path, played("main", script)), **FAR))
    (change,) = fb.tune(scenario, {"far": 300}).game_changes
    assert (change.name, change.new) == ("METRES", "3.0")
    assert fb.tune(scenario, {"far": -5}, budget=1).conflicts[-1].endswith("PIXELS, speed")


def test_an_added_line_ends_as_the_one_before_it(glider):
    scene = glider / "main.tscn"
    scene.write_bytes(scene.read_bytes().replace(b"\n", b"\r\n", 1))
    before = contents(glider)
    write_values([(fb.load(document(glider, frames=1)), {"floor_snap_length": 3})])
    line = 'script = ExtResource("player")\n'
    edit = ("main.tscn", line, f"{line}floor_snap_length = 3.0\n")
    assert contents(glider) == replaced(before, edit)


def test_a_read_only_file_keeps_the_others_from_being_written(glider):
    scenario = fb.load(document(glider, frames=1))
    (glider / "project.godot").chmod(0o444)
    before = contents(glider)
    with pytest.raises(fb.Error, match=r"project\.godot: the file is read-only"):
        write_values([(scenario, {"SPEED": 7, "default_gravity": 5})])
    assert contents(glider) == before


def test_nothing_is_written_if_a_file_has_changed_meanwhile(glider):
    scenario = fb.load(document(glider, **FAR), params={"default_gravity": 5})
    tuning = fb.tune(scenario, {"far": 200}, "SPEED")
    (glider / "main.gd").write_text((glider / "main.gd").read_text() + "# Edited.\n")
    before = contents(glider)
    with pytest.raises(fb.Error, match=r"nothing was changed: .*main\.gd has changed since"):
        tuning.write()
    assert contents(glider) == before


def test_the_files_are_put_back_if_a_fresh_run_misses_the_target(glider):
    scenario = fb.load(document(glider, **FAR))
    tuning = fb.tune(scenario, {"far": 200}, "SPEED")
    scene = glider / "main.tscn"
    scene.write_text(scene.read_text().replace("Vector2(0, -10)", "Vector2(30, -10)"))
    before = contents(glider)
    with pytest.raises(fb.Error, match=r"were put back: far is 230, which misses 200"):
        tuning.write()
    assert contents(glider) == before


def test_two_scenes_values_go_into_one_file_together(glider):
    first, second = (fb.load(document(glider, frames=frames)) for frames in (1, 2))
    write_values([(first, {"SPEED": 7}), (second, {"LIFT": 8, "SPEED": 7})])
    assert "SPEED = 7  # Brisk.\nconst LIFT = 8.0\n" in (glider / "main.gd").read_text()


def test_a_fit_is_written(cli, glider, tmp_path):
    rows = "".join(f"{frame / 60},{frame * 4},{frame / 60}\n" for frame in range(31))
    (tmp_path / "real.csv").write_text(f"time,x,y\n{rows}")
    done = cli("fit", glider, tmp_path / "real.csv", "--free", "SPEED", "--write", "--json")
    assert done.returncode == 0, done.stderr
    (change,) = json.loads(done.stdout)["game_changes"]
    assert (change["old"], change["new"], change["line"]) == ("100", "240", 2)
    assert "const SPEED = 240  # Brisk." in (glider / "main.gd").read_text()
