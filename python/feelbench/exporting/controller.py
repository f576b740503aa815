"""Exports an actor as a controller that runs in Godot or Unity."""

from __future__ import annotations

import hashlib
import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from feelbench import _core
from feelbench.errors import Error
from feelbench.exporting import godot, godot_files, trial, unity, unity_files
from feelbench.exporting.camera import write_camera
from feelbench.exporting.engine import METRES, Engine, Subject
from feelbench.exporting.frame import Frame
from feelbench.exporting.source import source_of
from feelbench.exporting.syntax import pascal
from feelbench.model.scenario import Scenario, Source, Values, load

_PIXELS = {"m": 32.0, "cm": 0.32, "px": 1.0}
_COMMENTS = {".gd": "#", ".cs": "//", ".tscn": ";"}
_STAMP = re.compile(r"(?:#|//|;) Written by feelbench \((\w+)\)\. It is yours to edit\.\r?\n")


@dataclass
class Controller:
    """What `export_controller` has written."""

    files: list[str]
    engine: str
    # What is left for you to do, and what was left out.
    notes: list[str] = field(default_factory=list)
    # None if the engine is not at hand, or was not to be asked; `notes` then has any cause.
    comparison: trial.Comparison | None = None


def _digest(text: str) -> str:
    return hashlib.sha256(text.replace("\r\n", "\n").encode()).hexdigest()[:8]


def _stamped(path: Path, text: str) -> str:
    return (
        f"{_COMMENTS[path.suffix]} Written by feelbench ({_digest(text)}). It is "
        f"yours to edit.\n{text}"
    )


def _is_edited(path: Path) -> bool:
    if not path.exists():
        return False
    text = _core.read_text(str(path))
    stamp = _STAMP.match(text)
    return not stamp or stamp[1] != _digest(text[stamp.end() :])


def _subject(
    scenario: Scenario, out: Path, actor: str, scale: float | None
) -> tuple[Subject, dict[str, Any]]:
    """With the actor's entry in the scenario."""
    source = source_of(scenario, actor)
    written = scenario.to_dict()["actors"][source["actor"]]
    machine = written["machine"] if isinstance(written.get("machine"), dict) else {}
    name = pascal(out.stem)
    if out.suffix == ".cs" and (name != out.stem or name in unity.TAKEN.split()):
        raise Error(
            f"{out}: Unity takes the class's name from the file's, so call it Player.cs or the like"
        )
    is_flat_godot = out.suffix == ".gd" and source["dims"] == 2
    scale = (_PIXELS if is_flat_godot else METRES)[source["unit"]] if scale is None else scale
    if not 0 < scale < 1e9:
        raise Error(f"the scale must be above 0, but is {scale:g}")
    accepted = [
        *machine.get("audit", {}).get("accept", []),
        *written.get("audit", {}).get("accept", []),
    ]
    clock = scenario.to_dict().get("clock", {})
    games = machine.get("clock", {})
    dt = clock.get("dt") or (games.get("dt") if games.get("hz") == source["hz"] else None)
    mover = machine.get("mover", {}) | written.get("mover", {})
    return Subject(source, name, scale, "frame_rate" in accepted, mover, dt), machine | written


def _notes_on(engine: Engine, written: dict[str, Any]) -> list[str]:
    mover, notes = engine.subject.mover, []
    if not engine.has_mover():
        is_written = mover in ("pixel", "grid")
        notes.append(
            f"{engine.title} has no `{mover}` mover, so it is "
            f"{'written out' if is_written else 'swapped for the nearest'}"
        )
    if written.get("shaping"):
        notes.append("the input's `shaping` is not exported")
    if {"convex", "cylinder", "shapes", "offset", "rotation"} & set(written.get("body") or ()):
        notes.append("the body is exported as one box or capsule")
    return notes


def _place_in_godot(
    engine: godot.Godot,
    out: Path,
    texts: dict[Path, str],
    playground: dict[str, str],
    notes: list[str],
) -> None:
    """Adds the actions to the project that holds `out`, or makes a project in an empty folder."""
    folder = out.parent
    settings = next(
        (
            each / "project.godot"
            for each in out.resolve().parents
            if (each / "project.godot").is_file()
        ),
        None,
    )
    if settings:
        before = settings.read_bytes().decode()
        if (after := godot_files.with_actions(before, engine.actions)) != before:
            texts[Path(os.path.relpath(settings))] = after
        rate = re.search(r"physics_ticks_per_second=(\d+)", before)
        if (hz := round(engine.subject.source["hz"])) != (int(rate[1]) if rate else 60):
            notes.append(f"set Physics Ticks per Second to {hz} under Project Settings, Physics")
    elif not folder.exists() or not any(folder.iterdir()):
        texts |= {folder / name: text for name, text in playground.items()}
    elif engine.actions:
        notes.append(
            f"{folder} is in no Godot project, so add these actions to yours: "
            f"{', '.join(engine.actions)}"
        )


def export_controller(
    scenario: Source,
    out: str | os.PathLike[str],
    *,
    params: Values | None = None,
    actor: str | None = None,
    scale: float | None = None,
    check: bool = True,
    force: bool = False,
) -> Controller:
    """Writes an actor's whole controller to a .gd or .cs file, with its camera and scene beside it.

    `params` are changed first. The rest are the options of `feelbench export --controller`.
    """
    path, loaded = Path(out), load(scenario, params=params)
    if path.suffix not in (".gd", ".cs"):
        raise Error(f"{path}: a controller's file must end in .gd, for Godot, or .cs, for Unity")
    subject, written = _subject(loaded, path, actor or "", scale)

    def new_engine() -> Engine:
        if path.suffix == ".gd":
            return godot.Godot(godot.new_program(), subject)
        program = unity.new_program()
        program.reserve(subject.class_name)
        return unity.Unity(program, subject)

    engine = new_engine()
    frame = Frame(engine)
    camera_path = path.with_stem(path.stem + ("_camera" if path.suffix == ".gd" else "Camera"))
    notes, camera_text = _notes_on(engine, written), ""
    if camera := subject.source["camera"]:
        frame.facing()
        engine.contact("grounded")
        follower = new_engine()
        camera_text = write_camera(follower, loaded.to_dict()["cameras"][camera["name"]])
        notes += follower.program.notes
    texts = {path: frame.write()} | ({camera_path: camera_text} if camera else {})
    notes += engine.program.notes
    if edited := [each for each in texts if _is_edited(each) and not force]:
        raise Error(f"{edited[0]} has been edited, or is not feelbench's; --force replaces it")

    project = {each.name: text for each, text in texts.items()}
    playground = {}
    if isinstance(engine, godot.Godot):
        scene = path.with_suffix(".tscn")
        project[scene.name] = godot_files.player_scene(
            engine, path.name, camera_path.name if camera else ""
        )
        if _is_edited(scene) and not force:
            notes.append(f"{scene} has been edited, and is left as it is; --force replaces it")
        else:
            texts[scene] = project[scene.name]
        level = "main.tscn" if scene.name != "main.tscn" else "level.tscn"
        playground[level] = godot_files.level_scene(engine, scene.name, *trial.course(subject))
        playground["project.godot"] = godot_files.new_project(
            engine, level, subject.written_mover.get("physics_engine") == "jolt"
        )
    texts = {each: _stamped(each, text) for each, text in texts.items()}
    if isinstance(engine, godot.Godot):
        _place_in_godot(engine, path, texts, playground, notes)
    elif isinstance(engine, unity.Unity):
        project = unity_files.trial_project(engine, project, trial.course(subject)[1])
    path.parent.mkdir(parents=True, exist_ok=True)
    _core.write_files([(str(each), text.encode()) for each, text in texts.items()])

    result = Controller([str(each) for each in texts], engine.title, notes)
    try:
        if check:
            result.comparison = trial.compare(
                loaded, engine, project | playground, frame.tags, frame.input_sizes
            )
    except Error as error:
        notes.append(f"it could not be played: {error}")
    return result
