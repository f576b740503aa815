"""Makes a game's twin, and proves it."""

from __future__ import annotations

import json
import os
import random
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from feelbench import _core
from feelbench.editing import text_files
from feelbench.errors import Error
from feelbench.importing import document, proof, syntax
from feelbench.importing.objects import stand_in_words
from feelbench.importing.outlines import Json
from feelbench.importing.proof import Proof, Trial, Verdict
from feelbench.importing.terms import Gap, Place
from feelbench.importing.translation import Translation
from feelbench.model.scenario import Scenario, Source, load

WATCHED_SECONDS = 60
OWN_TRIALS, TUNED_TRIALS, FAR_TRIALS = 6, 2, 4
_ROLES = {"right": "move.x", "left": "-move.x", "up": "move.y", "down": "-move.y", "forward": "move.y", "back": "-move.y", "jump": "jump"}
_ASKED = ("process_priority", "process_physics_priority", "gravity_space_override", "constant_linear_velocity", "constant_angular_velocity", "InputEventAction", "InputEventKey", "InputEventMouseButton", "InputEventJoypadButton", "KinematicCollision2D", "KinematicCollision3D", "physics/2d/default_gravity_vector", "physics/3d/default_gravity_vector")


@dataclass(frozen=True)
class Twin:
    """What `import_game` made of a game."""

    document: Json
    """The scenario, as plain data."""
    report: Json
    """All that `feelbench import --json` prints."""

    @property
    def faithful(self) -> bool:
        return bool(self.report["faithful"])

    def scenario(self) -> Scenario:
        return load(self.document)

    def save(self, path: str | os.PathLike[str]) -> None:
        twin = dict(self.document["twin"])
        try:
            twin["project"] = Path(os.path.relpath(twin["project"], Path(path).resolve().parent)).as_posix()
        except ValueError:
            twin["project"] = Path(twin["project"]).as_posix()
        text_files.save({os.fspath(path): document.text_of({**self.document, "twin": twin}) + "\n"})


def _entries(gaps: Iterator[Gap] | list[Gap]) -> list[Json]:
    places = dict.fromkeys((gap.place, gap.cause) for gap in gaps)
    return [{"file": place.file, "line": place.line, "message": cause} for place, cause in sorted(places)]


def _words_of(texts: Mapping[str, str]) -> set[str]:
    words = stand_in_words() | set(_ASKED)
    for file, text in texts.items():
        if file.endswith(".gd") or "script/source" in text:
            words |= syntax.words_in(text)
    return words | {re.sub(r"^(get_|set_as_|set_|is_)", "", word) for word in words}


def _dropped(translation: Translation, texts: Mapping[str, str]) -> list[Gap]:
    """The lines of the scripts that the twin is made from, and whole other scripts."""
    kept_files = {place.file for place in translation.kept_lines}
    found = [Gap(gap.place, f"only the game's end or a state's name depends on it, and {gap.cause}") for gap in translation.passed_over]
    for place in translation.dropped_lines:
        lines = texts.get(place.file, "").splitlines()
        if place.file in kept_files and place.line <= len(lines):
            found.append(Gap(place, f"the motion does not depend on: {lines[place.line - 1].strip()}"))
        else:
            found.append(Gap(Place(place.file, 1), "the motion depends on nothing in this script"))
    return found


def _trials(translation: Translation, twin: Json, prover: Proof) -> Iterator[Trial]:
    hz = twin["clock"]["hz"]
    frames = round(proof.SECONDS * hz)
    controls = translation.heap.anatomy["controls"]
    used = [name for name, *_ in controls if name in translation.inputs]
    others = [name for name, kind, _, is_used in controls if is_used and kind == "action" and name not in used]
    yield Trial(frames // 2, [])
    for seed in range(1, OWN_TRIALS + 1):
        inputs = [name for name, *_ in controls if name in used or (name in others and seed > OWN_TRIALS - 2)]
        yield Trial(frames, proof.random_input(seed, inputs, frames, hz))
    source = random.Random(0)
    tunable = [each for each in translation.heap.anatomy["parameters"] if not (each["is_flag"] or each["is_state"] or each["is_formula"]) and each["member"] != "floor_max_angle"]
    for seed in range(TUNED_TRIALS):
        values = {}
        for each in tunable:
            value = each["value"] * source.uniform(0.85, 1.15)
            is_whole = each["is_whole"] or each["value"] == int(each["value"])
            if abs(each["value"]) >= 8 or not each["is_whole"] and (not is_whole or each["name"] in translation.used_parameters and abs(each["value"]) > 2):
                values[each["name"]] = round(value) if is_whole and abs(value) >= 7 else round(value, 3)
        yield Trial(frames, proof.random_input(100 + seed, used, frames, hz), values)
    for seed, start in enumerate(_far_starts(twin, prover, used)):
        yield Trial(frames, proof.random_input(200 + seed, used, frames, hz), position=start)


def _far_starts(twin: Json, prover: Proof, inputs: list[str]) -> list[list[float]]:
    """Places that long play on the twin gets to, as far apart as can be."""
    hz, actor = twin["clock"]["hz"], twin["twin"]["actor"]
    frames = round(20 * hz)
    starts = [np.array(twin["actors"][actor]["position"], dtype=float)]
    seen = []
    for seed in range(6 * FAR_TRIALS):
        try:
            trace = prover.play_twin(Trial(frames, proof.random_input(1000 + seed, inputs, frames, hz), position=list(starts[-1])))
        except Error:
            break
        path = np.stack([trace[f"{actor}.pos.{axis}"] for axis in "xyz"[: twin["dims"]]], axis=1)
        stands = np.asarray(trace[f"{actor}.grounded"]) > 0
        is_fit = (np.asarray(trace[f"{actor}.stopped"]) == 0) & (stands | (twin["dims"] == 2 and translation_is_flat(twin, stands)))
        seen += list(path[is_fit][:: round(hz / 4)])
        if seed % 6 == 5 and seen:
            apart = np.linalg.norm(np.array(seen)[:, None] - np.array(starts), axis=2).min(axis=1)
            starts.append(seen[int(np.argmax(apart))] + np.eye(twin["dims"])[1] * prover.tolerance * stands.any())
    return [[float(np.float32(x)) for x in start] for start in starts[1:]]


def translation_is_flat(twin: Json, stands: Any) -> bool:
    return not stands.any()


def _add_common_inputs(twin: Json) -> None:
    """Lets `move` and `jump` press the controls that the profile finds."""
    actor = twin["twin"]["actor"]
    quiet = {**twin, "twin": {**twin["twin"], "freezes": True}}
    try:
        report, _ = _core.profile(_core.Spec.from_document(quiet, "twin.json", {}), None, actor, 0)
    except Error:
        return
    found = {_ROLES[role]: [name] for role, name in report["controls"].items() if role in _ROLES and name != _ROLES[role] and name.isidentifier() and not name.startswith(("mouse", "JOY_AXIS"))}
    twin["twin"]["presses"] = {**found, **twin["twin"]["presses"]}


def _named_channels(scenario: Scenario, actor: str) -> set[str]:
    written = {key: value for key, value in scenario.to_dict().items() if key != "game"}
    named = re.findall(rf"\b{re.escape(actor)}\.([\w.]+)", json.dumps(written))
    variables = (written.get("actors") or {}).get(actor, {}).get("vars") or {}
    return {re.sub(r"\.[xyz]$", "", name) for name in named} | set(variables)


def cache_twin(scenario: Json, file: str) -> None:
    """The library calls this when it needs a twin that it does not have."""
    import_game(scenario).save(file)


def import_game(scenario: Source) -> Twin:
    """Translates a Godot game into a native scenario, and plays seeded input in both.

    >>> twin = import_game("examples/godot")
    >>> twin.faithful
    """
    loaded = load(scenario, params={"clock.frames": 0})
    game = _core.Game.of(loaded._spec)
    if game is None:
        raise Error(f"{loaded.name}: this scenario has no `game`, so there is nothing to import")
    facts = game.describe()
    texts = {file: data.decode(errors="replace") for file, data in game.files().items()}
    words = _words_of(texts)
    anatomy = json.loads(game.anatomy({"words": sorted(words), "frames": round(WATCHED_SECONDS * facts["hz"])}))
    own = set().union(*(syntax.words_in(text) for file, text in texts.items() if file.endswith(".gd")))
    anatomy.update(words=own, layers_change=any("collision_layer" in word or "collision_mask" in word for word in own))
    start = game.play_until_over(0, {}, [], None)[0][0]
    wanted = _named_channels(loaded, facts["actor"])
    for shows_state in (True, False):
        translation = Translation(anatomy, texts, facts["actor"], wanted, shows_state)
        twin = document.scenario_of(translation, facts, game.folder(), start)
        if os.environ.get("FB_DUMP"):
            Path(os.environ["FB_DUMP"]).write_text(document.text_of(twin))
        refusals = list(translation.level.refusals)
        if translation.heap.is_a(translation.heap.player, "RigidBody"):
            refusals.append(Gap(translation.heap.place_of(translation.heap.player), "a player that is a rigid body is not translated"))
        verdict = Verdict()
        if not refusals:
            prover = Proof(game, twin)
            for trial in _trials(translation, twin, prover):
                prover.compare(trial, verdict)
                if verdict.partings and not os.environ.get("FB_ALL"):
                    break
        if verdict.same_states or verdict.partings:
            break
    faithful = not refusals and not verdict.partings
    if faithful:
        _add_common_inputs(twin)
    first = verdict.partings[0] if verdict.partings else None
    twin["twin"].update(faithful=faithful, untranslated=len(translation.unsupported))
    if not faithful:
        twin["twin"]["fault"] = str(first or f"{refusals[0].place}: {refusals[0].cause}")
    report = {
        "faithful": faithful,
        "worst": verdict.worst if verdict.trials else None,
        "tolerance": proof.TOLERANCES[twin["dims"]],
        "unit": twin["unit"],
        "trials": verdict.trials,
        "frames": verdict.frames,
        "parting": first and {"frame": first.frame, "value": first.channel, "game": first.in_game, "twin": first.in_twin, "message": str(first), "input": first.trial.timeline(), "params": first.trial.values, "position": first.trial.position},
        "unsupported": _entries([*refusals, *translation.unsupported]),
        "dropped": _entries(_dropped(translation, texts)),
    }
    if os.environ.get("FB_ALL"):
        report["all"] = verdict.partings
    return Twin(twin, report)
