"""Bringing in other members, and keeping whatever the user chose that still applies to them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from shapdash.analyses.voting.examples import NEW, example
from shapdash.analyses.voting.game import RuleSetup, Weight
from shapdash.analyses.voting.reading.members import Members
from shapdash.analyses.voting.setup import Member, VotingSetup, new_id
from shapdash.errors import InputError
from shapdash.options import Group
from shapdash.saved.setup import tidy_number
from shapdash.tables.origin import Origin
from shapdash.voting.quota import MAJORITY, parse_quota
from shapdash.voting.rules import Rule
from shapdash.words import count, listing, name_key, number, quoted


def identified(names: Iterable[str], known: Iterable[Member]) -> list[Member]:
    """A member for each name: the known one of that name, or else a newcomer."""
    ids = {name_key(member.name): member.id for member in known}
    return [Member(ids.pop(name_key(name), new_id()), name) for name in names]


def as_read(read: Members, known: Sequence[Member], origin: Origin) -> VotingSetup:
    """The file's game, with nothing added."""
    rules = [RuleSetup(unit, tuple(map(tidy_number, w))) for unit, w in read.weights.items()]
    Rule(zip(read.names, rules[0].numbers, strict=True))  # refuses what could never be a game
    members = tuple(identified(read.names, known))
    free_float = tidy_number(read.free_float)
    return VotingSetup(
        members=members, rules=tuple(rules), free_float=free_float, data=origin
    ).as_loaded()


def replacing(now: VotingSetup, new: VotingSetup) -> tuple[VotingSetup, str]:
    """Another file's game in place of the current one, and a notice of what was kept."""
    known = len(_ids(now) & _ids(new))
    if now.is_example and 2 * known < len(new.members):
        return new, ""
    setup, kept, dropped = _carried(now, new, now.rules)
    same_unit = name_key(now.rules[0].name) == name_key(new.rules[0].name)
    if now.free_float and not new.free_float:
        is_kept = known and same_unit
        (kept if is_kept else dropped).append(f"the free float of {number(now.free_float, 12)}")
        setup = replace(setup, free_float=now.free_float if is_kept else 0)
    return setup.as_loaded(), _notice(kept, dropped)


def rereading(
    now: VotingSetup, before: VotingSetup, read: Members, origin: Origin
) -> tuple[VotingSetup, VotingSetup, str]:
    """Another reading of the same file, changed in the ways that `now` differs from `before`.

    Returns the reading itself, the changed one, and a notice. Edits to a column that is no
    longer read are let go.
    """
    new = as_read(read, before.members, origin)
    if new.rules == before.rules:  # only the column of names has changed
        renamed = zip(before.members, read.names, strict=True)
        new = replace(new, members=tuple(Member(m.id, name) for m, name in renamed)).as_loaded()
    was, here = ({member.id: member for member in setup.members} for setup in (before, now))
    names = {member.name for member in new.members}
    members = [
        member if here.get(member.id) == was.get(member.id) else here.get(member.id, member)
        for member in new.members
        if member.id in here or member.id not in was
    ] + [m for m in now.members if m.id not in was and m.name not in names]

    def edited(rule: RuleSetup) -> RuleSetup:
        typed = _weights(now, rule.name).items() - _weights(before, rule.name).items()
        weights = _weights(new, rule.name) | dict(typed)
        return replace(rule, weights=tuple(weights.get(member.id) for member in members))

    free_float = now.free_float if new.free_float == before.free_float else new.free_float
    merged = replace(new, free_float=free_float).with_members(members, map(edited, new.rules))
    unread = {rule.name for rule in before.rules[1:]} - {rule.name for rule in new.rules}
    setup, _, dropped = _carried(now, merged, [r for r in now.rules if r.name not in unread])
    return new, setup, _notice([], dropped)


def starting_from(title: str, now: VotingSetup) -> tuple[VotingSetup, str]:
    """An example has rules of its own, which are facts. Only a new game takes the user's quota."""
    setup, kept, first = example(title), [], now.rules[0]
    if title == now.example:
        return setup, ""
    if title == NEW and not now.is_example and first.quota != MAJORITY and _is_share(first):
        setup = setup.with_rule(0, quota=first.quota, quota_is=first.quota_is).as_loaded()
        kept.append(f"the quota of {first.quota}")
    by_name = {name_key(member.name): member.id for member in setup.members}
    ids: dict[object, int] = {
        m.id: by_name[name_key(m.name)] for m in now.members if name_key(m.name) in by_name
    }
    refusals = tuple((ids[a], ids[b]) for a, b in now.refusals if a in ids and b in ids)
    kept += [count(len(refusals), "refusal")] if refusals else []
    blocs = (Group[Any](b.name, tuple(ids[i] for i in b.members if i in ids)) for b in now.blocs)
    if not setup.blocs and (own := tuple(bloc for bloc in blocs if len(bloc.members) > 1)):
        setup, kept = replace(setup, blocs=own), [*kept, count(len(own), "bloc")]
    return replace(setup, refusals=refusals), _notice(kept, [])


def _ids(setup: VotingSetup) -> set[int]:
    return {member.id for member in setup.members}


def _weights(setup: VotingSetup, rule_name: str) -> dict[int, Weight]:
    weights = next((rule.weights for rule in setup.rules if rule.name == rule_name), ())
    return {member.id: weight for member, weight in zip(setup.members, weights, strict=False)}


def _carried(
    now: VotingSetup, new: VotingSetup, earlier: Sequence[RuleSetup]
) -> tuple[VotingSetup, list[str], list[str]]:
    """`new` with the quotas and further rules of `earlier`, and what was kept and dropped."""
    kept: list[str] = []
    dropped: list[str] = []
    by_name = {name_key(rule.name): rule for rule in earlier}
    is_same_body = bool(_ids(now) & _ids(new))
    rules = []
    for position, rule in enumerate(new.rules):
        old = by_name.get(name_key(rule.name)) or (None if position else earlier[0])
        if old and _applies(old, rule, is_same_body):
            rule = replace(rule, quota=old.quota, quota_is=old.quota_is, join=old.join)
        if old and old.quota != MAJORITY:
            (kept if rule.quota == old.quota else dropped).append(f"the quota of {old.quota}")
        rules.append(rule)
    read = {name_key(rule.name) for rule in rules}
    for old in (rule for rule in earlier[1:] if name_key(rule.name) not in read):
        weights = dict(zip((m.id for m in now.members), old.weights, strict=True))
        counts_heads = set(old.weights) == {1}
        carried = tuple(weights.get(m.id, 1 if counts_heads else None) for m in new.members)
        is_kept = any(carried) and (is_same_body or _is_share(old))
        rules += [replace(old, weights=carried)] if is_kept else []
        blanks = " (newcomers have 0 under it)" * (is_kept and not counts_heads)
        blanks *= not _ids(new) <= weights.keys()
        (kept if is_kept else dropped).append(f"the rule {quoted(old.name)}{blanks}")
    setup = replace(new, refusals=now.refusals, scenarios=now.scenarios, blocs=now.blocs)
    setup = replace(setup, separate=now.separate, all_indices=now.all_indices)
    setup = setup.with_members(new.members, rules)
    for before, after in zip(now.blocs, setup.blocs, strict=True):
        (kept if after.members else dropped).extend(
            [f"the bloc {quoted(after.name)}"] * bool(before.members)
        )
    setup = replace(setup, blocs=tuple(bloc for bloc in setup.blocs if bloc.members))
    lost = len(now.refusals) - len(setup.refusals)
    kept += [count(len(setup.refusals), "refusal")] if setup.refusals else []
    dropped += [count(lost, "refusal")] if lost else []
    return setup, kept, dropped


def _is_share(rule: RuleSetup) -> bool:
    try:
        return parse_quota(rule.quota).is_share
    except InputError:
        return False


def _applies(old: RuleSetup, new: RuleSetup, is_same_body: bool) -> bool:
    """A share always does. A number does while it is a majority of the same thing."""
    try:
        quota = parse_quota(old.quota)
    except InputError:
        return False
    total, is_same_unit = sum(new.numbers), name_key(old.name) == name_key(new.name)
    if quota.is_share or (total == sum(old.numbers) and (is_same_body or is_same_unit)):
        return True
    return is_same_body and is_same_unit and total / 2 <= quota.amount <= total


def _notice(kept: list[str], dropped: list[str]) -> str:
    sentences = [f"Kept from before: {listing(kept)}."] if kept else []
    if dropped:
        sentences.append(f"Dropped, since it no longer applies: {listing(dropped)}.")
    return " ".join(sentences)
