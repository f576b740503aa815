"""Whole projects, and the quick map beside the full search."""

import json
import signal
import subprocess
import time
from pathlib import Path
from runpy import run_path

import pytest

import feelbench as fb

BENCH = run_path(Path(__file__).parents[2] / "bench" / "reach.py")
LOW = ["##########", "#........#", "#........#", "#S....####", "##########"]
# The jump is 56 px high, which clears this step of three cells. A fifth less does not.
HIGH = [
    "##########",
    "#........#",
    "#......E.#",
    "#.....####",
    "#.....####",
    "#S....####",
    "##########",
]
SPIKES = ["#" + "." * 13 + "#"] * 6 + ["#S...........E#", "####^^^^^^^####", "#" * 15]


def write_map(path, rows):
    def layer(name, letter):
        data = [int(cell == letter) for row in rows for cell in row]
        return {"type": "tilelayer", "name": name, "data": data, **size}

    size = {"width": len(rows[0]), "height": len(rows)}
    objects = [
        {
            "name": {"S": "start", "E": "Exit"}[cell],
            "x": x * 16 + 8,
            "y": y * 16 + 16,
            "point": True,
        }
        for y, row in enumerate(rows)
        for x, cell in enumerate(row)
        if cell in "SE"
    ]
    layers = [layer("Collision", "#"), layer("Spikes", "^")]
    layers.append({"type": "objectgroup", "name": "Things", "objects": objects})
    tileset = {"firstgid": 1, "name": "tiles", "tilewidth": 16, "tileheight": 16}
    level = {"tilewidth": 16, "tileheight": 16, "orientation": "orthogonal", **size}
    path.write_text(json.dumps(level | {"layers": layers, "tilesets": [tileset]}))


def write_game(folder, maps, **keys):
    for name, rows in maps.items():
        write_map(folder / f"{name}.tmj", rows)
    world = {"level": f"{next(iter(maps))}.tmj"}
    game = BENCH["scenario"](world, BENCH["PLAIN"], "start") | {"golden": False} | keys
    (folder / "game.json").write_text(json.dumps(game))
    return folder / "game.json"


def test_one_command_covers_every_map_and_names_the_broken_one(cli, tmp_path):
    game = write_game(tmp_path, {"low": LOW, "high": HIGH})
    done = cli("reach", game, "--all-levels", "--after", "jump_height*=0.8")
    assert done.returncode == 1
    assert "1 marker is lost: Exit." in done.stdout
    assert done.stdout.endswith("2 levels in all. The change breaks high.\n")

    project = fb.reach_levels(game, after={"jump_height*": 0.8})
    assert {name: one.lost_markers for name, one in project.levels.items()} == {
        "high": ["Exit"],
        "low": [],
    }
    picture = project.plot().to_bytes("svg")
    assert all(word in picture for word in (b"high", b"low", b"old route", b"lost markers (1)"))


def test_levels_are_named_by_file_pattern_or_world(cli, tmp_path):
    game = write_game(tmp_path, {"low": LOW, "high": HIGH})
    (tmp_path / "all.world").write_text(json.dumps({"maps": [{"fileName": "high.tmj"}]}))
    for name in ("high.tmj", "h*.tmj", "all.world"):
        report = json.loads(cli("reach", game, "--json", "--levels", name, cwd=tmp_path).stdout)
        assert [level["level"]["title"] for level in report["levels"]] == ["high"]
    assert "'hihg.tmj' names no level" in cli("reach", game, "--levels", "hihg.tmj").stderr


def test_a_level_that_cannot_be_read_fails_the_command_but_not_the_others(cli, tmp_path):
    game = write_game(tmp_path, {"low": LOW, "bare": ["...", "..."]})
    project = fb.reach_levels(game)
    assert (list(project.levels), list(project.errors)) == (["low"], ["bare"])
    assert cli("reach", game, "--all-levels").returncode == 1


def test_check_keeps_every_marker_of_every_level_in_reach(cli, tmp_path):
    maps, requirement = {"low": LOW, "high": HIGH}, [{"markers": True, "levels": "*"}]
    assert cli("check", write_game(tmp_path, maps, reach=requirement)).returncode == 0
    weak = BENCH["PLAIN"] | {"jump_height": 45}
    done = cli("check", write_game(tmp_path, maps, reach=requirement, params=weak))
    assert done.returncode == 1
    assert "expected Exit in high to be reachable" in done.stdout


def test_a_jump_that_grazed_a_row_of_spike_tiles_counts_as_lost(tmp_path):
    # 112 px less the body's 12 is 7 more than the jump, so it needs coyote time over the spikes.
    change = fb.reach(write_game(tmp_path, {"spikes": SPIKES}), after={"speed": 100})
    assert change.lost_markers == ["Exit"]
    assert all(ledge["grazes"] for ledge in change.report["lost"])


def test_the_levels_of_ldtks_sample_start_where_a_player_comes_in(shared):
    world = {"level": str(shared / BENCH["SAMPLE"])}
    project = fb.reach_levels(BENCH["scenario"](world, BENCH["PLAIN"], "Player"))
    assert len(project.levels) == 4
    assert all(
        marker["reached"]
        for marker in project.levels["Your_typical_2D_platformer"].markers.values()
    )
    # Its only way in is a ladder through the floor, two ladders below the door.
    assert project.levels["Top"].markers["Door"]["reached"]
    assert not project.levels["Top"].report["floats"]


def test_ctrl_c_gives_what_the_search_has(program, tmp_path):
    game = tmp_path / "game.json"
    game.write_text(json.dumps(BENCH["random_scenario"](1, "all moves", 200, 40)))
    command = [program, "reach", game, "--json", "--hold", "1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as running:
        time.sleep(2)
        running.send_signal(signal.SIGINT)
        report = json.load(running.stdout)
    assert running.returncode == 128 + signal.SIGINT
    assert (report["ending"], report["exhausted"]) == ("stopped", False)


@pytest.mark.parametrize("seed", range(2))
def test_verdicts_agree_with_the_full_search(program, seed):
    document = BENCH["random_scenario"](seed, ["plain", "air jump"][seed % 2], 16, 10)
    counts = BENCH["wrong_verdicts"](str(program), document, 4)
    assert counts["ledges"] > 1
    assert not any(
        counts[name] for name in ("false lost", "false fine", "false trapped", "trap missed")
    )
