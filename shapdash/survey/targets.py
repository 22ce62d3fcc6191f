"""The target as a top box, a Net Promoter Score, or one event."""

from typing import Any, Literal, NamedTuple

from shapdash.errors import InputError
from shapdash.survey.scoring import Scoring
from shapdash.tables.values import answer_text, values_named
from shapdash.words import listing, quoted, suggestion

Outcome = Literal["rating", "top-box", "top-two", "nps"]
OUTCOMES: dict[Outcome, str] = {
    "rating": "Rating",
    "top-box": "Top box",
    "top-two": "Top two",
    "nps": "NPS",
}
_NPS = [-100] * 7 + [0] * 2 + [100] * 2


class Recoding(NamedTuple):
    """How a target is turned into another form, such as its top box."""

    numbers: dict[Any, int]
    """For each scored value of the target."""
    title: str
    note: str


def whole_scale(scoring: Scoring) -> list[float]:
    """The scored values from the lowest answer to the highest; none unless it is a scale."""
    if scoring.length:
        return list(range(scoring.lowest, scoring.lowest + scoring.length))
    values = list(dict.fromkeys(scoring.points.values()))
    is_to_ten = values == sorted(values) and values[-1:] == [10] and values[0] >= 0
    return list(range(11)) if is_to_ten else values


def outcomes_for(scoring: Scoring) -> list[Outcome]:
    """List the forms that a target with this scale can take."""
    points = len(whole_scale(scoring))
    possible = {"rating": True, "top-box": points > 2, "top-two": points > 3, "nps": points == 11}
    return [outcome for outcome in OUTCOMES if possible[outcome]]


def recode_rating(name: str, scoring: Scoring, outcome: Outcome) -> Recoding:
    """Turn a rating into its top box, top two or Net Promoter Score."""
    values = whole_scale(scoring)
    if outcome not in outcomes_for(scoring):
        need = "a rating from 0 to 10" if outcome == "nps" else "a rating with more points"
        raise InputError(f"{OUTCOMES[outcome]} needs {need}, which {quoted(name)} is not.")
    if outcome == "nps":
        note = (
            f"The target is the Net Promoter Score of {quoted(name)}: 9 and 10 count as 100, 7 and "
            "8 as 0, and the rest as −100."
        )
        return Recoding(dict(zip(values, _NPS, strict=True)), "NPS", note)
    top = values[-1 if outcome == "top-box" else -2 :]
    titles = {number: scoring.title(answer) for answer, number in scoring.points.items()}
    answers = listing((quoted(titles.get(value, answer_text(value))) for value in top), joiner="or")
    note = f"{OUTCOMES[outcome]}: the target is whether {quoted(name)} is {answers}."
    return Recoding({v: int(v in top) for v in values}, OUTCOMES[outcome].lower(), note)


def recode_event(name: str, titles: dict[Any, str], event: str) -> Recoding:
    """Turn a target into 1 for one answer, and 0 for the others."""
    chosen = values_named(titles, event)
    if not chosen:
        raise InputError(
            f"No row has {quoted(event)} in {quoted(name)}. {suggestion(event, titles.values())}"
        )
    title = titles[chosen[0]]
    note = f"The target is whether {quoted(name)} is {quoted(title)}."
    return Recoding({value: int(value in chosen) for value in titles}, title, note)
