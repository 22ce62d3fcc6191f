"""What `shapdash r2` prints."""

from typing import Any

import pandas as pd

from shapdash.analyses.dataset.report.segment_sections import segment_warnings
from shapdash.analyses.dataset.report.titles import GAINS, GAPS, REASONS, SEGMENTS, TABLE
from shapdash.analyses.dataset.report.view import R2View
from shapdash.analyses.dataset.run import DatasetResult
from shapdash.analyses.dataset.setup import DatasetSetup
from shapdash.notes import Note
from shapdash.regression.result import R2Attribution
from shapdash.reports.blocks import Format, Sheet, Text, sheet
from shapdash.reports.printout import Printout, records
from shapdash.reports.report import Report

_FIGURES = ("target", "model", "r2", "controls_r2", "n_rows", "exact", "warnings")
_DETAILS = ("details", "gaps", "outranks", "correlations", "gain_by_size")


def printout(result: DatasetResult, view: R2View, report: Report) -> Printout:
    """Pick the shares of the whole and of each segment."""
    setup = result.resolved.setup
    rows = _shares(result, setup)
    document = _facts(result, setup)
    segments = {str(name): part for name, part in result.segments.items()}
    if segments:
        document["segments"] = {name: _facts(part, setup) for name, part in segments.items()}
        parts = (_shares(part, setup).assign(segment=name) for name, part in segments.items())
        rows = pd.concat([rows.assign(segment=""), *parts], ignore_index=True)
    if setup.percent:
        rows["percent_of"] = view.r2_name  # the other headers stay, for programs that read them
    if result.differences is not None:
        keys = ["segment", "predictor"]
        tested = result.differences.rename(str, level="segment").rename_axis(keys)
        document["differences"] = records(tested.reset_index())
        ends = {"low": "difference_low", "high": "difference_high"}
        rows = rows.join(tested.rename(columns=ends), on=keys)
    sheets = _sheets(result, report)
    notes = segment_warnings(view, result.segments)
    scenario = result.scenario
    if scenario is not None:
        document["scenario"] = {
            "now": scenario.now,
            "rises": records(scenario.rises),
            "table": records(scenario.table.reset_index()),
        }
        sheets += report.section(GAINS).sheets[: None if setup.details else 1]
        texts = (block for block in report.section(GAINS).blocks if isinstance(block, Text))
        notes += [
            Note(text.words, "warning" if text.tone == "warning" else "method") for text in texts
        ]
    return Printout(sheets, rows, document, notes)


def _sheets(result: DatasetResult, report: Report) -> list[Sheet]:
    has_details = result.resolved.setup.details
    titles = [TABLE, REASONS, SEGMENTS, GAPS] if has_details else [TABLE, SEGMENTS, GAPS]
    sheets = [table for title in titles for table in report.section(title).sheets]
    squares = {
        "Correlations": result.correlations,
        "Gain by model size": result.gain_by_size,
        "Row outranks column": result.outranks,
    }
    for title, frame in squares.items():
        if has_details and frame is not None:
            sheets.append(sheet(title, "Predictor", frame, Format(3)))
    return sheets


def _shares(part: R2Attribution, setup: DatasetSetup) -> pd.DataFrame:
    frame = part.percentages if setup.percent else part.table
    return frame.join(part.details["direction"]).rename_axis("predictor").reset_index()


def _facts(part: R2Attribution, setup: DatasetSetup) -> dict[str, Any]:
    facts = {name: getattr(part, name) for name in _FIGURES}
    facts["table"] = records(_shares(part, setup))
    for name in _DETAILS:
        frame = getattr(part, name)
        if setup.details and frame is not None:
            facts[name] = records(frame.reset_index(names="", allow_duplicates=True))
    return facts
