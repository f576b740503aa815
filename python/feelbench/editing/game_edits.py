"""New values for a real game's files, in which no other byte changes."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from feelbench.errors import Error
from feelbench.model.game import Game


@dataclass(frozen=True)
class GameChange:
    """One of a game's values, and where it takes effect."""

    name: str
    value: float
    old: str
    """As the file has it, or the default that holds where the file has nothing."""
    new: str
    file: str
    line: int
    """Once it is written."""
    was_int: bool


@dataclass(frozen=True, order=True)
class _Edit:
    begin: int
    end: int
    name: str
    text: bytes
    value: float
    old: str
    file: str
    was_int: bool

    @property
    def start(self) -> bytes:
        """What comes before the value, on a line that is added."""
        return b"".join(self.text.rpartition(b"=")[:2]) if self.begin == self.end else b""


class GameEdits:
    """Gathers values, also from several scenes of a project. Files go by their real paths."""

    def __init__(self) -> None:
        self.originals: dict[str, bytes] = {}
        self._edits: dict[str, dict[tuple[int, bytes], _Edit]] = {}

    def add(self, game: Game, values: Mapping[str, float]) -> None:
        for name, value in values.items():
            site = game.values[name]
            if value == site.value:
                continue
            file, text = game.path_of(site.file), game.files[site.file]
            real = os.path.realpath(file)
            if self.originals.setdefault(real, text) != text:
                raise _changed_meanwhile(file)
            old = text[site.begin : site.end].decode(errors="replace") or f"{site.value:.7g}"
            new = game.text_for(name, value)
            edit = _Edit(site.begin, site.end, name, new, value, old, file, site.is_int)
            other = self._edits.setdefault(real, {}).setdefault((edit.begin, edit.start), edit)
            if other.value != value:
                raise Error(f"{file}: '{name}' cannot be both {other.value:g} and {value:g}")

    def path_of(self, real: str) -> str:
        return next(iter(self._edits[real].values())).file

    def texts(self) -> dict[str, bytes]:
        """The new contents. Fails if a file is no longer as it was when its game was loaded."""
        texts = {}
        for real, text in self.originals.items():
            if not holds(real, text):
                raise _changed_meanwhile(self.path_of(real))
            for edit in sorted(self._edits[real].values(), reverse=True):
                text = text[: edit.begin] + edit.text + text[edit.end :]
            texts[real] = text
        return texts

    def changes(self) -> Iterator[GameChange]:
        for real, edits in self._edits.items():
            text, added = self.originals[real], 0
            for edit in sorted(edits.values()):
                line = 1 + text.count(b"\n", 0, edit.begin) + added + edit.start.count(b"\n")
                added += edit.text.count(b"\n") - text.count(b"\n", edit.begin, edit.end)
                new = edit.text.removeprefix(edit.start).strip().decode()
                yield GameChange(
                    edit.name, edit.value, edit.old, new, edit.file, line, edit.was_int
                )


def holds(file: str, text: bytes) -> bool:
    """Whether a file is there, and has just these contents."""
    return Path(file).is_file() and Path(file).read_bytes() == text


def _changed_meanwhile(file: str) -> Error:
    return Error(f"{file} has changed since the game was loaded")
