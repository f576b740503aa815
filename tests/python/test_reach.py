import json
import os

import pytest

import feelbench as fb

ACROSS = "hero.grounded and hero.pos.x > 17"


@pytest.fixture
def gap(scenarios):
    return scenarios / "reach" / "gap.json"


def test_a_route_replays_and_saves(gap, tmp_path):
    route = fb.reach(gap, ACROSS)
    run = route.solution.run()
    assert route.reached
    assert run.frames == route.frames
    assert run.trace["hero.pos.x"][-1] > 17
    route.save(tmp_path / "solution.json")
    assert fb.load(tmp_path / "solution.json").run().hash == run.hash


def test_a_refusal_says_how_near_it_came(gap, tmp_path):
    heard = []
    route = fb.reach(gap, ACROSS, params={"gap": 6}, hold=4, progress=lambda *a: heard.append(a))
    assert not route
    assert route.exhausted
    assert route.nearest["position"][0] == pytest.approx(10.4, abs=0.11)
    assert "exhausted" in str(route)
    assert heard[0][0] == 8
    with pytest.raises(fb.Error, match="not reached"):
        route.save(tmp_path / "solution.json")


def test_a_change_is_listed_and_drawn(gap):
    change = fb.reach(gap, after={"gravity": 55}, hold=8)
    assert sorted(round(ledge.max[1], 1) for ledge in change.lost) == [0, 3.7, 7]
    assert b"lost (3)" in change.plot().to_bytes("svg")


def test_the_command_agrees_and_its_solution_runs_from_anywhere(cli, scenarios, tmp_path):
    goal = "hero.pos.x > 300"
    found = cli(
        *("reach", "levels/cave.json", "--goal", goal, "--json", "--out", tmp_path / "s.json"),
        cwd=scenarios,
    )
    assert found.returncode == 0
    assert json.loads(found.stdout) == fb.reach(scenarios / "levels" / "cave.json", goal).report
    assert cli("run", tmp_path / "s.json", cwd=tmp_path.parent).returncode == 0


def test_the_commands_statuses(cli, gap, tmp_path):
    out = tmp_path / "solution.json"
    refused = cli("reach", gap, "--goal", ACROSS, "--set", "gap=6", "--hold", 8, "--out", out)
    assert refused.returncode == 1
    assert not out.exists()
    assert cli("reach", gap, "--goal", "hero.pos.w > 1").returncode == 2


def test_the_command_and_python_avoid_the_same(cli, gap):
    low = "hero.pos.y > 1"
    found = cli(
        "reach", gap, "--goal", ACROSS, "--avoid", low, "--no-hazards", "--hold", 8, "--json"
    )
    route = fb.reach(gap, ACROSS, avoid=low, hazards=False, hold=8)
    assert not route
    assert route.report["avoided"] == [low]
    assert json.loads(found.stdout) == route.report


def test_a_saved_map_is_drawn(cli, gap, tmp_path):
    from feelbench.commands import main

    saved, picture = tmp_path / "map.json", tmp_path / "map.svg"
    assert cli("reach", gap, "--after", "gravity=55", "--hold", 8, "--out", saved).returncode == 1
    assert main(["plot", str(saved), "--out", str(picture)]) == 0
    assert "lost (3)" in picture.read_text()


def test_a_saved_map_holds_the_scenarios_own_draw_list(cli, scenarios, tmp_path):
    cave, saved = scenarios / "levels/cave.json", tmp_path / "map.json"
    cli("reach", cave, "--budget", 2000, "--out", saved)
    drawing = json.loads(fb.load(cave).run().draw(rounded=True))

    assert json.loads(saved.read_text())["drawings"] == [
        drawing | {"frames": drawing["frames"][:1]}
    ]


def test_check_catches_a_shortcut(cli, gap, tmp_path):
    lighter = {"extends": os.fspath(gap), "params": {"gravity": 45}, "golden": False}
    (tmp_path / "lighter.json").write_text(json.dumps(lighter))
    checked = cli("check", tmp_path / "lighter.json")
    assert checked.returncode == 1
    assert "to be out of reach" in checked.stdout
