"""Carrying what the user typed over to a corrected reading of the same file."""

from dataclasses import replace

from shapdash.saved.voting import RuleSetup, VotingSetup


def with_edits(new: VotingSetup, old: VotingSetup, edited: VotingSetup) -> VotingSetup:
    """`new`, changed in the ways that `edited` differs from `old`.

    Members and rules are matched by name. Edits to a column that is no longer read are let go.
    """
    was, now = ({rule.name: rule for rule in setup.rules} for setup in (old, edited))
    members = new.members
    if new.rules[0].name in now:
        removed = set(old.members).difference(edited.members)
        known = {*old.members, *new.members}
        added = [name for name in edited.members if name not in known]
        members = (*(name for name in new.members if name not in removed), *added)

    def weights(setup: VotingSetup, rule: RuleSetup | None) -> dict[str, float | None]:
        return dict(zip(setup.members, rule.weights, strict=True)) if rule else {}

    def merged(rule: RuleSetup, read: dict[str, float | None]) -> RuleSetup:
        before, after = weights(old, was.get(rule.name)), weights(edited, now.get(rule.name))
        read = read | dict(after.items() - before.items())
        return replace(now.get(rule.name, rule), weights=tuple(map(read.get, members)))

    own = [rule for rule in edited.rules if rule.name not in {*was, *(r.name for r in new.rules)}]
    return VotingSetup(
        members,
        (*(merged(r, weights(new, r)) for r in new.rules), *(merged(rule, {}) for rule in own)),
        tuple(pair for pair in edited.refusals if set(pair) <= set(members)),
        edited.free_float if new.free_float == old.free_float else new.free_float,
    )
