"""Builds the program in several ways, and fails unless each prints what the default build does."""

import argparse
import difflib
import json
import os
import shlex
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import feelbench

DEFAULT_PROGRAM = "build/feelbench"
# Where ./dev unpacks the libraries for Arm.
ARM_LIBRARIES = Path("build/matrix/arm64").absolute()
TEST_FOLDERS = tuple(sorted({test.parent.name for test in Path("tests").glob("*/*_test.cpp")}))
# --quick leaves out the tests that simulate or search for long, and those on reference data.
QUICK_ENVIRONMENT = {
    "GTEST_FILTER": (
        "-Audit.Raises*:Audit.Presets*:Audit/PlayFault.IsGone*:Properties.*:ReachGoal.*:Studies.*"
    ),
    "FEELBENCH_SHARED": "absent",
}

Command = tuple[str, ...]

AUDITS = [
    "audit scenarios/jump.json --json",
    "audit scenarios/cameras/third_person.json --json",
]
THREADED = [
    "sweep scenarios/jump.json --vary gravity=20:80:13 --vary clock.hz=30,60,144",
    "sweep scenarios/network/relay.json --seeds 8",
    "sweep scenarios/grid/errand.json --seeds 8",
    "reach scenarios/reach/gap.json --json --goal 'hero.pos.x > 16 and hero.grounded'",
    "reach scenarios/reach/gap.json --json --budget 100000",
]
THREAD_COUNTS = ("1", "5")


@dataclass(frozen=True)
class Build:
    name: str
    compiler: str
    flags: str
    test_folders: tuple[str, ...] = ()
    options: tuple[str, ...] = ()
    emulator: Command = ()

    @property
    def folder(self) -> str:
        return f"build/matrix/{self.name}"


BUILDS = [
    Build(
        "address",
        "clang++",
        # UBSan's checks on pointers take long to compile, and ASan sees most of the same faults.
        "-O0 -fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS"
        " -fno-sanitize=null,alignment,vptr,pointer-overflow,function",
        test_folders=TEST_FOLDERS,
        options=("-DCMAKE_EXE_LINKER_FLAGS=-fuse-ld=lld",),
    ),
    Build(
        "thread", "g++", "-O0 -fsanitize=thread", test_folders=("base", "grid", "reach", "sweep")
    ),
    Build("gcc-native", "g++", "-O3 -march=native"),
    Build("clang-native", "clang++", "-O3 -march=native"),
    Build(
        "arm",
        "aarch64-linux-gnu-g++",
        "-O2",
        options=(
            "-DCMAKE_SYSTEM_NAME=Linux",
            "-DCMAKE_SYSTEM_PROCESSOR=aarch64",
            f"-DCMAKE_PREFIX_PATH={ARM_LIBRARIES}/usr",
            "-DZLIB_USE_STATIC_LIBS=ON",
            # tinygltf needs libstb, which the linker and the loader must find beside it.
            "-DCMAKE_EXE_LINKER_FLAGS=-Wl,--disable-new-dtags,-rpath-link,"
            f"{ARM_LIBRARIES}/usr/lib/aarch64-linux-gnu",
        ),
        emulator=("qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"),
    ),
]


def compile_build(build: Build, jobs: int) -> None:
    configure = [
        *("cmake", "-S", ".", "-B", build.folder, "-G", "Ninja", "--log-level=WARNING"),
        "-DCMAKE_BUILD_TYPE=None",
        f"-DCMAKE_CXX_COMPILER={build.compiler}",
        f"-DCMAKE_CXX_FLAGS={build.flags}",
        f"-DFEELBENCH_TESTS={bool(build.test_folders)}",
        "-DFEELBENCH_C=OFF",
        *build.options,
    ]
    subprocess.run(configure, stdout=subprocess.DEVNULL, check=True)
    targets = ["feelbench_cli", *(f"test_{folder}" for folder in build.test_folders)]
    ninja = ["ninja", "--quiet", "-C", build.folder, f"-j{jobs}", *targets]
    subprocess.run(ninja, stdout=sys.stderr, check=True)


def passes_tests(build: Build, jobs: int) -> bool:
    ctest = ["ctest", "--test-dir", build.folder, "--output-on-failure", f"-j{jobs}"]
    chosen = f"^({'|'.join(build.test_folders)})$"
    return subprocess.run([*ctest, "-R", chosen], stdout=sys.stderr, check=False).returncode == 0


def transcript(command: Command) -> str:
    """All that a user sees of a command, which includes any sanitizer's report."""
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    return f"status {done.returncode}\n{done.stdout}{done.stderr}"


def default_json(*words: str) -> dict:
    return json.loads(subprocess.check_output([DEFAULT_PROGRAM, *words, "--json"]))


def shipped_scenarios() -> list[str]:
    checked = default_json("check", "scenarios")["scenarios"]
    return [scenario["path"] for scenario in checked if scenario["status"] != "skipped"]


def expected_transcripts(scenarios: list[str]) -> dict[Command, str]:
    """What each command must print. On many threads, that is what it prints on one."""

    def by_default(command: Command) -> str:
        text = transcript((DEFAULT_PROGRAM, *command))
        if not text.startswith(("status 0\n", "status 1\n")):
            sys.exit(f"feelbench {shlex.join(command)}: {text}")
        return text

    commands: list[Command] = [("run", scenario, "--json") for scenario in scenarios]
    commands += [("check", "scenarios"), *(tuple(shlex.split(line)) for line in AUDITS)]
    expected = {command: by_default(command) for command in commands}
    for line in THREADED:
        on_one, on_many = ((*shlex.split(line), "--threads", count) for count in THREAD_COUNTS)
        expected[on_one] = expected[on_many] = by_default(on_one)
    return expected


def count_differences(program: Command, expected: dict[Command, str], jobs: int) -> int:
    with ThreadPoolExecutor(jobs) as pool:
        found = list(pool.map(transcript, ((*program, *command) for command in expected)))
    differences = 0
    for (command, wanted), text in zip(expected.items(), found, strict=True):
        if text != wanted:
            differences += 1
            names = shlex.join((DEFAULT_PROGRAM, *command)), shlex.join((*program, *command))
            lines = difflib.unified_diff(
                wanted.splitlines(), text.splitlines(), *names, lineterm=""
            )
            print(*list(lines)[:60], sep="\n", file=sys.stderr)
    return differences


def count_python_differences(scenarios: list[str]) -> int:
    differences = 0
    for scenario in scenarios:
        run, printed = feelbench.load(scenario).run(), default_json("run", scenario)
        if (run.hash, dict(run.measures)) != (printed["hash"], printed["measures"]):
            differences += 1
            print(f"Python's hash or measures differ for {scenario}", file=sys.stderr)
    return differences


def report(name: str, total: int, differences: int, remark: str = "") -> bool:
    print(f"{name:<13} {total - differences} of {total} agree{remark}", flush=True)
    return differences == 0


def check_build(build: Build, expected: dict[Command, str], jobs: int) -> bool:
    print(f"Building {build.folder}: {build.compiler} {build.flags}", file=sys.stderr)
    started = time.monotonic()
    compile_build(build, jobs)
    passed, remark = True, ""
    if build.test_folders:
        passed = passes_tests(build, jobs)
        remark = ", and the tests pass" if passed else ", and the tests FAIL"
    differences = count_differences((*build.emulator, f"{build.folder}/feelbench"), expected, jobs)
    remark += f" ({time.monotonic() - started:.0f} s)"
    return report(build.name, len(expected), differences, remark) and passed


def main() -> int:
    names = [build.name for build in BUILDS]
    parser = argparse.ArgumentParser(prog="./dev matrix", description=__doc__)
    parser.add_argument("--quick", action="store_true", help=f"only {names[0]}, without long tests")
    parser.add_argument("--only", nargs="+", choices=names, default=names, help="what to build")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="processes at a time")
    arguments = parser.parse_args()
    chosen = names[:1] if arguments.quick else arguments.only
    if arguments.quick:
        os.environ.update(QUICK_ENVIRONMENT)

    scenarios = shipped_scenarios()
    expected = expected_transcripts(scenarios)
    differences = count_differences((DEFAULT_PROGRAM,), expected, arguments.jobs)
    passed = report("default", len(expected), differences)
    passed &= report("python", len(scenarios), count_python_differences(scenarios))
    for build in BUILDS:
        if build.name in chosen:
            passed &= check_build(build, expected, arguments.jobs)
    return int(not passed)


if __name__ == "__main__":
    sys.exit(main())
