"""A table's rows, each with its period and item, and the numbers in its columns."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from shapdash.arrays import Floats, Ints
from shapdash.change.periods import Periods
from shapdash.columns import NO_WORDS, YES_WORDS, is_numeric
from shapdash.errors import InputError
from shapdash.words import name_key, quoted

BLANK, EVERYTHING = "(blank)", "All"


@dataclass(frozen=True, eq=False)
class PeriodRows:
    data: pd.DataFrame
    periods: Periods
    codes: Ints
    """For each row, its place among `items`."""
    items: pd.Index

    @classmethod
    def of(cls, data: pd.DataFrame, periods: Periods, by: Sequence[Hashable]) -> "PeriodRows":
        if periods.column in by:
            raise InputError(
                f"{quoted(periods.column)} holds the periods, so it cannot be an item."
            )
        return cls(data, periods, *code_items(data, by))


@dataclass(frozen=True, eq=False)
class Cells:
    """Each product within each item. Prices belong to products, and parts are shown by item."""

    codes: Ints
    """For each record, its cell."""
    item_codes: Ints
    """For each cell, its place among the items."""
    product_codes: Ints
    products: pd.Index
    are_crossed: bool = False
    """Whether any item has several products."""

    @classmethod
    def of_items(cls, rows: PeriodRows) -> "Cells":
        """Take the items themselves for the products."""
        places = np.arange(len(rows.items))
        return cls(rows.codes, places, places, rows.items)

    @classmethod
    def of(cls, rows: PeriodRows, product_codes: Ints, products: pd.Index) -> "Cells":
        """Cross the items with each record's product, unless the items are as fine or finer."""
        codes, pairs = pd.factorize(rows.codes * len(products) + product_codes)
        if len(pairs) <= len(rows.items):
            return cls.of_items(rows)
        return cls(codes, pairs // len(products), pairs % len(products), products, True)


def code_items(data: pd.DataFrame, by: Sequence[Hashable]) -> tuple[Ints, pd.Index]:
    """An empty cell is an item like any other, so that its rows still count."""
    if not by:
        return np.zeros(len(data), dtype=np.intp), pd.Index([EVERYTHING])
    levels, parts = [], []
    for name in by:
        codes, values = pd.factorize(data[name])
        if len(codes) and codes.min() < 0:
            values = pd.Index(list(dict.fromkeys([*values, BLANK])), dtype=object)
            codes = np.where(codes < 0, values.get_loc(BLANK), codes)
        is_category = isinstance(values, pd.CategoricalIndex)
        levels.append(pd.Index(list(values) if is_category else values, name=name))
        parts.append(codes)
    codes, members = parts[0], [np.arange(len(levels[0]))]
    for level, part in zip(levels[1:], parts[1:], strict=True):
        codes, pairs = pd.factorize(codes * len(level) + part)
        members = [*(member[pairs // len(level)] for member in members), pairs % len(level)]
    return codes, levels[0] if len(by) == 1 else pd.MultiIndex(levels, members, names=by)


def item_label(item: object) -> str:
    parts = item if isinstance(item, tuple) else (item,)
    return " / ".join(f"{p:.0f}" if isinstance(p, float) and p % 1 == 0 else str(p) for p in parts)


def is_yes_or_no(column: pd.Series) -> bool:
    if column.dtype.kind == "b" or is_numeric(column):
        values = column.to_numpy(dtype=float, na_value=np.nan)
        return bool(((values == 0) | (values == 1) | np.isnan(values)).all())
    words = {name_key(word) for word in column.iloc[:2000].dropna().unique()}
    return bool(words) and words <= YES_WORDS | NO_WORDS


def numbers_in(column: pd.Series) -> Floats:
    """Yes counts as 1 and no as 0. Empty cells are NaN."""
    if is_numeric(column) or column.dtype.kind == "b":
        values: Floats = column.to_numpy(dtype=float, na_value=np.nan)
        if len(values) and max(np.fmax.reduce(values), -np.fmin.reduce(values)) > 1e100:
            raise InputError(f"{quoted(column.name)} holds a number that is too large to add up.")
        return values
    codes, words = pd.factorize(column)
    for word in words:
        if name_key(word) not in YES_WORDS | NO_WORDS:
            raise InputError(
                f"{quoted(column.name)} must hold numbers, or yes and no, but has {quoted(word)}."
            )
    return np.array([*(name_key(word) in YES_WORDS for word in words), np.nan])[codes]
