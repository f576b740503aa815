"""Notes what the studio last saved, so that it reopens that even if it does not run."""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path


def _receipt(scenario: str) -> Path:
    usual = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "feelbench")
    name = hashlib.sha256(os.fsencode(os.path.realpath(scenario))).hexdigest()
    return Path(os.environ.get("FEELBENCH_CACHE") or usual, "studio", name)


def _digests(files: Iterable[str]) -> dict[str, str]:
    return {file: hashlib.sha256(Path(file).read_bytes()).hexdigest() for file in files}


def note_saved(scenario: str, files: Iterable[str]) -> None:
    """The files are safe by now, so a cache that cannot be written is no failure."""
    with suppress(OSError):
        receipt = _receipt(scenario)
        receipt.parent.mkdir(parents=True, exist_ok=True)
        receipt.write_text(json.dumps(_digests(files)), encoding="utf-8")


def is_as_saved(scenario: str) -> bool:
    try:
        digests: dict[str, str] = json.loads(_receipt(scenario).read_bytes())
        return bool(digests) and digests == _digests(digests)
    except (OSError, ValueError):
        return False
