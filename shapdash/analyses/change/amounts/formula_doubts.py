"""Where a formula may take 5% for 5, divide it by 100 twice, or add up ratios."""

import re
from dataclasses import replace

import numpy as np

from shapdash.analyses.change.columns.items import named_product
from shapdash.analyses.change.columns.product import likely_product
from shapdash.analyses.change.columns.sample import sample_of
from shapdash.analyses.change.records import columns_of, records_of
from shapdash.analyses.change.setup import ChangeSetup
from shapdash.analyses.change.table import ChangeTable
from shapdash.change.combining import is_rate, is_ratio
from shapdash.change.factors import FormulaRecords
from shapdash.columns import label_of
from shapdash.errors import InputError
from shapdash.lexicon import has_word
from shapdash.notes import Choice, Note
from shapdash.words import quoted, quoted_listing

_OUT_OF_100 = re.compile(r"[/÷] ?100\b|\b100 ?[-+−]")
_IN_PER_CENT = re.compile(r"(?<!\d)%")
"""As in "Tax (%)", but not "Tax (30%)", which holds money."""
_AS_IT_STANDS = "* 1"
"""Written beside a factor, it says that the user has seen to its scale."""


def with_formula_settled(setup: ChangeSetup, table: ChangeTable) -> tuple[ChangeSetup, list[Note]]:
    """Take the likeliest reading of the formula, with a doubt for each other one."""
    if setup.method != "formula":
        return setup, []
    if setup.product is None and setup.period and setup.by:
        setup = replace(setup, product=_finer_product(setup, table))
    records = records_of(setup, table)
    assert isinstance(records, FormulaRecords)
    notes = _percent_doubts(records, table)
    if setup.pooled is None:
        notes += _ratio_doubts(records, table)
    for note in notes:
        assert note.doubt
        setup = setup.with_options(note.doubt.choices[0].options)
    return setup, notes


def _finer_product(setup: ChangeSetup, table: ChangeTable) -> tuple[str, ...] | None:
    """Find the products as records do, if an item has several, whose mix would pass for a price."""
    columns, by = columns_of(records_of(setup, table), setup), setup.by or ()
    prices, units = ([n for n in columns if has_word(n, word)] for word in ("price", "units"))
    units = [name for name in units if name not in prices]
    if prices and units:
        sales = replace(setup, method="records", amount=prices[0], volume=(units[0],), is_rate=True)
        product = likely_product(sales, sample_of(sales, table))
    else:
        product = tuple(filter(None, [named_product(setup, sample_of(setup, table))]))
    cells = table.items(list(dict.fromkeys([*by, *product])))[1]
    return product if len(cells) > len(table.items(by)[1]) else None


def _columns_of(place: int, records: FormulaRecords) -> list[str]:
    """List a factor's column, or its two side by side. One that is a row has none."""
    if records.has_factor_rows:
        return []
    each = len(records.columns) // len(records.values)
    return list(map(str, records.columns[each * place : each * (place + 1)]))


def _percent_doubts(records: FormulaRecords, table: ChangeTable) -> list[Note]:
    """Doubt the factors whose cells and whose place in the formula disagree on their unit."""
    formula = records.formula
    signed, headed = [], []
    for place in range(len(formula.names)):
        names = _columns_of(place, records)
        if any(name in table.percents for name in names):
            signed.append(place)
        elif any(_IN_PER_CENT.search(f"{name} {label_of(table.frame, name)}") for name in names):
            headed.append(place)
    largest = [np.fmax.reduce(np.abs(values), initial=0) for values in records.values]
    scales = [formula.scale_of(place) for place in range(len(formula.names))]
    # A 100 that stands right beside a factor with no per cent signs is meant for that one.
    spoken_for = sum(scale == 0.01 and place not in signed for place, scale in enumerate(scales))
    has_spare_100 = len(_OUT_OF_100.findall(formula.text)) > spoken_for

    too_large = [place for place in formula.taken_from_one() if largest[place] >= 2]
    if not has_spare_100:
        too_large += [place for place in headed if largest[place] > 1 and scales[place] is None]
    if too_large:
        names = [formula.names[place] for place in dict.fromkeys(too_large)]
        return [
            _doubt(
                f"In {quoted_listing(names, 3)}, does 12 mean 12%?",
                Choice("12 means 12%", {"formula": formula.with_scale(too_large, "/ 100")}),
                Choice("12 means 12", {"formula": formula.with_scale(too_large, _AS_IT_STANDS)}),
            )
        ]
    twice = [place for place in signed if has_spare_100 and scales[place] not in (1, 100)]
    if twice:
        names = [formula.names[place] for place in twice]
        return [
            _doubt(
                f"In {quoted_listing(names, 3)}, 12% is 0.12 already. Is the formula's 100 meant "
                "for that?",
                Choice("Yes: take 12% as 12", {"formula": formula.with_scale(twice, "* 100")}),
                Choice("No: keep 0.12", {"formula": formula.with_scale(twice, _AS_IT_STANDS)}),
            )
        ]
    return []


def _doubt(question: str, likeliest: Choice, other: Choice) -> Note:
    sentence = f"The formula is read as {likeliest.options['formula']}."
    return Note(sentence, "assumption", choices=[other]).in_doubt(question, likeliest)


def _ratio_doubts(records: FormulaRecords, table: ChangeTable) -> list[Note]:
    """Doubt a ratio that would be added up over items. Revenue / Price rightly is."""
    formula = records.formula
    rates = [
        place
        for place, name in enumerate(formula.names)
        if is_rate(name) or any(column in table.percents for column in _columns_of(place, records))
    ]
    if records.has_many_rows:
        if not is_ratio(formula, rates):
            return []
        if rates:
            raise InputError(
                f"The formula is a ratio, but {quoted(formula.names[rates[0]])} cannot be added up "
                "over the rows. Give the part that it stands in a column of its own."
            )
    else:
        divisors = formula.divisors()
        if len(records.rows.items) < 2 or not divisors or set(divisors) & set(rates):
            return []
    each = Choice(
        f"Add up the {'rows' if records.has_many_rows else 'items'}' ratios", {"pooled": False}
    )
    note = Note("The ratio is that of the totals over all items.", "assumption", choices=[each])
    question = "The formula is a ratio. Do you want it for all items together?"
    return [note.in_doubt(question, Choice("The ratio of the totals", {"pooled": True}))]
