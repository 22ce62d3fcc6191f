"""Splitting the pool."""

from dataclasses import dataclass, replace

from shapdash.analyses.base import Result
from shapdash.analyses.team.resolve import ResolvedTeam
from shapdash.games.payouts import BonusSplit, split_pool
from shapdash.parallel import Progress


@dataclass(frozen=True, eq=False, kw_only=True)
class TeamResult(BonusSplit, Result[ResolvedTeam]):
    """Each player's Shapley value and payout."""


def run(resolved: ResolvedTeam, progress: Progress = None) -> TeamResult:
    """Split the pool in proportion to the players' Shapley values."""
    setup = resolved.setup
    assert setup.pool is not None and setup.decimals is not None
    split = split_pool(
        resolved.game,
        setup.pool,
        equal_part=setup.equal_part,
        negative=setup.negative,
        decimals=setup.decimals,
        share_baseline=bool(setup.share_baseline),
    )
    # Doubts are about the file, and are shown with the other notes on it.
    split = replace(split, notes=(*split.notes, *(n for n in resolved.notes if not n.doubt)))
    return TeamResult(**vars(split), resolved=resolved)
