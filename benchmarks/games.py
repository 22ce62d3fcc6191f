"""Coalition games, beside coopgame-py."""

from collections.abc import Iterator

import coopgame
import numpy as np

import shapdash as sd
from benchmarks.measure import Row, faster, timed
from shapdash.games.subsets import subset_sums


def run() -> Iterator[Row]:
    """Our time includes building the game from an array; the peer's game is built beforehand."""
    for job, players, ours, peer, target in (
        ("Shapley values, 20 players", 20, sd.shapley, coopgame.shapley, 3),
        ("Nucleolus, 15 players", 15, sd.nucleolus, coopgame.nucleolus, 1 / 3),
    ):
        rng = np.random.default_rng(0)
        values = subset_sums(rng.uniform(1, 5, players)) ** 1.3 * rng.uniform(0.9, 1.1, 2**players)
        names, game = [f"P{i}" for i in range(players)], coopgame.Game(values[1:].tolist())
        seconds, found = timed(lambda f=ours, v=values, n=names: f(sd.Game.from_array(v, n)))
        theirs, expected = timed(lambda f=peer, g=game: f(g))
        expected = expected["allocation"] if isinstance(expected, dict) else expected
        np.testing.assert_allclose(found, expected, atol=1e-5)
        yield faster(job, seconds, "coopgame-py", theirs, target)
