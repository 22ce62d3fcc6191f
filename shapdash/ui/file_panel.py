"""Reading an upload, and showing what was read with the means to correct it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from shapdash.errors import InputError
from shapdash.notes import Note
from shapdash.tables.cells import separators
from shapdash.tables.cells.source import read_cells
from shapdash.tables.file_table import Content, FileTable, ReadOptions
from shapdash.tables.guess.columns import column_names
from shapdash.tables.numerals import MARK_NAMES
from shapdash.tables.questions import Question
from shapdash.tables.read import table_from_grid
from shapdash.ui import guesses, overrides, show, uploads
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
        self._cancel = draft.cancel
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
        except InputError:
            self._draw(None)
            raise
        self._draw(self.table)
        return self.table

    def _load(self, content: Content) -> FileTable:
        upload = self.upload
        options = ReadOptions.among(upload.options)
        grid = compute(
            f"{self.purpose}-cells",
            (upload.digest, options.sheet, options.encoding, options.separator),
            lambda progress: read_cells(upload.data, options, content, progress),
            "Reading the file…",
            self._cancel,
        )
        upload.sheet = grid.sheet
        rows = options.about_rows()
        upload.columns = compute(
            f"{self.purpose}-names", (grid, rows), lambda _: column_names(grid, rows), "Reading…"
        )
        # Which choices are in force depends on the sheet and the columns that were just read.
        options = ReadOptions.among(upload.options)
        name = upload.name
        return compute(
            f"{self.purpose}-table",
            (grid, options, name),
            lambda progress: replace(table_from_grid(grid, options, content, progress), name=name),
            "Working out its rows and columns…",
            self._cancel,
        )

    def _draw(self, table: FileTable | None) -> None:
        upload = self.upload
        with self._choices:  # only the read tells which choices are in force
            guesses.undo_buttons(upload)
        if len(upload.sheets) > 1:
            with self._top:
                sheet = table.layout.sheet if table else upload.options.get("sheet")
                titles = {name: name for name in upload.sheets}
                overrides.select(upload, "Sheet", "sheet", titles, sheet, width=260)
        with self.folded:
            if table:
                show.caption(_summary(table))
                preview(table, 5)
            overrides.file_controls(upload, table.layout if table else None)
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


def _summary(table: FileTable) -> str:
    layout = table.layout
    parts = [table.grid.format]
    if layout.encoding:
        parts[0] += f" in {layout.encoding.upper()}"
    if layout.separator in separators.NAMES:
        parts.append(f"separated by {separators.NAMES[layout.separator]}")
    parts.append(MARK_NAMES[layout.decimal])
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
