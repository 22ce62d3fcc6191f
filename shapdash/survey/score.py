"""The public entry to scoring a survey."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import pandas as pd

from shapdash.columns import Record, check_table, find_column
from shapdash.errors import InputError
from shapdash.survey.choices import ANSWER_KINDS, AnswerChoices, AnswerKind
from shapdash.survey.columns import score_columns
from shapdash.survey.doubts import doubt_notes
from shapdash.survey.notes import scoring_notes
from shapdash.survey.numbers import apply_scorings
from shapdash.survey.scoring import Scoring
from shapdash.survey.vocabulary import is_scale_word
from shapdash.tables.values import answer_keys, answer_text
from shapdash.words import close_match, listing, quoted, quoted_listing

Answers = Iterable[object]


class BeforeScoring(Record):
    """Lets an analysis try the other readings of a frame that was scored with a doubt.

    It travels in the frame's `attrs`. As an empty dict, it adds nothing to a stored frame.
    """

    def __init__(self, data: pd.DataFrame, choices: AnswerChoices, scored: pd.DataFrame) -> None:
        super().__init__()
        self.data, self.choices, self.scored = data, choices, scored.copy(deep=False)

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, ()


def score_answers(
    data: pd.DataFrame,
    *,
    scales: Mapping[Any, Answers] | None = None,
    not_answered: Mapping[Any, Answers] | Answers | None = None,
    answered: Mapping[Any, Answers] | Answers | None = None,
    kinds: Mapping[Any, AnswerKind] | None = None,
    automatic: bool = True,
) -> pd.DataFrame:
    """Turn a survey's answers into numbers that `attribute_r2` can use.

    Returns a DataFrame with the same columns and rows; `attrs["notes"]` says what was done. A word
    scale becomes 1..k from low to high, by the whole scale even if a point went unused. Numbered
    answers keep their numbers, unless 1 is best. Non-answers become NaN, and tick boxes 1 or 0.

    Where the data leaves a doubt, it takes the likeliest reading, and the note `matters`.
    `attribute_r2` still tries the other readings, if it gets the result unchanged.

    Args:
        scales: A column's answers from low to high. Other columns with the same words follow it,
            unless they are a known scale.
        not_answered: More answers or codes that are missing, by column or as a list for all.
        answered: Likewise, those to keep although they look like non-answers.
        kinds: By column: "scale", "number", "category", "tick box", "multi-select", or
            "routed tick box" if people who ticked none of its question's boxes never saw it.
        automatic: False applies only the arguments above.

    >>> survey = pd.DataFrame({"Q": ["Agree", "Don't know", "Strongly disagree", "Neutral"]})
    >>> score_answers(survey)["Q"].tolist()
    [4.0, nan, 1.0, 3.0]
    """
    check_table(data)
    data = without_blanks(data)
    choices = _choices(data, scales, not_answered, answered, kinds)
    scorings = score_columns(data, choices, automatic=automatic)
    check_scales(scorings)
    scored = apply_scorings(data, scorings)
    doubts = doubt_notes(scorings) if automatic else []
    guesses = [note.changed(doubt=None, matters=True) for note in doubts]
    scored.attrs["notes"] = (*data.attrs.get("notes", ()), *guesses, *scoring_notes(scorings))
    if doubts:
        scored.attrs["before_scoring"] = BeforeScoring(data, choices, scored)
    return scored


def without_blanks(data: pd.DataFrame) -> pd.DataFrame:
    """Turn each empty string into a blank, as it is in a file."""
    data = data.copy(deep=False)
    for name, dtype in data.dtypes.items():
        if dtype.kind == "O":
            column = data[name]
            blanks = [
                cell for cell in column.unique() if isinstance(cell, str) and not cell.strip()
            ]
            if blanks:
                data[name] = column.mask(column.isin(blanks))
    return data


def _choices(
    data: pd.DataFrame,
    scales: Mapping[Any, Answers] | None,
    not_answered: Mapping[Any, Answers] | Answers | None,
    answered: Mapping[Any, Answers] | Answers | None,
    kinds: Mapping[Any, AnswerKind] | None,
) -> AnswerChoices:
    """Check the caller's arguments, and name each column as the table does."""

    def by_column(given: Any, role: str) -> dict[Any, tuple[str, ...]]:
        if given is not None and not isinstance(given, Mapping):
            given = dict.fromkeys(data.columns, _listed(given))
        return {find_column(data, n, role): _listed(v) for n, v in (given or {}).items()}

    if not all(isinstance(given, Mapping | None) for given in (scales, kinds)):
        raise InputError('Give scales and kinds by column, such as {"Q1": ["Never", "Always"]}.')
    role = "a column of answers"
    stated: dict[Any, AnswerKind] = {
        find_column(data, name, role): kind for name, kind in (kinds or {}).items()
    }
    choices = AnswerChoices(
        by_column(scales, "a scale"),
        by_column(not_answered, role),
        by_column(answered, role),
        stated,
    )
    check_choices(choices)
    return choices


def check_choices(choices: AnswerChoices) -> None:
    """Raise for a scale or a kind that no column could have."""
    for name, order in choices.scales.items():
        if len(set(answer_keys(order))) < max(2, len(order)):
            raise InputError(f"The scale of {quoted(name)} needs two or more answers, each once.")
    for kind in choices.kinds.values():
        if kind not in ANSWER_KINDS:
            known = listing(map(quoted, ANSWER_KINDS), joiner="or")
            raise InputError(f"A column's kind is {known}, not {quoted(kind)}.")


def before_scoring(data: pd.DataFrame) -> BeforeScoring | None:
    """Find what `score_answers` started from, if it left a doubt and its result is unchanged."""
    before = data.attrs.get("before_scoring")
    return before if isinstance(before, BeforeScoring) and before.scored.equals(data) else None


def already_scored(data: pd.DataFrame) -> list[Hashable]:
    """List the columns that `score_answers` has been through, whatever it made of them."""
    return list(data.attrs.get("columns", ())) if data.attrs.get("is_scored") else []


def _listed(answers: object) -> tuple[str, ...]:
    if isinstance(answers, Iterable) and not isinstance(answers, str):
        return tuple(map(answer_text, answers))
    return (answer_text(answers),)


def check_scales(scorings: Mapping[Any, Scoring], *, only_misspelt: bool = False) -> None:
    """Refuse a stated scale that has no place for one of its column's answers.

    An analysis can ask where an answer goes, so it refuses `only_misspelt` scales.
    """
    for name, scoring in scorings.items():
        if not (scoring.given and scoring.outsiders):
            continue
        unused = [point for point in scoring.given if not scoring.among([point])]
        odd = [text for text in map(scoring.title, scoring.outsiders) if not is_scale_word(text)]
        is_misspelt = any(close_match(text, unused) for text in odd)
        if is_misspelt or not only_misspelt:
            raise InputError(
                f"The scale given for {quoted(name)} has no place for "
                f"{quoted_listing(map(scoring.title, scoring.outsiders))}. Add that to the scale, "
                "or mark it as not answered."
            )
