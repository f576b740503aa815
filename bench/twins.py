"""Times the same frames in Godot and in a game's twin.

Usage: python bench/twins.py [SCENARIO_OR_FOLDER ...]

It needs $GODOT. Each side plays the same random input, for a short time and for a long one, so that
the difference leaves out what it takes to start a run. The engine is headless, and never waits.
Its time includes handing over each row, so a bare Godot is timed too, in the scene with no input.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import feelbench as fb
from feelbench.importing.proof import Trial, random_input

EXAMPLE = Path(__file__).parents[1] / "examples" / "godot"
SECONDS = 4
BARE_FRAMES = 6000
SEEDS = range(1, 9)


def least_seconds(work: Callable[[], object], tries: int) -> float:
    times = []
    for _ in range(tries):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def seconds_a_frame(scenario: fb.Scenario, trials: list[Trial], tries: int) -> float:
    def timed(trial: Trial, frames: int) -> float:
        played = {"clock.frames": frames, "actors.hero.input": trial.timeline()}
        if scenario.plays_game:
            # A game's run is kept, so each try is of another length.
            lengths = iter(range(frames, frames + tries))
            return least_seconds(
                lambda: scenario.with_params({**played, "clock.frames": next(lengths)}), tries
            )
        bound = scenario.with_params(played)
        return least_seconds(lambda: bound.run(keep_trace=False), tries)

    spent = sum(timed(each, each.frames) - timed(each, 1) for each in trials)
    return spent / sum(each.frames - 1 for each in trials)


def bare_seconds_a_frame(project: str, scene: str, hz: float) -> float:
    with tempfile.TemporaryDirectory() as folder:
        copy = shutil.copytree(project, Path(folder, "game"))
        home = {**os.environ, "HOME": folder, "XDG_DATA_HOME": folder}

        def godot(*words: object) -> None:
            command = [os.environ["GODOT"], "--headless", "--path", copy, *words]
            subprocess.run(list(map(str, command)), env=home, capture_output=True, check=True)

        def timed(frames: int) -> float:
            return least_seconds(lambda: godot(scene, "--fixed-fps", hz, "--quit-after", frames), 3)

        godot("--import")
        return (timed(BARE_FRAMES + 1) - timed(1)) / BARE_FRAMES


def is_played_out(game: fb.Scenario, trial: Trial) -> bool:
    try:
        game.run({"clock.frames": trial.frames + 9, "actors.hero.input": trial.timeline()})
    except fb.Error:
        return False
    return True


def main() -> None:
    print("| game | twin, µs | Godot, µs | times | bare Godot, µs | times |\n|---|" + "--:|" * 5)
    for path in sys.argv[1:] or [str(EXAMPLE)]:
        game = fb.load(path, params={"game.alone": True})
        twin = fb.import_game(game).scenario().with_params({"twin.freezes": True})
        hz = twin.scene["hz"]
        inputs = [each["name"] for each in twin.scene["actors"][0]["inputs"]]
        inputs = [name for name in inputs if f"hero.input.{name}" in game.channels]
        frames = round(SECONDS * hz)
        trials = [Trial(frames, random_input(seed, inputs, frames, hz)) for seed in SEEDS]
        trials = [each for each in trials if is_played_out(game, each)]
        in_game, in_twin = seconds_a_frame(game, trials, 3), seconds_a_frame(twin, trials, 50)
        made = twin.to_dict()["twin"]
        bare = bare_seconds_a_frame(made["project"], made["scene"], hz)
        peers = (f"{each * 1e6:.0f} | {each / in_twin:.0f}" for each in (in_game, bare))
        figures = " | ".join([f"{in_twin * 1e6:.2f}", *peers])
        print(f"| {Path(path).stem} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
