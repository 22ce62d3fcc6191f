"""Particular coalitions: whether one wins, and which are just enough."""

from collections.abc import Collection
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from shapdash.errors import InputError
from shapdash.games.subsets import members_of
from shapdash.voting import listing
from shapdash.voting.body import Body, passes, passes_if_switched
from shapdash.voting.power import why_not_listed
from shapdash.voting.rules import FREE_FLOAT, Rule, weight_of


@dataclass(frozen=True)
class Verdict:
    wins: bool
    decisive: list[str]
    """If it wins, the members it cannot lose. If not, outsiders of whom any one would do."""


def judge(body: Body, coalition: Collection[str]) -> Verdict:
    inside = body.flags(coalition)[None]
    with_float = body.has_float and FREE_FLOAT in coalition
    wins = bool(passes(body.formula, inside, with_float=with_float)[0])
    changes = passes_if_switched(body.formula, inside, with_float=with_float)[0] != wins
    decisive = [voter for voter, swings in zip(body.voters, changes, strict=True) if swings]
    if body.has_float and passes(body.formula, inside, with_float=not with_float)[0] != wins:
        decisive.append(FREE_FLOAT)
    return Verdict(wins, decisive)


def margin(rule: Rule, coalition: Collection[str]) -> tuple[bool, Fraction]:
    """Whether the coalition meets one rule, and the weight that it has to spare or lacks."""
    weight = weight_of(rule, coalition)
    return rule._is_met_by(weight), abs(
        weight - (rule._least_winning(1) if rule._is_whole else rule._bar)
    )


def minimal_winning(
    body: Body, must_have: Collection[str], must_lack: Collection[str], most: int
) -> tuple[list[list[str]], int]:
    """The `most` smallest winning coalitions with nobody to spare, and how many there are."""
    if reason := why_not_listed(body):
        raise InputError(reason)
    masks = np.flatnonzero(listing.minimal_winning(listing.winning_table(body.formula)))
    bits = 1 << np.arange(len(body.voters))
    required, barred = int(bits @ body.flags(must_have)), int(bits @ body.flags(must_lack))
    masks = masks[(masks & required == required) & (masks & barred == 0)]
    if required.bit_count() < len(set(must_have)):  # a member with no weight is in none
        masks = masks[:0]
    smallest = masks[np.argsort(np.bitwise_count(masks), kind="stable")[:most]]
    rows = members_of(smallest, len(body.voters))
    return [[body.voters[i] for i in np.flatnonzero(row)] for row in rows], len(masks)
