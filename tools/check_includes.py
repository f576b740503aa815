"""Checks that each folder of the library includes only from the layers below its own."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

LAYERS = [
    ["base"],
    ["settings", "state"],
    ["script", "geometry", "trace"],
    ["world", "machine"],
    ["kernel"],
    ["motion"],
    ["grid", "combat", "cameras", "network", "replay"],
    ["interaction"],
    ["measures", "draw"],
    ["scenario"],
    ["game"],
    ["profile"],
    ["audit", "reach", "sweep", "check", "export", "learning"],
    ["api"],
]
LEVELS = {folder: level for level, layer in enumerate(LAYERS) for folder in layer}
LIBRARY = Path(__file__).parents[1] / "lib" / "feelbench"


def faults() -> Iterator[str]:
    for path in sorted(LIBRARY.glob("*/**/*.?pp")):
        own = path.relative_to(LIBRARY).parts[0]
        for used in re.findall(r'#include "feelbench/(\w+)/', path.read_text(encoding="utf-8")):
            if used != own and LEVELS[used] >= LEVELS[own]:
                yield f"{path}: {own}/ may not include from {used}/"
    public = (LIBRARY / "api" / "feelbench.hpp").read_text(encoding="utf-8")
    for header in re.findall(r'#include [<"](\S*[./]\S*)[>"]', public):
        yield f"feelbench.hpp may include only standard headers, not {header}"


if __name__ == "__main__":
    sys.exit("\n".join(faults()) or None)
