"""Small bodies: every coalition is written down, so every index can be counted."""

import numpy as np

from shapdash.arrays import Bools, Floats, Ints
from shapdash.games.subsets import (
    halves,
    player_count,
    shapley_values,
    sizes,
    subset_sums,
    sums_by_member,
)
from shapdash.voting.body import Formula, Swings, Threshold, fold


def winning_table(formula: Formula) -> Bools:
    return fold(formula, _meets)


def _meets(threshold: Threshold) -> Bools:
    """Two half tables are ranked against each other, so weights of any size compare exactly."""
    low, high = map(subset_sums, np.array_split(threshold.weights, 2))
    totals, rank = np.unique(low, return_inverse=True)
    return np.asarray(rank >= np.searchsorted(totals, threshold.quota - high)[:, None]).ravel()


def _critical(winning: Bools, member: int) -> Bools:
    """Over the coalitions with a member: where it would lose without them."""
    absent, present = halves(winning, member)
    return np.asarray(present & ~absent)


def swings(winning: Bools) -> Swings:
    counts = np.array(
        [np.count_nonzero(_critical(winning, i)) for i in range(player_count(winning))]
    )
    return Swings(shapley_values(winning.astype(float)) * (counts > 0), counts.astype(float))


def _critical_counts(winning: Bools) -> Ints:
    counts = np.zeros(len(winning), dtype=np.uint8)
    for member in range(player_count(winning)):
        halves(counts, member)[1][...] += _critical(winning, member)
    return counts


def minimal_winning(winning: Bools) -> Bools:
    """Winning coalitions in which every member is critical."""
    return np.asarray(winning & (_critical_counts(winning) == sizes(player_count(winning))))


def holler(winning: Bools) -> Floats:
    return sums_by_member(minimal_winning(winning).astype(float))


def deegan_packel(winning: Bools) -> Floats:
    return sums_by_member(minimal_winning(winning) / np.maximum(sizes(player_count(winning)), 1))


def johnston(winning: Bools) -> Floats:
    credit = 1 / np.maximum(_critical_counts(winning), 1)
    members = range(player_count(winning))
    return np.array([halves(credit, i)[1][_critical(winning, i)].sum() for i in members])
