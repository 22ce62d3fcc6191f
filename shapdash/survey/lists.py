"""Recognising a multi-select column, whose cells list the options that were ticked."""

import pandas as pd

from shapdash import limits
from shapdash.columns import options_in

SEPARATORS = (";", "|", ",")
_SAMPLE_CELLS = 2_000
_STRAY = 0.02
"""Of the cells. So few lists are slips among single answers."""


def list_separator(column: pd.Series) -> str:
    """Options turn up in any place in a list. The parts of "Paris, France" do not."""
    sample = column.dropna().iloc[:_SAMPLE_CELLS]
    cells = [str(cell) for cell in sample.unique()]
    for separator in SEPARATORS:
        marked = [cell for cell in cells if separator in cell]
        if not marked or sample.astype(str).isin(marked).mean() < _STRAY:
            continue
        lists = [options for cell in cells if (options := options_in(cell, separator))]
        first = {options[0] for options in lists}
        later = {option for options in lists for option in options[1:]}
        everything = len(first | later)
        is_few = everything <= min(limits.CATEGORIES, max(3, len(sample) / 3))
        if (
            is_few
            and first & later
            and (3 * len(first & later) >= len(later) or len(lists) > 2 * everything)
        ):
            return separator
    return ""
