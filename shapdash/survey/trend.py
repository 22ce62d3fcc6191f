"""Measuring whether an outcome turns back at the end of a rating, against its trend."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy

from shapdash.arrays import Floats
from shapdash.columns import describe, is_numeric
from shapdash.ratings import codes_of, is_rating, stray_codes

FALSE_ALARMS = 0.04
"""Over all ends of all ratings, were each as flat as can be. A rising end gives far fewer."""
_CLEAR_TREND = 3.0
_FEWEST_AT_END = 5
_ENOUGH_BESIDE = 30
_ENOUGH_ROWS = 100_000
_PLENTY = 30.0
"""Standard errors, past which a chance is too small for a float."""


class Turn(NamedTuple):
    """How an outcome behaves at the end of a rating."""

    size: float
    """How far it turns back, in standard errors. It is negative where the trend goes on."""
    fallen: float
    """The part of the way from the neighbouring code to the average that it goes."""
    trend: float
    """The trend over the other codes, in standard errors."""


def suspect_codes(
    data: pd.DataFrame, target_name: Hashable, others: Sequence[Hashable]
) -> dict[Hashable, list[int]]:
    """For each rating in use, the codes that stand far from its scale or break its trend."""
    if len(data) > _ENOUGH_ROWS:
        data = data.sample(_ENOUGH_ROWS, random_state=0)
    names = [target_name, *others]
    codes = {name: found for name in names if len(found := codes_of(data[name])) > 2}
    if not codes:
        return {}
    suspects = {n: stray_codes(c, f"{n} {describe(data[n]).label}") for n, c in codes.items()}

    def values(name: Hashable) -> Floats:
        numbers = as_numbers(data[name])
        numbers[np.isin(numbers, suspects.get(name, []))] = np.nan
        if name in codes:
            return numbers
        return numbers / (np.nanmax(np.abs(numbers), initial=0) or 1)

    ratings = [n for n, c in codes.items() if is_rating(np.setdiff1d(c, suspects[n]))]
    chance = FALSE_ALARMS / (2 * max(1, len(ratings)))
    target = values(target_name)
    predictors = {name: values(name) for name in ratings if name != target_name}
    for name, rating in predictors.items():
        suspects[name] += _broken_ends(rating, target, chance)
    if target_name in ratings:
        # The target has no target, so it is judged by the other ratings.
        sound = [name for name in predictors if not suspects[name]]
        for name in sound:
            suspects[target_name] += _broken_ends(target, predictors[name], chance / len(sound))
    return {name: sorted(set(found)) for name, found in suspects.items() if found}


def as_numbers(column: pd.Series) -> Floats:
    """Give a column's finite numbers, or 0 and 1 if it has two answers in words."""
    if not is_numeric(column):
        levels, found = pd.factorize(column)
        return np.where((levels >= 0) & (len(found) == 2), levels, np.nan)
    numbers = column.to_numpy(dtype=float, na_value=np.nan)
    return np.where(np.isfinite(numbers), numbers, np.nan)


def _broken_ends(rating: Floats, outcome: Floats, chance: float) -> list[int]:
    """List the end codes where the outcome turns back."""
    known = rating[~np.isnan(rating)]
    ends = (known.min(), known.max()) if len(known) else ()
    turns = {int(end): turn_at(end, rating, outcome, _CLEAR_TREND) for end in ends}
    return [end for end, turn in turns.items() if turn and turn.size > -scipy.special.ndtri(chance)]


def turn_at(code: float, rating: Floats, outcome: Floats, least_trend: float) -> Turn | None:
    """Measure how the outcome turns back at a rating's end, if the other codes show a trend."""
    both = ~np.isnan(rating + outcome)
    distances = np.abs(rating[both] - code).astype(int)
    if len(distances) < 4 * _FEWEST_AT_END:
        return None
    outcome = outcome[both] - outcome[both].mean()
    counts = np.bincount(distances)
    steps = np.flatnonzero(counts)  # from the end inwards
    if counts[0] < _FEWEST_AT_END or len(steps) < 4:
        return None
    rows = counts[steps]
    sums = np.bincount(distances, outcome)[steps]
    scatter = np.maximum(np.bincount(distances, outcome**2)[steps] - sums**2 / rows, 0)
    freedom = rows.sum() - len(steps)
    variance = scatter.sum() / freedom
    if variance <= 0:
        return None

    inner = steps[1:] - np.average(steps[1:], weights=rows[1:])
    trend = inner @ sums[1:] / np.sqrt(variance * (rows[1:] @ inner**2))
    if abs(trend) < least_trend:
        return None
    # Not a straight line's forecast: a trend may flatten out, as long as it does not turn.
    end, beside = [0], [1, 2] if rows[1] < _ENOUGH_BESIDE else [1]
    at_end, at_beside = (sums[part].sum() / rows[part].sum() for part in (end, beside))
    squared_errors = (
        max(variance, scatter[part].sum() / rows[part].sum()) / rows[part].sum()
        for part in (end, beside)
    )
    turn = np.sign(trend) * (at_end - at_beside)
    errors = turn / np.sqrt(sum(squared_errors))
    to_average = abs(sums[1:].sum() / rows[1:].sum() - at_beside)
    fallen = np.clip(turn / to_average, -1, 1) if to_average else 1.0
    # Student's t as a normal score, so that turns with different numbers of rows can be averaged.
    size = np.sign(errors) * -scipy.special.ndtri(
        scipy.special.stdtr(freedom, -min(abs(errors), _PLENTY))
    )
    return Turn(float(size), float(fallen), float(abs(trend)))
