"""`shapdash power`, and a saved setup of the Voting page."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from dataclasses import replace

from shapdash.analyses.voting.imports import as_read, replacing
from shapdash.analyses.voting.reading.members import MEMBER_OPTIONS, read_members
from shapdash.analyses.voting.report import build as report
from shapdash.analyses.voting.report.view import solve
from shapdash.analyses.voting.setup import Bloc, VotingSetup
from shapdash.cli import flags
from shapdash.cli.output import Printout, records
from shapdash.cli.reading import Reading
from shapdash.errors import InputError
from shapdash.tables.file_table import MEMBERS
from shapdash.tables.typed import check_quota
from shapdash.voting.quota import MAJORITY
from shapdash.words import find_name

NAME, SUMMARY, CONTENT = "power", "voting power from a table of members and weights", MEMBERS


def add_flags(command: ArgumentParser) -> None:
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
    add(
        "--bloc",
        type=flags.pair(flags.words),
        action="append",
        default=[],
        metavar="NAME=A,B",
        help="members who negotiate together",
    )
    add(
        "--separate",
        action="append",
        default=[],
        metavar="NAME",
        help="a row, such as Others, whose seats vote separately",
    )


def run_flags(given: Namespace, reading: Reading) -> Printout:
    members = read_members(
        reading.table,
        names=given.names,
        weights=flags.columns(given.weights and [given.weights], reading.table.frame),
        quota=given.quota,
        free_float=given.free_float,
    )
    quota = MAJORITY if given.quota is None else given.quota
    setup = as_read(members, (), reading.origin)
    check_quota(quota, setup.rules[0].numbers, members.free_float)
    if len(dict(given.bloc)) < len(given.bloc):
        raise InputError("Two blocs have the same name. Give each its own, with all its members.")
    ids = {member.name: member.id for member in setup.members}
    refusals = [[ids[find_name(name, ids, "member")] for name in pair] for pair in given.refuse]
    setup = replace(
        setup,
        rules=tuple(replace(rule, quota=quota) for rule in setup.rules),
        refusals=tuple((first, second) for first, second in refusals),
        blocs=tuple(
            Bloc(bloc, tuple(ids[find_name(name, ids, "member")] for name in names))
            for bloc, names in dict(given.bloc).items()
        ),
        separate=tuple(ids[find_name(name, ids, "member")] for name in given.separate),
    )
    return _printout(setup, reading.notes(members.notes))


def run_saved(setup: VotingSetup, reading: Reading | None) -> Printout:
    """A file's members take the place of the saved ones."""
    if reading is None:
        return _printout(setup, ())
    members = read_members(reading.table, **reading.options(MEMBER_OPTIONS))
    setup, notice = replacing(setup, as_read(members, setup.members, reading.origin))
    return _printout(setup, [*filter(None, [notice]), *reading.notes(members.notes)])


def _printout(setup: VotingSetup, notes: Sequence[str]) -> Printout:
    setup, result = replace(setup, all_indices=True), solve(setup.settled.game)
    power, built = result.power, report.build_report(setup, result, notes)
    rows = power.table.copy()
    rows.insert(0, "weight", result.weights)
    if power.std_errors is not None:
        rows = rows.join(power.std_errors.add_suffix("_std_error"))
    further = result.all_weights.iloc[:, 1:].add_prefix("weight_")
    rows = rows.join(power.roles).join(further).rename_axis("member").reset_index()
    document = {"quota": str(result.rule), "exact": power.exact, "table": records(rows)}
    return Printout(
        built,
        [*built.section(report.TABLE).sheets, *built.section(report.BLOCS).sheets[:1]],
        rows,
        document,
    )
