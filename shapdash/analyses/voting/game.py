"""A voting game by its members' names: all that their power depends on."""

import operator
from dataclasses import dataclass, field
from functools import reduce
from typing import Literal, TypeAlias

from shapdash.errors import InputError
from shapdash.voting.quota import MAJORITY
from shapdash.voting.rules import Condition, Rule
from shapdash.words import quoted

Weight: TypeAlias = float | str | None
"""Text is a cell that could not be read. It is kept so that it can be mended."""
Join: TypeAlias = Literal["and", "or"]


@dataclass(frozen=True)
class RuleSetup:
    name: str
    """What the weights count, such as Seats or Population."""
    weights: tuple[Weight, ...]
    quota: str = MAJORITY
    join: Join = "and"
    """To the rule before. AND binds more tightly than OR."""
    quota_is: Literal["loaded", "typed", "confirmed"] = field(default="loaded", compare=False)

    @property
    def numbers(self) -> list[float]:
        return [0 if isinstance(weight, str | None) else weight for weight in self.weights]


@dataclass(frozen=True)
class VotingGame:
    members: tuple[str, ...]
    rules: tuple[RuleSetup, ...]
    refusals: tuple[tuple[str, str], ...] = ()
    free_float: float = 0
    """Counts towards the first rule."""

    def rule(self, position: int) -> Rule:
        setup = self.rules[position]
        try:
            if position == 0 and None in setup.weights:
                name = self.members[setup.weights.index(None)]
                raise InputError(
                    f"{quoted(name)} has nothing under {quoted(setup.name)}. Enter a number."
                )
            weights = zip(self.members, setup.numbers, strict=True)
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
