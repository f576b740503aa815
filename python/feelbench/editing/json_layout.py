"""A JSON text taken apart, and put together again with its comments and layout."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from feelbench import _core
from feelbench.editing.pairing import pair_up

Key = str | int

_WIDTH = 100
_STRING = r'"(?:[^"\\]|\\.)*"'
_COMMENT = r"//[^\r\n]*|/\*[\s\S]*?\*/"
_TOKEN = re.compile(rf"{_STRING}|{_COMMENT}|[][{{}},:]|[-+.\w]+")
_BREAK = re.compile(r"\r\n|\r|\n")
_COMMENT_OR_BREAK = re.compile(rf"{_COMMENT}|(\r\n|\r|\n)")


@dataclass(frozen=True)
class Excerpt:
    """A value's text, and the indent of the line on which it began."""

    text: str
    indent: str


@dataclass
class _Node:
    """A value's place in the text: `start` is its key's, if it has one, and `begin` its own."""

    key: Key
    start: int
    key_end: int
    begin: int
    value: Any
    end: int = 0
    comma: int | None = None
    children: list[_Node] = field(default_factory=list)

    def index(self, key: Key) -> int:
        for index, child in enumerate(self.children):
            if child.key == key:
                return index
        raise KeyError(key)

    def child(self, key: Key) -> _Node:
        return self.children[self.index(key)]


@dataclass
class _Entry:
    """A member or item, as the text that travels with it: lead, body, gap, a comma, trail."""

    body: str
    origin: int | None = None
    lead: str = ""
    gap: str = ""
    trail: str = ""


def inline(value: Any) -> str:
    if isinstance(value, dict):
        members = (f"{inline(key)}: {inline(inner)}" for key, inner in value.items())
        return "{" + ", ".join(members) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(inline, value)) + "]"
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        value = int(value)
    return json.dumps(value, ensure_ascii=False, allow_nan=False)


def _split_at_break(gap: str) -> tuple[str, str] | None:
    """Space between tokens, as the rest of its first line and what follows that."""
    for found in _COMMENT_OR_BREAK.finditer(gap):
        if found[1]:
            return gap[: found.start()], gap[found.start() :]
    return None


def _starts_line(lead: str) -> bool:
    return lead.startswith(("\r", "\n"))


class Source:
    """A parsed text, and the habits of its layout."""

    def __init__(self, text: str) -> None:
        self.text = text
        first_break = _BREAK.search(text)
        self.newline = first_break[0] if first_break else "\n"
        first_indent = re.search(r'[\r\n]([ \t]+)["{[]', text)
        self.step = first_indent[1] if first_indent else "  "
        value = _core.parse_file(text, "JSON")
        tokens = (token for token in _TOKEN.finditer(text) if token[0][0] != "/")
        self.root = self._read(tokens, next(tokens), 0, value)

    def _read(
        self, tokens: Iterator[re.Match[str]], token: re.Match[str], key: Key, value: Any
    ) -> _Node:
        start, key_end = token.span()
        if isinstance(key, str):
            next(tokens)
            token = next(tokens)
        node = _Node(key, start, key_end, token.start(), value)
        if isinstance(value, dict | list):
            token = next(tokens)
            for inner in value if isinstance(value, dict) else range(len(value)):
                node.children.append(self._read(tokens, token, inner, value[inner]))
                token = next(tokens)
                if token[0] == ",":
                    node.children[-1].comma = token.start()
                    token = next(tokens)
        node.end = token.end()
        return node

    def comments(self) -> list[re.Match[str]]:
        return [token for token in _TOKEN.finditer(self.text) if token[0][0] == "/"]

    def find(self, path: Sequence[Key]) -> _Node:
        node = self.root
        for key in path:
            node = node.child(key)
        return node

    def splice(self, node: _Node, written: str) -> str:
        return self.text[: node.begin] + written + self.text[node.end :]

    def _line_before(self, offset: int) -> str:
        return self.text[self.text.rfind(self.newline[-1], 0, offset) + 1 : offset]

    def indent_at(self, offset: int) -> str:
        line = self._line_before(offset)
        return line[: len(line) - len(line.lstrip(" \t"))]

    def _inner_indent(self, parent: _Node) -> str:
        for child in parent.children:
            if not (line := self._line_before(child.start)).strip():
                return line
        return self.indent_at(parent.begin) + self.step

    def format(self, value: Any, indent: str, column: int) -> str:
        """A new value, on one line if it fits."""
        if isinstance(value, Excerpt):
            return value.text.replace(self.newline + value.indent, self.newline + indent)
        line = inline(value)
        if column + len(line) <= _WIDTH or not value or not isinstance(value, dict | list | tuple):
            return line
        inner = indent + self.step
        members = value.items() if isinstance(value, dict) else enumerate(value)
        lines = [self.newline + inner + self._member(key, item, inner) for key, item in members]
        return line[0] + ",".join(lines) + self.newline + indent + line[-1]

    def _member(self, key: Key, value: Any, indent: str) -> str:
        label = f"{inline(key)}: " if isinstance(key, str) else ""
        return label + self.format(value, indent, len(indent) + len(label))

    def new_entry(self, parent: _Node, key: Key, value: Any) -> _Entry:
        if not isinstance(parent.value, dict if isinstance(key, str) else list):
            raise KeyError(key)
        return _Entry(self._member(key, value, self._inner_indent(parent)))

    def _take_apart(self, parent: _Node) -> tuple[str, list[_Entry], str]:
        """The rest of the opening line, the entries, and what comes before the closing bracket."""
        head = _Entry("")
        entries, last, at = [], head, parent.begin + 1
        for index, child in enumerate(parent.children):
            space = self.text[at : child.start]
            last.trail, lead = _split_at_break(space) or ("", space)
            last = _Entry(self.text[child.start : child.end], index, lead)
            entries.append(last)
            at = child.end
            if child.comma is not None:
                last.gap, at = self.text[child.end : child.comma], child.comma + 1
        space = self.text[at : parent.end - 1]
        comments = space.rstrip()
        last.trail, closing = _split_at_break(space) or (comments, space[len(comments) :])
        return head.trail, entries, closing

    def entries(self, parent: _Node) -> list[_Entry]:
        return self._take_apart(parent)[1]

    def join(self, parent: _Node, entries: list[_Entry]) -> str:
        """The text of `parent` with these entries, which may be moved, changed or new."""
        head, before, closing = self._take_apart(parent)
        entries = [replace(entry) for entry in entries]
        outer = self.newline + self.indent_at(parent.begin)
        inner = self.newline + self._inner_indent(parent)
        closing = self._bequeath(before, entries, inner) + closing
        leads = [entry.lead for entry in before]
        one_a_line = any(map(_starts_line, leads)) or _starts_line(closing)
        if not one_a_line and self._outgrows_line(parent, entries):
            one_a_line, closing = True, outer + closing.lstrip()
            for entry in entries:
                entry.lead = inner + entry.lead.lstrip()
        first = inner if one_a_line else leads[0] if leads and not leads[0].strip() else ""
        for index, entry in enumerate(entries):
            changes_rank = (index == 0) != (entry.origin == 0)
            if entry.origin is None or (changes_rank and not entry.lead.strip(" \t")):
                entry.lead = first if index == 0 or one_a_line else " "
        if not entries and not (head + closing).strip():
            head = closing = ""

        parts, trail = [self.text[parent.begin], head], head
        for entry in entries:
            must_break = "//" in trail and not _starts_line(entry.lead)
            parts += [inner + entry.lead.lstrip() if must_break else entry.lead, entry.body]
            if entry is not entries[-1]:
                parts += [entry.gap, ","]
            elif entry.gap.strip():
                parts.append(entry.gap)
            parts.append(trail := entry.trail)
        if "//" in trail + closing and not _starts_line(closing[len(closing.rstrip()) :]):
            closing = closing.rstrip() + outer
        return "".join([*parts, closing, self.text[parent.end - 1]])

    @staticmethod
    def _bequeath(before: list[_Entry], entries: list[_Entry], line: str) -> str:
        """Hands the lines above removed entries to the next that stays. Returns any left over."""
        staying = {entry.origin: entry for entry in entries}
        above, opens_line = "", False
        for index, old in enumerate(before):
            if (entry := staying.get(index)) is None:
                if _starts_line(old.lead):
                    above, opens_line = above + old.lead.rstrip(), True
                elif index - 1 in staying and old.trail.strip():
                    staying[index - 1].trail = old.trail
                continue
            if opens_line and not _starts_line(entry.lead):
                entry.lead = line + entry.lead.lstrip()
            entry.lead, above, opens_line = above + entry.lead, "", False
        return above

    def _outgrows_line(self, parent: _Node, entries: list[_Entry]) -> bool:
        added = [entry.body for entry in entries if entry.origin is None]
        if any(self.newline in body for body in added):
            return True
        column = len(self._line_before(parent.begin))
        width = sum(len(entry.body) + 2 for entry in entries)
        return bool(added) and column + parent.end - parent.begin <= _WIDTH < column + width

    def rewrite(self, node: _Node, value: Any) -> str:
        """The text of `node`, changed as little as will make it hold `value`."""
        old = node.value
        if not isinstance(value, Excerpt) and inline(old) == inline(value):
            return self.text[node.begin : node.end]
        keys: list[Key]
        if isinstance(old, dict) and isinstance(value, dict):
            keys = list(value)
            origins, successors = pair_up(list(old), list(value))
            # A key that takes another's place, with a like value, is that one renamed.
            for index, origin in successors.items():
                was, now = node.children[origin].value, value[keys[index]]
                if was == now or (isinstance(was, dict) and isinstance(now, dict)):
                    origins[index] = origin
        elif isinstance(old, list) and isinstance(value, list | tuple):
            keys = list(range(len(value)))
            origins, successors = pair_up(list(map(inline, old)), list(map(inline, value)))
            origins.update(successors)
        else:
            column = len(self._line_before(node.begin))
            return self.format(value, self.indent_at(node.begin), column)

        before, entries = self.entries(node), []
        for index, key in enumerate(keys):
            if index not in origins:
                entries.append(self.new_entry(node, key, value[key]))
                continue
            child = node.children[origins[index]]
            label = self.text[child.start : child.begin]
            if isinstance(key, str) and key != child.key:
                label = inline(key) + self.text[child.key_end : child.begin]
            body = label + self.rewrite(child, value[key])
            entries.append(replace(before[origins[index]], body=body))
        return self.join(node, entries)
