"""Whether two groups have enough in common in a column for it to compare them."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy.special import gammaln

from shapdash.arrays import Bools, Floats, Ints
from shapdash.columns import is_numeric
from shapdash.regression.pairwise import FEWEST_TOGETHER
from shapdash.regression.rows import is_absent

_STRAY_PART = 0.05
"""Of the share of rows that have a value in the other group."""
RESTATES = 0.9
"""Of the variance of which group a row is in."""
_BY_CHANCE = 0.01
"""That any level of a column is wrongly called one group's own."""


@dataclass(frozen=True)
class Overlap:
    """What keeps a column from comparing like with like.

    Attributes:
        is_one_sided: One group has almost no values in it.
        restates: It nearly tells which group a row is in.
        own_levels: The group, 0 or 1, of each level that the other lacks by more than chance.
        own_share: The larger share of a group's rows that lie in such levels.
    """

    is_one_sided: bool = False
    restates: bool = False
    own_levels: Mapping[Hashable, int] = field(default_factory=dict)
    own_share: float = 0.0


def overlap(column: pd.Series, is_second: Bools, as_category: bool) -> Overlap:
    """Compare the values that the two groups have in a column."""
    has = ~is_absent(column)
    groups = is_second[has].astype(int)
    sizes, answers = np.bincount(is_second, minlength=2), np.bincount(groups, minlength=2)
    shares = answers / np.maximum(sizes, 1)
    is_thin = (answers < np.minimum(FEWEST_TOGETHER, sizes)) | (shares < _STRAY_PART * shares.max())
    if is_thin.any() or not answers.all():
        return Overlap(is_one_sided=bool(is_thin.any() and has.any()))
    if is_numeric(column) and not as_category:
        values = column[has].to_numpy(dtype=float)
        return Overlap(restates=_told_by_number(values, groups) >= RESTATES)

    codes, levels = pd.factorize(column[has])
    counts = np.bincount(2 * codes + groups, minlength=2 * len(levels)).reshape(-1, 2)
    owner, rows = counts.argmax(axis=1), counts.sum(axis=1)
    is_own = counts.min(axis=1) == 0
    # The chance that so many rows, drawn at random, are all of that group.
    chance = _log_orders(answers[owner[is_own]], rows[is_own]) - _log_orders(
        len(codes), rows[is_own]
    )
    is_own[is_own] = chance < np.log(_BY_CHANCE / len(levels))
    return Overlap(
        restates=_told_by_levels(counts) >= RESTATES,
        own_levels=dict(zip(levels[is_own].tolist(), owner[is_own].tolist(), strict=True)),
        own_share=float((counts[is_own].sum(axis=0) / sizes).max()),
    )


def _log_orders(items: Ints | int, drawn: Ints) -> Floats:
    return np.asarray(gammaln(items + 1) - gammaln(items - drawn + 1))


def _told_by_number(values: Floats, groups: Ints) -> float:
    """Give the share of the group's variance that a line explains."""
    if not np.ptp(values):
        return 0.0
    return float(np.corrcoef(values / np.abs(values).max(), groups)[0, 1] ** 2)


def _told_by_levels(counts: Ints) -> float:
    """Give the adjusted R² of the group on the levels. Those of one row tell nothing."""
    rows, sizes = counts.sum(), counts.sum(axis=0)
    freedom = rows - len(counts)
    if freedom < len(counts):  # so few repeats could agree by chance
        return 0.0
    within = (counts.prod(axis=1) / counts.sum(axis=1)).sum() / freedom
    return float(1 - within / (sizes.prod() / rows / (rows - 1)))
