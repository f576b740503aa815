"""Finding one's way in a machine's JSON document, which may be half made."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle
from typing import Any

from feelbench.editing.json_layout import Key
from feelbench.pictures.colours import PALETTE

Object = dict[str, Any]

#: The id of the machine itself, which holds the top-level states.
ROOT = ""


@dataclass(frozen=True)
class State:
    id: str
    parent: str | None
    path: tuple[Key, ...]
    body: Object

    @property
    def transitions(self) -> list[Object]:
        listed = self.body.get("transitions")
        return (
            [item for item in listed if isinstance(item, dict)] if isinstance(listed, list) else []
        )

    def walk(self) -> Iterator[State]:
        """This state and all inside it, in file order."""
        yield self
        inner = self.body.get("states")
        for name, body in inner.items() if isinstance(inner, dict) else ():
            if isinstance(body, dict):
                yield from State(name, self.id, (*self.path, "states", name), body).walk()


def states_of(machine: Object) -> dict[str, State]:
    """Every state by its id, in file order, the machine first."""
    return {state.id: state for state in State(ROOT, None, (), machine).walk()}


def names_in(value: Any) -> list[str]:
    """The names in an `on`, `to` or `initial`: a list, or a text parted by spaces."""
    if isinstance(value, dict):
        return names_in(value.get("to"))
    texts = value if isinstance(value, list) else [value]
    return [name for text in texts if isinstance(text, str) for name in text.split()]


def state_colours(machine: Object) -> dict[str, str]:
    """A colour for each leaf, shared by the graph, the path and the plots."""
    leaves = [s.id for s in states_of(machine).values() if s.id and not s.body.get("states")]
    return dict(zip(leaves, cycle(PALETTE)))
