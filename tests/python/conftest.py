import json
import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def pytest_configure():
    # A background job inherits an ignored Ctrl-C, and would pass that on to every program that a
    # test means to interrupt.
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session", autouse=True)
def game_cache(tmp_path_factory):
    """Where games are mirrored, in place of the user's own cache."""
    folder = tmp_path_factory.mktemp("cache")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FEELBENCH_CACHE", str(folder))
        yield folder


@pytest.fixture(scope="session")
def program():
    """The native program: FEELBENCH_PROGRAM, or else the one on the PATH."""
    found = os.environ.get("FEELBENCH_PROGRAM") or shutil.which("feelbench")
    assert found, "set FEELBENCH_PROGRAM to the built program"
    return str(Path(found).absolute())


@pytest.fixture(scope="session")
def cli(program):
    """Runs the native program with some arguments, and gives the finished process."""

    def run(*words, **options):
        command = [program, *map(str, words)]
        return subprocess.run(command, capture_output=True, text=True, check=False, **options)

    return run


@pytest.fixture(scope="session")
def scenarios():
    return ROOT / "scenarios"


@pytest.fixture(scope="session")
def shared():
    """The folder of reference data that lies beside the repository."""
    folder = Path(os.environ.get("FEELBENCH_SHARED", ROOT.parent / "shared"))
    if not folder.is_dir():
        pytest.skip(f"there is no reference data in {folder}")
    return folder


@pytest.fixture
def hopper():
    """A dict scenario that runs right and hops once, with no collision to blur the formulas."""
    return {
        "description": "One hop.",
        "dims": 2,
        "clock": {"hz": 50, "seconds": 2},
        "params": {
            "speed": {"value": 4, "min": 1, "max": 10, "unit": "m/s", "description": "Run speed."},
            "gravity": 50,
            "launch": 10,
        },
        "actors": {
            "hero": {
                "position": [0, 0],
                "mover": {"model": "translate"},
                "machine": {
                    "initial": "ground",
                    "update": ["vel.x = input.move.x * speed"],
                    "states": {
                        "ground": {
                            "enter": ["vel.y = 0"],
                            "transitions": [{"on": "jump.pressed", "to": "air"}],
                        },
                        "air": {
                            "enter": ["vel.y = launch"],
                            "update": ["vel.y -= gravity * dt"],
                            "transitions": [{"if": "vel.y < 0 and pos.y < 1e-9", "to": "ground"}],
                        },
                    },
                },
                "input": [
                    {"at": 0, "move": [1, 0]},
                    {"at": 0.5, "jump": True},
                    {"at": 0.6, "jump": False},
                ],
            }
        },
        "measures": {
            "far": "final(hero.pos.x)",
            "high": "highest(hero.pos.y)",
            "never": "first(hero.pos.x < -1)",
        },
        "expect": ["near(far, 8, 1e-9)"],
    }


@pytest.fixture
def hopper_file(hopper, tmp_path):
    path = tmp_path / "hopper.json"
    path.write_text(json.dumps(hopper, indent=2))
    return path
