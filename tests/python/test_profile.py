import json

import pytest

import feelbench as fb

HEIGHT, APEX = "hero.profile.jump_height", "hero.profile.time_to_apex"


def stepped_height(launch, gravity, hz=60):
    """Of a jump whose first step has no gravity."""
    return sum(max(launch - gravity * step / hz, 0) for step in range(1000)) / hz


@pytest.fixture(scope="module")
def template(scenarios):
    return fb.load(scenarios / "presets/godot_template.json")


def test_two_versions_are_compared_and_drawn(template, tmp_path):
    compared = fb.profile(template, after={"gravity": 490})
    compared.plot().save(tmp_path / "feel.svg")

    assert compared.controls["jump"] == "jump"
    assert compared["jump_height"] == pytest.approx(stepped_height(400, 980), abs=0.1)
    assert compared.after["jump_height"] == pytest.approx(stepped_height(400, 490), abs=0.1)
    assert "Floatier than before" in str(compared)
    assert "Running jump" in (tmp_path / "feel.svg").read_text()


def test_a_run_works_a_figure_out_when_it_is_looked_up(template):
    measures = template.run({"jump_velocity": 300}).measures

    assert HEIGHT not in measures
    assert measures[HEIGHT] == pytest.approx(stepped_height(300, 980), abs=0.1)


def test_tuning_finds_the_values_that_move_its_targets_in_tens_of_runs(template):
    counts = []
    best = fb.tune(template, {HEIGHT: 96, APEX: 0.35}, progress=counts.append)

    assert best.met
    assert best.params.keys() == {"gravity", "jump_velocity"}
    launch, gravity = best.params["jump_velocity"], best.params["gravity"]
    assert stepped_height(launch, gravity) == pytest.approx(96, rel=0.002)
    assert launch / gravity == pytest.approx(0.35, abs=1 / 60)
    assert counts[-1] == best.tried < 30


def test_one_target_changes_one_value(template):
    assert fb.tune(template, {HEIGHT: 120}).params.keys() == {"jump_velocity"}


def test_a_limit_that_is_not_reached_and_a_count_of_zero_are_found(hopper, scenarios):
    hopper["params"]["limit"] = 20
    hopper["actors"]["hero"]["machine"]["update"] = ["vel.x = input.move.x * min(4, limit)"]
    hopper["measures"]["pace"] = "highest(hero.vel.x)"
    jumps = fb.tune(scenarios / "presets/platformer.json", {"hero.profile.air_jumps": 2})

    assert fb.tune(hopper, {"pace": 3}).params == {"limit": 3}
    assert jumps.params == {"air_jumps": 2}


def test_a_target_that_nothing_moves_is_named(cli, scenarios):
    done = cli(
        "tune", scenarios / "presets/godot_template.json", "--json",
        "--target", "hero.profile.coyote_time=0.1",
    )  # fmt: skip
    answer = json.loads(done.stdout)

    assert done.returncode == 1
    assert answer["params"] == {}
    assert "no free parameter moves hero.profile.coyote_time" in answer["conflicts"][0]


def test_a_misspelt_figure_is_an_error(template):
    with pytest.raises(fb.Error, match=f"did you mean '{HEIGHT}'"):
        fb.tune(template, {"hero.profile.jump_hieght": 96})
