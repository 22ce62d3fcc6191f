"""A scenario as the user writes it: by how much each driver is to rise."""

import math
from collections.abc import Hashable, Iterable, Iterator, Mapping
from numbers import Real
from typing import Any, NamedTuple, TypeAlias

from shapdash.errors import InputError
from shapdash.saved.setup import Number, tidy_number
from shapdash.tables.typed import read_figure
from shapdash.tables.values import answer_text
from shapdash.words import quoted

RaiseBy: TypeAlias = Mapping[str, Number | dict[str, Number]]
"""By column, a rise; for a category, a rise for each of some answers."""
LARGEST_RISE = 1e15


class Rise(NamedTuple):
    """One line of a scenario."""

    column: Any
    answer: str | None
    by: float


def rises_in(raise_by: RaiseBy) -> Iterator[Rise]:
    """List a scenario's lines."""
    for column, value in raise_by.items():
        if isinstance(value, Mapping):
            yield from (Rise(column, answer, by) for answer, by in value.items())
        else:
            yield Rise(column, None, value)


def as_option(rises: Iterable[Rise]) -> RaiseBy:
    """Write lines as the setup keeps them."""
    raise_by: dict[str, Any] = {}
    for column, answer, by in rises:
        if answer is None:
            raise_by[column] = tidy_number(by)
        else:
            raise_by.setdefault(column, {})[answer] = tidy_number(by)
    return raise_by


def in_words(raise_by: RaiseBy) -> str:
    """Write a scenario for a report's settings."""
    return "; ".join(
        f"{column}{'' if answer is None else f': {answer}'} {by:+g}"
        for column, answer, by in rises_in(raise_by)
    )


def read_stated(stated: object) -> RaiseBy:
    """Check a scenario from Python, or read a flag's, such as "0.5" or "Two year:10;One year:5"."""
    if not isinstance(stated, Mapping):
        raise InputError('Give raise_by by driver, such as {"Staff": 0.5}.')
    rises = []
    for column, value in stated.items():
        if isinstance(value, str) and ":" in value:
            value = dict(part.rpartition(":")[::2] for part in value.split(";"))
        if isinstance(value, Mapping):
            rises += [Rise(column, answer_text(a), _amount(column, by)) for a, by in value.items()]
        else:
            rises.append(Rise(column, None, _amount(column, value)))
    return as_option(rises)


def _amount(column: Hashable, value: object) -> float:
    amount = math.nan
    if isinstance(value, str):
        amount = read_figure(value)
    elif isinstance(value, Real) and not isinstance(value, bool):
        amount = float(value)
    if not abs(amount) <= LARGEST_RISE:
        raise InputError(f"{quoted(column)} has to be raised by a number, not by {quoted(value)}.")
    return amount
