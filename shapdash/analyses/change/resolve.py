"""From a setup and a table to the columns and the two periods of a change."""

from dataclasses import dataclass, replace

from shapdash import lexicon
from shapdash.analyses.base import Resolved, Runner, run_now
from shapdash.analyses.change.guess_columns import with_columns_chosen
from shapdash.analyses.change.guess_periods import with_periods_chosen
from shapdash.analyses.change.setup import ChangeSetup
from shapdash.analyses.change.table import ChangeTable, change_table
from shapdash.analyses.change.typed import typed_table
from shapdash.errors import InputError
from shapdash.notes import Note, warning
from shapdash.tables.table import Table
from shapdash.words import quoted, quoted_listing, verb


class Unchosen(InputError):
    """The table gives no reason to choose a column, so the user has to."""


@dataclass(frozen=True, eq=False, kw_only=True)
class ResolvedChange(Resolved[ChangeSetup]):
    """A change that is ready to be split."""

    table: ChangeTable

    @property
    def key(self) -> object:
        """What the answer depends on. Typed factors are all in the setup."""
        return self.setup.key() if self.setup.method == "typed" else super().key


def resolve(setup: ChangeSetup, table: Table | None, runner: Runner = run_now) -> ResolvedChange:
    """Choose whichever columns and periods the setup leaves open."""
    if setup.method == "typed":
        return ResolvedChange(setup=setup, table=typed_table(setup))
    assert table is not None
    if setup.is_stated:
        _check_stated(setup)
    prepared = prepared_table(table, runner)
    chosen = columns_chosen(setup, prepared, runner)
    _check_chosen(chosen)
    notes = (*_guess_notes(setup, chosen), *_currency_warnings(prepared))
    return ResolvedChange(setup=with_periods_chosen(chosen, prepared), table=prepared, notes=notes)


def prepared_table(table: Table, runner: Runner) -> ChangeTable:
    """Make per cent signs count, and ask about any totals among the rows."""
    return runner("Reading…", table, lambda _: change_table(table))


def gone(setup: ChangeSetup, table: Table) -> list[str]:
    """List the columns that a remembered setup uses, and the table does not have."""
    if setup.is_stated:
        return []
    return [name for name in setup.named_as(table.frame).columns if name not in table.frame]


def columns_chosen(setup: ChangeSetup, table: ChangeTable, runner: Runner) -> ChangeSetup:
    """Fill in the columns, as far as the table tells."""
    names = gone(setup, table)
    if names:
        raise InputError(
            f"{quoted(table.name)} has no {verb(len(names), 'column', 'columns')} "
            f"{quoted_listing(names, 12)}, which this setup uses."
        )
    named = setup.named_as(table.frame)
    key = table, named.key()
    chosen = runner("Choosing the columns…", key, lambda _: with_columns_chosen(named, table))
    if chosen.is_rate and not chosen.volumes:  # with no volume, each row is one unit
        chosen = replace(chosen, is_rate=False)
    return chosen.with_view_of(setup)


def _check_stated(setup: ChangeSetup) -> None:
    if setup.formula and (setup.amount or setup.volume or setup.per_unit):
        raise InputError(
            "A formula names its own columns. Leave out the amount, the volume and per unit."
        )


def _check_chosen(setup: ChangeSetup) -> None:
    """Raise for the first thing that the table gave no reason to choose."""
    if setup.period is None:
        raise Unchosen("Choose the column that holds the periods, such as a date or a year.")
    if setup.is_side_by_side and len(setup.amounts) < 2:
        raise Unchosen("Choose the two columns to compare, one for before and one for after.")
    if setup.method == "records" and not setup.amounts:
        raise Unchosen("Choose the amount: the column whose total or average has changed.")
    if setup.method == "records" and setup.is_side_by_side and len(setup.volumes) == 1:
        raise Unchosen("Choose a column of volume for both periods, or for neither.")


def _guess_notes(setup: ChangeSetup, chosen: ChangeSetup) -> list[Note]:
    """Say which columns the user did not choose."""
    guessed = []
    if setup.period is None and chosen.period:
        guessed.append(f"{quoted(chosen.period)} for the periods")
    if chosen.method == "records":
        if not setup.amounts and not (setup.before and chosen.is_side_by_side):
            guessed.append(f"{quoted_listing(chosen.amounts)} for the amount")
        if setup.volume is None and chosen.volumes:
            guessed.append(f"{quoted_listing(chosen.volumes)} for the volume")
    if setup.by is None and chosen.by:
        guessed.append(f"{quoted_listing(chosen.by)} for the items")
    return [Note(f"Chosen from the table: {', '.join(guessed)}.", "role")] if guessed else []


def _currency_warnings(table: ChangeTable) -> list[Note]:
    return [
        warning(
            f"{quoted(name)} has several values, and amounts are added up without converting them.",
            name,
        )
        for name in table.frame.columns
        if lexicon.is_word(name, "currency") and table.levels(name) > 1
    ]
