"""The ways to make an environment."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from feelbench.errors import require
from feelbench.model.scenario import Source

if TYPE_CHECKING:
    from feelbench.learning.env import Env
    from feelbench.learning.vector_env import VectorEnv


def make_env(scenario: Source, *, render_mode: str | None = None, **task: Any) -> Env:
    """A native scenario or a twin as a Gymnasium environment, in which an agent plays one actor.

    observe        channels, expressions, `Rays` and `Tiles`; by default pos, vel and grounded
    reward         an expression, which each frame earns
    terminated     a condition that ends the episode; the clock's end truncates it
    actor          whom the agent plays, if that is not obvious
    actions        the inputs that it works, perhaps each with its values; by default all
    continuous     actions from -1 to 1, in place of choices
    randomize      for parameters or settings, a range (low, high) or a list to draw from
    info           expressions to report, by name
    frame_skip     frames in a step
    reaction_time  how late each change of input comes, in seconds
    timing_error   the standard deviation of that
    render_mode    "rgb_array"

    >>> env = make_env("jump.json", observe=["hero.pos"], reward="hero.vel.x * dt")
    """
    require("gymnasium", "an environment")
    from feelbench.learning.env import Env

    return Env(scenario, render_mode, **task)


def make_vector_env(scenario: Source, count: int, **options: Any) -> VectorEnv:
    """`count` copies of what `make_env` gives, stepped on native threads without the GIL.

    It has the same keywords, and also `threads` (by default one for each core) and Gymnasium's
    `autoreset_mode`.
    """
    require("gymnasium", "an environment")
    from feelbench.learning.vector_env import VectorEnv

    return VectorEnv(scenario, count, **options)
