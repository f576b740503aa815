import csv
import io
import json

import numpy as np
import pytest
from scipy import stats

import feelbench as fb

MODEL = "ghost.smoothing.model"


@pytest.fixture
def noisy(hopper):
    """`luck` is `speed` times a draw from 0 to 1, and a replica crosses a bad link."""
    hopper["actors"]["hero"]["vars"] = {"draw": 0}
    hopper["actors"]["hero"]["machine"]["enter"] = ["draw = random()"]
    hopper["measures"] = {"luck": "final(hero.draw) * speed", "rare": "first(hero.draw > 0.5)"}
    hopper["expect"] = []
    hopper["links"] = {"wan": {"latency": 0.05, "jitter": 0.04, "loss": 0.1}}
    replica = {"of": "hero", "link": "wan", "smoothing": {"model": "lerp"}}
    hopper["replicas"] = {"ghost": replica, "raw": {"of": "hero", "link": "wan"}}
    return hopper


@pytest.mark.parametrize(("seeds", "confidence"), [(2, 0.95), (3, 0.99), (30, 0.95), (401, 0.8)])
def test_a_summary_agrees_with_scipy(noisy, seeds, confidence):
    table = fb.sweep(noisy, {MODEL: ["snap", "lerp"]}, seeds=seeds, measures="ghost.error_mean")
    snap, lerp = table["ghost.error_mean"].reshape(2, seeds)

    first, second = table.summary(confidence=confidence).rows()

    interval = stats.ttest_1samp(lerp, 0).confidence_interval(confidence)
    paired = stats.ttest_rel(lerp, snap).confidence_interval(confidence)
    assert (second[MODEL], second["n"], second["baseline"]) == ("lerp", seeds, f"{MODEL}=snap")
    assert [second[key] for key in ("mean", "sd", "low", "high")] == pytest.approx(
        [lerp.mean(), lerp.std(ddof=1), *interval], rel=1e-9
    )
    assert [second["difference_low"], second["difference_high"]] == pytest.approx(paired, rel=1e-9)
    assert first["pairs"] == 0 and np.isnan(first["difference"])


def test_each_method_meets_the_same_draws(noisy):
    models = ["snap", "lerp", "buffered", "velocity"]
    table = fb.sweep(noisy, {MODEL: models}, seeds=8, measures=["ghost.safe_delay", "luck"])

    for name in ("ghost.safe_delay", "luck"):
        by_model = table[name].reshape(4, 8)
        assert (by_model == by_model[0]).all() and len(set(by_model[0])) > 1


def test_a_summary_pairs_runs_that_differ_only_in_the_baseline(noisy):
    table = fb.sweep(noisy, {"speed": [2, 5], MODEL: ["snap", "lerp"]}, seeds=20, measures="luck")
    mean_draw = table["luck"][:20].mean() / 2

    by_model, by_speed = table.summary(), table.summary({"speed": 5})

    assert by_model["mean"] == pytest.approx(np.array([2, 2, 5, 5]) * mean_draw)
    assert by_model["difference"][1::2].tolist() == [0, 0]
    assert by_speed["difference"][:2] == pytest.approx(-3 * mean_draw)


def test_replicas_of_one_scenario_are_compared_by_name(noisy):
    table = fb.sweep(noisy, seeds=10, measures=["*.stutter", "rare"])

    rows = {row["measure"]: row for row in table.summary("raw").rows()}

    difference = (table["ghost.stutter"] - table["raw.stutter"]).mean()
    assert rows["ghost.stutter"]["difference"] == pytest.approx(difference)
    assert rows["ghost.stutter"]["baseline"] == "raw.stutter"
    assert 0 < rows["rare"]["missing"] == np.isnan(table["rare"]).sum() == 10 - rows["rare"]["n"]


@pytest.mark.parametrize(
    ("seeds", "options", "cause"),
    [
        (0, {}, "give a number of seeds"),
        (2, {"baseline": {"sped": 2}}, "did you mean 'speed'"),
        (2, {"baseline": {"speed": 3}}, "no value that 'speed' takes"),
        (2, {"baseline": "ghots"}, "did you mean 'ghost'"),
        (2, {"confidence": 95}, "between 0 and 1"),
    ],
)
def test_a_summary_refuses_what_it_cannot_do(noisy, seeds, options, cause):
    with pytest.raises(fb.Error, match=cause):
        fb.sweep(noisy, {"speed": [2, 5]}, seeds=seeds).summary(**options)


def test_the_command_gives_the_same_summary(noisy, cli, tmp_path):
    (path := tmp_path / "noisy.json").write_text(json.dumps(noisy))
    words = ["sweep", path, "--vary", "speed=2,5", "--seeds", 6, "--measure", "luck", "--summary"]
    wanted = fb.sweep(noisy, {"speed": [2, 5]}, seeds=6, measures="luck").summary({"speed": 5})[0]

    as_json = json.loads(cli(*words, "--baseline", "speed=5", "--json").stdout)
    as_csv = cli(*words, "--baseline", "speed=5", "--out", tmp_path / "runs.csv").stdout

    assert as_json[0] == wanted
    assert float(next(csv.DictReader(io.StringIO(as_csv)))["low"]) == wanted["low"]
    assert len((tmp_path / "runs.csv").read_text().splitlines()) == 13


def test_a_measure_alone_has_the_value_that_it_has_among_all(noisy):
    noisy["cameras"] = {"main": {"follow": "ghost", "smoothing": {"model": "spring"}}}
    noisy["windows"] = {"hop": {"press": "jump", "goal": "top > 0.5"}}
    noisy["measures"] |= {
        "top": "highest(hero.pos.y)",
        "aloft": "duration(hero.pos.y > top / 2) + ghost.lag + hop.frames",
    }
    noisy["expect"] = ["aloft > main.jerk"]
    scenario = fb.load(noisy)
    run = scenario.run()

    for name, value in run.measures.items():
        row = fb.sweep(scenario, seeds=1, measures=name, threads=1)[0]
        assert (None if np.isnan(row[name]) else row[name]) == value, name
        assert row["passed"] == run.passed


def test_a_measure_that_is_not_asked_for_is_not_worked_out(noisy):
    frames = []
    noisy["replicas"]["ghost"]["smoothing"] = lambda view: frames.append(view.frame)
    noisy["measures"]["second_pass"] = "duration(hero.pos.y == highest(hero.pos.y))"

    fb.sweep(noisy, seeds=1, measures="luck")
    assert len(frames) == 100
    fb.sweep(noisy, seeds=1, measures="second_pass")
    assert len(frames) == 300


def curves(axes):
    return [line for line in axes.lines if line.get_linestyle() == "-"]


@pytest.mark.parametrize("from_file", [False, True])
def test_methods_get_a_curve_and_a_band_each(noisy, tmp_path, from_file):
    vary = {MODEL: ["snap", "lerp"], "speed": [2, 4, 6]}
    table = fb.sweep(noisy, vary, seeds=5, measures="ghost.error_mean", out=tmp_path / "t.csv")
    summary = table.summary()

    (axes,) = fb.plot_sweep(tmp_path / "t.csv" if from_file else table, measures="ghost.*").axes

    assert [text.get_text() for text in axes.get_legend().get_texts()] == ["snap", "lerp"]
    drawn = np.concatenate([line.get_ydata() for line in curves(axes)])
    assert drawn == pytest.approx(summary["mean"])
    band = axes.collections[1].get_paths()[0].vertices[:, 1]
    assert [band.min(), band.max()] == pytest.approx([summary["low"][3], summary["high"][5]])


@pytest.mark.parametrize("from_file", [False, True])
def test_a_varied_value_is_pooled_only_on_request(noisy, tmp_path, from_file):
    vary = {"speed": [2, 4], "gravity": range(30, 50)}
    table = fb.sweep(noisy, vary, measures="luck", out=tmp_path / "t.csv")
    source = tmp_path / "t.csv" if from_file else table

    with pytest.raises(fb.Error, match="also varies gravity"):
        fb.plot_sweep(source, "speed", measures="luck")
    assert len(curves(fb.plot_sweep(source, "gravity", measures="luck").axes[0])) == 2
    assert (
        len(curves(fb.plot_sweep(source, "speed", None, "luck", where={"gravity": 31}).axes[0]))
        == 1
    )
    pooled = fb.plot_sweep(source, "speed", measures="luck", pool="gravity")
    assert "Means over gravity" in pooled.get_supxlabel()


def test_maps_of_several_methods_share_a_scale(noisy):
    vary = {"speed": [2, 4], "gravity": [30, 50], MODEL: ["snap", "lerp"]}
    table = fb.sweep(noisy, vary, measures="ghost.error_mean")

    maps = [axes.images[0] for axes in fb.plot_sweep(table, measures="ghost.*").axes if axes.images]

    errors = table["ghost.error_mean"]
    assert [each.get_clim() for each in maps] == [(errors.min(), errors.max())] * 2


def test_replicas_share_one_axis(noisy):
    table = fb.sweep(noisy, seeds=4, measures=["*.lag", "*.stutter"])

    panels = fb.plot_sweep(table, measures=["*.lag", "*.stutter"]).axes

    assert [axes.get_ylabel() for axes in panels] == ["lag", "stutter"]
    assert [text.get_text() for text in panels[0].get_xticklabels()] == ["ghost", "raw"]


@pytest.mark.parametrize(
    ("name", "statistic"),
    [("luck", np.mean), ("median(luck)", np.median), ("p90(luck)", lambda x: np.percentile(x, 90))],
)
def test_tune_aims_at_a_statistic_over_seeds(noisy, name, statistic):
    noisy["seed"] = 7
    draws = fb.sweep(noisy, seeds=15, measures="luck")["luck"] / 4

    best = fb.tune(noisy, {name: 2}, ["speed"], seeds=15)

    assert best.met
    assert best.params["speed"] == pytest.approx(2 / statistic(draws), rel=0.002)
    assert best.measures[name] == pytest.approx(best.params["speed"] * statistic(draws))


def test_a_measure_that_a_seed_lacks_misses_its_target(noisy):
    best = fb.tune(noisy, {"rare": (None, 1)}, ["speed"], seeds=10, budget=40)

    assert not best.met and best.measures["rare"] is None


def test_a_front_is_the_known_one(noisy):
    # The least of both lie where gravity is 50, and speed is from 3 to 7.
    noisy["measures"] = {
        "a": "(speed - 3) ** 2 + abs(gravity - 50) / 10",
        "b": "-((speed - 7) ** 2) - abs(gravity - 50) / 10",
    }
    noisy["clock"] = {"frames": 1}

    best = fb.tune(noisy, {"a": "min", "b": "max"}, ["speed", "gravity"], front=True)

    front = best.front
    assert len(front) == 25 and (np.diff(front["a"]) > 0).all() and (np.diff(front["b"]) > 0).all()
    assert front["gravity"] == pytest.approx(50, abs=1.5)
    assert front["speed"][[0, -1]] == pytest.approx([3, 7], abs=0.15)
    assert best.params["speed"] == pytest.approx(5, abs=0.3)
    assert fb.plot_front(front).axes[0].lines[0].get_xdata().tolist() == front["a"].tolist()


def test_a_front_of_lag_and_stutter_keeps_to_its_limits(noisy, cli, tmp_path):
    (path := tmp_path / "noisy.json").write_text(json.dumps(noisy))
    targets = ["ghost.lag=min", "ghost.stutter=min", "max(ghost.error_mean)=:0.9"]
    words = ["--free", "ghost.smoothing.rate=1:50", "--seeds", 4, "--budget", 120, "--json"]

    front = json.loads(cli("tune", path, "--front", "--target", *targets, *words).stdout)["front"]

    assert len(front) > 10 and all(point["max(ghost.error_mean)"] <= 0.9 for point in front)
    rate = front[3]["ghost.smoothing.rate"]
    again = fb.sweep(noisy, {"ghost.smoothing.rate": [rate]}, seeds=4)
    assert front[3]["ghost.stutter"] == pytest.approx(again["ghost.stutter"].mean())


@pytest.mark.parametrize(
    ("targets", "options", "cause"),
    [
        ({"p95(luck)": 1}, {}, "give a number of seeds"),
        ({"p101(luck)": 1}, {"seeds": 2}, "a percentile such as p95"),
        ({"luck": "min"}, {"front": True}, "two measures or more"),
        ({"luck": 1}, {"seeds": -1}, "number of seeds"),
    ],
)
def test_tune_refuses_what_it_cannot_do(noisy, targets, options, cause):
    with pytest.raises(fb.Error, match=cause):
        fb.tune(noisy, targets, ["speed"], **options)
