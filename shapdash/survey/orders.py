"""Numbering a column's answers along an order that the user gave, or asked for."""

import re
from collections.abc import Iterable
from dataclasses import replace

import pandas as pd

from shapdash.columns import is_numeric
from shapdash.survey.choices import AnswerChoices
from shapdash.survey.scoring import Scoring
from shapdash.survey.vocabulary import is_non_answer, is_plainly_opt_out
from shapdash.tables.values import answer_text

_FIRST_NUMBER = re.compile(r"\d[\d,.]*")
_BELOW = re.compile(
    r"<|\b(under|less|below|up to|unter|bis|moins|menos|onder|tot)\b", re.IGNORECASE
)


def in_order(scoring: Scoring, order: Iterable[str]) -> Scoring:
    """Number the answers from 1 along an order. A scale such as 0 to 10 keeps its numbers."""
    order = list(order)
    lowest = 0 if order == [str(number) for number in range(len(order))] else 1
    points = {a: n for n, point in enumerate(order, lowest) for a in scoring.among([point])}
    points = {answer: n for answer, n in points.items() if answer not in scoring.missing}
    rest = [answer for answer in scoring.answers if answer not in points]
    outsiders = tuple(a for a in rest if a in scoring.kept or not _is_beside(scoring.title(a)))
    return replace(
        scoring,
        kind="scale",
        points=points,
        given=tuple(order),
        length=len(order),
        lowest=lowest,
        kept=(*scoring.kept, *points),
        missing=(*scoring.missing, *rest),
        outsiders=outsiders,
    )


def _is_beside(words: str) -> bool:
    return is_non_answer(words, beside_scale=True) or is_plainly_opt_out(words)


def in_plain_order(column: pd.Series, scoring: Scoring) -> Scoring:
    """Order answers in unknown words: bands by their numbers, and others by the alphabet."""
    texts = [answer_text(answer) for answer in scoring.answers]
    starts = {text: _FIRST_NUMBER.search(text) for text in texts}
    numbers = {text: int(re.sub(r"\D", "", found[0])) for text, found in starts.items() if found}
    if is_numeric(column):
        return in_order(scoring, texts)
    if len(numbers) < len(texts):
        return replace(in_order(scoring, texts), basis="alphabet")
    return in_order(scoring, sorted(texts, key=lambda t: (numbers[t], not _BELOW.match(t))))


def by_another_column(scoring: Scoring, choices: AnswerChoices) -> Scoring | None:
    """Follow an order that the user gave for another column with these answers, if there is one."""
    for order in dict.fromkeys(choices.scales.values()):
        is_worded = not all(answer_text(point).lstrip("-").isdigit() for point in order)
        if is_worded and len(scoring.among(order)) > 1:
            ordered = in_order(scoring, order)
            if not ordered.outsiders:
                return replace(ordered, basis="shared")
    return None
