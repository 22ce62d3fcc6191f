"""What the user has chosen in the Voting page's tabs."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Annotated, Generic, Literal, TypeVar

import msgspec

Ref = TypeVar("Ref")
Other = TypeVar("Other")


@dataclass(frozen=True)
class Scenarios(Generic[Ref]):
    """The members chosen in each tab, where None stands for the default.

    It refers to members by identity in a setup, and by name elsewhere.
    """

    coalition: tuple[Ref, ...] | None = None
    required: tuple[Ref, ...] = ()
    barred: tuple[Ref, ...] = ()
    what_if: Literal["merge", "move"] = "merge"
    merging: tuple[Ref, ...] | None = None
    giver: Ref | None = None
    taker: Ref | None = None
    amount: Annotated[float, msgspec.Meta(ge=0)] | None = 1.0

    @property
    def references(self) -> list[Ref]:
        """The members that any scenario mentions, with repeats."""
        lists = (self.coalition, self.required, self.barred, self.merging, (self.giver, self.taker))
        return [ref for refs in lists for ref in refs or () if ref is not None]

    def mapped(self, refs: Mapping[Ref, Other]) -> "Scenarios[Other]":
        """Translate the members through `refs`, and drop those that it lacks.

        A list that loses them all is a default again.
        """

        def each(members: Iterable[Ref]) -> tuple[Other, ...]:
            return tuple(dict.fromkeys(refs[member] for member in members if member in refs))

        def optional(members: tuple[Ref, ...] | None) -> tuple[Other, ...] | None:
            if members is None:
                return None
            if not members:  # emptied on purpose
                return ()
            return each(members) or None

        giver, taker = (None if ref is None else refs.get(ref) for ref in (self.giver, self.taker))
        return Scenarios(
            optional(self.coalition),
            each(self.required),
            each(self.barred),
            self.what_if,
            optional(self.merging),
            giver,
            taker,
            self.amount,
        )

    def with_defaults(self, voters: list[Ref]) -> "Scenarios[Ref]":
        """Fill in the open choices from `voters`, which are the members, the largest first."""
        giver = voters[-1] if self.giver is None else self.giver
        takers = [voter for voter in (self.taker, *voters) if voter not in (None, giver)]
        return Scenarios(
            tuple(voters[:1]) if self.coalition is None else self.coalition,
            self.required,
            tuple(member for member in self.barred if member not in self.required),
            self.what_if,
            tuple(voters[-2:]) if self.merging is None else self.merging,
            giver,
            takers[0] if takers else None,
            self.amount,
        )
