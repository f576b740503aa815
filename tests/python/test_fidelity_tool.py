"""The tool behind ./dev fidelity, on a few cases."""

import subprocess
import sys
from pathlib import Path

TOOL = Path(__file__).resolve().parents[2] / "tools" / "fidelity"


def test_it_records_random_cases_in_godot_and_compares_them() -> None:
    command = [sys.executable, str(TOOL), "godot_2d", "jolt", "--count", "3"]
    table = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert "| `godot_2d` | 3 | 0.25 px | 3 | 0 | 0 |" in table
    assert "| `jolt` | 3 | 10 mm | 3 | 0 | 0 |" in table
