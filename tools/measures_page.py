"""Rewrites the tables of docs/measures.md from the schema on standard input."""

import json
import re
import sys
from pathlib import Path
from typing import Any

PAGE = Path(__file__).parents[1] / "docs" / "measures.md"


def page(schema: dict[str, Any], written: str) -> str:
    """Puts each kind's table under its marker, in place of any table that is there."""
    for kind, measures in schema["x-measures"].items():
        marker = f"<!-- {kind} measures: written by ./dev docs -->\n"
        before, found, after = written.partition(marker)
        if not found:
            raise ValueError(f"{PAGE.name} needs a line {marker}")
        rows = "".join("| `{name}` | {unit} | {meaning} |\n".format_map(row) for row in measures)
        table = f"\n| Measure | Unit | Meaning |\n|---|---|---|\n{rows}"
        written = before + marker + table + re.sub(r"\A\n(\|.*\n)+", "", after)
    return written


if __name__ == "__main__":
    text = page(json.load(sys.stdin), PAGE.read_text(encoding="utf-8"))
    PAGE.write_text(text, encoding="utf-8", newline="\n")
