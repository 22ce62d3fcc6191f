"""Simulated seasons whose true Shapley values are known."""

import numpy as np

import shapdash as sd


def season(seed, players=12, matches=120, fixed_size=None):
    """Who played, what was scored, and the true shares. Players tend to be picked in two groups."""
    rng = np.random.default_rng(seed)
    own = rng.gamma(2.0, 1.0, players)
    pairs = np.triu(
        rng.normal(0, 1, (players, players)) * (rng.random((players, players)) < 0.15), 1
    )
    appeal = (
        rng.normal(size=(matches, players))
        + rng.normal(size=(matches, 2))[:, np.arange(players) % 2]
    )
    present = appeal > 0 if fixed_size is None else appeal.argsort().argsort() < fixed_size
    scores = present @ own + np.sum(present @ pairs * present, axis=1) + rng.normal(0, 3, matches)
    return present, scores + 10 * (fixed_size is None), own + (pairs + pairs.T).sum(axis=1) / 2


def logged(present, scores, **options):
    names = np.array([f"P{i}" for i in range(present.shape[1])])
    return sd.game_from_log(
        [names[row].tolist() for row in present], scores, players=names.tolist(), **options
    )


def compare(seeds, **options):
    """Root mean square errors of the estimate and of with-minus-without, and interval coverage."""
    ours, naive, covered = [], [], []
    for seed in seeds:
        present, scores, truth = season(seed, **options)
        table = sd.split_bonus(logged(present, scores), 1, equal_part=1).table
        ours += (table["shapley"] - truth).tolist()
        naive += [
            scores[on].mean() - scores[~on].mean() - t
            for on, t in zip(present.T, truth, strict=True)
        ]
        covered += ((table["low"] <= truth) & (truth <= table["high"])).tolist()
    return np.sqrt(np.mean(np.square(ours))), np.sqrt(np.mean(np.square(naive))), np.mean(covered)
