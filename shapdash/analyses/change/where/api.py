"""`sd.locate_change`."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import pandas as pd

from shapdash.analyses.base import Result
from shapdash.analyses.change.api import FROM_TABLE, Columns, attribute_mix
from shapdash.analyses.change.resolve import ResolvedChange
from shapdash.analyses.change.run import ChangeResult
from shapdash.change.locate.chance import Chance
from shapdash.errors import InputError
from shapdash.notes import Note

if TYPE_CHECKING:
    from shapdash.reports.report import Report


@dataclass(frozen=True, eq=False, kw_only=True)
class ChangeLocation(Result[ResolvedChange]):
    """Where a change happened. docs/change-where.md describes each field."""

    segments: list[dict[str, Any]]
    table: pd.DataFrame
    before: float
    after: float
    periods: tuple[str, str]
    chance: Chance | None
    notes: tuple[Note, ...]
    exact: bool = True
    split: ChangeResult = field(repr=False)
    """Not part of the public API."""

    def _report(self) -> "Report":
        from shapdash.analyses.change.report.where_alone import location_report

        return location_report(self.split)


def locate_change(
    data: pd.DataFrame,
    amount: Columns,
    volume: Columns = None,
    *,
    dimensions: Columns = FROM_TABLE,
    period: Columns = FROM_TABLE,
    before: object = None,
    after: object = None,
    per_unit: bool = False,
    **options: Any,
) -> ChangeLocation:
    """Find the few segments that moved unlike the rest.

    Returns a result whose `segments` lists them as {column: value}, the most important first, and
    is empty if none stands out. Its `table` has each one's `before`, `after`, `change`, `growth`
    and `excess` over what the trend of the rest would give.

    Args:
        data: Any number of rows for each combination of the dimensions and each period.
        amount: The column to add up, such as revenue.
        volume: The column of units or trials. Without one, each row counts as one.
        dimensions: The columns to search, alone and in twos and threes. By default, the categories.
        period: As in `attribute_mix`, and so are `before` and `after`.
        per_unit: Look for changes in amount / volume, such as a conversion rate.
        options: Any other keyword of `attribute_mix`, such as `cost`, `only` or `compare`.

    >>> sales = pd.DataFrame({"region": [*"NESW"] * 2, "year": [1] * 4 + [2] * 4})
    >>> sales["sold"] = [500, 300, 400, 200, 550, 330, 240, 220]
    >>> found = locate_change(sales, "sold", dimensions="region", period="year", before=1, after=2)
    >>> found.segments, found.table["excess"].round(6).tolist()
    ([{'region': 'S'}], [-200.0])
    """
    # Items and products only split the change, and could raise questions that do not bear on this.
    options = {"by": None, "product": None} | options
    options |= {"dimensions": dimensions, "period": period, "before": before, "after": after}
    split = attribute_mix(data, amount, volume, per_unit=per_unit, **options)
    where = split.where
    if where is None:
        raise InputError("There are no dimensions to search. Name their columns in dimensions.")
    labels = [", ".join(f"{n} = {where.label(n, s[n])}" for n in s) for s in where.found]
    return ChangeLocation(
        segments=where.segments,
        table=where.table[:-1].set_axis(pd.Index(labels, dtype="str", name="segment")),
        before=split.before,
        after=split.after,
        periods=split.periods,
        chance=split.chance,
        notes=(*split.notes, *where.notes),
        resolved=split.resolved,
        split=split,
    )
