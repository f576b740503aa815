"""Makes a game's twin, and proves it."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Mapping

from feelbench import _core
from feelbench.errors import Error
from feelbench.importing import cameras, document, proof, syntax
from feelbench.importing.objects import stand_in_words
from feelbench.importing.outlines import Json
from feelbench.importing.proof import Parting, Proof, Verdict
from feelbench.importing.terms import Gap, Place
from feelbench.importing.translation import Translation
from feelbench.importing.trials import trials_for
from feelbench.model.scenario import Scenario, Source, load

WATCHED_SECONDS = 60
_OTHER_CAMERA = "the camera, which does not move as its settings alone would have it"
_ROLES = {
    "right": "move.x",
    "left": "-move.x",
    "up": "move.y",
    "down": "-move.y",
    "forward": "move.y",
    "back": "-move.y",
    "jump": "jump",
}
_ASKED = (
    "get_node",
    "process_priority",
    "process_physics_priority",
    "gravity_space_override",
    "constant_linear_velocity",
    "constant_angular_velocity",
    "InputEventAction",
    "InputEventKey",
    "InputEventMouseButton",
    "InputEventJoypadButton",
    "KinematicCollision2D",
    "KinematicCollision3D",
    "physics/2d/default_gravity_vector",
    "physics/3d/default_gravity_vector",
)


def _entries(gaps: Iterable[Gap]) -> list[Json]:
    places = dict.fromkeys((gap.place, gap.cause) for gap in gaps)
    return [
        {"file": place.file, "line": place.line, "message": cause}
        for place, cause in sorted(places)
    ]


def _words_of(texts: Mapping[str, str]) -> set[str]:
    words = stand_in_words() | {*_ASKED, *cameras.PROPERTIES}
    for file, text in texts.items():
        if file.endswith(".gd") or "script/source" in text:
            words |= syntax.words_in(text)
    return words | {re.sub(r"^(get_|set_as_|set_|is_)", "", word) for word in words}


def _dropped(translation: Translation, texts: Mapping[str, str]) -> list[Gap]:
    """The lines of the scripts that the twin is made from, and whole other scripts."""
    kept_files = {place.file for place in translation.kept_lines}
    found = [
        Gap(gap.place, f"only the game's end or a state's name depends on it, and {gap.cause}")
        for gap in translation.passed_over
    ]
    for place in translation.dropped_lines:
        lines = texts.get(place.file, "").splitlines()
        if place.file in kept_files and place.line <= len(lines):
            found.append(
                Gap(place, f"the motion does not depend on: {lines[place.line - 1].strip()}")
            )
        else:
            found.append(Gap(Place(place.file, 1), "the motion depends on nothing in this script"))
    return found


def _add_common_inputs(twin: Json, own: list[str]) -> None:
    """Lets `move` and `jump` press the controls that the profile finds, unless they are `own`."""
    actor = twin["twin"]["actor"]
    quiet = {**twin, "twin": {**twin["twin"], "freezes": True}}
    try:
        report, _ = _core.profile(_core.Spec.from_document(quiet, "twin.json", {}), None, actor, 0)
    except Error:
        return
    found = {
        _ROLES[role]: [name]
        for role, name in report["controls"].items()
        if role in _ROLES
        and _ROLES[role] not in own
        and name.isidentifier()
        and not name.startswith(("mouse", "JOY_AXIS"))
    }
    twin["twin"]["presses"] = {**found, **twin["twin"]["presses"]}


def _named_channels(scenario: Scenario, actor: str) -> set[str]:
    written = {key: value for key, value in scenario.to_dict().items() if key != "game"}
    named = re.findall(rf"\b{re.escape(actor)}\.([\w.]+)", json.dumps(written))
    variables = (written.get("actors") or {}).get(actor, {}).get("vars") or {}
    return {re.sub(r"\.[xyz]$", "", name) for name in named} | set(variables)


def _anatomy_of(game: _core.Game, texts: Mapping[str, str], hz: float) -> Json:
    request = {"words": sorted(_words_of(texts)), "frames": round(WATCHED_SECONDS * hz)}
    anatomy: Json = json.loads(game.anatomy(request))
    scripts = (text for file, text in texts.items() if file.endswith(".gd"))
    own = {word for text in scripts for word in syntax.words_in(text)}
    layers_change = any("collision_layer" in word or "collision_mask" in word for word in own)
    return {**anatomy, "words": own, "layers_change": layers_change}


def _refusals(translation: Translation) -> list[Gap]:
    """Each rules out a faithful twin."""
    heap = translation.heap
    rigid = Gap(heap.place_of(heap.player), "a player that is a rigid body is not translated")
    return [*translation.level.refusals, *([rigid] if heap.is_a(heap.player, "RigidBody") else [])]


def prove(game: _core.Game, translation: Translation, twin: Json) -> Verdict:
    """Up to the first parting."""
    verdict, prover = Verdict(), Proof(game, twin)
    for trial in trials_for(translation, twin, prover):
        prover.compare(trial, verdict)
        if verdict.partings:
            break
    return verdict


def _described(parting: Parting) -> Json:
    return {
        "frame": parting.frame,
        "value": parting.channel or None,
        "game": parting.in_game,
        "twin": parting.in_twin,
        "message": str(parting),
        "input": parting.trial.timeline(),
        "params": parting.trial.values,
        "position": parting.trial.position,
    }


def make_twin(scenario: Source) -> tuple[Json, Json]:
    """Its scenario, and the report on it."""
    loaded = load(scenario, params={"clock.frames": 0})
    game = _core.Game.of(loaded._spec)
    if game is None:
        raise Error(f"{loaded.name}: this scenario has no `game`, so there is nothing to import")
    facts = game.describe()
    texts = {file: data.decode(errors="replace") for file, data in game.files().items()}
    anatomy = _anatomy_of(game, texts, facts["hz"])
    wanted = _named_channels(loaded, facts["actor"])
    # A state that is only for show may hang on what is dropped, and is then better left out.
    for shows_state in (True, False):
        translation = Translation(anatomy, texts, facts["actor"], wanted, shows_state)
        twin = document.scenario_of(translation, game)
        refusals = _refusals(translation)
        verdict = Verdict() if refusals else prove(game, translation, twin)
        if verdict.same_states or verdict.partings:
            break
    dropped = _dropped(translation, texts)
    if not verdict.same_camera and (camera := cameras.node_of(translation.heap)):
        del twin["cameras"]
        dropped.append(Gap(translation.heap.place_of(camera), _OTHER_CAMERA))
    faults = [*verdict.partings, *(f"{gap.place}: {gap.cause}" for gap in refusals)]
    if faults:
        twin["twin"].update(faithful=False, fault=str(faults[0]))
    else:
        _add_common_inputs(twin, [name for name, *_ in anatomy["controls"]])
    twin["twin"]["untranslated"] = len(translation.unsupported)
    report = {
        "faithful": not faults,
        "worst": verdict.worst if verdict.trials else None,
        "tolerance": proof.TOLERANCES[twin["dims"]],
        "unit": twin["unit"],
        "trials": verdict.trials,
        "frames": verdict.frames,
        "camera": "cameras" in twin,
        "parting": _described(verdict.partings[0]) if verdict.partings else None,
        "unsupported": _entries([*refusals, *translation.unsupported]),
        "dropped": _entries(dropped),
    }
    return twin, report
