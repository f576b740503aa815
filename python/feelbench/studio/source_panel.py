"""The files as text, for whatever has no form of its own."""

from __future__ import annotations

import re
from collections import defaultdict

from nicegui import ui
from nicegui.events import GenericEventArguments

from feelbench.studio import sources
from feelbench.studio.editor_copy import EditorCopy
from feelbench.studio.hub import Hub
from feelbench.studio.machine_source import format_of
from feelbench.studio.widgets import div
from feelbench.studio.workspace import files_in


class _Editor(ui.element, component="static/source.js"):
    """Emits `typed`, as `EditorCopy` describes."""


class SourcePanel:
    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self._workspace = hub.session.workspace
        self._files = [self._workspace.scenario]
        self._copies: defaultdict[str, EditorCopy] = defaultdict(EditorCopy)
        self._open = ""
        with div("source", "section"):
            with div("bar toolbar"):
                self._file = ui.toggle({0: ""}, value=0, on_change=self.show_edits)
                self._file.props("dense no-caps unelevated padding='2px 12px'")
            self._editor = _Editor().on("typed", self._typed)

    def show_edits(self) -> None:
        chosen = self._files[self._file.value or 0]
        try:
            files = [
                *reversed(sources.merged_files(self._workspace)),
                self._hub.session.source().file,
            ]
        except (ValueError, OSError):
            # The one that cannot be read must be there to mend.
            files = [*self._files, *files_in(self._workspace.texts)]
        writable = filter(self._workspace.may_write, dict.fromkeys(files))
        self._files = [file for file in writable if file in self._workspace.texts]
        index = self._files.index(chosen) if chosen in self._files else 0
        names = dict(enumerate(map(self._workspace.short, self._files)))
        if names != self._file.options:
            self._file.set_options(names, value=index)
        file = self._files[index]
        self._send_changes(file)
        if file != self._open:
            self._open = file
            self._editor.run_method("open", file)

    def _send_changes(self, file: str) -> None:
        is_new, copy = file not in self._copies, self._copies[file]
        text = re.sub(r"\r\n?", "\n", self._workspace.text(file).removeprefix("\ufeff"))
        if (changes := copy.follow(text)) or is_new:
            language = "XML" if format_of(file) == "scxml" else "JavaScript"
            self._editor.run_method("follow", file, language, copy.revision, copy.taken, changes)

    def _typed(self, event: GenericEventArguments) -> None:
        file, revision, number, changes = event.args
        if file not in self._copies or file not in self._workspace.texts:
            return
        self._send_changes(file)
        if self._copies[file].take(revision, number, changes):
            with self._hub.changing():
                old = self._workspace.text(file)
                text = self._copies[file].text.replace("\n", "\r\n" if "\r\n" in old else "\n")
                self._workspace.edit({file: "\ufeff" * old.startswith("\ufeff") + text}, file)
