"""Everything that the studio is working on, and each thing that a user can do to it."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from feelbench import _core
from feelbench.editing import json_edit
from feelbench.errors import Error, ScenarioWarning
from feelbench.model.game import Game
from feelbench.model.run import Run
from feelbench.model.scenario import Scenario, Values, load
from feelbench.model.showcase import showcase
from feelbench.studio import receipts, sources
from feelbench.studio.ancestry import beside
from feelbench.studio.formulas import Formulas, as_written
from feelbench.studio.machine_edits import MachineEditor
from feelbench.studio.machine_source import SUFFIXES, MachineSource
from feelbench.studio.outline import Object
from feelbench.studio.performance import Performance
from feelbench.studio.renaming import Renaming
from feelbench.studio.workspace import RefusedError, Workspace, files_in, game_values_in
from feelbench.tuning.write_back import write_values


class Session:
    """Edits change the workspace's texts at once; `refresh` then runs them."""

    def __init__(self, path: str, choices: Values | None = None) -> None:
        """Fails on a bad scenario, unless the fault lies in a machine or the studio saved it.
        `choices` name a game's scene and player.
        """
        if Path(path).name == "project.godot":
            path = str(Path(path).parent)
        if os.path.isdir(path):
            self.workspace = Workspace(os.path.abspath(path))
        else:
            # Refuses what is too large or not text, as every other command does.
            _core.read_text(path)
            self.workspace = Workspace(beside(os.path.join(os.getcwd(), ""), path))
        self._choices = choices
        #: A game takes long to load, so its scenario is kept with the texts that it came from.
        self._loaded: tuple[dict[str, str], Scenario] | None = None
        self._game_files: list[str] = []
        self._writing = False
        #: The last scenario that loaded, whether or not it ran.
        self.scenario: Scenario | None = None
        #: The last run that worked, and the run of what is on disk.
        self.run: Run | None = None
        self.saved_run: Run | None = None
        #: Why the present texts do not run.
        self.error: str | None = None
        self.performance: Performance | None = None
        #: The parameters that the tuner may not move.
        self.locked: set[str] = set()
        self._ghost_texts: dict[str, str] | None = None
        self._actor = ""
        self._trusted_game: str | None = None
        with suppress(Error):
            self._trusted_game = self._game_named_in({})
        self.refresh()
        self.workspace.watch(self._game_files)
        if self.error is not None and not (
            self._choose_faulty_actor() or receipts.is_as_saved(self.workspace.scenario)
        ):
            raise Error(self.error)

    def refresh(self) -> None:
        """Loads and runs the present texts. It may be called on another thread."""
        texts, saved = dict(self.workspace.texts), dict(self.workspace.saved)
        try:
            self.scenario = self._scenario_of(texts)
            self.run, self.error = self.scenario.run(), None
        except Error as error:
            self.error = str(error)
            return
        if all(text == saved.get(file) for file, text in texts.items()):
            self.saved_run = self.run
        elif saved != self._ghost_texts:
            self.saved_run = None
            with suppress(Error):
                self.saved_run = self._scenario_of(saved).run()
        self._ghost_texts = saved

    def poll(self) -> bool:
        """Whether any file has changed on disk."""
        if self._writing:
            return False
        self.workspace.watch(self.run.scenario.files if self.run else ())
        self.workspace.watch(self._game_files)
        if changed := self.workspace.poll():
            self._ghost_texts = self._loaded = None
            self.workspace.forget_saved_game_values()
        return changed

    @property
    def game(self) -> Game | None:
        return self.run.scenario._game if self.run else None

    @property
    def unsaved_names(self) -> str:
        """Of the edited files, and of the sliders that have been moved in play."""
        return ", ".join(filter(None, [self.workspace.unsaved_names, *self._moved_in_play()]))

    def save(self) -> None:
        """Sliders that were moved in play are saved where they are, and so hold from its start."""
        if self.performance is not None and self._moved_in_play():
            self._write_parameters(self.performance.params, "play")
            with suppress(Error):
                self.performance.settle(self._load(files_in(self.workspace.texts)))
        self.workspace.save()
        receipts.note_saved(self.workspace.scenario, files_in(self.workspace.texts))

    def save_game(self) -> None:
        """Writes the game's values that sliders have moved, after `save` has written the
        rest. It plays the game to check them, and so may be called on another thread.
        """
        saved = game_values_in(self.workspace.saved)
        values = game_values_in(self.workspace.texts)
        values = {name: value for name, value in values.items() if value != saved.get(name)}
        if not values or self._writing:
            return
        self._writing = True
        try:
            write_values([(self._load(files_in(self.workspace.saved)), values)])
            self.workspace.note_game_values_saved(values)
        finally:
            self._writing = False

    @property
    def ghost(self) -> Run | None:
        return None if self.saved_run is self.run else self.saved_run

    @property
    def actors(self) -> list[str]:
        """Those that are simulated."""
        if self.run is not None:
            return [each["name"] for each in self.run.scene["actors"] if not each["recorded"]]
        written = []
        if not self.workspace.is_project:
            with suppress(ValueError, OSError):
                written = sources.definitions(self.workspace, ["actors"])
        return sorted(
            {name for _, actors in written if isinstance(actors, dict) for name in actors}
        )

    @property
    def actor(self) -> str:
        """The one that is edited and played; empty if there is none."""
        actors = self.actors
        return self._actor if self._actor in actors else next(iter(actors), "")

    @actor.setter
    def actor(self, name: str) -> None:
        self._actor = name

    def parameter_values(self) -> dict[str, float]:
        """Each as `save` would leave it, whether or not that runs."""
        if self.scenario is None:
            return {}
        values = {name: each.value for name, each in self.scenario.params.items()}
        played = self.performance.params if self.performance else {}
        if played:
            with suppress(Error):
                values = Formulas(self.scenario).values(played)
        return values | (self._written_numbers(values) if self.error else {}) | played

    def set_parameters(self, wanted: Mapping[str, float], gesture: str | None = None) -> None:
        """As one step to undo or, during play, as part of the performance. A formula stays, and
        what it reads is moved.
        """
        values = dict(wanted)
        if self.scenario is not None:
            formulas, values = Formulas(self.scenario), {}
            played = self.performance.params if self.performance else {}
            for name, value in wanted.items():
                values |= formulas.solve(name, value, played | values, self.locked)
        if self.performance is not None:
            for name, value in values.items():
                self.performance.set_parameter(name, value)
        else:
            self._write_parameters(values, gesture or repr(values))

    def source(self, actor: str | None = None) -> MachineSource:
        actor = actor or self.actor
        split = len(sources.definitions(self.workspace, ["actors", actor, "machine"])) > 1
        loaded = self.run.scenario.to_dict() if split and self.run else None
        merged = sources.value_at(loaded, ["actors", actor, "machine"])
        return MachineSource.of(self.workspace, actor, merged)

    def edit_machine(self, operation: str, values: Sequence[Any]) -> list[str] | None:
        """Calls a `MachineEditor` method. A machine that is not ours to change is copied first."""
        source, actors = self.source(), self._sharing_actors()
        editor = MachineEditor(source.machine, actors)
        if operation.startswith("_") or not hasattr(MachineEditor, operation):
            raise RefusedError(f"There is no edit called '{operation}'.")
        try:
            made: list[str] | None = getattr(editor, operation)(*values)
        except (LookupError, TypeError, AttributeError):
            raise RefusedError("That part of the machine has gone or is malformed.") from None
        if repr(editor.machine) == repr(source.machine):
            return made
        texts = {}
        if not self.workspace.may_write(source.file):
            copy = source.copy_name(self.workspace)
            source, texts = MachineSource(copy, source.as_file(copy)), self._naming(copy, actors)
        texts[source.file] = source.holding(editor.machine)
        if editor.renaming is not None:
            self._rename_outside(editor.renaming, texts)
        self.workspace.edit(texts, repr(values[0]) if operation == "set_field" else None)
        return made

    def machine_choices(self) -> list[str]:
        """The presets, and the files in and just below the scenario's folder that hold machines."""
        found = []
        for file in sorted([*self.workspace.folder.glob("*"), *self.workspace.folder.glob("*/*")]):
            with suppress(OSError, ValueError):
                if file.suffix.lower() in SUFFIXES and self.workspace.may_write(str(file)):
                    machine = _core.parse_file(_core.read_text(str(file)), str(file))
                    _core.format_machine(machine, "json")
                    found += [self.workspace.short(str(file))] if "states" in machine else []
        return [*found, *_core.presets()]

    def open_machine(self, name: str) -> None:
        """Gives the actor a preset, or the machine in a file."""
        self.workspace.edit(self._naming(name, [self.actor]))

    def save_machine_as(self, name: str) -> None:
        """Moves the machine, with its edits, to a new JSON or SCXML file, and saves everything."""
        file = beside(self.workspace.scenario, name.strip())
        self.workspace.check_writable(file)
        if Path(file).suffix.lower() not in SUFFIXES:
            raise RefusedError("The name must end in .json or .scxml.")
        if os.path.lexists(file) or file in self.workspace.texts:
            raise RefusedError(f"There is already a file called {name}.")
        if not Path(file).parent.is_dir():
            raise RefusedError(f"There is no folder called {Path(name).parent}.")
        self.poll()
        source = self.source()
        texts: dict[str, str | None] = {file: source.as_file(file)}
        texts.update(self._naming(file, self._sharing_actors()))
        if source.file in self.workspace.unsaved and source.file != self.workspace.scenario:
            texts[source.file] = source.put_back(self.workspace.on_disk(source.file))
            self._check_extended_files(texts)
        self.workspace.edit(texts)
        self.save()

    @property
    def driven(self) -> str:
        """The actor that Drive controls: the chosen one, or else a game's player."""
        return self.actor or (self.game.actor if self.game else "")

    def start_playing(self) -> Performance:
        if self.run is None or self.error is not None or not self.driven:
            raise RefusedError("There is nothing to play until the scenario runs.")
        self.performance = Performance(self.run.scenario, self.driven)
        return self.performance

    def stop_playing(self, *, keep_input: bool, keep_sliders: bool) -> None:
        """Sliders that were moved either stay where they are, or move again in the kept input."""
        played, self.performance = self.performance, None
        if played is None:
            return
        if keep_input and self.workspace.is_project:
            raise RefusedError("A folder has no scenario for input. `feelbench init` writes some.")
        if keep_input:
            changes = played.kept_input(with_params=not keep_sliders)
            text = sources.with_input(self.workspace, played.actor, changes, played.frame)
            self.workspace.edit({self.workspace.scenario: text}, "play")
        if keep_sliders:
            self.set_parameters(played.params, "play")

    def problems(self) -> list[Object]:
        """The lint of the actor's machine, and the error if it lies there, each with its path."""
        source = self.source()
        written = sources.definitions(self.workspace, ["actors", self.actor])
        sent = [name for _, actor in written for name in _sent_events(actor)]
        messages = [("error", self.error or ""), *(("warning", line) for line in source.lint(sent))]
        found: dict[str, Object] = {}
        for severity, message in messages:
            if place := source.locate(message):
                problem = {"severity": severity, "path": place[0], "message": place[1]}
                found.setdefault(repr(place), problem)
        return list(found.values())

    def _moved_in_play(self) -> list[str]:
        if self.performance is None or self.run is None:
            return []
        params, played = self.run.scenario.params, self.performance.params
        return [name for name in played if name in params and played[name] != params[name].value]

    def _write_parameters(self, values: Mapping[str, float], gesture: str) -> None:
        for name, value in values.items():
            if self.run and self.game and name in self.game.values:
                saved = (self.saved_run or self.run).scenario.params[name].value
                self.workspace.set_game_value(name, value, saved, gesture)
            else:
                self.workspace.edit(sources.with_parameter(self.workspace, name, value), gesture)

    def _spec_of(self, texts: dict[str, str]) -> _core.Spec:
        files = {file: text.encode() for file, text in texts.items()}
        return _core.Spec.load(self.workspace.scenario, files)

    def _game_named_in(self, texts: dict[str, str]) -> str | None:
        return _core.Game.folder_in(self._spec_of(texts))

    def _load(self, texts: dict[str, str]) -> Scenario:
        if (loaded := self._loaded) and loaded[0] == texts:
            return loaded[1]
        # A game is code, so the command line chooses it, and never a text from the page.
        if (folder := self._game_named_in(texts)) not in (None, self._trusted_game):
            raise Error(
                "the studio plays only the game that it was started with; to run the code in"
                f" {folder}, save and start it again"
            )
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ScenarioWarning)
            scenario = load(self.workspace.scenario, texts=texts, params=self._choices)
        if game := scenario._game:
            scenario = showcase(scenario)
            self._loaded, self._game_files = (texts, scenario), list(map(game.path_of, game.files))
        return scenario

    def _scenario_of(self, texts: dict[str, str]) -> Scenario:
        return load(self._load(files_in(texts)), params=game_values_in(texts))

    def _written_numbers(self, names: Iterable[str]) -> dict[str, float]:
        """What the texts give these parameters, even if they do not load."""
        texts, found = self.workspace.texts, {}
        with suppress(Error):
            document = self._spec_of(files_in(texts)).document()
            found = {name: as_written(document, name) for name in names}
        numbers = {name: float(it) for name, it in found.items() if isinstance(it, int | float)}
        return numbers | game_values_in(texts)

    def _choose_faulty_actor(self) -> bool:
        with suppress(OSError, ValueError):
            for actor in self.actors:
                source, error = self.source(actor), self.error or ""
                in_own_file = not source.path and error.startswith(f"{source.file}:")
                if in_own_file or (source.locate(error) and source.machine):
                    self.actor = actor
                    return True
        return False

    def _check_extended_files(self, edit: Mapping[str, str | None]) -> None:
        """They keep the old machine, and so must not have followed a renaming in the new."""

        def loads(file: str, texts: Mapping[str, str | None]) -> bool:
            files = {name: text.encode() for name, text in texts.items() if text is not None}
            try:
                spec = _core.Spec.load(file, files)
                # Only the command line may choose a game to start.
                return _core.Game.folder_in(spec) is not None or bool(spec.bind({}))
            except Error:
                return False

        for file in sources.merged_files(self.workspace):
            edited = file in self.workspace.unsaved and file != self.workspace.scenario
            if edited and loads(file, {}) and not loads(file, {**self.workspace.texts, **edit}):
                raise RefusedError(
                    f"{file} would keep the old machine, and its edits do not fit that one."
                    " Save or undo them first."
                )

    def _sharing_actors(self) -> list[str]:
        source = self.source()
        return [actor for actor in self.actors if self.source(actor) == source]

    def _naming(self, machine: str, actors: Sequence[str]) -> dict[str, str]:
        """The scenario's text, with `machine` as these actors'."""
        text = self.workspace.text(self.workspace.scenario)
        for actor in actors:
            path = ["actors", actor, "machine"]
            text = json_edit.set_value(text, path, self.workspace.short(machine))
        return {self.workspace.scenario: text}

    def _rename_outside(self, renaming: Renaming, texts: dict[str, str]) -> None:
        """Adds to `texts` the scenario's references, and those in other actors' machine files."""
        for file in filter(self.workspace.may_write, sources.merged_files(self.workspace)):
            text = texts.get(file, self.workspace.text(file))
            texts[file] = json_edit.update(text, renaming.in_scenario(sources.parse(text, file)))
        for other in {self.source(actor) for actor in self.actors}:
            if other.file not in texts and self.workspace.may_write(other.file):
                texts[other.file] = other.holding(renaming.in_scenario(other.machine))


def _sent_events(actor: Any) -> list[str]:
    """The events that an actor's table and input send to its machine."""
    table, changes = (sources.value_at(actor, [key]) for key in ("events", "input"))
    timeline = changes if isinstance(changes, list) else []
    names = [sources.value_at(change, ["event"]) for change in timeline]
    return [
        name
        for name in [*names, *(table if isinstance(table, dict) else ())]
        if isinstance(name, str)
    ]
