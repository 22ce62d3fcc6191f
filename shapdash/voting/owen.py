"""Power when members negotiate in blocs: the value of Owen (1977).

It averages over the orders in which each bloc arrives together. So a bloc has its Shapley-Shubik
index among the blocs, and its members share that by a second game, played within it.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeAlias

import numpy as np
from scipy.special import betaincc

from shapdash import limits
from shapdash.arrays import Floats, Ints
from shapdash.errors import InputError
from shapdash.games.subsets import arrival_weights, shapley_values, sizes, subset_sums
from shapdash.parallel import Progress, checkpoint, fan_out, stage
from shapdash.voting import free_float, listing, methods, sampling
from shapdash.voting.body import Body, Formula, Threshold, leaves, mapped
from shapdash.voting.one_rule import quadrature
from shapdash.words import find_name, quoted

Blocs: TypeAlias = Mapping[str, Iterable[str]]
_MOST_COST = 4e9
_BATCH_FLOATS = 2**22


@dataclass(frozen=True)
class Owen:
    values: Floats
    """For each voter, and then any free float."""
    errors: Floats | None = None
    samples: int = 0


def check_blocs(body: Body, blocs: Blocs) -> dict[str, list[str]]:
    """With each member spelt as in the rules."""
    if not isinstance(blocs, Mapping):
        raise InputError('Give the blocs by name, such as {"Left": ["A", "B"]}.')
    checked: dict[str, list[str]] = {}
    home: dict[str, str] = {}
    for bloc, names in blocs.items():
        if not str(bloc).strip():
            raise InputError("Give each bloc a name.")
        listed = [names] if isinstance(names, str) or not isinstance(names, Iterable) else names
        checked[bloc] = list(dict.fromkeys(find_name(n, body.members, "member") for n in listed))
        for name in checked[bloc]:
            if home.setdefault(name, bloc) != bloc:
                raise InputError(
                    f"{quoted(name)} is in both {quoted(home[name])} and {quoted(bloc)}. A member "
                    "can be in one bloc."
                )
    return checked


def owen_values(body: Body, blocs: Mapping[str, list[str]], seed: int, progress: Progress) -> Owen:
    """A member in no bloc is a bloc of one, as is each holder in a free float."""
    homes = {name: place for place, names in enumerate(blocs.values()) for name in names}
    labels = [homes.get(name, len(blocs) + i) for i, name in enumerate(body.voters)]
    bloc_of = np.unique(labels, return_inverse=True)[1]
    groups: list[Ints] = [np.flatnonzero(bloc_of == bloc) for bloc in range(bloc_of.max() + 1)]
    formula, joint = body.formula, [k for k, group in enumerate(groups) if len(group) > 1]

    def added(leaf: Threshold) -> Threshold:
        totals = [leaf.weights[group].sum() for group in groups]
        return replace(leaf, weights=np.array(totals, leaf.weights.dtype))

    quotient = mapped(formula, added)
    among = methods.find_swings(quotient, seed, stage(progress, 0, 0.3))
    places = np.append(bloc_of, [len(groups)] * body.has_float).astype(int)
    values = among.shapley_shubik[places] / among.shapley_shubik.sum()
    is_counted = among.errors is None or not among.errors[0].any()
    if is_counted and _is_affordable(formula, groups):
        assert isinstance(formula, Threshold)
        within = partial(_within_one_rule, formula, groups)
    elif is_counted and (len(bloc_of) <= limits.LISTED_MEMBERS or not joint):
        within = partial(_within_listed, _winning_times(formula) if joint else values, groups)
    else:
        draw = partial(free_float.deciders, formula, bloc_of)
        kinds = np.where(np.isin(bloc_of, joint), bloc_of, -1)
        part = stage(progress, 0.3, 1)
        shares, errors, samples = sampling.estimate(
            formula, draw, seed, part, sampling.VOTES, kinds
        )
        shares, errors = shares[: len(places)], errors[: len(places)]
        if is_counted:  # then only the split within each bloc is in doubt
            sampled, members = np.bincount(places, shares)[places], np.bincount(places)[places]
            shares = values * np.divide(shares, sampled, out=1 / members, where=sampled > 0)
            errors = errors * (members > 1)
        return Owen(shares, errors, samples)
    for bloc, shares in zip(
        joint, fan_out(within, joint, stage(progress, 0.3, 1), threads=False), strict=True
    ):
        values[groups[bloc]] = np.where(shares > 1e-15, shares, 0.0)
    return Owen(values)


def _winning_times(formula: Formula) -> Floats:
    if any(leaf.free_float for leaf in leaves(formula)):
        return np.minimum(free_float.winning_times(formula, subset_sums), 1.0)
    return ~listing.winning_table(formula)


def _within_listed(times: Floats, groups: list[Ints], bloc: int) -> Floats:
    """Part of the bloc is worth the chance that it wins with whoever arrived before the bloc."""
    others = np.array([np.sum(1 << group) for k, group in enumerate(groups) if k != bloc], int)
    size = sizes(len(others)).astype(np.int64)
    when = times[subset_sums(others)[:, None] | subset_sums(1 << groups[bloc])]
    chances = (when == 0).astype(float)
    rows, columns = np.nonzero((when > 0) & (when < 1))
    late = when[rows, columns].astype(float)
    chances[rows, columns] = betaincc(size[rows] + 1, len(groups) - size[rows], late)
    return shapley_values(arrival_weights(len(groups))[size] @ chances)


def _is_affordable(formula: Formula, groups: list[Ints]) -> bool:
    """By totals, where listing would not be quicker."""
    if not isinstance(formula, Threshold) or formula.free_float:
        return False
    steps = sum((len(groups) ** 2 + 3 * len(group) ** 2) / 2 for group in groups if len(group) > 1)
    members = len(formula.weights)
    most = 2.0**members if members <= limits.LISTED_MEMBERS else _MOST_COST
    return formula.quota * members <= 8 * _BATCH_FLOATS and steps * formula.quota <= most


def _joined(chances: Floats, weight: int, nodes: Floats) -> Floats:
    """The chance of each total below the quota, once one more joins with each node's chance."""
    after = chances * (1 - nodes)
    after[weight:] += chances[: max(len(chances) - weight, 0)] * nodes
    return np.asarray(after)


def _within_one_rule(rule: Threshold, groups: list[Ints], bloc: int) -> Floats:
    """Integrates over the chances that another bloc, and that a fellow member, comes first."""
    quota, weights = rule.quota, rule.weights[groups[bloc]].tolist()
    step, earlier = max(1, _BATCH_FLOATS // (quota * len(weights))), np.zeros(quota)
    for nodes, node_weights in _batches(len(groups), step):
        chances = np.eye(quota, 1) * np.ones(len(nodes))
        for group in (group for k, group in enumerate(groups) if k != bloc):
            chances = _joined(chances, int(rule.weights[group].sum()), nodes)
        earlier += chances @ node_weights
    shares = np.zeros(len(weights))
    for nodes, node_weights in _batches(len(weights), step):
        reached = [earlier[:, None] * np.ones(len(nodes))]
        for weight in weights[:-1]:
            reached.append(_joined(reached[-1], weight, nodes))
        loses = np.ones((quota, len(nodes)))  # from each total, given those still to come
        for place, weight in reversed(list(enumerate(weights))):
            swings = loses.copy()
            swings[: max(quota - weight, 0)] -= loses[weight:]
            shares[place] += np.einsum("xn,xn->n", reached.pop(), swings) @ node_weights
            loses -= swings * nodes
    return shares


def _batches(players: int, size: int) -> Iterable[tuple[Floats, Floats]]:
    nodes, weights = quadrature(players)
    for start in range(0, len(nodes), size):
        checkpoint()
        yield nodes[start : start + size], weights[start : start + size]
