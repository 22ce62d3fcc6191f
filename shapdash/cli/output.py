"""Printing a result, and writing its report."""

import io
import json
import sys
from argparse import Namespace
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from shapdash.errors import InputError
from shapdash.reports.blocks import Sheet
from shapdash.reports.files import write_report
from shapdash.reports.report import Report
from shapdash.tables.cells.source import load_bytes
from shapdash.tables.guard import to_csv


def records(frame: pd.DataFrame) -> list[dict[str, Any]]:
    """Rows for JSON, which has no NaN or infinity."""
    finite = frame.replace([np.inf, -np.inf], np.nan)
    return list(finite.astype(object).where(finite.notna(), None).to_dict("records"))


@dataclass(frozen=True)
class Printout:
    report: Report
    sheets: Sequence[Sheet]
    """For people."""
    rows: pd.DataFrame
    """For CSV."""
    document: Mapping[str, Any]
    """For JSON."""
    more_notes: Sequence[str] = ()
    """Those that a report has in its sections."""


def emit(given: Namespace, printout: Printout) -> None:
    report, sheets = printout.report, printout.sheets
    all_notes = [*report.all_notes, *printout.more_notes]
    if given.template and not given.output:
        raise InputError("A template is for slides. Add --output deck.pptx.")
    if given.output:
        _write_report(given, report)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    notes = "".join(f"Note: {_printable(note)}\n" for note in all_notes)
    if given.format == "json":
        whole = {"finding": report.summary, **printout.document, "notes": all_notes}
        print(json.dumps(whole, indent=2, ensure_ascii=False))
    elif given.format == "csv":
        print(to_csv(printout.rows), end="")
        print(notes, end="", file=sys.stderr)
    else:
        settings = "\n".join(
            _printable(f"{name}: {value}") for name, value in report.settings.items()
        )
        print(
            "\n\n".join(
                [_printable(report.summary), *map(_aligned, sheets), settings, notes]
            ).rstrip()
        )


def _write_report(given: Namespace, report: Report) -> None:
    inputs = filter(Path.exists, filter(None, (given.file, given.template)))
    if given.output.exists() and any(map(given.output.samefile, inputs)):
        raise InputError("The report would overwrite the input file. Choose another name.")
    write_report(report, given.output, given.template and load_bytes(given.template))


def _printable(text: str) -> str:
    """A control character in a name must not break a line or steer the terminal."""
    return "".join(character if character.isprintable() else " " for character in text)


def _aligned(sheet: Sheet) -> str:
    columns = []
    for name, cells in sheet.as_text().items():
        lines = [_printable(cell) for cell in (name, *cells)]
        width = max(map(len, lines))
        columns.append(
            [line.rjust(width) if sheet.format_of(name) else line.ljust(width) for line in lines]
        )
    return "\n".join(
        [sheet.title, *("  ".join(row).rstrip() for row in zip(*columns, strict=True))]
    )
