"""Taking a file in, and keeping what the user has said about it."""

import gc
import hashlib
import weakref
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from functools import cached_property, reduce
from typing import Any
from uuid import uuid4

import pyarrow as pa
import streamlit as st

from shapdash.errors import InputError
from shapdash.tables.cells.spreadsheets import is_workbook, sheet_names
from shapdash.tables.decisions import Choice, combine
from shapdash.tables.table import BY_COLUMN
from shapdash.ui.jobs import forget

_ANY_SHEET = ("sheet", "encoding", "separator", "decimal")
_NAMING_COLUMNS = ("names", "weights", "result", "players", *BY_COLUMN)


@dataclass(eq=False)
class Upload:
    """Held in the tab's session and nowhere else."""

    name: str
    data: bytes = field(repr=False)
    made: list[tuple[Choice, str | None]] = field(default_factory=list)
    """Each choice, and the sheet that it was made on."""
    version: str = field(default_factory=lambda: uuid4().hex)
    """Part of every control's key, so that all start afresh from the choices."""
    sheet: str | None = None
    columns: Collection[str] = ()
    """As last read."""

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
        """Those in force. One about a sheet or a column that is not there waits for its return."""
        return [
            choice
            for choice, sheet in self.made
            if (sheet == self.sheet or next(iter(choice.options)) in _ANY_SHEET)
            and all(name in self.columns for name in _columns_named(choice))
        ]

    @property
    def options(self) -> dict[str, Any]:
        return _combined(self.choices)

    def choose(self, choice: Choice) -> None:
        """It takes the place of an earlier choice about the same thing."""
        for earlier in self.choices:
            if _combined([earlier, choice]) == _combined([choice]):
                self.undo(earlier)
        if combine({}, choice.options):
            self.made.append((choice, self.sheet))
        self.version = uuid4().hex

    def undo(self, choice: Choice) -> None:
        self.restore([made for made in self.made if made[0] is not choice])

    def restore(self, made: list[tuple[Choice, str | None]]) -> None:
        self.made, self.version = list(made), uuid4().hex


def _columns_named(choice: Choice) -> Iterator[str]:
    for value in filter(None, map(choice.options.get, _NAMING_COLUMNS)):
        yield from [value] if isinstance(value, str) else value


def _combined(choices: list[Choice]) -> dict[str, Any]:
    nothing: dict[str, Any] = {}
    return reduce(combine, (choice.options for choice in choices), nothing)


def weakly(method: Callable[[Choice], None]) -> Callable[[Choice], None]:
    """For a callback. Streamlit keeps those of replaced controls, and they must not keep a file."""
    reference = weakref.WeakMethod(method)

    def call(choice: Choice) -> None:
        if alive := reference():
            alive(choice)

    return call


def current(purpose: str) -> Upload | None:
    upload: Upload | None = st.session_state.get(f"{purpose}-upload")
    return upload


def keep(purpose: str, upload: Upload | None) -> None:
    st.session_state[f"{purpose}-upload"] = upload
    if upload is None:
        for step in ("cells", "names", "table"):
            forget(f"{purpose}-{step}")
    gc.collect()  # past runs of the page hold earlier tables in cycles, and no run collects them
    pa.default_memory_pool().release_unused()


def drop(purpose: str) -> None:
    """Forget the file, and empty its uploader."""
    keep(purpose, None)
    st.session_state[f"{purpose}-dropped"] = uuid4().hex


def cancel(purpose: str) -> None:
    """Back to how things were: the last choice is undone, or else the file is dropped."""
    if (upload := current(purpose)) and upload.choices:
        upload.undo(upload.choices[-1])
    else:
        drop(purpose)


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
