"""What the user can choose about the periods."""

from dataclasses import dataclass, replace
from typing import Literal, Self

from shapdash.options import ANSWER, option
from shapdash.saved.table_choices import TableChoices

Length = Literal["month", "quarter", "year", "value"]
Comparison = Literal["previous", "year_ago", "year_to_date", "last_12_months"]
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
        None, ANSWER, "a value, 2024, 2024-Q1 or 2024-03; or a column", metavar="PERIOD"
    )
    after: str | None = option(None, ANSWER, "default: the last whole period", metavar="PERIOD")
    every: Length | None = option(None, ANSWER, "the length of the default periods")
    day_first: bool | None = option(None, ANSWER, "whether 01/02/2024 is in February")
    compare: Comparison | None = option(None, ANSWER, "what the latest period is compared with")
    fiscal_start: int | None = option(
        None, ANSWER, "the first month of the fiscal year, from 1 to 12", metavar="MONTH"
    )
    like_for_like: bool = option(True, ANSWER, "cut both periods to the span that they share")

    @property
    def is_side_by_side(self) -> bool:
        """Whether `before` and `after` are columns."""
        return self.period == SIDE_BY_SIDE

    def with_period_column(self, period: str) -> Self:
        """Choose the column of periods, and let go of the choices about the earlier one."""
        return replace(
            self, period=period, year=None, every=None, day_first=None, before=None, after=None
        )
