"""The Shapley value of a game, its working, and how pairs interact."""

from math import factorial

import numpy as np
import pandas as pd

from shapdash.arrays import Floats
from shapdash.errors import InputError
from shapdash.games.game import Game
from shapdash.games.roster import all_labels
from shapdash.games.subsets import arrival_weights, halves, sizes


def checked(game: Game) -> Game:
    if not isinstance(game, Game):
        raise InputError('Pass a Game, such as Game({("Ann",): 3, ("Bo",): 1, ("Ann", "Bo"): 6}).')
    return game


def by_player(game: Game, amounts: Floats, name: str) -> pd.Series:
    """A Series that says, in its `attrs`, whether it rests on inferred values."""
    series = pd.Series(amounts, index=list(game.players), name=name)
    series.attrs.update(exact=game.exact, notes=game.notes)
    return series


def shapley(game: Game) -> pd.Series:
    """Each player's mean marginal contribution over all orders of arrival.

    Returns a Series by player, which sums to the total less the baseline (Shapley 1953).

    >>> shapley(Game({("Ann",): 3, ("Bo",): 1, ("Ann", "Bo"): 6})).to_dict()
    {'Ann': 4.0, 'Bo': 2.0}
    """
    return by_player(game, checked(game)._shapley, "shapley")


def interactions(game: Game) -> pd.DataFrame:
    """How much more each pair adds together than apart, on average. The diagonal is zero.

    Returns a symmetric DataFrame of Shapley interaction indices (Grabisch and Roubens 1999).
    """
    players = list(checked(game).players)
    frame = pd.DataFrame(game._interactions, players, players)
    frame.attrs.update(exact=game.exact, notes=game.notes)
    return frame


def working(game: Game, player: int, most: int) -> pd.DataFrame:
    """A row for each coalition that the player can join; the products sum to their value.

    Past `most` coalitions, a row averages all those of one size.
    """
    players = len(game.players)
    others = [name for i, name in enumerate(game.players) if i != player]
    before, after = (half.ravel() for half in halves(game.values, player))
    size = sizes(players - 1)
    if len(size) <= most:
        order = np.argsort(size, kind="stable")
        inferred = np.logical_or(*halves(game.inferred, player)).ravel()[order]
        labels = np.array(all_labels(others), dtype=object)[order].tolist()
        before, after, size = before[order], after[order], size[order].tolist()
        weights = arrival_weights(players)[size]
        fractions = [
            f"{factorial(k) * factorial(players - k - 1)}/{factorial(players)}" for k in size
        ]
    else:
        counts = np.bincount(size)
        inferred = np.bincount(size, np.logical_or(*halves(game.inferred, player)).ravel()) > 0
        labels = [f"Any {k} of the others (mean of {counts[k]:,})" for k in range(players)]
        before, after = (np.bincount(size, half) / counts for half in (before, after))
        weights, fractions = np.full(players, 1 / players), [f"1/{players}"] * players
    return pd.DataFrame(
        {
            "joins": labels,
            "without": before,
            "with": after,
            "difference": after - before,
            "weight": fractions,
            "product": weights * (after - before),
            "inferred": inferred,
        }
    )
