"""The files as text, for whatever has no form of its own."""

from __future__ import annotations

import re
from contextlib import suppress
from typing import Literal

from nicegui import ui

from feelbench.studio import sources
from feelbench.studio.hub import Hub
from feelbench.studio.machine_source import format_of
from feelbench.studio.widgets import div


class SourcePanel:
    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self._workspace = hub.session.workspace
        self._files = [self._workspace.scenario]
        self._editor: ui.codemirror | None = None
        self._shown = ""
        with div("source", "section") as self._panel, div("bar toolbar"):
            self._file = ui.toggle({0: ""}, value=0, on_change=self.show_edits)
            self._file.props("dense no-caps unelevated padding='2px 12px'")

    def show_edits(self) -> None:
        with suppress(ValueError, OSError):
            files = [
                *reversed(sources.merged_files(self._workspace)),
                self._hub.session.source().file,
            ]
            self._files = list(filter(self._workspace.may_write, dict.fromkeys(files)))
        self._files = [file for file in self._files if file in self._workspace.texts]
        names = dict(enumerate(map(self._workspace.short, self._files)))
        if names != self._file.options:
            self._file.set_options(names, value=0)
        file = self._files[self._file.value or 0]
        self._shown = re.sub(r"\r\n?", "\n", self._workspace.text(file).removeprefix("\ufeff"))
        # The editor is large, so it is fetched only once this tab has been opened.
        if self._editor is None:
            with self._panel:
                self._editor = ui.codemirror(
                    self._shown, on_change=self._typed, theme="githubLight"
                )
        # A needless update would undo whatever has been typed since.
        language: Literal["XML", "JavaScript"] = (
            "XML" if format_of(file) == "scxml" else "JavaScript"
        )
        if self._editor.language != language:
            self._editor.language = language
        self._editor.value = self._shown

    def _typed(self) -> None:
        if self._editor is None or self._editor.value == self._shown:
            return
        with self._hub.changing():
            file = self._files[self._file.value or 0]
            old = self._workspace.text(file)
            text = self._editor.value.replace("\n", "\r\n" if "\r\n" in old else "\n")
            self._workspace.edit({file: "\ufeff" * old.startswith("\ufeff") + text}, file)
