"""An actor as the core has resolved it: its machine, typed scripts, values and camera."""

from __future__ import annotations

import json
import re
import warnings
from collections.abc import Iterator
from typing import Any, NoReturn, TypedDict

from feelbench import _core
from feelbench.errors import Error, ScenarioWarning
from feelbench.model.scenario import Scenario, load


class Line(TypedDict):
    text: str
    file: str
    line: int
    column: int


class Node(TypedDict):
    """As in script/tree.hpp."""

    kind: str
    text: str
    size: int
    stem: int
    is_local: bool
    is_whole: bool
    slot: int
    constant: list[float] | None
    children: list[Node]
    body: list[Statement]  # Of a routine that it calls.


class Statement(TypedDict):
    kind: str
    line: Line
    value: Node
    target: Node
    operation: str
    body: list[Statement]
    otherwise: list[Statement]


Script = list[Statement]


class Transition(TypedDict):
    """States are given by their index. An expression is a script of one statement."""

    index: int
    source: int
    domain: int
    on: list[str]  # Prefixes of events' names, of which "" matches all.
    targets: list[int]
    guard: Script
    after: Script
    actions: Script


class State(TypedDict):
    name: str
    type: str
    parent: int
    end: int  # One past its last descendant.
    children: list[int]
    histories: list[int]
    initial: list[int]
    initial_actions: Script
    lists: dict[str, Script]
    transitions: list[Transition]


class Cue(TypedDict):
    frame: int
    lines: Script
    raised: list[str]


class Clip(TypedDict):
    name: str
    frames: int
    loop: bool
    hz: float | None
    has_boxes: bool
    cues: list[Cue]


class Parameter(TypedDict):
    value: float
    min: float | None
    max: float | None
    unit: str
    description: str


class Input(TypedDict):
    name: str
    size: int
    is_button: bool


class Source(TypedDict):
    actor: str
    dims: int
    unit: str
    hz: float
    has_fixed_rate: bool
    mover: str
    cell_size: float
    moves_on_fixed_step: bool
    params: dict[str, Parameter]
    vars: list[str]
    channels: dict[str, list[float]]  # The actor's own, at the start.
    settings: dict[str, float]  # The numbers given to movers and cameras, by their paths.
    inputs: list[Input]
    rules: list[dict[str, Any]]
    events: list[str]
    source_lines: list[list[Line]]
    script: list[Line]
    functions: dict[str, Script]  # Those of its `script` that are called.
    states: list[State]
    clips: list[Clip]
    camera: dict[str, Any] | None


def source_of(scenario: Scenario, actor: str = "") -> Source:
    source: Source = json.loads(_core.typed_actor(scenario._spec, actor))
    source["source_lines"].append(source["script"])
    for line in source["script"]:
        found = re.match(r"var\s+(\w+)\s*[:=]", line["text"])
        if found and found[1] not in source["vars"]:
            source["vars"].append(found[1])
    return source


def source_of_lines(dims: int, machine: dict[str, Any]) -> Source:
    """For the parts of a controller that are themselves written as a machine."""
    actor = {"machine": machine, "body": {"box": [1] * dims}}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ScenarioWarning)
        return source_of(load({"dims": dims, "clock": {"frames": 0}, "actors": {"part": actor}}))


def scripts_in(source: Source) -> Iterator[Script]:
    for state in source["states"]:
        yield from [*state["lists"].values(), state["initial_actions"]]
        for transition in state["transitions"]:
            yield from (transition["guard"], transition["after"], transition["actions"])
    yield from source["functions"].values()
    yield from (each["condition"] for each in source["rules"])
    yield from (cue["lines"] for clip in source["clips"] for cue in clip["cues"])


def nodes_in(node: Node) -> Iterator[Node]:
    yield node
    for child in node["children"]:
        yield from nodes_in(child)


def statements_in(script: Script) -> Iterator[Statement]:
    """With those of the routines that it calls."""
    for statement in script:
        yield statement
        called = [each for node in nodes_in(statement["value"]) for each in node["body"]]
        yield from statements_in(called + statement["body"] + statement["otherwise"])


def refuse(line: Line, cause: str) -> NoReturn:
    place = ":".join(str(each) for each in (line["file"], line["line"], line["column"]) if each)
    raise Error(f"{place}: {cause}")
