"""How far a segment could move by chance: among records, or in a table of sums."""

from typing import NamedTuple

import numpy as np

from shapdash.arrays import Bools, Floats
from shapdash.change.locate.moves import Moves, moves_of, period_weights
from shapdash.change.locate.sums import Sums, ratio

_MEDIAN_SQUARE = 0.455
"""Of a standard normal variable."""
_FEW_PEERS = 10
_USUAL_SCATTER = 0.02
"""How far a sum is taken to stray from the trend, until the other cells tell."""
_PRIOR_CELLS = 2


def are_paired(sums: Sums) -> bool:
    """Tell whether the cells have the same rows in both periods, as a table of sums has.

    Records, such as sales lines, come and go by chance.
    """
    in_both = (sums.rows > 0).all(axis=0)
    sizes = sums.sizes
    if sizes[in_both].sum() <= 0.5 * sizes.sum():
        return False
    growth = sums.rows[1, in_both] / sums.rows[0, in_both]
    usual = np.partition(growth, len(growth) // 2)[len(growth) // 2]
    is_usual = growth == usual
    if is_usual.sum() == 1 and usual != 1:
        return False
    return bool(sizes[in_both][is_usual].sum() > 0.75 * sizes[in_both].sum())


def record_variances(sums: Sums, *, by_order: bool = False) -> Floats:
    """Estimate the variance of each group's shift, if its rows came by chance.

    It grows with the square of each row, so one large row can never make a segment stand out.
    """
    weights = period_weights(sums)
    if sums.volumes is None:
        squares = sums.squares
        if by_order and sums.order_squares is not None:
            squares = sums.order_squares
        pooled = weights.prod(axis=0) * squares.sum(axis=0)
    else:
        assert sums.volume_squares is not None
        squares = _squares_around(sums, ratio(sums.amounts.sum(axis=0), sums.volumes.sum(axis=0)))
        spread = ratio(squares.sum(axis=0), sums.volume_squares.sum(axis=0))
        pooled = spread * (weights**2 * sums.volume_squares).sum(axis=0)
    # Either estimate alone is too small where one period has few of the rows.
    variances: Floats = np.maximum(pooled, (weights**2 * squares).sum(axis=0))
    return variances


def _squares_around(sums: Sums, averages: Floats) -> Floats:
    """Add up the squares of how far each row's amount is from what its volume would give."""
    assert sums.products is not None and sums.volume_squares is not None
    squares = sums.squares - 2 * averages * sums.products + averages**2 * sums.volume_squares
    return np.maximum(squares, 0.0)


def peer_dispersion(moves: Moves, variances: Floats, peers: Bools) -> float:
    """Tell how many times more the typical segment strays than its rows account for."""
    peers = peers & (variances > 0)
    count = int(peers.sum())
    if count < _FEW_PEERS:
        return 1.0
    own = moves.own[peers]
    squares = ((own - np.median(own)) * moves.weights[peers]) ** 2 / variances[peers]
    doubt = 1 + 2.3 / np.sqrt(count)  # one standard error of that median
    return max(1.0, float(np.median(squares) / _MEDIAN_SQUARE / doubt))


def surprise_variances(variances: Floats, shares: Floats) -> Floats:
    """Add the uncertainty of the trend, which comes from all the other groups."""
    combined: Floats = (1 - shares) ** 2 * variances + shares**2 * (variances.sum() - variances)
    return combined


class Scatter(NamedTuple):
    """How much paired cells stray from their trend."""

    per_weight: float
    """The variance of a shift for each unit of weight, as with counts."""
    per_square: float
    """The same for each squared unit, as when each cell has a growth rate of its own."""

    @classmethod
    def among(cls, sums: Sums) -> "Scatter":
        """Estimate it from cells. Where they are few, lean on how much their own rows vary."""
        moves = moves_of(sums)
        weights = moves.weights
        freedom = max(int(np.count_nonzero(weights)) - 1, 0)
        expected = float((_within_cells(sums) + (_USUAL_SCATTER * weights) ** 2).sum())
        seen = float((moves.surprises**2).sum()) * (freedom + 1)
        variance = (seen + _PRIOR_CELLS * expected) / (freedom + _PRIOR_CELLS)
        return cls(variance / (weights.sum() or 1), variance / ((weights**2).sum() or 1))

    def variances(self, weights: Floats) -> Floats:
        """Give the variance of the shifts of some cells together, and of the others'."""
        return np.array([self.per_weight * weights.sum(), self.per_square * (weights**2).sum()])


def _within_cells(sums: Sums) -> Floats:
    """Estimate the variance of each cell's shift from the differences between its rows."""
    if sums.volumes is None:
        squares = np.maximum(sums.squares - ratio(sums.amounts**2, sums.rows), 0.0)
    else:
        squares = _squares_around(sums, ratio(sums.amounts, sums.volumes))
    unbiased = squares * ratio(sums.rows, sums.rows - 1)
    variances: Floats = (period_weights(sums) ** 2 * unbiased).sum(axis=0)
    return variances
