"""Tables that have a column for each period, such as "Units 2024" and "Units 2025"."""

import re
from collections.abc import Hashable, Iterable, Mapping, Sequence

import numpy as np
import pandas as pd

from shapdash.change.periods import Periods, value_label
from shapdash.change.rows import PeriodRows, code_items
from shapdash.dates import is_date
from shapdash.errors import InputError
from shapdash.words import name_key, quoted

Pair = tuple[Hashable, Hashable]


def words_of(name: Hashable) -> list[str]:
    """Split a header into its words and numbers."""
    return re.findall(r"[^\W\d_]{4,}(?=\d{4})|[^\W_]+|%", value_label(name))


def shared_and_own(before: Hashable, after: Hashable) -> tuple[str, str, str]:
    """The words that two headers share, and those of each alone."""
    labels = value_label(before), value_label(after)
    if is_date(labels[0]):  # Oct-24 and Nov-24 share no measure
        return "", *labels
    first, second = words_of(before), words_of(after)
    common = set(map(name_key, first)) & set(map(name_key, second))
    own = [" ".join(w for w in words if name_key(w) not in common) for words in (first, second)]
    shared = " ".join(word for word in first if name_key(word) in common and not word.isdigit())
    return (shared, own[0], own[1]) if all(own) else ("", str(before), str(after))


def measures(columns: Iterable[Hashable], before: object, after: object) -> dict[str, Pair]:
    """Each header less its period, and its two columns."""
    found: list[dict[str, tuple[str, Hashable]]] = [{}, {}]
    for column in columns:
        for stems, period in zip(found, (before, after), strict=True):
            own, words = set(map(name_key, words_of(period))), words_of(column)
            rest = " ".join(word for word in words if name_key(word) not in own)
            if own and own <= set(map(name_key, words)):
                stems.setdefault(name_key(rest), (rest, column))
    return {
        stem: (column, found[1][key][1])
        for key, (stem, column) in found[0].items()
        if key in found[1] and column != found[1][key][1]
    }


def stacked(
    data: pd.DataFrame, by: Sequence[Hashable], before: object, after: object
) -> PeriodRows:
    """Every row twice, once for each period."""
    if name_key(before) == name_key(after):
        raise InputError(f"Both periods are {quoted(before)}. Choose two.")
    codes, items = code_items(data, by)
    periods = Periods("", np.repeat([0, 1], len(data)), (str(before), str(after)))
    return PeriodRows(data[[]], periods, np.tile(codes, 2), items)


def factor_column(data: pd.DataFrame, formula: str, barred: Sequence[Hashable]) -> Hashable | None:
    """The column whose cells name the formula's factors, as in a table of Factor, Before, After."""
    text = f" {' '.join(map(name_key, words_of(formula)))} "
    named: Mapping[Hashable, int] = {
        name: sum(
            f" {' '.join(map(name_key, words_of(cell)))} " in text
            for cell in column.iloc[:2000].dropna().unique()
        )
        for name, column in data.items()
        if name not in barred and column.dtype.kind not in "biufM"
    }
    return max(named, key=named.__getitem__) if any(named.values()) else None
