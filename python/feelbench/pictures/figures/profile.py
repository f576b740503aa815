"""A profile: the jump arcs and the speed curve, beside the presets' or another version's."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from feelbench.errors import Error
from feelbench.pictures.figures.picture import FAINT, GHOST, Picture, house_style

_OWN: dict[str, Any] = {"color": "#2b6cb0", "linewidth": 2.4, "zorder": 3}
_REFERENCE_COLOURS = ("#dd6b20", "#38a169", "#9f7aea", "#d69e2e")
_PANELS = {
    "jump": ("Standing jump and short hop", "seconds", "height, {}"),
    "running_jump": ("Running jump", "distance, {}", "height, {}"),
    "speed": ("Run, then let go", "seconds", "speed, {}/s"),
}


def _draw(
    axes: Axes, profile: Mapping[str, Any], curve: str, length: float, style: Mapping[str, Any]
) -> Artist | None:
    points = np.array(profile["curves"].get(curve) or [], dtype=float).reshape(-1, 2)
    if not len(points):
        return None
    points /= [length if curve == "running_jump" else 1, length]
    return axes.plot(*points.T, **style)[0]


def _versions(report: Mapping[str, Any]) -> tuple[list[tuple[str, Any, dict[str, Any]]], bool]:
    """What to draw, each with its label and style, and whether lengths are in body heights."""
    if after := report.get("after"):
        if after["unit"] != report["unit"] and not (after["body_height"] and report["body_height"]):
            raise Error("the two versions have different units, and no bodies to compare them by")
        return [("before", report, GHOST), ("after", after, _OWN)], after["unit"] != report["unit"]
    own = [(report["actor"], report, _OWN)]
    if not report["body_height"]:
        return own, False
    references = zip(report.get("references", {}).items(), _REFERENCE_COLOURS, strict=False)
    for (name, reference), colour in references:
        own.append((name, reference, {"color": colour, "linewidth": 1}))
    return own, True


def profile_picture(report: Mapping[str, Any]) -> Picture:
    """From what `feelbench profile --json` prints."""
    versions, in_bodies = _versions(report)
    own = [report, report.get("after", report)]
    panels = [name for name in _PANELS if any(each["curves"].get(name) for each in own)]
    if not panels:
        raise Error(f"{report['actor']} neither walks nor jumps, so there is nothing to draw")
    unit = "body heights" if in_bodies else report["unit"]
    names = dict.fromkeys(Path(each["scenario"]).name for each in own)
    with house_style():
        picture = Picture.titled(f"How {report['actor']} feels in {' → '.join(names)}", 3.7)
        entries = {}
        for axes, curve in zip(
            picture.subplots(1, len(panels), squeeze=False)[0], panels, strict=True
        ):
            for label, profile, style in versions:
                length = profile["body_height"] if in_bodies else 1
                if line := _draw(axes, profile, curve, length, style):
                    entries[label] = line
                if curve == "jump" and any(profile is each for each in own):
                    _draw(axes, profile, "short_hop", length, {**style, "linewidth": 1.1})
            title, across, up = _PANELS[curve]
            axes.set(title=title, xlabel=across.format(unit), ylabel=up.format(unit))
            axes.set_xlim(left=0)
            axes.set_ylim(bottom=0)
            axes.grid(True)
        picture.legend(list(entries.values()), list(entries), loc="outside upper right", ncols=5)
        if verdicts := report.get("verdicts"):
            picture.supxlabel("\n".join(verdicts[:3]), x=0.008, ha="left", fontsize=9, color=FAINT)
    return picture
