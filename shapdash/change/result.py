"""A change, split between its factors."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from shapdash.arrays import Bools, Floats
from shapdash.change.rows import item_label
from shapdash.games.subsets import marginal_gains
from shapdash.notes import Note, warnings_among
from shapdash.words import count, quoted_listing, verb

VOLUME, MIX, RATE = "Volume", "Mix", "Rate"
DISCOUNT, COST, EXCHANGE_RATE = "Discount", "Cost", "Exchange rate"
NEW, RETURNING, LOST = "New", "Returning", "Lost"


@dataclass(frozen=True, eq=False)
class ChangeAttribution:
    table: pd.DataFrame
    """A row for each factor. `shapley` sums to `after - before`. A step-by-step bridge gives
    `in_order` when it takes the rows in turn, and from `lowest` to `highest` in other orders."""
    before: float
    after: float
    by_item: pd.DataFrame = field(repr=False)
    """A row for each item and a column for each factor, which sums to its `shapley`."""
    values: tuple[pd.DataFrame, pd.DataFrame] = field(repr=False)
    """What each item had before, and after; NaN where it was absent."""
    periods: tuple[str, str]
    factors: tuple[str, ...]
    """The rows of `table` other than those for new, returning and lost items."""
    notes: tuple[Note, ...]
    exact: bool = True
    common_growth: float = field(default=0.0, repr=False)
    """The change in the volume of the items that are in both periods."""

    @property
    def warnings(self) -> tuple[Note, ...]:
        """The notes that put the result in doubt."""
        return warnings_among(self.notes)

    @property
    def change(self) -> float:
        return self.after - self.before


def factor_table(by_item: pd.DataFrame, coalitions: Floats) -> pd.DataFrame:
    """`coalitions` is the game of the first columns. Those after them have no order to vary."""
    shapley = by_item.to_numpy().sum(axis=0) + 0.0
    table = {name: shapley.copy() for name in ("shapley", "in_order", "lowest", "highest")}
    for factor in range(len(coalitions).bit_length() - 1):
        gains = marginal_gains(coalitions, factor)
        table["in_order"][factor] = gains[(1 << factor) - 1]
        table["lowest"][factor], table["highest"][factor] = gains.min(), gains.max()
    return pd.DataFrame(table, index=by_item.columns)


def some_items(items: pd.Index, chosen: Bools) -> str:
    """Such as "3 items (“A”, “B” and “C”)"."""
    places = np.flatnonzero(chosen)
    named = quoted_listing(map(item_label, items[places[:3]]))
    return f"{count(len(places), 'item')} ({'such as ' * (len(places) > 3)}{named})"


def turnover_notes(
    items: pd.Index, apart: Mapping[str, Bools], labels: Sequence[str]
) -> list[Note]:
    """Name some of the items that are New, Returning or Lost."""
    notes = []
    for kind, chosen in apart.items():
        size = int(chosen.sum())
        if not size:
            continue
        when = f"in {labels[kind != LOST]} only"
        if kind == RETURNING:
            when = f"in {labels[1]} and before {labels[0]}"
        sentence = (
            f"{some_items(items, chosen)} {verb(size, 'is', 'are')} {when}, and "
            f"{verb(size, 'counts', 'count')} as {kind.lower()}."
        )
        notes.append(Note(sentence, "method"))
    return notes
