"""Splitting the pool."""

from dataclasses import dataclass, replace

from shapdash.analyses.base import Result
from shapdash.analyses.team.resolve import ResolvedTeam, baseline_question
from shapdash.games.payouts import BonusSplit, NeedsBaseline, split_pool
from shapdash.parallel import Progress


@dataclass(frozen=True, eq=False, kw_only=True)
class TeamResult(BonusSplit, Result[ResolvedTeam]):
    """Each player's Shapley value and payout."""


def run(resolved: ResolvedTeam, progress: Progress = None) -> TeamResult:
    """Split the pool in proportion to the players' Shapley values."""
    setup = resolved.setup
    assert setup.pool is not None and setup.decimals is not None
    try:
        split = split_pool(
            resolved.game,
            setup.pool,
            equal_part=setup.equal_part,
            negative=setup.negative,
            decimals=setup.decimals,
            share_baseline=bool(setup.share_baseline),
        )
    except NeedsBaseline as need:
        raise baseline_question(need) from need
    split = replace(split, notes=(*split.notes, *resolved.notes))
    return TeamResult(**vars(split), resolved=resolved)
