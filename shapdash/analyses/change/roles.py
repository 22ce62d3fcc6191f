"""A first choice of the columns and periods, from their names and values."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import combinations

import pandas as pd

from shapdash.analyses.change.priced import priced_pair
from shapdash.analyses.change.setup import COUNT_ROWS, SIDE_BY_SIDE, ChangeSetup, Length
from shapdash.analyses.change.source import Source
from shapdash.change import side_by_side
from shapdash.change.periods import in_time, is_planned
from shapdash.dates import MONTHS_IN, month_number, read_dates, read_period
from shapdash.errors import InputError
from shapdash.words import name_key, quoted, quoted_listing, verb

SALES = r"revenues?|sales|turnover|takings|umsatz|erlöse?|omzet|ventas|ventes|ingresos"
PRICE = r"price|preis|prix|precio|prijs|einzelpreis|stückpreis"
VALUE = r"amount|total|betrag|montant|importe|value"
_AMOUNT = rf"{VALUE}|profit|margin|costs?|spend|payroll"
_ASIDE = r"discount|tax|vat|shipping|freight|fee|rabatt|mwst"
_SUCCESSES = r"orders|conversions|converted|purchases|sign ?ups|clicks|churned|admitted|deaths"
_SCORE = r"score|rating|nps|csat|satisfaction"
_RATE = rf"{PRICE}|rate|per|avg|average|mean|unit cost|pct|percent"
UNITS = r"units?|qty|quantity|volume|menge|anzahl|stück|quantité|cantidad|aantal|hours|nights"
_TRIALS = r"visits|sessions|visitors|users|impressions|leads|customers|respondents|population"
_ITEM = r"product|item|sku|article|artikel|produkt|produit|producto|material|description|stock code"
_GROUP = r"segment|channel|category|department|region|country|store|group"
_PERIOD = r"period|scenario|version|wave|date|datum|fecha|year|jahr|fy|quarter|month|monat|week"
_PERIOD_VALUE = (
    r"budget|plan(ned)?|forecast|target|actuals?|soll|ist|before|after|old|new|py|cy|ly|ty"
    r"|(last|this|prior|previous|current)( \w+)?|(fy ?)?(19|20)\d\d|fy ?\d\d|[qh][1-4]( \d+)?"
)


def is_called(name: str, pattern: str) -> bool:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", name).replace("%", " percent ")
    return bool(re.search(rf"\b({pattern})\b", words, re.IGNORECASE))


def _first(names: Iterable[str], *patterns: str) -> str | None:
    names = list(names)
    return next((n for pattern in patterns for n in names if is_called(n, pattern)), None)


def _is_period(label: str) -> bool:
    named = re.fullmatch(_PERIOD_VALUE, label, re.IGNORECASE)
    return bool(named or month_number(label) or read_dates(pd.Series([label], dtype="str")))


def named_as(setup: ChangeSetup, source: Source) -> ChangeSetup:
    by_key = {name_key(name): name for name in source.kinds}
    return setup.with_columns(lambda n: n if n in source.kinds else by_key.get(name_key(n), n))


def gone(setup: ChangeSetup, source: Source) -> list[str]:
    return [name for name in named_as(setup, source).columns if name not in source.kinds]


def fitted(setup: ChangeSetup, source: Source) -> ChangeSetup:
    """With each open choice of a column made, where the table gives a reason for one."""
    if names := gone(setup, source):
        raise InputError(
            f"{quoted(source.name)} has no {verb(len(names), 'column', 'columns')} "
            f"{quoted_listing(names, 12)}, which this setup uses."
        )
    setup = named_as(setup, source)
    if setup.period is None:
        setup = replace(setup, period=_period(source))
    if setup.is_side_by_side and not (setup.before or setup.after) and (pairs := _pairs(source)):
        name = _amount(pairs) or next(iter(pairs))
        setup = replace(setup, before=pairs[name][0], after=pairs[name][1])
    if setup.method == "records":
        setup = _with_measures(setup, source)
    if setup.items is None and setup.period is not None:
        setup = replace(setup, items=_items(setup, source))
    return setup


def _period(source: Source) -> str | None:
    varied = [name for name in source.kinds if source.levels(name) > 1]
    for name in (n for n in varied if source.kinds[n] == "category" and source.levels(n) < 5):
        if all(re.fullmatch(_PERIOD_VALUE, str(v), re.I) for v in source.frame[name].dropna()[:50]):
            return name
    sides = {name for pair in _pairs(source).values() for name in pair}
    if any(map(is_planned, sides)):
        return SIDE_BY_SIDE
    dated = [name for name in varied if source.kinds[name] == "date"]
    dated += [name for name in varied if source.period(name) != name]
    dated += [n for n in varied if n not in source.numbers and _has_dates(source, n)]
    plain = (name for name in varied if not is_called(name, _RATE) and name not in sides)
    if sides:  # the labels of a pivot table's rows may stand under the word Year
        plain = (n for n in plain if n in source.numbers or source.levels(n) < len(source.frame))
    if found := next(iter(dated), None) or _first(plain, *_PERIOD.split("|")):
        return found
    return SIDE_BY_SIDE if sides else None


def _has_dates(source: Source, name: str) -> bool:
    try:
        return source.dates(name) is not None
    except InputError:
        return True  # they are mixed, which the user is told once the column is chosen


def _pairs(source: Source) -> dict[str, tuple[str, str]]:
    """Of the last two periods that are named in headers, each measure's two columns."""
    labels: dict[str, str] = {}
    for first, second in combinations(source.numbers[:60], 2):
        _, *own = side_by_side.shared_and_own(first, second)
        if all(map(_is_period, own)):
            labels |= {name_key(label): label for label in own}
    if not labels:
        return {}
    *_, before, after = in_time(list(labels.values()))
    found = side_by_side.measures(source.numbers, before, after)
    return {stem: (str(pair[0]), str(pair[1])) for stem, pair in found.items()}


def _amount(names: Iterable[str]) -> str | None:
    names = [name for name in names if not is_called(name, UNITS) or is_called(name, _RATE)]
    sums = [name for name in names if not is_called(name, f"{_RATE}|{_ASIDE}")]
    found = _first(sums, SALES, _AMOUNT, _SUCCESSES) or _first(names, PRICE, _SCORE, _RATE)
    return found or (names[0] if len(names) == 1 else None)


def _with_measures(setup: ChangeSetup, source: Source) -> ChangeSetup:
    numbers = [n for n in source.numbers if source.kinds[n] not in ("ID", "date")]
    numbers = [name for name in numbers if name != setup.period]
    if setup.amount is None and not setup.is_side_by_side:
        usable = dict.fromkeys([*numbers, *source.outcomes])
        setup = replace(setup, amount=_amount(n for n in usable if not is_called(n, _TRIALS)))
        if setup.amount is None and (pair := _priced(setup, source, numbers, numbers)):
            setup = replace(setup, amount=pair[0])
    if len(set(setup.amounts)) <= setup.is_side_by_side:
        return setup
    amount = setup.amounts[0]
    is_score = amount in source.outcomes or is_called(amount, _SCORE) or amount not in numbers
    if setup.volume is None:
        pairs = {name: (name, COUNT_ROWS) for name in numbers}
        if setup.is_side_by_side:
            found = side_by_side.measures(numbers, *side_by_side.shared_and_own(*setup.amounts)[1:])
            pairs = {stem: (str(pair[0]), str(pair[1])) for stem, pair in found.items()}
        names = [n for n, pair in pairs.items() if pair[0] != amount and not is_called(n, _RATE)]
        name = _first(names, UNITS, _TRIALS, "count|n|headcount|orders")
        if is_score and not is_called(amount, _RATE):  # a row is a person, unless it says how many
            name = _first(names, "respondents|responses|n") or next(
                (n for n in source.weights if n in names), None
            )
        elif not (name or setup.is_side_by_side or is_called(amount, _RATE)):
            name = pair[1] if (pair := _priced(setup, source, [amount], names)) else None
        volume, volume_after = pairs[name] if name else (COUNT_ROWS, COUNT_ROWS)
        setup = replace(setup, volume=volume, volume_after=volume_after)
    is_rate = is_called(amount, _RATE) or amount in source.percents or is_score
    if setup.is_rate is None:
        setup = replace(setup, is_rate=is_rate)
    if setup.per_unit is None:
        is_conversion = is_called(amount, _SUCCESSES) and is_called(setup.volume or "", _TRIALS)
        is_priced = bool(setup.volume) and is_called(amount, f"{PRICE}|cost")
        setup = replace(setup, per_unit=is_conversion or (is_rate and not is_priced))
    return setup


def _priced(
    setup: ChangeSetup, source: Source, amounts: list[str], volumes: list[str]
) -> tuple[str, str] | None:
    amounts = [name for name in amounts if not is_called(name, f"{UNITS}|{_RATE}|{_ASIDE}")]
    money = f"{SALES}|{_AMOUNT}|{_RATE}|{_ASIDE}"
    volumes = [name for name in volumes if not is_called(name, money)]
    items = _items(setup, source) if setup.items is None else setup.items
    return priced_pair(source, amounts, volumes, items)


def _items(setup: ChangeSetup, source: Source) -> tuple[str, ...]:
    """For records the likeliest column; for a formula, as many as tell the rows apart."""
    frame, barred = source.frame, {*setup.columns, *source.outcomes}
    usable = [
        name
        for name, kind in source.kinds.items()
        if name not in barred and kind not in ("date", "empty") and source.levels(name) > 1
    ]
    words = [name for name in usable if name not in source.numbers]
    coded = [name for name in usable if name in words or is_called(name, "id|code|no|sku|number")]
    if setup.method == "records":
        recurring = (n for n in words if setup.is_side_by_side or source.kinds[n] == "category")
        found = _first(words, _ITEM) or _first(coded, _ITEM, _GROUP) or next(recurring, None)
        return (found,) if found else ()
    if setup.is_side_by_side:
        names = side_by_side.factor_column(frame, setup.formula, setup.amounts)
        is_list = len(setup.amounts) == 2 and not side_by_side.shared_and_own(*setup.amounts)[0]
        keys = [str(names)] if names else words[-1:] * is_list
    else:
        keys = [setup.period or ""]
    items: list[str] = []
    for name in (name for name in coded if name not in keys):
        if (keys or items) and not frame.duplicated([*keys, *items]).any():
            break
        items.append(name)
    return tuple(items)


def lengths(source: Source, period: str) -> list[Length]:
    """The ways in which a column can be cut into periods."""
    if (dates := source.dates(period)) is None:
        return ["value"]
    return [*(g for g, months in MONTHS_IN.items() if months >= MONTHS_IN[dates.finest]), "value"]


def with_periods(setup: ChangeSetup, source: Source) -> ChangeSetup:
    """Filled in for this table only, so that a saved setup moves on with next month's file."""
    if not setup.period:
        return setup
    offered = lengths(source, setup.period)
    if setup.length not in offered:
        setup = replace(setup, length=_length(setup, source, offered))
    if setup.before is not None and setup.after is not None:
        return setup
    periods = source.periods(setup.period or "", setup.length, setup.day_first)
    before, after = periods.latest
    if setup.after is not None:
        before = periods.labels[max(periods.find(setup.after) - 1, 0)]
    return replace(setup, before=setup.before or before, after=setup.after or after)


def _length(setup: ChangeSetup, source: Source, offered: list[Length]) -> Length:
    """Years if two are whole, which seasons cannot distort; else the shortest that there is."""
    if label := setup.before or setup.after:
        return found[0] if (found := read_period(label)) and len(offered) > 1 else "value"
    dates = source.dates(setup.period or "")
    if dates is None or len(dates.days) < 3:
        return "value"
    for length in (offered[-2], offered[0]):
        periods = source.periods(setup.period or "", length, setup.day_first)
        if len(periods.labels) - len(periods.incomplete) * (length == "year") > 1:
            return length
    return "value"
