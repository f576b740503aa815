"""A write that fails says why, and leaves every earlier file as it was."""

import ctypes
import os
import resource
import shutil
import signal
import subprocess
import time

import pytest

EARLIER = "frame,time\n0,0\n"
SCENARIO = "jump é.json"
# Each command, and the file that it writes.
WRITERS = {
    "trace": (["run", SCENARIO, "--out"], "trace.csv"),
    "JSON lines": (["run", SCENARIO, "--out"], "trace.jsonl"),
    "golden": (["check", "--update"], SCENARIO),
    "JUnit": (["check", SCENARIO, "--junit"], "report.xml"),
    "sweep": (["sweep", SCENARIO, "--vary", "gravity=20:80:5", "--out"], "table.csv"),
    "machine": (["machine", "platformer", "--out"], "hero.scxml"),
    "new": (["new", "platformer", "--force", "--out"], "new.json"),
    "export": (["export", SCENARIO, "--force", "--out"], "feel.gd"),
    "plot": (["plot", SCENARIO, "--out"], "jump.svg"),
    "report": (["report", SCENARIO, "--out"], "jump.html"),
    "tune": (["tune", "--target=hero.jump_height=3", "--free=gravity", "--write", "--"], SCENARIO),
}


def fill_the_disk():
    resource.setrlimit(resource.RLIMIT_FSIZE, (40, 40))


def obey_permissions():
    """Lets even root be refused, by giving up its right to override them."""
    drop_from_bounding_set, override_permissions = 24, 1
    if os.geteuid() == 0:
        ctypes.CDLL(None).prctl(drop_from_bounding_set, override_permissions, 0, 0, 0)


@pytest.fixture
def folder(scenarios, tmp_path):
    folder = tmp_path / "mes scènes"
    folder.mkdir()
    shutil.copy(scenarios / "jump.json", folder / SCENARIO)
    for name in [*(name for _, name in WRITERS.values()), "jump é.golden.csv"]:
        if name != SCENARIO:
            (folder / name).write_text(EARLIER)
    yield folder
    folder.chmod(0o700)


@pytest.fixture(autouse=True)
def plain_python(monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    # Under a cap on file size Python caches half a module, which then fails every later import.
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("writer", WRITERS)
@pytest.mark.parametrize(
    ("hinder", "cause"), [(fill_the_disk, "File too large"), (obey_permissions, "denied")]
)
def test_a_failed_write_keeps_the_earlier_file(cli, folder, writer, hinder, cause):
    words, name = WRITERS[writer]
    before = contents(folder)
    folder.chmod(0o500 if hinder is obey_permissions else 0o700)
    done = cli(*words, name, cwd=folder, preexec_fn=hinder)
    assert (done.returncode, cause in done.stderr) == (2, True), done.stderr
    assert "Traceback" not in done.stderr
    # A sweep keeps its rows, to resume from.
    for name in ("table.csv.partial", ".table.csv.sweep"):
        (folder / name).unlink(missing_ok=True)
    assert contents(folder) == before


@pytest.mark.parametrize("writer", WRITERS)
def test_a_closed_pipe_is_an_error_and_paths_may_have_spaces_and_accents(program, folder, writer):
    words, name = WRITERS[writer]
    before = contents(folder)
    reading, writing = os.pipe()
    os.close(reading)
    command = [program, *words, name]
    done = subprocess.run(command, cwd=folder, stdout=writing, stderr=subprocess.PIPE, text=True)
    os.close(writing)
    if writer in ("machine", "new", "export"):
        assert (done.returncode, done.stderr) == (0, "")
    else:
        assert (done.returncode, done.stderr.count("Broken pipe")) == (2, 1), done.stderr
    # `check` stops at its first line, before the report.
    assert writer == "JUnit" or contents(folder) != before


def start_writing(program, folder, words):
    """Starts a command, and waits until it has written a part of some file."""
    process = subprocess.Popen([program, *words], cwd=folder, stderr=subprocess.DEVNULL)
    while not any(path.stat().st_size > 2000 for path in folder.glob("*.partial")):
        assert process.poll() is None
        time.sleep(0.005)
    return process


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGTERM])
@pytest.mark.parametrize(
    "words", [["run", "long.json", "--out", "trace.csv"], ["check", "long.json", "--update"]]
)
def test_a_kill_in_mid_write_keeps_the_earlier_trace(program, folder, words, stop):
    (folder / "long.json").write_text(f'{{"extends": "{SCENARIO}", "clock": {{"frames": 1e8}}}}')
    (folder / "long.golden.csv").write_text(EARLIER)
    before = contents(folder)
    process = start_writing(program, folder, words)
    process.send_signal(stop)
    assert process.wait() == -stop
    if stop == signal.SIGKILL:
        for partial in folder.glob("*.partial"):
            partial.unlink()
    assert contents(folder) == before


def test_a_killed_sweep_keeps_the_earlier_table(program, folder):
    words = ["sweep", SCENARIO, "--vary", "gravity=20:80:9999999", "--out", "table.csv"]
    process = start_writing(program, folder, words)
    process.kill()
    process.wait()
    assert (folder / "table.csv").read_text() == EARLIER


def test_a_sweep_over_an_earlier_table_resumes(cli, folder):
    words = ["sweep", SCENARIO, "--vary", "gravity=20:80:30"]
    whole = cli(*words, cwd=folder).stdout
    (folder / "table.csv.partial").write_text(whole[: len(whole) // 2])
    assert cli(*words, "--out", "table.csv", "--resume", cwd=folder).returncode == 0
    assert (folder / "table.csv").read_text() == whole
    assert not list(folder.glob("*.partial"))


@pytest.mark.parametrize(
    "words",
    [
        ["run", "real.json", "--out", "trace.csv"],
        ["machine", "real.json", "--actor", "twin", "--out", "twin.json"],
        ["reach", SCENARIO, "--goal", "hero.pos.y > 1", "--out", SCENARIO],
        ["reach", SCENARIO, "real.json", "--out", "real.json"],
        ["check", "--junit", "real.json", SCENARIO],
        ["run", SCENARIO, "--out", "locked.csv"],
    ],
)
def test_an_input_or_a_read_only_file_is_never_replaced(cli, folder, words):
    (folder / "trace.csv").write_text("time,x\n0,0\n0.1,1\n")
    (folder / "twin.json").write_text('{"update": ["vel.x = 1"]}')
    (folder / "real.json").write_text(
        '{"actors": {"hero": {"recording": "trace.csv"}, "twin": {"machine": "twin.json"}}}'
    )
    (folder / "locked.csv").touch(0o400)
    before = contents(folder)
    done = cli(*words, cwd=folder)
    assert done.returncode == 2
    assert any(part in done.stderr for part in ["is an input", "--junit takes", "read-only"])
    assert contents(folder) == before
