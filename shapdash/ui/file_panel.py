"""Reading an upload, and showing what was read with the means to correct it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from shapdash.errors import InputError
from shapdash.notes import Note
from shapdash.tables.cells import separators
from shapdash.tables.file_table import Content, FileTable, ReadOptions
from shapdash.tables.numerals import MARK_NAMES
from shapdash.tables.questions import Question
from shapdash.tables.read import columns_of, table_from_parts
from shapdash.tables.stack.matching import Unrelated
from shapdash.tables.stack.parts import Parts, cells_key, read_parts
from shapdash.ui import file_list, guesses, overrides, show, uploads
from shapdash.ui.draft import Draft
from shapdash.ui.jobs import compute
from shapdash.ui.text import literal
from shapdash.ui.uploads import Upload
from shapdash.words import count

_PREVIEW_ROWS = 50
_PREVIEW_COLUMNS = 100
_MOST_FOLDED = 40


class Places(NamedTuple):
    """The containers at the top of the answer's column, in their order on the page."""

    file: DeltaGenerator
    finding: DeltaGenerator
    remedies: DeltaGenerator
    guesses: DeltaGenerator

    @classmethod
    def within(cls, answer: DeltaGenerator) -> "Places":
        """Reserve the containers, so that they can be filled in any order."""
        return cls(*(answer.container() for _ in cls._fields))


class FilePanel:
    """The sheet and the user's choices in view, and every other override folded away."""

    def __init__(
        self, draft: Draft[Any], upload: Upload, places: Places, *, edits_columns: bool = True
    ) -> None:
        """Reserve its places. `edits_columns` is off on a page with its own view of them."""
        self._edits_columns = edits_columns
        self.purpose = draft.slot
        self.upload = upload
        self.places = places
        self._draft = draft
        self._parts: Parts | None = None
        self.table: FileTable | None = None
        self.choose = uploads.weakly(upload.choose)
        with places.file, st.container(gap="xsmall"):
            self._top = st.container()
            self.folded = st.expander("What was read from your file", icon=":material/description:")
            self._choices = st.container()

    def read(self, content: Content) -> FileTable:
        """Read the file, and draw the controls that correct the reading even if it fails."""
        try:
            with self.places.finding:
                self.table = self._load(content)
        except InputError as error:
            if isinstance(error, Unrelated) and self.upload.is_stacked_unasked:
                self._draft.keep_last_file()
                st.rerun()
            self._draw(None)
            raise
        self._draw(self.table)
        return self.table

    def _load(self, content: Content) -> FileTable:
        upload = self.upload
        try:
            parts = self._load_parts(content)
        except InputError as error:
            if isinstance(error, Question) or error.is_interruption or not upload.end_trial(()):
                raise
            parts = self._load_parts(content)
        if upload.end_trial(upload.columns):
            parts = self._load_parts(content)
        # Which choices are in force depends on the sheets and the columns that were just read.
        options = ReadOptions.among(upload.options)
        name = upload.name
        return compute(
            f"{self.purpose}-table",
            (parts, options, name),
            lambda progress: replace(
                table_from_parts(parts, options, content, progress), name=name
            ),
            "Working out its rows and columns…",
            self._draft.cancel,
        )

    def _load_parts(self, content: Content) -> Parts:
        """Read the cells, and tell the upload which sheets and columns it has."""
        upload = self.upload
        files, options = upload.files, ReadOptions.among(upload.options)
        names = [file.name for file in files] if len(files) > 1 else []
        parts = compute(
            f"{self.purpose}-cells",
            (upload.digest, names, cells_key(files, options)),
            lambda progress: read_parts(files, options, content, progress),
            "Reading the file…",
            self._draft.cancel,
        )
        self._parts = parts
        upload.sheets_read = parts.sheets or None
        rows = ReadOptions.among(upload.options).about_rows()
        upload.columns = compute(
            f"{self.purpose}-names",
            (parts, rows),
            lambda _: columns_of(parts, rows, content),
            "Reading…",
        )
        return parts

    def _draw(self, table: FileTable | None) -> None:
        upload = self.upload
        grids = [part.grid for part in self._parts.members] if self._parts else []
        with self._choices:  # only the read tells which choices are in force
            guesses.undo_buttons(upload)
        with self._top:
            file_list.draw(self._draft, upload)
            if len(upload.sheets) > 1:
                overrides.sheet_picker(upload, self._parts.sheets if self._parts else ())
        with self.folded:
            if table:
                show.caption(_summary(table, is_stacked=len(grids) > 1))
                preview(table, 5)
            # Each part of a stack has a layout of its own.
            overrides.file_controls(upload, table.layout if table and len(grids) == 1 else None)
            if table and any(grid.hidden for grid in grids):
                overrides.hidden_rows(upload, _has_hidden_rows(table, self._parts))
            if table and self._edits_columns:
                overrides.column_editor(upload, table.layout)

    def show(self, notes: Sequence[Note], matters: Callable[[Note], bool] | None = None) -> None:
        """Draw the notes that could change the answer by the finding, and fold the rest away."""
        matters = matters or (lambda note: note.matters)
        key = f"{self.purpose}-{self.upload.version}"
        weighty = [note for note in notes if matters(note)]
        with self.places.guesses:
            guesses.beside_finding(weighty, self.choose, key)
        harmless = [note for note in notes if not matters(note)]
        with self.folded, st.container(gap="xsmall"):
            guesses.listed(harmless[:_MOST_FOLDED], self.choose, f"{key}-folded")
            rest = harmless[_MOST_FOLDED:]
            if rest:
                st.caption("\n\n".join(literal(note) for note in rest))

    def ask(self, question: Question) -> None:
        """Put the reader's question where the finding would be."""
        with self.places.finding:
            guesses.ask(question, self.choose, self.purpose)


def _has_hidden_rows(table: FileTable, parts: Parts | None) -> bool:
    """Tell whether any row that a sheet hides is in the table."""
    members = parts.members if parts else []
    hidden = [row + part.place.rows_above for part in members for row in part.grid.hidden]
    return bool(np.isin(hidden, table.rows).any())


def _summary(table: FileTable, *, is_stacked: bool) -> str:
    layout = table.layout
    parts = [table.grid.format]
    if layout.encoding:
        parts[0] += f" in {layout.encoding.upper()}"
    if layout.separator in separators.NAMES:
        parts.append(f"separated by {separators.NAMES[layout.separator]}")
    parts.append("stacked" if is_stacked else MARK_NAMES[layout.decimal])
    size = f"{count(len(table.frame), 'row')}, {count(len(table.columns), 'column')}"
    return f"{', '.join(parts)}: {size}."


def preview(table: FileTable, rows_in_view: int) -> None:
    """Draw the table's first rows, numbered as they are in the file."""
    top = table.frame.iloc[:_PREVIEW_ROWS, :_PREVIEW_COLUMNS]
    top = top.set_axis(table.rows[:_PREVIEW_ROWS]).rename_axis("Row")
    top.attrs = {}
    st.dataframe(
        top,
        height=show.grid_height(min(len(top), rows_in_view)),
        placeholder="",
        alt="The first rows",
    )
