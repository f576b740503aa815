"""The values in a scenario that a free name stands for, and where they are written."""

import math
import warnings
from collections.abc import Sequence
from dataclasses import dataclass

from feelbench import _core
from feelbench.editing.json_layout import Key
from feelbench.errors import Error, ScenarioWarning
from feelbench.model.scenario import Parameter, Scenario


@dataclass(frozen=True)
class Site:
    path: Sequence[Key]
    """In the scenario, once `extends` and machines are merged in."""
    value: float
    """NaN if no number is written."""
    min: float
    max: float
    file: str
    line: int
    """0 if it is not written anywhere."""
    column: int
    whole: bool = False


def site_of(parameter: Parameter) -> Site:
    """With no path, so for a search and not for writing."""
    place = parameter.file, parameter.line, parameter.column
    return Site((), parameter.value, parameter.min, parameter.max, *place, parameter.whole)


def _parameter_at(scenario: Scenario, path: Sequence[Key]) -> Parameter | None:
    match path[:-1] if path[-1] == "value" and path[-2] != "params" else path:
        case ["params", str(name)]:
            names = [name]
        case ["actors", actor, "machine", "params", str(name)]:
            names = [name, f"{actor}.params.{name}"]
        case ["actors", actor, "params", str(name)]:
            names = [f"{actor}.params.{name}", name]
        case _:
            names = []
    return next((scenario.params[name] for name in names if name in scenario.params), None)


def require_effect(scenarios: Sequence[Scenario], name: str) -> None:
    """Fails if the name acts in none of them, and warns of the actors that do not see it."""
    idle = [found for each in scenarios for found in _core.idle_changes(each._spec, {name: 0})]
    useless = [message for message, hidden_from in idle if not hidden_from]
    if len(useless) == len(scenarios):
        raise Error(useless[0])
    for message in {message for message, hidden_from in idle if hidden_from}:
        warnings.warn(message, ScenarioWarning, stacklevel=2)


def sites_of(scenario: Scenario, name: str) -> list[Site]:
    """Fails, as `--set` does, on a name that the scenario lacks."""
    sites = []
    for path, written, file, line, column in _core.values_set_by(scenario._spec, name):
        if parameter := _parameter_at(scenario, path):
            facts = parameter.value, parameter.min, parameter.max
        else:
            facts = written if isinstance(written, int | float) else math.nan, -math.inf, math.inf
        sites.append(Site(path, *facts, file, line, column, bool(parameter and parameter.whole)))
    if not sites:
        raise Error(f"'{name}' is not a number that can be set")
    return sites
