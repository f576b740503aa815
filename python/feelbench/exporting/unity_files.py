"""A Unity project around an exported script, in which the stand-in can play it."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence

from feelbench.exporting.unity import Unity

_HEADER = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n"
# As the editor does when the scripts are added.
_SET_UP = """using UnityEngine;
[DefaultExecutionOrder(-1)]
public class FeelbenchSetUp : MonoBehaviour { void Awake() { SendMessage("Reset"); } }
"""


def _guid(file: str) -> str:
    return hashlib.sha256(file.encode()).hexdigest()[:32]


def _game_object(
    first: int, name: str, tag: str, parts: list[tuple[str, str]], at: Sequence[float] = ()
) -> str:
    """Each part is a component's type and its further fields."""
    x, y, z = [*at, 0, 0, 0][:3]
    place = f"  m_LocalPosition: {{x: {x}, y: {y}, z: {z}}}\n  m_LocalScale: {{x: 1, y: 1, z: 1}}\n"
    parts = [("Transform", place + "  m_LocalRotation: {x: 0, y: 0, z: 0, w: 1}\n"), *parts]
    listed = "".join(f"  - component: {{fileID: {first + n}}}\n" for n, _ in enumerate(parts, 1))
    text = f"--- !u!1 &{first}\nGameObject:\n  m_Component:\n{listed}"
    text += f"  m_Name: {name}\n  m_TagString: {tag}\n  m_IsActive: 1\n"
    for n, (kind, fields) in enumerate(parts, 1):
        text += (
            f"--- !u!0 &{first + n}\n{kind}:\n  m_GameObject: {{fileID: {first}}}\n  "
            f"m_Enabled: 1\n{fields}"
        )
    return text


def trial_project(engine: Unity, scripts: dict[str, str], start: Sequence[float]) -> dict[str, str]:
    """`scripts` are the player's and any camera's, by their files' names."""
    name = engine.subject.class_name

    def script(file: str, fields: str = "") -> tuple[str, str]:
        return (
            "MonoBehaviour",
            f"  m_Script: {{fileID: 11500000, guid: {_guid(file)}, type: 3}}\n{fields}",
        )

    set_up, (own, *cameras) = script("FeelbenchSetUp.cs"), scripts
    scene = _HEADER + _game_object(
        100,
        name,
        "Player",
        [script(own), set_up, *((each, "") for each in engine.components())],
        [each * engine.subject.scale for each in start],
    )
    for camera in cameras:
        scene += _game_object(
            200,
            "Camera",
            "MainCamera",
            [("Camera", ""), set_up, script(camera, "  followed: {fileID: 102}\n")],
        )
    assets = {**scripts, "FeelbenchSetUp.cs": _SET_UP, "Main.unity": scene}
    files = {f"Assets/{file}": text for file, text in assets.items()}
    files |= {
        f"Assets/{file}.meta": f"fileFormatVersion: 2\nguid: {_guid(file)}\n" for file in assets
    }
    axes = [axis for own in engine.controls.values() for axis in own if axis in engine.axes]
    listed = "".join(
        f"  - m_Name: {axis}\n    type: 2\n    axis: {n}\n    sensitivity: 1\n"
        for n, axis in enumerate(axes)
    )
    files["ProjectSettings/InputManager.asset"] = (
        f"{_HEADER}--- !u!13 &1\nInputManager:\n  m_Axes:\n{listed}"
    )
    return files
