"""Carries a machine's comments from JSON to SCXML, and back."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from feelbench import _core
from feelbench.editing.json_comments import Comment, comments_in, put
from feelbench.editing.json_layout import Key, Source

_MARKUP = re.compile(r"<!--(?P<words>.*?)-->|<!\[CDATA\[.*?\]\]>|(?P<tag><)(?![/?!])", re.DOTALL)


def _path_at(chart: str, offset: int) -> tuple[Key, ...]:
    line, column = chart.count("\n", 0, offset) + 1, offset - chart.rfind("\n", 0, offset)
    return tuple(_core.path_at(chart, "chart.scxml", line, column + 1))


def _prefixes(path: tuple[Key, ...]) -> Iterator[tuple[Key, ...]]:
    return (path[:length] for length in range(len(path), -1, -1))


def into_scxml(chart: str, text: str, root: Sequence[Key]) -> str:
    """`chart`, with the comments of the machine at `root` in a JSON text above their elements."""
    machine = Source(text).find(root)
    comments = [c for c in comments_in(text) if not root or machine.begin < c.start < machine.end]
    if not comments:
        return chart
    places: dict[tuple[Key, ...], tuple[int, str]] = {}
    for found in re.finditer(r"^( *)<(?![/?!])", chart, re.MULTILINE):
        for path in _prefixes(_path_at(chart, found.end(1))):
            places.setdefault(path, (found.start(), found[1]))
    added = []
    for comment in comments:
        path = next(each for each in _prefixes(comment.path[len(root) :]) if each in places)
        at, indent = places[path]
        # XML allows no "--" in a comment.
        words = re.sub(r"-(?=-)", "- ", comment.words.strip())
        added.append((at, comment.start, f"{indent}<!-- {words} -->\n"))
    for at, _, line in sorted(added, reverse=True):
        chart = chart[:at] + line + chart[at:]
    return chart


def into_json(text: str, chart: str) -> str:
    """`text`, with the comments of the same machine's chart above their values."""
    marks = list(_MARKUP.finditer(chart))
    tags = [found.start() for found in marks if found["tag"]]
    for found in (found for found in marks if found["words"]):
        line = chart.rfind("\n", 0, found.start())
        about = next((at for at in tags if at > line), tags[0])
        node, path = Source(text).root, []
        for key in _path_at(chart, about):
            if all(child.key != key for child in node.children):
                break
            node = node.child(key)
            path.append(key)
        lines = found["words"].strip().splitlines()
        text = put(text, path, [Comment((), 0, f"// {words.strip()}") for words in lines])
    return text
