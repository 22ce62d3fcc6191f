"""A line with an empty amount, cost or exchange rate must not pass for one that was never sold."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from shapdash.analyses.change.amounts.choices import EmptyCells
from shapdash.analyses.change.amounts.currencies import currency_columns
from shapdash.analyses.change.records import Records, compared, for_records, records_of
from shapdash.analyses.change.setup import ChangeSetup
from shapdash.analyses.change.table import ChangeTable
from shapdash.arrays import Bools, Floats, Ints
from shapdash.change.factors import FormulaRecords
from shapdash.change.mix import MixRecords
from shapdash.change.rows import numbers_in
from shapdash.notes import Choice, Note
from shapdash.words import count, quoted_listing, verb

_REPLIES: dict[EmptyCells, str] = {
    "leave out": "Leave those lines out",
    "estimate": "Estimate them from like lines",
    "zero": "Count them as 0",
}


class _Gaps(NamedTuple):
    """A measure that some records lack."""

    columns: tuple[str, ...]
    """One, or two side by side."""
    values: Floats
    is_empty: Bools
    scale: Floats | None
    """What the measure is in proportion to, as an amount is to the volume."""
    kinds: Ints
    """For each record, which others are like it: those of its product, or of its currency."""


def with_empty_cells_settled(
    setup: ChangeSetup, table: ChangeTable
) -> tuple[ChangeTable, list[Note]]:
    """Treat empty cells as the user says. Until then their lines are left out, with a doubt."""
    records = records_of(setup, table)
    if isinstance(records, FormulaRecords):
        found = _in_formula(records)
    else:
        found = _in_measures(setup, table, records)
    if not found:
        return table, []
    is_empty = np.any([gaps.is_empty for gaps in found], axis=0)
    is_compared = np.isin(records.rows.periods.codes, compared(setup, records))
    if setup.empty_cells in ("estimate", "zero"):
        for gaps in found:
            filled = _filled(gaps, setup, records)
            sides = np.split(filled, 2 if setup.is_side_by_side else 1)
            table = table.with_values(pd.DataFrame(dict(zip(gaps.columns, sides, strict=False))))
    elif isinstance(records, FormulaRecords):
        table = table.with_rows(~is_empty)
    lacking = [gaps for gaps in found if (gaps.is_empty & is_compared).any()]
    if not lacking:
        return table, []
    return table, [_note(setup, lacking, int((is_empty & is_compared).sum()))]


def _in_formula(records: FormulaRecords) -> list[_Gaps]:
    """Find the gaps among sales lines. With one row for each item, the user has to fill them."""
    if not records.rows.periods.column:
        return []
    found = [
        _Gaps((str(name),), values, np.isnan(values), None, records.rows.codes)
        for name, values in zip(records.columns, records.values, strict=True)
        if np.isnan(values).any()
    ]
    return found if found and records.has_many_rows else []


def _in_measures(setup: ChangeSetup, table: ChangeTable, records: MixRecords) -> list[_Gaps]:
    """Find the lines that were sold, but lack an amount, a cost or a rate."""
    if setup.per_unit and not (setup.cost or setup.exchange_rate):
        return []  # an average of the lines that are known is fair
    volumes, amounts = records.volumes, records.amounts
    cost_scales = {"line": volumes, "unit": None, "profit": volumes}
    measures = [
        (setup.amounts, None if setup.is_rate else volumes),
        (setup.cost, cost_scales[setup.cost_is or "line"]),
        (setup.exchange_rate, None),
    ]
    found = []
    for columns, scale in measures:
        if not any(table.frame[name].hasnans for name in columns):
            continue
        sides = (columns[0], columns[-1]) if setup.is_side_by_side else columns
        values = np.concatenate([numbers_in(table.frame[name]) for name in sides])
        if volumes is not None:
            was_sold = np.nan_to_num(volumes) != 0
        elif columns == setup.amounts:
            was_sold = np.repeat([_is_misread(name, table) for name in sides], len(table.frame))
        else:
            was_sold = np.nan_to_num(amounts) != 0
        kinds = records.cells.product_codes[records.cells.codes]
        if columns == setup.exchange_rate:
            kinds = for_records(table.items(currency_columns(table)[:1])[0], records)
        if (np.isnan(values) & was_sold).any():
            found.append(_Gaps(columns, values, np.isnan(values) & was_sold, scale, kinds))
    return found


def _is_misread(name: str, table: ChangeTable) -> bool:
    """Tell whether the reader found something other than a number in some of a column's cells."""
    return any(
        note.column == name and note.kind == "values" and note.rows and note.matters
        for note in table.notes
    )


def _filled(gaps: _Gaps, setup: ChangeSetup, records: Records) -> Floats:
    """Estimate from the product's lines in the period, or else in any, or else from all lines."""
    is_rate = gaps.columns == setup.exchange_rate
    if setup.empty_cells == "zero":
        return np.where(gaps.is_empty, 1.0 if is_rate else 0.0, gaps.values)
    periods = records.rows.periods.codes + 1
    scale = np.ones(len(periods)) if gaps.scale is None else np.nan_to_num(gaps.scale)
    is_known = ~np.isnan(gaps.values) & (scale != 0)
    groupings = [pd.factorize(gaps.kinds * (periods.max() + 1) + periods)[0], gaps.kinds]
    if not is_rate:  # one currency's rate says nothing of another's
        groupings.append(periods)
    filled = gaps.values.copy()
    for groups in groupings:
        sums = np.bincount(groups, np.where(is_known, gaps.values, 0))
        sizes = np.bincount(groups, scale * is_known)
        usual = np.divide(sums, sizes, out=np.full(len(sums), np.nan), where=sizes != 0)
        rows = np.flatnonzero(gaps.is_empty & np.isnan(filled))
        filled[rows] = usual[groups[rows]] * scale[rows]
    return filled


def _note(setup: ChangeSetup, found: list[_Gaps], lines: int) -> Note:
    """Say what became of the lines, and offer the other treatments."""
    names = [
        name
        for gaps in found
        for name, is_empty in zip(
            gaps.columns, np.split(gaps.is_empty, len(gaps.columns)), strict=True
        )
        if is_empty.any()
    ]
    fact = f"{count(lines, 'line')} {verb(lines, 'has', 'have')} no number for "
    fact += f"{quoted_listing(names)}"
    labels, zero = dict(_REPLIES), "Such a cell counts as 0."
    if all(gaps.columns == setup.exchange_rate for gaps in found):
        labels["zero"], zero = "They need no converting", "Such a line is not converted."
    replies = {way: Choice(label, {"empty_cells": way}) for way, label in labels.items()}
    taken = replies.pop(setup.empty_cells or "leave out")
    outcomes = {
        "estimate": "Such a cell is estimated from its item's other lines.",
        "zero": zero,
        "leave out": "Such a line is left out, with its volume.",
    }
    sentence = f"{fact}. {outcomes[setup.empty_cells or 'leave out']}"
    note = Note(sentence, "assumption", matters=True, choices=replies.values())
    if setup.empty_cells:
        return note
    return note.in_doubt(f"{fact}. What should be done about that?", taken)
