"""A game's twin, and its file."""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from feelbench.editing import text_files
from feelbench.errors import Error
from feelbench.importing.outlines import Json
from feelbench.model.scenario import Scenario, Source, load

_WIDTH = 100


def _digest_of(twin: Json) -> str:
    """Of all that it says but for this digest, and where its project is."""
    made = {key: value for key, value in twin["twin"].items() if key not in ("digest", "project")}
    return hashlib.sha256(json.dumps({**twin, "twin": made}).encode()).hexdigest()[:16]


def _text_of(value: Any, indent: str = "", is_one_line: bool = False) -> str:
    """JSON with a line for each line of script and for each solid."""
    short = json.dumps(value, ensure_ascii=False)
    if is_one_line or len(short) + len(indent) <= _WIDTH or not isinstance(value, dict | list):
        return short
    inner = indent + "  "
    if isinstance(value, list):
        lines = [_text_of(item, inner, is_one_line=True) for item in value]
    else:
        lines = [
            f"{json.dumps(key, ensure_ascii=False)}: {_text_of(item, inner)}"
            for key, item in value.items()
        ]
    return f"{short[0]}\n{inner}" + f",\n{inner}".join(lines) + f"\n{indent}{short[-1]}"


def check_may_replace(path: str | os.PathLike[str], force: bool) -> None:
    if force or not Path(path).is_file() or Path(path).stat().st_size == 0:
        return
    with contextlib.suppress(ValueError, LookupError, TypeError, AttributeError):
        old = json.loads(Path(path).read_bytes())
        if old["twin"]["digest"] == _digest_of(old):
            return
    raise Error(f"{path} is no twin, or has been edited; --force replaces it")


@dataclass(frozen=True)
class Twin:
    """What `import_game` made of a game."""

    document: Json
    """The scenario, as plain data."""
    report: Json
    """All that `feelbench import --json` prints."""

    @property
    def faithful(self) -> bool:
        return bool(self.report["faithful"])

    def scenario(self) -> Scenario:
        return load(self.document)

    def save(self, path: str | os.PathLike[str], *, force: bool = False) -> None:
        """Without `force`, it replaces only a twin that nobody has edited."""
        check_may_replace(path, force)
        twin = {**self.document["twin"], "digest": _digest_of(self.document)}
        try:
            twin["project"] = Path(
                os.path.relpath(twin["project"], Path(path).resolve().parent)
            ).as_posix()
        except ValueError:
            twin["project"] = Path(twin["project"]).as_posix()
        text_files.save({os.fspath(path): _text_of({**self.document, "twin": twin}) + "\n"})


def import_game(scenario: Source) -> Twin:
    """Translates a Godot game into a native scenario, and plays seeded input in both.

    >>> import_game("examples/godot").faithful
    """
    # GDScript's parser is slow to load.
    from feelbench.importing.making import make_twin

    return Twin(*make_twin(scenario))


def cache_twin(scenario: Json, file: str) -> None:
    """The library calls this when it needs a twin that it does not have."""
    import_game(scenario).save(file, force=True)
