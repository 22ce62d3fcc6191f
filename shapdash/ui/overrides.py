"""A control for each of the reader's decisions. A change becomes one of the upload's choices."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import pandas as pd
import streamlit as st

from shapdash import limits
from shapdash.columns import KINDS
from shapdash.notes import Choice
from shapdash.tables.cells import separators
from shapdash.tables.layout import Layout
from shapdash.tables.questions import skip_rows
from shapdash.ui import show
from shapdash.ui.session import widget_value
from shapdash.ui.uploads import Upload, weakly
from shapdash.words import listing, row_listing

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
_SEPARATORS = {mark: name.capitalize() for mark, name in separators.NAMES.items()}
_BELOW = {"data": "Data", "header": "More of the header", "labels": "Questions or units"}
_ROWS = re.compile(r"(\d{1,8})(?:\s*[-–]\s*(\d{1,8}))?")
_RESETS = {"result": {"scoring": None}}
_COLUMNS_IN_VIEW = 6
_HEADINGS = {
    "read_as": "Read as",
    "labels": "Label",
    "missing_words": "Missing if",
    "merge_spellings": "Merge spellings",
    "fill_down": "Fill down",
}


def _on_change(
    upload: Upload, name: str, start: object, choice: Callable[[Any], Choice | None]
) -> dict[str, Any]:
    """Give a control's key, and a callback that makes its new value a choice about the file."""
    key = f"{upload.version}-{name}"
    choose = weakly(upload.choose)

    def changed() -> None:
        value = widget_value(key, start)
        # Streamlit also calls back a control that is only being replaced.
        if value == start:
            return
        chosen = choice(value)
        if chosen:
            choose(chosen)

    return {"key": key, "on_change": changed}


def select(
    upload: Upload, label: str, option: str, titles: Mapping[Any, str], value: Any, **more: Any
) -> None:
    """Draw a picker for one of the file's options, with `value` as what is in use."""

    def choice(chosen: Any) -> Choice:
        written = list(chosen) if isinstance(chosen, tuple) else chosen
        return Choice(
            f"{label}: {titles.get(chosen)}", {option: written, **_RESETS.get(option, {})}
        )

    index = list(titles).index(value) if value in titles else None
    st.selectbox(
        label,
        titles,
        index,
        titles.__getitem__,
        **_on_change(upload, option, None if index is None else value, choice),
        **more,
    )


def select_columns(
    upload: Upload,
    label: str,
    option: str,
    names: Sequence[str],
    value: Sequence[str],
    *,
    may_be_empty: bool = False,
    **more: Any,
) -> None:
    """Draw a picker for an option that names several of the file's columns."""

    def choice(chosen: list[str]) -> Choice | None:
        if not chosen and not may_be_empty:
            return None  # an emptied picker waits for the next column
        return Choice(f"{label}: {listing(chosen)}", {option: chosen})

    shown = [name for name in value if name in names]
    st.multiselect(
        label, names, shown, **_on_change(upload, f"{option}-all", shown, choice), **more
    )


def sheet_picker(upload: Upload, in_use: Sequence[str]) -> None:
    """Draw the picker of a workbook's sheets. Several are stacked."""

    def choice(chosen: list[str]) -> Choice | None:
        if not chosen:
            return None  # an emptied picker waits for the next sheet
        names = [name for name in upload.sheets if name in chosen]
        return Choice(f"Sheet: {listing(names)}", {"sheet": names if names[1:] else names[0]})

    shown = [name for name in in_use if name in upload.sheets]
    st.multiselect(
        "Sheets",
        upload.sheets,
        shown,
        placeholder="Choose a sheet",
        help="Several sheets are stacked into one table, with a column for their names.",
        **_on_change(upload, "sheet", shown, choice),
    )


def hidden_rows(upload: Upload, are_read: bool) -> None:
    """Draw the switch for the rows that a sheet hides."""

    def choice(read: bool) -> Choice:
        return Choice(f"Hidden rows: {'read' if read else 'left out'}", {"hidden_rows": read})

    st.toggle(
        "Read the hidden rows too",
        are_read,
        help="Those that a filter, or someone, has hidden in the sheet.",
        **_on_change(upload, "hidden", are_read, choice),
    )


def file_controls(upload: Upload, layout: Layout | None) -> None:
    """Draw the controls for the header, the rows left out and the file's dialect.

    Without a layout, the file could not be read, and these are the way to put that right; or
    several are stacked, and these hold for each.
    """
    options = upload.options
    header = _header_row(options.get("header_row"), layout)
    with st.grid(3, min_column_width=170):
        st.number_input(
            "Header row",
            0,
            limits.CELLS,
            header,
            help="The row with the column names; 0 if there is none.",
            placeholder="Automatic",
            **_on_change(
                upload,
                "header",
                header,
                lambda row: Choice(f"Header row: {row}", {"header_row": row, "label_row": None}),
            ),
        )
        if header and layout:
            _row_below(upload, header, layout)
        st.text_input(
            "Leave out more rows",
            placeholder="Such as 2, 15-18",
            **_on_change(upload, "rows", "", _rows_choice),
        )
        automatic: dict[str, Any] = {"placeholder": "Automatic"}
        decimal = layout.decimal if layout else options.get("decimal")
        select(upload, "Decimal mark", "decimal", _MARKS, decimal, **automatic)
        if not upload.sheets:
            separator = layout.separator if layout else options.get("separator")
            select(upload, "Separator", "separator", _SEPARATORS, separator, **automatic)
            encoding = layout.encoding if layout else options.get("encoding")
            select(upload, "Encoding", "encoding", _ENCODINGS, encoding, **automatic)


def _header_row(stated: int | list[int] | None, layout: Layout | None) -> int | None:
    """Give the header's first row as stated, or else as found. 0 means that there is none."""
    if isinstance(stated, list):
        return stated[0]
    if stated is not None:
        return stated
    if layout is None:
        return None
    return layout.header_rows[0] if layout.header_rows else 0


def _row_below(upload: Upload, header: int, layout: Layout) -> None:
    def choice(role: str) -> Choice:
        rows = [header, header + 1] if role == "header" else header
        label_row = header + 1 if role == "labels" else 0
        return Choice(
            f"Row {header + 1}: {_BELOW[role]}", {"header_row": rows, "label_row": label_row}
        )

    if len(layout.header_rows) > 1:
        role = "header"
    elif layout.label_row:
        role = "labels"
    else:
        role = "data"
    st.selectbox(
        "The row below it holds",
        _BELOW,
        list(_BELOW).index(role),
        _BELOW.__getitem__,
        **_on_change(upload, "below", role, choice),
    )


def _rows_choice(text: str) -> Choice | None:
    named: set[int] = set()
    for first, last in _ROWS.findall(text):
        start = int(first)
        end = min(int(last or first), start + limits.LOG_ROWS)
        named.update(range(max(start, 1), end + 1))
    rows = sorted(named)
    if not rows:
        if text:
            st.toast("Give row numbers as the preview shows them, such as 2, 15-18.")
        return None
    return skip_rows(f"Leave out {row_listing(rows)}", *rows)


def _cell_choice(name: str, option: str, value: Any) -> Choice:
    """Turn an edit of one cell of the column editor into a choice."""
    if option == "merge_spellings":
        said = "Merge spellings" if value else "Keep spellings apart"
    elif option == "fill_down":
        said = "Fill down" if value else "Leave empty cells"
    elif value in (None, ""):
        said = f"{_HEADINGS[option]} nothing"
    else:
        said = f"{_HEADINGS[option]} {value}"
    if option == "missing_words":
        value = [word.strip() for word in re.split("[;,]", value or "") if word.strip()]
    return Choice(f"{name}: {said}", {option: {name: "" if value is None else value}})


def _column_readings(upload: Upload, layout: Layout) -> pd.DataFrame:
    columns = layout.columns
    merging = upload.options.get("merge_spellings", {})
    kept_apart = {name for name, merges in merging.items() if not merges}
    return pd.DataFrame(
        {
            "name": [column.name for column in columns],
            "read_as": [column.description.kind for column in columns],
            "labels": [column.description.label for column in columns],
            "missing_words": ["; ".join(column.conversion.missing_words) for column in columns],
            "merge_spellings": [
                not column.conversion.marks and column.name not in kept_apart for column in columns
            ],
            "fill_down": [column.position in layout.fill_down.positions for column in columns],
        }
    )


def column_editor(upload: Upload, layout: Layout) -> None:
    """Draw a grid with a row for each column, in which its reading can be changed."""
    columns = layout.columns
    key = f"{upload.version}-columns"
    choose = weakly(upload.choose)

    def edited() -> None:
        for row, cells in widget_value(key)["edited_rows"].items():
            name = columns[int(row)].name
            for option, value in cells.items():
                choose(_cell_choice(name, option, value))

    config = st.column_config
    st.data_editor(
        _column_readings(upload, layout),
        column_config={
            "name": config.TextColumn("Column", disabled=True, width=190),
            "read_as": config.SelectboxColumn(_HEADINGS["read_as"], options=KINDS, required=True),
            "labels": config.TextColumn(_HEADINGS["labels"], width=130),
            "missing_words": config.TextColumn(
                _HEADINGS["missing_words"],
                help="Such as NA; 99. Among numbers, every word is missing anyway.",
            ),
            "merge_spellings": config.CheckboxColumn(
                _HEADINGS["merge_spellings"], help="Whether North and NORTH are one value."
            ),
            "fill_down": config.CheckboxColumn(
                _HEADINGS["fill_down"], help="Whether an empty cell takes the value above it."
            ),
        },
        hide_index=True,
        height=show.grid_height(min(len(columns), _COLUMNS_IN_VIEW)),
        key=key,
        on_change=edited,
        alt="How each column is read",
    )
