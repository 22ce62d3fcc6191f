"""Keeping the rows that have certain answers."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from shapdash.analyses.dataset.scoring import ScoredTable
from shapdash.columns import options_in
from shapdash.errors import InputError
from shapdash.survey.targets import values_named
from shapdash.words import listing, quoted, suggestion

Filter = Mapping[str, Sequence[str]]
"""By column, the answers to keep. With none chosen, a column keeps every row."""


def filtered(table: ScoredTable, only: Filter) -> pd.DataFrame:
    """Pick the rows that pass the filter."""
    frame = table.frame
    for name, answers in only.items():
        if answers:
            frame = frame[frame[name].isin(_kept_values(table, name, answers))]
    if frame.empty and any(only.values()):
        raise InputError(f"No row passes the whole filter: {filter_text(table, only)}.")
    return frame


def _kept_values(table: ScoredTable, name: str, answers: Sequence[str]) -> list[Any]:
    titles = table.filter_options(name)
    kept = []
    for answer in answers:
        values = values_named(titles, answer)
        if not values:
            raise InputError(
                f"The filter asks for {quoted(answer)}, which no row has in {quoted(name)}. "
                f"{suggestion(answer, titles.values())}"
            )
        kept += values
    separator = table.scorings[name].separator
    if separator:  # an option counts, whatever else was ticked with it
        return [cell for cell in table.values(name) if {*kept} & {*options_in(cell, separator)}]
    return kept


def filter_text(table: ScoredTable, only: Filter) -> str:
    """Describe the filter, as in "Region is North or West"."""
    conditions = []
    for name, answers in only.items():
        if answers:
            titles = table.filter_options(name)
            named = [_in_words(titles, answer) for answer in answers]
            link = "includes" if table.scorings[name].separator else "is"
            conditions.append(f"{table.question(name)} {link} {listing(named, joiner='or')}")
    return "; ".join(conditions)


def _in_words(titles: dict[Any, str], answer: str) -> str:
    values = values_named(titles, answer)
    return titles[values[0]] if values else str(answer)
