"""Undo and Redo, for every change to a game: an edit, an import, a correction or an example."""

from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from shapdash.reports.code import Origin
from shapdash.ui import uploads
from shapdash.ui.state import Draft
from shapdash.ui.uploads import Upload

_MOST_STEPS = 100
_MOST_FILES = 3


@dataclass(frozen=True)
class _Step:
    setup: Any
    example: str | None
    origin: Origin
    memory: dict[Any, Any]
    imported: object
    upload: Upload | None
    choices: list[Any]

    @property
    def identity(self) -> tuple[object, ...]:
        return self.setup.identity, self.upload, self.choices


@dataclass
class _History:
    steps: list[_Step] = field(default_factory=list)
    position: int = -1
    has_moved: bool = False

    def record(self, step: _Step) -> None:
        if self.has_moved or (self.steps and step.identity == self.steps[self.position].identity):
            self.steps[self.position], self.has_moved = step, False
            return
        steps = [*self.steps[: self.position + 1], step][-_MOST_STEPS:]
        while len({step.upload for step in steps} - {None}) > _MOST_FILES:  # each holds its bytes
            del steps[0]
        self.steps, self.position = steps, len(steps) - 1

    def move(self, draft: Draft[Any], by: int) -> None:
        self.position = min(max(self.position + by, 0), len(self.steps) - 1)
        step, self.has_moved = self.steps[self.position], True
        draft.load(step.setup, step.example, step.origin)
        draft.memory.update(step.memory)
        draft.imported = step.imported
        if uploads.current(draft.name) is not step.upload:
            uploads.drop(draft.name)
            uploads.keep(draft.name, step.upload)
        if step.upload:
            step.upload.restore(step.choices)


def undo_and_redo(draft: Draft[Any]) -> None:
    """Call this after the inputs are drawn: it records the game as they left it."""
    history: _History = st.session_state.setdefault(f"{draft.name}-history", _History())
    upload = uploads.current(draft.name)
    choices = list(upload.made) if upload else []
    history.record(
        _Step(
            draft.latest,
            draft.example,
            draft.origin,
            dict(draft.memory),
            draft.imported,
            upload,
            choices,
        )
    )
    for label, by in (("Undo", -1), ("Redo", 1)):
        st.button(
            label,
            f"{draft.name}-{label}",
            on_click=history.move,
            args=(draft, by),
            type="tertiary",
            icon=f":material/{label.lower()}:",
            disabled=not 0 <= history.position + by < len(history.steps),
        )
