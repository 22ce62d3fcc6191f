"""The command line's arguments."""

import argparse
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

from shapdash import __version__
from shapdash.analyses import analyses
from shapdash.cli import flags
from shapdash.cli.running import run_flags, run_saved
from shapdash.errors import InputError
from shapdash.reports.files import SUFFIXES

_FILES = "text, Excel, ODS, Parquet or SPSS"
_ABOUT = """Who deserves how much of this result? With no command, shapdash opens the dashboard and
passes any options on to Streamlit, as in: shapdash --server.port 8600"""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see {self.prog} --help)")


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="shapdash", description=_ABOUT, allow_abbrev=False)
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for module in (analysis.command for analysis in analyses()):
        if module.NAME:
            command = _add_command(commands, module.NAME, module.SUMMARY)
            command.set_defaults(run=partial(run_flags, module))
            module.add_flags(command)
            command.add_argument("file", type=Path, metavar="FILE", help=_FILES)
            _add_shared(command)
    command = _add_command(commands, "run", "repeat an analysis that was saved in the dashboard")
    command.set_defaults(run=run_saved)
    command.add_argument("setup", type=Path, metavar="SETUP.json")
    command.add_argument("file", type=Path, nargs="?", metavar="DATA", help=_FILES)
    _add_shared(command)
    return parser


def _add_command(commands: Any, name: str, summary: str) -> argparse.ArgumentParser:
    parser: argparse.ArgumentParser = commands.add_parser(
        name, help=summary, description=summary, allow_abbrev=False
    )
    return parser


def _add_shared(command: argparse.ArgumentParser) -> None:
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
        ("--fill-down", "yes", "whether an empty cell takes the value above it", flags.yes_or_no),
    ):
        add(flag, type=flags.pair(read), action="append", metavar=f"COLUMN={value}", help=meaning)
    add = command.add_argument_group("output").add_argument
    add("--format", choices=("table", "csv", "json"), default="table")
    add(
        "--output",
        type=_report_path,
        metavar="PATH",
        help="also write a report: .html, .xlsx or .pptx",
    )
    add("--template", type=Path, metavar="FILE", help="your own .potx or .pptx, for the slides")


def _report_path(text: str) -> Path:
    if Path(text).suffix.lower() not in SUFFIXES:
        raise argparse.ArgumentTypeError("a report's name must end in .html, .xlsx or .pptx")
    return Path(text)
