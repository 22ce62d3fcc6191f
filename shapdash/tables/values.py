"""Naming a column's values, in a filter, a scale or a list of non-answers."""

from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any

import pandas as pd

from shapdash.columns import is_numeric
from shapdash.words import name_key


def answer_text(answer: object) -> str:
    """Write a value as text, so that 6, 6.0 and "6" are one answer."""
    is_number = isinstance(answer, Real) and not isinstance(answer, bool)
    return f"{answer:.15g}" if is_number else str(answer)


def answer_keys(answers: Iterable[object]) -> list[str]:
    """Write answers so that they match regardless of case, spacing and type."""
    return [name_key(answer_text(answer)) for answer in answers]


def value_titles(column: pd.Series, labels: Mapping[Any, str]) -> dict[Any, str]:
    """List a column's values in order, each in words."""
    values = column.dropna().unique().tolist()
    values.sort(key=None if is_numeric(column) else str)
    return {value: labels.get(value) or answer_text(value) for value in values}


def values_named(titles: Mapping[Any, str], wanted: object) -> list[Any]:
    """Find the values that something names: by their words, or else by their numbers."""
    return values_by_name(titles).get(answer_keys([wanted])[0], [])


def values_by_name(titles: Mapping[Any, str]) -> dict[str, list[Any]]:
    """Index the values by the keys of their words and their numbers. Words go first."""
    by_number: dict[str, list[Any]] = {}
    by_words: dict[str, list[Any]] = {}
    for value, title in titles.items():
        number_key, words_key = answer_keys([value, title])
        by_number.setdefault(number_key, []).append(value)
        by_words.setdefault(words_key, []).append(value)
    return by_number | by_words
