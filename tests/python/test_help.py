"""Runs the example in each command's `--help`, beside a copy of the shipped scenarios."""

import os
import re
import shlex
import shutil
import subprocess


def failure_of(example, program, folder):
    command = [program, *shlex.split(example)[1:]]
    options = {"cwd": folder, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, env=os.environ | {"BROWSER": "true"}, **options) as process:
        if command[1] == "studio":
            output = process.stdout.readline()
            process.terminate()
            return "" if output.startswith("http://127.0.0.1:") else f"{example}: {output}"
        output = process.communicate()[0]
    # Status 1 is a verdict on the scenario, which a changed value may well earn.
    return (
        "" if process.returncode in (0, 1) and "Traceback" not in output else f"{example}: {output}"
    )


def test_every_command_has_an_example_that_works(cli, program, scenarios, tmp_path):
    shutil.copytree(scenarios, tmp_path / "scenarios")
    shutil.copytree(scenarios.parent / "examples", tmp_path / "examples")
    for trace in ("before.csv", "after.csv"):
        cli("run", scenarios / "jump.json", "--out", tmp_path / trace)
    names = re.findall(r"^  ([a-z]+)  ", cli("--help").stdout, re.M)
    assert {"run", "studio"} <= set(names)

    failures = []
    for name in names:
        (example,) = re.findall(r"^Example: (.*)", cli(name, "--help").stdout, re.M)
        assert example.startswith(f"feelbench {name} ")
        failures.append(failure_of(example, program, tmp_path))

    assert list(filter(None, failures)) == []
