"""How far a segment could move by chance: among records, or in a table of sums.

A score is a squared z-score.
"""

import math

import numpy as np

from shapdash.arrays import Bools, Floats
from shapdash.change.locate.moves import Moves, moves_of, period_weights, scales_of
from shapdash.change.locate.sums import Sums, ratio

_MEDIAN_SQUARE = 0.455
"""Of a standard normal variable."""
_FEW_PEERS = 10
_TWO_ERRORS = 2.0**2
_LEEWAY = 3
"""How many times lower an average may score on one of its two scales."""
_USUAL_SCATTER = 0.03
"""How far a sum is taken to stray from the trend, until the other cells tell."""
_PRIOR_CELLS = 2
"""As how many cells that assumption counts."""


def are_paired(sums: Sums) -> bool:
    """Tell whether the cells have the same rows in both periods, as a table of sums has.

    Records, such as sales lines, come and go by chance.
    """
    in_both = (sums.rows > 0).all(axis=0)
    sizes = sums.sizes.sum(axis=0)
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
    # An average has to stand out both in per cent and in points.
    scores = np.min([_scores(moves, variances, peers) for moves in scales_of(sums)], axis=0)
    if sums.volumes is not None:
        return np.asarray(scores)
    # The number of lines varies less than their money, so it can vouch for a move in the money.
    lines = sums.as_counts()
    of_lines = _scores(moves_of(lines), _record_variances(lines, by_order), peers)
    agree = moves_of(lines).surprises * moves_of(sums).surprises > 0
    return np.where(agree & (scores > _TWO_ERRORS), np.maximum(scores, of_lines), scores)


def _scores(moves: Moves, variances: Floats, peers: Bools) -> Floats:
    noise = _with_trend(variances, variances.sum() - variances, moves.shares)
    return ratio(moves.surprises**2, noise * _peer_dispersion(moves, variances, peers))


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
    within = float(_within_cells(rest).sum())
    score = _against_scatter(moves_of(sums), inside, moves_of(rest), within)
    for moves, of_rest in zip(scales_of(sums), scales_of(rest), strict=True):
        # An average's change may be even in per cent, or in points.
        score = min(score, _LEEWAY * _against_scatter(moves, inside, of_rest, within))
    if sums.are_trials:
        score = min(score, _against_binomial(sums, inside))
    return score


def _against_binomial(sums: Sums, inside: Bools) -> float:
    """Score some cells by the least that successes among trials vary."""
    assert sums.volumes is not None
    moves = moves_of(sums)
    spreads = (period_weights(sums) ** 2 * sums.volumes).sum(axis=0)
    variances = []
    for part in (inside, ~inside):
        rate = ratio(sums.amounts[:, part].sum(), sums.volumes[:, part].sum())
        variances.append(rate * (1 - rate) * spreads[part].sum())
    noise = _with_trend(variances[0], variances[1], moves.shares[inside].sum())
    return float(ratio(moves.surprises[inside].sum() ** 2, noise, np.inf))


def _against_scatter(moves: Moves, inside: Bools, of_rest: Moves, within: float) -> float:
    freedom = max(int(np.count_nonzero(of_rest.weights)) - 1, 0)
    seen = (of_rest.surprises**2).sum() * (freedom + 1)
    expected = within + ((_USUAL_SCATTER * of_rest.weights) ** 2).sum()
    others = (seen + _PRIOR_CELLS * expected) / (freedom + _PRIOR_CELLS)
    # Variance grows with size, as that of a count does, or with its square, if each cell has a
    # growth rate of its own. Either may hold, so take whichever gives more.
    own = others * max(
        float(ratio((moves.weights[inside] ** power).sum(), (of_rest.weights**power).sum()))
        for power in (1, 2)
    )
    noise = _with_trend(own, others, moves.shares[inside].sum())
    squared_t = float(ratio(moves.surprises[inside].sum() ** 2, noise))
    # From Student's t to a z-score, since a scatter that rests on few cells may be far too small.
    return (freedom + _PRIOR_CELLS) * math.log1p(squared_t / (freedom + _PRIOR_CELLS))


def _within_cells(sums: Sums) -> Floats:
    """Estimate the variance of each cell's shift from the differences between its rows."""
    if sums.volumes is None:
        squares = np.maximum(sums.squares - ratio(sums.amounts**2, sums.rows), 0.0)
    else:
        squares = _squares_around(sums, ratio(sums.amounts, sums.volumes))
    unbiased = squares * ratio(sums.rows, sums.rows - 1)
    return np.asarray((period_weights(sums) ** 2 * unbiased).sum(axis=0))
