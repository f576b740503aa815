"""Which value each comment in a JSON text is about, so that it can go where the value goes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from feelbench.editing.json_layout import Key, Source


@dataclass(frozen=True)
class Comment:
    path: tuple[Key, ...]
    start: int
    text: str
    #: Whether it ends the value's last line.
    follows: bool = False

    @property
    def words(self) -> str:
        return self.text[2:] if self.text.startswith("//") else self.text[2:-2]


def comments_in(text: str) -> Iterator[Comment]:
    """Each is about the value before it on its line, or else the next, or else what holds it."""
    source = Source(text)
    for found in source.comments():
        at, node, path, follows = found.start(), source.root, list[Key](), False
        while node.begin < at < node.end and node.children:
            before = [child for child in node.children if child.start < at]
            if before and (at < before[-1].end or "\n" not in text[before[-1].end : at]):
                node, follows = before[-1], at >= before[-1].end
            elif len(before) < len(node.children) and "\n" in text[node.begin : at]:
                node = node.children[len(before)]
            else:
                break
            path.append(node.key)
        yield Comment(tuple(path), at, found[0], follows)


def _is_at_line_end(rest: str) -> bool:
    return rest.lstrip(" \t").startswith(("\r", "\n"))


def take(text: str, path: Sequence[Key]) -> tuple[str, list[Comment]]:
    """Removes the comments above and after a member, and gives them too."""
    node = Source(text).find(path)
    own = [each for each in comments_in(text) if each.path == tuple(path)]
    taken = [each for each in own if not node.begin < each.start < node.end]
    for comment in reversed(taken):
        before, after = text[: comment.start], text[comment.start + len(comment.text) :]
        text = before.rstrip() + after if _is_at_line_end(after) else before + after.lstrip()
    return text, taken


def put(text: str, path: Sequence[Key], comments: Sequence[Comment]) -> str:
    """Writes comments above a member, or after it if they followed one."""
    for comment in comments:
        source = Source(text)
        node = source.find(path)
        line = source.newline + source.indent_at(node.start)
        if comment.follows:
            at = node.end if node.comma is None else node.comma + 1
            gap = "" if _is_at_line_end(text[at:]) else line
            text = f"{text[:at]} {comment.text}{gap}{text[at:]}"
        else:
            text = text[: node.start] + comment.text + line + text[node.start :]
    return text
