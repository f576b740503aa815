"""How the native program finds the Python package, with no environment activated."""

import shutil
import subprocess
from pathlib import Path

import feelbench as fb
from feelbench import commands


def run_bare(*command, folder, path=""):
    return subprocess.run(command, cwd=folder, env={"PATH": path}, capture_output=True, text=True)


def test_the_package_is_found_through_links_and_nothing_in_the_folder_hides_it(program, tmp_path):
    (tmp_path / "first").symlink_to(program)
    (tmp_path / "second").symlink_to("first")
    for name in ("feelbench.py", "argparse.py"):
        (tmp_path / name).write_text("raise SystemExit(9)")
    done = run_bare(tmp_path / "second", "tune", "--help", folder=tmp_path)
    assert (done.returncode, done.stderr) == (0, "")
    assert "--target" in done.stdout


def test_a_program_kept_elsewhere_looks_on_the_path_or_says_what_to_install(program, tmp_path):
    alone = shutil.copy(program, tmp_path)
    done = run_bare(alone, "tune", "--help", folder=tmp_path)
    assert done.returncode == 2
    assert "tune needs Python 3" in done.stderr and "pip install" in done.stderr
    home = str(Path(program).resolve().parent)
    assert run_bare(alone, "tune", "--help", folder=tmp_path, path=home).returncode == 0


def test_a_package_of_another_version_is_refused(program, tmp_path):
    script = Path(program).resolve().with_name("feelbench-python")
    done = run_bare(script, "--program-version=0.0.1", "tune", "--help", folder=tmp_path)
    assert done.returncode == 2
    assert f"version 0.0.1, but the Python package is {fb.__version__}" in done.stderr


def test_help_lists_each_python_command_with_its_own_summary(cli):
    listed = " ".join(cli("--help").stdout.split())
    for module in Path(commands.__file__).parent.glob("[a-z]*.py"):
        summary = module.read_text().splitlines()[0].strip('"')
        assert f"{module.stem} {summary}" in listed
