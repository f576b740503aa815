"""Counts the instructions of one iteration of each benchmark, and fails if one has grown."""

import argparse
import json
import platform
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

BASELINE = Path("bench/instructions.json")
ALLOWED_GROWTH = 0.10
PEERS = "libtcod|bullet|jolt|^godot/"


def toolchain() -> str:
    """Counts can be compared only within one of these."""
    settings = next(Path("build/CMakeFiles").glob("*/CMakeCXXCompiler.cmake")).read_text()
    name, version = re.findall(r'set\(CMAKE_CXX_COMPILER_(?:ID|VERSION) "(.*)"', settings)
    return f"{name} {version.split('.')[0]} on {platform.machine()}"


def count(program: Path) -> dict[str, int]:
    """Callgrind writes one dump at the end of each benchmark's timed loop."""
    with tempfile.TemporaryDirectory() as folder:
        command = [
            "valgrind",
            "--quiet",
            "--tool=callgrind",
            f"--callgrind-out-file={folder}/dump",
            "--zero-before=benchmark::State::StartKeepRunning()",
            "--dump-before=benchmark::State::FinishKeepRunning()",
            str(program),
            "--benchmark_min_time=0",
            f"--benchmark_filter=-{PEERS}",
            "--benchmark_format=json",
        ]
        output = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
        names = [run["name"] for run in json.loads(output)["benchmarks"] if run["iterations"]]
        dumps = sorted(Path(folder).glob("dump.*"), key=lambda dump: int(dump.suffix[1:]))
        totals = [int(re.findall(r"^totals: (\d+)", dump.read_text(), re.M)[0]) for dump in dumps]
    return {f"{program.name} {name}": total for name, total in zip(names, totals, strict=True)}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--update", action="store_true", help="store the counts as the baseline")
    update = parser.parse_args().update
    with ThreadPoolExecutor() as pool:
        parts = pool.map(count, sorted(Path("build/bench").glob("bench_*")))
    counts = {name: total for part in parts for name, total in part.items()}
    baselines = json.loads(BASELINE.read_text())
    if update:
        BASELINE.write_text(json.dumps({**baselines, toolchain(): counts}, indent=2) + "\n")
        return 0
    if toolchain() not in baselines:
        print(f"{BASELINE} has no counts for {toolchain()}; --update adds them")
        return 0
    failed = False
    for name, total in counts.items():
        before = baselines[toolchain()].get(name)
        change = "no baseline" if before is None else f"{total / before - 1:+.1%}"
        grown = before is None or total > before * (1 + ALLOWED_GROWTH)
        failed |= grown
        print(f"{name:<64} {total:>14,} {change}{'  FAILED' if grown else ''}")
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
