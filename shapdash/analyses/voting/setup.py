"""Everything that the user chose on the Voting page."""

import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress, count
from typing import Annotated, Any, NamedTuple, Self, cast

import msgspec

from shapdash import lexicon, limits
from shapdash.analyses.voting.game import Join, RuleSetup, VotingGame, can_separate
from shapdash.analyses.voting.reading.summary_rows import Line, find_summary
from shapdash.analyses.voting.scenarios import Scenarios
from shapdash.errors import InputError
from shapdash.notes import Choice, Note
from shapdash.saved.setup import (
    Document,
    GameSetup,
    Number,
    damaged,
    document_of,
    tidy_number,
    validated,
)
from shapdash.tables.origin import Origin
from shapdash.tables.questions import Question
from shapdash.tables.typed import check_quota, not_a_number
from shapdash.voting.rules import FREE_FLOAT
from shapdash.words import name_key, quoted

_FLOAT_ID = -1
new_id = count(1_000_000).__next__
"""Above those of loaded members, which are their positions."""


class Member(NamedTuple):
    id: int
    """Stays through a rename, and is never given to another."""
    name: str
    is_confirmed: bool = True
    """Whether it is a member even if it is called Total, or the like."""


class Bloc(NamedTuple):
    name: str
    members: tuple[int, ...]


class Settled(NamedTuple):
    game: VotingGame
    names: dict[int, str]
    """Of the game's members, by identity."""
    notes: tuple[Note, ...]

    @property
    def voters(self) -> dict[int, str]:
        """The same, with a row that votes separately as its seats."""
        return _voters(self.game, self.names)

    @property
    def labels(self) -> dict[int, str]:
        """With the free float, which can join a coalition."""
        return self.voters | ({_FLOAT_ID: FREE_FLOAT} if self.game.free_float else {})


def _voters(game: VotingGame, names: dict[int, str]) -> dict[int, str]:
    voters = {member: name for member, name in names.items() if name not in game.parts}
    for member, name in names.items():
        for place, part in enumerate(game.parts.get(name, ()), 2):
            voters[-(2 * limits.SEPARATE_SEATS * member + place)] = part
    return voters


@dataclass(frozen=True)
class VotingSetup(GameSetup):
    """The grid as it was typed, which may be incomplete or hold a total."""

    FORMAT = "shapdash-voting"
    members: tuple[Member, ...]
    rules: tuple[RuleSetup, ...]
    refusals: tuple[tuple[int, int], ...] = ()
    free_float: float = 0
    scenarios: Scenarios[int] = field(default_factory=Scenarios)
    refuser: int | None = field(default=None, compare=False)
    """Whose refusals are on show."""
    blocs: tuple[Bloc, ...] = ()
    loaded_blocs: tuple[Bloc, ...] = field(default=(), compare=False, repr=False)
    separate: tuple[int, ...] = ()
    all_indices: bool = False

    @classmethod
    def of(cls, game: VotingGame, **fields: Any) -> Self:
        members = tuple(Member(i, " ".join(name.split())) for i, name in enumerate(game.members))
        ids = {name: position for position, name in enumerate(game.members)}
        refusals = tuple((ids[first], ids[second]) for first, second in game.refusals)
        blocs = tuple(Bloc(bloc, tuple(ids[n] for n in names)) for bloc, names in game.blocs)
        fields |= {"blocs": blocs, "loaded_blocs": blocs}
        fields |= {"separate": tuple(ids[name] for name in game.separate)}
        return cls(members, game.rules, refusals, game.free_float, **fields).as_loaded()

    @property
    def needs_file(self) -> bool:
        return False

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(member.name for member in self.members)

    @property
    def figures(self) -> tuple[object, object]:
        return (self.names, self.rules[0].weights, self.free_float), self.rules

    @property
    def is_example(self) -> bool:
        return (
            super().is_example
            and not (self.refusals or self.separate)
            and self.blocs == self.loaded_blocs
        )

    def with_rule(self, position: int, **fields: Any) -> Self:
        rules = (replace(r, **fields) if i == position else r for i, r in enumerate(self.rules))
        return replace(self, rules=tuple(rules))

    def with_members(self, members: Iterable[Member], rules: Iterable[RuleSetup]) -> Self:
        """Refusals, blocs and scenarios let go of whoever has left."""
        members = tuple(members)
        here = {member.id: member.id for member in members}
        others = {ref: ref for ref in self.scenarios.references if ref < 0}  # a seat, or the float
        return replace(
            self,
            members=members,
            rules=tuple(rules),
            refusals=tuple(pair for pair in self.refusals if set(pair) <= here.keys()),
            scenarios=self.scenarios.mapped(here | others),
            blocs=tuple(Bloc(n, tuple(i for i in ids if i in here)) for n, ids in self.blocs),
            separate=tuple(member for member in self.separate if member in here),
        )

    def without(self, rows: Collection[int]) -> Self:
        """Without the members in these rows, counted from 1."""
        kept = [row not in rows for row in range(1, len(self.members) + 1)]
        rules = (replace(rule, weights=tuple(compress(rule.weights, kept))) for rule in self.rules)
        return self.with_members(compress(self.members, kept), rules)

    def with_choice(self, choice: Choice) -> Self:
        """After a reply to one of `settled`'s decisions or questions."""
        options, kept = choice.options, choice.options.get("keep_rows", ())
        members = (m._replace(is_confirmed=True) if r in kept else m for r, m in self._rows)
        free_float = options.get("free_float", self.free_float)
        setup = replace(self, members=tuple(members), free_float=free_float)
        setup = replace(setup, separate=options.get("separate", self.separate))
        if quota := options.get("quota", "").removeprefix(">=").replace("more than ", ">"):
            setup = setup.with_rule(options.get("rule", 0), quota=quota, quota_is="confirmed")
        return setup.without(options.get("skip_rows", ()))

    @property
    def _rows(self) -> Iterable[tuple[int, Member]]:
        return enumerate(self.members, 1)

    @cached_property
    def settled(self) -> Settled:
        """The game, without totals and the like that were typed among its members."""
        for rule in self.rules:
            for member, weight in zip(self.members, rule.weights, strict=True):
                if isinstance(weight, str):
                    raise not_a_number(weight, f" for {quoted(member.name)}")
        first = self.rules[0]
        weights = (math.nan if weight is None else float(weight) for weight in first.weights)
        summary = find_summary(
            [Line(row, m.name, w) for (row, m), w in zip(self._rows, weights, strict=True)],
            {row for row, member in self._rows if member.is_confirmed},
            first.quota,
            self.free_float,
            is_settled=first.quota_is != "loaded",
        )
        rest, free_float = self.without(summary.rows), tidy_number(summary.free_float)
        for position, rule in enumerate(rest.rules):
            _check_quota(rule, position, free_float * (position == 0))
        names = {member.id: member.name for member in rest.members}
        refusals = tuple((names[first], names[second]) for first, second in rest.refusals)
        blocs = tuple((bloc, tuple(names[i] for i in ids)) for bloc, ids in rest.blocs if ids)
        separate = tuple(names[member] for member in rest.separate)
        game = VotingGame(tuple(names.values()), rest.rules, refusals, free_float, blocs, separate)
        return Settled(game, names, (*summary.notes, *self._catch_alls(names)))

    def _catch_alls(self, names: dict[int, str]) -> Iterable[Note]:
        """A row such as Others is seldom one party, and counts for too much as one."""
        for (row, member), seats in zip(self._rows, self.rules[0].numbers, strict=True):
            if member.id in self.separate or member.id not in names or seats <= 1:
                continue
            if lexicon.is_word(member.name, "others"):
                options: dict[str, Any] = {"separate": (*self.separate, member.id)}
                if not can_separate(seats):
                    options = {"free_float": self.free_float + seats, "skip_rows": [row]}
                note = f"{quoted(member.name)} counts as one member, who votes as one."
                yield Note(
                    note, "role", matters=True, choices=[Choice("They vote separately", options)]
                )

    def to_document(self) -> Document:
        game = self.settled.game
        if len(set(game.members)) < len(game.members):
            raise InputError("Two members have the same name.")
        rules = [
            _SavedRule(name=r.name, join=r.join, quota=r.quota, weights=cast(Any, r.weights))
            for r in game.rules
        ]
        saved = _Saved(
            example=self.example if self.is_example else "",
            source=self.credit if self.source else "",
            members=game.members,
            rules=rules,
            refusals=game.refusals,
            free_float=game.free_float,
            blocs=[_SavedBloc(*bloc) for bloc in game.blocs],
            separate=game.separate,
            all_indices=self.all_indices,
            scenarios=self.scenarios.mapped(self.settled.labels),
            data=self.saved_origin,
        )
        return document_of(saved)

    @classmethod
    def from_document(cls, document: Document) -> Self:
        saved = validated(document, _Saved)
        rules = (RuleSetup(r.name, r.weights, str(r.quota), r.join) for r in saved.rules)
        ids = {name: position for position, name in enumerate(saved.members)}
        if len(ids) < len(saved.members):
            raise damaged("two members have the same name")
        if any(len(rule.weights) != len(ids) for rule in saved.rules):
            raise damaged("each rule should have one weight for each member")
        if not all(set(pair) <= ids.keys() for pair in saved.refusals):
            raise damaged("each refusal should be a pair of members")
        if saved.free_float < 0:
            raise damaged("the free float is negative")
        grouped = [name for bloc in saved.blocs for name in bloc.members]
        if not {*grouped, *saved.separate} <= ids.keys() or len(set(grouped)) < len(grouped):
            raise damaged("blocs and separate rows should name members, and none in two blocs")
        if len({name_key(bloc.name) for bloc in saved.blocs} - {""}) < len(saved.blocs):
            raise damaged("each bloc should have a name of its own")
        blocs = tuple((bloc.name, bloc.members) for bloc in saved.blocs)
        game = VotingGame(
            saved.members, tuple(rules), saved.refusals, saved.free_float, blocs, saved.separate
        )
        ids |= {name: ref for ref, name in _voters(game, dict(enumerate(saved.members))).items()}
        return cls.of(
            game,
            all_indices=saved.all_indices,
            example=saved.example,
            source=saved.source,
            scenarios=saved.scenarios.mapped({FREE_FLOAT: _FLOAT_ID} | ids),
            data=saved.data,
        )


def _check_quota(rule: RuleSetup, position: int, free_float: float) -> None:
    try:
        check_quota(rule.quota, rule.numbers, free_float, is_meant=rule.quota_is != "typed")
    except Question as question:
        choices = (Choice(c.label, {**c.options, "rule": position}) for c in question.choices)
        raise Question(question.text, tuple(choices)) from None


@dataclass(kw_only=True)
class _SavedRule:
    name: str = "Seats"
    join: Join = "and"
    quota: str | int | float
    weights: tuple[Number | None, ...]


@dataclass
class _SavedBloc:
    name: str
    members: tuple[str, ...]


@dataclass(kw_only=True)
class _Saved:
    example: str = ""
    source: str = ""
    members: Annotated[tuple[str, ...], msgspec.Meta(max_length=2 * limits.MEMBERS)]
    rules: Annotated[list[_SavedRule], msgspec.Meta(min_length=1, max_length=limits.RULES)]
    refusals: tuple[tuple[str, str], ...] = ()
    free_float: Number = 0
    blocs: list[_SavedBloc] = field(default_factory=list)
    separate: tuple[str, ...] = ()
    all_indices: bool = False
    scenarios: Scenarios[str] = field(default_factory=Scenarios)
    data: Origin = field(default_factory=Origin)


SETUP = VotingSetup
