"""Times comparisons of `reach` on seeded random levels, or checks them against the full search."""

import argparse
import json
import os
import subprocess
import tempfile
from pathlib import Path
from random import Random
from typing import Any

Json = dict[str, Any]
CELL = 16
LOWER = "jump_height*=0.9"
SAMPLE = "reference/levels/ldtk/Typical_2D_platformer_example.ldtk"
PLAIN = {"wall_jump_speed": 0, "dash_speed": 0, "sprint_multiplier": 1}
HEROES: dict[str, Json] = {
    "plain": PLAIN,
    "air jump": PLAIN | {"air_jumps": 1},
    "dash": {"wall_jump_speed": 0},
    "wall jump": {"dash_speed": 0, "sprint_multiplier": 1},
    "all moves": {},
}


def _cells(left: float, bottom: float, right: float, top: float) -> Json:
    return {"box": {"min": [left * CELL, bottom * CELL], "max": [right * CELL, top * CELL]}}


def random_level(random: Random, width: int, height: int) -> Json:
    """A walled room, with steps, pits, spikes, floating ledges and markers."""
    solids = [_cells(-1, -1, 0, height), _cells(width, -1, width + 1, height)]
    solids.append(_cells(-1, height, width + 1, height + 1))
    triggers, markers = [], {}
    left, top = 0, 2
    while left < width:
        right = min(left + random.randint(3, 8), width)
        solids.append(_cells(left, -1, right, top))
        left, right = right, min(right + random.choice([0, 0, 2, 3, 4, 5, 6]), width)
        if right > left:
            solids.append(_cells(left, -3, right, -1))
            if random.random() < 0.6:
                triggers.append(_cells(left, -1, right, -0.5) | {"name": "spikes"})
        left, top = right, max(1, min(height // 2, top + random.randint(-3, 3)))
    for index in range(width * height // 45):
        x, y = random.randint(3, width - 2), random.randint(4, height - 3)
        kind = random.choices(["one way", "block", "pillar"], [6, 11, 3])[0]
        right = x + (1 if kind == "pillar" else random.randint(1, 5))
        depth = {"one way": 0.25, "block": 1, "pillar": 3}[kind]
        solids.append(_cells(x, y - depth, right, y) | {"one_way": kind == "one way"})
        if index % 4 == 0:
            markers[f"gem{index}"] = [(x + 0.5) * CELL, (y + 0.25) * CELL]
    return {"solids": solids, "triggers": triggers, "markers": markers}


def scenario(world: Json, params: Json, position: Any) -> Json:
    hero = {"position": position, "machine": "platformer"}
    return {"dims": 2, "unit": "px", "clock": {"seconds": 1}} | {
        "params": params,
        "world": world,
        "actors": {"hero": hero},
    }


def random_scenario(seed: int, hero: str, width: int, height: int) -> Json:
    """Its jump clears three or four cells, often by so little that a tenth less does not."""
    random = Random(seed)
    jump = random.choice([50, 52, 56, 66]) * (0.65 if hero == "air jump" else 1)
    world = random_level(random, width, height)
    return scenario(world, HEROES[hero] | {"jump_height": jump}, [CELL, 2 * CELL + 0.01])


def reach(program: str, document: Json, *options: str) -> Json:
    """The report, with the `seconds` of processor time and the `megabytes` that it took."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "scenario.json")
        path.write_text(json.dumps(document))
        command = [program, "reach", str(path), "--json", *options]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
            assert process.stdout
            report: Json = json.load(process.stdout)
            usage = os.wait4(process.pid, 0)[2]
    return report | {"seconds": usage.ru_utime + usage.ru_stime, "megabytes": usage.ru_maxrss >> 10}


def _has(ledges: list[Json], ledge: Json) -> bool:
    return any(
        abs(other["max"][1] - ledge["max"][1]) < CELL / 4
        and other["min"][0] - CELL / 2 <= ledge["max"][0]
        and ledge["min"][0] <= other["max"][0] + CELL / 2
        for other in ledges
    )


def _in_full(document: Json, hold: int) -> list[str]:
    """The full search would try buttons that are turned off too, at four times the cost."""
    inputs = "move,jump" if document["params"].get("dash_speed") == 0 else "move,jump,dash,sprint"
    return ["--hold", str(hold), "--inputs", inputs]


def wrong_verdicts(program: str, document: Json, hold: int) -> dict[str, int]:
    """Counts ledges. Every route is really played, so one that either search finds exists."""
    quick = reach(program, document, "--after", LOWER)
    full = reach(program, document, "--after", LOWER, *_in_full(document, hold))
    before, after = (quick[side]["ground"] + full[side]["ground"] for side in ("before", "after"))
    missed = [ledge for ledge in full["before"]["ground"] if not _has(after, ledge)]
    return {
        "ledges": len(quick["before"]["ground"]),
        "lost": len(quick["lost"]),
        "false lost": sum(_has(after, ledge) for ledge in quick["lost"] if _is_whole(ledge, quick)),
        "false fine": sum(not _has(quick["lost"], ledge) for ledge in missed),
        "trapped": len(quick["trapped"]),
        "false trapped": sum(_gets_out(program, document, trap, hold) for trap in quick["trapped"]),
        "trap missed": sum(not _has(quick["trapped"], trap) for trap in full["trapped"]),
        "not found": sum(not _has(quick["before"]["ground"], ledge) for ledge in before),
    }


def _is_whole(lost: Json, report: Json) -> bool:
    """The far end of a ledge may be lost while its near end is not."""
    return not _has(report["after"]["ground"], lost)


def _gets_out(program: str, document: Json, trap: Json, hold: int) -> bool:
    """By a search for a goal, which shares no reasoning about ledges with the comparison."""
    (left, _), (right, top) = trap["cut_off"]["min"], trap["cut_off"]["max"]
    goal = f"hero.grounded and {left} <= hero.pos.x <= {right} and near(hero.pos.y, {top}, 1)"
    start = [(trap["min"][0] + trap["max"][0]) / 2, trap["max"][1]]
    params = document["params"] | {"jump_height": 0.9 * document["params"]["jump_height"]}
    moved = scenario(document["world"], params, start)
    return bool(reach(program, moved, "--goal", goal, *_in_full(document, hold))["reached"])


def check(program: str, seeds: range, hold: int) -> None:
    totals: dict[str, int] = {}
    for seed in seeds:
        hero = list(HEROES)[seed % len(HEROES)]
        counts = wrong_verdicts(program, random_scenario(seed, hero, 24, 12), hold)
        print(seed, hero, {name: count for name, count in counts.items() if count}, flush=True)
        totals = {name: totals.get(name, 0) + count for name, count in counts.items()}
    print("in all", totals)


def time_comparisons(program: str, shared: Path) -> None:
    cases = {f"200 by 40, {hero}": random_scenario(1, hero, 200, 40) for hero in HEROES}
    if (shared / SAMPLE).exists():
        world = {"level": str((shared / SAMPLE).resolve())}
        for hero in ("plain", "all moves"):
            cases[f"LDtk's sample, {hero}"] = scenario(world, HEROES[hero], "Player")
    print("| level and moves | ledges | lost | trapped | million frames | CPU seconds | peak MB |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for name, document in cases.items():
        report = reach(program, document, "--after", LOWER)
        counts = [len(report["before"]["ground"]), len(report["lost"]), len(report["trapped"])]
        frames = (report["before"]["simulated"] + report["after"]["simulated"]) / 1e6
        row = [name, *counts, f"{frames:.1f}", f"{report['seconds']:.1f}", report["megabytes"]]
        print("|", " | ".join(map(str, row)), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", default="build/feelbench")
    parser.add_argument("--check", type=int, metavar="LEVELS", help="how many to check")
    parser.add_argument("--seed", type=int, default=0, help="of the first level to check")
    parser.add_argument("--hold", type=int, default=4, help="of the full search")
    given = parser.parse_args()
    if given.check:
        check(given.program, range(given.seed, given.seed + given.check), given.hold)
    else:
        time_comparisons(given.program, Path(os.environ.get("FEELBENCH_SHARED", "../shared")))


if __name__ == "__main__":
    main()
