"""Loading scenarios, and starting runs of them."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, TypeAlias

from feelbench import _core
from feelbench.errors import Error, Named, ScenarioWarning
from feelbench.model import functions
from feelbench.model.batch import Batch, run_batch
from feelbench.model.game import Game
from feelbench.model.run import Run

Values: TypeAlias = Mapping[str, Any]
"""New values by parameter name, or by the dotted path of any setting, such as "clock.hz"."""


@dataclass(frozen=True)
class Parameter:
    """A tunable number, and the place that gives its value."""

    name: str
    value: float
    min: float
    """Minus infinity if it has no lower bound; likewise `max`."""
    max: float
    unit: str
    description: str
    file: str
    line: int
    """Counted from 1, as is `column`. Both are 0 where the value came from no text."""
    column: int
    in_settings: bool
    """Whether a setting is computed from it, so that changing it compiles the scenario again."""
    whole: bool
    """Whether it can hold no fraction, as with a game's `int`."""
    tunable: bool
    """Whether a search that is given no names may move it: not a flag, a formula or the level."""


@dataclass(frozen=True)
class _Recipe:
    """With the texts of its files, all that it takes to make a scenario again."""

    name: str
    document: Mapping[str, Any] | None
    changes: tuple[dict[str, Any], ...] = ()

    def make(self, files: dict[str, bytes]) -> _core.Spec:
        if self.document is None:
            spec = _core.Spec.load(self.name, files)
        else:
            spec = _core.Spec.from_document(self.document, self.name, files)
        for values in self.changes:
            spec = spec.with_values(values)
        return spec


class Scenario:
    """A scenario that `load` has checked. It never changes, so threads can share it.

    A pickle carries every file that the scenario has read, and so works on another machine.
    """

    def __init__(self, recipe: _Recipe, spec: _core.Spec) -> None:
        self._recipe = recipe
        self._spec = spec
        self._setup = spec.bind({})

    @property
    def name(self) -> str:
        """What messages call it: the path as given, or a placeholder for a dict."""
        return self._recipe.name

    @property
    def path(self) -> Path | None:
        """Its file; None if it came from a dict."""
        return Path(self.name) if self._recipe.document is None else None

    @property
    def files(self) -> list[str]:
        """The paths of all the files that it has read."""
        return list(self._spec.files())

    @property
    def changes(self) -> tuple[Values, ...]:
        """What each `with_params` has changed since it was loaded, in order."""
        return self._recipe.changes

    @cached_property
    def params(self) -> Mapping[str, Parameter]:
        """Every parameter, by name. An actor's own is called "ACTOR.params.NAME"."""
        return Named("parameter", ((row[0], Parameter(*row)) for row in self._setup.parameters()))

    @property
    def channels(self) -> list[str]:
        """The name of every column, including those that a trace has only on request."""
        return self._setup.columns()

    @property
    def plays_game(self) -> bool:
        """Whether a real game moves one of its actors, which makes each run slow."""
        return bool(self.to_dict().get("game"))

    @property
    def _is_project(self) -> bool:
        """Whether it is a game's folder, and so has no file of its own."""
        return self.path is not None and (self.path.is_dir() or self.path.name == "project.godot")

    @cached_property
    def _game(self) -> Game | None:
        core = _core.Game.of(self._spec)
        return None if core is None else Game(core)

    @cached_property
    def _twin(self) -> Scenario:
        """With its game's twin in the place of the game, or itself if it has no game."""
        if not self.plays_game:
            return self
        spec = _core.twin_of(self._spec)
        return Scenario(_Recipe(self.name, spec.document()), spec)

    @property
    def warnings(self) -> list[str]:
        return self._setup.warnings()

    @cached_property
    def scene(self) -> dict[str, Any]:
        """What no channel tells: the level, bodies, cameras and replicas."""
        return self._setup.scene()

    def to_dict(self) -> dict[str, Any]:
        """The scenario as plain data, with `extends` merged in."""
        return self._spec.document()

    def with_params(self, params: Values) -> Scenario:
        """A scenario like this one, with some parameters or settings changed."""
        values = _core.plain(params, "params")
        recipe = _Recipe(self.name, self._recipe.document, (*self._recipe.changes, values))
        return Scenario(recipe, self._spec.with_values(values))

    def run(self, params: Values | None = None, *, keep_trace: bool = True) -> Run:
        """Runs to the clock's end, without holding the GIL.

        `keep_trace=False` saves time and memory where only the measures will be read.
        """
        values = _core.plain(params or {}, "params")
        return Run(self, values, self._bind(values), keep_trace)

    def run_batch(
        self,
        sets: Iterable[Values],
        *,
        channels: Sequence[str] | None = None,
        threads: int | None = None,
        keep_going: bool = False,
    ) -> Batch:
        """Runs once for each set of values, on native threads (by default one for each core).

        With `channels` (names or patterns), each run also keeps a trace of those, every frame.
        A run that fails raises its error; with `keep_going` it is only noted in the result.
        """
        return run_batch(self._spec, sets, channels, threads, keep_going)

    def _reloaded(self, params: Values) -> Scenario:
        """From the files as they are now, with `params` in place of its `changes`."""
        recipe = _Recipe(self.name, self._recipe.document, (_core.plain(params, "params"),))
        return _make_scenario(recipe, {})

    def _bind(self, params: Values | None) -> _core.Setup:
        return self._spec.bind(dict(params)) if params else self._setup

    def __reduce__(self) -> tuple[Any, ...]:
        return _make_scenario, (
            self._recipe,
            self._spec.files(),
            functions.named_in([self._recipe]),
        )

    def __repr__(self) -> str:
        return f"<Scenario {self.name}>"


Source: TypeAlias = Scenario | str | os.PathLike[str] | Mapping[str, Any]
"""What `load` takes."""


def _make_scenario(
    recipe: _Recipe, files: dict[str, bytes], models: Mapping[str, functions.Function] | None = None
) -> Scenario:
    functions.adopt(models or {})
    return Scenario(recipe, recipe.make(files))


def load(
    source: Source,
    *,
    folder: str | os.PathLike[str] = "",
    texts: Mapping[str, str] | None = None,
    params: Values | None = None,
) -> Scenario:
    """Loads and checks a scenario from a file or a dict. A `Scenario` is returned as it is.

    Paths in a dict are relative to `folder`. `texts`, by path, stand in for files on disk, as an
    editor's unsaved ones do. `params` are changed before it is checked.
    """
    if isinstance(source, Scenario):
        return source.with_params(params) if params else source
    if isinstance(source, Mapping):
        name = Path(folder, "<dict>").as_posix()
        recipe = _Recipe(name, _core.plain(source, name))
    elif isinstance(source, str | os.PathLike):
        recipe = _Recipe(os.fspath(source), None)
    else:
        raise Error(f"a scenario is a path or a dict, not a {type(source).__name__}")
    if params:
        recipe = _Recipe(recipe.name, recipe.document, (_core.plain(params, "params"),))
    scenario = _make_scenario(recipe, {path: text.encode() for path, text in (texts or {}).items()})
    for message in scenario.warnings:
        warnings.warn(message, ScenarioWarning, stacklevel=2)
    return scenario
