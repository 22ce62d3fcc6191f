"""Reading large files from bytes in memory, as an upload is read."""

import io
from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd
import pyarrow as pa
import python_calamine as calamine
import xlsxwriter
from pyarrow import csv

import shapdash as sd
from benchmarks.measure import Row, faster, peak_megabytes, timed_in_turns

_LAST_ROW = 1_048_576


def _table(rows: int, measures: int, ratings: int, labels: int) -> pa.Table:
    rng = np.random.default_rng(0)
    columns = {f"measure{i}": rng.normal(size=rows).round(5) for i in range(measures)}
    columns |= {f"rating{i}": rng.integers(1, 11, rows) for i in range(ratings)}
    columns |= {f"label{i}": rng.choice(["North", "South", "West"], rows) for i in range(labels)}
    return pa.table(columns)


def clean_file(rows: int, measures: int = 14, ratings: int = 4, labels: int = 2) -> bytes:
    out = io.BytesIO()
    table = _table(rows, measures, ratings, labels)
    csv.write_csv(table, out, csv.WriteOptions(quoting_style="none", quoting_header="none"))
    return out.getvalue()


def _beside_pandas() -> Iterator[Row]:
    data = clean_file(1_000_000)
    pd.testing.assert_frame_equal(sd.read_table(data), pd.read_csv(io.BytesIO(data)))
    ours, theirs = timed_in_turns(
        lambda: sd.read_table(data), lambda: pd.read_csv(io.BytesIO(data))
    )
    yield faster("Read 1,000,000 rows × 20 columns", ours, "pandas", theirs, 1 / 2)

    quarter = clean_file(250_000)
    times = timed_in_turns(lambda: sd.read_table(quarter), lambda: sd.read_table(data), rounds=5)
    memory = [
        peak_megabytes(f"from benchmarks.reading import *; sd.read_table(clean_file({rows}))")
        for rows in (250_000, 1_000_000)
    ]
    for what, (low, high), unit in (("time", times, "s"), ("peak memory", memory, "MB")):
        yield Row(
            f"… {what}, from a quarter of the rows",
            f"{low:.3g} → {high:.4g} {unit}",
            "",
            f"{high / low:.1f}×",
            "about 4× or less",
            high < 5 * low,
        )


def _beside_the_clean_file() -> Iterator[Row]:
    clean = clean_file(500_000, 20, 7, 3)
    german = clean.translate(bytes.maketrans(b",.", b";,"))
    messy = b"Sales by region, 2026\n\n" + german + b"\nSource: made up; for timing only\n"
    pd.testing.assert_frame_equal(sd.read_table(messy), sd.read_table(clean))
    ours, plain = timed_in_turns(lambda: sd.read_table(messy), lambda: sd.read_table(clean))
    job = "500,000 × 30 with a title, a footer, semicolons and decimal commas"
    yield faster(job, ours, "the clean file", plain, 1 / 3)


def _ragged_beside_pandas(job: str, every: int, within: float) -> Row:
    """Time a file in which one row in `every` lacks its last cell."""
    lines = clean_file(250_000).splitlines()
    lines[1::every] = [line.rpartition(b",")[0] for line in lines[1::every]]
    data = b"\n".join(lines)
    pd.testing.assert_frame_equal(sd.read_table(data), pd.read_csv(io.BytesIO(data)))
    ours, theirs = timed_in_turns(
        lambda: sd.read_table(data), lambda: pd.read_csv(io.BytesIO(data)), rounds=5
    )
    return faster(job, ours, "pandas", theirs, 1 / within)


def _workbook(table: pa.Table, coloured_rows: int = 0) -> bytes:
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"constant_memory": True}) as book:
        sheet = book.add_worksheet()
        colour = book.add_format({"bg_color": "yellow"}) if coloured_rows else None
        rows: Iterable[Iterable[object]] = zip(*table.to_pydict().values(), strict=True)
        for number, cells in enumerate([table.column_names, *rows]):
            sheet.write_row(number, 0, cells, colour)
        for number in range(table.num_rows + 1, coloured_rows):
            sheet.write_row(number, 0, [None] * table.num_columns, colour)
    return out.getvalue()


def _beside_calamine(job: str, table: pa.Table, coloured_rows: int = 0) -> Row:
    data = _workbook(table, coloured_rows)
    pd.testing.assert_frame_equal(sd.read_table(data), table.to_pandas())

    def alone() -> object:
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        return book.get_sheet_by_index(0, load_merged_cells=False).to_python()

    ours, theirs = timed_in_turns(lambda: sd.read_table(data), alone, rounds=3)
    return faster(job, ours, "python-calamine", theirs, 1 / 1.5)


def run() -> Iterator[Row]:
    yield from _beside_pandas()
    yield from _beside_the_clean_file()
    yield _ragged_beside_pandas("250,000 × 20, one row in 100 a cell short", every=100, within=4)
    yield _ragged_beside_pandas("… every second row a cell short", every=2, within=15)
    yield _beside_calamine("A workbook of 50,000 × 200", _table(50_000, 30, 150, 20))
    job = "A sheet of 1,000 × 10, coloured down to its last row"
    yield _beside_calamine(job, _table(1_000, 4, 5, 1), _LAST_ROW)
