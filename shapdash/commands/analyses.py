"""What each command does with its arguments."""

from argparse import Namespace
from dataclasses import replace
from typing import Any

import pandas as pd

from shapdash.commands import flags
from shapdash.commands.output import emit, records
from shapdash.errors import InputError
from shapdash.regression.attribute import attribute_r2
from shapdash.regression.result import R2Attribution
from shapdash.reports import regression, regression_depth, team, team_depth, voting, voting_depth
from shapdash.reports.report import Format, Report, Sheet, sheet
from shapdash.saved.team import Terms
from shapdash.saved.voting import VotingSetup
from shapdash.tables.members import read_members
from shapdash.tables.read import load_table
from shapdash.tables.table import COALITIONS, MEASUREMENTS, MEMBERS, Content, ReadOptions, Table
from shapdash.tables.teams import read_records
from shapdash.tables.typed import check_quota
from shapdash.voting.quota import MAJORITY
from shapdash.words import quoted


def _read(given: Namespace, content: Content = MEASUREMENTS) -> Table:
    by_column = ("read_as", "missing_words", "merge_spellings")
    options = vars(given) | {name: dict(getattr(given, name) or ()) for name in by_column}
    return load_table(given.file, ReadOptions.among(options), content)


def r2(given: Namespace) -> None:
    table = _read(given)
    chosen = _r2_options(given, table.frame)
    result = attribute_r2(table.frame, **chosen)

    view = regression.R2View(result, as_shares=given.percent)
    report = regression_depth.report(
        view,
        {"Data": given.file.name, **regression.describe_options(chosen)},
        flags.notes(table.layout.decisions),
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
    groups = {}
    for group in given.group:
        name, _, members = group.partition("=")
        if not name or not members or name in groups:
            raise InputError(
                f"Give each group its own name, as in Service=speed,care; not {quoted(group)}."
            )
        groups[name] = flags.columns([members], frame)
    options = {
        name: flags.columns(getattr(given, name), frame)
        for name in ("predictors", "categorical", "controls")
    }
    options |= {
        name: getattr(given, name)
        for name in ("target", "weights", "segment", "model", "missing", "bootstrap", "seed")
    }
    chosen = {name: value for name, value in {**options, "groups": groups}.items() if value}
    stated = {} if given.tolerance is None else {"tolerance": given.tolerance}
    return {"target": given.target, **chosen, **stated}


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
    members = read_members(
        table,
        names=given.names,
        weights=flags.columns(given.weights and [given.weights], table.frame),
        quota=given.quota,
        free_float=given.free_float,
    )
    quota = MAJORITY if given.quota is None else given.quota
    setup = VotingSetup.of_members(members)
    check_quota(quota, next(iter(members.weights.values())), members.free_float)
    setup = replace(
        setup,
        rules=tuple(replace(rule, quota=quota) for rule in setup.rules),
        refusals=tuple(map(tuple, given.refuse)),
        source=given.file.name,
    )
    view = voting.analyse(setup)
    rows = view.power.table.copy()
    rows.insert(0, "weight", view.weights)
    if view.power.std_errors is not None:
        rows = rows.join(view.power.std_errors.add_suffix("_std_error"))
    rows = rows.join(view.power.roles).rename_axis("member").reset_index()
    report = voting_depth.report(view, flags.notes(members.decisions))
    emit(
        given,
        report,
        report.sheets,
        rows,
        {"quota": str(view.rule), "exact": view.power.exact, "table": records(rows)},
    )


def bonus(given: Namespace) -> None:
    table = _read(given, COALITIONS)
    read = read_records(
        table,
        log=given.log,
        result=given.result,
        scoring=given.scoring,
        goals_first=given.goals_first,
        players=flags.columns(given.players and [given.players], table.frame),
        joiner=given.joiner,
        same_player=dict(given.same_player or ()),
    )
    game = read.as_game(given.kind, given.baseline, flags.notes(read.decisions))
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
