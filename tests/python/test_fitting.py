import json
from pathlib import Path

import numpy as np
import pytest

import feelbench as fb

RECORDINGS = Path(__file__).parents[1] / "motion" / "recordings"

pytestmark = pytest.mark.filterwarnings("ignore:.*ignored the columns")


def save_path(file, time, x, y):
    np.savetxt(file, np.column_stack([time, x, y]), delimiter=",", header="time,x,y", comments="")
    return file


@pytest.fixture
def mistuned():
    """The scenario of an engine recording with each value 40% off, and the true values."""

    def make(name):
        scenario = fb.load(RECORDINGS / f"{name}.json")
        truth = {key: each.value for key, each in scenario.params.items()}
        factors = [1.4, 0.6, 1.4, 0.6]
        wrong = {key: truth[key] * factor for key, factor in zip(truth, factors, strict=False)}
        return scenario.with_params(wrong), truth

    return make


@pytest.mark.parametrize(
    "name",
    ["godot/2d_jumps", "godot/2d_one_way", "godot/3d_jump_30hz", "physx/seams_and_mixed_course"],
)
def test_an_engines_values_are_recovered(mistuned, name):
    scenario, truth = mistuned(name)

    found = fb.fit(scenario, RECORDINGS / f"{name}.csv", list(truth))

    assert found.params == pytest.approx(truth, rel=0.01)
    assert found.undetermined == []
    assert found.rms < 0.001


def test_a_value_that_the_recording_never_uses_is_reported_and_left(mistuned):
    scenario, truth = mistuned("physx/ledge_walk_off")

    found = fb.fit(scenario, RECORDINGS / "physx/ledge_walk_off.csv", list(truth))

    assert found.undetermined == ["jump_velocity"]
    assert found.params["jump_velocity"] == scenario.params["jump_velocity"].value


@pytest.mark.filterwarnings("ignore:.*no column `grounded`")
def test_noise_is_the_remaining_error_and_a_product_cannot_be_split(hopper, tmp_path):
    truth = fb.load(hopper).run({"speed": 6, "launch": 14}).trace
    noise = np.random.default_rng(1).normal(0, 0.01, len(truth))
    file = save_path(
        tmp_path / "a.csv", truth["time"], truth["hero.pos.x"] + noise, truth["hero.pos.y"]
    )
    hopper["params"]["boost"] = 1
    hopper["actors"]["hero"]["machine"]["update"] = ["vel.x = input.move.x * speed * boost"]

    found = fb.fit(hopper, file, ["speed", "boost", "launch"], budget=3000)

    assert found.params["speed"] * found.params["boost"] == pytest.approx(6, rel=0.002)
    assert found.params["launch"] == pytest.approx(14, rel=0.002)
    assert found.rms == pytest.approx(noise.std(), rel=0.05)
    assert found.undetermined == ["speed", "boost"]


def test_a_recording_is_converted_and_its_input_played(cli, hopper, hopper_file, tmp_path):
    later = {"launch": 12, "speed": 3, "hero.input.1.at": 1, "hero.input.2.at": 1.1}
    table = fb.load(hopper).run(later).trace.to_pandas()
    columns = {
        "Time": table.time,
        "X": 500 + 100 * table["hero.pos.x"],
        "Y": -100 * table["hero.pos.y"],
        "input.jump": table["hero.input.jump"],
        "input.move.x": table["hero.input.move.x"],
    }
    table.assign(**columns)[list(columns)].to_csv(
        tmp_path / "a.csv", sep=";", decimal=",", index=False
    )

    done = cli(
        *("fit", hopper_file, tmp_path / "a.csv", "--free", "speed", "launch"),
        *("--y-down", "--scale", "0.01", "--write", "--json"),
    )

    assert json.loads(done.stdout)["params"] == pytest.approx({"speed": 3, "launch": 12})
    assert "taken from its start" in done.stderr
    assert fb.load(hopper_file).params["launch"].value == pytest.approx(12)


def test_a_value_that_four_frames_barely_show_is_reported(mistuned):
    scenario, truth = mistuned("godot/2d_ramp_40")

    found = fb.fit(scenario, RECORDINGS / "godot/2d_ramp_40.csv", list(truth))

    assert found.undetermined == ["gravity", "jump_velocity"]
    assert found.params["speed"] == pytest.approx(truth["speed"], rel=0.01)
