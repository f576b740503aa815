"""Renames a state, clip, event or routine wherever a machine or a scenario refers to it."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from feelbench.studio.outline import Object

# For each kind of name: the functions that take one, and the keys whose values are such names.
_FUNCTIONS = {
    "state": ("in_state", "In", "state_time"),
    "clip": ("play",),
    "event": ("raise", "send"),
    "routine": (),
}
_KEYS = {"state": ("to", "initial"), "clip": (), "event": ("on", "raise", "event"), "routine": ()}
_TABLES = {
    "state": ("states", "layout"),
    "clip": ("clips",),
    "event": ("events",),
    "routine": ("routines",),
}
# Objects whose keys are the user's names, and so say nothing of their values.
_NAMED = ("states", "clips", "events", "routines", "shots", "vars", "params", "data", "measures")
_CALL = re.compile(
    r"""(?<![\w.])(?:(?P<actor>\w+)\.)?(?P<function>\w+)\s*\("""
    r"""(?:\s*(?P<name>'[^']*'|"[^"]*"|[\w.]+)(?=\s*[,)]))?"""
)
_PLAIN = re.compile(r"[A-Za-z_]\w*(\.[A-Za-z_]\w*)*")
_KEYWORDS = ("if", "elif", "else", "and", "or", "not", "let", "true", "false", "True", "False")


@dataclass(frozen=True)
class Renaming:
    """New names by old ones, of one kind, in the machine that `actors` have."""

    kind: str
    names: Mapping[str, str]
    actors: Collection[str] = ()

    def in_machine(self, machine: Object) -> Object:
        """A copy of a machine, or of one of its states, with the new names."""
        renamed: Object = self._value(machine, "", own=True)
        return renamed

    def in_scenario(self, scenario: Object) -> Object:
        """The same for a scenario, or for the machine of an actor that is not among `actors`."""
        renamed: Object = self._value(scenario, "", own=False)
        for name, actor in (scenario.get("actors") or {}).items():
            if name in self.actors:
                renamed["actors"][name] = self._value(actor, "", own=True)
        return renamed

    def _value(self, value: Any, key: str, *, own: bool) -> Any:
        if isinstance(value, list):
            return [self._value(item, key, own=own) for item in value]
        if isinstance(value, dict):
            names = self.names if own and key in _TABLES[self.kind] else {}
            return {
                names.get(name, name): self._value(inner, "" if key in _NAMED else name, own=own)
                for name, inner in value.items()
            }
        if not isinstance(value, str) or key == "description":
            return value
        if own and (key in _KEYS[self.kind] or key in _KEYS["event"]):
            kind = "event" if key in _KEYS["event"] else self.kind
            return re.sub(r"\S+", lambda word: self._name(word[0], kind), value)
        return _CALL.sub(lambda call: self._call(call, own=own), value)

    def _name(self, name: str, kind: str) -> str:
        if kind == self.kind:
            return self.names.get(name, name)
        done = "done.state."
        if (self.kind, kind) == ("state", "event") and name.startswith(done):
            return done + self._name(name.removeprefix(done), "state")
        return name

    def _call(self, call: re.Match[str], *, own: bool) -> str:
        if not (call["actor"] in self.actors if call["actor"] else own):
            return call[0]
        part, written = "function", self._name(call["function"], "routine")
        kinds = [kind for kind, functions in _FUNCTIONS.items() if call["function"] in functions]
        if kinds and call["name"]:
            old = call["name"].strip("'\"")
            new = self._name(old, kinds[0])
            part, written = "name", call["name"].replace(old, new)
            if new != old and written == new and (new in _KEYWORDS or not _PLAIN.fullmatch(new)):
                written = f"'{new}'"
        start, end = (offset - call.start() for offset in call.span(part))
        return call[0][:start] + written + call[0][end:]
