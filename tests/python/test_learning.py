import pickle
import subprocess
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence

import feelbench as fb

RIGHT, STILL = [0, 1], [0, 0]


@pytest.fixture
def room():
    """A box 1 by 2 on a floor, with a wall 3 m ahead, a ledge behind it and spikes."""
    return {
        "dims": 2,
        "clock": {"hz": 50, "seconds": 1},
        "world": {
            "solids": [
                {"box": {"min": [-9, -1], "max": [9, 0]}},
                {"box": {"min": [3.5, 0], "max": [4, 2]}},
                {"box": {"min": [-2, 2], "max": [-1, 2.2]}, "one_way": True},
            ],
            "triggers": {"spikes": {"box": {"min": [1, 0], "max": [2, 0.5]}}},
        },
        "actors": {
            "hero": {"position": [0.5, 0], "machine": "platformer", "body": {"box": [1, 2]}}
        },
    }


@pytest.mark.parametrize(
    "name",
    ["jump", "walk_and_fly", "levels/cave", "combat/knock_out", "presets/unreal", "presets/rpg"],
)
@pytest.mark.parametrize("continuous", [False, True])
def test_gymnasiums_checker_passes_without_a_warning(scenarios, name, continuous):
    path = next(scenarios.glob(f"{name}*.json"))
    actors = fb.load(path).scene["actors"]
    env = fb.make_env(
        path,
        actor=next(actor["name"] for actor in actors if actor["inputs"]),
        observe=["pos", "vel.x * 2", fb.Rays(4), fb.Tiles(3, 3)],
        reward="vel.x * dt + random()",
        terminated="pos.y < -50",
        info={"height": "pos.y"},
        continuous=continuous,
        timing_error=0.02,
        render_mode="rgb_array",
    )
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(env)


def test_an_episode_is_the_simulation_under_the_agents_input(hopper):
    env = fb.make_env(
        hopper,
        observe=["hero.pos", "in_state(air)"],
        reward="hero.vel.x * dt",
        terminated="hero.pos.x < -100",
    )
    hopper["actors"]["hero"]["input"] = []
    sim = fb.Simulation(hopper)
    assert env.actions == {"jump": [0, 1], "move.x": [0, 1, -1]}
    assert env.observation_names == ["hero.pos.x", "hero.pos.y", "in_state(air)"]

    env.reset(seed=0)
    env.action_space.seed(0)
    for frame in range(1, 101):
        jump, move = action = env.action_space.sample()
        sim.step(input={"jump": jump, "move": ([0, 1, -1][move], 0)})
        seen, reward, terminated, truncated, _ = env.step(action)
        assert seen.tolist() == np.float32([*sim["hero.pos"], sim["hero.state"] == "air"]).tolist()
        assert (reward, terminated, truncated) == (sim["hero.vel.x"] * 0.02, False, frame == 100)


def test_inputs_that_the_agent_lacks_keep_their_timeline(hopper):
    env = fb.make_env(hopper, observe="pos", actions="jump", frame_skip=1000)
    env.reset()

    assert env.step([0])[0].tolist() == pytest.approx([8, 0])


def test_skipped_frames_add_up_and_stop_at_the_end(hopper):
    env = fb.make_env(hopper, observe="frame", reward=1, terminated="pos.x > 0.5", frame_skip=5)
    env.reset()

    steps = [env.step(RIGHT)[:4] for _ in range(2)]

    # At 0.08 m a frame, it passes 0.5 m in the seventh.
    assert [(seen[0], *rest) for seen, *rest in steps] == [
        (5, 5, False, False),
        (7, 2, True, False),
    ]


def test_continuous_actions_are_scaled_and_clipped(hopper):
    env = fb.make_env(hopper, observe=["input.move.x", "input.jump"], continuous=True)
    env.reset()

    assert env.step([0.1, -0.25])[0].tolist() == [-0.25, 1]
    assert env.step([0, 7])[0].tolist() == [1, 0]


def test_an_input_is_an_axis_only_if_it_can_be_negative(hopper):
    hero = hopper["actors"]["hero"]
    hero["input"] = []
    hero["machine"]["update"] = [
        "vel.x = input.steer + input.move_right",
        "if input.duck: vel *= 0",
    ]
    hopper["cameras"] = {"main": {"follow": "hero"}}

    actions = fb.make_env(hopper).actions

    assert actions == {"duck": [0, 1], "jump": [0, 1], "move_right": [0, 1], "steer": [0, 1, -1]}


def test_rays_and_tiles_see_the_level(room):
    rays = fb.Rays([0, 90, 270, 45], length=6)
    env = fb.make_env(room, observe=[rays, fb.Tiles(7, 5), fb.Tiles(3, 3, of="spikes")])

    seen, _ = env.reset()

    assert seen[:4] == pytest.approx([3 / 6, 1, 1 / 6, 1])
    assert seen[4:39].reshape(5, 7).tolist() == [
        [0, 0, 0, 0, 0, 0, 0],
        [0, 0.5, 0, 0, 0, 0, 0],
        [0, 0, 0, 0, 0, 0, 1],
        [0, 0, 0, 0, 0, 0, 1],
        [1, 1, 1, 1, 1, 1, 1],
    ]
    assert [env.observation_names[39 + at] for at in np.flatnonzero(seen[39:])] == ["spikes[1,-1]"]


def test_tiles_follow_a_slope_and_a_moving_solid(room):
    room["world"]["solids"][1:] = [
        {"convex": [[1, 0], [4, 0], [4, 3]]},
        {"box": {"min": [-3, 2], "max": [-2, 3]}, "velocity": [1, 0]},
    ]
    env = fb.make_env(room, observe=fb.Tiles(7, 3), actions="jump", frame_skip=50)
    env.reset()

    assert env.step([0])[0].reshape(3, 7).tolist() == [
        [0, 1, 0, 0, 0, 0, 1],
        [0, 0, 0, 0, 0, 1, 1],
        [0, 0, 0, 0, 1, 1, 1],
    ]


def test_a_seed_is_the_scenarios_and_fixes_the_draws(hopper):
    hopper["actors"]["hero"]["vars"] = {"luck": 0}
    hopper["actors"]["hero"]["machine"]["enter"] = ["luck = random()"]
    draws = {"speed": (2, 3), "gravity": [10, 20], "hero.position.x": (-5, 5)}
    env = fb.make_env(hopper, observe=["luck", "speed", "gravity", "pos.x"], randomize=draws)

    def episodes(seed):
        return np.array([env.reset(seed=seed)[0], *(env.reset()[0] for _ in range(99))])

    seen = episodes(5)
    assert seen[0, 0] == np.float32(fb.Simulation(hopper, seed=5)["hero.luck"])
    assert np.array_equal(seen, episodes(5)) and not np.array_equal(seen, episodes(6))
    assert 2 <= seen[:, 1].min() < 2.1 and 2.9 < seen[:, 1].max() <= 3
    assert set(seen[:, 2]) == {10, 20} and np.ptp(seen[:, 3]) > 9
    first, info = env.reset()
    assert (
        list(info) == list(draws) and np.float32(list(info.values())).tolist() == first[1:].tolist()
    )


def test_hands_are_late_by_the_reaction_time_and_its_error(hopper):
    envs = fb.make_vector_env(
        hopper, 2000, observe="input.move.x", reaction_time=0.3, timing_error=0.06
    )
    envs.reset(seed=0)

    waits = sum(envs.step(np.tile(RIGHT, (2000, 1)))[0][:, 0] == 0 for _ in range(50)) / 50

    assert (waits.mean(), waits.std()) == pytest.approx((0.3, 0.06), abs=0.004)


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
@pytest.mark.parametrize("threads", [1, 3])
def test_the_vector_form_is_gymnasiums_vector_of_single_ones(room, mode, threads):
    task = {
        "observe": ["pos", fb.Rays(3), "since(grounded)"],
        "reward": "vel.x",
        "terminated": "overlaps(spikes)",
        "randomize": {"speed": (4, 12)},
        "info": {"x": "pos.x"},
        "timing_error": 0.03,
        "frame_skip": 4,
    }
    scenario = fb.load(room)
    ours = fb.make_vector_env(scenario, 9, threads=threads, autoreset_mode=mode, **task)
    singles = [partial(fb.make_env, scenario, **task)] * 9
    theirs = gymnasium.vector.SyncVectorEnv(singles, autoreset_mode=mode)
    assert (ours.action_space, ours.observation_space) == (
        theirs.action_space,
        theirs.observation_space,
    )

    assert data_equivalence(ours.reset(seed=3), theirs.reset(seed=3), exact=True)
    ours.action_space.seed(1)
    ends = np.zeros(2)
    for _ in range(60):
        actions = ours.action_space.sample()
        result = ours.step(actions)
        assert data_equivalence(result, theirs.step(actions), exact=True)
        ends += result[2].sum(), result[3].sum()
    assert ends.min() > 0


def test_a_mask_resets_some_copies(hopper):
    envs = fb.make_vector_env(hopper, 3, observe="frame", autoreset_mode="Disabled")
    envs.reset()
    envs.step([STILL] * 3)

    seen, _ = envs.reset(options={"reset_mask": np.array([False, True, False])})

    assert seen.ravel().tolist() == [1, 0, 1]


def test_python_threads_take_turns(hopper):
    envs = fb.make_vector_env(hopper, 64, observe="frame")
    envs.reset()

    with ThreadPoolExecutor(4) as pool:
        frames = list(pool.map(lambda _: envs.step([STILL] * 64)[0], range(80)))

    assert sorted(each.min() for each in frames) == list(range(1, 81))
    assert all(np.ptp(each) == 0 for each in frames)


def test_a_frame_shows_the_actor_in_the_middle(room):
    env = fb.make_env(room, render_mode="rgb_array")
    env.reset()

    frame = env.render()

    assert frame.shape == (360, 640, 3) and frame.dtype == np.uint8
    # The window is 12 bodies high, so a metre is 15 pixels.
    assert frame[180, 320].tolist() == [0x2B, 0x6C, 0xB0]
    assert frame[180, 320 + 49].tolist() == frame[180 + 22, 320].tolist() == [0xA9, 0xB2, 0xBF]


def test_an_environment_pickles_and_has_an_id(hopper):
    env = fb.make_env(hopper, observe="speed", randomize={"speed": (1, 9)})

    others = pickle.loads(pickle.dumps(env)), gymnasium.make(env.spec.id, **env.spec.kwargs)

    assert all(other.reset(seed=1)[0] == env.reset(seed=1)[0] for other in others)


@pytest.mark.parametrize(
    ("task", "cause"),
    [
        ({"observe": ["hero.pso"]}, "did you mean"),
        ({"observe": ["hero.state"]}, "in_state"),
        ({"observe": ["input.jmup"]}, "no input 'jmup'; did you mean 'jump'"),
        ({"observe": []}, "at least one"),
        ({"observe": [fb.Tiles(of="lava")]}, "no tag or trigger 'lava'"),
        ({"reward": "pos"}, "expected a number"),
        ({"reward": "move_and_slide()"}, "may only read"),
        ({"actions": ["move.z"]}, "no part 'z'"),
        ({"actor": "her"}, "did you mean 'hero'"),
        ({"randomize": {"speed": (0, 500)}}, "must be from 0 to 50"),
        ({"randomize": {"sped": (1, 2)}}, "did you mean 'speed'"),
        ({"randomize": {"speed": 3}}, "give a tuple"),
        ({"frame_skip": 0}, "frame_skip"),
        ({"render_mode": "ansi"}, "rgb_array"),
    ],
)
def test_a_faulty_task_is_refused_with_its_cause(room, task, cause):
    with pytest.raises(fb.Error, match=cause):
        fb.make_env(room, **task)


def test_a_faulty_step_is_refused_and_changes_nothing(hopper):
    envs = fb.make_vector_env(hopper, 2, observe="frame", reward="1 / (3 - frame)")
    with pytest.raises(fb.Error, match="reset the environment first"):
        envs.step([STILL] * 2)
    envs.reset()
    for actions in ([STILL], [STILL, [0, 3]], [STILL, [0.5, 0]], [STILL, [np.nan, 0]]):
        with pytest.raises(fb.Error, match="action"):
            envs.step(actions)

    assert [envs.step([STILL] * 2)[0][0, 0] for _ in range(2)] == [1, 2]
    with pytest.raises(fb.Error, match="division by zero"):
        envs.step([STILL] * 2)


def test_a_real_game_is_refused_in_favour_of_its_twin(scenarios):
    with pytest.raises(fb.Error, match=r"real game gives only whole runs.*feelbench import"):
        fb.make_env(scenarios.parent / "examples" / "godot")


def test_the_package_imports_without_gymnasium():
    code = "import sys, feelbench; sys.exit('gymnasium' in sys.modules)"

    subprocess.run([sys.executable, "-c", code], check=True)
