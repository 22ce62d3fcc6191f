"""Giving cells the text that they would have in the same sheet saved as CSV."""

from collections import defaultdict
from typing import get_args

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from shapdash.arrays import Bools, Floats, Ints
from shapdash.tables.cells.details.sheet import SheetDetails
from shapdash.tables.cells.durations import Clock, duration_text, seconds_in
from shapdash.tables.cells.grid import Cells
from shapdash.tables.text import TEXT

_CLOCKS: dict[str, Clock] = {clock: clock for clock in get_args(Clock)}
_SECONDS = {"h": 3_600, "m": 60, "s": 1}


def as_shown(columns: list[Cells], details: SheetDetails, start: tuple[int, int]) -> list[Cells]:
    """Apply the details. `start` is the row and column of the first cell, counted from 1."""
    first_row, first_column = start
    positions: dict[tuple[int, str], list[Ints]] = defaultdict(list)
    for unit, rows, numbers in details.formatted:
        for number in np.unique(numbers).tolist():
            positions[number - first_column, unit].append(rows[numbers == number] - first_row)
    columns = list(columns)
    _empty_uncalculated(columns, details, start)
    for (place, unit), parts in positions.items():
        if 0 <= place < len(columns):  # an empty cell has a format too
            has_unit = np.isin(np.arange(len(columns[place])), np.concatenate(parts))
            apply = _as_durations if unit in _CLOCKS or unit in _SECONDS else _with_sign
            columns[place] = apply(columns[place], has_unit, unit)
    return columns


def _empty_uncalculated(
    columns: list[Cells], details: SheetDetails, start: tuple[int, int]
) -> None:
    """Empty the cells that hold a 0 in place of their formula's value."""
    rows, places = (np.array(details.uncalculated, int).reshape(-1, 2) - start).T
    for place in set(places.tolist()).intersection(range(len(columns))):
        cells = columns[place]
        assert cells.native is not None
        is_empty = np.isin(np.arange(len(cells)), rows[places == place])
        written = pc.if_else(is_empty, None, cells.written)  # as a date, the 0 is text
        columns[place] = Cells(written, np.where(is_empty, np.nan, cells.native))


def _with_sign(cells: Cells, has_unit: Bools, sign: str) -> Cells:
    """Write numbers with their sign. They stay true numbers, and 12% becomes 12, as text does."""
    assert cells.native is not None
    is_signed, native = has_unit & ~np.isnan(cells.native), cells.native
    if sign == "%":
        native = native.copy()
        native[is_signed] = _in_per_cent(native[is_signed])
    digits = Cells(pa.nulls(is_signed.sum(), TEXT), native[is_signed]).text
    space = "" if sign == "%" else " "
    text = pc.binary_join_element_wise(digits, pa.scalar(sign, TEXT), pa.scalar(space, TEXT))
    return Cells(pc.replace_with_mask(cells.written, pa.array(is_signed), text), native)


@np.errstate(over="ignore")
def _in_per_cent(fractions: Floats) -> Floats:
    """Multiply by 100, without turning 0.07 into 7.000000000000001."""
    product = 100 * fractions
    rounded = product.round(10)
    return np.where(np.isclose(rounded, product, rtol=1e-15, atol=0), rounded, product)


def _as_durations(cells: Cells, has_unit: Bools, unit: str) -> Cells:
    """Write durations in the parts that their format shows. With one part, they are numbers."""
    assert cells.native is not None
    encoded = cells.written.filter(has_unit).dictionary_encode()
    text, numbers = [], []
    for written in encoded.dictionary.to_pylist():
        seconds = seconds_in(written)
        if seconds is None:
            text.append(written)
            numbers.append(np.nan)
        elif unit in _CLOCKS:
            text.append(duration_text(seconds, _CLOCKS[unit]))
            numbers.append(np.nan)
        else:
            text.append(None)
            numbers.append(seconds / _SECONDS[unit])
    counted = pa.array(numbers, pa.float64()).take(encoded.indices).to_numpy(zero_copy_only=False)
    native = cells.native.copy()
    native[has_unit] = np.fmax(native[has_unit], counted)  # whichever is no NaN
    shown = pa.array(text, TEXT).take(encoded.indices)
    return Cells(pc.replace_with_mask(cells.written, pa.array(has_unit), shown), native)
