"""Factors that were typed on the page, as a table with a row for each period."""

import math
import re

import numpy as np
import pandas as pd
import pyarrow as pa

from shapdash.analyses.change import examples
from shapdash.analyses.change.setup import ChangeSetup, Factor
from shapdash.analyses.change.table import ChangeTable
from shapdash.change.formula import parse_formula
from shapdash.errors import InputError
from shapdash.notes import Note
from shapdash.tables.signs import currency_in
from shapdash.tables.text import TEXT
from shapdash.tables.typed import not_a_number, read_typed
from shapdash.words import close_match, quoted, quoted_listing, suggestion

_POINT_AND_THREE_DIGITS = re.compile(r"\D*[1-9]\d{0,2}\.\d{3}[^\d%]*")


class Unfilled(InputError):
    """A typed factor has no value yet."""


def typed_table(setup: ChangeSetup) -> ChangeTable:
    """Read the typed values, with a column for each of the formula's factors."""
    factors = [setup.factor(name) for name in parse_formula(setup.formula).names]
    _check_filled(setup, factors)
    texts = [text for factor in factors for text in (factor.before, factor.after)]
    values, remarks = read_typed(dict(enumerate(texts)))
    grouped = list(filter(_POINT_AND_THREE_DIGITS.fullmatch, texts))
    if grouped and not remarks:
        remarks = read_typed({0: grouped[0]})[1]  # beside 3.1%, 120.000 may still be thousands

    for place, text in enumerate(texts):
        if math.isnan(values[place]):
            raise not_a_number(text, f" for {quoted(factors[place // 2].name)}")
    columns, percents, currencies = {}, {}, {}
    for place, factor in enumerate(factors):
        columns[factor.name] = np.array([values[2 * place], values[2 * place + 1]])
        if ("%" in factor.before) != ("%" in factor.after):
            raise InputError(
                f"{quoted(factor.name)} goes from {factor.before} to {factor.after}. Write both "
                "with a per cent sign, or neither."
            )
        if "%" in factor.before:
            columns[factor.name] /= 100
            percents[factor.name] = np.ones(2, dtype=bool)
        currencies[factor.name] = currency_in(pa.array([factor.before, factor.after], TEXT))

    name = "Made-up numbers" if examples.has_example_numbers(setup) else "Typed numbers"
    notes = tuple(Note(remark, "values") for remark in remarks)
    return ChangeTable(pd.DataFrame(columns), name, notes, currencies=currencies, percents=percents)


def _check_filled(setup: ChangeSetup, factors: list[Factor]) -> None:
    unfilled = [factor.name for factor in factors if not (factor.before and factor.after)]
    if not unfilled:
        return
    message = f"Fill in both values of {quoted_listing(unfilled, 16)}."
    unused = [other.name for other in setup.factors if setup.factor(other.name) not in factors]
    if close_match(unfilled[0], unused):
        message += f" {suggestion(unfilled[0], unused)}"
    raise Unfilled(message)
