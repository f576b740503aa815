"""What the graph editor can do to a machine's JSON document."""

from __future__ import annotations

import copy
import itertools
import re
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from feelbench.editing.json_layout import Key
from feelbench.studio.outline import ROOT, Object, State, names_in, states_of
from feelbench.studio.renaming import Renaming
from feelbench.studio.workspace import RefusedError

_TRANSITION_KEYS = ("on", "after", "if", "to", "do")


def unused_name(stem: str, taken: Collection[str]) -> str:
    """`stem`, or else the first of `stem_2`, `stem_3`... that is free."""
    numbered = (f"{re.sub(r'_[0-9]+$', '', stem)}_{number}" for number in itertools.count(2))
    return next(name for name in itertools.chain([stem], numbered) if name not in taken)


def _put(holder: Object, key: str, value: Any, *, before: Iterable[str] = ()) -> None:
    """Sets a key. A new one goes ahead of the keys in `before`, where a person would put it."""
    later = [] if key in holder else list(itertools.dropwhile(lambda k: k not in before, holder))
    holder[key] = value
    for name in later:
        holder[name] = holder.pop(name)


def _drop_if_empty(holder: Object, key: str) -> None:
    if not holder.get(key):
        holder.pop(key, None)


class MachineEditor:
    """Edits a copy of a machine. Methods that make states return their ids."""

    def __init__(self, machine: Object, actors: Collection[str] = ()) -> None:
        self.machine = copy.deepcopy(machine)
        #: Set by `rename`, for the references that lie outside the machine.
        self.renaming: Renaming | None = None
        self._actors = actors

    def add_state(self, parent: str = ROOT, position: list[int] | None = None) -> list[str]:
        name = unused_name("state", states_of(self.machine))
        self._state(parent).body.setdefault("states", {})[name] = {}
        if position is not None:
            self.place({name: position})
        return [name]

    def rename(self, kind: str, old: str, new: str) -> None:
        """Renames a state, clip, event or routine, and everything that refers to it."""
        if not re.fullmatch(r"""[^\s'"]+""", new):
            raise RefusedError("A name is one word, without spaces or quotes.")
        taken = states_of(self.machine) if kind == "state" else self.machine.get(f"{kind}s", {})
        if new != old and new in taken:
            raise RefusedError(f"The name '{new}' is taken by another {kind}.")
        self.renaming = Renaming(kind, {old: new}, self._actors)
        self.machine = self.renaming.in_machine(self.machine)

    def duplicate_states(self, ids: Sequence[str]) -> list[str]:
        """Transitions among the originals lead among the copies."""
        originals = self._outermost(ids)
        taken, names = set(states_of(self.machine)), {}
        for inner in (inner for state in originals for inner in state.walk()):
            names[inner.id] = unused_name(inner.id, taken)
            taken.add(names[inner.id])
        for state in originals:
            siblings = self._parent(state).body["states"]
            later = list(siblings)[list(siblings).index(state.id) + 1 :]
            twin = Renaming("state", names).in_machine(state.body)
            _put(siblings, names[state.id], twin, before=later)
        return [names[state.id] for state in originals]

    def delete_states(self, ids: Sequence[str]) -> None:
        """Transitions that led only to them go too."""
        doomed = self._outermost(ids)
        gone = {inner.id for state in doomed for inner in state.walk()}
        for state in doomed:
            self._detach(state)
        self._unplace(gone)
        for state in states_of(self.machine).values():
            for transition in state.transitions:
                if self._forget_targets(transition, "to", gone):
                    state.body["transitions"].remove(transition)
                    _drop_if_empty(state.body, "transitions")
        self._mend_initials()

    def move_states(self, ids: Sequence[str], parent: str) -> None:
        """Puts states inside another."""
        moved = [state for state in self._outermost(ids) if state.parent != parent]
        if any(inner.id == parent for state in moved for inner in state.walk()):
            raise RefusedError("A state cannot go inside itself.")
        for state in moved:
            self._detach(state)
            self._state(parent).body.setdefault("states", {})[state.id] = state.body
        self._unplace(state.id for state in moved)
        self._mend_initials()

    def group_states(self, ids: Sequence[str]) -> list[str]:
        """Wraps states in a new one, which can then hold what they have in common."""
        members = self._outermost(ids)
        if len({state.parent for state in members}) != 1:
            raise RefusedError("Only states with the same parent can be grouped.")
        name = unused_name("group", states_of(self.machine))
        _put(self._parent(members[0]).body["states"], name, {}, before=[members[0].id])
        placed = [at for state in members if (at := self.machine.get("layout", {}).get(state.id))]
        self.move_states([state.id for state in members], name)
        if placed:
            self.place({name: [min(along) for along in zip(*placed, strict=True)]})
        return [name]

    def make_initial(self, state: str) -> None:
        parent = self._parent(self._state(state)).body
        if isinstance(parent.get("initial"), dict):
            parent["initial"]["to"] = state
        else:
            _put(parent, "initial", state, before=["states"])

    def add_transition(self, sources: Sequence[str], transition: Object) -> None:
        """Adds the same transition to each of `sources`, after those that it has."""
        for body in (self._state(source).body for source in sources):
            listed = [*body.get("transitions", []), copy.deepcopy(transition)]
            _put(body, "transitions", listed, before=["states"])

    def retarget(self, sources: Sequence[str], old: str, new: str, on: str | None = None) -> None:
        """Sends to `new` what went from `sources` to `old`; with `on`, only for those events."""
        for transition in (item for source in sources for item in self._state(source).transitions):
            wanted = on is None or names_in(transition.get("on")) == on.split()
            if wanted and old in names_in(transition.get("to")):
                targets = {"to": transition["to"]}
                transition.update(Renaming("state", {old: new}).in_machine(targets))

    def duplicate_transition(self, state: str, index: int) -> None:
        listed = self._state(state).body["transitions"]
        listed.insert(index + 1, copy.deepcopy(listed[index]))

    def reorder_transition(self, state: str, index: int, to: int) -> None:
        listed = self._state(state).body["transitions"]
        listed.insert(to, listed.pop(index))

    def set_field(self, path: Sequence[Key], value: Any) -> None:
        """Sets anything, making what is missing on the way. None removes it."""
        holders: list[Any] = [self.machine]
        for key, following in itertools.pairwise(path):
            if isinstance(key, str) and holders[-1].get(key) is None:
                _put(holders[-1], key, [] if isinstance(following, int) else {}, before=["states"])
            holders.append(holders[-1][key])
        holder, key = holders[-1], path[-1]
        if isinstance(key, int):
            holder[key : key + 1] = [] if value is None else [value]
        elif value is None:
            holder.pop(key, None)
        elif path[-3:-2] == ["transitions"] and key in _TRANSITION_KEYS:
            _put(holder, key, value, before=_TRANSITION_KEYS[_TRANSITION_KEYS.index(key) :])
        else:
            _put(holder, key, value, before=["transitions", "states"])
        if holder == [] or (holder == {} and len(path) == 2 and path[0] != "states"):
            del holders[-2][path[-2]]

    def place(self, positions: dict[str, list[int]]) -> None:
        """Fixes where states are drawn, each within its parent."""
        self.machine.setdefault("layout", {}).update(positions)

    def tidy(self) -> None:
        """Leaves every state's place to the automatic layout."""
        self.machine.pop("layout", None)

    def _state(self, name: str) -> State:
        state = states_of(self.machine).get(name)
        if state is None:
            raise RefusedError(f"There is no state '{name}'.")
        return state

    def _parent(self, state: State) -> State:
        return self._state(state.parent or ROOT)

    def _outermost(self, ids: Collection[str]) -> list[State]:
        chosen = [s for s in states_of(self.machine).values() if s.id in ids and s.id != ROOT]
        inner = {inside.id for state in chosen for inside in list(state.walk())[1:]}
        return [state for state in chosen if state.id not in inner]

    def _detach(self, state: State) -> None:
        parent = self._parent(state).body
        del parent["states"][state.id]
        _drop_if_empty(parent, "states")

    def _unplace(self, ids: Iterable[str]) -> None:
        for name in ids:
            self.machine.get("layout", {}).pop(name, None)
        _drop_if_empty(self.machine, "layout")

    @staticmethod
    def _forget_targets(holder: Object, key: str, gone: Collection[str]) -> bool:
        """Takes names out of `holder[key]`. True if that would leave none."""
        if isinstance(holder.get(key), dict):
            holder, key = holder[key], "to"
        names = names_in(holder.get(key))
        left = [name for name in names if name not in gone]
        if left and left != names:
            holder[key] = left if isinstance(holder[key], list) else " ".join(left)
        return bool(names) and not left

    def _mend_initials(self) -> None:
        """Drops each `initial` that no longer lies where it may."""
        for state in states_of(self.machine).values():
            history = str(state.body.get("type")).endswith("history")
            inside = {inner.id for inner in (self._parent(state) if history else state).walk()}
            lost = set(names_in(state.body.get("initial"))) - inside
            if self._forget_targets(state.body, "initial", lost):
                del state.body["initial"]
