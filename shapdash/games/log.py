"""A game estimated from a noisy log of who took part and what came of it."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from shapdash import limits
from shapdash.arrays import Bools, Floats
from shapdash.errors import InputError
from shapdash.games.game import Coalition, Game, Kind
from shapdash.games.log_model import fit_log
from shapdash.games.roster import Roster
from shapdash.games.subsets import members_of, subset_sums
from shapdash.words import count, listing, number, verb

_FEWEST_ROWS = 6
_SIZE_SPREAD = 0.5


def game_from_log(
    lineups: Iterable[Coalition],
    results: ArrayLike,
    *,
    kind: Kind = "gain",
    baseline: float | None = None,
    players: Sequence[str] = (),
) -> Game:
    """Estimate a game from matches, shifts or campaigns, with 95% intervals on the shares.

    Returns a `Game` that is not `exact`. It comes from a Bayesian ridge regression on players and
    pairs, which docs/methods.md describes.

    Args:
        lineups: For each row, the names of those who took part.
        results: For each row, what was scored; NaN if unknown.
        kind: "gain" if more is better, "cost" if less is.
        baseline: The result with nobody. By default it is estimated, or zero if it cannot be.
        players: The names in the order wanted.
    """
    roster = Roster(players, limits.LOG_PLAYERS)
    try:
        scores = np.array(results, dtype=float)
    except (TypeError, ValueError) as error:
        raise InputError("The results must be numbers, with NaN where one is unknown.") from error
    check_log_size(scores.size)
    masks = np.array([roster.mask(lineup) for lineup in lineups], dtype=np.int64)
    if scores.shape != masks.shape:
        raise InputError(
            f"There are {count(len(masks), 'line-up')} but {count(scores.size, 'result')}."
        )
    return LoggedGame(roster, members_of(masks, len(roster.names)), scores, kind, baseline)


def check_log_size(rows: int) -> None:
    if rows > limits.LOG_ROWS:
        raise InputError(f"The log has {rows:,} rows, and the limit is {limits.LOG_ROWS:,}.")


class LoggedGame(Game):
    """Each player has an effect of their own, and each pair one of being together."""

    def __init__(
        self, roster: Roster, present: Bools, scores: Floats, kind: Kind, baseline: float | None
    ) -> None:
        self._name(roster, kind)
        self.exact = False
        usable = np.abs(scores) < 1e100
        present, scores = present[usable], scores[usable]
        if len(scores) < _FEWEST_ROWS or (present == present[0]).all():
            raise InputError(
                f"A log needs at least {_FEWEST_ROWS} rows with a result, and more than one "
                "line-up. With less, enter what you know as a table with gaps."
            )
        notes = [
            f"Estimated from {count(len(scores), 'row')}, with repeated line-ups averaged by their "
            "count. Ranges are 95% intervals; where evidence is thin, a share leans to the average."
        ]
        if skipped := int((~usable).sum()):
            notes.append(f"Left out for lack of a result: {count(skipped, 'row')}.")
        if baseline is None and present.sum(axis=1).std() < _SIZE_SPREAD:
            baseline = 0.0
            notes.append(
                "The line-ups are (nearly) all one size, so the log cannot show what nobody would "
                "achieve. The baseline is taken as zero; another one would move all shares alike."
            )
        self.appearances = present.sum(axis=0)
        seen = self.appearances > 0
        fit = fit_log(present[:, seen], scores, baseline)

        players = len(self.players)
        self._shapley, self._ranges = np.zeros(players), np.zeros((2, players))
        self._interactions = np.zeros((players, players))
        self._shapley[seen] = fit.shapley
        self._ranges[:, seen] = fit.shapley - fit.margins, fit.shapley + fit.margins
        self._interactions[np.ix_(seen, seen)] = fit.pairs
        self.baseline, self.total = fit.baseline, fit.baseline + float(fit.shapley.sum())
        if baseline is None:
            notes.append(f"The baseline, {number(fit.baseline, 3)}, is estimated too.")
        self.notes = (*notes, *self._blind_spots(present))

    def _blind_spots(self, present: Bools) -> list[str]:
        companions: dict[bytes, list[str]] = {}
        for name, column in zip(self.players, present.T, strict=True):
            companions.setdefault(column.tobytes(), []).append(name)
        never = companions.pop(np.zeros(len(present), dtype=bool).tobytes(), [])
        always = companions.get(np.ones(len(present), dtype=bool).tobytes(), [])
        notes = [
            (
                f"{listing(names, 50)} never appear apart, so no data can separate them. They "
                "share equally."
            )
            for names in companions.values()
            if len(names) > 1
        ]
        if always:
            notes.append(
                f"{listing(always, 50)} {verb(len(always), 'is', 'are')} in every row, so the log "
                "cannot tell their effect from the baseline. That share rests on assumptions."
            )
        if never:
            notes.append(f"No share for {listing(never, 50)}, who never took part.")
        return notes

    @cached_property
    def values(self) -> Floats:
        if len(self.players) > limits.TABLE_PLAYERS:
            raise InputError(
                f"This needs a value for every coalition, which is possible for up to "
                f"{limits.TABLE_PLAYERS} players; the log has {len(self.players)}."
            )
        table = np.array([self.baseline])
        for player, own in enumerate(self._shapley - self._interactions.sum(axis=1) / 2):
            table = np.append(table, table + own + subset_sums(self._interactions[player, :player]))
        table.flags.writeable = False
        return table

    @property
    def inferred(self) -> Bools:
        return np.ones(len(self.values), dtype=bool)
