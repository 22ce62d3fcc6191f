"""Whether groups would rather leave, and the split that leaves them least reason to."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy.linalg import null_space

from shapdash.arrays import Bools, Floats
from shapdash.errors import InputError
from shapdash.games.game import Game
from shapdash.games.roster import coalition_label
from shapdash.games.solutions import by_player, checked
from shapdash.games.subsets import members_of, player_count, sizes, subset_sums
from shapdash.notes import Note
from shapdash.parallel import Progress, checkpoint, report
from shapdash.words import number

_SLACK = 1e-9
_MOST_LISTED = 1_000
_ROWS_PER_ROUND = 60


@dataclass(frozen=True, eq=False)
class Stability:
    core_empty: bool
    """True if under every possible split some group would do better alone."""
    leavers: pd.DataFrame = field(repr=False)
    """Coalitions that beat their Shapley shares alone: the 1,000 with most to gain."""
    n_leavers: int
    exact: bool
    notes: tuple[Note, ...]


def stability(game: Game) -> Stability:
    """Which coalitions would do better by themselves than under the Shapley split.

    Returns a `Stability`, which also says whether the core (Gillies 1959) is empty.
    """
    return stability_under(game, checked(game)._shapley)


def stability_under(game: Game, split: Floats, rounding: float = 0.0) -> Stability:
    """For any split. A group does not leave over `rounding` for each of its members."""
    surplus, scale, _ = _normalised(game)
    programme = _Programme(surplus, rational=False)
    core_empty = len(game.players) > 1 and programme.solve(for_sign=True)[1] > _SLACK
    alone, shares = game.values - game.baseline, subset_sums(split)
    advantage = (alone - shares) * _sign(game)
    noise = max(_SLACK * scale, 1e-12 * np.abs(game.values).max())
    unhappy = np.flatnonzero(advantage > noise + rounding * sizes(len(split)))
    worst = unhappy[np.argsort(-advantage[unhappy], kind="stable")[:_MOST_LISTED]]
    leavers = pd.DataFrame(
        {
            "alone": alone[worst],
            "shapley": shares[worst],
            "advantage": advantage[worst],
            "inferred": game.inferred[worst],
        },
        index=pd.Index(
            [coalition_label(game.players, int(mask)) for mask in worst], name="coalition"
        ),
    )
    return Stability(bool(core_empty), leavers, len(unhappy), game.exact, game.notes)


def nucleolus(game: Game, *, progress: Progress = None) -> pd.Series:
    """The split that makes the largest complaint as small as it can be, then the next, and so on.

    Returns a Series by player, which sums to the total less the baseline (Schmeidler 1969).

    >>> claims = Game({("A",): 0, ("B",): 0, ("C",): 0, ("A", "B"): 0, ("A", "C"): 0,
    ...                ("B", "C"): 100, ("A", "B", "C"): 200})
    >>> nucleolus(claims).round(6).tolist()
    [50.0, 75.0, 75.0]
    """
    surplus, scale, solo = _normalised(checked(game))
    if surplus[-1] < -_SLACK:
        better = "achieve more" if game.kind == "gain" else "pay less"
        raise InputError(
            f"There is no nucleolus: the players {better} apart ({number(solo.sum())} in all) than "
            f"together ({number(game.total - game.baseline)}), so no split satisfies even each one."
        )
    shares = np.zeros(len(solo))
    if surplus[-1] > _SLACK:
        programme = _Programme(surplus, rational=True)
        while programme.free.any():
            shares, _, binding = programme.solve()
            programme.settle(binding, shares)
            report(progress, len(programme.fixed) / len(solo))
    return by_player(game, solo + shares * scale * _sign(game), "nucleolus")


def _sign(game: Game) -> int:
    return 1 if game.kind == "gain" else -1


def _normalised(game: Game) -> tuple[Floats, float, Floats]:
    """Each coalition's gain over its members alone, in units of the largest; and those two."""
    values = game.values - game.baseline
    solo = values[1 << np.arange(len(game.players))]
    surplus = (values - subset_sums(solo)) * _sign(game)
    scale = float(np.abs(surplus).max())
    if scale <= 1e-12 * np.abs(game.values).max():
        return np.zeros(len(surplus)), 0.0, solo
    return surplus / scale, scale, solo


class _Programme:
    """Minimises the largest excess of the coalitions not yet settled.

    Only a few of the 2^n constraints ever bind, so they are added as they turn out to be broken.
    """

    def __init__(self, surplus: Floats, *, rational: bool) -> None:
        self.surplus = surplus
        self.players = player_count(surplus)
        self.bounds = [(0 if rational else None, None)] * self.players + [(None, None)]
        self.fixed, self.levels = np.ones((1, self.players)), np.array([surplus[-1]])
        self.free = self._unsettled()
        singles = 1 << np.arange(self.players)
        self.rows = np.union1d(singles, len(surplus) - 1 - singles)

    def _unsettled(self) -> Bools:
        """Coalitions whose share does not yet follow from the settled ones."""
        directions = null_space(self.fixed)
        probes = np.random.default_rng(0).normal(size=(2, directions.shape[1])) @ directions.T
        return np.asarray(np.hypot(*map(subset_sums, probes)) > 1e-10)

    def solve(self, *, for_sign: bool = False) -> tuple[Floats, float, Bools]:
        """The shares, the largest excess, and the coalitions that have it in every optimum.

        With `for_sign`, it stops as soon as it is known whether that excess is above zero.
        """
        from scipy.optimize import linprog  # slow to load, and only needed here

        self.rows = self.rows[self.free[self.rows]]
        while True:
            checkpoint()
            members = members_of(self.rows, self.players)
            solution = linprog(
                np.append(np.zeros(self.players), 1.0),
                -np.column_stack([members, np.ones(len(members))]),
                -self.surplus[self.rows],
                np.column_stack([self.fixed, np.zeros(len(self.fixed))]),
                self.levels,
                self.bounds,
                method="highs-ds",
                options={"presolve": False, "primal_feasibility_tolerance": _SLACK},
            )
            if not solution.success:
                raise InputError("The values differ too much in size to be balanced. Round them.")
            shares, excess = solution.x[:-1], float(solution.x[-1])
            over = np.where(self.free, self.surplus - subset_sums(shares) - excess, 0.0)
            over[self.rows] = 0.0
            broken = np.flatnonzero(over > _SLACK / 10)
            is_decided = excess > _SLACK or excess + over.max() <= _SLACK
            if not len(broken) or (for_sign and is_decided):
                # Being tight in this one optimum is not enough (Guajardo and Jörnsten 2015).
                return shares, excess, members[solution.ineqlin.marginals < -1e-9]
            if len(broken) > _ROWS_PER_ROUND:
                broken = broken[np.argpartition(-over[broken], _ROWS_PER_ROUND)[:_ROWS_PER_ROUND]]
            self.rows = np.append(self.rows, broken)

    def settle(self, coalitions: Bools, shares: Floats) -> None:
        for coalition in coalitions:
            extended = np.vstack([self.fixed, coalition])
            if np.linalg.matrix_rank(extended) == len(extended):
                self.fixed = extended
        self.levels = self.fixed @ shares
        self.free = self._unsettled()
