"""What the user can choose about the periods."""

from dataclasses import dataclass, replace
from typing import Literal, Self

from shapdash.change.calendars import MONTHS
from shapdash.options import ANSWER, option
from shapdash.saved.table_choices import TableChoices

Length = Literal["week", "month", "quarter", "year", "value"]
Comparison = Literal["previous", "year_ago", "year_to_date", "last_12_months"]
COMPARISONS: dict[Comparison | None, str] = {
    "previous": "The last whole period with the one before",
    "year_ago": "The last whole period with the same one a year ago",
    "year_to_date": "The year to date with the year before",
    "last_12_months": "The last 12 months with the 12 before",
}
SIDE_BY_SIDE = ""
"""In place of a column of periods, where each period has columns of its own."""


@dataclass(frozen=True, kw_only=True)
class PeriodChoices(TableChoices):
    """The options of a change that choose its two periods."""

    period: str | None = option(
        None,
        ANSWER,
        "of periods or dates",
        column="the period",
        may_be_empty=True,
        label="Periods are in",
    )
    year: str | None = option(
        None,
        ANSWER,
        "the years of a period that is a month or a quarter; default: any Year",
        column="the year",
        may_be_empty=True,
        label="Years are in",
    )
    before: str | None = option(
        None,
        ANSWER,
        "a value, 2024, 2024-Q1, 2024-03, 2024-W07 or 2024-03-01..2024-04-15; or a column",
        metavar="PERIOD",
    )
    after: str | None = option(None, ANSWER, "default: the latest period", metavar="PERIOD")
    every: Length | None = option(None, ANSWER, "the length of the default periods")
    day_first: bool | None = option(None, ANSWER, "whether 01/02/2024 is in February")
    compare: Comparison | None = option(
        None,
        ANSWER,
        "which periods to take from the latest dates",
        label="Comparison",
        titles=COMPARISONS,
    )
    fiscal_start: int | None = option(
        None,
        ANSWER,
        "the first month of the fiscal year, from 1 to 12",
        metavar="MONTH",
        label="Fiscal year starts in",
        write=lambda month: dict(enumerate(MONTHS[1:], 2)).get(month, ""),
    )
    like_for_like: bool = option(
        True,
        ANSWER,
        "cut both periods to the span that they share",
        label="Unfinished periods",
        write=lambda is_cut: "" if is_cut else "Compared as they stand",
    )

    @property
    def first_month(self) -> int:
        """The month with which years begin, from 1 to 12."""
        return self.fiscal_start or 1

    @property
    def is_side_by_side(self) -> bool:
        """Whether `before` and `after` are columns."""
        return self.period == SIDE_BY_SIDE

    def with_columns_of(self, resolved: Self) -> Self:
        """Adopt the kind of comparison too, so that a later file gets the same one."""
        setup = super().with_columns_of(resolved)
        if resolved.compare and not (self.compare or self.before or self.after):
            setup = replace(setup, every=resolved.every, compare=resolved.compare)
        return setup

    def with_period_column(self, period: str) -> Self:
        """Choose the column of periods, and let go of the choices about the earlier one."""
        return replace(self.moving(), period=period, year=None, day_first=None)

    def moving(self, every: Length | None = None, compare: Comparison | None = None) -> Self:
        """Let go of any fixed periods, so that they move on with a later file."""
        return replace(self, every=every, compare=compare, before=None, after=None)
