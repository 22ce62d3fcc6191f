"""Finding the ratings of which the target is the total or the average.

They explain it in full, and so leave nothing for what really drives it.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from shapdash.arrays import Floats
from shapdash.columns import is_numeric
from shapdash.ratings import codes_of, is_rating

_ENOUGH_ROWS = 3_000
_SPARE_ROWS = 15
_IN_FULL = 0.99
"""An R² that leaves room for rounding, and for a few totals that were worked out wrongly."""
_EQUAL_WEIGHT = 0.3
"""How far an item's slope may be from that of the clearest, as a part of it."""


def items_of(rows: pd.DataFrame, target: str, predictors: Sequence[str]) -> list[str]:
    """List the ratings that add up to the target, with equal weights. Some may be reversed."""
    if not is_numeric(rows[target]):
        return []
    rows = _sample(rows)
    ratings = [name for name in predictors if is_rating(codes_of(rows[name]))]
    if len(ratings) < 2:
        return []
    numbers = _numbers(rows, [target, *ratings])
    # The fullest columns, for as long as enough rows have them all.
    is_whole = numbers[target].notna()
    kept: list[str] = []
    for name in sorted(ratings, key=lambda name: -numbers[name].count()):
        narrower = is_whole & numbers[name].notna()
        if narrower.sum() < len(kept) + _SPARE_ROWS:
            break
        is_whole = narrower
        kept.append(name)
    if len(kept) < 2:
        return []

    answers, total = _centred(numbers.loc[is_whole, kept]), _centred(numbers.loc[is_whole, target])
    slopes = np.linalg.lstsq(answers, total, rcond=None)[0]
    weight = abs(slopes[np.argmax(abs(slopes) * answers.std(axis=0))])
    is_item = abs(abs(slopes) - weight) < _EQUAL_WEIGHT * weight
    added_up = answers[:, is_item] @ np.sign(slopes[is_item])
    if is_item.sum() < 2 or not _is_explained(total, added_up[:, None]):
        return []
    items = {kept[place] for place in np.flatnonzero(is_item)}
    return [name for name in predictors if name in items]


def made_from(rows: pd.DataFrame, items: Sequence[str], others: Sequence[str]) -> list[str]:
    """List the other columns that follow from the items, such as a subscale's total."""
    rows = _sample(rows)
    answers = _numbers(rows, items)
    has_items = answers.notna().all(axis=1)
    found = []
    for name, column in _numbers(rows, [n for n in others if is_numeric(rows[n])]).items():
        is_whole = has_items & column.notna()
        is_enough = is_whole.sum() >= len(items) + _SPARE_ROWS
        if is_enough and _is_explained(_centred(column[is_whole]), _centred(answers[is_whole])):
            found.append(name)
    return found


def _sample(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.sample(_ENOUGH_ROWS, random_state=0) if len(rows) > _ENOUGH_ROWS else rows


def _numbers(rows: pd.DataFrame, names: Sequence[str]) -> pd.DataFrame:
    numbers = rows[list(names)].to_numpy(dtype=float, na_value=np.nan)
    return pd.DataFrame(np.where(np.isfinite(numbers), numbers, np.nan), columns=list(names))


def _centred(values: pd.DataFrame | pd.Series) -> Floats:
    """Centre on zero, in one unit in which squares neither overflow nor vanish."""
    numbers = values.to_numpy() / (np.abs(values.to_numpy()).max() or 1)
    return np.asarray(numbers - numbers.mean(axis=0))


def _is_explained(column: Floats, by: Floats) -> bool:
    rest = column - by @ np.linalg.lstsq(by, column, rcond=None)[0]
    return bool(np.ptp(column) > 0 and rest @ rest < (1 - _IN_FULL) * (column @ column))
