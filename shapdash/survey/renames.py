"""Following a saved setup's columns into a later file, by their questions."""

import re
from collections.abc import Collection, Mapping
from difflib import SequenceMatcher
from typing import NamedTuple

from shapdash import lexicon
from shapdash.notes import Choice, Note
from shapdash.survey.questions import question_text, split_question
from shapdash.survey.vocabulary import plain
from shapdash.tables.questions import Question
from shapdash.words import listing, quoted, shortened, verb

_ALIKE = 0.8
_FEWEST_LETTERS = 8
"""A shorter name, such as Q12, is no question, and another much like it means nothing."""


class Followed(NamedTuple):
    """Where the remembered columns are in a later file."""

    names: dict[str, str | None]
    """The new name of each that has one; None for one that is to be left out."""
    notes: list[Note]


def follow(
    before: Mapping[str, str],
    now: Mapping[str, str],
    said: Mapping[str, str],
    essential: Collection[str] = (),
) -> Followed:
    """Find each column's successor, or raise a `Question` where that is not certain.

    `before` and `now` give each column's label, if any. `said` has the user's replies.
    """
    names = certain_names(before, now, said)
    moved = {old: new for old, new in names.items() if new and old != new and old not in said}
    taken = set(names.values())
    lost = [name for name in before if name not in names]
    free = {name: label for name, label in now.items() if name not in taken}

    changed = [name for name in lost if name in free]
    if changed:
        raise _changed_question(changed, before, now, essential)
    similar = _similar(lost, before, free)
    if similar:
        raise _similar_question(similar, before, now, essential)
    # Its name has passed to another of the setup's questions.
    names |= {name: None for name in lost if name in taken}
    return Followed(names, _moved_notes(moved))


def certain_names(
    before: Mapping[str, str], now: Mapping[str, str], said: Mapping[str, str]
) -> dict[str, str | None]:
    """Match the columns that the user named, that are as they were, or whose question moved."""
    usable = {old: new for old, new in said.items() if old in before and (not new or new in now)}
    names = {old: new or None for old, new in usable.items()}
    by_question: dict[str, list[str]] = {}
    for name, label in now.items():
        by_question.setdefault(_wording(name, label), []).append(name)
    for old, label in before.items():
        is_there = old in now and old not in names and old not in names.values()
        is_comparable = is_there and label and now[old]
        if is_there and (not is_comparable or _wording(old, label) == _wording(old, now[old])):
            names[old] = old
    for old, label in before.items():
        asking = by_question.get(_wording(old, label), ())
        same = [new for new in asking if new not in names.values()]
        if old not in names and len(same) == 1:
            names[old] = same[0]
    for old, label in before.items():
        is_free = old in now and old not in names and old not in names.values()
        if is_free and _undated(old, label) == _undated(old, now[old]):
            names[old] = old
    return names


def _wording(name: str, label: str) -> str:
    """Reduce a question to its words, less any number of its own such as "Q3."."""
    text = question_text(name, label)
    return plain(re.sub(r"^\w{0,3}\d+[a-z]?(_\d+)?[.:)]? +(?=\D)", "", text))


def _undated(name: str, label: str) -> str:
    """Reduce it further, since "your stay in May 2025" asks what "in June 2025" does."""
    months = lexicon.pattern("month_names")
    return re.sub(rf"\b((19|20)\d\d|q[1-4]|{months})\b", "", _wording(name, label))


def _similar(lost: list[str], before: Mapping[str, str], free: Mapping[str, str]) -> dict[str, str]:
    """Pair each column that has gone with a new one whose question is nearly the same."""
    new_names = [name for name in free if name not in before]
    pairs: dict[str, str] = {}
    for old in lost:
        likeness = {
            new: _likeness(question_text(old, before[old]), question_text(new, free[new]))
            for new in new_names
            if new not in pairs.values()
        }
        best = max(likeness, key=likeness.__getitem__, default=None)
        if best is not None and likeness[best] >= _ALIKE:
            pairs[old] = best
    return pairs


def _likeness(first: str, second: str) -> float:
    """Compare two questions. Those of one battery share a stem, so their items must agree too."""
    if min(len(first), len(second)) < _FEWEST_LETTERS:
        return 0.0
    items = split_question(first)[1], split_question(second)[1]
    matchers = [SequenceMatcher(None, plain(a), plain(b)) for a, b in (items, (first, second))]
    if any(matcher.quick_ratio() < _ALIKE for matcher in matchers):
        return 0.0
    return min(matcher.ratio() for matcher in matchers)


def _replies(pairs: Mapping[str, str], essential: Collection[str], yes: str) -> tuple[Choice, ...]:
    replies = [Choice(yes, {"same_column": dict(pairs)})]
    dispensable = [name for name in pairs if name not in essential]
    if dispensable:
        them = verb(len(dispensable), "it", "them")
        left_out = {**pairs, **dict.fromkeys(dispensable, "")}
        replies.append(Choice(f"No: leave {them} out", {"same_column": left_out}))
    return tuple(replies)


def _asked(name: str, label: str) -> str:
    return quoted(shortened(question_text(name, label), 90), 90)


def _and_others(names: list[str], what: str) -> str:
    if len(names) == 1:
        return ""
    others = listing((quoted(name, 30) for name in names[1:]), 3)
    return f" {others} {verb(len(names) - 1, 'has', 'have')} {what} too."


def _changed_question(
    names: list[str], before: Mapping[str, str], now: Mapping[str, str], essential: Collection[str]
) -> Question:
    first = names[0]
    return Question(
        f"{quoted(first, 30)} asked {_asked(first, before[first])}, and now asks "
        f"{_asked(first, now[first])}.{_and_others(names, 'changed')} Is that the same question?",
        _replies({name: name for name in names}, essential, "Yes: use it as it is now"),
    )


def _similar_question(
    pairs: Mapping[str, str],
    before: Mapping[str, str],
    now: Mapping[str, str],
    essential: Collection[str],
) -> Question:
    old, new = next(iter(pairs.items()))
    return Question(
        f"This file has no column for {_asked(old, before[old])}, but has one for "
        f"{_asked(new, now[new])}.{_and_others([*pairs], 'a near match')} Is that the same "
        "question?",
        _replies(pairs, essential, "Yes: use it"),
    )


def _moved_notes(moved: Mapping[str, str]) -> list[Note]:
    if not moved:
        return []
    moves = (f"{quoted(old, 30)} is now {quoted(new, 30)}" for old, new in moved.items())
    return [Note(f"Going by the same question, {listing(moves, 3)}.", "role", matters=True)]
