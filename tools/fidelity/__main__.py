"""Records seeded random cases in real engines, and prints how far the movers stray from them."""

import argparse
import copy
import csv
import json
import math
import statistics
from pathlib import Path
from random import Random

import feelbench as fb
from cases import FAMILIES, Family, Json
from engines import COLUMNS, Rows, record

NUDGES = [(1, 1), (-1, 0.5), (0.5, -1)]


def simulate(case: Json) -> Rows:
    trace = fb.load(case).run().trace
    axes = [trace[f"hero.pos.{axis}"].tolist() for axis in "xyz"[: case["dims"]]]
    return [[*point, 0.0][:3] for point in zip(*axes, strict=True)]


def deviation(one: Rows, other: Rows) -> float:
    return max(math.dist(a[:3], b[:3]) for a, b in zip(one, other, strict=True))


def nudged(case: Json, by: float) -> list[Json]:
    """Copies that differ by a hair in start and speed. The last has its solids in reverse order."""
    copies = [copy.deepcopy(case) for _ in NUDGES]
    for made, nudge in zip(copies, NUDGES, strict=True):
        for axis, share in enumerate(nudge):
            made["actors"]["hero"]["position"][axis] += share * by
        made["params"]["speed"] *= 1 + 1e-6 * nudge[0]
    copies[-1]["world"]["solids"].reverse()
    return copies


def save(stem: Path, case: Json, path: Rows) -> None:
    """Writes a case as tests/motion/recordings holds them."""
    stem.parent.mkdir(parents=True, exist_ok=True)
    stem.with_suffix(".json").write_text(json.dumps(case) + "\n")
    with stem.with_suffix(".csv").open("w") as file:
        table = csv.writer(file, lineterminator="\n")
        table.writerow(["tick", *COLUMNS])
        table.writerows([tick, *(f"{x:.7g}" for x in row)] for tick, row in enumerate(path))


def measure(name: str, family: Family, arguments: argparse.Namespace) -> str:
    cases = [family.make(Random(f"{arguments.seed} {i}")) for i in range(arguments.count)]
    paths = record(family.engine, cases)
    errors = [deviation(simulate(case), path) for case, path in zip(cases, paths, strict=True)]
    missed = [i for i, error in enumerate(errors) if error > family.tolerance]
    again = iter(record(family.engine, [c for i in missed for c in nudged(cases[i], family.nudge)]))
    unsteady = sum(
        max(deviation(next(again), paths[i]) for _ in NUDGES) > family.tolerance for i in missed
    )
    if arguments.save:
        for i in missed:
            save(arguments.save / f"{name}_{i}", cases[i], paths[i])
    scale, unit = (1, "px") if cases[0]["unit"] == "px" else (1000, "mm")
    lengths = [family.tolerance, statistics.median(errors), max(errors)]
    tolerance, median, largest = (f"{float(f'{x * scale:.2g}'):g} {unit}" for x in lengths)
    counts = [len(cases) - len(missed), unsteady, len(missed) - unsteady]
    cells = [f"`{name}`", len(cases), tolerance, *counts, median, largest]
    return "| " + " | ".join(map(str, cells)) + " |"


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev fidelity", description=__doc__)
    parser.add_argument("families", nargs="*", help=f"of {', '.join(FAMILIES)}; all by default")
    parser.add_argument("--count", type=int, default=200, help="cases in each family")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--save", type=Path, metavar="FOLDER", help="keep the cases that miss")
    arguments = parser.parse_args()
    if unknown := set(arguments.families) - set(FAMILIES):
        parser.error(f"there is no family {', '.join(sorted(unknown))}")
    if arguments.count < 1:
        parser.error("--count must be at least 1")
    print(
        "| Family | Paths | Tolerance | Within it | Further off, as the engine is from itself "
        "| Further off, where it repeats | Median error | Largest |\n|---" + "|--:" * 7 + "|"
    )
    for name in arguments.families or FAMILIES:
        print(measure(name, FAMILIES[name], arguments), flush=True)


if __name__ == "__main__":
    main()
