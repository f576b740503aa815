"""The runs that prove a twin: with random input, with other values, and from places far away."""

from __future__ import annotations

import random
from collections.abc import Iterator

import numpy as np

from feelbench.errors import Error
from feelbench.importing.outlines import Json
from feelbench.importing.proof import GAME_OVER, SECONDS, Proof, Trial, random_input
from feelbench.importing.translation import Translation

OWN_TRIALS, TUNED_TRIALS, FAR_TRIALS = 6, 2, 4
_WITH_IDLE_ACTIONS = 2
"""The last trials of the game's own values also press what the twin takes to change nothing."""
_WANDERS = 6
_WANDER_SECONDS = 20


def _other_values(translation: Translation, source: random.Random) -> dict[str, float]:
    """Small whole numbers stay, since they are mostly counts and choices."""
    values = {}
    for each in translation.heap.anatomy["parameters"]:
        is_plain = not (each["is_flag"] or each["is_state"] or each["is_formula"])
        if not is_plain or each["member"] == "floor_max_angle":
            continue
        size, value = abs(each["value"]), each["value"] * source.uniform(0.85, 1.15)
        is_round = size == int(size)
        is_speed = size > 2 and each["name"] in translation.used_parameters
        if size >= 8 or (not each["is_whole"] and (is_speed or not is_round)):
            values[each["name"]] = round(value) if is_round and abs(value) >= 7 else round(value, 3)
    return values


def _far_starts(twin: Json, prover: Proof, inputs: list[str]) -> list[list[float]]:
    """Places that long play on the twin gets to, as far apart as can be."""
    hz, actor, dims = twin["clock"]["hz"], twin["twin"]["actor"], twin["dims"]
    frames = round(_WANDER_SECONDS * hz)
    starts = [np.array(twin["actors"][actor]["position"], dtype=float)]
    seen = []
    for seed in range(_WANDERS * FAR_TRIALS):
        wander = Trial(frames, random_input(1000 + seed, inputs, frames, hz), {}, list(starts[-1]))
        try:
            trace = prover.play_twin(wander)
        except Error:
            break
        path = np.stack([trace[f"{actor}.pos.{axis}"] for axis in "xyz"[:dims]], axis=1)
        stands = np.asarray(trace[f"{actor}.grounded"]) > 0
        is_top_down = dims == 2 and not stands.any()
        is_fit = (np.asarray(trace[f"{actor}.stopped"]) == 0) & (stands | is_top_down)
        seen += list(path[is_fit][:: round(hz / 4)])
        if (seed + 1) % _WANDERS == 0 and seen:
            apart = np.linalg.norm(np.array(seen)[:, None] - np.array(starts), axis=2).min(axis=1)
            lift = np.eye(dims)[1] * prover.tolerance * stands.any()
            starts.append(seen[int(np.argmax(apart))] + lift)
    return [[float(np.float32(x)) for x in start] for start in starts[1:]]


def _ends_the_game(name: str, twin: Json, prover: Proof) -> bool:
    """Whether a tap does so by itself, as one of a key that pauses or quits."""
    frames, stopped = round(SECONDS * twin["clock"]["hz"] / 2), f"{twin['twin']['actor']}.stopped"
    try:
        idle, tapped = (
            prover.play_twin(Trial(frames, tap))[stopped][-1]
            for tap in ([], [(5, name, 1.0, 0.0), (7, name, 0.0, 0.0)])
        )
    except Error:
        return False
    return bool(tapped == GAME_OVER and not idle)


def trials_for(translation: Translation, twin: Json, prover: Proof) -> Iterator[Trial]:
    hz = twin["clock"]["hz"]
    frames = round(SECONDS * hz)
    controls = [
        each
        for each in translation.heap.anatomy["controls"]
        if each[0] not in translation.inputs or not _ends_the_game(each[0], twin, prover)
    ]
    used = [name for name, *_ in controls if name in translation.inputs]
    actions = [
        name
        for name, kind, _, is_read in controls
        if name in used or (is_read and kind == "action")
    ]
    yield Trial(frames // 2, [])
    for seed in range(1, OWN_TRIALS + 1):
        inputs = actions if seed > OWN_TRIALS - _WITH_IDLE_ACTIONS else used
        yield Trial(frames, random_input(seed, inputs, frames, hz))
    source = random.Random(0)
    for seed in range(TUNED_TRIALS):
        values = _other_values(translation, source)
        yield Trial(frames, random_input(100 + seed, used, frames, hz), values)
    for seed, start in enumerate(_far_starts(twin, prover, used)):
        yield Trial(frames, random_input(200 + seed, used, frames, hz), position=start)
