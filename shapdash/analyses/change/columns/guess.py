"""A first choice of the amount, the volume and the items, from their names and values."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from shapdash.analyses.change.columns.priced import priced_pair
from shapdash.analyses.change.columns.ratings import is_among_ratings
from shapdash.analyses.change.periods.guess import RATE, likely_period, with_year
from shapdash.analyses.change.setup import ChangeSetup
from shapdash.analyses.change.table import ChangeTable
from shapdash.change import side_by_side
from shapdash.lexicon import has_word, in_words, is_word

_SUM = ("amount", "profit", "cost")
_ASIDE = ("extra_charge", "tax")
_SAMPLE_ROWS = 20_000
_NEARLY_EMPTY = 0.05
"""Of the rows. A column with fewer figures holds remarks on some of them."""


def with_columns_chosen(setup: ChangeSetup, table: ChangeTable) -> ChangeSetup:
    """Make each open choice of a column, where the table gives a reason for one."""
    setup = replace(setup, method=setup.method or setup.usual_method)
    if setup.period is None:
        setup = replace(setup, period=likely_period(table))
    setup = with_year(setup, table)
    if setup.is_side_by_side and not (setup.before or setup.after) and table.paired:
        measure = _likely_amount(table.paired) or next(iter(table.paired))
        before, after = table.paired[measure]
        setup = replace(setup, before=before, after=after)
    if setup.method == "records":
        setup = _with_measures(setup, table)
    if setup.by is None and setup.period is not None:
        setup = replace(setup, by=_likely_items(setup, table))
    return setup


def _first_named(names: Iterable[str], *ranks: str | tuple[str, ...]) -> str | None:
    """Find a name with a word of the first rank of concepts, or else of the second, and so on."""
    names = list(names)
    for rank in ranks:
        concepts = (rank,) if isinstance(rank, str) else rank
        for name in names:
            if has_word(name, *concepts):
                return name
    return None


def _likely_amount(names: Iterable[str]) -> str | None:
    usable = [name for name in names if not has_word(name, "units") or has_word(name, *RATE)]
    sums = [name for name in usable if not has_word(name, *RATE, *_ASIDE)]
    named = _first_named(sums, "sales", _SUM, "successes")
    named = named or _first_named(usable, "price", "rating", RATE)
    if named is None and len(usable) == 1:
        return usable[0]
    return named


def measure_columns(setup: ChangeSetup, table: ChangeTable) -> list[str]:
    """List the columns that could be an amount or a volume."""
    numbers = (name for name in table.numbers if table.kinds[name] not in ("ID", "date"))
    return [name for name in numbers if name not in (setup.period, setup.year)]


def possible_amounts(setup: ChangeSetup, table: ChangeTable) -> list[str]:
    """List the numbers that could be worth explaining. Those that say when or where are not."""
    taken = {*setup.columns, *table.weights}
    names = [name for name in measure_columns(setup, table) if name not in taken]
    figures = [
        name for name in _figures(names, table) if not has_word(name, "day", "month", "year")
    ]
    return figures or names


def _figures(names: list[str], table: ChangeTable) -> list[str]:
    """Pass over coordinates, and columns that are nearly empty beside others that are not."""
    places = [name for name in names if is_word(name, "coordinate")]
    if places:
        names = [name for name in names if name not in places and in_words(name) != "long"]
    least = _NEARLY_EMPTY * len(table.frame)
    return [name for name in names if table.frame[name].count() >= least] or names


def _evident_amount(setup: ChangeSetup, table: ChangeTable) -> str | None:
    """Go by the names, or else by a steady price, or else take the only figure that there is."""
    measures = measure_columns(setup, table)
    numbers = [name for name in measures if name not in setup.volumes]
    candidates = _figures(list(dict.fromkeys([*numbers, *table.outcomes])), table)
    named = _likely_amount(name for name in candidates if not has_word(name, "trials"))
    if named is not None:
        return named
    priced = _priced(setup, table, numbers, measures)
    if priced:
        return priced[0]
    possible = possible_amounts(setup, table)
    return possible[0] if len(possible) == 1 and possible[0] in candidates else None


def _with_measures(setup: ChangeSetup, table: ChangeTable) -> ChangeSetup:
    if setup.amount is None and not setup.is_side_by_side:
        setup = replace(setup, amount=_evident_amount(setup, table))
    if len(set(setup.amounts)) < (2 if setup.is_side_by_side else 1):
        return setup
    if None not in (setup.volume, setup.is_rate, setup.per_unit):
        return setup

    amount = setup.amounts[0]
    is_score = (
        amount in table.outcomes
        or has_word(amount, "rating")
        or amount not in measure_columns(setup, table)
        or is_among_ratings(amount, setup, table)
    )
    if setup.volume is None:
        setup = replace(setup, volume=_likely_volume(setup, table, is_score))
    is_rate = has_word(amount, *RATE) or amount in table.percents or is_score
    if setup.is_rate is None:
        setup = replace(setup, is_rate=is_rate and bool(setup.volumes))
    if setup.per_unit is None:
        volume = setup.volumes[0] if setup.volumes else ""
        is_conversion = has_word(amount, "successes") and has_word(volume, "trials")
        is_priced = bool(volume) and has_word(amount, "price", "cost")
        setup = replace(setup, per_unit=is_conversion or (is_rate and not is_priced))
    return setup


def _likely_volume(setup: ChangeSetup, table: ChangeTable, is_score: bool) -> tuple[str, ...]:
    """Find the volume's column, or its two side by side. With none, rows are counted."""
    amount, numbers = setup.amounts[0], measure_columns(setup, table)
    columns: dict[str, tuple[str, ...]] = {name: (name,) for name in numbers}
    if setup.is_side_by_side:
        _, before, after = side_by_side.shared_and_own(*setup.amounts)
        pairs = side_by_side.measures(numbers, before, after)
        columns = {stem: tuple(map(str, pair)) for stem, pair in pairs.items()}
    names = [n for n, found in columns.items() if found[0] != amount and not has_word(n, *RATE)]

    is_rate = has_word(amount, *RATE)
    if is_score and not is_rate:  # a row is a person, unless it says how many
        weights = (name for name in table.weights if name in names)
        name = _first_named(names, "respondents") or next(weights, None)
    else:
        name = _first_named(names, "units", "trials", "headcount")
        if not (name or is_rate or setup.is_side_by_side):
            _, name = _priced(setup, table, [amount], names) or (None, None)
    return columns[name] if name else ()


def _priced(
    setup: ChangeSetup, table: ChangeTable, amounts: list[str], volumes: list[str]
) -> tuple[str, str] | None:
    amounts = [name for name in amounts if not has_word(name, "units", *RATE, *_ASIDE)]
    volumes = [name for name in volumes if not has_word(name, "sales", *_SUM, *RATE, *_ASIDE)]
    items = _likely_items(setup, table) if setup.by is None else setup.by
    return priced_pair(table, amounts, volumes, items)


def _likely_items(setup: ChangeSetup, table: ChangeTable) -> tuple[str, ...]:
    """Choose the likeliest column for records; for a formula, as many as tell the rows apart."""
    taken = {*setup.columns, *table.outcomes}
    usable = [
        name
        for name, kind in table.kinds.items()
        if name not in taken and kind not in ("date", "empty") and table.levels(name) > 1
    ]
    worded = [name for name in usable if name not in table.numbers]
    coded = [n for n in usable if n in worded or has_word(n, "code") or "sku" in n.lower()]
    if setup.method == "records":
        recurring = (n for n in worded if setup.is_side_by_side or _recurs(n, setup, table))
        named = _first_named(worded, "product") or _first_named(coded, "product", "segment")
        found = named or next(recurring, None)
        return (_name_for(found, worded, table),) if found else ()

    keys = _row_keys(setup, table, worded)
    items: list[str] = []
    for name in coded:
        if name in keys:
            continue
        if (keys or items) and not table.frame.duplicated([*keys, *items]).any():
            break
        items.append(name)
    return tuple(items)


def _recurs(name: str, setup: ChangeSetup, table: ChangeTable) -> bool:
    """Tell whether a column is a category, or names many items that each have a row a period."""
    if table.kinds[name] == "category":
        return True
    if not setup.period or setup.period == name:
        return False
    rows = table.frame[[name, *filter(None, [setup.year, setup.period])]].iloc[:_SAMPLE_ROWS]
    if table.kinds[setup.period] == "date" or rows[name].isna().any():
        return False
    return 2 * rows[name].nunique() <= len(rows) and not rows.duplicated().any()


def _name_for(code: str, worded: list[str], table: ChangeTable) -> str:
    """Prefer a column of names to the codes beside it, if both tell the same items apart."""
    if not has_word(code, "code"):
        return code
    headers = list(table.frame)
    place = headers.index(code)
    for name in [*headers[place + 1 : place + 2], *headers[max(place - 1, 0) : place]]:
        if name not in worded or has_word(name, "code"):
            continue
        says_so = has_word(name, "name") or in_words(name) in in_words(code)
        if says_so and np.array_equal(table.items([name])[0], table.items([code])[0]):
            return name
    return code


def _row_keys(setup: ChangeSetup, table: ChangeTable, worded: list[str]) -> list[str]:
    """List what tells an item's rows apart: their period, or the factor that each row holds."""
    if not setup.is_side_by_side:
        return [name for name in (setup.year, setup.period) if name]
    factors = side_by_side.factor_column(table.frame, setup.formula, setup.amounts)
    if factors:
        return [str(factors)]
    is_list = len(setup.amounts) == 2 and not side_by_side.shared_and_own(*setup.amounts)[0]
    return worded[-1:] if is_list else []
