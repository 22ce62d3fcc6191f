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
    key, choose = f"{upload.version}-{name}", weakly(upload.choose)

    def changed() -> None:
        # Streamlit also calls back a control that is only being replaced.
        if (value := widget_value(key, start)) != start and (chosen := choice(value)):
            choose(chosen)

    return {"key": key, "on_change": changed}


def select(
    upload: Upload, label: str, option: str, titles: Mapping[Any, str], value: Any, **more: Any
) -> None:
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
    def choice(chosen: list[str]) -> Choice | None:
        """Otherwise an emptied picker waits for the next column."""
        is_choice = chosen or may_be_empty
        return Choice(f"{label}: {listing(chosen)}", {option: chosen}) if is_choice else None

    shown = [name for name in value if name in names]
    st.multiselect(
        label, names, shown, **_on_change(upload, f"{option}-all", shown, choice), **more
    )


def file_controls(upload: Upload, layout: Layout | None) -> None:
    """Without a layout, the file could not be read, and these are the way to put that right."""
    options = upload.options
    stated = options.get("header_row")
    found = (layout.header_rows or (0,)) if layout else (None,)
    header = found[0] if stated is None else stated[0] if isinstance(stated, list) else stated
    with st.grid(3, min_column_width=170):
        st.number_input(
            "Header row",
            0,
            limits.CELLS,
            header,
            help="The row with the column names; 0 if there is none.",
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


def _row_below(upload: Upload, header: int, layout: Layout) -> None:
    def choice(role: str) -> Choice:
        rows = [header, header + 1] if role == "header" else header
        label_row = header + 1 if role == "labels" else 0
        return Choice(
            f"Row {header + 1}: {_BELOW[role]}", {"header_row": rows, "label_row": label_row}
        )

    role = "header" if len(layout.header_rows) > 1 else "labels" if layout.label_row else "data"
    st.selectbox(
        "The row below it holds",
        _BELOW,
        list(_BELOW).index(role),
        _BELOW.__getitem__,
        **_on_change(upload, "below", role, choice),
    )


def _rows_choice(text: str) -> Choice | None:
    spans = [(int(first), int(last or first)) for first, last in _ROWS.findall(text)]
    rows = sorted({r for a, b in spans for r in range(max(a, 1), min(b, a + limits.LOG_ROWS) + 1)})
    if not rows:
        if text:
            st.toast("Give row numbers as the preview shows them, such as 2, 15-18.")
        return None
    return skip_rows(f"Leave out {row_listing(rows)}", *rows)


def column_editor(upload: Upload, layout: Layout) -> None:
    columns, key = layout.columns, f"{upload.version}-columns"
    apart = {n for n, merge in upload.options.get("merge_spellings", {}).items() if not merge}
    choose = weakly(upload.choose)

    def edited() -> None:
        for row, cells in widget_value(key)["edited_rows"].items():
            name = columns[int(row)].name
            for option, value in cells.items():
                said = f"{_HEADINGS[option]} {value if value not in (None, '') else 'nothing'}"
                if option == "missing_words":
                    value = [word.strip() for word in re.split("[;,]", value or "") if word.strip()]
                elif option == "merge_spellings":
                    said = "Merge spellings" if value else "Keep spellings apart"
                elif option == "fill_down":
                    said = "Fill down" if value else "Leave empty cells"
                choose(Choice(f"{name}: {said}", {option: {name: "" if value is None else value}}))

    config = st.column_config
    st.data_editor(
        pd.DataFrame(
            {
                "name": [column.name for column in columns],
                "read_as": [column.description.kind for column in columns],
                "labels": [column.description.label for column in columns],
                "missing_words": ["; ".join(column.conversion.missing_words) for column in columns],
                "merge_spellings": [
                    not c.conversion.marks and c.name not in apart for c in columns
                ],
                "fill_down": [c.position in layout.fill_down.positions for c in columns],
            }
        ),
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
