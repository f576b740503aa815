"""The comments that the user wrote in and beside script lines."""

from __future__ import annotations

import re
from functools import cache
from pathlib import Path

from feelbench import _core
from feelbench.exporting.source import Line, Source

_TRAILING = re.compile(r"""(?:[^#'"]|'[^']*'|"[^"]*")*#(.*)""")


def _key(line: Line) -> tuple[str, int, str]:
    return line["file"], line["line"], line["text"].strip()


class Comments:
    def __init__(self, source: Source) -> None:
        self._by_line: dict[tuple[str, int, str], list[str]] = {}
        self._lines_of = cache(self._read)
        self._seen: set[tuple[str, int]] = set()
        for script in source["source_lines"]:
            waiting: list[str] = []
            for line in script:
                waiting += self._above(line)
                if found := _TRAILING.fullmatch(line["text"]):
                    waiting.append(found[1].strip())
                if not line["text"].lstrip().startswith("#"):
                    self._by_line[_key(line)], waiting = waiting, []

    def take(self, line: Line) -> list[str]:
        """Each is given once, though a line may hold several statements."""
        return self._by_line.pop(_key(line), [])

    @staticmethod
    def _read(file: str) -> list[str]:
        if Path(file).is_file():
            return _core.read_text(file).split("\n")
        presets = _core.presets()
        return next((text for name, text in presets.items() if file == f"preset {name}"), "").split(
            "\n"
        )

    def _above(self, line: Line) -> list[str]:
        """The JSON comment above it, or above the key whose list it begins."""
        if (line["file"], line["line"]) in self._seen:
            return []
        self._seen.add((line["file"], line["line"]))
        above = [each.strip() for each in self._lines_of(line["file"])[: max(line["line"] - 1, 0)]]
        found: list[str] = []
        while above and (above[-1].startswith("//") or above[-1].endswith('": [')):
            if (text := above.pop()).startswith("//"):
                found.insert(0, text.lstrip("/ "))
        return [" ".join(found)] if found else []
