"""Small workbooks for tests."""

import io
import zipfile
from typing import NamedTuple

import xlsxwriter


class Shown(NamedTuple):
    value: object
    number_format: str


class Formula(NamedTuple):
    text: str
    value: object = 0


def workbook(rows, hidden=(), levels=None, corner=(0, 0)):
    """`hidden` and `levels` go by row number, from 1."""
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        for row, cells in enumerate(rows, corner[0]):
            level = (levels or {}).get(row + 1, 0)
            sheet.set_row(row, options={"hidden": row + 1 in hidden, "level": level})
            for column, cell in enumerate(cells, corner[1]):
                if isinstance(cell, Shown):
                    style = book.add_format({"num_format": cell.number_format})
                    sheet.write(row, column, cell.value, style)
                elif isinstance(cell, Formula):
                    sheet.write_formula(row, column, cell.text, None, cell.value)
                else:
                    sheet.write(row, column, cell)
    return out.getvalue()


def archive(parts):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as written:
        for name, content in parts.items():
            written.writestr(name, content)
    return out.getvalue()


def rewritten(data, name, change):
    with zipfile.ZipFile(io.BytesIO(data)) as source:
        parts = {part: source.read(part) for part in source.namelist()}
    return archive(parts | {name: change(parts[name])})
