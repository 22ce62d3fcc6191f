"""`shapdash bonus`, and a saved setup of the Team bonus page."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from collections.abc import Sequence
from dataclasses import replace

from shapdash.analyses.team.examples import season_records
from shapdash.analyses.team.reading.records import RECORD_OPTIONS, Records, read_records
from shapdash.analyses.team.reading.scores import GOALS_FIRST, SCORINGS
from shapdash.analyses.team.report import build as report
from shapdash.analyses.team.report.view import TeamResult
from shapdash.analyses.team.setup import TeamSetup
from shapdash.analyses.team.terms import CURRENCIES, Terms
from shapdash.cli import flags
from shapdash.cli.output import Printout, records
from shapdash.cli.reading import Reading
from shapdash.tables.file_table import COALITIONS

NAME, SUMMARY, CONTENT = "bonus", "split a pool by a table of coalitions or a log", COALITIONS


def add_flags(command: ArgumentParser) -> None:
    add = command.add_argument
    add("--pool", type=flags.amount, metavar="AMOUNT", help="default: the gain, or the whole cost")
    add("--kind", choices=("gain", "cost"), default="gain")
    add(
        "--log",
        action=BooleanOptionalAction,
        help="rows are matches or shifts; default: judge by the file",
    )
    add("--result", metavar="COLUMN", help="the results")
    add("--scoring", choices=SCORINGS, help="for results such as 2-1, or W, D and L")
    add("--goals-first", choices=GOALS_FIRST, help="whose goals come first in a score")
    add("--players", metavar="COLUMN", help="who took part; Starters,Subs joins two")
    add("--joiner", metavar="SIGN", help="what stands between two names")
    add(
        "--same-player",
        type=flags.pair(str),
        action="append",
        metavar="ANNE=ANN",
        help="a misspelling, and the name that it stands for",
    )
    add("--minutes", metavar="COLUMN", help="with a row for each player: their minutes or hours")
    add("--match", metavar="COLUMN", help="with a row for each player: what tells matches apart")
    add("--controls", action="append", metavar="COLUMN", help="to allow for: Opponent,Venue")
    add(
        "--credit",
        choices=("match", "season"),
        default="match",
        help="in a log: one full match each, or all that each played",
    )
    add("--baseline", type=flags.number, metavar="VALUE", help="the result with nobody")
    add(
        "--equal-part",
        type=flags.share,
        default=0.0,
        metavar="FRACTION",
        help="from 0 to 1, or 20%%, shared equally",
    )
    add(
        "--negative",
        choices=("zero", "charge"),
        default="zero",
        help="what a negative value is paid",
    )
    add(
        "--currency", choices=CURRENCIES, default="none", metavar="CODE", help=", ".join(CURRENCIES)
    )


def run_flags(given: Namespace, reading: Reading) -> Printout:
    read = read_records(
        reading.table,
        log=given.log,
        result=given.result,
        scoring=given.scoring,
        goals_first=given.goals_first,
        players=flags.columns(given.players and [given.players], reading.table.frame),
        joiner=given.joiner,
        same_player=dict(given.same_player or ()),
        minutes=given.minutes,
        match=given.match and flags.columns([given.match], reading.table.frame),
        controls=flags.columns(given.controls, reading.table.frame),
    )
    terms = Terms(given.pool, given.currency, given.equal_part, given.negative)
    return _with_file(
        TeamSetup(kind=given.kind, terms=terms, baseline=given.baseline, log_credit=given.credit),
        read,
        reading,
    )


def run_saved(setup: TeamSetup, reading: Reading | None) -> Printout:
    """A file's values take the place of the saved ones."""
    if reading is None:
        return _printout(setup, season_records() if setup.has_records else None, ())
    read = read_records(reading.table, **reading.options(RECORD_OPTIONS))
    return _with_file(setup, read, reading)


def _with_file(setup: TeamSetup, read: Records, reading: Reading) -> Printout:
    setup = replace(setup, players=(), has_records=True, data=reading.origin, source="")
    return _printout(setup.as_loaded(), read, reading.notes(read.notes))


def _printout(setup: TeamSetup, read: Records | None, notes: Sequence[str]) -> Printout:
    result = TeamResult.of(game := setup.game(read), setup.terms, read)
    built = report.build_report(setup, result, notes)
    rows = result.split.table.rename_axis("player").reset_index()
    document = {
        "pool": result.split.pool,
        "baseline": game.baseline,
        "total": game.total,
        "exact": game.exact,
        "table": records(rows),
    }
    return Printout(built, built.section(report.TABLE).sheets, rows, document)
