"""Which parameters get sliders, and in what order."""

from __future__ import annotations

from feelbench import _core
from feelbench.model.scenario import Scenario
from feelbench.studio.sources import value_at


def arranged(scenario: Scenario) -> list[str]:
    """The scenario's own first, and related ones together, as their authors wrote them."""
    written = scenario.to_dict()
    actors = {name: actor for name, actor in written.get("actors", {}).items() if actor}
    own = list(written.get("params") or ())
    lent = {name: value_at(actor, ["machine", "params"]) or () for name, actor in actors.items()}
    order = list(own)
    for actor in actors:
        # What is computed anew from an actor's own parameters is the actor's too, and follows them.
        names = [*(actors[actor].get("params") or ()), *own, *lent[actor]]
        order += [f"{actor}.params.{name}" for name in names]
    order += [name for names in lent.values() for name in names]

    # A shared value that actors' own hide would move nothing.
    owned = {name for actor in actors.values() for name in actor.get("params") or ()}
    hidden = {name for name in owned if _core.hiding_actors(scenario._spec, name)}

    def is_recomputed(name: str) -> bool:
        """Whether it is a machine's, which each of its actors works out anew."""
        users = [f"{actor}.params.{name}" for actor in lent if name in lent[actor]]
        return name not in own and bool(users) and all(user in scenario.params for user in users)

    kept = [
        name
        for name, parameter in scenario.params.items()
        if name not in hidden and (parameter.in_settings or not is_recomputed(name))
    ]
    if game := scenario._game:
        # A game also has flags, formulas and state, which no one would slide.
        kept = [name for name in kept if name not in game.values or scenario.params[name].tunable]
        order = [*(name for name in order if name not in game.values), *game.values]
    ranks = {name: rank for rank, name in enumerate(dict.fromkeys([*order, *kept]))}
    return sorted(kept, key=ranks.__getitem__)
