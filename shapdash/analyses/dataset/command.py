"""`shapdash r2`, and a saved setup of the Dataset page."""

import csv
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from typing import Any

import pandas as pd

from shapdash.analyses.dataset.report import build as report
from shapdash.analyses.dataset.report.segment_sections import segment_warnings
from shapdash.analyses.dataset.setup import DatasetSetup, Group
from shapdash.analyses.dataset.study import Study, score
from shapdash.cli import flags
from shapdash.cli.output import Printout, records
from shapdash.cli.reading import Reading, dataset_for
from shapdash.columns import find_column
from shapdash.errors import InputError
from shapdash.regression.result import R2Attribution
from shapdash.reports.blocks import Format, sheet
from shapdash.survey.choices import ANSWER_KINDS
from shapdash.survey.score import answer_choices, check_scales
from shapdash.survey.targets import OUTCOMES
from shapdash.tables.file_table import MEASUREMENTS
from shapdash.words import quoted, quoted_listing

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
    add("--survey", action="store_true", help="score word scales, non-answers and tick boxes")
    for flag, metavar, meaning in (
        ("--scale", "COLUMN=LOW,…,HIGH", "the order of a column's answers"),
        ("--not-answered", "[COLUMN=]A,B", "codes that are missing, in one column or all"),
        ("--answered", "[COLUMN=]A,B", "codes to keep although they look like non-answers"),
        ("--kind", "COLUMN=KIND", f"one of: {', '.join(ANSWER_KINDS)}"),
        ("--only", "COLUMN=A,B", "keep just the rows with one of these values"),
    ):
        add(flag, action="append", default=[], metavar=metavar, help=meaning)
    add("--outcome", choices=tuple(OUTCOMES), default="rating", help="the form of a rated target")
    add("--event", metavar="ANSWER", help="explain whether the target is this answer")
    add("--weights", metavar="COLUMN", help="survey weights")
    add("--segment", metavar="COLUMN", help="repeat the analysis for each of its values")
    add("--model", choices=("linear", "logistic"), default="linear")
    add(
        "--missing",
        choices=("drop", "fill", "pairwise"),
        default="drop",
        help="drop rows, fill with mean or mode, or use every answer pairwise",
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
        survey=given.survey,
        answers=answer_choices(
            frame,
            _by_column(given.scale, frame),
            _by_column(given.not_answered, frame, needs_column=False),
            _by_column(given.answered, frame, needs_column=False),
            {name: kinds[-1] for name, kinds in _by_column(given.kind, frame).items()},
        ),
        outcome=given.outcome,
        event=given.event,
        only={name: tuple(v) for name, v in _by_column(given.only, frame).items()},
    )
    if given.event is not None and given.outcome != "rating":
        raise InputError("Give either --event or --outcome, not both.")
    data = score(reading.dataset, setup)
    if setup.predictors is None and (setup.survey or setup.only):
        named = setup.named_as(data)
        barred = {*named.reserved, named.segment}
        usual = tuple(name for name in data.default_predictors("") if name not in barred)
        setup = replace(setup, predictors=usual)
    return _printout(Study(setup, data), [], given.details)


def _by_column(
    given: list[str], frame: pd.DataFrame, *, needs_column: bool = True
) -> dict[str, Any]:
    """From flags such as Region=North,West. A value that holds a comma goes in double quotes."""
    found: dict[str, Any] = {}
    for text in given:
        name, equals, values = text.partition("=")
        known = max((n for n in frame if text.startswith(f"{n}=")), key=len, default=None)
        name, values = (
            (known, text[len(known) + 1 :]) if known else (name, values if equals else text)
        )
        listed = [
            v.strip()
            for v in next(csv.reader([values.replace("\n", " ")], skipinitialspace=True))
            if v.strip()
        ]
        if not listed or (needs_column and not equals):
            raise InputError(
                f"Give a column and its values, as in Region=North,West; not {quoted(text)}."
            )
        for column in [find_column(frame, name, "a column")] if equals else frame:
            found[str(column)] = [*found.get(str(column), ()), *listed]
    return found


def run_saved(setup: DatasetSetup, reading: Reading | None) -> Printout:
    setup, data, warnings = dataset_for(setup, reading, lambda d: score(d, setup.named_as(d)))
    return _printout(Study(setup, data), warnings, details=False)


def _printout(study: Study, warnings: list[str], details: bool) -> Printout:
    check_scales(study.data.scorings)
    setup, data, target = study.setup, study.data, study.target
    if data.kinds[target] == "category" and data.levels(target) > 2 and setup.event is None:
        raise InputError(
            f"The target {quoted(target)} has {data.levels(target):,} different values "
            f"({quoted_listing(data.values(target).values(), 4)}). It must be numbers, or have "
            "exactly two values. Score a scale with --survey, give its order with --scale, or "
            "explain one answer with --event."
        )
    result = study.run()
    built, view = report.build_report(study, result, warnings), report.view_of(study, result)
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
    if setup.as_percentages:
        rows["percent_of"] = view.r2_name  # the other headers stay, for programs that read them
    if result.differences is not None:
        tested = result.differences.rename(str, level="segment").rename_axis(
            ["segment", "predictor"]
        )
        document["differences"] = records(tested.reset_index())
        ends = {"low": "difference_low", "high": "difference_high"}
        rows = rows.join(tested.rename(columns=ends), on=["segment", "predictor"])
    return Printout(built, sheets, rows, document, segment_warnings(view, result.segments))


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
