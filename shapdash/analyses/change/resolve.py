"""From a setup and a table to the columns and the two periods of a change."""

from collections.abc import Hashable
from dataclasses import dataclass, replace

from shapdash.analyses.base import Resolved, Runner, run_now
from shapdash.analyses.change.amounts.free_lines import with_free_lines_settled
from shapdash.analyses.change.amounts.settle import with_amounts_settled
from shapdash.analyses.change.columns.guess import with_columns_chosen
from shapdash.analyses.change.columns.item_doubts import item_doubts
from shapdash.analyses.change.columns.margin import margin_columns
from shapdash.analyses.change.columns.notes import column_notes
from shapdash.analyses.change.columns.ratings import with_answers_scored
from shapdash.analyses.change.columns.repeated_totals import with_orders_counted_once
from shapdash.analyses.change.columns.unchosen import check_chosen
from shapdash.analyses.change.periods.guess import with_periods_chosen
from shapdash.analyses.change.periods.unfinished import with_span_settled
from shapdash.analyses.change.records import columns_of, records_of
from shapdash.analyses.change.setup import ChangeSetup
from shapdash.analyses.change.table import ChangeTable, change_table
from shapdash.analyses.change.typed import typed_table
from shapdash.errors import InputError
from shapdash.notes import Note
from shapdash.tables.table import Table
from shapdash.words import quoted, quoted_listing, verb


@dataclass(frozen=True, eq=False, kw_only=True)
class ResolvedChange(Resolved[ChangeSetup]):
    """A change that is ready to be split."""

    table: ChangeTable
    """Filtered and scored, and without its totals."""
    in_use: frozenset[Hashable] | None = None
    """The columns that the answer rests on. None if any might have been taken for the amount."""
    has_discounts: bool = False
    """Whether the table has a column of discounts, be it split from the prices or not."""

    @property
    def key(self) -> object:
        """What the answer depends on. Typed factors are all in the setup."""
        return self.setup.key() if self.setup.method == "typed" else super().key

    def accepted(self) -> ChangeSetup:
        """Give the setup as it is. It remembers a rating's scale, and sales need no memory."""
        return self.setup

    def uses(self, column: Hashable) -> bool:
        """Tell whether a doubt about this column could change the answer."""
        return self.in_use is None or column in self.in_use


def resolve(setup: ChangeSetup, table: Table | None, runner: Runner = run_now) -> ResolvedChange:
    """Choose whichever columns and periods the setup leaves open, and the rows that count."""
    if setup.method == "typed":
        return ResolvedChange(setup=setup, table=typed_table(setup))
    assert table is not None
    if setup.is_stated:
        _check_stated(setup)
    whole = whole_table(table, runner)
    filtered = filtered_table(setup, whole, runner)
    chosen = columns_chosen(setup, filtered, runner)
    resolved = runner(
        "Checking the rows…",
        (filtered, setup.key()),
        lambda _: _checked(setup, chosen, filtered, whole, table),
    )
    return replace(resolved, setup=resolved.setup.with_view_of(setup))


def _checked(
    own: ChangeSetup, chosen: ChangeSetup, table: ChangeTable, whole: ChangeTable, source: Table
) -> ResolvedChange:
    """Settle what the rows leave open. `own` is the user's setup, and `chosen` has its columns."""
    check_chosen(chosen, table)
    chosen, table, scoring = with_answers_scored(chosen, table, whole)
    chosen = with_periods_chosen(chosen, table)
    table, about_orders = with_orders_counted_once(chosen, table)
    chosen, table, about_amounts = with_amounts_settled(own, chosen, table, whole, source)
    table, about_free_lines = with_free_lines_settled(own, chosen, table)
    chosen, table, about_span = with_span_settled(own, chosen, table)
    records = records_of(chosen, table)
    notes = (
        *_filter_notes(chosen, whole),
        *column_notes(own, chosen, table),
        *scoring,
        *about_orders,
        *about_amounts,
        *about_free_lines,
        *about_span,
        *(item_doubts(chosen, table, records, source.reread is not None) if own.by is None else ()),
    )
    in_use = None
    if own.amounts or chosen.method == "formula":
        named = *chosen.columns, *chosen.row_filter.columns, *columns_of(records, chosen)
        in_use = frozenset([*named, *(note.column for note in notes)])
    has_discounts = chosen.method == "records" and bool(margin_columns(chosen, table).discount)
    return ResolvedChange(
        setup=chosen, table=table, notes=notes, in_use=in_use, has_discounts=has_discounts
    )


def whole_table(table: Table, runner: Runner) -> ChangeTable:
    """Make per cent signs count."""
    return runner("Reading…", table, lambda _: change_table(table))


def filtered_table(setup: ChangeSetup, whole: ChangeTable, runner: Runner) -> ChangeTable:
    """Keep the rows that pass the filter."""
    _check_present(setup, whole)
    row_filter = setup.named_as(whole.frame).row_filter
    if not row_filter.columns:
        return whole
    key = whole, row_filter
    return runner("Filtering…", key, lambda _: whole.with_rows(row_filter.passing(whole)))


def _filter_notes(setup: ChangeSetup, whole: ChangeTable) -> list[Note]:
    row_filter = setup.row_filter
    if not row_filter.columns:
        return []
    return [row_filter.note(whole, row_filter.passing(whole)).changed(matters=True)]


def gone(setup: ChangeSetup, table: Table) -> list[str]:
    """List the columns that a remembered setup uses, and the table does not have."""
    if setup.is_stated:
        return []
    named = setup.named_as(table.frame)
    used = dict.fromkeys([*named.columns, *named.row_filter.columns])
    return [name for name in used if name not in table.frame]


def _check_present(setup: ChangeSetup, table: Table) -> None:
    names = gone(setup, table)
    if names:
        raise InputError(
            f"{quoted(table.name)} has no {verb(len(names), 'column', 'columns')} "
            f"{quoted_listing(names, 12)}, which this setup uses."
        )


def columns_chosen(setup: ChangeSetup, table: ChangeTable, runner: Runner) -> ChangeSetup:
    """Fill in the columns, as far as the table tells."""
    named = setup.named_as(table.frame)
    if named.by == () and named.product is None:  # whoever wants no items wants no mix either
        named = replace(named, product=())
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
