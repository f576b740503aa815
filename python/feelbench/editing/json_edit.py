"""Edits JSON with comments in place.

Each function takes a file's text and returns the new one. Whatever the edit does not touch stays as
it was: comments, layout, the spelling of numbers, line endings and the byte-order mark. A path is a
sequence of keys and list indices, such as ``("params", "gravity", "value")``.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from feelbench.editing.json_layout import Excerpt, Key, Source, inline


def update(text: str, value: Any) -> str:
    """Makes the text hold `value`, keys in its order, with the least change."""
    return set_value(text, (), value)


def set_value(text: str, path: Sequence[Key], value: Any) -> str:
    """Gives `path` a value with the least change, adding any objects missing on the way."""
    source = Source(text)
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
    source = Source(text)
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
    source = Source(text)
    parent = source.find(path[:-1])
    entries = source.entries(parent)
    del entries[parent.index(path[-1])]
    return source.splice(parent, source.join(parent, entries))


def rename_key(text: str, path: Sequence[Key], name: str) -> str:
    """Renames the key that ends `path`, where it stands."""
    source = Source(text)
    if name != path[-1] and name in source.find(path[:-1]).value:
        raise KeyError(f"{name!r} is already there")
    node = source.find(path)
    return text[: node.start] + inline(name) + text[node.key_end :]


def excerpt(text: str, path: Sequence[Key]) -> Excerpt:
    """The value at `path` as it is written, comments and all, for `set_value` or `insert`."""
    source = Source(text)
    node = source.find(path)
    return Excerpt(text[node.begin : node.end], source.indent_at(node.start))
