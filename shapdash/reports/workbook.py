"""A report as an Excel workbook: real numbers, their formats, and a native chart."""

import io
import math
import re

import pandas as pd
from xlsxwriter import Workbook
from xlsxwriter.worksheet import Worksheet

from shapdash.charts.style import PALETTE
from shapdash.display import displayed, writable
from shapdash.reports.blocks import Format, Sheet, Text
from shapdash.reports.cell_text import cell_text, fits_a_format
from shapdash.reports.report import Report
from shapdash.reports.rows import as_exported
from shapdash.words import name_key, shortened

_MOST_BARS = 25
_MOST_ROWS = 2**20 - 2
"""Of a sheet in Excel, less the header and a last line that says what is left off."""
_LONGEST_TAB = 31
"""In units of UTF-16."""
_TALLEST_ROW = 409
_NOTE = "Note"
_LEFT_TO_RIGHT = {"reading_order": 1}
"""Or a sentence that starts with a right-to-left name would run that way as a whole."""


def to_workbook(report: Report, *, include_rows: bool = False) -> bytes:
    """Write a summary with charts, and a tab for each table, as an .xlsx file.

    Text is only ever written with `write_string`, so it cannot become a formula or a link.
    """
    report = as_exported(report, include_rows=include_rows)
    out = io.BytesIO()
    with Workbook(out, {"in_memory": True}) as book:
        summary = book.add_worksheet("Summary")
        blocks = [(title, block) for title, blocks in report.contents() for block in blocks]
        remarks = [(title, block.words) for title, block in blocks if isinstance(block, Text)]
        row = _write_summary(book, summary, report, remarks)
        for sheet in (block for _, block in blocks if isinstance(block, Sheet)):
            tab = book.add_worksheet(_tab_name(book, sheet.title))
            _write_sheet(book, tab, sheet)
            if sheet.charted:
                summary.insert_chart(row, 0, _bar_chart(book, tab.name, sheet))
                row += 30
        if report.last_notes:
            rows = Sheet("Notes on single rows", pd.DataFrame({_NOTE: report.last_notes}))
            _write_sheet(book, book.add_worksheet(_tab_name(book, rows.title)), rows)
    return out.getvalue()


def _write_summary(
    book: Workbook, tab: Worksheet, report: Report, remarks: list[tuple[str, str]]
) -> int:
    """Fill the first tab, and return the row at which charts can begin."""
    heading = book.add_format({"bold": True, "valign": "top"})
    prose = book.add_format(
        {"text_wrap": True, "valign": "top", "num_format": "@", **_LEFT_TO_RIGHT}
    )
    tab.hide_gridlines(2)
    tab.set_column(0, 0, 20)
    tab.set_column(1, 1, 100)
    tab.fit_to_pages(1, 0)
    title = book.add_format({"bold": True, "font_size": 16, **_LEFT_TO_RIGHT})
    tab.write_string(0, 0, cell_text(report.title, is_name=False), title)
    lines = [
        ("Finding", report.summary),
        *report.settings.items(),
        *((title, " ".join(words.split())) for title, words in remarks),
        ("Method", report.method),
        *(("Note", note) for note in report.first_notes),
    ]
    for row, (name, text) in enumerate(lines, 2):
        tab.write_string(row, 0, cell_text(name), heading)
        tab.write_string(row, 1, cell_text(text, is_name=False), prose)
        tab.set_row(row, min(15 * (1 + len(text) // 105), _TALLEST_ROW))
    return len(lines) + 3


def _tab_name(book: Workbook, title: str) -> str:
    """Make a name that Excel takes, and that it tells from the others whatever their case."""
    words = " ".join(re.sub(r"[\[\]:*?/\\']", " ", writable(title)).split())
    stem = words.encode("utf-16-le")[: 2 * (_LONGEST_TAB - 4)].decode("utf-16-le", "ignore")
    stem = stem.strip() or "Table"
    taken = {"history", *(name_key(tab.name) for tab in book.worksheets())}  # Excel keeps that one
    names = (stem if copy == 1 else f"{stem} {copy}" for copy in range(1, len(taken) + 2))
    return next(name for name in names if name_key(name) not in taken)


def _number_format(shown: Format) -> str:
    if shown.is_code:
        return "0"
    if shown.decimals is None:
        return "General"
    prefix = f'"{shown.prefix}"' if shown.prefix and fits_a_format(shown.prefix) else ""
    digits = f"#,##0.{'0' * shown.decimals}".rstrip(".")
    return f"{prefix}{digits}{'%' if shown.percent else ''}"


def _write_sheet(book: Workbook, tab: Worksheet, sheet: Sheet) -> None:
    tab.freeze_panes(1, 1)
    tab.set_landscape()
    tab.fit_to_pages(1 + len(sheet.frame.columns) // 12, 0)
    for place, (name, column) in enumerate(sheet.frame.items()):
        _write_column(book, tab, place, column, sheet.format_of(name))
    cut = len(sheet.frame) - _MOST_ROWS
    if cut > 0:
        tab.write_string(_MOST_ROWS + 1, 0, f"{cut:,} more rows do not fit. The CSV has them all.")


def _write_column(
    book: Workbook, tab: Worksheet, place: int, column: pd.Series, shown: Format | None
) -> None:
    """Write a header and its cells. A column with no format holds text."""
    heading = {"bold": True, "bottom": 1, "num_format": "@", "align": "right" if shown else "left"}
    tab.write_string(
        0, place, cell_text(column.name, is_name=False), book.add_format(heading | _LEFT_TO_RIGHT)
    )
    longest = 12 if shown else max(map(len, map(str, column[:500])), default=0)
    tab.set_column(place, place, min(90, max(len(column.name), longest) + 2))
    style = book.add_format(
        {
            "num_format": _number_format(shown) if shown else "@",
            "text_wrap": longest > 88,
            "valign": "top",
            **_LEFT_TO_RIGHT,
        }
    )
    is_name = place == 0 and column.name != _NOTE
    for row, cell in enumerate(column[:_MOST_ROWS], 1):
        if shown and math.isfinite(cell):
            tab.write_number(row, place, cell, style)
        elif not pd.isna(cell):
            tab.write_string(row, place, cell_text(cell, is_name=is_name), style)


def _bar_chart(book: Workbook, tab_name: str, sheet: Sheet) -> object:
    rows = min(len(sheet.frame), _MOST_BARS)
    chart = book.add_chart({"type": "bar"})
    for name, colour in zip(sheet.charted, PALETTE, strict=False):
        place = sheet.frame.columns.get_loc(name)
        chart.add_series(
            {
                "name": [tab_name, 0, place],
                "categories": [tab_name, 1, 0, rows, 0],
                "categories_data": list(map(cell_text, sheet.frame.iloc[:rows, 0])),
                "values": [tab_name, 1, place, rows, place],
                "fill": {"color": colour},
                "data_labels": {"value": True},
                "gap": 50,
            }
        )
    title = f"{sheet.title} (top {rows})" if rows < len(sheet.frame) else sheet.title
    chart.set_title({"name": displayed(shortened(title, 200))})
    chart.set_y_axis({"reverse": True, "label_position": "low"})
    values = sheet.frame[list(sheet.charted)][:rows]
    low, high = values.min(axis=None), values.max(axis=None)
    room = {"min": low - (high - low) / 6} if low < 0 else {}  # for a label beside the names
    chart.set_x_axis({"major_gridlines": {"visible": False}, "visible": False, **room})
    chart.set_legend({"position": "top"})
    chart.set_size({"width": 820, "height": max(340, 100 + rows * (8 + 16 * len(sheet.charted)))})
    return chart
