"""The per cent and currency signs that the reader takes off a column's numbers.

They are recorded in the frame's `attrs`, so that 5% can still count as 0.05 after the frame has
been filtered, sorted or copied in Python.
"""

from collections.abc import Hashable, Mapping
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from shapdash.arrays import Bools, Floats
from shapdash.columns import Record, is_numeric
from shapdash.tables.cells.grid import Cells
from shapdash.tables.numerals import CURRENCY, read_numbers
from shapdash.tables.text import TEXT, has_bytes, has_character, matches

_GLANCE = 2_000
SYMBOLS = {"EUR": "€", "GBP": "£", "USD": "$", "JPY": "¥", "INR": "₹", "S/.": "S/", "S/ ": "S/"}


class Signs(NamedTuple):
    """One column's signs. Its fields are plain, since pandas writes `attrs` to Parquet as JSON."""

    currency: str = ""
    percents: tuple[float, ...] = ()
    """Each different number that had a per cent sign."""
    is_all_percents: bool = False
    unsigned_rows: tuple[int, ...] = ()
    """The rows that have one of those numbers without the sign."""


def find_signs(cells: Cells, column: pd.Series) -> Signs:
    """Find the signs of a column of numbers in the cells that it was read from."""
    glance = cells.take(slice(_GLANCE)).written
    currency = currency_in(glance) if has_bytes(glance, r"[^-\d.,%]") else ""
    if not has_character(cells.wordings, "%"):
        return Signs(currency)
    values = column.to_numpy(dtype=float)
    is_signed = matches(cells.written, "%") & ~np.isnan(values)
    is_bare = ~is_signed & ~np.isnan(values)
    percents = pd.unique(values[is_signed])
    twins = np.flatnonzero(is_bare & np.isin(values, percents))
    return Signs(currency, tuple(percents.tolist()), not is_bare.any(), tuple(twins.tolist()))


def currency_in(cells: pa.Array, *, whole: bool = False) -> str:
    """Find the one currency among the cells. With `whole`, a cell holds nothing else."""
    pattern = f"^(?P<sign>{CURRENCY})$" if whole else f"(?P<sign>{CURRENCY})"
    signs = pc.extract_regex(cells, pattern).drop_null().field("sign").unique().to_pylist()
    return SYMBOLS.get(signs[0], signs[0]) if len(signs) == 1 else ""


def attach_signs(frame: pd.DataFrame, signs: Mapping[str, Signs]) -> None:
    """Record the columns' signs in the frame."""
    frame.attrs["signs"] = Record((n, found) for n, found in signs.items() if found != Signs())


def signs_of(frame: pd.DataFrame) -> dict[Hashable, Signs]:
    """Look up the signs of those of the frame's columns that had any, also under a new name."""
    recorded = {name: Signs(*signs) for name, signs in frame.attrs.get("signs", {}).items()}
    found = {name: recorded[name] for name in frame.columns if name in recorded}
    lost = [signs for name, signs in recorded.items() if name not in frame and signs.percents]
    new_names = [name for name in frame.columns if name not in frame.attrs.get("columns", ())]
    for signs, name in product(lost, new_names):
        if _has_just(frame[name], signs.percents):
            found[name] = signs
    return found


def _has_just(column: pd.Series, numbers: tuple[float, ...]) -> bool:
    return is_numeric(column) and set(column.dropna().unique().tolist()) == set(numbers)


def percent_cells(column: pd.Series, signs: Signs) -> Bools:
    """Find the cells that hold 5 for 5%. There are none once the user has converted them."""
    if not signs.percents or not is_numeric(column):
        return np.zeros(len(column), dtype=bool)
    values = column.to_numpy(dtype=float, na_value=np.nan)
    percents = np.array(signs.percents)
    is_as_read = _is_among(values, percents)
    if not signs.is_all_percents:
        return is_as_read & ~np.asarray(column.index.isin(signs.unsigned_rows))
    is_divided = _is_among(values * 100, percents)
    telling = (values != 0) & ~np.isnan(values)  # zero is the same either way
    as_read = int((is_as_read & telling).sum())
    # A converted number may equal one that was read by chance, but not most of them.
    if as_read == 0 or 2 * as_read < telling.sum() or as_read < (is_divided & telling).sum():
        return np.zeros(len(column), dtype=bool)
    return ~np.isnan(values)


def _is_among(values: Floats, known: Floats) -> Bools:
    return np.asarray(pd.Series(values.round(9)).isin(known.round(9)))


def read_percent_text(column: pd.Series) -> tuple[Floats, Bools] | None:
    """Read a column such as "5%", "12%" that another library left as text.

    Returns its numbers, and which of them had the sign; or None for any other column.
    """
    if is_numeric(column) or not any("%" in str(cell) for cell in column.array[:200].tolist()):
        return None
    text = pa.array(column.astype("str").str.strip().tolist(), TEXT, from_pandas=True)
    for mark in ".,":
        values = read_numbers(text, mark)
        if np.isnan(values).sum() == text.null_count:
            return values, matches(text, "%")
    return None
