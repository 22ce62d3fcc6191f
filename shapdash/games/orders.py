"""The Shapley value the long way: one order of arrival after another."""

from itertools import permutations
from math import factorial

import numpy as np

from shapdash.arrays import Floats, Ints

MOST_ORDERS = 720


def arrival_orders(players: int) -> Ints:
    """Every order, shuffled after the first; or a random sample where there are too many."""
    rng = np.random.default_rng(0)
    if factorial(players) > MOST_ORDERS:
        return random_orders(players, MOST_ORDERS, rng)
    orders = np.array(list(permutations(range(players))))
    return np.vstack([orders[:1], rng.permutation(orders[1:])])


def contributions(values: Floats, orders: Ints) -> Floats:
    """What each player (a column) adds on arriving, in each order (a row)."""
    reached = values[np.cumsum(1 << orders, axis=1)]
    steps = np.diff(reached, axis=1, prepend=values[0])
    return np.take_along_axis(steps, np.argsort(orders, axis=1), axis=1)


def random_orders(players: int, count: int, rng: np.random.Generator) -> Ints:
    return rng.permuted(np.tile(np.arange(players), (count, 1)), axis=1)
