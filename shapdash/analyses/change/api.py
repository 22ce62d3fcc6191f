"""`sd.attribute_mix` and `sd.attribute_change`."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from enum import Enum
from typing import Any, Literal, TypeAlias

import pandas as pd

from shapdash.analyses.answering import answer
from shapdash.analyses.change.amounts.choices import EmptyCells
from shapdash.analyses.change.periods.choices import SIDE_BY_SIDE, Comparison, Length
from shapdash.analyses.change.run import ChangeResult
from shapdash.analyses.change.setup import ChangeSetup
from shapdash.change import side_by_side
from shapdash.change.periods import value_label
from shapdash.change.steps import CostIs, DiscountIs
from shapdash.columns import check_table, find_column
from shapdash.errors import InputError, refusing_broken_text
from shapdash.parallel import Progress
from shapdash.survey.choices import AnswerKind
from shapdash.tables.table import Table
from shapdash.words import find_name, quoted


class _Default(Enum):
    """For arguments whose None already means "no column"."""

    FROM_TABLE = "from the table"

    def __repr__(self) -> str:
        return f"<{self.value}>"


FROM_TABLE = _Default.FROM_TABLE
_LISTS_OF_COLUMNS = {"by", "product", "dimensions", "cost", "discount", "exchange_rate"}
Answers: TypeAlias = Iterable[object]
Columns: TypeAlias = Hashable | Sequence[Hashable] | Literal[_Default.FROM_TABLE] | None


def attribute_mix(
    data: pd.DataFrame,
    amount: Columns = None,
    volume: Columns = None,
    *,
    by: Columns = FROM_TABLE,
    period: Columns = FROM_TABLE,
    before: object = None,
    after: object = None,
    every: Length | None = None,
    compare: Comparison | None = None,
    fiscal_start: int | None = None,
    like_for_like: bool = True,
    per_unit: bool | None = None,
    is_rate: bool | None = None,
    cost: Columns = None,
    discount: Columns = None,
    exchange_rate: Columns = None,
    divide_by_rate: bool | None = None,
    margin: bool = False,
    cost_is: CostIs | None = None,
    discount_is: DiscountIs | None = None,
    before_discount: bool | None = None,
    count_free_units: bool | None = None,
    once_per_order: bool | None = None,
    product: Columns = FROM_TABLE,
    dimensions: Columns = FROM_TABLE,
    line: str | None = None,
    subtract: Sequence[str] | None = None,
    lower_is_better: bool | None = None,
    day_first: bool | None = None,
    only: Mapping[Any, Answers] | None = None,
    without: Mapping[Any, Answers] | None = None,
    has_totals: Mapping[Any, bool] | None = None,
    converted: bool = False,
    empty_cells: EmptyCells | None = None,
    survey: bool = True,
    scales: Mapping[Any, Answers] | None = None,
    not_answered: Mapping[Any, Answers] | Answers | None = None,
    answered: Mapping[Any, Answers] | Answers | None = None,
    kinds: Mapping[Any, AnswerKind] | None = None,
) -> ChangeResult:
    """Split the change in a total, or an average, into volume, mix and rate.

    Returns a result whose `table` has Volume, Mix and Rate; Discount, Cost and Exchange rate if
    you name them; and New, Returning and Lost if a product is in one period only. These are
    Shapley values, which for an average are Kitagawa's (1955) decomposition. Whatever you leave
    out is chosen as the page chooses it, and a note says so.

    Args:
        data: Any number of rows for each item and period.
        amount: The column to add up, such as revenue. Yes and no count as 1 and 0, and 5% as 0.05.
            If you name it, `volume`, `per_unit` and `is_rate` are not guessed either.
        volume: The column of units. Without one, each row counts as one.
        by: The column, or columns, that name an item or a segment; None for no items.
        period: The column of periods or dates, or a pair of a year and a month or quarter.
            With None, the periods stand side by side, and `amount` and `volume` are pairs of
            columns, or their headers less `before` and `after`.
        before: A value of `period`; for dates, a year, "2024-Q1", "2024-03", "2024-W07" or a range
            such as "2024-03-01..2024-04-15".
        after: The same, for the period to compare with it. By default, the latest.
        every: The length of the default periods: "week", "month", "quarter" or "year".
        compare: Which periods to take from the latest dates: "previous", "year_ago",
            "year_to_date" or "last_12_months".
        fiscal_start: The first month of the fiscal year, from 1 to 12.
        like_for_like: If a period is unfinished, cut both to the span that they share.
        per_unit: Explain amount / volume, such as a conversion rate. Volume then drops out.
        is_rate: `amount` is for one unit, as a price is, and so is multiplied by `volume`.
        cost: The column of what each line cost. The figure is then the profit.
        discount: The column of what was taken off each line. Rate is then the list price.
        exchange_rate: The column that multiplies `amount` and `discount` into the currency of the
            report, which is that of `cost`.
        divide_by_rate: The exchange rate divides them, as 160 yen to the euro does.
        margin: Explain the profit as a share of the amount.
        cost_is: "line", "unit", or "profit" for a column that holds what is left after the cost.
        discount_is: "line" or "unit" for money, "fraction" for 0.15, or "percent" for 15.
        before_discount: `discount` has yet to be taken off `amount`.
        count_free_units: If False, lines whose amount is 0 are no sales, and add no volume.
        once_per_order: `amount` is a whole order's, which each of its lines repeats.
        product: The column, or columns, at whose level prices are compared; None for that of `by`.
        dimensions: The columns in which to look for segments that moved unlike the rest.
        line: The subtotal of a statement to explain, such as "Gross profit".
        subtract: The lines, or the values of a column such as Type, that count against the figure.
        lower_is_better: A rise is bad, as in spending. It sets the colours.
        day_first: Whether 01/02/2024 is in February. Needed only if no date shows it.
        only: By column, the values of the rows to keep.
        without: By column, the values of the rows to leave out. An empty list says that all the
            column's values are ordinary items. Otherwise, those that sum others are left out.
        has_totals: By column, whether the values that look like totals are totals.
        converted: The amounts are in one currency, whatever a column of currencies says.
        empty_cells: What to make of a line whose amount, cost or exchange rate is empty: "estimate"
            it from its item's other lines, count it as "zero", or "leave out" the line.
        survey: If the amount is a rating, look for codes that are no answer.
        scales: As in `score_answers`, and so are `not_answered`, `answered` and `kinds`. Codes
            that are listed for all columns hold only for the amount.

    >>> sales = pd.DataFrame({"year": [1, 2], "item": "tea", "sold": [10, 30], "units": [5, 10]})
    >>> split = attribute_mix(sales, "sold", "units", by="item", period="year", before=1, after=2)
    >>> split.table["shapley"].round(6).to_dict()
    {'Volume': 12.5, 'Mix': 0.0, 'Rate': 7.5}
    """
    setup = _stated(dict(locals()))
    table = _table_of(data)
    if amount is None:
        volumes = None if volume is None else _names(volume)
        return _answer(replace(setup, method="records", volume=volumes), table)

    setup = replace(setup, method="records", per_unit=bool(per_unit), is_rate=bool(is_rate))
    if not setup.is_side_by_side:
        volumes = () if volume is None else (_header(volume),)
        return _answer(replace(setup, amount=_header(amount), volume=volumes), table)
    first, second = _side_by_side(table.frame, amount, setup, "the amount")
    return _answer(
        replace(
            setup,
            before=first,
            after=second,
            volume=()
            if volume is None
            else _side_by_side(table.frame, volume, setup, "the volume"),
            side_names=(setup.before, setup.after) if setup.before and setup.after else None,
        ),
        table,
    )


def attribute_change(
    data: pd.DataFrame,
    formula: str,
    *,
    period: Columns = FROM_TABLE,
    before: object = None,
    after: object = None,
    every: Length | None = None,
    compare: Comparison | None = None,
    fiscal_start: int | None = None,
    like_for_like: bool = True,
    by: Columns = FROM_TABLE,
    product: Columns = FROM_TABLE,
    day_first: bool | None = None,
    pooled: bool | None = None,
    only: Mapping[Any, Answers] | None = None,
    without: Mapping[Any, Answers] | None = None,
    has_totals: Mapping[Any, bool] | None = None,
    converted: bool = False,
    empty_cells: EmptyCells | None = None,
    survey: bool = True,
    scales: Mapping[Any, Answers] | None = None,
    not_answered: Mapping[Any, Answers] | Answers | None = None,
    answered: Mapping[Any, Answers] | Answers | None = None,
    kinds: Mapping[Any, AnswerKind] | None = None,
    progress: Progress = None,
) -> ChangeResult:
    """Split the change in a formula between the columns in it.

    Returns a result whose `table` has a row for each column in the formula, and New and Lost if an
    item is in one period only. These are exact Shapley values, the same as Das Gupta's (1993)
    effects. Whatever you leave out is chosen as the page chooses it, and a note says so.

    Args:
        data: Any number of rows for each item and period. A cell that was written as 5% counts as
            0.05.
        formula: Numbers, column names, + - * / ^ and brackets. It is parsed, never run.
        period: The column of periods or dates, or a pair of a year and a month or quarter.
            With None, the periods stand side by side: either `before` and `after` are columns and
            each factor has a row, or they are part of each header, as in "Price 2024".
        before: A value of `period`; for dates, a year, "2024-Q1", "2024-03", "2024-W07" or a range
            such as "2024-03-01..2024-04-15".
        after: The same, for the period to compare with it. By default, the latest.
        every: The length of the default periods: "week", "month", "quarter" or "year".
        compare: As in `attribute_mix`, and so are `fiscal_start` and `like_for_like`.
        by: The column, or columns, that name an item; None for no items. The formula is summed
            over the items.
        product: As in `attribute_mix`.
        day_first: Whether 01/02/2024 is in February. Needed only if no date shows it.
        pooled: Work the formula out on each column's sum over the items, as a ratio needs.
        only: As in `attribute_mix`, and so are the options from `without` to `kinds`.
        progress: Called with the fraction done. An exception raised in it stops the work.

    >>> shop = pd.DataFrame({"year": [1, 2], "Units": [5, 10], "Unit price": [2, 3]})
    >>> split = attribute_change(shop, "Units * Unit price", period="year", before=1, after=2)
    >>> split.table["shapley"].to_dict()
    {'Units': 12.5, 'Unit price': 7.5}
    """
    setup = _stated(dict(locals()))
    return _answer(replace(setup, method="formula"), _table_of(data), progress)


def _answer(setup: ChangeSetup, table: Table, progress: Progress = None) -> ChangeResult:
    result: ChangeResult = answer(setup, table, progress)
    return result


def _stated(keywords: dict[str, Any]) -> ChangeSetup:
    """Build the setup from the arguments that both functions have."""
    period = keywords["period"]
    keywords |= {"amount": None, "volume": None, "period": None}
    for name in keywords.keys() & _LISTS_OF_COLUMNS:
        if keywords[name] is FROM_TABLE:
            keywords[name] = None
        else:
            keywords[name] = () if keywords[name] is None else _names(keywords[name])
    if period is None:
        keywords["period"] = SIDE_BY_SIDE
    elif isinstance(period, list | tuple):
        if len(period) != 2:
            raise InputError("Give the period as one column, or as a year and a month or quarter.")
        keywords["year"], keywords["period"] = _names(period)
    elif period is not FROM_TABLE:
        keywords["period"] = _header(period)
    for side in ("before", "after"):
        if keywords[side] is not None:
            keywords[side] = value_label(keywords[side])
    check_table(keywords["data"])
    for name, value in keywords.items():
        if isinstance(value, Mapping):
            keywords[name] = {_header(column): part for column, part in value.items()}
    return ChangeSetup.from_keywords(keywords, list(map(_header, keywords["data"].columns)))


@refusing_broken_text()
def _table_of(data: pd.DataFrame) -> Table:
    """Wrap the frame, with text for any header that is a number or a date, as a pivot's are."""
    return Table.of(data.set_axis([_header(name) for name in data.columns], axis=1))


def _header(name: object) -> str:
    if not isinstance(name, Hashable):
        raise InputError(f"Give a column by its name, not as a {type(name).__name__}.")
    return name if isinstance(name, str) else value_label(name)


def _names(columns: object) -> tuple[str, ...]:
    if isinstance(columns, list | tuple | pd.Index):
        return tuple(map(_header, columns))
    return (_header(columns),)


def _side_by_side(
    frame: pd.DataFrame, measure: object, setup: ChangeSetup, role: str
) -> tuple[str, str]:
    """Find a measure's two columns, given as a pair or as their header less the period."""
    names = _names(measure)
    if len(names) not in (1, 2):
        raise InputError(f"Side by side, give {role} as a pair of columns.")
    if len(names) == 2:
        return str(find_column(frame, names[0], role)), str(find_column(frame, names[1], role))
    pairs = side_by_side.measures(frame.columns, setup.before, setup.after)
    if not pairs:
        raise InputError(
            f"No two headers differ only in {quoted(setup.before)} and {quoted(setup.after)}."
        )
    first, second = pairs[find_name(names[0], pairs, "pair of columns for")]
    return str(first), str(second)
