"""Voting rules, and their combinations by AND and OR."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from fractions import Fraction
from functools import reduce
from types import MappingProxyType
from typing import Any, TypeVar

from shapdash import limits
from shapdash.errors import InputError
from shapdash.voting.quota import MAJORITY, exact, format_amount, parse_quota
from shapdash.words import name_key, quoted

FREE_FLOAT = "Free float"
Value = TypeVar("Value")


class Condition(ABC):
    """What a coalition must meet to win: one rule, or several joined by `&` and `|`."""

    def __and__(self, other: "Condition") -> "Condition":
        return Joined(self, other, both=True) if isinstance(other, Condition) else NotImplemented

    def __or__(self, other: "Condition") -> "Condition":
        return Joined(self, other, both=False) if isinstance(other, Condition) else NotImplemented

    def __bool__(self) -> bool:
        raise InputError("Join rules with & and |. Python's “and” and “or” would drop one of them.")

    @abstractmethod
    def _fold(
        self,
        rule: Callable[["Rule"], Value],
        both: Callable[[Value, Value], Value],
        either: Callable[[Value, Value], Value],
    ) -> Value: ...


class Rule(Condition):
    """A weighted vote: a coalition meets it when its members' weights reach the quota.

    Args:
        weights: Each member's seats, votes or shares, as a mapping, a Series or pairs.
        quota: A number to reach (51), or text: "2/3", "55%", ">50%", "more than 48", "majority".
        free_float: Further weight, held by countless tiny holders who vote independently.

    >>> str(Rule({"A": 30, "B": 20}, "2/3"))
    'needs 34 of 50'
    """

    def __init__(
        self,
        weights: Mapping[str, object] | Iterable[tuple[str, object]],
        quota: object = MAJORITY,
        *,
        free_float: object = 0,
    ) -> None:
        self.free_float = _weight(free_float, "The free float")
        self._weights = _read_weights(weights)
        if self.free_float and name_key(FREE_FLOAT) in map(name_key, self.weights):
            raise InputError(
                f"A member is called {quoted(FREE_FLOAT)} besides the free float itself."
            )
        self.total = sum(self.weights.values(), self.free_float)
        if not self.total:
            raise InputError("Nobody has any weight. Give at least one member seats or votes.")
        self.quota = quota
        parsed = parse_quota(quota)
        self._bar, self._strict = parsed.bar(self.total), parsed.strict
        if self._bar <= 0:
            raise InputError(
                "The quota must be above zero: otherwise a vote passes with no support."
            )
        if self._is_whole and not parsed.is_share and self._bar < 1:
            raise InputError(
                f"A quota of {quota} is less than one vote. For a share of the votes, write it as "
                "text, such as 2/3 or 55%."
            )
        if not self._is_met_by(self.total):
            raise InputError(f"Nobody can reach the quota: it {self}, even if everyone votes yes.")

    @property
    def weights(self) -> Mapping[str, Fraction]:
        """Each member's weight. It cannot be changed, since the quota depends on it."""
        return MappingProxyType(self._weights)

    def __str__(self) -> str:
        if self._is_whole:
            return f"needs {self._least_winning(1):,} of {format_amount(self.total)}"
        bar, total = format_amount(self._bar), format_amount(self.total)
        return f"needs {'more than ' if self._strict else ''}{bar} of {total}"

    def __repr__(self) -> str:
        return f"<Rule of {len(self.weights)} members that {self}>"

    @property
    def _is_whole(self) -> bool:
        """Whether every coalition's weight is a whole number."""
        return not self.free_float and all(w.denominator == 1 for w in self.weights.values())

    def _is_met_by(self, weight: Fraction) -> bool:
        return weight > self._bar if self._strict else weight >= self._bar

    def _least_winning(self, scale: int) -> int:
        """The smallest whole total that wins once every weight is multiplied by `scale`."""
        bar = self._bar * scale
        return math.floor(bar) + 1 if self._strict else math.ceil(bar)

    def _fold(
        self,
        rule: Callable[["Rule"], Value],
        both: Callable[[Value, Value], Value],
        either: Callable[[Value, Value], Value],
    ) -> Value:
        return rule(self)


class Joined(Condition):
    def __init__(self, first: Condition, second: Condition, *, both: bool) -> None:
        self.first, self.second, self.both = first, second, both
        if len(rules_of(self)) > limits.RULES:
            raise InputError(f"At most {limits.RULES} rules can be joined.")

    def __repr__(self) -> str:
        return f"({self.first!r} {'&' if self.both else '|'} {self.second!r})"

    def _fold(
        self,
        rule: Callable[[Rule], Value],
        both: Callable[[Value, Value], Value],
        either: Callable[[Value, Value], Value],
    ) -> Value:
        sides = (side._fold(rule, both, either) for side in (self.first, self.second))
        return reduce(both if self.both else either, sides)


def rules_of(condition: Condition) -> list[Rule]:
    return condition._fold(lambda rule: [rule], list.__add__, list.__add__)


def weight_of(rule: Rule, names: Collection[str]) -> Fraction:
    keys = set(map(name_key, names))
    held = (weight for name, weight in holdings(rule) if name_key(name) in keys)
    return sum(held, Fraction())


def holdings(rule: Rule) -> Iterator[tuple[str, Fraction]]:
    """The members' weights, with any free float as if it were one more."""
    yield from rule.weights.items()
    if rule.free_float:
        yield FREE_FLOAT, rule.free_float


def _weight(value: object, what: str) -> Fraction:
    weight = exact(value, what)
    if weight < 0:
        raise InputError(f"{what} is negative ({value}). Weights must be zero or more.")
    return weight


def _read_weights(
    weights: Mapping[str, object] | Iterable[tuple[str, object]],
) -> dict[str, Fraction]:
    try:
        entries: Any = weights.items() if hasattr(weights, "items") else weights
        pairs = [(name, weight) for name, weight in entries]
    except (TypeError, ValueError) as error:
        raise InputError('Give the weights by name, such as {"A": 45, "B": 25}.') from error
    if not pairs:
        raise InputError("There are no members. Add at least one, with a name and a weight.")
    if len(pairs) > limits.MEMBERS:
        raise InputError(
            f"There are {len(pairs):,} members, and the limit is {limits.MEMBERS:,}. "
            "Enter the smallest together as a free float."
        )
    seen = set()
    for name, _ in pairs:
        if name is None or not name_key(name):
            raise InputError("A member has no name. Name it or remove it.")
        if name_key(name) in seen:
            raise InputError(
                f"{quoted(name)} is listed twice: a duplicate name. Rename or merge them."
            )
        seen.add(name_key(name))
    return {name: _weight(weight, f"The weight of {quoted(name)}") for name, weight in pairs}


def check_condition(condition: object) -> None:
    """Raise unless it is a rule, or several joined."""
    if not isinstance(condition, Condition):
        raise InputError('Pass a Rule, such as Rule({"A": 45, "B": 25}, 51).')
