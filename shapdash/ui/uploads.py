"""Taking a file in, and keeping what the user has said about it."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, reduce
from typing import Any
from uuid import uuid4

import streamlit as st

from shapdash.errors import InputError
from shapdash.tables.cells.spreadsheets import is_workbook, sheet_names
from shapdash.tables.decisions import Choice, Options, combine
from shapdash.ui.jobs import forget

_STRUCTURE = ("sheet", "separator", "encoding", "header_row")
_ABOUT_ROWS = ("header_row", "label_row", "skip_rows", "keep_rows")


@dataclass(eq=False)
class Upload:
    """Held in the tab's session and nowhere else."""

    name: str
    data: bytes = field(repr=False)
    made: list[tuple[Choice, Options]] = field(default_factory=list)
    """Each choice, and the sheet or header under which its rows and columns were named."""
    version: str = field(default_factory=lambda: uuid4().hex)
    """Part of every control's key, so that all start afresh from the choices."""
    guessed_sheet: str | None = None

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.data).hexdigest()

    @cached_property
    def sheets(self) -> list[str]:
        try:
            return sheet_names(self.data) if is_workbook(self.data) else []
        except InputError:
            return []  # reading the file gives the message

    @property
    def choices(self) -> list[Choice]:
        """Those in force. Choices about another sheet's columns wait until it is chosen again."""
        active: list[Choice] = []
        for _ in range(3):  # the sheet settles which header applies, and that which columns
            now = _combined(active)
            active = [c for c, under in self.made if all(now.get(k) == under[k] for k in under)]
        return active

    @property
    def options(self) -> dict[str, Any]:
        return _combined(self.choices)

    def choose(self, choice: Choice) -> None:
        """It takes the place of an earlier choice about the same thing."""
        if choice.options == {"sheet": self.guessed_sheet}:
            choice = Choice(choice.label, {"sheet": None})
        now, name = self.options, next(iter(choice.options))
        depends = ["sheet"] if name in _ABOUT_ROWS else [] if name in _STRUCTURE else _STRUCTURE
        for earlier in self.choices:
            if _combined([earlier, choice]) == _combined([choice]):
                self.undo(earlier)
        if combine({}, choice.options):
            self.made.append((choice, {key: now.get(key) for key in depends}))
        self.version = uuid4().hex

    def undo(self, choice: Choice) -> None:
        self.made = [made for made in self.made if made[0] is not choice]
        self.version = uuid4().hex


def _combined(choices: list[Choice]) -> dict[str, Any]:
    nothing: dict[str, Any] = {}
    return reduce(combine, (choice.options for choice in choices), nothing)


def current(purpose: str) -> Upload | None:
    upload: Upload | None = st.session_state.get(f"{purpose}-upload")
    return upload


def keep(purpose: str, upload: Upload | None) -> None:
    st.session_state[f"{purpose}-upload"] = upload
    if upload is None:
        forget(f"{purpose}-cells")
        forget(f"{purpose}-table")


def drop(purpose: str) -> None:
    """Forget the file, and empty its uploader."""
    keep(purpose, None)
    st.session_state[f"{purpose}-dropped"] = uuid4().hex


def uploader(purpose: str, label: str, changed: Callable[[], None] = lambda: None) -> None:
    """The widget forgets its file on another page, so the bytes are copied as they arrive."""
    key = f"{purpose}-uploader{st.session_state.get(f'{purpose}-dropped', '')}"

    def arrive() -> None:
        file = st.session_state[key]
        keep(purpose, file and Upload(file.name, file.getvalue()))
        changed()

    st.file_uploader(
        label, key=key, on_change=arrive, help="CSV, TSV, text, Excel, ODS, Parquet or SPSS."
    )
