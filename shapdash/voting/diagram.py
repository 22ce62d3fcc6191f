"""Any AND and OR of rules, exactly, as a decision diagram (after Bolus 2011).

Level k decides member k. Its states are the different situations after the earlier members have
voted, and `level[vote, state]` is the state that follows. State 0 has lost; state 1 has won.
"""

from functools import partial
from itertools import pairwise
from typing import TypeAlias

import numpy as np

from shapdash.arrays import Floats, Ints
from shapdash.parallel import Progress, fan_out
from shapdash.voting.body import Formula, Swings, Threshold, fold, member_count
from shapdash.voting.one_rule import quadrature

Diagram: TypeAlias = list[Ints]
_MOST_SUMS = 2**20
_MOST_STATES = 12_000_000
_MOST_VISITS = 6e8
_TASK_FLOATS = 2**23
_SETTLED = np.array([0, 1])


class TooLargeError(Exception):
    """The diagram would outgrow the time or memory allowed."""


class _Budget:
    def __init__(self, states: float) -> None:
        self.left = states

    def spend(self, states: np.ndarray) -> None:
        self.left -= len(states) * (30 if states.dtype == object else 1) + 200
        if self.left < 0:
            raise TooLargeError


def swings(formula: Formula, progress: Progress = None) -> Swings:
    nodes, node_weights = quadrature(member_count(formula))
    budget = _Budget(_MOST_STATES)
    diagram = fold(
        formula,
        partial(_from_threshold, budget=budget),
        partial(_joined, decisive=0, budget=budget),
        partial(_joined, decisive=1, budget=budget),
    )
    states = sum(level.shape[1] for level in diagram)
    if states * len(nodes) > _MOST_VISITS:
        raise TooLargeError
    batches = np.array_split(nodes, min(len(nodes), 1 + states * len(nodes) // _TASK_FLOATS))
    chances = np.hstack(fan_out(partial(_swing_chances, diagram), batches, progress))
    return Swings(chances @ node_weights, chances[:, len(nodes) // 2])


def _from_threshold(threshold: Threshold, budget: _Budget) -> Diagram:
    """A state is the weight still needed, rounded up to a total that later members can make."""
    weights = threshold.weights
    totals: dict[int, np.ndarray] = {len(weights): np.zeros(1, weights.dtype)}
    for k in reversed(range(len(weights) // 3, len(weights))):
        if len(totals[k + 1]) > min(_MOST_SUMS // 2, 2 ** min(k, 30), budget.left / 20):
            break
        totals[k] = np.union1d(totals[k + 1], totals[k + 1] + weights[k])
        budget.spend(totals[k])

    diagram = []
    needs = np.array([threshold.quota], weights.dtype)
    remaining = weights.sum()
    for k, weight in enumerate(weights):
        remaining -= weight
        after = np.stack([needs, needs - weight])
        undecided = (after > 0) & (after <= remaining)
        needs = after[undecided]
        if k + 1 in totals:
            needs = totals[k + 1][np.searchsorted(totals[k + 1], needs)]
        needs, level = _number_states(needs, undecided, after <= 0)
        budget.spend(needs)
        diagram.append(level)
    return _reduced(diagram)


def _number_states(
    keys: np.ndarray, undecided: np.ndarray, won: np.ndarray
) -> tuple[np.ndarray, Ints]:
    """The distinct keys, which become states 2 onwards, and the level that leads to them."""
    distinct, number = np.unique(keys, return_inverse=True)
    level = won.astype(np.int32)
    level[undecided] = number + 2
    return distinct, np.hstack([np.tile(_SETTLED, (2, 1)), level], dtype=np.int32)


def _joined(first: Diagram, second: Diagram, decisive: int, budget: _Budget) -> Diagram:
    """Both diagrams in step. Either one reaching `decisive` settles it: 0 for AND, 1 for OR."""
    diagram = []
    left = right = np.array([2])
    for one, other in zip(first, second, strict=True):
        left, right = one[:, left], other[:, right]
        decided = (left == decisive) | (right == decisive)
        undecided = ~decided & ((left > 1) | (right > 1))
        keys = left[undecided].astype(np.int64) << 32 | right[undecided]
        keys, level = _number_states(keys, undecided, decided == bool(decisive))
        budget.spend(keys)
        left, right = keys >> 32, keys & 0xFFFFFFFF
        diagram.append(level)
    return _reduced(diagram)


def _reduced(diagram: Diagram) -> Diagram:
    """Merge states with the same future. The top level keeps its start as state 2."""
    renumber = _SETTLED
    for k in reversed(range(len(diagram))):
        level = renumber[diagram[k]]
        if k:
            keys = level[0].astype(np.int64) << 32 | level[1]
            # Settled states, and those that turn out to be, sort first.
            keys[(level == 0).all(axis=0)], keys[(level == 1).all(axis=0)] = -2, -1
            _, kept, renumber = np.unique(keys, return_index=True, return_inverse=True)
            level = level[:, kept]
        diagram[k] = level.astype(np.int32)
    return diagram


def _swing_chances(diagram: Diagram, nodes: Floats) -> Floats:
    """`chances[member, node]` of a swing when each other member joins with that probability."""
    reached = [np.tile([0.0, 0.0, 1.0], (len(nodes), 1))]
    for level, following in pairwise(diagram):
        size = following.shape[1]
        reached.append(
            np.array(
                [
                    np.bincount(level[0], row * (1 - t), size)
                    + np.bincount(level[1], row * t, size)
                    for t, row in zip(nodes, reached[-1], strict=True)
                ]
            )
        )
    chances = np.empty((len(diagram), len(nodes)))
    wins = np.tile([0.0, 1.0], (len(nodes), 1))
    for k in reversed(range(len(diagram))):
        against, in_favour = wins[:, diagram[k][0]], wins[:, diagram[k][1]]
        chances[k] = np.einsum("ns,ns->n", reached.pop(), in_favour - against)
        wins = against + nodes[:, None] * (in_favour - against)
    return np.maximum(chances, 0)
