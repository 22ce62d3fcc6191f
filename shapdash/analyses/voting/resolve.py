"""From a grid, a file or Python's rules to the condition that a coalition has to meet."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from shapdash.analyses.base import Resolved, Runner, run_now
from shapdash.analyses.voting.game import VotingGame
from shapdash.analyses.voting.imports import as_read, replacing
from shapdash.analyses.voting.reading.members import MemberOptions, read_members
from shapdash.analyses.voting.reading.quota import check_quota
from shapdash.analyses.voting.setup import VotingSetup
from shapdash.notes import Note
from shapdash.tables.file_table import FileTable
from shapdash.tables.table import Table
from shapdash.voting.quota import MAJORITY
from shapdash.voting.rules import Condition


@dataclass(frozen=True, eq=False, kw_only=True)
class ResolvedVoting(Resolved[VotingSetup]):
    """A body whose power is ready to be counted."""

    condition: Condition
    refusals: Sequence[tuple[str, str]]
    blocs: dict[str, tuple[str, ...]]

    @cached_property
    def game(self) -> VotingGame:
        """The body as its report shows it, with a row for each member."""
        if self.setup.attachment is None:
            return self.setup.settled.game
        return VotingGame.of(self.condition, self.refusals, self.blocs)

    @property
    def key(self) -> object:
        """What the power depends on, whichever file or example the members came from."""
        return self.game, self.setup.indices, self.setup.seed


def resolve(setup: VotingSetup, table: Table | None, runner: Runner = run_now) -> ResolvedVoting:
    """Settle who the members are, and what it takes to win."""
    if setup.attachment is not None:  # Python's rules, which may be joined with brackets
        blocs = {bloc.name: tuple(map(str, bloc.members)) for bloc in setup.blocs}
        return ResolvedVoting(
            setup=setup,
            condition=setup.attachment,
            refusals=setup.refusals,  # type: ignore[arg-type]
            blocs=blocs,
        )
    notes: list[Note] = []
    if isinstance(table, FileTable):
        setup, notes = _with_members_of(setup, table)
    # These are corrected in the grid, whose rows are not the file's.
    notes += [note.changed(choices=()) for note in setup.settled.notes]
    seats = setup.settled.game.by_seat()
    return ResolvedVoting(
        setup=setup,
        condition=seats.condition(),
        refusals=seats.refusals,
        blocs=dict(seats.blocs),
        notes=tuple(notes),
    )


def _with_members_of(setup: VotingSetup, table: FileTable) -> tuple[VotingSetup, list[Note]]:
    """Put the file's members in place of any that the setup has."""
    options = MemberOptions.among(setup.data.options)
    members = read_members(table, options)
    read = as_read(members, setup.members, setup.data)
    if setup.rules:
        setup, notice = replacing(setup, read)
        return setup, [Note(notice, "role"), *members.notes] if notice else list(members.notes)
    quota = MAJORITY if options.quota is None else options.quota
    check_quota(quota, read.rules[0].numbers, members.free_float)
    rules = tuple(replace(rule, quota=quota) for rule in read.rules)
    setup = replace(setup, members=read.members, rules=rules, free_float=read.free_float)
    return setup.by_identity().as_loaded(), list(members.notes)
