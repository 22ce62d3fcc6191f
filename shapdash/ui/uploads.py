"""Taking a file in, and showing what was read from it."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import pandas as pd
import streamlit as st

from shapdash.columns import Kind, column_kind
from shapdash.errors import InputError
from shapdash.reports.report import sheet
from shapdash.tables.read import is_workbook, load_table
from shapdash.tables.spreadsheets import sheet_names
from shapdash.tables.table import MEASUREMENTS, Keeping, ReadOptions, Table
from shapdash.ui import show
from shapdash.ui.jobs import compute, forget
from shapdash.ui.state import carry_over
from shapdash.ui.text import literal
from shapdash.words import count

_ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western European (Windows-1252)",
    "cp1250": "Central European (Windows-1250)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp1257": "Baltic (Windows-1257)",
    "mac-roman": "Mac Roman",
    "cp850": "DOS (850)",
    "cp932": "Japanese (Shift JIS)",
    "gb18030": "Chinese (GB 18030)",
    "big5": "Chinese (Big5)",
    "cp949": "Korean (949)",
}
_MARKS = {".": "Point: 1,234.5", ",": "Comma: 1.234,5"}
_PREVIEW_ROWS = 8
_PREVIEW_COLUMNS = 100


@dataclass(eq=False)
class Upload:
    """Held in the tab's session and nowhere else."""

    name: str
    data: bytes = field(repr=False)

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.data).hexdigest()

    @cached_property
    def sheets(self) -> list[str]:
        try:
            return sheet_names(self.data) if is_workbook(self.data) else []
        except InputError:
            return []  # reading the file gives the message


def current(purpose: str) -> Upload | None:
    upload: Upload | None = st.session_state.get(f"{purpose}-upload")
    return upload


def keep(purpose: str, upload: Upload | None) -> None:
    st.session_state[f"{purpose}-upload"] = upload
    if upload is None:
        forget(f"{purpose}-read")


def uploader(purpose: str, label: str, changed: Callable[[], None] = lambda: None) -> None:
    """The widget forgets its file on another page, so the bytes are copied as they arrive."""
    key = f"{purpose}-uploader"

    def arrive() -> None:
        file = st.session_state[key]
        keep(purpose, file and Upload(file.name, file.getvalue()))
        changed()

    st.file_uploader(
        label, key=key, on_change=arrive, help="CSV, TSV, text, Excel, ODS, Parquet or SPSS."
    )


@contextmanager
def importing(purpose: str) -> Iterator[None]:
    """Show why an import failed, and offer to drop it. The game on the page stays as it was."""
    try:
        yield
    except InputError as error:
        st.error(literal(f"{error} Nothing was imported: the page still shows the previous game."))
        st.button("Dismiss", on_click=keep, args=(purpose, None))


def read(
    purpose: str, upload: Upload, keeping: Keeping = MEASUREMENTS
) -> tuple[Table, ReadOptions]:
    """Draw the overrides, read the file with them, and show the outcome. Raises `InputError`."""
    with st.expander("What was read from your file", icon=":material/description:"):
        options = _overrides(f"{purpose}-{upload.digest[:16]}", upload)
        below = st.container()

    def work(_: object) -> tuple[Table, dict[str, Kind]]:
        table = load_table(upload.data, options, keeping)
        return table, {name: column_kind(column) for name, column in table.frame.items()}

    table, kinds = compute(f"{purpose}-read", (upload.digest, options), work, "Reading the file…")
    with below:
        _preview(purpose, table, kinds)
    return table, options


def _overrides(key: str, upload: Upload) -> ReadOptions:
    shared: dict[str, Any] = {"placeholder": "Automatic", "persist_state": "session"}
    for name in ("sheet", "header", "encoding", "decimal"):
        carry_over(f"{key}-{name}")
    with st.grid(4, min_column_width=150):
        chosen = (
            st.selectbox("Sheet", upload.sheets, None, key=f"{key}-sheet", **shared)
            if upload.sheets
            else None
        )
        row = st.number_input(
            "Header row",
            0,
            value=None,
            key=f"{key}-header",
            help="The row with the column names; 0 if there is none.",
            **shared,
        )
        encoding = st.selectbox(
            "Encoding",
            _ENCODINGS,
            None,
            _ENCODINGS.__getitem__,
            f"{key}-encoding",
            disabled=bool(upload.sheets),
            **shared,
        )
        decimal = st.selectbox(
            "Decimal mark", _MARKS, None, _MARKS.__getitem__, f"{key}-decimal", **shared
        )
    return ReadOptions(chosen, row, encoding, decimal)


def _preview(purpose: str, table: Table, kinds: dict[str, Kind]) -> None:
    frame = table.frame
    show.caption(
        f"{table.description}: {count(len(frame), 'row')}, {count(len(frame.columns), 'column')}."
    )
    rows, columns = st.columns([2, 1])
    rows.dataframe(
        frame.iloc[:_PREVIEW_ROWS, :_PREVIEW_COLUMNS],
        hide_index=True,
        placeholder="",
        alt="The first rows",
    )
    columns.dataframe(
        sheet("Column types", "Column", pd.DataFrame({"Read as": kinds})).frame,
        hide_index=True,
        height=show.grid_height(min(len(kinds), _PREVIEW_ROWS)),
        key=f"{purpose}-types",
        alt="Column types",
    )
    show.notes(table.notes)
