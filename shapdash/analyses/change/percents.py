"""Where a formula may take 5% for 5, or divide it by 100 twice."""

import re

import numpy as np

from shapdash.analyses.change.table import ChangeTable
from shapdash.change.factors import FormulaRecords
from shapdash.columns import label_of
from shapdash.notes import Note, warning
from shapdash.words import number, quoted

_OUT_OF_100 = re.compile(r"[/÷] ?100\b|\b100 ?[-+−]")


def percent_doubts(records: FormulaRecords, table: ChangeTable) -> list[Note]:
    """Point out each column whose cells and whose place in the formula disagree on its unit."""
    formula = records.formula
    is_out_of_100 = _OUT_OF_100.search(formula.text) is not None
    notes = []
    for name in map(str, records.columns):
        if name in table.percents and is_out_of_100:
            sentence = (
                f"In {quoted(name)}, 12% is 0.12 already. If the formula's 100 is meant for that, "
                "take it out."
            )
            notes.append(warning(sentence, name))
        elif name not in table.percents and not is_out_of_100:
            notes += _header_note(name, table)

    for place in formula.taken_from_one():
        largest = np.fmax.reduce(records.values[place], initial=0)
        if largest >= 2:
            name = formula.names[place]
            sentence = (
                f"The formula takes {quoted(name)} from 1, but that is as large as "
                f"{number(largest)}. If it is in per cent, divide it by 100 in the formula."
            )
            notes.append(warning(sentence, name))
    return notes


def _header_note(name: str, table: ChangeTable) -> list[Note]:
    """Point out a column whose header, but no cell, has a per cent sign."""
    is_marked = "%" in f"{name}{label_of(table.frame, name)}"
    if not is_marked or not table.frame[name].abs().max() > 1:
        return []
    sentence = (
        f"{quoted(name)} is used as it stands. If 12 there means 12%, divide it by 100 in the "
        "formula."
    )
    return [Note(sentence, "assumption", column=name)]
