import copy
from concurrent.futures import ThreadPoolExecutor

import pytest

import feelbench as fb


@pytest.fixture
def idle(hopper):
    """The hopper with no timeline."""
    played = copy.deepcopy(hopper)
    del played["actors"]["hero"]["input"]
    return fb.load(played)


def test_live_input_gives_the_same_rows_as_a_timeline(hopper, idle):
    expected = fb.load(hopper).run().trace
    sim = fb.Simulation(idle)

    while not sim.finished:
        sim.step(input={"move": (1, 0), "hero.jump": 25 <= sim.frame < 30})
        assert all(sim[name] == expected[name][sim.frame] for name in expected)

    assert (sim.frame, sim.time) == (100, 2)


def test_a_tap_between_two_steps_is_seen(idle):
    sim = fb.Simulation(idle)
    sim.set_input("hero", "jump", True)
    sim.set_input("hero", "jump", False)

    sim.step()

    assert sim["hero.state"] == "air"


def test_a_copy_goes_on_alone_and_restores_more_than_once(hopper):
    sim = fb.Simulation(hopper)
    sim.step(28)
    saved = sim.copy()
    first = sim.record(20)

    for _ in range(2):
        sim.restore(saved)
        assert sim.record(20) == first

    assert (saved.frame, copy.deepcopy(sim).frame, len(first)) == (28, 48, 21)


def test_live_play_has_the_measures_of_the_same_timeline(hopper, idle):
    run = fb.load(hopper).run()
    sim = fb.Simulation(idle)
    start = sim.copy()
    sim.step(70, input={"move": (-1, 0), "jump": True})
    sim.restore(start)
    assert sim.measures["hero.jump_height"] is None

    while not sim.finished:
        sim.step(input={"move": (1, 0), "jump": 25 <= sim.frame < 30})

    assert (sim.measures, sim.expect, sim.passed) == (run.measures, run.expect, run.passed)


def test_threads_that_share_a_simulation_lose_no_step(idle):
    sim = fb.Simulation(idle)

    def work(frames):
        for _ in range(20):
            sim.step(frames)
            sim.record(frames)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, [1, 50, 1, 50]))

    assert sim.frame == 2 * 20 * 102


def test_a_kept_trace_is_the_one_that_running_again_gives(hopper):
    scenario = fb.load(hopper)
    kept, again = scenario.run(), scenario.run(keep_trace=False)
    kept._setup = None

    assert (kept.trace, kept.hash) == (again.trace, again.hash)


def test_a_parameter_changes_from_the_next_step(hopper):
    sim = fb.Simulation(fb.load(hopper), {"speed": 2})
    sim.step(10)
    sim.set_param("speed", 8)
    sim.step(10)

    assert sim["hero.pos"] == pytest.approx((2 * 0.2 + 8 * 0.2, 0))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda sim: sim.set_input("hreo", "jump", True), "did you mean 'hero'"),
        (lambda sim: sim.set_input("hero", "jmup", True), "did you mean 'jump'"),
        (lambda sim: sim.set_input("hero", "move", 1), "is a 2-vector"),
        (lambda sim: sim.set_input("hero", "jump", float("nan")), "must be finite"),
        (lambda sim: sim.set_input("hero", "jump", "yes"), "takes a flag or numbers"),
        (lambda sim: sim.set_param("speed", 0), "from 1 to 10"),
        (lambda sim: sim.step(-1), "frames must be from 0"),
        (lambda sim: sim["hero.pos.q"], "no channel"),
    ],
)
def test_misuse_is_named(idle, call, cause):
    with pytest.raises(fb.Error, match=cause):
        call(fb.Simulation(idle))


@pytest.fixture
def lucky(hopper):
    hopper["actors"]["hero"]["vars"] = {"luck": 0}
    hopper["actors"]["hero"]["machine"]["update"].append("luck = random()")
    return fb.load(hopper)


def test_reset_forgets_everything_but_the_seed(lucky):
    sim = fb.Simulation(lucky, seed=4)
    sim.set_param("speed", 9)
    sim.step(40, input={"move": (-1, 0)})

    sim.reset()
    assert (sim.frame, sim.seed) == (0, 4)
    assert sim.record(100) == lucky.run({"seed": 4}).record()
    assert sim.measures == lucky.run({"seed": 4}).measures
    sim.reset(seed=5, params={"speed": 2})
    assert sim.record(100) == lucky.run({"seed": 5, "speed": 2}).record()


def test_setting_pos_is_a_teleport_that_later_passes_see_too(hopper):
    hopper["cameras"] = {"main": {"follow": "hero", "smoothing": {"model": "lerp"}}}
    hopper["measures"]["at_end"] = "duration(hero.pos.x == highest(hero.pos.x, hero.pos.x > 50))"
    sim = fb.Simulation(hopper)
    sim.step(10)

    sim["hero.pos"] = (100, 0)
    sim["hero.vel.y"] = 1
    sim.step()

    assert sim["hero.pos"] == sim["main.pos"] == (100.08, 0.02)
    assert sim.measures["hero.top_speed"] == pytest.approx(4)
    assert sim.measures["at_end"] == 0.02


@pytest.mark.parametrize(
    ("channel", "value", "cause"),
    [
        ("hero.motion", (1, 1), "worked out"),
        ("hero.input.jump", 1, "set_input"),
        ("hero.pos", 1, "takes 2 numbers"),
        ("hero.pos.x", float("inf"), "finite"),
        ("hero.pso", 1, "did you mean"),
    ],
)
def test_what_cannot_be_set_is_refused(hopper, channel, value, cause):
    with pytest.raises(fb.Error, match=cause):
        fb.Simulation(hopper)[channel] = value


def test_an_expression_reads_the_present_row_and_changes_nothing(lucky):
    sim = fb.Simulation(lucky)
    sim.step(27)
    sim.set_param("speed", 4)

    assert sim.evaluate("hero.pos * 2 + up") == (2 * sim["hero.pos.x"], 2 * sim["hero.pos.y"] + 1)
    assert sim.evaluate("in_state(air) and input.jump and vel.x == speed") == 1
    assert 0 <= sim.evaluate("random()") < 1
    sim.step(73)
    assert sim.evaluate("hero.in_state(air)") == 0
    assert sim["hero.luck"] == lucky.run().trace["hero.luck"][-1]
    for text, cause in [("since(grounded)", "earlier frames"), ("pos.x +", "the expression")]:
        with pytest.raises(fb.Error, match=cause):
            sim.evaluate(text)
