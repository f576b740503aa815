"""Carries an edit into a hand-written SCXML file, keeping its comments, layout and annotations.

The library writes a machine in one standard way. What differs between its text for the old machine
and for the new is the edit, and only that is changed in the user's file.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace

from feelbench.editing.pairing import pair_up

_MARKUP = re.compile(
    r"<!--.*?-->|<!\[CDATA\[.*?\]\]>|<[?!].*?>"
    r"""|<(?P<closing>/?)(?P<name>[^\s/>]+)(?:"[^"]*"|'[^']*'|[^>"'])*>""",
    re.DOTALL,
)
_ATTRIBUTE = re.compile(r"""(\s+)([^\s=]+)\s*=\s*("[^"]*"|'[^']*')""")
_INDENT = re.compile(r"\n([ \t]*)$")
_TABLES = ("clips", "routines", "events", "shots")
# Order matters within each of these groups, but not between them.
_GROUPS = {
    **dict.fromkeys(("state", "parallel", "final", "history"), "states"),
    "transition": "transition",
    **dict.fromkeys(("raise", "send", "cancel", "log", "assign", "line"), "lines"),
    **dict.fromkeys(("if", "elseif", "else"), "lines"),
}


@dataclass
class _Element:
    """Written as: lead, opening, children, inside, closing, remark."""

    name: str
    lead: str = ""
    opening: str = ""
    children: list[_Element] = field(default_factory=list)
    inside: str = ""
    closing: str = ""
    remark: str = ""

    @property
    def group(self) -> str:
        return _GROUPS.get(self.name.rpartition(":")[2], self.name)

    @property
    def attributes(self) -> dict[str, str]:
        return {found[2]: found[3] for found in _ATTRIBUTE.finditer(self.opening)}

    @property
    def indent(self) -> str | None:
        """None unless it starts a line."""
        return found[1] if (found := _INDENT.search(self.lead)) else None

    def members(self, group: str) -> list[_Element]:
        return [child for child in self.children if child.group == group]

    def take(self, group: str) -> list[_Element]:
        taken = self.members(group)
        self.children = [child for child in self.children if child.group != group]
        return taken

    def markup(self) -> str:
        inner = "".join(child.lead + child.markup() + child.remark for child in self.children)
        return self.opening + inner + self.inside + self.closing

    def identity(self) -> str:
        return self.attributes["id"] if self.group == "states" else self.markup()

    def rename(self, name: str) -> None:
        self.opening = f"<{name}{self.opening[len(self.name) + 1 :]}"
        self.name, self.closing = name, self.closing and f"</{name}>"

    def erase(self) -> None:
        """Leaves only the comments above it."""
        self.lead, self.children = self.lead.rstrip(), []
        self.name = self.opening = self.inside = self.closing = self.remark = ""

    def shift(self, old: str, new: str) -> None:
        """Changes the indent of the lines inside it."""
        if not self.inside.strip():
            self.inside = self.inside.replace(f"\n{old}", f"\n{new}")
        for child in self.children:
            child.lead = child.lead.replace(f"\n{old}", f"\n{new}")
            child.shift(old, new)


def _parse(text: str) -> _Element:
    """A nameless element that holds the document, which must be well formed."""
    path, at = [_Element("")], 0
    for tag in (tag for tag in _MARKUP.finditer(text) if tag["name"]):
        between, at, parent = text[at : tag.start()], tag.end(), path[-1]
        remark = re.match(r"[ \t]*<!--[^\n]*-->(?=[ \t]*\n)", between)
        if remark and parent.children:
            parent.children[-1].remark, between = remark[0], between[remark.end() :]
        if tag["closing"]:
            parent.inside, path.pop().closing = between, tag[0]
            continue
        parent.children.append(_Element(tag["name"], between, tag[0]))
        if not tag[0].endswith("/>"):
            path.append(parent.children[-1])
    path[0].inside = text[at:]
    return path[0]


def _set_attribute(element: _Element, name: str, quoted: str | None) -> None:
    text = element.opening
    for found in _ATTRIBUTE.finditer(text):
        if found[2] == name:
            kept = "" if quoted is None else text[found.start() : found.start(3)] + quoted
            element.opening = text[: found.start()] + kept + text[found.end() :]
            return
    if quoted is not None:
        end = len(text.removesuffix(">").removesuffix("/").rstrip())
        element.opening = f"{text[:end]} {name}={quoted}{text[end:]}"


def _index_data(holder: _Element, prefix: str) -> dict[str, tuple[_Element, _Element]]:
    """Each `<data>` in the holder and its states, with its `<datamodel>`, by id."""
    index = {
        data.attributes["id"][1:-1]: (data, model)
        for model in holder.members(f"{prefix}datamodel")
        for data in model.members(f"{prefix}data")
    }
    for state in holder.members("states"):
        index.update(_index_data(state, prefix))
    return index


def _index_states(written: _Element, before: _Element) -> dict[str, tuple[_Element, _Element]]:
    index = {}
    for own, old in zip(written.members("states"), before.members("states"), strict=False):
        index[old.identity()] = (own, old)
        index.update(_index_states(own, old))
    return index


class _Merger:
    def __init__(self, written: _Element, before: _Element, after: _Element) -> None:
        self._states = _index_states(written, before)
        self._staying = _index_states(after, after).keys()
        self._step = next((child.indent for child in written.children if child.indent), "  ")

    def merge(self, own: _Element, old: _Element, new: _Element, indent: str) -> None:
        """Changes `own` as `old` was changed into `new`."""
        if old.markup() == new.markup():
            return
        if old.name != new.name:
            own.rename(new.name)
        was, now = old.attributes, new.attributes
        for name in {**was, **now}:
            if was.get(name) != now.get(name):
                # The same thing may have been said as `eventexpr`, or as the element's text.
                if f"{name}expr" not in now:
                    _set_attribute(own, f"{name}expr", None)
                if name == "expr" and own.inside.strip() and not own.children:
                    own.inside = ""
                _set_attribute(own, name, now.get(name))
        if old.inside.strip() != new.inside.strip():
            own.inside = new.inside
        if not own.closing and new.closing:
            own.opening = own.opening.removesuffix("/>").rstrip() + ">"
            own.inside = f"\n{indent}" if new.children else new.inside
            own.closing = f"</{own.name}>"
        self._follow_renaming(own, old, new)
        for group in dict.fromkeys(child.group for child in old.children + new.children):
            self._merge_group(own, old.members(group), new.members(group), indent)

    @staticmethod
    def _follow_renaming(own: _Element, old: _Element, new: _Element) -> None:
        """In a table, such as the clips, an entry's name is its element's."""
        if own.name.rpartition(":")[2] not in _TABLES or len(old.children) != len(new.children):
            return
        for was, now in zip(old.children, new.children, strict=True):
            if not new.members(was.group) and not old.members(now.group):
                for element in [*own.members(was.group), was]:
                    element.rename(now.name)

    def merge_chart(self, own: _Element, old: _Element, new: _Element) -> None:
        """The library writes all data at the top, but the user may have them in any state."""
        prefix = own.name.removesuffix("scxml")
        had, was, now = (_index_data(root, prefix) for root in (own, old, new))
        old.take(f"{prefix}datamodel")
        models = new.take(f"{prefix}datamodel")
        self.merge(own, old, new, "")
        kept = _index_data(own, prefix)
        for name, (data, model) in kept.items():
            if name in was and name in now:
                self.merge(data, was[name][0], now[name][0], data.indent or "")
            elif name in was:
                model.children = [child for child in model.children if child is not data]
        # Those of a deleted state move to the top, since other states may use them.
        homeless = [name for name in now if name not in kept and (name in had or name not in was)]
        if not homeless:
            return
        models[0].children = [now[name][0] for name in homeless]
        added = self._create(models[0], self._step)
        existing = next((each for each in own.members(added.group) if each.closing), None)
        if existing is None:
            self._refill(own, added.group, [added])
        else:
            existing.children += added.children

    def _merge_blocks(self, own: list[_Element], old: _Element, new: _Element, indent: str) -> None:
        """The library writes several `<onentry>` or `<onexit>` as one. Lines stay in their own."""
        blocks = [block for block in own if block.closing] or own[:1]
        homes = {id(line): rank for rank, block in enumerate(blocks) for line in block.children}
        first, inside = blocks[0], blocks[0].inside
        first.children = [line for block in blocks for line in block.children]
        self.merge(first, old, new, indent)
        lines, rank = first.children, 0
        first.inside = inside or first.inside
        for block in blocks:
            block.children = []
        for line in lines:
            rank = max(rank, homes.get(id(line), rank))
            blocks[rank].children.append(line)

    def _merge_group(
        self, parent: _Element, old: list[_Element], new: list[_Element], indent: str
    ) -> None:
        if [child.markup() for child in old] == [child.markup() for child in new]:
            return
        group = (old + new)[0].group
        own = parent.members(group)
        inner = next((c.indent for c in parent.children if c.indent), indent + self._step)
        if group.endswith(("onentry", "onexit")) and len(own) > len(old) == len(new):
            self._merge_blocks(own, old[0], new[0], inner)
            return
        equal, successors = pair_up(*([child.identity() for child in side] for side in (old, new)))
        wanted, staying = [], set()
        for index, child in enumerate(new):
            origin = equal.get(index, successors.get(index))
            pair = self._states.get(child.identity()) if group == "states" else None
            if pair is None and origin is not None and len(own) == len(old):
                pair = (
                    None if old[origin].identity() in self._staying else (own[origin], old[origin])
                )
            element = self._adopt(pair[0], own, inner) if pair else self._create(child, inner)
            if pair and group == "lines" and pair[1].name != child.name:
                # Another kind of action shares nothing with the old but its comments.
                fresh = self._create(child, inner)
                element = replace(fresh, lead=element.lead, remark=element.remark)
            elif pair:
                self.merge(element, pair[1], child, inner)
            wanted.append(element)
            staying.add(id(pair[0] if pair else element))
        for element in own:
            if group != "states" and id(element) not in staying and "<!--" in element.lead:
                element.erase()
        self._refill(parent, group, wanted)
        if "\n" not in parent.inside and any(child.indent is not None for child in parent.children):
            parent.inside += f"\n{indent}"

    @staticmethod
    def _adopt(element: _Element, siblings: list[_Element], indent: str) -> _Element:
        if not any(element is sibling for sibling in siblings):
            old = element.indent or ""
            element.shift(old, indent)
            element.lead = element.lead.replace(f"\n{old}", f"\n{indent}")
        return element

    def _create(self, new: _Element, indent: str) -> _Element:
        element = _parse(f"\n{indent}{new.markup()}").children[0]
        element.shift(new.indent or "", indent)
        # States that have moved into it stay as they were written.
        self._merge_group(element, [], new.members("states"), indent)
        return element

    @staticmethod
    def _refill(parent: _Element, group: str, wanted: list[_Element]) -> None:
        """Fills the group's places in order. Any more go after its last, or else before states."""
        children = parent.children
        places = [index for index, child in enumerate(children) if child.group == group]
        ahead = {"states": (), "transition": ("states",)}.get(group, ("states", "transition"))
        first = next((i for i, c in enumerate(children) if c.group in ahead), len(children))
        end = places[-1] + 1 if places else first
        children[end:end] = wanted[len(places) :]
        for rank, place in reversed(list(enumerate(places))):
            children[place : place + 1] = wanted[rank : rank + 1]


def carry_over(written: str, before: str, after: str) -> str:
    """`written` with the edit that turned `before` into `after`, the library's two texts."""
    document = _parse(written.replace("\r\n", "\n"))
    own = document.children[0]
    prefix = own.name.removesuffix("scxml")
    old, new = (
        _parse(re.sub(r"(</?)(?=\w+[\s/>])", rf"\g<1>{prefix}", text)).children[0]
        for text in (before, after)
    )
    _Merger(own, old, new).merge_chart(own, old, new)
    if "xmlns:fb" not in own.attributes and re.search(r"[<\s]fb:", own.markup()):
        _set_attribute(own, "xmlns:fb", new.attributes["xmlns:fb"])
        # A file in our namespace is no longer taken to be ECMAScript unless it says so.
        _set_attribute(own, "datamodel", new.attributes.get("datamodel"))
    return document.markup().replace("\n", "\r\n" if "\r\n" in written else "\n")
