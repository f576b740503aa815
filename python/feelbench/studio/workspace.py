"""The texts being edited: undo, redo, saving, and changes made on disk by something else."""

from __future__ import annotations

import time
from collections.abc import Iterable, Mapping
from pathlib import Path

from feelbench.editing import text_files
from feelbench.errors import Error

_UNDO_STEPS = 500
_GESTURE_SECONDS = 1.5
# A game's value is edited as one more text, under its name after this. No absolute path starts so.
_GAME_VALUE = "value:"

# Texts by file. None stands for a file that the workspace has not made yet.
_Step = dict[str, str | None]


class RefusedError(Error):
    """An edit that was not made. The message tells the user why."""


def _stamp(file: str) -> tuple[int, int, int] | None:
    try:
        status = Path(file).stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


def game_values_in(texts: Mapping[str, str]) -> dict[str, float]:
    own = (key for key in texts if key.startswith(_GAME_VALUE))
    return {key.removeprefix(_GAME_VALUE): float(texts[key]) for key in own}


def files_in(texts: Mapping[str, str]) -> dict[str, str]:
    return {file: text for file, text in texts.items() if not file.startswith(_GAME_VALUE)}


class Workspace:
    """A scenario and the files that it names, by absolute path."""

    def __init__(self, scenario: str) -> None:
        self.scenario = scenario
        #: Whether the scenario is a game's folder, and so has no text.
        self.is_project = Path(scenario).is_dir()
        self.folder = Path(scenario) if self.is_project else Path(scenario).parent
        self.texts: dict[str, str] = {}
        self.saved: dict[str, str] = {}
        #: What is now on disk, for each file that has also been edited here.
        self.conflicts: dict[str, str] = {}
        self._stamps: dict[str, tuple[int, int, int] | None] = {}
        self._undo: list[_Step] = []
        self._redo: list[_Step] = []
        self._gesture: tuple[str | None, float] = (None, 0)
        if not self.is_project:
            self.text(scenario)

    def text(self, file: str) -> str:
        """A file's text as edited. It is read when first asked for."""
        if file not in self.texts:
            self._stamps[file] = _stamp(file)
            self.texts[file] = self.saved[file] = text_files.read(file)
        return self.texts[file]

    def on_disk(self, file: str) -> str | None:
        """As of the last `poll`. None for a file that has never been saved."""
        return self.conflicts.get(file, self.saved.get(file))

    def watch(self, files: Iterable[str]) -> None:
        """Makes `poll` look at these files too."""
        for file in set(files) - self._stamps.keys():
            self._stamps[file] = _stamp(file)

    def may_write(self, file: str) -> bool:
        """Whether a file lies in the scenario's folder, once links have been followed."""
        path = Path(file)
        inside = path.is_absolute() and path.resolve().is_relative_to(self.folder.resolve())
        return inside or file == self.scenario or file.startswith(_GAME_VALUE)

    def short(self, text: str) -> str:
        """A path or a message, without the scenario's folder."""
        return text.replace(f"{self.folder}/", "") if self.folder.name else text

    @property
    def unsaved(self) -> list[str]:
        return [file for file, text in self.texts.items() if text != self.saved.get(file)]

    @property
    def unsaved_names(self) -> str:
        return ", ".join(self.short(key).removeprefix(_GAME_VALUE) for key in self.unsaved)

    @property
    def can_undo(self) -> bool:
        return bool(self._undo)

    @property
    def can_redo(self) -> bool:
        return bool(self._redo)

    def edit(self, texts: Mapping[str, str | None], gesture: str | None = None) -> None:
        """One step. Edits of one `gesture` in quick succession, as in a drag, undo together."""
        changed: _Step = {
            file: text for file, text in texts.items() if text != self.texts.get(file)
        }
        for file in changed:
            self.check_writable(file)
        if not changed:
            return
        last, when = self._gesture
        step = self._swap(changed)
        for file, text in changed.items():
            if text is not None and text == self.conflicts.get(file):
                self.saved[file] = self.conflicts.pop(file)
        if gesture is not None and gesture == last and time.monotonic() - when < _GESTURE_SECONDS:
            step.update(self._undo.pop())
        self._record(step)
        self._gesture = (gesture, time.monotonic())

    def set_game_value(self, name: str, value: float, saved: float, gesture: str) -> None:
        key = _GAME_VALUE + name
        self.texts.setdefault(key, self.saved.setdefault(key, repr(float(saved))))
        self.edit({key: repr(float(value))}, gesture)

    def forget_saved_game_values(self) -> None:
        """For when the game's files have changed, and so know better."""
        for name in game_values_in(self.saved):
            key = _GAME_VALUE + name
            if self.saved.pop(key) == self.texts.get(key):
                del self.texts[key]

    def note_game_values_saved(self, values: Mapping[str, float]) -> None:
        self.saved.update({_GAME_VALUE + name: repr(value) for name, value in values.items()})

    def undo(self) -> None:
        if self._undo:
            self._redo.append(self._swap(self._undo.pop()))

    def redo(self) -> None:
        if self._redo:
            self._undo.append(self._swap(self._redo.pop()))

    def save(self) -> None:
        """Writes every edited file; or none, if one has changed on disk or cannot be written."""
        self.poll()
        if self.conflicts:
            raise RefusedError(f"{self.short(next(iter(self.conflicts)))} has changed on disk")
        files = {file for file in files_in(self.texts) if file in self.unsaved or not _stamp(file)}
        for file in files:
            self.check_writable(file)
        text_files.save({file: self.texts[file] for file in sorted(files)})
        for file in files:
            self.saved[file], self._stamps[file] = self.texts[file], _stamp(file)
        self._gesture = (None, 0)

    def poll(self) -> bool:
        """Reloads changed files that have no edits, and notes the rest. True if any changed."""
        changed = False
        reloaded: _Step = {}
        for file, known in self._stamps.items():
            stamp = _stamp(file)
            # Editors often remove a file for a moment as they save it.
            if stamp is None or stamp == known:
                continue
            self._stamps[file] = stamp
            if file not in self.texts:
                changed = True
                continue
            text = Path(file).read_bytes().decode("utf-8", errors="replace")
            changed |= self.conflicts.pop(file, None) is not None
            if text == self.saved.get(file):
                continue
            changed = True
            if file in self.unsaved and text != self.texts[file]:
                self.conflicts[file] = text
            else:
                reloaded[file] = self.saved[file] = text
        if reloaded:
            self._record(self._swap(reloaded))
        return changed

    def resolve_conflicts(self, *, reload: bool) -> None:
        """Takes what is on disk, as a step that can be undone, or keeps the edits made here."""
        self.saved.update(self.conflicts)
        if reload and self.conflicts:
            self._record(self._swap(dict(self.conflicts)))
        self.conflicts.clear()

    def check_writable(self, file: str) -> None:
        if not self.may_write(file):
            raise RefusedError(f"{file} is outside the scenario's folder")

    def _record(self, step: _Step) -> None:
        self._undo = [*self._undo[1 - _UNDO_STEPS :], step]
        self._redo.clear()

    def _swap(self, step: _Step) -> _Step:
        """Applies a step, and returns the one that takes it back."""
        inverse = {file: self.texts.get(file) for file in step}
        for file, text in step.items():
            self._stamps.setdefault(file, None)
            if text is None:
                self.texts.pop(file, None)
            else:
                self.texts[file] = text
        self._gesture = (None, 0)
        return inverse
