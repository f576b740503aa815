"""Times a profile and a two-target tune of the example game, beside starting Godot for each run.

Usage: python bench/real_game.py

It needs $GODOT, and Linux or macOS. Processor time includes the engine's. The peer starts a bare
Godot for each of the command's runs, one a core, and lets the level play as many frames.
"""

import json
import os
import resource
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

EXAMPLE = Path(__file__).parents[1] / "examples" / "godot"
FIGURE = "hero.profile."
COMMANDS = {
    "profile": [["profile", "--set", f"GRAVITY={value}"] for value in (900, 1200, 1700)],
    "tune": [
        ["tune", "--target", f"{FIGURE}jump_height={height}", f"{FIGURE}time_to_apex={seconds}"]
        for height, seconds in [(96, 0.35), (60, 0.25), (130, 0.5)]
    ],
}
# The peer's time is scaled up from this many of its runs, spread evenly.
PEER_RUNS = 8
# Stands in for Godot, and notes each job on its way to the engine.
COUNTER = """#!/bin/sh
for folder; do :; done
case "$*" in *main.gd*) ;; *) exec "$REAL_GODOT" "$@" ;; esac
while read -r line; do
  printf '%s\\n' "$(cat "$folder/job.json")" >>"$folder/jobs"
  echo "$line"
done | "$REAL_GODOT" "$@"
"""


def timed(work: Callable[[], object]) -> tuple[float, float]:
    """Wall seconds, and the processor seconds of the processes that it starts."""

    def used() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    start, before = time.perf_counter(), used()
    work()
    return time.perf_counter() - start, used() - before


def call(command: Sequence[object], **variables: object) -> None:
    environment = os.environ | {name: str(value) for name, value in variables.items()}
    subprocess.run(list(map(str, command)), env=environment, capture_output=True, check=True)


def frames_of_runs(command: Sequence[object], scratch: Path) -> list[int]:
    counter, cache = scratch / "counter", scratch / "counted"
    counter.write_text(COUNTER)
    counter.chmod(0o755)
    call(command, GODOT=counter, REAL_GODOT=os.environ["GODOT"], FEELBENCH_CACHE=cache)
    jobs = [line for file in cache.rglob("jobs") for line in file.read_text().splitlines()]
    shutil.rmtree(cache)
    return sorted(json.loads(job)["frames"] for job in jobs)


def start_for_each(frames: Sequence[int], game: Path) -> tuple[float, float]:
    def play(count: int) -> None:
        options = ["--headless", "--fixed-fps", 60, "--quit-after", max(count, 1)]
        call([os.environ["GODOT"], *options, "--path", game], HOME=game.parent)

    sample = [frames[len(frames) * (2 * i + 1) // (2 * PEER_RUNS)] for i in range(PEER_RUNS)]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        wall, processor = timed(lambda: list(pool.map(play, sample)))
    return wall * len(frames) / PEER_RUNS, processor * len(frames) / PEER_RUNS


def main() -> None:
    print("| command | runs | wall s | CPU s | peer's wall s | peer's CPU s | times less CPU |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        game = shutil.copytree(EXAMPLE, scratch / "game")
        ours = partial(call, FEELBENCH_CACHE=scratch / "cache")
        ours(["feelbench", "run", game])
        for name, variants in COMMANDS.items():
            rows = []
            for first, *rest in variants:
                command = ["feelbench", first, game, *rest]
                frames = frames_of_runs(command, scratch)
                own, peer = timed(partial(ours, command)), start_for_each(frames, game)
                rows.append((len(frames), *own, *peer, peer[1] / own[1]))
            runs, *figures = map(statistics.median, zip(*rows, strict=True))
            print(f"| {name} | {runs} | {' | '.join(f'{x:.1f}' for x in figures)} |", flush=True)


if __name__ == "__main__":
    main()
