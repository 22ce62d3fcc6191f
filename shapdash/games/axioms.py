"""The four fairness axioms, each tried out on a game."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from shapdash.arrays import Floats
from shapdash.games.subsets import marginal_gains, player_count, shapley_values


@dataclass(frozen=True)
class Check:
    """Two amounts that the axiom says are equal."""

    left: float
    right: float
    players: tuple[int, ...] = ()
    """Who it is about. A position past the last player is someone added for the test."""

    def holds(self, scale: float) -> bool:
        return abs(self.left - self.right) <= 1e-9 * scale


def efficiency(values: Floats) -> Check:
    return Check(float(shapley_values(values).sum()), float(values[-1] - values[0]))


def symmetry(values: Floats) -> Check:
    """On two interchangeable players; if there are none, the first gets a stand-in."""
    players, masks = player_count(values), np.arange(len(values))
    for pair in combinations(range(players), 2):
        first, second = (1 << player for player in pair)
        neither = masks[masks & (first | second) == 0]
        if np.array_equal(values[neither | first], values[neither | second]):
            break
    else:
        pair, values = (0, players), np.concatenate([values, values[masks | 1]])
    shares = shapley_values(values)
    return Check(float(shares[pair[0]]), float(shares[pair[1]]), pair)


def null_player(values: Floats) -> Check:
    """On a player who never adds anything; if there is none, a spectator joins."""
    players = player_count(values)
    idle = next(
        (player for player in range(players) if not marginal_gains(values, player).any()), players
    )
    return Check(float(shapley_values(np.tile(values, 2))[idle]), 0.0, (idle,))


def additivity(values: Floats, prize: float) -> Check:
    """With a second game, which pays a prize only when everyone takes part."""
    second = np.zeros(len(values))
    second[-1] = prize
    apart = shapley_values(values) + shapley_values(second)
    return Check(float(shapley_values(values + second)[0]), float(apart[0]), (0,))
