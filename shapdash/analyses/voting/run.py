"""Counting the power in a body."""

from dataclasses import dataclass, field

from shapdash.analyses.base import Result
from shapdash.analyses.voting.resolve import ResolvedVoting
from shapdash.parallel import Progress, stage
from shapdash.voting.body import build_body
from shapdash.voting.power import INDICES, MAIN_INDICES, VotingPower, count_power, why_not_listed


@dataclass(frozen=True, eq=False, kw_only=True)
class VotingResult(VotingPower, Result[ResolvedVoting]):
    """Each member's share of the power."""

    unrefused: VotingPower | None = field(default=None, repr=False)
    """The power without the refusals, if a report will need it. Not part of the public API."""


def run(resolved: ResolvedVoting, progress: Progress = None) -> VotingResult:
    """Count the indices that were asked for, or else all that a report shows."""
    setup, condition, refusals = resolved.setup, resolved.condition, resolved.refusals
    indices = setup.indices
    needs_unrefused = indices is None and bool(refusals)
    if indices is None:
        indices = MAIN_INDICES if why_not_listed(build_body(condition, refusals)) else INDICES
    first_part = 0.5 if needs_unrefused else 1.0
    power = count_power(
        condition,
        indices=indices,
        refusals=refusals,
        blocs=resolved.blocs or None,
        seed=setup.seed,
        progress=stage(progress, 0, first_part),
    )
    unrefused = None
    if needs_unrefused:
        unrefused = count_power(condition, seed=setup.seed, progress=stage(progress, first_part, 1))
    return VotingResult(**vars(power), resolved=resolved, unrefused=unrefused)
