"""Finding a code at the end of a rating that is no rating, such as 6 for "never used"."""

from collections.abc import Hashable, Sequence

import numpy as np
import pandas as pd
from scipy import special

from shapdash.arrays import Floats
from shapdash.columns import describe, is_numeric
from shapdash.notes import Choice, Note
from shapdash.ratings import codes_of, is_rating, stray_codes
from shapdash.words import listing, quoted

_FALSE_ALARMS = 0.04
"""Over all ends of all ratings, were each as flat as can be. A rising end gives far fewer."""
_CLEAR_TREND = 3.0
_FEWEST_AT_END = 5
_ENOUGH_BESIDE = 30
_ENOUGH_ROWS = 100_000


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
        if not is_numeric(data[name]):
            levels, found = pd.factorize(data[name])
            return np.where((levels >= 0) & (len(found) == 2), levels, np.nan)
        numbers = data[name].to_numpy(dtype=float, na_value=np.nan)
        is_usable = np.isfinite(numbers) & ~np.isin(numbers, suspects.get(name, []))
        numbers = np.where(is_usable, numbers, np.nan)
        return (
            numbers if name in codes else numbers / (np.abs(numbers[is_usable]).max(initial=0) or 1)
        )

    ratings = [n for n, c in codes.items() if is_rating(np.setdiff1d(c, suspects[n]))]
    chance = _FALSE_ALARMS / (2 * max(1, len(ratings)))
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


def _broken_ends(rating: Floats, outcome: Floats, chance: float) -> list[int]:
    """End codes where the outcome turns back, against the trend that the other codes show."""
    both = ~np.isnan(rating + outcome)
    if not both.all():
        rating, outcome = rating[both], outcome[both]
    if len(rating) < 4 * _FEWEST_AT_END:
        return []
    lowest, outcome = rating.min(), outcome - outcome.mean()
    places = (rating - lowest).astype(int)
    counts = np.bincount(places)
    codes = np.flatnonzero(counts)
    rows = counts[codes]
    sums = np.bincount(places, outcome)[codes]
    squares = np.bincount(places, outcome**2)[codes]
    scatter = np.maximum(squares - sums**2 / rows, 0)
    variance = scatter.sum() / (rows.sum() - len(codes))
    if len(codes) < 4 or variance <= 0:
        return []
    broken = []
    for inwards in (np.arange(len(codes)), np.arange(len(codes))[::-1]):
        end, rest = inwards[0], inwards[1:]
        steps = np.abs(codes[rest] - codes[end])
        steps = steps - np.average(steps, weights=rows[rest])
        trend = steps @ sums[rest] / np.sqrt(variance * (rows[rest] @ steps**2))
        if rows[end] < _FEWEST_AT_END or abs(trend) < _CLEAR_TREND:
            continue
        # Not a straight line's forecast: a trend may flatten out, as long as it does not turn.
        beside = rest[: 1 + (rows[rest[0]] < _ENOUGH_BESIDE)]
        turn = np.sign(trend) * (sums[end] / rows[end] - sums[beside].sum() / rows[beside].sum())
        error = np.sqrt(
            sum(
                max(variance, scatter[part].sum() / rows[part].sum()) / rows[part].sum()
                for part in ([end], beside)
            )
        )
        if turn / error > -special.stdtrit(rows.sum() - len(codes), chance):
            broken.append(int(codes[end] + lowest))
    return broken


def code_note(name: Hashable, codes: list[str]) -> Note:
    """Make the note that doubts whether these codes are ratings."""
    shown = listing(codes)
    mark = Choice("No answer", {"not_answered": {name: codes}})
    note = Note(
        f"In {quoted(name)}, {shown} stays a rating.", "scoring", column=name, choices=[mark]
    )
    return note.in_doubt(
        f"Is {shown} a rating, or no answer?", Choice("A rating", {"answered": {name: codes}})
    )
