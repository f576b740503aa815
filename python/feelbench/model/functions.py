"""Smoothing models that are Python functions.

A scenario is plain data, so it holds a function by a name that is registered here.
"""

from __future__ import annotations

import re
import secrets
from collections.abc import Callable, Iterable, Mapping
from types import SimpleNamespace
from typing import Any, TypeAlias

from feelbench import _core

Function: TypeAlias = Callable[["View"], Any]

_MARK = re.compile(r"#[0-9a-f]{12}\b")
_callers: dict[str, _Caller] = {}
_names: dict[int, str] = {}


class Packet(SimpleNamespace):
    """An update about the actor, with the parts that a script's packet has."""

    def __getattr__(self, name: str) -> Any:
        if name in ("vel", "acceleration"):
            key = "velocity" if name == "vel" else name
            raise AttributeError(f'packets carry `{name}` only if the model has "{key}": True')
        raise AttributeError(f"a packet has no '{name}'{_core.suggest(name, list(vars(self)))}")


class View:
    """What a smoothing function is given in each frame. It has the names that a script has.

    Vectors are NumPy arrays. Assign `pos` or return it.
    """

    __slots__ = ("_fixed", "_frame", "_values")
    _frame: _core.FunctionFrame
    _values: dict[str, Any]
    _fixed: list[str]

    def __init__(
        self, frame: _core.FunctionFrame, values: dict[str, Any], fixed: list[str]
    ) -> None:
        for name, value in (("_frame", frame), ("_values", values), ("_fixed", fixed)):
            object.__setattr__(self, name, value)

    def __getattr__(self, name: str) -> Any:
        if name not in self._values:
            raise AttributeError(f"a view has no '{name}'{_core.suggest(name, list(self._values))}")
        value = self._values[name]
        return Packet(**value) if isinstance(value, dict) else value

    def __setattr__(self, name: str, value: Any) -> None:
        if name not in self._values or name in self._fixed:
            raise AttributeError(
                f"'{name}' cannot be assigned; keep a value of your own in the model's `vars`"
            )
        self._values[name] = value

    def packet(self, n: int) -> Packet:
        """Counted back from 0, the newest."""
        return Packet(**self._frame.ask("packet", n))

    def packet_before(self, ago: float) -> Packet:
        return Packet(**self._frame.ask("packet_before", ago))

    def packet_after(self, ago: float) -> Packet:
        return Packet(**self._frame.ask("packet_after", ago))

    def share_between(self, ago: float) -> float:
        """How far that time is from the packet before it to the one after, from 0 to 1."""
        return float(self._frame.ask("share_between", ago))


class _Caller:
    def __init__(self, function: Function) -> None:
        self.function = function

    def __call__(
        self, frame: _core.FunctionFrame, values: dict[str, Any], fixed: list[str]
    ) -> None:
        returned = self.function(View(frame, values, fixed))
        if returned is not None:
            values["pos"] = returned


def name_of(function: Function) -> str:
    """Unlike any other, so that neither a worker nor a resumed sweep mistakes another for it."""
    if id(function) not in _names:
        stem = re.sub(r"\W", "", getattr(function, "__name__", type(function).__name__))
        adopt({f"{stem}#{secrets.token_hex(6)}": function})
    return _names[id(function)]


def adopt(functions: Mapping[str, Function]) -> None:
    """Registers functions under the names that they had in another process."""
    for name, function in functions.items():
        if name not in _callers:
            _callers[name] = _Caller(function)
            _names.setdefault(id(function), name)


def find(name: str) -> _Caller | None:
    return _callers.get(name)


def named_in(data: Iterable[object]) -> dict[str, Function]:
    """The functions that some plain data names, for a pickle to carry."""
    text = repr(list(data)) if _callers else ""
    return {name: caller.function for name, caller in list(_callers.items()) if name in text}


def label(value: Any) -> str:
    """A varied value in a few words: a smoothing model goes by its name, and its numbers."""
    if isinstance(value, float):
        return f"{value:.4g}"
    if isinstance(value, Mapping) and isinstance(value.get("model"), str):
        name = value.get("function", value["model"])
        keys = [f"{k} {label(v)}" for k, v in value.items() if isinstance(v, int | float)]
        return ", ".join([label(name), *keys])
    return _MARK.sub("", str(value))
