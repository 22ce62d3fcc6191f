"""How much R² a category wins just by having many levels, and whether it does any better."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special

from shapdash.arrays import Bools, Floats, Ints
from shapdash.parallel import checkpoint
from shapdash.regression.design import Design
from shapdash.regression.people import effective_rows, likeness

_SIGNIFICANCE = 0.005
"""For each of two tests, so that about one random category in a hundred passes."""
_MANY_LEVELS = 6
_NOTICEABLE = 0.005
_NOTICEABLE_PART = 0.05
"""Of R², which matters where the whole fit is weak."""
_NOTICEABLE_WITH_FEW_LEVELS = 0.1
_ROUNDING = 1e-9


@dataclass(frozen=True)
class Luck:
    """What chance does for one category."""

    wins: float
    """The part of the unexplained variation that random levels would explain, on average."""
    is_beaten: bool
    """Whether the category does clearly better than that, alone or beside the others."""


def judge_categories(design: Design, people: Ints | None, r2: float = 1.0) -> dict[Hashable, Luck]:
    """Judge each player with enough levels to win a noticeable part of `r2` by chance."""
    sources = np.array(design.sources)
    owners = np.repeat(np.arange(-1, len(design.players)), [design.controls, *design.widths])
    is_level = (np.bincount(sources) > 1)[sources[:-1]]
    for number in np.flatnonzero(np.array(design.widths) > 1):
        own = owners == number
        if not is_level[own].any() and _are_indicators(design, own):
            is_level |= own
    judged = {}
    for number in np.unique(owners[is_level & (owners >= 0)]):
        checkpoint()
        own = owners == number
        levels = int(own.sum()) + 1
        rows = _rows_with(design, sources[:-1][own])
        own_people = None if people is None else people[rows]
        if not rows.any():
            continue
        if not may_win_by_chance(levels, effective_rows(design.weights[rows], own_people), r2):
            continue

        wins, chance = _test(design, rows, own_people, own, given=owners < 0)
        if wins < _noticeable(levels, r2):
            continue
        # Other categories are given too, if the rows can carry them.
        for others in (~own, ~own & ~is_level):
            if chance > _SIGNIFICANCE and others.sum() + own.sum() < 0.8 * rows.sum():
                chance = _test(design, rows, own_people, own, given=others)[1]
                break
        judged[design.players[number]] = Luck(wins, chance <= _SIGNIFICANCE)
    return judged


def _are_indicators(design: Design, own: Bools) -> bool:
    """Tell whether a group's columns each have two values, as a category's levels do."""
    for place in np.flatnonzero(own):
        rows = _rows_with(design, np.array([design.sources[place]]))
        if len(pd.unique(design.matrix[rows, place])) > 2:
            return False
    return True


def may_win_by_chance(levels: int, rows: float, r2: float = 1.0) -> bool:
    """Tell whether so many levels could win a noticeable part of `r2` in so many effective rows."""
    return levels > 2 and levels - 1 >= _noticeable(levels, r2) * (rows - 1)


def _noticeable(levels: int, r2: float) -> float:
    if levels < _MANY_LEVELS:
        return _NOTICEABLE_WITH_FEW_LEVELS
    return min(_NOTICEABLE, _NOTICEABLE_PART * r2)


def chance_shares(
    judged: dict[Hashable, Luck],
    shapley: pd.Series,
    gains: pd.DataFrame,
    controls_r2: float,
    null_loss: float | None,
) -> pd.Series:
    """Estimate the part of each Shapley value that is chance: all of it, unless it beats chance.

    Args:
        gains: Each player's mean gain, by how many others are in the model.
        null_loss: For a logistic regression, the mean log-loss without predictors.
    """
    chance = np.zeros(len(shapley))
    for place, (player, share) in enumerate(shapley.items()):
        luck = judged.get(player)
        if luck is None:
            continue
        if not luck.is_beaten:
            expected = share
        elif null_loss is not None:  # each random column adds a half to the log-likelihood
            expected = luck.wins / (2 * null_loss)
        else:
            # What the others have explained when it enters, on average over the orders.
            others = gains.iloc[np.arange(len(gains)) != place, :-1]
            steps = others.mean().ffill()  # sampled orders may have missed a size
            earlier = steps.cumsum().sum() / len(gains)
            unexplained = 1 - controls_r2 - earlier - share
            expected = unexplained * luck.wins / (1 - luck.wins)
        chance[place] = max(min(expected, share), 0.0)
    return pd.Series(chance, shapley.index)


def _rows_with(design: Design, sources: Ints) -> Bools:
    """Mark the rows that have the target, and any of these columns."""
    if design.answered is None:
        return np.ones(len(design.matrix), dtype=bool)
    return np.asarray(design.answered[:, -1] & design.answered[:, np.unique(sources)].any(axis=1))


def _test(
    design: Design, rows: Bools, people: Ints | None, own: Bools, given: Bools
) -> tuple[float, float]:
    """Find what random levels would add to the `given` columns, and the p-value of what `own` do.

    For unweighted, independent rows this is the F test. Otherwise the explained part is compared
    with a beta distribution that has its mean and variance (Satterthwaite's approximation).
    """
    weights = design.weights[rows] / design.weights[rows].sum()
    roots = np.sqrt(weights)[:, None]

    def weighted(columns: Bools) -> Floats:
        return np.asarray(design.matrix[np.ix_(rows, columns)] * roots)

    known = _basis(np.hstack([roots, weighted(given)]))
    levels = _basis(_beyond(known, weighted(own)))
    residual = _beyond(known, design.matrix[rows, -1:] * roots)[:, 0]
    unexplained = residual @ residual
    if not levels.shape[1] or unexplained < _ROUNDING:
        return 0.0, 1.0
    errors = residual / roots[:, 0]
    alike = 0.0 if people is None else likeness(errors, people)

    def noise_along(basis: Floats) -> Floats:
        """Give the covariance of pure noise along these directions."""
        by_row = basis * roots
        if people is None:
            return np.asarray(by_row.T @ by_row)
        by_person = pd.DataFrame(by_row).groupby(people).sum().to_numpy()
        return np.asarray((1 - alike) * by_row.T @ by_row + alike * by_person.T @ by_person)

    noise = noise_along(levels)
    wins = np.trace(noise) / max(1 - np.trace(noise_along(known)), _ROUNDING)
    if wins >= 1 - _ROUNDING:
        return 1.0, 1.0
    # An outlier that has a rare level to itself wins far more than normal noise would.
    tails = max(weights @ errors**4 / unexplained**2 - 3, 0.0)
    leverage = weights * np.sum(levels**2, axis=1)
    uneven = np.sum((leverage - np.trace(noise) * weights) ** 2)
    freedom = np.trace(noise) ** 2 / (np.sum(noise**2) + tails * uneven / 2)
    explained = min(np.sum((residual @ levels) ** 2) / unexplained, 1.0)
    chance = special.betainc(freedom * (1 - wins) / wins / 2, freedom / 2, 1 - explained)
    return float(wins), float(chance)


def _basis(columns: Floats) -> Floats:
    """Give orthonormal columns with the same span."""
    values, vectors = np.linalg.eigh(columns.T @ columns)
    kept = values > _ROUNDING
    return np.asarray(columns @ (vectors[:, kept] / np.sqrt(values[kept])))


def _beyond(basis: Floats, columns: Floats) -> Floats:
    """Give what is left of the columns once the basis has explained what it can."""
    return np.asarray(columns - basis @ (basis.T @ columns))
