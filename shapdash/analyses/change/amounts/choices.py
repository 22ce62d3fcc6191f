"""What the user can say about which amounts add up."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from shapdash.notes import Options
from shapdash.options import ANSWER, option
from shapdash.saved.table_choices import TableChoices

EmptyCells = Literal["estimate", "zero", "leave out"]


@dataclass(frozen=True, kw_only=True)
class AmountChoices(TableChoices):
    """The options of a change that say how its rows add up."""

    has_totals: Mapping[str, bool] = option(
        {},
        ANSWER,
        "whether a column's values that look like totals are totals, to be left out",
        column="a column of totals",
        metavar="COLUMN=yes",
    )
    converted: bool = option(
        False, ANSWER, "the amounts are in one currency, whatever a column of currencies says"
    )
    divide_by_rate: bool | None = option(
        None, ANSWER, "the exchange rate divides the amount, as 160 yen to the euro does"
    )
    empty_cells: EmptyCells | None = option(
        None, ANSWER, "what to make of a line with no amount, cost, exchange rate or factor"
    )
    pooled: bool | None = option(
        None, ANSWER, "work the formula out on its columns' sums, not for each item"
    )
    line: str | None = option(
        None, ANSWER, "the subtotal of a statement to explain; default: the last", metavar="TEXT"
    )
    subtract: tuple[str, ...] | None = option(
        None, ANSWER, "the items that count against the figure, as costs do", metavar="A,B"
    )
    lower_is_better: bool | None = option(None, ANSWER, "a rise is bad, as in spending")

    @property
    def columns_vouched_for(self) -> list[str]:
        """The columns of which the user has said which values are to be added up."""
        return [
            *(name for name, values in self.only.items() if values),
            *(name for name, values in self.without.items() if not values),
            *(name for name, has_any in self.has_totals.items() if not has_any),
        ]

    def all_ordinary(self, column: str) -> Options:
        """Say that a column's values can all be added up, in a way that adds to this setup."""
        if self.without.get(column) or column in self.has_totals:
            return {"has_totals": {column: False}}
        return {"without": {column: []}}
