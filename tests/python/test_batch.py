import numpy as np
import pytest

import feelbench as fb


@pytest.mark.parametrize("threads", [1, 3])
def test_a_batch_equals_single_runs_in_order(hopper, threads):
    scenario = fb.load(hopper)
    sets = [{"speed": speed, "clock.hz": hz} for speed in range(1, 11) for hz in (30, 50)]

    batch = scenario.run_batch(sets, channels=["hero.pos", "hero.state"], threads=threads)

    for row, values in enumerate(sets):
        run = scenario.run(values)
        assert batch.measures["high"][row] == run.measures["high"]
        assert batch.passed[row] == run.passed
        assert batch.traces[row] == run.record(["hero.pos", "hero.state"])
    assert np.isnan(batch.measures["never"]).all()


def test_a_failed_run_raises_unless_told_to_keep_going(hopper):
    scenario = fb.load(hopper)
    sets = [{"speed": 99}, {"speed": 2}]

    with pytest.raises(fb.Error, match="from 1 to 10"):
        scenario.run_batch(sets)
    batch = scenario.run_batch(sets, keep_going=True)

    np.testing.assert_allclose(batch.measures["far"], [np.nan, 4])
    assert "from 1 to 10" in batch.errors[0]
    assert batch.errors[1] is None


def test_a_measure_that_only_some_runs_have_is_nan_in_the_rest(hopper):
    batch = fb.load(hopper).run_batch([{}, {"measures.added": "7"}, {}])

    np.testing.assert_array_equal(batch.measures["added"], [np.nan, 7, np.nan])
    np.testing.assert_allclose(batch.measures["far"], 8)


def test_an_empty_batch_is_empty(hopper):
    assert len(fb.load(hopper).run_batch([])) == 0
