"""Levels of meshes as a designer uses them: `level`, `new --level` and a picture."""

import json
from pathlib import Path

import pytest

import feelbench as fb

YARD = Path(__file__).parents[1] / "world/meshes/yard.glb"
FLOOR = "o Floor\nv -9 0 9\nv 9 0 9\nv 9 0 -9\nv -9 0 -9\nf -4 -3 -2 -1\n"


def block(name, low, high):
    """A closed box in OBJ, whose faces look outwards."""
    xs, ys, zs = zip(low, high, strict=True)
    lines = [f"o {name}", *(f"v {x} {y} {z}" for x in xs for y in ys for z in zs)]
    for face in ["0132", "4675", "0451", "2376", "0264", "1573"]:
        lines.append("f " + " ".join(str(int(corner) - 8) for corner in face))
    return "\n".join(lines) + "\n"


def facts(cli, *words):
    return json.loads(cli("level", *words, "--json").stdout)


def started(cli, folder, *words):
    scenario = folder / "start.json"
    result = cli("new", *words, "--out", scenario)
    assert result.returncode == 0, result.stderr
    assert cli("run", scenario).returncode == 0
    return fb.load(scenario).run()


def test_level_says_what_collides_and_why_the_rest_does_not(cli):
    found = facts(cli, YARD, "--one-way", "Shelf")
    uses = {node["name"]: (node["taken_as"], node["shape"]) for node in found["nodes"]}
    assert uses == {
        "Floor-col": ("ground", "mesh"),
        "Crate-convcolonly.001": ("ground", "convex"),
        "Shelf_colonly": ("one_way", "mesh"),
        "Bush": (None, None),
        "Goal": (None, None),
    }
    assert found["markers"] == [{"name": "start", "position": [1, 0.5, -2]}]
    assert found["bounds"] == {"min": [-20, 0, -20], "max": [20, 3, 20]}
    assert "left out, as others have a collision suffix" in cli("level", YARD).stdout


@pytest.mark.parametrize(
    ("corners", "option"),
    [("v 0 0 0\nv 9 0 0\nv 0 9 0", "--z-up"), ("v 0 0 0\nv 9 0 0\nv 0 0 9", "--two-sided")],
)
def test_a_floor_that_faces_the_wrong_way_is_pointed_out(cli, tmp_path, corners, option):
    level = tmp_path / "floor.obj"
    level.write_text(f"o Küche\n{corners}\nf 1 2 3\n", encoding="utf-8")
    assert option in facts(cli, level)["doubts"][0]
    assert "has no ground" in cli("new", "--level", level).stderr
    mended = facts(cli, level, option)
    assert (mended["doubts"], mended["nodes"][0]["name"]) == ([], "Küche")
    started(cli, tmp_path, "--level", level, option)


@pytest.mark.parametrize("preset", ["platformer", "godot_template", "unreal_template", "rpg"])
def test_a_starter_jumps_and_runs_from_the_marker(cli, tmp_path, preset):
    run = started(cli, tmp_path, preset, "--level", YARD)
    assert [run.trace[f"hero.pos.{axis}"][0] for axis in "xz"] == [1, -2]
    assert run.measures["hero.jump_height"] > 0.5


def test_a_starter_is_not_put_inside_a_closed_mesh(cli, tmp_path):
    level = tmp_path / "tower.obj"
    # The beam's underside passes for a ceiling over the floor within the tower.
    tower = block("Tower", (-2, -1, -2), (2, 20, 2)) + block("Beam", (-3, 9, -3), (3, 10, 3))
    level.write_text(FLOOR + tower)
    trace = started(cli, tmp_path, "--level", level).trace
    x, y, z = (trace[f"hero.pos.{a}"][0] for a in "xyz")
    assert max(abs(x), abs(z)) >= 2.5
    assert y == pytest.approx(0.1)


def test_options_for_the_other_kind_of_level_are_refused(cli, scenarios):
    assert "only for a level of tiles" in cli("level", YARD, "--name", "Top").stderr
    assert "only for a glTF" in cli("level", scenarios / "levels/cave.tmx", "--z-up").stderr
