"""Runs every command on every shipped scenario, with searches kept as small as they can be."""

import json
import re
from pathlib import Path

import numpy as np
import pytest

import feelbench as fb
from feelbench import commands
from feelbench.studio.performance import Performance
from feelbench.studio.session import Session

SCENARIOS = Path(__file__).parents[2] / "scenarios"
ONLY_EXTENDED = {"survival/wilds.json"}
# Their actors go their own way, with no controls to try.
WANDERERS = {"survival/crafting_time.json", "survival/gathering_runs.json"}
NAMES = sorted(
    {path.relative_to(SCENARIOS).as_posix() for path in SCENARIOS.rglob("*.json")} - ONLY_EXTENDED
)
IN_PYTHON = {path.stem for path in Path(commands.__file__).parent.glob("[a-z]*.py")}
TAKE_NO_SCENARIO = {"import", "init", "level", "new", "schema"}

# Each command's arguments, in which a Subject's attributes stand in braces.
LINES = {
    "audit": "{file}",
    "check": "{file}",
    "diff": "{trace} {trace}",
    "export": "{file} --out feel.gd",
    "fit": "{file} {recording} --actor {actor} --free {free} --budget 1",
    "machine": "{file} --actor {machine_owner} --lint --out machine.scxml",
    "path": "{file} --from {cell} --to {cell}",
    "plot": "{file} --out picture.svg",
    "profile": "{file} --actor {actor}",
    "reach": "{file} --actor {actor} --budget 2000 --out map.json",
    "report": "{file} --channel {actor}.pos.x --out page.html",
    "run": "{file} --out trace.jsonl",
    "sensitivity": "{file} --free {free} --measure {measure} --samples 16",
    "sweep": "{file} --seeds 2 --out table.csv",
    "tune": "{file} --free {free} --target {measure}={value} --budget 1",
    "window": "{file} --actor {actor} --press {press} --goal time>0 --range 0.05",
}

# These judge the scenario, and status 1 is their verdict.
JUDGES = {"audit", "machine", "reach", "tune"}

# The searches make many runs, so those are cut short.
SEARCHES = {"fit", "sensitivity", "tune"}
FRAMES = 40


class Subject:
    """A shipped scenario, and the names that a user would take from it for a command line."""

    def __init__(self, name, folder):
        self.file = SCENARIOS / name
        scenario = fb.load(self.file)
        run, scene = scenario.run({"clock.frames": FRAMES}), scenario.scene
        actors = scenario.to_dict()["actors"]

        simulated = [each["name"] for each in scene["actors"] if not each["recorded"]]
        self.actor = max(simulated, key=lambda name: len(actors[name].get("input", [])))
        timeline = actors[self.actor].get("input", [])
        presses = [key for entry in timeline for key, value in entry.items() if value is True]
        self.press = next(iter(presses), "jump")
        machines = [name for name, keys in actors.items() if keys.get("machine")]
        self.machine_owner = next(iter(machines), self.actor)
        params = (key for key, each in scenario.params.items() if each.value)
        self.free = next(params, f"actors.{self.actor}.facing=0:90")
        measures = (pair for pair in run.measures.items() if pair[1] is not None)
        self.measure, self.value = next(measures)
        rows = enumerate(scene.get("grid", {}).get("rows", ["."]))
        self.cell = next(f"{row.index('.')},{y}" for y, row in rows if "." in row)

        self.trace, self.recording = folder / "trace.csv", folder / "recording.csv"
        run.trace.save(self.trace)
        path = run.record(["time", f"{self.actor}.pos"])
        columns = {key.removeprefix(f"{self.actor}."): path[key] for key in path}
        fb.Trace(columns).save(self.recording)

        needs = {
            "fit": (np.ptp(path[f"{self.actor}.pos"], axis=0).any(), "never moves"),
            "machine": (machines, "no actor in this scenario has a machine"),
            "path": ("grid" in scene, "it has no grid"),
            "profile": (name not in WANDERERS, "does not come to rest"),
            "window": (presses or "recorded_input" in actors[self.actor], "'jump'"),
        }
        #: By command, what it must say, since the scenario lacks what it works on.
        self.refusals = {command: words for command, (had, words) in needs.items() if not had}


@pytest.fixture(scope="module", params=NAMES)
def subject(request, tmp_path_factory):
    return Subject(request.param, tmp_path_factory.mktemp("subject"))


def test_no_command_is_left_out(cli):
    listed = re.findall(r"^  ([a-z]+)  ", cli("--help").stdout, re.M)

    assert set(listed) == {*LINES, "studio"} | TAKE_NO_SCENARIO


@pytest.mark.parametrize("command", LINES)
def test_a_command_works_or_names_what_is_lacking(
    subject, command, cli, tmp_path, capsys, monkeypatch
):
    words = [
        command,
        *(word.format_map(vars(subject)) for word in LINES[command].split()),
        "--json",
    ]
    if command in SEARCHES:
        words += ["--set", f"clock.frames={FRAMES}", "--threads", "1"]
    monkeypatch.chdir(tmp_path)

    if command in IN_PYTHON:
        status, (output, errors) = commands.main(words), capsys.readouterr()
    else:
        process = cli(*words)
        status, output, errors = process.returncode, process.stdout, process.stderr

    if command in subject.refusals:
        assert status == 2
        assert subject.refusals[command] in errors
        return
    assert status in ((0, 1) if command in JUDGES else (0,)), errors or output
    assert json.loads(output)
    if "--out" in words:
        assert Path(words[words.index("--out") + 1]).stat().st_size > 0


def test_the_studio_opens_and_plays(subject):
    session = Session(str(subject.file))
    performance = Performance(session.run.scenario, subject.actor)

    (drawing,) = performance.advance([{}] * 3)

    assert [frame for frame, _, _ in json.loads(drawing)["frames"]] == [0, 1, 2, 3]
