"""Levels as a designer uses them: from `new --level` to a tuned, checked scenario."""

import json
import re
import subprocess
import sys

import pytest

import feelbench

PLATFORMER = "reference/levels/ldtk/Typical_2D_platformer_example.ldtk"

# The # has no labels, = is `unisolid`, and / has `slope = 0_1`.
HILL = """\
....................
....................
....................
....................
....................
....................
....................
...===..............
........./##########
......../###########
####################"""


def hill_map(folder, cell):
    rows = HILL.splitlines()
    tiles = [
        {"id": 1, "properties": [{"name": "unisolid", "type": "bool", "value": True}]},
        {"id": 2, "properties": [{"name": "slope", "type": "string", "value": "0_1"}]},
    ]
    spawn = {"name": "spawn", "x": 4.5 * cell, "y": 9 * cell, "point": True}
    size = {"tilewidth": cell, "tileheight": cell}
    level = size | {
        "width": 20,
        "height": 11,
        "tilesets": [size | {"firstgid": 1, "tiles": tiles}],
        "layers": [
            {"type": "tilelayer", "name": "Main", "data": [".#=/".index(c) for c in "".join(rows)]},
            {"type": "objectgroup", "name": "Things", "objects": [spawn]},
        ],
    }
    path = folder / "maps" / "hill.tmj"
    path.parent.mkdir()
    path.write_text(json.dumps(level))
    return path


def passing(cli, *words):
    result = cli(*words)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def measures(cli, scenario):
    return json.loads(passing(cli, "run", scenario, "--json"))["measures"]


def ending(cli, scenario, seconds, timeline, **hero):
    """Where the hero of `scenario` ends on another timeline."""
    hero["input"] = timeline
    trial = scenario.with_name("trial.json")
    keys = {"x": "final(hero.pos.x)", "y": "final(hero.pos.y)"}
    document = {"extends": scenario.name, "clock": {"seconds": seconds}, "measures": keys}
    trial.write_text(json.dumps(document | {"actors": {"hero": hero}}))
    found = json.loads(cli("run", trial, "--json").stdout)["measures"]
    trial.unlink()
    return found["x"], found["y"]


def tune_check_and_report(cli, level, folder, cell, *answers):
    scenario = folder / "feel" / "hero.json"
    scenario.parent.mkdir()
    passing(cli, "new", "--level", level, *answers, "--out", scenario)
    found = measures(cli, scenario)
    assert found["hero.jump_height"] == pytest.approx(3.5 * cell, abs=0.01)
    assert found["hero.top_speed"] == pytest.approx(8 * cell)

    target = 3.25 * cell
    tuning = ["--target", f"hero.jump_height={target}", "--free", "jump_height", "--write"]
    passing(cli, "tune", scenario, *tuning)
    assert measures(cli, scenario)["hero.jump_height"] == pytest.approx(target, abs=0.05)

    passing(cli, "check", scenario.parent, "--update")
    passing(cli, "check", scenario.parent)

    page = feelbench.report(scenario)
    row = re.search(r"hero\.jump_height <.*?<td>([\d.]+)", page)
    assert float(row[1]) == pytest.approx(target, abs=0.1)
    return scenario


@pytest.mark.parametrize("cell", [16, 128])
def test_a_map_with_ledges_and_slopes_goes_from_new_to_report(cli, tmp_path, cell):
    scenario = tune_check_and_report(cli, hill_map(tmp_path, cell), tmp_path, cell)

    jump = [{"at": 0.1, "jump": True}]
    up_through_the_ledge = ending(cli, scenario, 1.5, jump, position=[4.5 * cell, cell])
    assert up_through_the_ledge == pytest.approx((4.5 * cell, 4 * cell), abs=0.01)
    x, y = ending(cli, scenario, 1.5, [{"at": 0, "move": [1, 0]}])
    assert x > 11 * cell
    assert y == pytest.approx(3 * cell, abs=0.01)


def test_the_ldtk_platformer_sample_goes_from_new_to_report(cli, shared, tmp_path):
    scenario = tune_check_and_report(cli, shared / PLATFORMER, tmp_path, 16)

    # The player's ledge has a low ceiling, and ends at column 16 over a floor 3 cells high.
    assert ending(cli, scenario, 0.5, []) == pytest.approx((16.5 * 16, 3 * 16), abs=0.01)


def test_the_godot_template_leaves_the_start_of_the_ldtk_sample(cli, shared, tmp_path):
    scenario = tmp_path / "hero.json"
    hero = {"position": "Player", "machine": "godot_template"}
    world = {"level": str(shared / PLATFORMER)}
    scenario.write_text(
        json.dumps({"dims": 2, "unit": "px", "world": world, "actors": {"hero": hero}})
    )

    x, _ = ending(cli, scenario, 0.2, [{"at": 0, "move": [1, 0]}])
    assert x == pytest.approx(184 + 300 * 0.2, abs=0.1)


@pytest.mark.parametrize("preset", ["godot_template", "precision", "top_down"])
def test_each_preset_for_tiles_starts_in_a_level(cli, tmp_path, preset):
    scenario = tmp_path / "hero.json"
    passing(cli, "new", preset, "--level", hill_map(tmp_path, 32), "--out", scenario)

    speed = {"godot_template": 300, "precision": 90 * 4, "top_down": 96 * 2}[preset]
    assert measures(cli, scenario)["hero.top_speed"] == pytest.approx(speed, rel=0.01)


def test_new_asks_about_an_unclear_level_and_writes_the_answer(cli, tmp_path):
    path = hill_map(tmp_path, 16)
    level = json.loads(path.read_text())
    level["layers"][0]["name"] = "Collision"
    level["layers"].append({"type": "tilelayer", "name": "Platforms", "data": [1] + [0] * 219})
    path.write_text(json.dumps(level))

    refused = cli("new", "--level", path)
    assert refused.returncode == 2
    assert "'Platforms'" in refused.stderr
    assert "--one-way" in refused.stderr
    assert "Platforms (1 cell), but is not used" in passing(cli, "level", path)
    answers = ["--one-way", "Platforms", "--slope", "slope=0_1=0,1"]
    written = passing(cli, "new", "--level", path, *answers)
    assert '"one_way": ["Platforms"], "slopes": {"slope=0_1": [0, 1]}' in written


def test_a_map_whose_sky_is_drawn_is_refused_with_an_answer_that_works(cli, tmp_path):
    layer = {"type": "tilelayer", "name": "Art", "data": [7] * 16 * 14 + [3] * 16 * 2}
    size = {"width": 16, "height": 16, "tilewidth": 16, "tileheight": 16}
    path = tmp_path / "sky.tmj"
    path.write_text(json.dumps(size | {"layers": [layer]}))

    assert '"solid": "Art", "ignore": ["Art:7"]' in cli("new", "--level", path).stderr
    written = passing(cli, "new", "--level", path, "--solid", "Art", "--ignore", "Art:7")
    assert '"position": [8, 32]' in written


def big_tiled_map():
    row = ", ".join(["123"] * 512)
    floor = ", ".join(["0"] * 512 * 511 + ["1"] * 512)
    data = {"Collision": floor} | {f"Art {i}": ", ".join([row] * 512) for i in range(15)}
    layers = (f'{{"type": "tilelayer", "name": "{k}", "data": [{v}]}}' for k, v in data.items())
    size = '"width": 512, "height": 512, "tilewidth": 16, "tileheight": 16'
    return f'{{{size}, "layers": [{", ".join(layers)}]}}'


def big_ldtk_project():
    size = {"__cWid": 64, "__cHei": 32, "__gridSize": 16}
    tiles = [
        {"px": [i % 64 * 16, i // 64 * 16], "src": [32, 32], "f": 0, "t": 48, "d": [13, i], "a": 1}
        for i in range(64 * 32)
    ]
    floor = [0] * 64 * 31 + [1] * 64
    layers = [
        size | {"__identifier": "Collisions", "__type": "IntGrid", "intGridCsv": floor},
        size | {"__identifier": "Art", "__type": "AutoLayer", "autoLayerTiles": tiles},
    ]
    room = {"identifier": "Room", "pxWid": 1024, "pxHei": 512, "layerInstances": layers}
    text = json.dumps(room, separators=(",", ":"))
    return f'{{"defs": {{}}, "levels": [{",".join([text] * 190)}]}}'


@pytest.mark.skipif(sys.platform == "win32", reason="needs a child's peak memory")
@pytest.mark.parametrize("make", [big_tiled_map, big_ldtk_project])
def test_a_large_file_loads_in_memory_near_its_size(program, tmp_path, make):
    size = (tmp_path / "level.json").write_text(make())
    hero = {"position": [8, 20], "machine": "platformer"}
    scenario = {"dims": 2, "unit": "px", "clock": {"seconds": 1}, "actors": {"hero": hero}}
    scenario |= {"world": {"level": "level.json"}, "expect": ["near(final(hero.pos.y), 16, 0.01)"]}
    (tmp_path / "a.json").write_text(json.dumps(scenario))

    # A child starts with its parent's peak, so a fresh interpreter is the one to measure it.
    measure = (
        "import resource, subprocess, sys;"
        "subprocess.run(sys.argv[1:], check=True, stdout=sys.stderr);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    command = [sys.executable, "-c", measure, program, "run", tmp_path / "a.json"]
    peak = int(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)

    assert size > 20e6
    assert peak * (1 if sys.platform == "darwin" else 1024) < 3 * size
