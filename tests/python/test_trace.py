import gc

import numpy as np
import pytest

import feelbench as fb


@pytest.fixture
def trace(hopper):
    return fb.load(hopper).run().trace


def test_channels_are_read_only_views_that_outlive_their_run(hopper):
    run = fb.load(hopper).run()
    x = run.trace["hero.pos.x"]
    assert np.shares_memory(x, run.trace["hero.pos.x"])
    del run
    gc.collect()

    assert not x.flags.owndata
    assert not x.flags.writeable
    np.testing.assert_allclose(x, 4 * np.arange(101) / 50)


def test_a_vector_has_a_row_for_each_frame(trace):
    assert trace["hero.pos"].shape == (101, 2)
    assert trace.to_numpy()[26]["hero.state"] == "air"


def test_record_ignores_the_scenarios_thinning(hopper):
    run = fb.load(hopper | {"trace": {"channels": ["hero.pos.y"], "every": 40}}).run()

    assert run.trace.channels == ["frame", "time", "hero.pos.y"]
    assert run.trace["frame"].tolist() == [0, 40, 80]
    assert len(run.record("hero.vel")["hero.vel.x"]) == 101


@pytest.mark.parametrize("suffix", ["csv", "jsonl", "parquet", "arrow"])
def test_a_saved_trace_reads_back_bit_for_bit(trace, tmp_path, suffix):
    awkward = np.resize(np.array(["=1+1", "a,b", "", "1", "'x"], dtype=object), len(trace))
    trace = fb.Trace(dict(trace) | {"other.state": awkward, "gun.clip": trace["time"]})

    trace.save(tmp_path / f"trace.{suffix}")

    assert fb.read_trace(tmp_path / f"trace.{suffix}") == trace


def test_tables_convert_back(trace):
    with_gaps = trace.to_pandas().replace("", None)

    assert fb.Trace.from_pandas(trace.to_pandas()) == trace
    assert fb.Trace.from_pandas(with_gaps) == trace
    assert fb.Trace.from_arrow(trace.to_arrow()) == trace


def test_trace_files_equal_the_programs(trace, hopper_file, cli, tmp_path):
    cli("run", hopper_file, "--out", tmp_path / "native.csv")
    cli("run", hopper_file, "--out", tmp_path / "native.jsonl")

    trace.save(tmp_path / "python.csv")

    assert (tmp_path / "python.csv").read_bytes() == (tmp_path / "native.csv").read_bytes()
    assert fb.read_trace(tmp_path / "native.jsonl") == trace


def test_states_and_events_are_tidy_tables(trace):
    states, events = trace.states(), trace.events()

    # The hop's 19 steps of 9, 8, ... -9 m/s add up to nothing.
    assert states[["state", "frame", "frames"]].values.tolist() == [
        ["ground", 0, 26],
        ["air", 26, 19],
        ["ground", 45, 55],
    ]
    assert states["duration"].sum() == pytest.approx(2)
    assert events[["actor", "event", "frame", "ignored"]].values.tolist() == [
        ["hero", "jump.pressed", 26, False],
        ["hero", "jump.released", 31, True],
    ]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.csv", "frame,x\n0,1\n1,oops\n", r"a\.csv: column 'x' .* row 1 is 'oops'"),
        ("a.jsonl", '{"frame": 0}\n{"frame": \n', r"a\.jsonl, line 2"),
        ("a.parquet", "text", r"cannot read .*a\.parquet"),
        ("a.xlsx", "", "must end in one of"),
    ],
)
def test_a_bad_trace_file_is_named(tmp_path, name, text, cause):
    (tmp_path / name).write_text(text)

    with pytest.raises(fb.Error, match=cause):
        fb.read_trace(tmp_path / name)


def test_a_trace_too_large_for_memory_is_refused_at_once(hopper):
    with pytest.raises(fb.Error, match="past the limit"):
        fb.Simulation(hopper).record(10**9)


def test_a_missing_number_reads_back_from_csv_and_is_refused_in_json(tmp_path):
    trace = fb.Trace({"frame": [0, 1], "time": [0, 1], "hero.pos.x": [1, np.nan]})

    trace.save(tmp_path / "gap.csv")

    assert fb.read_trace(tmp_path / "gap.csv") == trace
    with pytest.raises(fb.Error, match="cannot hold NaN"):
        trace.save(tmp_path / "gap.jsonl")


def test_the_mark_of_too_many_events_is_no_event():
    trace = fb.Trace({"frame": [0], "time": [0], "hero.events": ["a unseen:b ..."]})

    assert trace.events().event.tolist() == ["a"]
