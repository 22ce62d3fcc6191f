"""How each column's answers are scored: the guesses, as the user's choices correct them."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

import pandas as pd

from shapdash import limits
from shapdash.columns import Column, column_kind, describe, is_numeric, multi_selects
from shapdash.ratings import codes_of, is_rating, stray_codes
from shapdash.survey import scales
from shapdash.survey.choices import AnswerChoices, answer_keys, answer_text
from shapdash.survey.lists import SEPARATORS, list_separator
from shapdash.survey.questions import battery_of
from shapdash.survey.vocabulary import is_non_answer

_word_scale = lru_cache(maxsize=1024)(scales.word_scale)
_MOST_SEARCHED = 12
_ANSWER_KINDS = ("number", "category", "free text")
_GLANCE = 2_000


@dataclass(frozen=True)
class Scoring:
    """One column's treatment."""

    kind: str
    """An `AnswerKind`, or the reader's kind for a column that holds no answers."""
    description: Column
    counts: Mapping[Any, int] = field(default_factory=dict)
    """Of each answer; empty for a measurement or free text."""
    titles: Mapping[Any, str] = field(default_factory=dict)
    """Each answer in words: for a labelled code, its label."""
    missing: tuple[Any, ...] = ()
    strays: tuple[Any, ...] = ()
    """Those of `missing` that were taken for codes by their value alone."""
    points: Mapping[Any, float] = field(default_factory=dict)
    """For a scale, each answer's number, from the lowest answer to the highest."""
    length: int = 0
    """For a scale in words, unused points included."""
    separator: str = ""
    basis: str = ""
    """What the guess rests on, for the notes. It is empty where the user chose."""
    outsiders: tuple[Any, ...] = ()
    """Answers that are not on the scale which the others form."""

    @property
    def answers(self) -> list[Any]:
        return [answer for answer in self.counts if answer not in self.missing]

    def title(self, answer: Any) -> str:
        return self.titles.get(answer) or answer_text(answer)

    def among(self, named: Iterable[object]) -> list[Any]:
        """The answers that these values or labels name, in their order."""
        by_key = dict(zip(answer_keys(map(self.title, self.counts)), self.counts, strict=True))
        by_key |= zip(answer_keys(self.counts), self.counts, strict=True)
        return list(dict.fromkeys(by_key[key] for key in answer_keys(named) if key in by_key))


def score_columns(
    data: pd.DataFrame, choices: AnswerChoices, *, automatic: bool = True
) -> dict[Any, Scoring]:
    """Without `automatic`, only what the user has said is applied."""
    found = {name: _tally(column, choices, automatic) for name, column in data.items()}
    wording = _Wording(found)
    scorings = {}
    for name, scoring in found.items():
        kind, order = choices.kinds.get(name), choices.scales.get(name)
        if order:
            scoring = _in_order(scoring, order)
        elif kind and kind != "scale":
            scoring = _as_kind(data[name], scoring, kind)
        elif kind or automatic:
            scoring = _guess(data[name], scoring, wording)
            if scoring.kind == "category":
                scoring = _by_another_column(scoring, choices)
            if kind and scoring.kind != "scale" and scoring.counts:
                scoring = _in_order(scoring, [answer_text(answer) for answer in scoring.answers])
        elif scoring.kind == "number":
            scoring = _as_rating(replace(scoring, titles={}))
        else:
            scoring = replace(scoring, titles={})
        scorings[name] = scoring
    lists = multi_selects(data)
    return scorings | {
        n: replace(scorings[n], kind="multi-select", separator=s)
        for n, s in lists.items()
        if n not in choices.kinds
    }


def _tally(column: pd.Series, choices: AnswerChoices, automatic: bool) -> Scoring:
    """A column's answers, and which of them are no answer."""
    name, description, codes = column.name, describe(column), codes_of(column)
    labels = {answer_text(code): label for code, label in description.value_labels.items()}
    marked = choices.not_answered.get(name, ())
    counts: dict[Any, int] = {}
    has_answers = description.kind == "category" or _may_hold_answers(column, description)
    if has_answers or len(codes) or labels or marked or name in choices.scales:
        counted = column.value_counts(sort=False)
        counted = counted[counted > 0]
        counts = dict(zip(counted.index.tolist(), counted.tolist(), strict=True))
        counts = dict(
            sorted(
                counts.items(),
                key=lambda item: (
                    isinstance(item[0], str),
                    item[0] if is_numeric(column) else str(item[0]),
                ),
            )
        )
    titles = (
        {a: labels[answer_text(a)] for a in counts if answer_text(a) in labels} if labels else {}
    )
    scoring = Scoring(description.kind, description, counts, titles)
    missing, strays = scoring.among(marked), []
    if automatic and len(counts) > 1:
        kept = scoring.among(choices.answered.get(name, ()) + choices.scales.get(name, ()))
        worded = titles if is_numeric(column) or titles else {a: str(a) for a in counts}
        if len(worded) <= 10 * limits.CATEGORIES:
            missing += [a for a, words in worded.items() if a not in kept and is_non_answer(words)]
        if name not in choices.kinds:
            left = codes[~pd.Series(codes).isin(missing)]
            found = scoring.among(stray_codes(left, f"{name} {description.label}"))
            is_coded_category = len(titles) == len(counts)
            strays = [a for a in found if a not in kept and not is_coded_category]
    return replace(scoring, missing=tuple(dict.fromkeys(missing + strays)), strays=tuple(strays))


def _may_hold_answers(column: pd.Series, description: Column) -> bool:
    """Ages, or the answers of a handful of rows, can pass for IDs or free text."""
    if description.kind not in ("ID", "free text") or is_numeric(column):
        return False
    is_few = column.iloc[:_GLANCE].nunique() <= 2 * limits.CATEGORIES
    return is_few and column_kind(column) == description.kind  # and not because the user said so


def _in_order(scoring: Scoring, order: Iterable[str]) -> Scoring:
    order = list(order)
    points = {a: n for n, point in enumerate(order, 1) for a in scoring.among([point])}
    points = {answer: n for answer, n in points.items() if answer not in scoring.missing}
    outsiders = tuple(answer for answer in scoring.answers if answer not in points)
    return replace(scoring, kind="scale", points=points, length=len(order), outsiders=outsiders)


def _by_another_column(scoring: Scoring, choices: AnswerChoices) -> Scoring:
    """An order that the user gave once holds for every column with those answers."""
    for order in choices.scales.values():
        if len(scoring.answers) > 1 and set(scoring.answers) <= set(scoring.among(order)):
            is_worded = not all(point.lstrip("-").isdigit() for point in order)
            if is_worded:
                return replace(_in_order(scoring, order), basis="shared")
    return scoring


def _as_kind(column: pd.Series, scoring: Scoring, kind: str) -> Scoring:
    if kind == "multi-select":
        text = "".join(map(str, column.dropna().unique()[:1000]))
        used = next((separator for separator in SEPARATORS if separator in text), ",")
        return replace(scoring, kind=kind, separator=list_separator(column) or used)
    return replace(scoring, kind=kind)


def _guess(column: pd.Series, scoring: Scoring, wording: "_Wording") -> Scoring:
    answers = scoring.answers
    is_text_id = scoring.kind == "ID" and not is_numeric(column) and scoring.counts
    if column.dtype.kind in "bmM" or not (scoring.kind in _ANSWER_KINDS or is_text_id):
        return scoring
    if len(scoring.counts) == 1 and answers and column.isna().any():
        is_tick = not is_numeric(column) or answers[0] in range(1, 100)
        if is_tick and not wording.battery_scale(column.name, scoring):
            return replace(scoring, kind="tick box", basis="blanks")
    if is_numeric(column):
        return _guess_codes(column, scoring)
    if scoring.titles:
        return scoring
    if scoring.counts and (scaled := _guess_words(column.name, scoring, wording)):
        return scaled
    if scoring.missing and answers and pd.to_numeric(pd.Series(answers), "coerce").notna().all():
        return replace(scoring, kind="number")
    if separator := list_separator(column):
        return replace(scoring, kind="multi-select", separator=separator, basis="lists")
    return replace(scoring, outsiders=_outsiders(answers))


def _guess_codes(column: pd.Series, scoring: Scoring) -> Scoring:
    scoring = _without_experience(scoring, scoring.titles) or scoring
    answers, titles = scoring.answers, scoring.titles
    if answers and all(answer in titles for answer in answers):
        labels = [titles[answer] for answer in answers]
        if scale := _word_scale(frozenset(labels)):
            points = {a: scale.points[titles[a]] for a in answers}
            if list(points.values()) == sorted(points.values()):
                return replace(scoring, kind="scale", points={a: a for a in answers})
            points = dict(sorted(points.items(), key=lambda item: item[1]))
            return replace(
                scoring, kind="scale", points=points, length=scale.length, basis="recoded"
            )
        is_own_number = sum(titles[a] == answer_text(a) for a in answers) >= len(answers) / 2
        is_scored = column.name in column.attrs.get("scales", ())
        if not (is_own_number or is_scored or scales.numbered(labels)):
            return replace(scoring, kind="category", basis="labels")
    numbered = scales.numbered(list(titles.values())) or {}
    words = {a: numbered[titles[a]][1] if numbered else titles[a] for a in answers if a in titles}
    return _with_direction(_as_rating(scoring), words)


def _with_direction(scoring: Scoring, labels: Mapping[Any, str]) -> Scoring:
    """Numbered answers keep their numbers, but their top box is where the labels say."""
    by_number = {
        number: labels[a]
        for a, number in scoring.points.items()
        if any(map(str.isalpha, labels.get(a, "")))
    }
    if not scales.runs_backwards(by_number):
        return scoring
    return replace(scoring, points=dict(reversed([*scoring.points.items()])), basis="backwards")


def _as_rating(scoring: Scoring) -> Scoring:
    answers = scoring.answers
    if len(answers) > 2 and is_rating(codes_of(pd.Series(answers))):
        return replace(scoring, kind="scale", points={answer: answer for answer in answers})
    return scoring


def _without_experience(scoring: Scoring, words: Mapping[Any, str]) -> Scoring | None:
    """Less an answer such as "Never used it", if the others form a scale."""
    left = [answer for answer in scoring.answers if answer in words]
    aside = [answer for answer in left if is_non_answer(words[answer], beside_scale=True)]
    whole = _word_scale(frozenset(words[answer] for answer in left)) if aside else None
    if not aside or (whole and len(set(whole.points.values())) == len(left)):
        return None  # "Trifft nicht zu" can be a point of its own
    rest = [words[answer] for answer in left if answer not in aside]
    is_scale = (
        len(left) < len(scoring.answers) or _word_scale(frozenset(rest)) or scales.numbered(rest)
    )
    return replace(scoring, missing=(*scoring.missing, *aside)) if is_scale else None


def _guess_words(name: Hashable, scoring: Scoring, wording: "_Wording") -> Scoring | None:
    scoring = _without_experience(scoring, {a: str(a) for a in scoring.answers}) or scoring
    texts = {answer: answer_text(answer) for answer in scoring.answers}
    found = scales.numbered(texts.values())
    # Bare numerals are text only because the user said so, or for a word among them.
    if found and (scoring.missing or any(label for _, label in found.values())):
        numbers = pd.Series({a: found[text][0] for a, text in texts.items()}).sort_values()
        strays = stray_codes(codes_of(numbers), f"{name} {scoring.description.label}")
        aside = tuple(numbers.index[numbers.isin(strays)])
        points, missing = numbers.drop(list(aside)).to_dict(), scoring.missing + aside
        scoring = replace(scoring, kind="scale", points=points, missing=missing, basis="numbered")
        return _with_direction(scoring, {a: found[text][1] for a, text in texts.items()})
    if scale := wording.scale(name, scoring):
        points = {
            a: scale.points[texts[a]] for a in sorted(texts, key=lambda a: scale.points[texts[a]])
        }
        return replace(scoring, kind="scale", points=points, length=scale.length, basis="words")
    return None


def _outsiders(answers: list[Any]) -> tuple[Any, ...]:
    """The one answer without which the others would be a scale."""
    texts = frozenset(map(str, answers))
    if not 3 < len(texts) <= _MOST_SEARCHED:
        return ()
    odd = [answer for answer in answers if _word_scale(texts - {str(answer)})]
    return tuple(odd) if len(odd) == 1 else ()


class _Wording:
    """The answers of all columns in words. One that left a point unused learns it from others."""

    def __init__(self, scorings: Mapping[Any, Scoring]) -> None:
        self._batteries: dict[str, set[frozenset[str]]] = {}
        for name, scoring in scorings.items():
            if scoring.kind == "category":
                battery = battery_of(name, scoring.description.label)
                self._batteries.setdefault(battery, set()).add(self._words(scoring))
        self._all = sorted(
            set().union(*self._batteries.values()), key=lambda w: (-len(w), sorted(w))
        )

    @staticmethod
    def _words(scoring: Scoring) -> frozenset[str]:
        texts = map(answer_text, scoring.answers)
        return frozenset(text for text in texts if not is_non_answer(text, beside_scale=True))

    def battery_scale(self, name: Hashable, scoring: Scoring) -> scales.Scale | None:
        own, battery = (
            frozenset(map(answer_text, scoring.answers)),
            battery_of(name, scoring.description.label),
        )
        mates = [words for words in self._batteries.get(battery, ()) if words & own]
        is_pooled = battery and any(len(words) > 1 for words in mates)
        return _word_scale(own.union(*mates)) if is_pooled else None

    def scale(self, name: Hashable, scoring: Scoring) -> scales.Scale | None:
        if pooled := self.battery_scale(name, scoring):
            return pooled
        words = frozenset(map(answer_text, scoring.answers))
        own = _word_scale(words)
        # Five points that are all used are no part of a scale of seven.
        is_whole = own is not None and own.length == len(words) > 3
        for other in self._all if len(words) > 1 else ():
            is_wider = words < other and not (is_whole and len(other) > len(words) + 1)
            if is_wider and (scale := _word_scale(other)):
                return scale
        return own
