"""Measures how time and memory grow with the work, and two threads against one."""

import argparse
import json
import re
import resource
import subprocess
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

Scenario = dict[str, Any]
Job = tuple[Scenario, list[str]]
JUMP = Path(__file__).parents[1] / "scenarios/jump.json"
HOPPER = {
    "update": ["if grounded: vel.y = 10", "vel.y -= gravity * dt", "vel.x = 3"],
}
SWING = {"frames": 20, "loop": True, "hitboxes": [
    {"from": 5, "until": 15, "offset": [1.5, 1], "size": [2, 1], "data": {"damage": 1}}
]}  # fmt: skip


def box(left: float, right: float) -> Scenario:
    return {"box": {"min": [left, -1], "max": [right, 0]}}


def hoppers(count: int, frames: int, **machine: Any) -> Scenario:
    """Actors in a row, each within reach of the next, hopping along a floor."""
    actor = {"body": {"box": [1, 2]}, "mover": {"model": "godot"}, "machine": HOPPER | machine}
    return {
        "dims": 2,
        "clock": {"hz": 60, "frames": frames},
        "params": {"gravity": 50},
        "world": {"solids": [box(-10, 1e6)]},
        "actors": {f"a{i}": actor | {"position": [2 * i, 0.1]} for i in range(count)},
    }


def frames(count: int) -> Job:
    return hoppers(1, count), ["run"]


def traced(count: int) -> Job:
    return hoppers(1, count), ["run", "--out", "/dev/null"]


def actors(count: int) -> Job:
    return hoppers(count, 600), ["run"]


def fighters(count: int) -> Job:
    return hoppers(count, 600, clips={"swing": SWING}, enter=["play(swing)"]), ["run"]


def platformers(count: int) -> Job:
    scenario = hoppers(count, 600)
    scenario["params"] = {}
    playing = [{"at": 0, "move": ["random(0.9, 1)", 0], "jump": "frame % 50 < 30"}]
    for name, actor in scenario["actors"].items():
        start = actor["position"]
        scenario["actors"][name] = {"position": start, "machine": "platformer", "input": playing}
    return scenario, ["run"]


def watched(count: int) -> Job:
    scenario = hoppers(count, 600)
    names = scenario["actors"]
    scenario["links"] = {"net": {"latency": 0.05}}
    scenario["replicas"] = {f"r{name}": {"of": name, "link": "net"} for name in names}
    scenario["cameras"] = {f"c{name}": {"follow": name} for name in names}
    return scenario, ["run"]


def solids(count: int) -> Job:
    floor = [box(i - 10, i - 9) for i in range(count)]
    return hoppers(1, 6000) | {"world": {"solids": floor}}, ["run"]


def sweep(scenario: Scenario, name: str, count: int, threads: int) -> Job:
    vary = ["--vary", f"{name}=30:80:{count}", "--threads", str(threads)]
    return scenario, ["sweep", *vary, "--out", "/dev/null"]


def runs(count: int) -> Job:
    return sweep(hoppers(1, 60), "gravity", count, 1)


CASES: dict[str, tuple[Callable[[int], Job], list[int]]] = {
    "frames": (frames, [100_000, 1_000_000]),
    "traced": (traced, [1_000_000, 10_000_000]),
    "actors": (actors, [10, 100, 1000]),
    "hitboxes": (fighters, [10, 100, 1000]),
    "platformers": (platformers, [10, 100, 1000]),
    "watched": (watched, [10, 100, 1000]),
    "solids": (solids, [1000, 10_000, 100_000]),
    "runs": (runs, [10_000, 100_000, 1_000_000]),
}


def execute(program: str, job: Job, tool: list[str]) -> str:
    """Runs a job under a measuring tool, and gives what the tool reports."""
    scenario, words = job
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "scenario.json").write_text(json.dumps(scenario))
        command = [*tool, program, *words, "scenario.json"]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise SystemExit(done.stderr)
    return done.stderr


def cost(program: str, job: Job) -> tuple[float, float]:
    """Seconds of CPU, and peak megabytes."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    kilobytes = execute(program, job, ["time", "--format", "%M"]).split()[-1]
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, int(kilobytes) / 1e3


def instructions(program: str, job: Job) -> int:
    report = execute(program, job, ["valgrind", "--tool=cachegrind", "--cache-sim=no"])
    return int(re.findall(r"I +refs: +([\d,]+)", report)[0].replace(",", ""))


def seconds_for(program: str, *jobs: Job) -> float:
    """By the clock, for jobs that run side by side, each in a process of its own."""
    started = time.perf_counter()
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda job: execute(program, job, []), jobs))
    return time.perf_counter() - started


def compare_threads(program: str) -> None:
    """A shared machine's speed drifts, so short trials alternate and the median ratio counts.

    Two processes share nothing, and so show what the machine's two cores can give.
    """
    jump = json.loads(JUMP.read_text())
    short = hoppers(1, 60)
    for label, scenario, name, count in [
        ("jump.json", jump, "gravity", 3000),
        ("60 frames, one model", short, "gravity", 30_000),
        ("60 frames, a model each", short, "clock.hz", 4000),
    ]:
        job = partial(sweep, scenario, name)
        threads, processes = [], []
        for _ in range(21):
            two = seconds_for(program, job(count, 2))
            one = seconds_for(program, job(count, 1))
            threads.append(one / two)
            processes.append(one / seconds_for(program, *[job(count // 2, 1)] * 2))
        print(
            f"{label}: two threads are {median(threads):.2f} times as fast as one,"
            f" and two processes {median(processes):.2f} times"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", help=f"{', '.join(CASES)} or threads; all by default")
    parser.add_argument("--program", type=Path, default=Path("build/feelbench"))
    parser.add_argument(
        "--count", action="store_true", help="count instructions too, with Valgrind"
    )
    arguments = parser.parse_args()
    program = str(arguments.program.absolute())
    for name in arguments.cases or [*CASES, "threads"]:
        if name == "threads":
            compare_threads(program)
            continue
        make, sizes = CASES[name]
        for size in sizes:
            seconds, megabytes = min(cost(program, make(size)) for _ in range(3))
            counted = f"{instructions(program, make(size)):>16,}" if arguments.count else ""
            print(
                f"{name:<12}{size:>11,}{seconds:>8.3f} s{megabytes:>8.1f} MB{counted}", flush=True
            )


if __name__ == "__main__":
    main()
