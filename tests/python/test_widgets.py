import pytest

import feelbench as fb


def test_a_slider_redraws_the_picture_and_the_measures(hopper):
    panel = fb.interact(hopper)
    speed, gravity = panel.sliders["speed"], panel.sliders["gravity"]
    first = panel.picture.value

    speed.value = 6

    assert (speed.min, speed.max, gravity.min, gravity.max) == (1, 10, 0, 150)
    assert speed.continuous_update
    assert panel.run.params == {"speed": 6}
    assert panel.run.measures["far"] == pytest.approx(12)
    assert "<td>12</td>" in panel.results.value
    assert panel.picture.value != first


def test_a_value_that_fails_leaves_the_last_good_run(hopper):
    hopper["params"]["rate"] = 50
    hopper["clock"]["hz"] = "rate"
    panel = fb.interact(hopper, "rate")

    panel.sliders["rate"].value = 0

    assert "clock.hz" in panel.problem.value
    assert panel.run.frames == 100
