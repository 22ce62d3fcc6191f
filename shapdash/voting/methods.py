"""Choosing the quickest exact method that a body allows, or sampling if there is none."""

import numpy as np

from shapdash import limits
from shapdash.parallel import Progress, stage
from shapdash.voting import diagram, free_float, listing, one_rule, sampling
from shapdash.voting.body import (
    Formula,
    Swings,
    Threshold,
    leaves,
    member_count,
    passes,
    passes_if_switched,
)

_QUICK_TO_LIST = 16
_QUICK_AS_DIAGRAM = 30


def find_swings(
    formula: Formula, seed: int, progress: Progress, votes: int = sampling.VOTES
) -> Swings:
    if any(threshold.free_float for threshold in leaves(formula)):
        return _with_float(formula, seed, progress, votes)
    found = _exact_swings(formula, progress)
    # Near unanimity among thousands, the chance of any swing is too small for a float to hold.
    if found is None or found.banzhaf.max() < 1e-250:
        return sampling.swings(formula, seed, progress, votes)
    return found


def _exact_swings(formula: Formula, progress: Progress) -> Swings | None:
    members = member_count(formula)
    if members <= _QUICK_TO_LIST:
        return listing.swings(listing.winning_table(formula))
    if (dictator := dictator_flags(formula)).any():
        return Swings(dictator.astype(float), dictator.astype(float))
    if isinstance(formula, Threshold):
        cost = one_rule.cost(formula.weights, formula.quota)
        if cost < one_rule.WORTH_COMPILING / 20 or (members > _QUICK_AS_DIAGRAM and cost < np.inf):
            return one_rule.swings(formula.weights, [formula.quota], progress)[0]
    if members <= limits.LISTED_MEMBERS:
        return listing.swings(listing.winning_table(formula))
    try:
        return diagram.swings(formula, progress)
    except diagram.TooLargeError:
        return None


def veto_flags(formula: Formula) -> np.ndarray:
    everyone = np.ones((1, member_count(formula)), dtype=bool)
    return ~passes_if_switched(formula, everyone, with_float=True)[0]


def dictator_flags(formula: Formula) -> np.ndarray:
    nobody = np.zeros((1, member_count(formula)), dtype=bool)
    return np.asarray(veto_flags(formula) & passes_if_switched(formula, nobody)[0])


def _with_float(formula: Formula, seed: int, progress: Progress, votes: int) -> Swings:
    """The float's entry comes last."""
    members = member_count(formula)
    shapley_error, samples = np.zeros(members + 1), 0
    if members <= limits.LISTED_MEMBERS:
        shapley = free_float.shapley_shubik(formula)
    else:
        part = stage(progress, 0, 0.5)
        shapley, shapley_error, samples = free_float.sampled_shapley_shubik(
            formula, seed, part, votes
        )

    # In the limit (Dubey and Shapley 1979) the float has no Banzhaf power, unless its even split
    # can tie the vote, or leaves the named members nothing to decide: then it has all of it.
    banzhaf, banzhaf_error = np.append(np.zeros(members), 1.0), np.zeros(members + 1)
    lenient, strict = (
        free_float.with_float_split(formula, ties_win=ties) for ties in (True, False)
    )
    ends = np.array([[False] * members, [True] * members])
    if all(passes(game, ends).tolist() == [False, True] for game in (lenient, strict)):
        found = find_swings(lenient, seed, stage(progress, 0.5, 0.75), votes)
        same = [t.quota for t in leaves(lenient)] == [t.quota for t in leaves(strict)]
        other = found if same else find_swings(strict, seed, stage(progress, 0.75, 1), votes)
        if np.allclose(found.banzhaf, other.banzhaf, rtol=1e-11, atol=0):
            banzhaf = np.append(found.banzhaf, 0.0)
            if found.errors:
                banzhaf_error, samples = np.append(found.errors[1], 0.0), samples or found.samples
    return Swings(shapley, banzhaf, (shapley_error, banzhaf_error) if samples else None, samples)
