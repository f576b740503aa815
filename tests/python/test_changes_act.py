"""A change acts, is written where it acts, or is refused."""

import json
import pickle
import shutil

import pytest

import feelbench as fb


@pytest.fixture
def shadowed(hopper, tmp_path):
    """The hero goes 2 s at its own speed, which hides the scenario's."""
    hopper["actors"]["hero"]["params"] = {"speed": 3}
    hopper["params"]["spare"] = 1
    path = tmp_path / "shadowed.json"
    path.write_text(json.dumps({**hopper, "expect": []}, indent=2))
    return path


def far(source, params=None):
    return fb.load(source).run(params).measures["far"]


def test_a_hidden_name_acts_everywhere(shadowed):
    assert far(shadowed, {"speed": 5}) == pytest.approx(10)
    assert list(fb.sweep(shadowed, {"speed": [1, 2]})["far"]) == pytest.approx([2, 4])
    simulation = fb.Simulation(shadowed)
    simulation.set_param("speed", 5)
    simulation.step()
    assert simulation["hero.vel.x"] == 5
    fb.tune(shadowed, {"far": 14}, "speed").write()
    assert far(shadowed) == pytest.approx(14, rel=0.002)


def test_a_value_that_nothing_reads_cannot_be_varied(cli, shadowed):
    for words in (
        ["sweep", shadowed, "--vary", "spare=1,2"],
        ["tune", shadowed, "--target", "far=14", "--free", "speed", "spare"],
        ["reach", shadowed, "--after", "spare=2"],
    ):
        done = cli(*words)
        assert (done.returncode, "nothing reads" in done.stderr) == (2, True), words
    with pytest.raises(fb.Error, match="nothing reads"):
        fb.reach(shadowed, after={"spare": 2})
    assert "nothing reads" in cli("run", shadowed, "--set", "spare=2").stderr


def test_a_comparison_refuses_a_change_that_only_others_see(hopper):
    hopper["actors"]["twin"] = hopper["actors"]["hero"] | {"params": {"speed": 3}}
    with pytest.raises(fb.Error, match=r"twin\.params\.speed"):
        fb.reach(hopper, after={"speed": 1}, actor="twin")
    with pytest.warns(fb.ScenarioWarning, match="does not change twin"):
        fb.sweep(hopper, {"speed": [1, 2]})


@pytest.mark.parametrize(
    "change",
    [
        {"clock.seconds": 3},
        {"hero.params.speed": 2},
        {"hero.position.x": 1},
        {"hero.input[0].at": 0.5},
        {"launch": "2 * speed"},
        {"hero.machine.update[0]": "vel.x = 2 * speed"},
        {"hero.mover.model": "godot", "hero.body": {"box": [1, 1]}},
        {"hero.machine": "platformer", "jump_height": 2},
    ],
    ids=str,
)
def test_what_was_set_is_written_with_the_answer(hopper_file, change):
    hopper_file.write_text(hopper_file.read_text().replace("hero.pos.x)", "hero.pos.x) + speed"))
    tuning = fb.tune(fb.load(hopper_file).with_params(change), {"far": 16}, "speed", budget=200)
    tuning.write()
    assert fb.load(hopper_file).run().hash == tuning.run.hash


def test_files_are_written_all_or_none_and_values_are_printed(cli, hopper, tmp_path):
    first, last = tmp_path / "a.json", tmp_path / "z.json"
    last.write_text(json.dumps({"params": {"launch": hopper["params"].pop("launch")}}))
    first.write_text(before := json.dumps({**hopper, "extends": "z.json"}))
    last.chmod(0o400)
    done = cli(
        "tune", first, "--target=far=10", "--free=speed", "--set=launch=12", "--write", "--json"
    )

    assert (done.returncode, "read-only" in done.stderr) == (2, True)
    assert json.loads(done.stdout)["params"]["speed"] == pytest.approx(5, rel=0.002)
    assert first.read_text() == before


def test_a_path_through_a_linked_folder_is_read_written_and_pickled(hopper_file, tmp_path):
    (tmp_path / "feel").mkdir()
    (tmp_path / "feel" / "a.json").write_text('{"extends": "../hopper.json"}')
    (tmp_path / "game").mkdir()
    (tmp_path / "game" / "feel").symlink_to(tmp_path / "feel")
    scenario = tmp_path / "game" / "feel" / "a.json"

    fb.tune(scenario, {"far": 10}, "speed").write()
    assert far(hopper_file) == pytest.approx(10, rel=0.002)
    parcel = pickle.dumps(fb.load(scenario))
    shutil.rmtree(tmp_path / "game")
    assert far(pickle.loads(parcel)) == far(hopper_file)


def test_a_sweep_has_its_table_to_itself_until_it_ends(cli, hopper_file, tmp_path):
    words = ["sweep", hopper_file, "--vary", "speed=1,2", "--out", tmp_path / "table.csv"]
    rivals = []

    def interrupt(done, total):
        rivals.append(cli(*words))
        raise KeyboardInterrupt

    with pytest.raises(fb.SweepInterrupted):
        fb.sweep(hopper_file, {"speed": [1, 2]}, out=words[-1], progress=interrupt)
    assert (rivals[0].returncode, "another sweep" in rivals[0].stderr) == (2, True)
    assert cli(*words, "--resume").returncode == 0
