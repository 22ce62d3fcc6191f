"""How far a segment could move by chance: among records, or in a table of sums.

A score is a squared z-score.
"""

import numpy as np

from shapdash.arrays import Bools, Floats
from shapdash.change.locate.moves import Moves, moves_of, period_weights, scales_of
from shapdash.change.locate.sums import Sums, ratio

_MEDIAN_SQUARE = 0.455
"""Of a standard normal variable."""
_FEW_PEERS = 10
_USUAL_SCATTER = 0.02
"""How far a sum is taken to stray from the trend, until the other cells tell."""
_PRIOR_CELLS = 2
"""As how many cells that assumption counts."""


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


def record_scores(sums: Sums, peers: Bools, *, by_order: bool) -> Floats:
    """Score each group against the rest, if rows, or whole orders, come by chance."""
    variances = _record_variances(sums, by_order)
    scores = []
    for moves in scales_of(sums):
        noise = _with_trend(variances, variances.sum() - variances, moves.shares)
        scores.append(ratio(moves.surprises**2, noise * _peer_dispersion(moves, variances, peers)))
    # An average has to stand out both in per cent and in points.
    return np.asarray(np.min(scores, axis=0))


def _record_variances(sums: Sums, by_order: bool) -> Floats:
    """Estimate the variance of each group's shift from its rows.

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
    return np.asarray(np.maximum(pooled, (weights**2 * squares).sum(axis=0)))


def _squares_around(sums: Sums, averages: Floats) -> Floats:
    """Add up the squares of how far each row's amount is from what its volume would give."""
    assert sums.products is not None and sums.volume_squares is not None
    squares = sums.squares - 2 * averages * sums.products + averages**2 * sums.volume_squares
    return np.maximum(squares, 0.0)


def _with_trend(own: Floats, others: Floats, shares: Floats) -> Floats:
    """Give the variance of a surprise, which includes that of the trend that the others set."""
    return np.asarray((1 - shares) ** 2 * own + shares**2 * others)


def _peer_dispersion(moves: Moves, variances: Floats, peers: Bools) -> float:
    """Tell how many times more the typical segment strays than its rows account for."""
    peers = peers & (variances > 0)
    count = int(peers.sum())
    if count < _FEW_PEERS:
        return 1.0
    own = moves.own[peers]
    squares = ((own - np.median(own)) * moves.weights[peers]) ** 2 / variances[peers]
    doubt = 1 + 2.3 / np.sqrt(count)  # one standard error of that median
    return max(1.0, float(np.median(squares) / _MEDIAN_SQUARE / doubt))


def paired_score(sums: Sums, inside: Bools, rest: Sums) -> float:
    """Score some cells against the rest, by how much the cells of that rest scatter."""
    moves, of_rest = moves_of(sums), moves_of(rest)
    freedom = max(int(np.count_nonzero(of_rest.weights)) - 1, 0)
    seen = (of_rest.surprises**2).sum() * (freedom + 1)
    expected = (_within_cells(rest) + (_USUAL_SCATTER * of_rest.weights) ** 2).sum()
    others = (seen + _PRIOR_CELLS * expected) / (freedom + _PRIOR_CELLS)
    # Variance grows with size, as that of a count does, or with its square, if each cell has a
    # growth rate of its own. Either may hold, so take whichever gives more.
    own = others * max(
        float(ratio((moves.weights[inside] ** power).sum(), (of_rest.weights**power).sum()))
        for power in (1, 2)
    )
    noise = _with_trend(own, others, moves.shares[inside].sum())
    return float(ratio(moves.surprises[inside].sum() ** 2, noise))


def _within_cells(sums: Sums) -> Floats:
    """Estimate the variance of each cell's shift from the differences between its rows."""
    if sums.volumes is None:
        squares = np.maximum(sums.squares - ratio(sums.amounts**2, sums.rows), 0.0)
    else:
        squares = _squares_around(sums, ratio(sums.amounts, sums.volumes))
    unbiased = squares * ratio(sums.rows, sums.rows - 1)
    return np.asarray((period_weights(sums) ** 2 * unbiased).sum(axis=0))
