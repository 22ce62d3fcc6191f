"""Whether the amount is added up, multiplied by its volume, or averaged."""

from dataclasses import replace

import numpy as np

from shapdash.analyses.change.columns import headers
from shapdash.analyses.change.columns.headers import role_of
from shapdash.analyses.change.columns.items import priced_items
from shapdash.analyses.change.columns.lines import lines_of
from shapdash.analyses.change.columns.ratings import is_among_ratings
from shapdash.analyses.change.columns.sample import Sample, is_whole, number_columns, ratio
from shapdash.analyses.change.columns.steady import Neighbours
from shapdash.analyses.change.columns.volume import likely_volumes
from shapdash.analyses.change.setup import ChangeSetup
from shapdash.lexicon import has_word, is_word

_STEADIER = 0.35
_FIXED = 0.05
"""The spread of an amount that ignores its quantity, as a part of that of their ratio."""
_FEWEST_ITEMS = 20
_ALIKE = 3
"""Between a large and a small item. Sums differ far more, since the items' sizes do."""
_OFTEN = 0.1


def with_figure_chosen(setup: ChangeSetup, sample: Sample) -> ChangeSetup:
    """Choose the volume and the figure that go with the setup's amount, where those are open."""
    table, column = sample.table, setup.amounts[0]
    amount = sample.name_of(setup.amounts)
    is_score = (
        column in table.outcomes
        or has_word(column, "rating")
        or column not in number_columns(table, setup.period, setup.year)
        or is_among_ratings(column, setup, table)
    )
    is_level = _is_level(amount, column, sample)
    if setup.volume is None:
        if is_score and not headers.is_for_one_unit(amount):
            names = _respondents(amount, sample)
        else:
            names = likely_volumes(amount, setup, sample)
        setup = replace(setup, volume=sample.columns[names[0]] if names else ())

    volume = sample.name_of(setup.volumes)
    is_rate = is_score or is_level or column in table.percents or _is_unit_figure(setup, sample)
    if setup.is_rate is None:
        setup = replace(setup, is_rate=is_rate and bool(volume))
    if setup.per_unit is None:
        is_conversion = role_of(amount) == "count" and has_word(amount, "successes")
        is_priced = bool(volume) and has_word(amount, "price", "cost") and not is_level
        is_averaged = (is_rate and not is_priced) or (is_conversion and role_of(volume) == "trials")
        # Groups of people differ in size, so their sums would compare little else.
        is_per_person = not volume and has_word(setup.period or "", "gender", "ethnicity")
        setup = replace(setup, per_unit=is_averaged or is_per_person)
    return setup


def _respondents(amount: str, sample: Sample) -> list[str]:
    """Find how many people a row of scores stands for. Without that, it is one."""
    names = [name for name in sample.figures if name != amount]
    counts = [n for n in names if has_word(n, "respondents") and not headers.is_for_one_unit(n)]
    return counts or [name for name in sample.table.weights if name in names]


def _is_unit_figure(setup: ChangeSetup, sample: Sample) -> bool:
    """Tell whether the amount is for one unit. Its arithmetic overrules its header."""
    amount, volume = sample.name_of(setup.amounts), sample.name_of(setup.volumes)
    if not headers.is_for_one_unit(amount):
        return False
    if role_of(amount) != "price" or not volume:
        return True
    lines = [line for line in lines_of(sample) if line.quantity == volume]
    if any(amount in (line.total, line.price) for line in lines):
        return any(line.price == amount for line in lines)
    as_it_is, divided = _spreads(setup, sample)
    return not divided < _STEADIER * as_it_is


def ignores_its_volume(setup: ChangeSetup, sample: Sample) -> bool:
    """Tell whether an amount that is called a sum stays the same however many units were sold."""
    if setup.is_rate or setup.per_unit or role_of(sample.name_of(setup.volumes)) != "units":
        return False
    as_it_is, divided = _spreads(setup, sample)
    return as_it_is < _FIXED * divided


def may_be_the_quantity(setup: ChangeSetup, sample: Sample) -> str | None:
    """Find the price beside a column such as Amount, whose whole numbers may count units."""
    amount = setup.amounts[0]
    price = next((name for name in sample.figures if role_of(name) == "price"), None)
    if setup.volumes or price is None or role_of(amount) not in ("amount", "sales"):
        return None
    if sample.is_money(amount) or not is_word(amount, "amount", "sales"):
        return None
    units = ratio(sample.figures[amount], sample.figures[price])
    return None if is_whole(np.round(units, 2)) else price


def _spreads(setup: ChangeSetup, sample: Sample) -> tuple[float, float]:
    """Measure how the amount varies within an item, as it stands and over its volume."""
    amounts, volumes = sample.values(setup.amounts), sample.values(setup.volumes)
    pairs = Neighbours.within(sample, priced_items(setup, sample)).differing_in(volumes)
    return pairs.spread(amounts), pairs.spread(ratio(amounts, volumes))


def _is_level(amount: str, column: str, sample: Sample) -> bool:
    """Tell whether a figure is one such as a temperature, by its header or by what its rows say."""
    if amount and not is_word(amount, "figure"):
        title = sample.table.titled(column) if amount == column else amount
        # The word does not always name the figure, as in "Sales to age 65".
        return has_word(title, "level") and (
            role_of(amount) == "unknown" or headers.ends_in(amount, "level")
        )
    frame = sample.table.frame
    described = (name for name in frame if has_word(name, "measure", "unit_of_measure"))
    titles = [frame[name].dropna().iloc[:1] for name in described if sample.levels(name) == 1]
    return any(has_word(title.iloc[0], "level", "rate", "per_cent", "average") for title in titles)


def looks_like_a_level(setup: ChangeSetup, sample: Sample) -> bool:
    """Tell whether the values are like those of a rate or an index, which no word says."""
    amount = sample.name_of(setup.amounts)
    is_vague = role_of(amount) == "unknown" or is_word(amount, "figure")
    if setup.per_unit or setup.volumes or not is_vague or sample.table.currency(setup.amounts[0]):
        return False
    values = sample.values(setup.amounts)
    values = values[np.isfinite(values)]
    if not setup.by or sample.levels(setup.by[0]) < _FEWEST_ITEMS or is_whole(values):
        return False
    # Many small payments may be alike too, but a level has one row for each item and period.
    rows = np.column_stack([sample.groups(setup.by), sample.times])
    if len(np.unique(rows, axis=0)) < len(rows):
        return False
    low, high = np.quantile(values, [_OFTEN, 1 - _OFTEN])
    return bool(high <= 100 and (high < _ALIKE * low or -100 < low < 0 < high))
