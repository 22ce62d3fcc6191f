"""The command line's arguments."""

import argparse
from pathlib import Path
from typing import NoReturn

from shapdash import __version__
from shapdash.commands import analyses, flags
from shapdash.errors import InputError
from shapdash.saved.team import CURRENCIES
from shapdash.tables.teams.scores import GOALS_FIRST, SCORINGS

_ABOUT = """Who deserves how much of this result? With no command, shapdash opens the dashboard and
passes any options on to Streamlit, as in: shapdash --server.port 8600"""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see {self.prog} --help)")


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="shapdash", description=_ABOUT, allow_abbrev=False)
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary, run, add_own in (
        ("r2", "split a regression's R² between its predictors", analyses.r2, _add_r2),
        ("power", "voting power from a table of members and weights", analyses.power, _add_power),
        ("bonus", "split a pool by a table of coalitions or a log", analyses.bonus, _add_bonus),
    ):
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        command.set_defaults(run=run)
        add_own(command)
        _add_shared(command)
    return parser


def _add_shared(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "file", type=Path, metavar="FILE", help="text, Excel, ODS, Parquet or SPSS"
    )
    add = command.add_argument_group("reading the file").add_argument
    add("--sheet", metavar="NAME")
    add(
        "--header-row",
        type=flags.header_rows,
        metavar="ROW",
        help="from 1; 1,2 joins two; 0 for none",
    )
    add("--label-row", type=int, metavar="ROW", help="units or question text; 0 for none")
    add("--encoding", metavar="NAME", help="such as cp1250")
    add("--separator", metavar="CHARACTER")
    add("--decimal", choices=(".", ","), metavar="MARK", help=". or ,")
    for flag, meaning in (
        ("--skip-rows", "rows to leave out"),
        ("--keep-rows", "rows that are data, though they look like totals or notes"),
    ):
        add(flag, type=flags.rows, action="extend", metavar="3,7", help=meaning)
    for flag, value, meaning, read in (
        ("--read-as", "KIND", "number, category, ID, date or “free text”", str),
        ("--missing-words", "A,B", "the cells that count as missing", flags.words),
        ("--merge-spellings", "no", "whether North and NORTH are one value", flags.yes_or_no),
    ):
        add(flag, type=flags.pair(read), action="append", metavar=f"COLUMN={value}", help=meaning)
    add = command.add_argument_group("output").add_argument
    add("--format", choices=("table", "csv", "json"), default="table")
    add("--output", type=_report_path, metavar="PATH", help="also write a report: .html or .xlsx")


def _report_path(text: str) -> Path:
    if Path(text).suffix.lower() not in (".html", ".xlsx"):
        raise argparse.ArgumentTypeError("a report's name must end in .html or .xlsx")
    return Path(text)


def _add_r2(command: argparse.ArgumentParser) -> None:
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


def _add_power(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add(
        "--quota",
        metavar="Q",
        help='51, 2/3, 55%%, ">50%%" or majority (default)',
    )
    add("--names", metavar="COLUMN", help="the members' names")
    add("--weights", metavar="COLUMN", help="their weights; House,Senate makes a rule for each")
    add(
        "--free-float",
        type=flags.amount,
        default=0,
        metavar="WEIGHT",
        help="held by countless tiny holders",
    )
    add(
        "--refuse",
        nargs=2,
        action="append",
        default=[],
        metavar="NAME",
        help="a pair who will not govern together",
    )


def _add_bonus(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("--pool", required=True, type=flags.amount, metavar="AMOUNT")
    add("--kind", choices=("gain", "cost"), default="gain")
    add(
        "--log",
        action=argparse.BooleanOptionalAction,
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
