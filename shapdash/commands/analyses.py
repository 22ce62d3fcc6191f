"""What each command does with its arguments."""

from argparse import Namespace
from dataclasses import replace
from typing import Any

import pandas as pd

from shapdash.commands.output import emit, records
from shapdash.errors import InputError
from shapdash.regression.attribute import attribute_r2
from shapdash.regression.result import R2Attribution
from shapdash.reports import regression, regression_depth, team, team_depth, voting, voting_depth
from shapdash.reports.report import Format, Report, Sheet, sheet
from shapdash.saved.team import Terms
from shapdash.saved.voting import VotingSetup
from shapdash.tables.members import read_members, weight_unit
from shapdash.tables.read import load_table
from shapdash.tables.table import COALITIONS, MEASUREMENTS, MEMBERS, Keeping, ReadOptions, Table
from shapdash.tables.teams import read_records
from shapdash.words import quoted


def _read(given: Namespace, keeping: Keeping = MEASUREMENTS) -> Table:
    options = ReadOptions(given.sheet, given.header_row, given.encoding, given.decimal)
    return load_table(given.file, options, keeping)


def r2(given: Namespace) -> None:
    table = _read(given)
    chosen = _r2_options(given, table.frame)
    result = attribute_r2(table.frame, **chosen, tolerance=given.tolerance)

    view = regression.R2View(result, as_shares=given.percent)
    report = regression_depth.report(
        view, {"Data": given.file.name, **regression.describe_options(chosen)}, table.notes
    )
    rows = _shares(result, given)
    document = _facts(result, given)
    if result.segments:
        document["segments"] = {
            str(name): _facts(part, given) for name, part in result.segments.items()
        }
        parts = [
            rows.assign(segment=""),
            *(_shares(p, given).assign(segment=str(n)) for n, p in result.segments.items()),
        ]
        rows = pd.concat(parts, ignore_index=True)
    emit(given, report, _sheets(report, result, given.details), rows, document)


def _r2_options(given: Namespace, frame: pd.DataFrame) -> dict[str, Any]:
    def columns(names: list[str] | None) -> list[str]:
        """Names may also be joined by commas, unless that is the name of a column."""
        parts = ([name] if name in frame else name.split(",") for name in names or ())
        return [name for names in parts for name in names]

    groups = {}
    for group in given.group:
        name, _, members = group.partition("=")
        if not name or not members or name in groups:
            raise InputError(
                f"Give each group its own name, as in Service=speed,care; not {quoted(group)}."
            )
        groups[name] = columns([members])
    options = {
        name: columns(getattr(given, name)) for name in ("predictors", "categorical", "controls")
    }
    options |= {
        name: getattr(given, name)
        for name in ("target", "weights", "segment", "model", "missing", "bootstrap", "seed")
    }
    return {
        name: value
        for name, value in {**options, "groups": groups}.items()
        if value or name == "target"
    }


def _sheets(report: Report, result: R2Attribution, details: bool) -> list[Sheet]:
    sheets = [
        s for s in report.sheets if details or s.title in ("Shares", "Segments", "Missing values")
    ]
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
    return sheets


def _shares(part: R2Attribution, given: Namespace) -> pd.DataFrame:
    frame = part.percentages if given.percent else part.table
    return frame.join(part.details["direction"]).rename_axis("predictor").reset_index()


def _facts(part: R2Attribution, given: Namespace) -> dict[str, Any]:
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
        if given.details and f is not None
    }
    return {**fields, "table": records(_shares(part, given)), **extra}


def power(given: Namespace) -> None:
    table = _read(given, MEMBERS)
    members, notes = read_members(table, given.weights)
    setup = replace(
        VotingSetup.of_members(members, weight_unit(table, given.weights), given.quota),
        refusals=tuple(map(tuple, given.refuse)),
        free_float=given.free_float,
        source=given.file.name,
    )
    view = voting.analyse(setup)
    rows = view.power.table.copy()
    rows.insert(0, "weight", view.weights)
    if view.power.std_errors is not None:
        rows = rows.join(view.power.std_errors.add_suffix("_std_error"))
    rows = rows.join(view.power.roles).rename_axis("member").reset_index()
    report = voting_depth.report(view, notes)
    emit(
        given,
        report,
        report.sheets,
        rows,
        {"quota": str(view.rule), "exact": view.power.exact, "table": records(rows)},
    )


def bonus(given: Namespace) -> None:
    game = read_records(_read(given, COALITIONS), given.result).as_game(
        given.kind, given.log, given.baseline
    )
    terms = Terms(given.pool, given.currency, given.equal_part, given.negative)
    view = team.TeamView(game, terms, terms.split(game))
    rows = view.split.table.rename_axis("player").reset_index()
    report = team_depth.report(view, given.file.name)
    document = {
        "pool": view.split.pool,
        "baseline": game.baseline,
        "total": game.total,
        "exact": game.exact,
    }
    emit(given, report, report.sheets[:1], rows, {**document, "table": records(rows)})
