"""Edits JSON with comments in place, and saves it atomically.

Each function takes a file's text and returns the new one. Whatever the edit does not touch stays as
it was: comments, layout, the spelling of numbers, line endings and the byte-order mark. A path is a
sequence of keys and list indices, such as ``("params", "gravity", "value")``.
"""

from __future__ import annotations

import errno
import json
import os
import re
import secrets
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

Key = str | int

_WIDTH = 100
_STRING = r'"(?:[^"\\]|\\.)*"'
_COMMENT = r"//[^\r\n]*|/\*[\s\S]*?\*/"
_TOKEN = re.compile(rf"{_STRING}|{_COMMENT}|[][{{}},:]|[-+.\w]+")
_STRING_OR_COMMENT = re.compile(rf"({_STRING})|{_COMMENT}|\A\ufeff")
_BREAK = re.compile(r"\r\n|\r|\n")
_COMMENT_OR_BREAK = re.compile(rf"{_COMMENT}|(\r\n|\r|\n)")


@dataclass(frozen=True)
class Excerpt:
    """A value's text, and the indent of the line on which it began."""

    text: str
    indent: str


def read(file: str | os.PathLike[str]) -> str:
    """A file's text, with its line endings and byte-order mark as they are."""
    return Path(file).read_bytes().decode("utf-8")


def save(file: str | os.PathLike[str], text: str) -> None:
    """Replaces a file in one step, so a failure leaves the old one. Links and modes are kept."""
    target = Path(file).resolve()
    temporary = target.with_name(f".{secrets.token_hex(6)}.tmp")
    try:
        # Renaming over a file ignores its mode, but version control uses that as a lock.
        if target.exists() and not os.access(target, os.W_OK):
            raise OSError(errno.EACCES, "The file is read-only")
        with temporary.open("xb") as out:
            out.write(text.encode("utf-8"))
            out.flush()
            os.fsync(out.fileno())
        if target.exists():
            shutil.copymode(target, temporary)
        temporary.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(file)) from None
    finally:
        temporary.unlink(missing_ok=True)


def parse(text: str) -> Any:
    """The value that a text holds. Raises `ValueError`, with the line, if it is not JSON."""
    return json.loads(
        _STRING_OR_COMMENT.sub(lambda found: found[1] or re.sub(r"[^\r\n]", " ", found[0]), text)
    )


def update(text: str, value: Any) -> str:
    """Makes the text hold `value`, keys in its order, with the least change."""
    return set_value(text, (), value)


def set_value(text: str, path: Sequence[Key], value: Any) -> str:
    """Gives `path` a value with the least change, adding any objects missing on the way."""
    source = _Source(text)
    node = source.root
    for depth, key in enumerate(path):
        if node.value is None or (isinstance(node.value, dict) and key not in node.value):
            for inner in reversed(path[depth + 1 :]):
                value = {inner: value}
            if node.value is None:
                return set_value(text, path[:depth], {key: value})
            return insert(text, path[: depth + 1], value)
        node = node.child(key)
    return source.splice(node, source.rewrite(node, value))


def insert(text: str, path: Sequence[Key], value: Any, index: int | None = None) -> str:
    """Adds an item before the index that ends `path`, or a key at `index` (by default, last)."""
    source = _Source(text)
    parent, key = source.find(path[:-1]), path[-1]
    if isinstance(key, int):
        index = key
    elif key in parent.value:
        raise KeyError(f"{key!r} is already there")
    entries = source.entries(parent)
    added = source.new_entry(parent, key, value)
    entries.insert(len(entries) if index is None else index, added)
    return source.splice(parent, source.join(parent, entries))


def delete(text: str, path: Sequence[Key]) -> str:
    """Removes a key or an item. Comments on lines of their own stay."""
    source = _Source(text)
    parent = source.find(path[:-1])
    entries = source.entries(parent)
    del entries[parent.index(path[-1])]
    return source.splice(parent, source.join(parent, entries))


def rename_key(text: str, path: Sequence[Key], name: str) -> str:
    """Renames the key that ends `path`, where it stands."""
    source = _Source(text)
    if name != path[-1] and name in source.find(path[:-1]).value:
        raise KeyError(f"{name!r} is already there")
    node = source.find(path)
    return text[: node.start] + _inline(name) + text[node.key_end :]


def excerpt(text: str, path: Sequence[Key]) -> Excerpt:
    """The value at `path` as it is written, comments and all, for `set_value` or `insert`."""
    source = _Source(text)
    node = source.find(path)
    return Excerpt(text[node.begin : node.end], source.indent_at(node.start))


def path_at(text: str, line: int, column: int) -> tuple[Key, ...]:
    """The path of the innermost entry at a place in a message. Both count from 1."""
    starts = [int(text.startswith("\ufeff")), *(found.end() for found in _BREAK.finditer(text))]
    offset = starts[line - 1] + column - 1
    node, path = _Source(text).root, list[Key]()
    while inner := [child for child in node.children if child.start <= offset < child.end]:
        node = inner[0]
        path.append(node.key)
    return tuple(path)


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


def _inline(value: Any) -> str:
    if isinstance(value, dict):
        members = (f"{_inline(key)}: {_inline(inner)}" for key, inner in value.items())
        return "{" + ", ".join(members) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(_inline, value)) + "]"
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


def pair_up(old: list[str], new: list[str]) -> tuple[dict[int, int], dict[int, int]]:
    """Maps indices of `new` to those of `old`: the equal items, and those that replace one."""
    equal: dict[int, int] = {}
    replaced = []
    for kind, old_from, old_to, new_from, new_to in SequenceMatcher(None, old, new).get_opcodes():
        if kind == "equal":
            equal.update(zip(range(new_from, new_to), range(old_from, old_to), strict=True))
        elif kind == "replace":
            replaced.append((range(new_from, new_to), range(old_from, old_to)))
    spare: dict[str, list[int]] = {}
    for index in sorted(set(range(len(old))) - set(equal.values())):
        spare.setdefault(old[index], []).append(index)
    for index, item in enumerate(new):
        if index not in equal and spare.get(item):
            equal[index] = spare[item].pop(0)
    taken = set(equal.values())
    successors: dict[int, int] = {}
    for added, removed in replaced:
        free = (index for index in removed if index not in taken)
        successors.update(zip((index for index in added if index not in equal), free, strict=False))
    return equal, successors


class _Source:
    """A parsed text, and the habits of its layout."""

    def __init__(self, text: str) -> None:
        self.text = text
        first_break = _BREAK.search(text)
        self.newline = first_break[0] if first_break else "\n"
        first_indent = re.search(r'[\r\n]([ \t]+)["{[]', text)
        self.step = first_indent[1] if first_indent else "  "
        value = parse(text)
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
                if isinstance(inner, str) and json.loads(token[0]) != inner:
                    break
                node.children.append(self._read(tokens, token, inner, value[inner]))
                token = next(tokens)
                if token[0] == ",":
                    node.children[-1].comma = token.start()
                    token = next(tokens)
            if token[0] not in "]}":
                raise ValueError(f"the key {token[0]} is repeated")
        node.end = token.end()
        return node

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
        line = _inline(value)
        if column + len(line) <= _WIDTH or not value or not isinstance(value, dict | list | tuple):
            return line
        inner = indent + self.step
        members = value.items() if isinstance(value, dict) else enumerate(value)
        lines = [self.newline + inner + self._member(key, item, inner) for key, item in members]
        return line[0] + ",".join(lines) + self.newline + indent + line[-1]

    def _member(self, key: Key, value: Any, indent: str) -> str:
        label = f"{_inline(key)}: " if isinstance(key, str) else ""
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
        if not isinstance(value, Excerpt) and _inline(old) == _inline(value):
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
            origins, successors = pair_up(list(map(_inline, old)), list(map(_inline, value)))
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
                label = _inline(key) + self.text[child.key_end : child.begin]
            body = label + self.rewrite(child, value[key])
            entries.append(replace(before[origins[index]], body=body))
        return self.join(node, entries)
