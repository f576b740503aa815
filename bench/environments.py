"""Compares a vector environment's steps a second with a Python loop over one `Simulation`."""

import argparse
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import numpy as np

import feelbench as fb

SCENARIOS = Path(__file__).parents[1] / "scenarios"
STEPS = 400
TRIALS = 15


def random_actions(count: int) -> list[np.typing.NDArray[np.int64]]:
    """Each copy holds a choice of jump and direction for ten frames."""
    choices = np.random.default_rng(0).integers(0, [2, 3], (STEPS // 10, count, 2))
    return list(np.repeat(choices, 10, axis=0))


def python_loop(scenario: fb.Scenario) -> Callable[[], int]:
    """The same work by hand: input, a step, three channels and a reward."""
    simulation = fb.Simulation(scenario)
    actions = [row[0].tolist() for row in random_actions(1)]

    def play() -> int:
        simulation.reset()
        for jump, move in actions:
            simulation.step(input={"jump": jump, "move": ((0, 1, -1)[move], 0)})
            for channel in ("hero.pos", "hero.vel", "hero.grounded", "hero.motion.x"):
                simulation[channel]
        return STEPS

    return play


def vector(scenario: fb.Scenario, count: int, threads: int) -> Callable[[], int]:
    envs = fb.make_vector_env(
        scenario, count, threads=threads, actions=["jump", "move.x"], reward="motion.x"
    )
    actions = random_actions(count)

    def play() -> int:
        envs.reset(seed=0)
        for action in actions:
            envs.step(action)
        return STEPS * count

    return play


def rate(play: Callable[[], int]) -> float:
    started = time.perf_counter()
    return play() / (time.perf_counter() - started)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=256)
    count = parser.parse_args().count
    for name in ("jump.json", "learning/gaps.json"):
        scenario = fb.load(SCENARIOS / name)
        players = [python_loop(scenario), vector(scenario, count, 1), vector(scenario, count, 2)]
        # A shared machine's speed drifts, so the trials alternate.
        trials = [[rate(play) for play in players] for _ in range(TRIALS)]
        loop, one, two = (median(column) for column in zip(*trials, strict=True))
        print(
            f"{name}: a loop takes {loop:,.0f} steps a second; {count} copies {one:,.0f} on one"
            f" thread ({one / loop:.0f} times), and {two:,.0f} on two ({two / loop:.0f} times)"
        )


if __name__ == "__main__":
    main()
