"""Splitting a change."""

from dataclasses import dataclass, field, replace

from shapdash.analyses.base import Result
from shapdash.analyses.change.records import Records, columns_of, compared, records_to_split
from shapdash.analyses.change.resolve import ResolvedChange
from shapdash.analyses.change.where.found import Where
from shapdash.analyses.change.where.locate import locate
from shapdash.analyses.change.where.sampling import chance_of
from shapdash.change.factors import FormulaRecords
from shapdash.change.locate.chance import Chance
from shapdash.change.result import ChangeAttribution
from shapdash.columns import only_columns
from shapdash.notes import warnings_first
from shapdash.parallel import Progress


@dataclass(frozen=True, eq=False, kw_only=True)
class ChangeResult(ChangeAttribution, Result[ResolvedChange]):
    """A change, split between its factors. docs/python.md describes each field."""

    records: Records = field(repr=False)
    """Every period's rows, from which a report splits the others. Not part of the public API."""
    where: Where | None = field(repr=False)
    """The sums in which segments are looked for. None if there are no dimensions."""
    chance: Chance | None = field(repr=False)
    """How far chance could move the figure, if it is an average of sampled rows."""

    @property
    def columns(self) -> tuple[str, ...]:
        """The columns whose numbers are used."""
        return columns_of(self.records, self.resolved.setup)


def run(resolved: ResolvedChange, progress: Progress = None) -> ChangeResult:
    """Split the change between the two periods."""
    setup, table = resolved.setup, resolved.table
    records = records_to_split(setup, table)
    pair = compared(setup, records)
    if isinstance(records, FormulaRecords):
        split = records.split(pair, progress=progress)
    else:
        split = records.split(pair)
    notes = list(resolved.notes)
    if setup.method != "typed":
        notes += table.percent_notes(columns_of(records, setup))
    split = replace(split, notes=warnings_first([*notes, *split.notes]))
    result = ChangeResult(
        **vars(split),
        resolved=resolved,
        records=records,
        where=locate(setup, table, records),
        chance=chance_of(setup, table, records),
    )
    return _without_unused_columns(result)


def _without_unused_columns(result: ChangeResult) -> ChangeResult:
    """Keep what a report needs. A result may be stored or sent on, and so holds no more."""
    resolved, records = result.resolved, result.records
    if resolved.setup.method == "typed":
        return result
    used = {*resolved.setup.columns, *result.columns}
    table = resolved.table.narrowed(used)
    rows = replace(records.rows, data=only_columns(records.rows.data, used))
    return replace(
        result, resolved=replace(resolved, table=table), records=replace(records, rows=rows)
    )
