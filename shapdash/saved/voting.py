"""A voting game as it stands on the page."""

import operator
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import reduce
from itertools import compress

from shapdash import limits
from shapdash.errors import InputError
from shapdash.saved.fields import (
    Document,
    amount,
    choice,
    damaged,
    field,
    texts,
    tidy_number,
    typed,
)
from shapdash.tables.members import Members
from shapdash.voting.body import build_body
from shapdash.voting.quota import MAJORITY
from shapdash.voting.rules import Condition, Rule
from shapdash.words import quoted


@dataclass(frozen=True)
class RuleSetup:
    name: str
    """What the weights count, such as Seats or Population."""
    weights: tuple[float | None, ...]
    quota: str = MAJORITY
    join: str = "and"
    """To the rule before. AND binds more tightly than OR."""


@dataclass(frozen=True)
class VotingSetup:
    members: tuple[str, ...]
    rules: tuple[RuleSetup, ...]
    refusals: tuple[tuple[str, str], ...] = ()
    free_float: float = 0
    """Counts towards the first rule."""
    source: str = ""

    @classmethod
    def of_members(cls, members: Members) -> "VotingSetup":
        rules = (RuleSetup(unit, tuple(map(tidy_number, w))) for unit, w in members.weights.items())
        return cls(members.names, tuple(rules), free_float=tidy_number(members.free_float))

    @property
    def identity(self) -> object:
        """Equal for setups that the user could not tell apart."""
        return self

    def with_quota(self, quota: str, position: int = 0) -> "VotingSetup":
        rules = (replace(r, quota=quota) if i == position else r for i, r in enumerate(self.rules))
        return replace(self, rules=tuple(rules))

    def without(self, rows: Collection[int]) -> "VotingSetup":
        """Without the members in these rows, counted from 1."""
        kept = [row not in rows for row in range(1, len(self.members) + 1)]
        members = tuple(compress(self.members, kept))
        rules = (replace(rule, weights=tuple(compress(rule.weights, kept))) for rule in self.rules)
        gone = set(self.members).difference(members)
        refusals = tuple(pair for pair in self.refusals if gone.isdisjoint(pair))
        return replace(self, members=members, rules=tuple(rules), refusals=refusals)

    def rule(self, position: int) -> Rule:
        setup = self.rules[position]
        try:
            if position == 0 and None in setup.weights:
                name = self.members[setup.weights.index(None)]
                raise InputError(
                    f"{quoted(name)} has nothing under {quoted(setup.name)}. Enter a number."
                )
            weights = zip(self.members, (weight or 0 for weight in setup.weights), strict=True)
            return Rule(weights, setup.quota, free_float=self.free_float * (position == 0))
        except InputError as error:
            if len(self.rules) == 1:
                raise
            raise InputError(f"Rule {quoted(setup.name)}: {error}") from error

    def condition(self) -> Condition:
        routes: list[Condition] = []
        for position, setup in enumerate(self.rules):
            rule = self.rule(position)
            routes.append(routes.pop() & rule if routes and setup.join == "and" else rule)
        return reduce(operator.or_, routes)

    def check_savable(self) -> None:
        """Only a game that works is saved or opened."""
        build_body(self.condition(), self.refusals)

    def to_document(self) -> Document:
        return {
            "source": self.source,
            "members": list(self.members),
            "rules": [
                {
                    "name": rule.name,
                    "join": rule.join,
                    "quota": rule.quota,
                    "weights": [tidy_number(weight or 0) for weight in rule.weights],
                }
                for rule in self.rules
            ],
            "refusals": [list(pair) for pair in self.refusals],
            "free_float": tidy_number(self.free_float),
        }

    @classmethod
    def from_document(cls, document: Document) -> "VotingSetup":
        members = texts(document.get("members"), "“members”")
        rules = field(document, "rules", list)
        if not 1 <= len(rules) <= limits.RULES:
            raise damaged(f"it should have from 1 to {limits.RULES} rules")
        pairs = [texts(pair, "a refusal") for pair in field(document, "refusals", list, [])]
        if any(len(pair) != 2 or not set(pair) <= set(members) for pair in pairs):
            raise damaged("each refusal should be a pair of members")
        setup = cls(
            members,
            tuple(_rule(typed(rule, dict, "each rule"), len(members)) for rule in rules),
            tuple((first, second) for first, second in pairs),
            amount(document.get("free_float", 0), "“free_float”"),
            field(document, "source", str, ""),
        )
        setup.check_savable()
        return setup


def _rule(document: Document, members: int) -> RuleSetup:
    weights = tuple(amount(weight, "each weight") for weight in field(document, "weights", list))
    if len(weights) != members:
        raise damaged("each rule should have one weight for each member")
    quota = document.get("quota")
    return RuleSetup(
        field(document, "name", str, "Seats"),
        weights,
        typed(str(quota) if isinstance(quota, int | float) else quota, str, "“quota”"),
        choice(document, "join", ("and", "or"), "and"),
    )
