"""The files that a scenario extends, for whatever edits a value where it is written."""

from collections.abc import Callable, Iterator
from typing import Any

from feelbench import _core


def beside(file: str, name: str) -> str:
    """The path that `name` stands for when `file` names it."""
    return _core.resolve_path(file, name)


def ancestry(scenario: str, parse: Callable[[str], Any]) -> dict[str, Any]:
    """The scenario and the files that it extends, parsed, in the order in which they are merged."""
    seen = set()

    def visit(file: str) -> Iterator[tuple[str, Any]]:
        seen.add(file)
        document = parse(file)
        named = document.get("extends") if isinstance(document, dict) else None
        for name in named if isinstance(named, list) else [named]:
            if isinstance(name, str) and beside(file, name) not in seen:
                yield from visit(beside(file, name))
        yield file, document

    return dict(visit(scenario))
