"""The whole loop: values go out to a real engine, and its recording comes back."""

import csv
import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

import feelbench as fb

HEIGHT = 3
PIXELS = 32


@pytest.fixture(scope="module")
def tuned(scenarios):
    scenario = fb.load(scenarios / "jump.json")
    best = fb.tune(scenario, targets={"hero.jump_height": HEIGHT}, free=["jump_velocity"])
    return scenario.with_params(best.params)


def record(version, tuned, project):
    if version == 3:
        engine = [shutil.which("godot3-server") or pytest.skip("godot3-server is not installed")]
    else:
        engine = [os.environ.get("GODOT") or pytest.skip("GODOT names no Godot 4"), "--headless"]
    here = Path(__file__).parent
    (project / "project.godot").write_text(f"config_version={version + 1}\n")
    shutil.copy(here / f"godot{version}" / "jump.gd", project)
    recorders = here.parents[1] / "engines/godot/recorder"
    shutil.copy(recorders / f"godot{version}/feelbench_recorder.gd", project)
    fb.export(tuned, project / "feel.gd", scale=PIXELS)
    done = subprocess.run(
        [*engine, "--path", project, "--fixed-fps", "60", "--script", "jump.gd"],
        env={**os.environ, "HOME": str(project)},
        capture_output=True,
        text=True,
        timeout=60,
        check=False,
    )
    assert "SCRIPT ERROR" not in done.stderr, done.stderr
    return {"file": project / "recording.csv", "scale": 1 / PIXELS}


@pytest.fixture(scope="module")
def recording(tuned, tmp_path_factory):
    return record(4, tuned, tmp_path_factory.mktemp("godot"))


@pytest.fixture(scope="module")
def recording_of_godot3(tuned, tmp_path_factory):
    return record(3, tuned, tmp_path_factory.mktemp("godot3"))


def test_an_exported_jump_reaches_its_height_in_godot(recording):
    with recording["file"].open() as file:
        heights = [float(row["y"]) for row in csv.DictReader(file)]
    assert (max(heights) - heights[-1]) / PIXELS == pytest.approx(HEIGHT, rel=0.01)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("engine", ["recording", "recording_of_godot3"])
def test_the_recorders_file_is_measured_like_the_simulation(engine, request, tuned):
    recording = request.getfixturevalue(engine)
    real = fb.load({"dims": 2, "actors": {"hero": {"recording": recording}}}).run()
    simulated = tuned.run()
    for name in ("jump_height", "time_to_apex", "top_speed"):
        expected = simulated.measures[f"hero.{name}"]
        assert real.measures[f"hero.{name}"] == pytest.approx(expected, rel=0.01)
    assert set(real.trace["hero.state"]) == {"idle", "run", "air"}


def test_the_recorded_input_drives_the_simulation_along_the_real_path(recording, tuned):
    scenario = tuned.to_dict()
    hero = scenario["actors"]["hero"]
    scenario["actors"] = {
        "hero": {**hero, "input": [], "recorded_input": recording, "position": [0, 1 / PIXELS]},
        "real": {"recording": recording},
    }
    del scenario["clock"]
    scenario["measures"]["gap"] = "highest(distance(hero.pos, real.pos))"
    assert fb.load(scenario).run().measures["gap"] < 0.01 * HEIGHT


def test_godot_4_records_a_tap_within_a_tick_and_all_rows_until_it_is_killed(scenarios, tmp_path):
    godot = os.environ.get("GODOT") or shutil.which("godot") or pytest.skip("no Godot 4")
    (tmp_path / "project.godot").write_text("config_version=5\n")
    shutil.copy(Path(__file__).parent / "godot4" / "tap.gd", tmp_path)
    shutil.copy(scenarios.parent / "engines/godot/recorder/godot4/feelbench_recorder.gd", tmp_path)
    done = subprocess.run(
        [godot, "--headless", "--path", tmp_path, "--fixed-fps", "60", "--script", "tap.gd"],
        env={**os.environ, "HOME": str(tmp_path)},
        capture_output=True,
        text=True,
        timeout=60,
        check=False,
    )
    assert "SCRIPT ERROR" not in done.stderr, done.stderr

    hero = {"recording": tmp_path / "recording.csv"}
    run = fb.load({"dims": 2, "unit": "px", "actors": {"hero": hero}}).run()

    assert (run.frames, run.trace["hero.input.jump"].sum()) == (90, 1)
    assert run.measures["hero.jump_height"] == pytest.approx(sum(range(0, 601, 30)) / 60, abs=0.1)
    assert run.measures["hero.top_speed"] == pytest.approx(300, rel=1e-3)


def test_an_exported_header_compiles(cli, hopper_file, tmp_path):
    compiler = shutil.which("c++") or pytest.skip("there is no C++ compiler")
    assert cli("export", hopper_file, "--scale", 100, "--out", tmp_path / "feel.h").returncode == 0
    source = tmp_path / "game.cpp"
    source.write_text('#include "feel.h"\nstatic_assert(Feel::kSpeed == 400, "");\n')
    subprocess.run([compiler, "-fsyntax-only", source], check=True)


def test_json_output_leaves_an_exported_file_in_its_own_language(cli, hopper_file, tmp_path):
    script = tmp_path / "feel.gd"
    done = cli("export", hopper_file, "--json", "--out", script)
    assert json.loads(done.stdout) == {"out": str(script)}
    assert "const SPEED = 4.0" in script.read_text()
    assert cli("export", hopper_file, "--json", "--format", "godot").returncode == 2


def test_export_prints_json_and_never_replaces_the_scenario(cli, hopper_file):
    done = cli("export", hopper_file, "--json", "--y", "down", "--set", "launch=12")
    assert json.loads(done.stdout) == {"gravity": 50, "launch": -12, "speed": 4}
    before = hopper_file.read_text()
    assert cli("export", hopper_file, "--out", hopper_file).returncode == 2
    assert hopper_file.read_text() == before
