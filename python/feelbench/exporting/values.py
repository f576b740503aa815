"""Parameters as a file for a game engine."""

import os
import warnings
from collections.abc import Sequence
from typing import Literal

from feelbench import _core
from feelbench.errors import ScenarioWarning
from feelbench.model.scenario import Source, Values, load
from feelbench.model.trace import as_names


def export(
    scenario: Source,
    out: str | os.PathLike[str] | None = None,
    *,
    params: Values | None = None,
    format: Literal["godot", "csharp", "cpp", "json"] | None = None,
    scale: float = 1,
    y: Literal["up", "down"] | None = None,
    negate: Sequence[str] = (),
    actor: str | None = None,
    name: str = "Feel",
    force: bool = False,
) -> str:
    """Gives the parameters and settings as source text, and writes it to `out` if given.

    `params` are changed first, as by tuning. The rest are the options of `feelbench export`.
    """
    spec = load(scenario).with_params(params or {})._spec
    text, notes = _core.export(
        spec,
        os.fspath(out or ""),
        format or "",
        scale,
        y or "",
        as_names(negate),
        actor or "",
        name,
        force,
    )
    for note in notes:
        warnings.warn(note, ScenarioWarning, stacklevel=2)
    return text
