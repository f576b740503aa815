import json
import pickle
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
import pytest

import feelbench as fb

RESTLESS = [
    "vel = ground(input.move) * 6 if frame % 200 < 140 else vel * 0",
    "if length(vel) > 0: facing = angle(vel) + 90",
    "if frame % 173 == 0: pos.x += 40",
]
CONDITIONS = {
    "as shipped": {},
    "a bad link": {"links.wan": {"jitter": 0.2, "loss": 0.3, "duplicate": 0.3, "reorder": 0.2}},
    "an uneven clock": {"clock.hz": 47, "clock.jitter": 0.004, "delay": 1 / 7, "rate": 60},
    "no delay": {"delay": 0, "links.wan": {"latency": 0, "jitter": 0}},
    "fixed steps": {"clock.fixed_hz": 50, "clock.interpolate": True, "delay": 0.1},
}


@pytest.fixture
def shipped(scenarios):
    return fb.load(scenarios / "network" / "own_model.json").to_dict()


def assert_alike(run, own, built_in):
    trace = run.record([f"{own}.*", f"{built_in}.*"])
    names = [name.removeprefix(built_in) for name in trace if name.startswith(f"{built_in}.")]
    assert ".pos.x" in names
    for name in names:
        assert np.array_equal(trace[own + name], trace[built_in + name]), name
    for name, value in run.measures.items():
        if name.startswith(f"{built_in}."):
            assert run.measures[own + name.removeprefix(built_in)] == value, name


@pytest.mark.parametrize("dims", [2, 3])
@pytest.mark.parametrize("sender", [{}, {"threshold": 0.3, "quantize": 0.01, "send_hz": 13}])
@pytest.mark.parametrize("condition", CONDITIONS)
def test_scripts_give_the_built_in_results_exactly(shipped, condition, sender, dims):
    shipped["dims"] = dims
    hero = shipped["actors"]["hero"]
    hero["machine"]["update"] = RESTLESS
    hero["input"] = [{"at": 0, "move": ["sin(time * 100)", "cos(time * 170)"]}]
    for replica in shipped["replicas"].values():
        replica.update(sender)
    for camera in shipped["cameras"].values():
        camera.update({"dead_zone": 0.1} | ({"yaw": 30, "fov": 60} if dims == 3 else {}))

    run = fb.load(shipped).run(CONDITIONS[condition])

    assert_alike(run, "my_lerp", "lerp")
    assert_alike(run, "my_buffered", "buffered")
    assert_alike(run, "my_eased", "eased")


def with_model(shipped, smoothing, **replica):
    own = {"of": "hero", "link": "wan", "smoothing": smoothing, **replica}
    return shipped | {"replicas": shipped["replicas"] | {"own": own}}


def test_receive_sees_each_packet_once_and_variables_are_channels(shipped):
    shipped["links"]["wan"] = {"latency": 0.05, "duplicate": 1}
    counting = {
        "model": "script",
        "vars": {"count": 0, "transit": 0, "last": [0, 0], "gap": 0},
        "start": ["count = 100"],
        "receive": ["count += 1", "transit = received.arrival - received.time"],
        "update": ["last = packet(0).pos", "gap = packet(0).time - packet(2).time"],
    }

    trace = fb.load(with_model(shipped, counting, send_hz=20)).run().record("own.*")

    # Those sent after the start, and at least 0.05 s before the end.
    assert trace["own.count"][-1] == 100 + 199
    assert trace["own.transit"][-1] == pytest.approx(0.05)
    assert trace["own.gap"][-1] == pytest.approx(0.1)
    assert trace["own.last.x"][-1] != 0


def test_a_script_pays_for_the_velocity_that_it_reads(shipped):
    def bandwidth(line):
        model = {"model": "script", "update": [line]}
        return fb.load(with_model(shipped, model)).run().measures["own.bandwidth"]

    # Two more floats in each of 301 packets, over 10 s.
    extra = bandwidth("pos = newest.pos + packet(0).vel * dt") - bandwidth("pos = newest.pos")
    assert extra == pytest.approx(8 * 301 / 10)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"update": ["pos = newest.pso"]}, "no part 'pso'; it has found, time"),
        ({"update": ["newest.pos = pos"]}, "cannot be assigned"),
        ({"update": ["hero.pos = pos"]}, "cannot be assigned"),
        ({"update": ["pos = received.pos"]}, "unknown name 'received.pos'"),
        ({"update": ["pos = packet_before(2).pos"]}, "raise `history`"),
        ({"update": ["pos = packet(-1).pos"]}, "counted back from 0"),
        ({"update": ["pos /= 0"]}, r"stopped being finite.*frame 1"),
        ({"update": [], "vars": {"error": 0}}, "already has a value called 'error'"),
        ({"update": [], "vars": {"rate": 0}}, "both a variable and a parameter"),
        ({}, "update"),
    ],
)
def test_a_faulty_script_is_refused_with_its_cause(shipped, keys, cause):
    with pytest.raises(fb.Error, match=cause):
        fb.load(with_model(shipped, {"model": "script", **keys})).run()


def test_a_cameras_script_starts_afresh_at_a_cut(shipped):
    shipped["actors"]["hero"]["machine"]["update"] = ["if frame == 100: pos = vec(50, 0)"]
    shipped["actors"]["hero"]["input"] = []
    shipped["cameras"]["my_eased"]["smoothing"] = {
        "model": "script",
        "vars": {"frames": 0, "began": [0, 0]},
        "start": ["began = pos"],
        "update": ["frames += 1"],
    }

    trace = fb.load(shipped).run().record("my_eased.*")

    assert trace["my_eased.frames"][[99, 100, 130]].tolist() == [99, 0, 30]
    assert trace["my_eased.began.x"][[99, 100]].tolist() == [0, 50]


def eased(view):
    return view.pos + (view.newest.pos - view.pos) * min(10 * view.dt, 1)


def delayed(view):
    a, b = view.packet_before(view.behind), view.packet_after(view.behind)
    view.pos = a.pos + (b.pos - a.pos) * view.share_between(view.behind)
    view.starved = not b.found
    view.as_of = max(view.time - view.behind, 0) if b.found else a.time


def test_functions_give_the_built_in_results_exactly(shipped):
    buffer = {"model": "function", "function": delayed, "vars": {"behind": 0.15}, "starves": True}

    run = fb.load(shipped).run(
        {
            "my_lerp.smoothing": eased,
            "my_buffered.smoothing": buffer,
            "my_eased.smoothing": lambda view: view.pos + (view.goal - view.pos) * (10 * view.dt),
        }
    )

    assert_alike(run, "my_lerp", "lerp")
    assert_alike(run, "my_buffered", "buffered")
    assert_alike(run, "my_eased", "eased")


def test_a_functions_variables_rewind(shipped):
    def count(view):
        view.seen += view.arrived

    model = {"model": "function", "function": count, "vars": {"seen": 0}}
    sim = fb.Simulation(with_model(shipped, model))
    sim.step(60)
    saved = sim.copy()
    sim.step(60)
    later = sim["own.seen"]
    sim.restore(saved)
    assert 0 < sim["own.seen"] < later
    sim.step(60)
    assert sim["own.seen"] == later


def test_functions_sweep_on_threads_and_on_other_processes(shipped, tmp_path):
    scenario = fb.load(with_model(shipped, eased)).with_params({"clock.seconds": 1})
    vary = {"my_lerp.smoothing": [{"model": "lerp"}, eased]}
    options = {"seeds": 3, "measures": ["*lerp.error_mean", "own.error_mean"]}

    table = fb.sweep(scenario, vary, threads=2, **options)
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        assert fb.sweep(scenario, vary, executor=pool, **options) == table
    out = tmp_path / "table.csv"
    fb.sweep(scenario, vary, out=out, **options)
    (tmp_path / ".table.csv.sweep").unlink()
    assert fb.sweep(scenario, vary, out=out, resume=True, **options) == table

    assert np.array_equal(table["my_lerp.error_mean"], table["lerp.error_mean"])
    assert np.array_equal(table["own.error_mean"], table["lerp.error_mean"])
    assert pickle.loads(pickle.dumps(scenario)).run().hash == scenario.run().hash


@pytest.mark.parametrize(
    ("function", "error", "cause"),
    [
        (lambda view: 1 / 0, ZeroDivisionError, "division"),
        (lambda view: (1, 2, 3), fb.Error, "must give 2 finite numbers for pos"),
        (lambda view: (np.nan, 0), fb.Error, "must give 2 finite numbers for pos"),
        (lambda view: view.newest.vel, AttributeError, '"velocity": True'),
        (lambda view: setattr(view, "mine", 1), AttributeError, "`vars`"),
    ],
)
def test_a_faulty_function_raises_its_cause(shipped, function, error, cause):
    with pytest.raises(error, match=cause):
        fb.load(with_model(shipped, function)).run()


def test_a_view_is_of_no_use_after_its_call(shipped):
    kept = []
    fb.load(with_model(shipped, kept.append)).run({"clock.seconds": 0.1})

    with pytest.raises(fb.Error, match="lasts only"):
        kept[0].packet(0)


def test_a_file_cannot_name_a_function(shipped, cli, tmp_path):
    path = tmp_path / "named.json"
    path.write_text(json.dumps(with_model(shipped, {"model": "function", "function": "os.abort"})))

    assert "runs only in Python" in cli("run", path).stderr
    with pytest.raises(fb.Error, match="give the Python function itself"):
        fb.load(path)


def test_a_function_is_not_written_into_a_file(scenarios, tmp_path):
    path = tmp_path / "own.json"
    path.write_text(text := (scenarios / "network" / "own_model.json").read_text())
    scenario = fb.load(path, params={"my_lerp.smoothing": eased, "clock.seconds": 1})

    with pytest.raises(fb.Error, match="cannot hold the Python function 'eased'"):
        fb.tune(scenario, {"buffered.lag": (0.1, 0.2)}, ["delay"], budget=20).write()
    assert path.read_text() == text
