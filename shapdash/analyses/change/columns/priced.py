"""Finding an amount and its volume by their values, where the headers do not tell."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from shapdash.analyses.change.table import ChangeTable

_SAMPLE_ROWS = 2_000
_MOST_COLUMNS = 30
_FEWEST_REPEATS = 10
_MOST_UNEXPLAINED = 0.1
"""Of the variance of an item's amounts, in logarithms."""


def priced_pair(
    table: ChangeTable, amounts: Sequence[str], volumes: Sequence[str], items: Sequence[str]
) -> tuple[str, str] | None:
    """Money and a count whose ratio, the price, is nearly the same in all of an item's rows.

    Of several, the largest amount wins, since a tax or a cost follows the volume too.
    """
    rows = table.frame.iloc[:_SAMPLE_ROWS]
    groups = rows.groupby(list(items), dropna=False).ngroup() if items else pd.Series(0, rows.index)

    def is_money(name: str) -> bool:
        return bool(table.currency(name)) or bool((rows[name].astype(float) % 1 > 0).any())

    counts = [name for name in volumes[:_MOST_COLUMNS] if not is_money(name)]
    found = [
        (-rows[amount].sum(), unexplained, amount, volume)
        for amount in filter(is_money, amounts[:_MOST_COLUMNS])
        for volume in counts
        if (unexplained := _unexplained(rows[[amount, volume]], groups)) < _MOST_UNEXPLAINED
    ]
    return min(found)[2:] if found else None


def _unexplained(pair: pd.DataFrame, groups: pd.Series) -> float:
    is_sale = (pair.astype(float) > 0).all(axis=1)
    logs, groups = np.log(pair[is_sale].astype(float)), groups[is_sale]
    if len(groups) - groups.nunique() < _FEWEST_REPEATS:
        return 1.0
    amount, volume = (logs - logs.groupby(groups).transform("mean")).to_numpy().T
    spread = float(amount @ amount)
    return float(np.sum((amount - volume) ** 2)) / spread if spread > 1e-9 else 1.0
