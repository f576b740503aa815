"""Renames a state, clip, event or routine wherever a machine or a scenario refers to it."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from feelbench import _core
from feelbench.studio.outline import Object

# For each kind of name, the keys whose values are such names.
_KEYS = {"state": ("to", "initial"), "clip": (), "event": ("on", "raise", "event"), "routine": ()}
_TABLES = {
    "state": ("states", "layout"),
    "clip": ("clips",),
    "event": ("events",),
    "routine": ("routines",),
}
# Objects whose keys are the user's names, and so say nothing of their values.
_NAMED = ("states", "clips", "events", "routines", "shots", "vars", "params", "data", "measures")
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
        return self._line(value, own=own)

    def _name(self, name: str, kind: str) -> str:
        if kind == self.kind == "event":
            # To listen for `hit` is to listen for `hit.hard`, so that follows it.
            for old, new in self.names.items():
                if name.startswith(f"{old}."):
                    return new + name.removeprefix(old)
        if kind == self.kind:
            return self.names.get(name, name)
        if (self.kind, kind) == ("event", "send_id"):
            # `cancel` may know a delayed event by the event's own name.
            return self._name(name, "event")
        done = "done.state."
        if (self.kind, kind) == ("state", "event") and name.startswith(done):
            return done + self._name(name.removeprefix(done), "state")
        return name

    def _line(self, line: str, *, own: bool) -> str:
        text = line.encode()
        references = sorted(_core.script_references(line), key=lambda found: -found[2])
        for kind, function, start, end in references:
            old = text[start:end].decode(errors="replace")
            # Outside its own lines the actor is named: hero.in_state(run), or in_state(hero.run).
            caller = function.rpartition(".")[0]
            if kind == "function":
                new = self._name(old, "routine") if own else old
            elif caller in self.actors if caller else own:
                new = self._name(old, kind)
            elif not caller and old.partition(".")[0] in self.actors:
                prefix = old.partition(".")[0] + "."
                new = prefix + self._name(old.removeprefix(prefix), kind)
            else:
                continue
            if new == old:
                continue
            quoted = text[:start].endswith((b"'", b'"'))
            if not quoted and (new in _KEYWORDS or not _PLAIN.fullmatch(new)):
                new = f"'{new}'"
            text = text[:start] + new.encode() + text[end:]
        return text.decode()
