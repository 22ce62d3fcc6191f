"""Splitting a change."""

from dataclasses import dataclass, field, replace

import pandas as pd

from shapdash.analyses.base import Result
from shapdash.analyses.change.percents import percent_doubts
from shapdash.analyses.change.resolve import ResolvedChange
from shapdash.analyses.change.setup import ChangeSetup
from shapdash.analyses.change.table import ChangeTable
from shapdash.change import side_by_side
from shapdash.change.factors import FormulaRecords
from shapdash.change.mix import MixRecords
from shapdash.change.result import ChangeAttribution
from shapdash.change.rows import PeriodRows, is_yes_or_no
from shapdash.columns import is_numeric, only_columns
from shapdash.notes import Note, warnings_first
from shapdash.parallel import Progress
from shapdash.survey.score import score_answers


@dataclass(frozen=True, eq=False, kw_only=True)
class ChangeResult(ChangeAttribution, Result[ResolvedChange]):
    """A change, split between its factors. docs/python.md describes each field."""

    records: MixRecords | FormulaRecords = field(repr=False)
    """Every period's rows, from which a report splits the others. Not part of the public API."""

    @property
    def columns(self) -> tuple[str, ...]:
        """The columns whose numbers are used."""
        if isinstance(self.records, FormulaRecords):
            return tuple(map(str, self.records.columns))
        return (*self.resolved.setup.amounts, *self.resolved.setup.volumes)


def run(resolved: ResolvedChange, progress: Progress = None) -> ChangeResult:
    """Split the change between the two periods."""
    setup, table = resolved.setup, resolved.table
    records: MixRecords | FormulaRecords
    notes = list(resolved.notes)
    if setup.method == "records":
        frame, scoring = _with_amounts_scored(setup, table)
        records = MixRecords.of(
            frame,
            _rows(setup, table),
            setup.amounts,
            setup.volumes,
            per_unit=bool(setup.per_unit),
            is_rate=bool(setup.is_rate),
        )
        split = records.split(_pair(setup, records.rows))
        notes += [*scoring, *table.percent_notes([*setup.amounts, *setup.volumes])]
    else:
        records = _formula_records(setup, table)
        split = records.split(_pair(setup, records.rows), progress=progress)
        if setup.method == "formula":
            notes += percent_doubts(records, table)
            notes += table.percent_notes(map(str, records.columns))
    split = replace(split, notes=warnings_first([*notes, *split.notes]))
    return _without_unused_columns(ChangeResult(**vars(split), resolved=resolved, records=records))


def _without_unused_columns(result: ChangeResult) -> ChangeResult:
    """Keep what a report needs. A result may be stored or sent on, and so holds no more."""
    resolved, records = result.resolved, result.records
    if resolved.setup.method == "typed":
        return result
    used = {*resolved.setup.columns, *result.columns}
    table = replace(resolved.table, frame=only_columns(resolved.table.frame, used))
    rows = replace(records.rows, data=only_columns(records.rows.data, used))
    return replace(
        result, resolved=replace(resolved, table=table), records=replace(records, rows=rows)
    )


def _rows(setup: ChangeSetup, table: ChangeTable) -> PeriodRows:
    items = list(setup.by or ())
    if setup.period:
        return PeriodRows.of(table.frame, table.periods(setup), items)
    before, after = setup.side_names or side_by_side.shared_and_own(*setup.amounts)[1:]
    return side_by_side.stacked(table.frame, items, before, after)


def _pair(setup: ChangeSetup, rows: PeriodRows) -> tuple[int, int]:
    """Find the places of the two periods. Typed or side by side, there are no others."""
    if setup.method == "typed" or setup.is_side_by_side:
        return 0, 1
    return rows.periods.pair(setup.before, setup.after)


def _formula_records(setup: ChangeSetup, table: ChangeTable) -> FormulaRecords:
    if setup.method == "typed":
        rows = side_by_side.stacked(table.frame[:1], [], *setup.labels)
        return FormulaRecords.of(replace(rows, data=table.frame), setup.formula)
    if setup.is_side_by_side:
        return FormulaRecords.of_columns(table.frame, setup.formula, setup.by or (), *setup.amounts)
    return FormulaRecords.of(_rows(setup, table), setup.formula)


def _with_amounts_scored(setup: ChangeSetup, table: ChangeTable) -> tuple[pd.DataFrame, list[Note]]:
    """Turn an amount in words, such as Agree, into numbers."""
    frame = table.frame
    worded = [
        name
        for name in setup.amounts
        if not is_numeric(frame[name]) and not is_yes_or_no(frame[name])
    ]
    if not worded:
        return frame, []
    scored = score_answers(frame[worded])
    notes = [note for note in scored.attrs["notes"] if note.kind == "scoring"]
    return frame.assign(**scored), notes
