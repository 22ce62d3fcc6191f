"""Recognising a set of answers as a scale, and placing each on the whole of it."""

import re
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from shapdash.survey.vocabulary import Phrase, end_named, phrase_of, step_on, vocabulary

_MOST_ANSWERS = 24
_AGAINST = {"none": "extremely", "not": "plain", "little": "somewhat"}
_STRONG = {"very", "extremely"}
_HALFWAY = {"moderately", "partly"}
_OPPOSITES = ("un", "dis", "in", "im", "on")
_USUAL_ONE_SIDED = [
    ["none", "slightly", "moderately", "very", "extremely"],
    ["none", "little", "somewhat", "very", "extremely"],
    ["none", "little", "moderately", "very", "extremely"],
    ["none", "little", "fairly", "very", "extremely"],
    ["none", "slightly", "somewhat", "very", "extremely"],
    ["none", "slightly", "moderately", "plain", "very"],
    ["none", "little", "somewhat", "fairly", "very"],
    ["none", "little", "somewhat", "considerably", "very"],
    ["none", "little", "considerably", "very"],
    ["none", "little", "middle", "somewhat", "very"],
    ["none", "little", "middle", "plain", "very"],
    ["not", "slightly", "moderately", "plain", "very"],
    ["not", "slightly", "moderately", "very", "extremely"],
    ["none", "little", "somewhat", "very"],
    ["none", "little", "fairly", "very"],
    ["none", "little", "plain", "very"],
    ["none", "slightly", "moderately", "very"],
    ["none", "somewhat", "very"],
    ["not", "somewhat", "very"],
]
_NUMBER = r"(?P<number>-?\d{1,2})(?:\.0)?"
_NUMBERED = (
    re.compile(rf"\(?{_NUMBER}(?:(?P<mark> ?[-–=:.()] ?| )(?P<label>[^\W\d]\D*?)\)?)?", re.DOTALL),
    re.compile(rf"(?P<label>[^\W\d]\D*?)(?P<mark> [-–] | ?[=:] ?| ?\(|\n){_NUMBER}\)?", re.DOTALL),
)


class Scale(NamedTuple):
    """A scale in words."""

    name: str
    points: dict[str, int]
    """Each answer's number."""
    length: int
    """Unused points included."""


@lru_cache(maxsize=1024)
def word_scale(answers: frozenset[str]) -> Scale | None:
    """Find the scale that all these answers lie on, if there is one."""
    if not 1 < len(answers) <= _MOST_ANSWERS:
        return None
    for name, ladder in vocabulary()["ladders"].items():
        steps = {answer: step_on(name, answer) or "" for answer in answers}
        if all(steps.values()) and len(set(steps.values())) > 2:
            return _place(name, steps, list(ladder["steps"]), ladder["usual"])
    phrases = {answer: phrase for answer in answers if (phrase := phrase_of(answer))}
    return _modified_scale(phrases) if len(phrases) == len(answers) else None


def _place(
    name: str, steps: Mapping[str, str], order: Sequence[str], usual: Sequence[list[str]]
) -> Scale:
    seen = set(steps.values())
    fitting = sorted((s for s in usual if seen <= set(s)), key=lambda s: seen != set(s))
    whole = fitting[0] if fitting else [step for step in order if step in seen]
    return Scale(
        name, {answer: whole.index(step) + 1 for answer, step in steps.items()}, len(whole)
    )


def _modified_scale(phrases: dict[str, Phrase]) -> Scale | None:
    words = {phrase.word for phrase in phrases.values()}
    for answer, phrase in phrases.items():
        for stem in (phrase.word.removeprefix(prefix) for prefix in _OPPOSITES):
            if stem and stem != phrase.word and stem in words and not phrase.family:
                phrases[answer] = phrase._replace(word=stem, is_low=True)
    subjects = {phrase.family or phrase.word for phrase in phrases.values()} - {""}
    is_known = any(phrase.family for phrase in phrases.values())
    meanings = {(phrase.modifier, phrase.is_low) for phrase in phrases.values()}
    if len(subjects) > 1 or len(meanings) < (2 if is_known else 3):
        return None
    name = subjects.pop() if is_known else "degree"
    low = {modifier for modifier, is_low in meanings if is_low}
    high = {modifier for modifier, is_low in meanings if not is_low}
    against, has_middle = high & _AGAINST.keys(), "middle" in high
    steps = {answer: phrase.modifier for answer, phrase in phrases.items()}
    if low & _AGAINST.keys():  # "Not very difficult" to "Very difficult" measures difficulty
        if high - {"middle"}:
            return None
        name = "degree"
    elif low == {"plain"} and len(high) > 2 and not has_middle and against <= {"little"}:
        steps |= {answer: "not" for answer, phrase in phrases.items() if phrase.is_low}
    elif low or name == "agreement" or (not against and (has_middle or len(high) < 3)):
        return _two_sided(name, phrases)
    order = list(vocabulary()["modifiers"])
    order.insert(order.index("partly"), "middle")
    return _place(name, steps, order, _USUAL_ONE_SIDED)


def _two_sided(name: str, phrases: Mapping[str, Phrase]) -> Scale:
    """The two sides mirror each other, so each shows what the other may have left unused."""
    order = list(vocabulary()["modifiers"])
    placed = {
        answer: (
            -1 if p.is_low or p.modifier in _AGAINST else 1,
            _AGAINST.get(p.modifier, p.modifier),
        )
        for answer, p in phrases.items()
        if p.modifier != "middle"
    }
    sides = {sign: {m for side, m in placed.values() if side == sign} for sign in (-1, 1)}
    halfway = sides[1] & _HALFWAY - sides[-1]
    if halfway and len(placed) == len(phrases) and len(sides[1]) == len(sides[-1]) + 1:
        # With no other middle and nothing to face it, "moderately satisfied" is the middle.
        placed = {answer: place for answer, place in placed.items() if place != (1, min(halfway))}
        sides[1].remove(min(halfway))
    is_whole = len(sides[1]) == len(sides[-1]) > 1
    # Strong and mild points are matched apart: "strongly" may face "completely", but not "agree".
    for strength in (_STRONG, set(order) - _STRONG):
        short, full = sorted((side & strength for side in sides.values()), key=len)
        if len(short) < len(full) and not is_whole:
            sides = {sign: side | short | full for sign, side in sides.items()}
    if len(sides[1]) == 1 and sides[1] != {"plain"}:  # a modifier implies a second strength
        sides = {
            sign: side | {"plain" if side & _STRONG else "very"} for sign, side in sides.items()
        }
    has_middle = len(placed) < len(phrases) or len({sign for sign, _ in placed.values()}) == 1
    middle = [(0, "")] if has_middle else []
    whole = [
        *((-1, modifier) for modifier in reversed(order) if modifier in sides[-1]),
        *middle,
        *((1, modifier) for modifier in order if modifier in sides[1]),
    ]
    return Scale(name, {a: whole.index(placed.get(a, (0, ""))) + 1 for a in phrases}, len(whole))


def runs_backwards(labels: Mapping[int, str]) -> bool:
    """Tell whether a numbered scale's labels, be it only its ends, put the best answer first."""
    if not labels:
        return False
    first, last = labels[min(labels)], labels[max(labels)]
    if end_named(first) == "best" and end_named(last) == "worst":
        return True
    for name, ladder in vocabulary()["ladders"].items():
        steps = [step_on(name, label) for label in (first, last)]
        if all(steps):
            return bool([*ladder["steps"]].index(steps[0]) > [*ladder["steps"]].index(steps[1]))
    scale = word_scale(frozenset({first, last}))
    return scale is not None and scale.points[first] > scale.points[last]


def numbered(answers: Collection[str]) -> dict[str, tuple[int, str]] | None:
    """Each answer's number and label, if all are like "7", "1 - Poor" or "Superb (10)"."""
    if len(answers) > _MOST_ANSWERS:
        return None
    found = {
        a: m
        for a in answers
        if (m := next(filter(None, (p.fullmatch(a.strip()) for p in _NUMBERED)), None))
    }
    if not found or len(found) < len(answers):
        return None
    points = {answer: (int(m["number"]), m["label"] or "") for answer, m in found.items()}
    labels = frozenset(label for _, label in points.values())
    is_marked = all(match["mark"] != " " for match in found.values())
    is_distinct = len({number for number, _ in points.values()}) >= len(labels - {""})
    # "2 children" and "5 or more" are not numbered points.
    has_ends = "" in labels and not any(re.match(r"(or|and) ", label) for label in labels)
    return points if is_distinct and (is_marked or has_ends or word_scale(labels)) else None
