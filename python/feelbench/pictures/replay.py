"""The replay's script, and the data that it plays: plain lists and dicts, ready for JSON."""

from importlib import resources
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from feelbench.model.run import Run
from feelbench.model.simulation import Simulation
from feelbench.pictures.geometry import turned_boxes
from feelbench.pictures.take import COLOURS, PALETTE, TERRAIN, Camera, Take, Thing, taken_events


def asset(name: str) -> str:
    """The text of a file in assets/, such as "report.html"."""
    return (resources.files("feelbench") / "assets" / name).read_text(encoding="utf-8")


def replay_script() -> str:
    """Defines `FeelbenchReplay`. It is one script, since a report may ask for no other file."""
    parts = (asset(f"replay/{part}.js") for part in ("geometry", "painter", "controls", "player"))
    return f'"use strict";\n{{\n{"".join(parts)}globalThis.FeelbenchReplay = FeelbenchReplay;\n}}'


def replay_data(
    run: Run | Simulation, ghost: Run | None = None, ghost_label: str = "before"
) -> dict[str, Any]:
    """For `replay.show`: a whole run, or a simulation's present row, and a faint one behind it."""
    take = Take.of_run(run) if isinstance(run, Run) else Take.of_steps(run, 0)
    return _take_data(take, Take.of_run(ghost, ghost_label) if ghost else None)


def replay_steps(simulation: Simulation, frames: int) -> dict[str, Any]:
    """Advances the simulation, and gives the rows that it made, for `replay.extend`."""
    return _rows(Take.of_steps(simulation, frames))


def _take_data(take: Take, ghost: Take | None) -> dict[str, Any]:
    frame = take.grid_frame
    return {
        "unit": take.unit,
        "dims": take.dims,
        "colours": {"palette": PALETTE, "terrain": TERRAIN, **COLOURS},
        "views": {name: matrix.tolist() for name, matrix in take.views.items()},
        "shapes": [
            {"kind": shape.kind, "name": shape.name, "points": _brief(shape.points)}
            for shape in take.shapes
        ],
        "marks": [{"name": name, "pos": _brief(pos)} for name, pos in take.marks],
        "grid": None if frame is None else {"frame": frame.tolist(), **take.scene["grid"]},
        "take": _rows(take),
        "ghost": _rows(ghost) if ghost and ghost.dims == take.dims else None,
    }


def _brief(values: ArrayLike) -> Any:
    """Four decimals are finer than any screen, and keep the page small."""
    return np.round(np.asarray(values, dtype=float), 4).tolist()


def _rows(take: Take) -> dict[str, Any]:
    """Whatever is under a key `rows` has an entry for each row."""
    return {
        "label": take.label,
        "rows": {"frame": take.trace["frame"].tolist(), "time": take.time.round(6).tolist()},
        "things": [_thing(take, thing) for thing in take.things],
        "cameras": [_camera(camera) for camera in take.cameras],
        "moving": [
            {"shape": index, "rows": {"offset": _brief(shape.offsets)}}
            for index, shape in enumerate(take.shapes)
            if shape.offsets is not None
        ],
    }


def _thing(take: Take, thing: Thing) -> dict[str, Any]:
    rows = {
        "pos": _brief(thing.pos),
        "facing": _brief(thing.facing),
        "state": thing.state.tolist(),
        "body": thing.body.tolist(),
    }
    if (events := f"{thing.name}.events") in take.trace:
        rows["events"] = [" ".join(taken_events(text)) for text in take.trace[events]]
    for kind in ("hitboxes", "hurtboxes"):
        if f"{thing.name}.{kind}" in take.trace:
            texts = take.trace[f"{thing.name}.{kind}"]
            boxes = iter(_brief(turned_boxes(" ".join(texts), take.dims)))
            rows[kind] = [[next(boxes) for _ in text.split()] for text in texts]
    return {
        "name": thing.name,
        "replica": thing.is_replica,
        "colour": thing.colour,
        "bodies": [_brief(body) for body in thing.bodies],
        "rows": rows,
    }


def _camera(camera: Camera) -> dict[str, Any]:
    return {
        "name": camera.name,
        "zones": [camera.facts[key] for key in ("dead_zone", "hard_limit") if key in camera.facts],
        "rows": {"eye": _brief(camera.eye), "corners": _brief(camera.corners)},
    }
