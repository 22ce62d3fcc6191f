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
from shapdash.change.rows import Cells, PeriodRows, numbers_in
from shapdash.change.steps import MarginMeasures, Measure
from shapdash.errors import InputError
from shapdash.words import quoted

Records: TypeAlias = MixRecords | FormulaRecords


def records_of(setup: ChangeSetup, table: ChangeTable) -> Records:
    """Give each row its period, its item and its numbers."""
    if setup.method == "records":
        return _mix_records(setup, table)
    if setup.method == "typed":
        rows = side_by_side.stacked(table.frame[:1], [], *setup.labels)
        return FormulaRecords.of(replace(rows, data=table.frame), setup.formula)
    if setup.is_side_by_side:
        return FormulaRecords.of_columns(table.frame, setup.formula, setup.by or (), *setup.amounts)
    rows = _rows(setup, table)
    return FormulaRecords.of(rows, setup.formula, _cells(setup, table, rows))


def records_to_split(setup: ChangeSetup, table: ChangeTable) -> Records:
    """Give the records, added up over the items if a formula is for their sums."""
    records = records_of(setup, table)
    return records.pooled() if isinstance(records, FormulaRecords) and setup.pooled else records


def _mix_records(setup: ChangeSetup, table: ChangeTable) -> MixRecords:
    _check_roles(setup)

    def measure(names: tuple[str, ...]) -> Measure | None:
        """Take a measure from one column, or from one for each period if they are side by side."""
        if not names:
            return None
        if not setup.is_side_by_side:
            return Measure(names[0], numbers_in(table.frame[names[0]]))
        sides = [numbers_in(table.frame[name]) for name in (names[0], names[-1])]
        return Measure(names[0], np.concatenate(sides))

    amounts, volumes = measure(setup.amounts), measure(setup.volumes)
    assert amounts is not None
    margin = MarginMeasures(
        measure(setup.cost),
        setup.cost_is or "line",
        measure(setup.discount),
        setup.discount_is or "line",
        bool(setup.before_discount),
        measure(setup.exchange_rate),
    )
    rows = _rows(setup, table)
    return MixRecords.of(
        rows,
        _cells(setup, table, rows),
        amounts.values,
        volumes.values if volumes else None,
        margin,
        figure=setup.figure,
        is_rate=bool(setup.is_rate),
    )


def _check_roles(setup: ChangeSetup) -> None:
    """Refuse a column in two roles, too many columns in one, and a margin with no cost."""
    roles: dict[str, str] = {}
    for role, names in setup.measures.items():
        if len(names) > (2 if setup.is_side_by_side else 1):
            raise InputError(f"Give one column for the {role}, or two if periods are side by side.")
        for name in names:
            if roles.setdefault(name, role) != role:
                raise InputError(f"{quoted(name)} cannot be both the {roles[name]} and the {role}.")
    if setup.margin and not setup.cost:
        raise InputError("A margin needs a cost. Choose the column that holds it.")
    if setup.margin and setup.per_unit:
        raise InputError("Explain either the margin or the figure per unit, not both.")


def _cells(setup: ChangeSetup, table: ChangeTable, rows: PeriodRows) -> Cells:
    product = setup.product
    if not product or set(product) <= set(setup.by or ()):
        return Cells.of_items(rows)
    if setup.period in product:
        raise InputError(f"{quoted(setup.period)} holds the periods, so it cannot be the product.")

    def crossed() -> Cells:
        codes, products = table.items(product)
        return Cells.of(rows, np.tile(codes, 2) if setup.is_side_by_side else codes, products)

    return table.remembered(("cells", setup.by, product, setup.is_side_by_side), crossed)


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
    return tuple(name for names in setup.measures.values() for name in names)


def has_factor_rows(records: Records) -> bool:
    """Tell whether each factor has a row, so that the records are not the table's rows."""
    return isinstance(records, FormulaRecords) and records.has_factor_rows


def for_records(codes: Ints, records: Records) -> Ints:
    """Repeat the codes of a table's rows if, side by side, each row is two records."""
    return codes if records.rows.periods.column else np.tile(codes, 2)
