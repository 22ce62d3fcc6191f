"""Slow, plain computations that share no code with the package."""

from fractions import Fraction
from functools import cache
from itertools import combinations
from math import factorial

import numpy as np
import pandas as pd


def subsets(players):
    players = list(players)
    return [frozenset(c) for size in range(len(players) + 1) for c in combinations(players, size)]


def brute_shapley(players, value):
    """The textbook formula, for `value` of a frozenset of players."""
    players, value = list(players), cache(value)
    n = len(players)
    weights = [Fraction(factorial(k) * factorial(n - k - 1), factorial(n)) for k in range(n)]
    return {
        player: sum(
            weights[len(s)] * (value(s | {player}) - value(s))
            for s in subsets(other for other in players if other != player)
        )
        for player in players
    }


def prediction_game(predict, row, background):
    """For each set of columns, the mean prediction when the background takes them from the row."""
    coalitions, size = subsets(background.columns), len(background)
    both, own = pd.concat([background, row]), np.tile(np.arange(size), len(coalitions))
    mixed = {}
    for name in both:
        is_present = np.repeat([name in coalition for coalition in coalitions], size)
        mixed[name] = both[name].array.take(np.where(is_present, size, own))
    predictions = np.asarray(predict(pd.DataFrame(mixed)), dtype=float)
    return dict(zip(coalitions, predictions.reshape(-1, size).mean(axis=1), strict=True))


def model_matrix(data, columns):
    """Numbers as they are, and then every category but the first; all standardised."""
    numbers, dummies = [], []
    for name in data.columns:
        if name in columns and len(levels := np.unique(values := data[name].to_numpy())) > 1:
            if data[name].dtype.kind in "biuf":
                numbers.append(values)
            else:
                dummies += [values == level for level in levels[1:]]
    matrix = np.array(numbers + dummies, float).reshape(-1, len(data)).T
    return (matrix - matrix.mean(axis=0)) / matrix.std(axis=0)


def refit_r2(data, target, columns, weights=None):
    w = np.ones(len(data)) if weights is None else data[weights].to_numpy(float)
    x = np.column_stack([np.ones(len(data)), model_matrix(data, columns)]) * np.sqrt(w)[:, None]
    y = data[target].to_numpy(float)
    y = (y - np.average(y, weights=w)) * np.sqrt(w)
    residual = y - x @ np.linalg.lstsq(x, y, rcond=1e-11)[0]
    return 1 - residual @ residual / (y @ y)


def correlated(rows, predictors, seed=0):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(rows, predictors)) + rng.normal(size=(rows, 1)) * rng.normal(
        size=predictors
    )
    data = pd.DataFrame(x).add_prefix("x")
    return data.assign(y=x @ rng.normal(size=predictors) + 2 * rng.normal(size=rows))
