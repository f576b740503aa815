"""The real game that a scenario plays, as its files were when it was loaded."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from feelbench import _core


@dataclass(frozen=True)
class GameValue:
    """A parameter as the game's own files have it, whatever the scenario gives."""

    value: float
    is_int: bool
    file: str
    """From the project's folder."""
    begin: int
    """With `end`, its bytes in that file. A default that is not written there has none."""
    end: int


class Game:
    def __init__(self, core: _core.Game) -> None:
        self._core = core

    @cached_property
    def values(self) -> Mapping[str, GameValue]:
        return {name: GameValue(*row) for name, row in self._core.values().items()}

    @cached_property
    def files(self) -> Mapping[str, bytes]:
        """Its scripts, scenes and resources, by their paths from the project's folder."""
        return self._core.files()

    @property
    def actor(self) -> str:
        """The one that its player moves."""
        return str(self._core.describe()["actor"])

    def path_of(self, file: str) -> str:
        return os.path.normpath(os.path.join(self._core.folder(), file))

    def name_of(self, ending: str) -> str:
        """The key of `values` that an ending of a full name stands for; empty if there is none."""
        return self._core.name_of(ending)

    def text_for(self, name: str, value: float) -> bytes:
        """What takes the place of a value's bytes. For a default, that is a whole new line."""
        site = self.values[name]
        old = self.files[site.file]
        new = self._core.files_with({name: value}).get(site.file, old)
        return new[site.begin : len(new) - len(old) + site.end]
