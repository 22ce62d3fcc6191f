"""Factors that were typed on the page, as a table with a row for each period."""

import math
import re
from contextlib import suppress
from dataclasses import replace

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
from shapdash.tables.typed import beyond_doubt, not_a_number, read_typed
from shapdash.words import close_match, name_key, quoted, quoted_listing, suggestion

_POINT_AND_THREE_DIGITS = re.compile(r"\D*[1-9]\d{0,2}\.\d{3}[^\d%]*")
_SIDES = ("before", "after")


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


def keeping_values(
    earlier: ChangeSetup, edited: ChangeSetup
) -> tuple[ChangeSetup, list[tuple[str, str]]]:
    """Rewrite the cells that an edit elsewhere would give another value, as 80,5 would 1,300.

    Returns the setup, and each rewritten cell's old and new text.
    """
    rewritten: list[tuple[str, str]] = []
    if edited == earlier:
        return edited, rewritten
    known = _readings(earlier)
    while True:  # a rewritten cell has a say in the decimal mark too
        now = _readings(edited)
        moved = [cell for cell in now if cell in known and now[cell] != known[cell]]
        if not moved:
            return edited, rewritten
        for cell in moved:
            key, side, text = cell
            plain = beyond_doubt(text, known.pop(cell))
            factor = next(factor for factor in edited.factors if name_key(factor.name) == key)
            edited = edited.with_factors([replace(factor, **{side: plain})])
            rewritten.append((text, plain))


def _readings(setup: ChangeSetup) -> dict[tuple[str, str, str], float]:
    """Read each cell by its factor, side and text. One outside the formula is read alone."""
    in_use: set[str] = set()
    with suppress(InputError):
        in_use = set(map(name_key, parse_formula(setup.formula).names))
    cells = [(name_key(f.name), side, getattr(f, side)) for f in setup.factors for side in _SIDES]
    together = [cell for cell in cells if cell[0] in in_use]
    readings: dict[tuple[str, str, str], float] = {}
    for group in (together, *([cell] for cell in cells if cell not in together)):
        values, _ = read_typed({place: text for place, (_, _, text) in enumerate(group)})
        readings |= {group[at]: value for at, value in values.items() if not math.isnan(value)}
    return readings


def _check_filled(setup: ChangeSetup, factors: list[Factor]) -> None:
    unfilled = [factor.name for factor in factors if not (factor.before and factor.after)]
    if not unfilled:
        return
    message = f"Fill in both values of {quoted_listing(unfilled, 16)}."
    unused = [other.name for other in setup.factors if setup.factor(other.name) not in factors]
    if close_match(unfilled[0], unused):
        message += f" {suggestion(unfilled[0], unused)}"
    raise Unfilled(message)
