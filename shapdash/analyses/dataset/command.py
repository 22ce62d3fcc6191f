"""`shapdash r2`, and a saved setup of the Dataset page."""

from argparse import ArgumentParser, Namespace
from typing import Any

import pandas as pd

from shapdash.analyses.dataset import report, sections
from shapdash.analyses.dataset.setup import DatasetSetup, Group
from shapdash.commands import flags
from shapdash.commands.output import Printout, records
from shapdash.commands.reading import Reading, dataset_for
from shapdash.errors import InputError
from shapdash.regression.attribute import attribute_r2
from shapdash.regression.result import R2Attribution
from shapdash.reports.blocks import Format, sheet
from shapdash.tables.dataset import Dataset
from shapdash.tables.table import MEASUREMENTS
from shapdash.words import quoted

NAME, SUMMARY, CONTENT = "r2", "split a regression's R² between its predictors", MEASUREMENTS


def add_flags(command: ArgumentParser) -> None:
    add = command.add_argument
    add("--target", required=True, metavar="COLUMN")
    for flag, meaning in (
        ("--predictors", "default: all but IDs, dates and free text"),
        ("--categorical", "numeric codes to read as categories"),
        ("--controls", "always in the model, with no share"),
    ):
        add(flag, nargs="+", action="extend", metavar="COLUMN", help=meaning)
    add("--group", action="append", default=[], metavar="NAME=A,B", help="columns that play as one")
    add("--weights", metavar="COLUMN", help="survey weights")
    add("--segment", metavar="COLUMN", help="repeat the analysis for each of its values")
    add("--model", choices=("linear", "logistic"), default="linear")
    add(
        "--missing",
        choices=("drop", "fill"),
        default="drop",
        help="drop rows, or fill with mean or mode",
    )
    add("--bootstrap", type=int, default=0, metavar="N", help="resamples for 95%% intervals")
    add(
        "--tolerance",
        type=flags.number,
        help="sampling error allowed past the exact range; default: 0.001",
    )
    add("--seed", type=int, default=0)
    add("--percent", action="store_true", help="shares as percentages instead of R² points")
    add("--details", action="store_true", help="also print overlap, pairs and gains by model size")


def run_flags(given: Namespace, reading: Reading) -> Printout:
    frame = reading.table.frame
    groups: dict[str, Group] = {}
    for group in given.group:
        name, _, members = group.partition("=")
        if not name or not members or name in groups:
            raise InputError(
                f"Give each group its own name, as in Service=speed,care; not {quoted(group)}."
            )
        groups[name] = Group(name, tuple(flags.columns([members], frame)))
    setup = DatasetSetup(
        data=reading.origin,
        target=given.target,
        predictors=tuple(flags.columns(given.predictors, frame)) or None,
        weights=given.weights,
        controls=tuple(flags.columns(given.controls, frame)),
        categorical=tuple(flags.columns(given.categorical, frame)),
        groups=tuple(groups.values()),
        segment=given.segment,
        model=given.model,
        missing=given.missing,
        intervals=bool(given.bootstrap),
        resamples=given.bootstrap or None,
        tolerance=given.tolerance,
        seed=given.seed,
        as_percentages=given.percent,
    )
    return _printout(setup, reading.dataset, [], given.details)


def run_saved(setup: DatasetSetup, reading: Reading | None) -> Printout:
    return _printout(*dataset_for(setup, reading), details=False)


def _printout(setup: DatasetSetup, data: Dataset, warnings: list[str], details: bool) -> Printout:
    result = attribute_r2(data.frame, **setup.arguments)
    built = report.build_report(setup, data, result, warnings)
    titles = [report.TABLE, *[report.REASONS] * details, report.SEGMENTS, report.GAPS]
    sheets = [table for title in titles for table in built.section(title).sheets]
    if details:
        squares = {
            "Correlations": result.correlations,
            "Gain by model size": result.gain_by_size,
            "Row outranks column": result.outranks,
        }
        sheets += [
            sheet(title, "Predictor", frame, Format(3))
            for title, frame in squares.items()
            if frame is not None
        ]
    rows, document = _shares(result, setup), _facts(result, setup, details)
    if segments := {str(name): part for name, part in result.segments.items()}:
        document["segments"] = {n: _facts(part, setup, details) for n, part in segments.items()}
        parts = (_shares(part, setup).assign(segment=name) for name, part in segments.items())
        rows = pd.concat([rows.assign(segment=""), *parts], ignore_index=True)
    return Printout(built, sheets, rows, document, sections.segment_warnings(result.segments))


def _shares(part: R2Attribution, setup: DatasetSetup) -> pd.DataFrame:
    frame = part.percentages if setup.as_percentages else part.table
    return frame.join(part.details["direction"]).rename_axis("predictor").reset_index()


def _facts(part: R2Attribution, setup: DatasetSetup, details: bool) -> dict[str, Any]:
    fields = {
        name: getattr(part, name)
        for name in ("target", "model", "r2", "controls_r2", "n_rows", "exact", "warnings")
    }
    frames = {
        name: getattr(part, name)
        for name in ("details", "gaps", "outranks", "correlations", "gain_by_size")
    }
    extra = {
        n: records(f.reset_index(names="", allow_duplicates=True))
        for n, f in frames.items()
        if details and f is not None
    }
    return {**fields, "table": records(_shares(part, setup)), **extra}
