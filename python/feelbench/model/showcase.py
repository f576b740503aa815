"""What is played to show a project's folder, which has no input of its own."""

from __future__ import annotations

from contextlib import suppress

from feelbench.errors import Error
from feelbench.model.scenario import Scenario

_RUN = [{"at": 0.3, "move": [1, 0]}, {"at": 2.4, "move": [0, 0]}]
_JUMP = [{"at": 0.9, "jump": True}, {"at": 2.2, "jump": False}]
_FLOOR_IN_BODIES = 500


def showcase(project: Scenario) -> Scenario:
    """The player runs and jumps on a bare floor, or does as much of that as it can. A scenario
    that is no folder, or has been given input, stays as it is.
    """
    if not project._is_project or project.to_dict()["actors"]["hero"].get("input"):
        return project
    dims = project.scene["dims"]
    body = 32 if dims == 2 else 1
    reach = _FLOOR_IN_BODIES * body
    floor = {"min": [-reach, -body, -reach][:dims], "max": [reach, 0, reach][:dims]}
    arena = {
        "game.arena": True,
        "world.solids": [{"box": floor}],
        "clock.seconds": 3,
        "actors.hero.position": [0] * dims,
    }
    for changes in ([_RUN[0], *_JUMP, _RUN[1]], _RUN, _JUMP):
        with suppress(Error):
            return project.with_params({**arena, "actors.hero.input": changes})
    return project
