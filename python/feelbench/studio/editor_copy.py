"""Keeps a page's editor and a file's text the same, while both change."""

from __future__ import annotations

from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import accumulate

#: From, to, and what is put there. Places count UTF-16 units, as a browser does.
Change = tuple[int, int, str]


def _units(text: str) -> bytes:
    return text.encode("utf-16-le", "surrogatepass")


def _length(text: str) -> int:
    return len(_units(text)) // 2


def _shared_start(one: str, other: str) -> str:
    pairs = enumerate(zip(one, other, strict=False))
    return one[: next((at for at, (a, b) in pairs if a != b), len(other))]


def _changes(old: str, new: str) -> list[Change]:
    """Small ones, so that the cursor and any keys on their way keep their places."""
    before, after = old.splitlines(keepends=True), new.splitlines(keepends=True)
    places = [0, *accumulate(map(_length, before))]
    changes = []
    for kind, first, end, new_first, new_end in SequenceMatcher(None, before, after).get_opcodes():
        if kind != "equal":
            was, now = "".join(before[first:end]), "".join(after[new_first:new_end])
            head = _shared_start(was, now)
            was, now = was.removeprefix(head), now.removeprefix(head)
            tail = _shared_start(was[::-1], now[::-1])[::-1]
            start, stop = places[first] + _length(head), places[end] - _length(tail)
            changes.append((start, stop, now.removesuffix(tail)))
    return changes


class EditorCopy:
    """What one editor holds of one file, apart from keys that are still on their way.

    Each change from elsewhere starts a revision. Keys typed into an older one are not taken: the
    editor moves them past that change, and sends them again.
    """

    def __init__(self) -> None:
        self.text = ""
        self.revision = 0
        #: The editor's number for the last of its edits that was taken.
        self.taken = 0

    def follow(self, text: str) -> list[Change]:
        """What the editor must change to hold `text`."""
        if text == self.text:
            return []
        changes, self.text = _changes(self.text, text), text
        self.revision += 1
        return changes

    def take(self, revision: int, number: int, changes: Sequence[Change]) -> bool:
        if revision != self.revision:
            return False
        units = bytearray(_units(self.text))
        for start, end, inserted in reversed(changes):
            units[2 * start : 2 * end] = _units(inserted)
        self.text, self.taken = units.decode("utf-16-le", "replace"), number
        return True
