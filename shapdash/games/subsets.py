"""Tables with an entry for every coalition, indexed by bit mask: bit i is player i."""

import math

import numpy as np

from shapdash.arrays import Bools, Floats, Ints


def player_count(table: np.ndarray) -> int:
    return len(table).bit_length() - 1


def sizes(players: int) -> Ints:
    """The number of members of every coalition."""
    return np.bitwise_count(np.arange(1 << players, dtype=np.uint32))


def smallest_first(players: int) -> Ints:
    """Every coalition's mask, in the order in which tables list them."""
    return np.argsort(sizes(players), kind="stable")


def members_of(masks: Ints, players: int) -> Bools:
    """A row for each mask and a column for each player."""
    return np.asarray((masks[:, None] >> np.arange(players)) & 1, dtype=bool)


def membership(players: int) -> Bools:
    return members_of(np.arange(1 << players), players)


def halves(table: np.ndarray, player: int) -> tuple[np.ndarray, np.ndarray]:
    """Matching views of the coalitions without and with a player."""
    split = table.reshape(-1, 2, 1 << player, *table.shape[1:])
    return split[:, 0], split[:, 1]


def subset_sums(amounts: np.ndarray) -> np.ndarray:
    """The total of the players' amounts in every coalition."""
    totals = np.zeros(1 << len(amounts), dtype=amounts.dtype)
    for player, amount in enumerate(amounts):
        totals[1 << player : 2 << player] = totals[: 1 << player] + amount
    return totals


def sums_by_member(table: np.ndarray) -> Floats:
    """For each player, the sum over the coalitions they are in. Folding halves costs 2^n in all."""
    sums = np.empty(player_count(table))
    for player in reversed(range(len(sums))):
        absent, present = np.split(table, 2)
        sums[player] = present.sum()
        table = absent + present
    return sums


def arrival_weights(players: int) -> Floats:
    """k!(n-k-1)!/n!: the chance that a player arrives right after one given set of k others."""
    return np.array([1 / (players * math.comb(players - 1, k)) for k in range(players)])


def shapley_values(table: Floats) -> Floats:
    """φ(i) = Σ over S with i of (w(|S| - 1) + w(|S|)) v(S), less Σ over all S of w(|S|) v(S).

    Seen as a matrix, the table has a row for each set of the later players and a column for each
    set of the earlier ones. One product then sums it by size, for each half in turn.
    """
    players = player_count(table)
    weights = np.append(arrival_weights(players), 0.0)
    as_member = np.roll(weights, 1) + weights
    gains = (table - table[0]).reshape(-1, 1 << players // 2)
    shares = []
    for matrix in (gains.T, gains):
        own, others = (sizes(length.bit_length() - 1) for length in matrix.shape)
        counts = np.arange(others[-1] + 1)
        by_size, size = matrix @ (others[:, None] == counts).astype(float), own[:, None] + counts
        shares.append(sums_by_member(np.sum(by_size * as_member[size], axis=1)))
    return np.concatenate(shares) - np.sum(by_size * weights[size])


def gains_by_size(table: Floats) -> Floats:
    """Each player's mean gain on joining k others, as `gains[player, k]`."""
    players = player_count(table)
    others = sizes(players - 1)
    gains = (marginal_gains(table, player) for player in range(players))
    return np.array([np.bincount(others, gain) for gain in gains]) / np.bincount(others)


def marginal_gains(table: Floats, player: int) -> Floats:
    """What a player adds to each coalition of the others, as a table over those others."""
    absent, present = halves(table, player)
    return np.asarray(present - absent).ravel()


def pair_interactions(table: Floats) -> Floats:
    """The Shapley interaction index: j's Shapley value in the game of i's marginal gains."""
    players = player_count(table)
    pairs = np.zeros((players, players))
    for player in range(players if players > 1 else 0):
        pairs[player, np.arange(players) != player] = shapley_values(marginal_gains(table, player))
    return (pairs + pairs.T) / 2


def over_subsets(table: Floats, combine: np.ufunc) -> Floats:
    """Each coalition's entry combined with those of all its subsets."""
    result = table.copy()
    for player in range(player_count(table)):
        absent, present = halves(result, player)
        combine(present, absent, out=present)
    return result
