"""The painter and player of web/, which the build puts beside the package's modules."""

import re
from pathlib import Path

from feelbench import _core

WEB_FOLDER = Path(_core.__file__).with_name("web")

_IMPORT = re.compile(r'^import .* from "\./(.+)";\n', re.MULTILINE)


def inline_module(entry: str) -> str:
    """A module and all that it imports as one text, for a page that may ask for no other file.

    They then share a scope, so no two of them may declare the same name.
    """
    texts: dict[str, str] = {}

    def add(name: str) -> None:
        text = (WEB_FOLDER / name).read_text(encoding="utf-8")
        for imported in _IMPORT.findall(text):
            add(imported)
        texts.setdefault(name, _IMPORT.sub("", text))

    add(entry)
    return "".join(texts.values())
