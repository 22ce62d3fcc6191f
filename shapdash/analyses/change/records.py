"""A table's rows as the mathematics takes them, once the columns and periods are chosen."""

from dataclasses import replace
from typing import TypeAlias

import numpy as np

from shapdash.analyses.change.setup import ChangeSetup
from shapdash.analyses.change.table import ChangeTable
from shapdash.arrays import Ints
from shapdash.change import side_by_side
from shapdash.change.factors import FormulaRecords
from shapdash.change.mix import MixRecords
from shapdash.change.rows import PeriodRows
from shapdash.errors import InputError
from shapdash.words import quoted

Records: TypeAlias = MixRecords | FormulaRecords


def records_of(setup: ChangeSetup, table: ChangeTable) -> Records:
    """Give each row its period, its item and its numbers."""
    if setup.method == "records":
        return MixRecords.of(
            table.frame,
            _rows(setup, table),
            setup.amounts,
            setup.volumes,
            per_unit=bool(setup.per_unit),
            is_rate=bool(setup.is_rate),
        )
    if setup.method == "typed":
        rows = side_by_side.stacked(table.frame[:1], [], *setup.labels)
        return FormulaRecords.of(replace(rows, data=table.frame), setup.formula)
    if setup.is_side_by_side:
        return FormulaRecords.of_columns(table.frame, setup.formula, setup.by or (), *setup.amounts)
    return FormulaRecords.of(_rows(setup, table), setup.formula)


def _rows(setup: ChangeSetup, table: ChangeTable) -> PeriodRows:
    items = setup.by or ()
    if not setup.period:
        before, after = setup.side_names or side_by_side.shared_and_own(*setup.amounts)[1:]
        return side_by_side.stacked(table.frame, items, before, after)
    if setup.period in items:
        raise InputError(f"{quoted(setup.period)} holds the periods, so it cannot be an item.")
    return PeriodRows(table.frame, table.periods(setup), *table.items(items))


def compared(setup: ChangeSetup, records: Records) -> tuple[int, int]:
    """Find the places of the two periods. Typed or side by side, there are no others."""
    if setup.method == "typed" or setup.is_side_by_side:
        return 0, 1
    return records.rows.periods.pair(setup.before, setup.after)


def columns_of(records: Records, setup: ChangeSetup) -> tuple[str, ...]:
    """List the columns whose numbers are used."""
    if isinstance(records, FormulaRecords):
        return tuple(map(str, records.columns))
    return (*setup.amounts, *setup.volumes)


def has_factor_rows(records: Records) -> bool:
    """Tell whether each factor has a row, so that the records are not the table's rows."""
    return isinstance(records, FormulaRecords) and records.has_factor_rows


def for_records(codes: Ints, records: Records) -> Ints:
    """Repeat the codes of a table's rows if, side by side, each row is two records."""
    return codes if records.rows.periods.column else np.tile(codes, 2)
