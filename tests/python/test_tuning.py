import json
import os

import numpy as np
import pytest

import feelbench as fb


def hop_height(launch, gravity, hz=50):
    """The highest of the stepped heights, with the velocity updated first."""
    steps = np.arange(1, 1000)
    return ((launch * steps - gravity * steps * (steps + 1) / (2 * hz)) / hz).max()


def test_a_height_and_a_time_are_met_together(scenarios):
    targets = {"hero.jump_height": 3, "hero.time_to_apex": 0.35}
    best = fb.tune(scenarios / "jump.json", targets, ["gravity", "jump_velocity", "speed"])

    assert best.met
    assert hop_height(best.params["jump_velocity"], best.params["gravity"], 60) == pytest.approx(
        3, rel=0.002
    )
    assert best.measures["hero.time_to_apex"] == pytest.approx(0.35, abs=1 / 60)
    assert best.params["speed"] == 6


def test_a_users_own_time_is_met_within_a_frame(hopper):
    hopper["measures"]["there"] = "first(hero.pos.x >= 5)"

    assert fb.tune(hopper, {"there": 0.71}, ["speed"]).met
    assert not fb.tune(hopper, {"there": 0.71}, ["speed"], tolerance=0.001, budget=500).met


def test_a_measure_is_minimised_within_a_range(hopper):
    hopper["measures"]["cost"] = "speed + 36 / speed"

    free = fb.tune(hopper, {"cost": "min"}, ["speed"])
    held = fb.tune(hopper, {"cost": "min", "far": (None, 10)}, ["speed"])

    assert free.params["speed"] == pytest.approx(6, rel=0.01)
    assert held.params["speed"] == pytest.approx(5, rel=0.001)


def test_one_answer_serves_several_scenarios(hopper, tmp_path):
    (tmp_path / "slow.json").write_text(json.dumps(hopper))
    (tmp_path / "long.json").write_text(json.dumps({**hopper, "clock": {"hz": 50, "seconds": 4}}))
    files = [tmp_path / "slow.json", tmp_path / "long.json"]

    best = fb.tune(files, {"slow:far": (12, None), "long:far": (None, 25)}, ["speed"])

    assert best.met
    assert 6 <= best.params["speed"] <= 6.25
    assert best.measures["long:far"] == pytest.approx(4 * best.params["speed"])


def test_the_answer_does_not_depend_on_the_threads(hopper):
    answers = [fb.tune(hopper, {"high": 2}, ["launch", "gravity"], threads=n) for n in (1, 3)]

    assert answers[0].params == answers[1].params


@pytest.mark.parametrize(
    ("targets", "conflict"),
    [
        ({"far": 30}, "the nearest is 20, where speed is at its upper bound, 10"),
        ({"far": 8, "hero.top_speed": 7, "high": 1}, "far = 8 and hero.top_speed = 7 can each"),
        ({"never": 1}, "never never happened"),
        ({"fixed": 2}, "no free parameter moves fixed"),
    ],
)
def test_what_stands_in_the_way_is_named(hopper, targets, conflict):
    hopper["measures"]["fixed"] = "gravity"
    best = fb.tune(hopper, targets, ["speed", "launch"], budget=3000)

    assert not best.met
    assert conflict in best.conflicts[0]


def test_mistakes_are_errors(hopper):
    with pytest.raises(fb.Error, match="did you mean 'speed'"):
        fb.tune(hopper, {"far": 1}, ["sped"])
    with pytest.raises(fb.Error, match="did you mean 'far'"):
        fb.tune(hopper, {"fra": 1}, ["speed"])
    with pytest.raises(fb.Error, match="must stay from 1 to 10"):
        fb.tune(hopper, {"far": 1}, {"speed": (0, 20)})
    with pytest.raises(fb.Error, match="must be a number"):
        fb.tune(hopper, {"far": "plenty"}, ["speed"])


def test_write_edits_each_value_where_it_is_defined(cli, hopper, tmp_path):
    params = '{/* é */ "launch": 10, "speed": {"value": 4, "max": 10}}'
    tuning = '{\r\n  // Feel.\r\n  "params": ' + params + "\r\n}\r\n"
    (tmp_path / "tuning.json").write_bytes(tuning.encode())
    text = json.dumps({**hopper, "extends": "tuning.json", "params": {"gravity": 50}}, indent=1)
    scenario = tmp_path / "level.json"
    scenario.write_text(text)

    missed = cli("tune", scenario, "--target", "far=99", "--free", "speed", "--write")
    assert missed.returncode == 1
    assert (tmp_path / "tuning.json").read_bytes() == tuning.encode()

    done = cli("tune", scenario, "--target", "far=15", "--free", "speed", "--write", "--json")
    assert json.loads(done.stdout)["params"] == {"speed": 7.5}
    assert (tmp_path / "tuning.json").read_bytes() == tuning.replace("4", "7.5").encode()
    assert scenario.read_text() == text


def test_write_overrides_a_preset_and_sets_a_setting(tmp_path):
    scenario = tmp_path / "walk.json"
    hero = {"machine": "translate", "position": [1, 0, 0], "input": [{"at": 0, "move": [1, 0]}]}
    measures = {"begin": "at(0, hero.pos.x)", "end": "final(hero.pos.x)"}
    document = {"clock": {"seconds": 1}, "actors": {"hero": hero}, "measures": measures}
    scenario.write_text(json.dumps(document))

    fb.tune(scenario, {"begin": 2, "end": 9}, ["speed", "hero.position.x"]).write()

    written = json.loads(scenario.read_text())
    assert written["params"] == {"speed": 7}
    assert written["actors"]["hero"]["position"] == [2, 0, 0]


@pytest.mark.parametrize(
    ("free", "value", "other_speed"),
    [("a.params.walk", 4, 6), ("a.params.run", 8, 6), ("a.params.dash", 24, 6), ("run", 8, 24)],
)
def test_write_sets_what_is_computed_for_one_actor(tmp_path, free, value, other_speed):
    machine = {"params": {"dash": "3 * run"}, "update": ["vel.x = dash"]}
    actors = {"a": {"machine": machine, "params": {"walk": 5}}, "b": {"machine": machine}}
    document = {"clock": {"frames": 2}, "params": {"walk": 1, "run": "2 * walk"}, "actors": actors}
    scenario = tmp_path / "pair.json"
    scenario.write_text(json.dumps(document))

    fb.tune(scenario, {"a.top_speed": 24}, [free]).write()

    written = fb.load(scenario)
    assert written.params[free].value == value
    speeds = [written.run().measures[f"{actor}.top_speed"] for actor in actors]
    assert speeds == pytest.approx([24, other_speed])


def test_sensitivity_splits_a_sums_variance_by_its_terms(hopper):
    hopper["measures"]["sum"] = "speed + 2 * launch"
    free = {"speed": (1, 5), "launch": (8, 12), "gravity": None}

    table = fb.sensitivity(hopper, free, ["sum", "never"]).set_index("parameter")

    assert table.total.to_dict() == pytest.approx(
        {"launch": 0.8, "speed": 0.2, "gravity": 0}, abs=0.02
    )


def test_too_many_samples_are_refused_at_once(hopper):
    with pytest.raises(fb.Error, match="past the limit of 2000000"):
        fb.sensitivity(hopper, samples=10**9)


def test_write_finds_a_solid_among_inherited_ones_and_an_unwritten_vector(tmp_path):
    def slab(left):
        return {"solids": [{"box": {"min": [left, -1], "max": [left + 10, 1]}}]}

    base, level = tmp_path / "base.json", tmp_path / "level.json"
    base.write_text(json.dumps({"dims": 2, "clock": {"seconds": 1}, "world": slab(-30)}))
    hero = {"body": {"box": [1, 1]}, "mover": {"model": "godot"}}
    hero["machine"] = {"update": ["vel.x = 9"]}
    measures = {"begin": "at(0, hero.pos.x)", "end": "final(hero.pos.x)"}
    own = {"extends": "base.json", "world": slab(4), "actors": {"hero": hero}}
    level.write_text(json.dumps({**own, "measures": measures}))
    free = {"world.solids.1.box.min.x": (4, 8), "hero.position.x": (0, 3)}

    best = fb.tune(level, {"begin": 2, "end": 5.5}, free)

    assert best.write() == [os.path.relpath(level)]
    written = json.loads(level.read_text())
    assert written["world"]["solids"][0]["box"]["min"] == pytest.approx([6, -1], abs=0.02)
    assert written["actors"]["hero"]["position"] == [2, 0]
