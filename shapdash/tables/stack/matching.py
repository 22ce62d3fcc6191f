"""Which columns of different files or sheets are the same column."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from functools import partial
from typing import NamedTuple

from shapdash import lexicon
from shapdash.errors import InputError
from shapdash.notes import Choice, Note
from shapdash.tables.layout import ColumnLayout
from shapdash.words import listing, name_key, quoted, quoted_listing, verb

_ALIKE = 0.6
"""The share of their columns that two tables of one kind have in common, at the least."""
_SIMILAR = 0.75
_QUESTION_WORDS = 3
"""A shorter label may be a unit, which different columns can share."""
_CONCEPTS = (
    *("sales", "price", "amount", "profit", "cost", "tax", "units", "product", "segment"),
    *("date", "year", "month", "weight", "seats", "votes", "party", "player", "points"),
)
_MOST_COMPARED = 10_000
"""Pairs of columns. Past this, only names and labels match."""
_FEW = 3
_MOST_LISTED = 5


class Heads(NamedTuple):
    """What matching knows of one file or sheet."""

    title: str
    name: str
    columns: Sequence[ColumnLayout]
    has_header: bool
    weight: str | None


@dataclass(eq=False)
class JointColumn:
    """A column of the stack."""

    name: str
    sources: dict[int, ColumnLayout] = field(default_factory=dict)
    """By the place of each part that has it."""

    @property
    def first(self) -> ColumnLayout:
        """The column in the first part that has it."""
        return next(iter(self.sources.values()))

    @property
    def label(self) -> str:
        """The first label that a part gives it."""
        return next(filter(None, (c.description.label for c in self.sources.values())), "")


class Unrelated(InputError):
    """Files that were to be stacked have no columns in common."""


def column_key(name: str) -> str:
    """Spell a name without case, accents, spacing or the marks that stand for spaces."""
    return re.sub(r"[\s_.:?\-]+", "", lexicon.without_accents(name_key(name))) or name


def are_alike(columns: Collection[str], others: Collection[str]) -> bool:
    """Tell whether two tables have mostly the same columns, be it with other years in them."""
    own, theirs = _keys(columns), _keys(others)
    shared = len(own & theirs)
    return shared > 1 and shared >= _ALIKE * max(len(own), len(theirs))


def could_be_stacked(columns: Collection[str], others: Collection[str]) -> bool:
    """Tell whether two tables share half of the narrower one's columns, as two waves would."""
    own, theirs = _keys(columns), _keys(others)
    shared = len(own & theirs)
    is_pair = len(own) == len(theirs) == 2
    return (shared > 1 or is_pair) and 2 * shared >= min(len(own), len(theirs))


def _keys(columns: Collection[str]) -> set[str]:
    return {_without_year(name) for name in columns if not _is_made_up(name)}


def _without_year(name: str) -> str:
    return re.sub(r"(19|20)\d\d", "", column_key(name)) or name


def _is_made_up(name: str) -> bool:
    return bool(re.fullmatch(r"Column \d+", name))


def match_columns(
    parts: Sequence[Heads], stated: Mapping[str, str]
) -> tuple[list[JointColumn], list[Note]]:
    """Find the stack's columns, with notes on each match that is not plain, and on each gap."""
    matching = _Matching(parts, {column_key(name): same for name, same in stated.items()})
    for place in range(len(parts)):
        matching.add(place)
    return matching.columns, [*matching.renamings(), *matching.doubts, *matching.gaps()]


class _Matching:
    """The stack's columns, as one part after another is added. The surest rules go first."""

    def __init__(self, parts: Sequence[Heads], stated: Mapping[str, str]) -> None:
        self.parts, self.stated = parts, stated
        self.columns: list[JointColumn] = []
        self.doubts: list[Note] = []
        self._renamed: dict[str, None] = {}
        self._place = 0
        self._left: dict[str, ColumnLayout] = {}

    @property
    def _part(self) -> Heads:
        return self.parts[self._place]

    @property
    def _free(self) -> list[JointColumn]:
        return [joint for joint in self.columns if self._place not in joint.sources]

    def add(self, place: int) -> None:
        self._place = place
        part = self._part
        self._left = {column.name: column for column in part.columns}
        self._as_stated()
        if place:
            self._by_question()
            self._by_name(str)
            self._by_name(column_key)
            self._by_other_means()
            look_alikes = self._look_alikes()
            self._check_overlap(len(look_alikes))
            for column, joint in look_alikes:
                self._doubt_apart(column, joint)
        for column in list(self._left.values()):
            self._add(column, self._stated(column) or column.name)

    def _stated(self, column: ColumnLayout) -> str | None:
        return self.stated.get(column_key(column.name))

    def _join(self, column: ColumnLayout, joint: JointColumn) -> None:
        joint.sources[self._place] = self._left.pop(column.name)

    def _add(self, column: ColumnLayout, name: str) -> None:
        while any(joint.name == name for joint in self.columns):
            name = f"{name} ({self._part.name})"
        self.columns.append(JointColumn(name))
        self._join(column, self.columns[-1])

    def _as_stated(self) -> None:
        for column in list(self._left.values()):
            same = self._stated(column)
            found = [j for j in self._free if same and column_key(j.name) == column_key(same)]
            if found:
                self._join(column, found[0])

    def _pairs(
        self, own: Callable[[ColumnLayout], str], theirs: Callable[[int, ColumnLayout], str]
    ) -> list[tuple[ColumnLayout, JointColumn]]:
        """Pair the columns that are left by a key which only one on each side has."""
        free: dict[str, dict[JointColumn, None]] = {}
        for joint in self._free:
            for place, column in joint.sources.items():
                free.setdefault(theirs(place, column), {})[joint] = None
        left: dict[str, list[ColumnLayout]] = {}
        for column in self._left.values():
            left.setdefault(own(column), []).append(column)
        pairs = {
            next(iter(free[key])): columns[0]
            for key, columns in left.items()
            if key and len(columns) == 1 and len(free.get(key, ())) == 1
        }
        return [(column, joint) for joint, column in pairs.items()]

    def _join_renamed(self, pairs: list[tuple[ColumnLayout, JointColumn]]) -> None:
        for column, joint in pairs:
            if self._stated(column) != "":
                self._join(column, joint)
                if column_key(column.name) != column_key(joint.name):
                    self._renamed[f"{quoted(column.name, 40)} as {quoted(joint.name, 40)}"] = None

    def _by_question(self) -> None:
        """A survey's questions keep their words when they are numbered anew."""
        for column, joint in self._pairs(_question, lambda _, column: _question(column)):
            if column_key(column.name) == column_key(joint.first.name):
                self._join(column, joint)
            else:
                self._join_renamed([(column, joint)])

    def _by_name(self, key: Callable[[str], str]) -> None:
        for column, joint in self._pairs(lambda c: key(c.name), lambda _, c: key(c.name)):
            is_other = _ask_other_things(column.description.label, joint.label)
            if is_other and self._stated(column) == "":
                continue
            self._join(column, joint)
            if is_other and self._stated(column) is None:
                sentence = (
                    f"{quoted(joint.name)} is {quoted(column.description.label)} in "
                    f"{quoted(self._part.title)}, and {quoted(joint.label)} before."
                )
                self._doubt_joined(sentence, column, joint)

    def _by_other_means(self) -> None:
        part, parts = self._part, self.parts
        # One file has the questions as its header, and another has them as labels.
        self._join_renamed(self._pairs(lambda c: column_key(c.name), lambda _, c: _question(c)))
        self._join_renamed(self._pairs(_question, lambda _, c: column_key(c.name)))
        self._join_renamed(
            self._pairs(
                lambda c: "weight" if c.name == part.weight else "",
                lambda place, c: "weight" if c.name == parts[place].weight else "",
            )
        )
        dated = self._pairs(
            partial(_without_period, part), lambda place, c: _without_period(parts[place], c)
        )
        for column, joint in dated:  # Sales 2024 in one file, and Sales 2025 in the next
            plain = _cut(column.name, part.name)
            if all(other.name != plain for other in self.columns) and plain not in self._left:
                joint.name = plain
        self._join_renamed(dated)
        if not part.has_header and len(self._left) == len(self._free) == len(self.columns):
            self._join_renamed(list(zip(self._left.values(), self._free, strict=True)))

    def _doubt_joined(self, sentence: str, column: ColumnLayout, joint: JointColumn) -> None:
        same, apart = _readings(column.name, joint.name)
        note = Note(
            f"{sentence} They are read as one.", "layout", column=joint.name, choices=[apart]
        )
        doubt = note.in_doubt(f"{sentence} Are they the same?", same)
        self.doubts.append(doubt.changed(matters=True))  # the other reading may give no answer

    def _look_alikes(self) -> list[tuple[ColumnLayout, JointColumn]]:
        """Pair the new columns with those that have gone and that they may stand in for."""
        left = [column for column in self._left.values() if self._stated(column) is None]
        free = self._free
        if len(left) * len(free) > _MOST_COMPARED:
            return []
        scored = []
        for column in left:
            possible = [joint for joint in free if _could_be_same(column, joint)]
            rivals = [other for other in left if _holds_numbers(other) == _holds_numbers(column)]
            for joint in possible:
                likeness = _likeness(column, joint)
                is_in_place = joint.first.position == column.position
                is_lone = len(rivals) == len(possible) == 1
                if likeness >= _SIMILAR or is_lone or (is_in_place and len(rivals) <= _FEW):
                    scored.append((likeness, column, joint))
        pairs: dict[str, tuple[ColumnLayout, JointColumn]] = {}
        for _, column, joint in sorted(scored, key=lambda entry: -entry[0]):
            if column.name not in pairs and all(joint is not taken for _, taken in pairs.values()):
                pairs[column.name] = column, joint
        return list(pairs.values())

    def _doubt_apart(self, column: ColumnLayout, joint: JointColumn) -> None:
        """The note names no column: one that is half empty may be passed over for that reason."""
        earlier = self.parts[next(iter(joint.sources))].title
        sentence = (
            f"{quoted(self._part.title)} has {quoted(column.name)} where {quoted(earlier)} has "
            f"{quoted(joint.name)}."
        )
        same, apart = _readings(column.name, joint.name)
        note = Note(f"{sentence} They are kept apart.", "layout", choices=[same])
        self.doubts.append(note.in_doubt(f"{sentence} Are they the same column?", apart))

    def _check_overlap(self, look_alikes: int) -> None:
        part, first = self._part, self.parts[0]
        joined = len(part.columns) - len(self._left)
        narrower = min(len(part.columns), len(self.columns))
        if joined and joined + look_alikes >= min(2, narrower):
            return
        shared = "only one column" if joined else "no columns"
        raise Unrelated(
            f"{quoted(first.title)} and {quoted(part.title)} have {shared} in common, so they "
            f"cannot be stacked. One has {quoted_listing((c.name for c in first.columns), 4)}; "
            f"the other has {quoted_listing((c.name for c in part.columns), 4)}."
        )

    def renamings(self) -> list[Note]:
        """Say which columns were matched under another name."""
        if not self._renamed:
            return []
        return [Note(f"Matched across the parts: {listing(self._renamed)}.", "layout")]

    def gaps(self) -> list[Note]:
        """Name each column that some of the parts lack."""
        notes = []
        for joint in self.columns:
            lacking = [p.title for place, p in enumerate(self.parts) if place not in joint.sources]
            if lacking:
                sentence = (
                    f"{quoted_listing(lacking, _MOST_LISTED)} {verb(len(lacking), 'has', 'have')} "
                    f"no column {quoted(joint.name)}, so it is empty in those rows."
                )
                notes.append(Note(sentence, "layout", column=joint.name, matters=True))
        return notes


def _readings(name: str, other: str) -> tuple[Choice, Choice]:
    return (
        Choice("They are the same", {"stack_as": {name: other}}),
        Choice("They are different", {"stack_as": {name: ""}}),
    )


def _question(column: ColumnLayout) -> str:
    """Give the key of a column's question, less any number before it."""
    label = column.description.label.removeprefix(column.name)
    return column_key(label) if len(label.split()) >= _QUESTION_WORDS else ""


def _ask_other_things(label: str, other: str) -> bool:
    """Tell whether two labels are more than a rewording of each other."""
    if not label or not other or column_key(label) == column_key(other):
        return False
    words, other_words = (set(re.findall(r"\w+|[^\w\s.,:?]", name_key(t))) for t in (label, other))
    is_unit = min(len(words), len(other_words)) < _QUESTION_WORDS
    return is_unit or not (words <= other_words or other_words <= words)


def _cut(name: str, period: str) -> str:
    return re.sub(re.escape(period), "", name, flags=re.IGNORECASE).strip(" _-()")


def _without_period(part: Heads, column: ColumnLayout) -> str:
    """Give the key of a name that holds its part's name, without that."""
    plain = _cut(column.name, part.name)
    return column_key(plain) if len(part.name) > 1 and plain != column.name else ""


def _holds_numbers(column: ColumnLayout) -> bool:
    return bool(column.conversion.marks)


def _could_be_same(column: ColumnLayout, joint: JointColumn) -> bool:
    """Rule out columns of different sorts, and those whose labels ask different questions."""
    if _holds_numbers(column) != _holds_numbers(joint.first):
        return False
    if "empty" in (column.description.kind, joint.first.description.kind):
        return False
    if _question(column) and _question(joint.first):
        return not _ask_other_things(column.description.label, joint.label)
    return True


def _likeness(column: ColumnLayout, joint: JointColumn) -> float:
    """Score from 0 to 1 how much two columns look like one that was renamed."""
    if not _could_be_same(column, joint):
        return 0.0
    if _question(column) and _question(joint.first):
        return 1.0
    if re.findall(r"\d+", column.name) != re.findall(r"\d+", joint.name):
        return 0.0  # Q11 is not Q12
    if any(lexicon.is_word(column.name, c) and lexicon.is_word(joint.name, c) for c in _CONCEPTS):
        return 0.9
    words, others = (
        set(re.findall(r"\w+", lexicon.in_words(n))) for n in (column.name, joint.name)
    )
    if words and others and (words <= others or others <= words):
        return 0.8
    return SequenceMatcher(None, column_key(column.name), column_key(joint.name)).ratio()
