"""What the user says about a table, whichever analysis uses it: its filter, and its answers."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

from shapdash.notes import Options
from shapdash.options import ANSWER, PREPARATION, declared, option
from shapdash.saved.setup import Document, Setup
from shapdash.survey.choices import ANSWER_KINDS, AnswerChoices, AnswerKind
from shapdash.tables.filtering import RowFilter, only_option, without_option
from shapdash.tables.values import answer_text

Answers = Mapping[str, tuple[str, ...]]
"""Some of the answers of each column."""
_ABOUT_ANSWERS = ("scales", "not_answered", "answered", "kinds")


@dataclass(frozen=True, kw_only=True)
class TableChoices(Setup):
    """The options that every analysis of a table of measurements has."""

    only: Answers = only_option(ANSWER)
    without: Answers = without_option(ANSWER)

    survey: bool = option(True, PREPARATION, "score word scales, non-answers and tick boxes")
    scales: Answers = option(
        {},
        PREPARATION,
        "the order of a column's answers",
        column="a scale",
        flag="--scale",
        metavar="COLUMN=LOW,…,HIGH",
    )
    not_answered: Answers = option(
        {},
        PREPARATION,
        "codes that are missing, in one column or all",
        column="a column of answers",
        for_all_columns=True,
        metavar="[COLUMN=]A,B",
    )
    answered: Answers = option(
        {},
        PREPARATION,
        "codes to keep although they look like non-answers",
        column="a column of answers",
        for_all_columns=True,
        metavar="[COLUMN=]A,B",
    )
    kinds: Mapping[str, AnswerKind] = option(
        {},
        PREPARATION,
        f"one of: {', '.join(ANSWER_KINDS)}",
        column="a column of answers",
        flag="--kind",
        metavar="COLUMN=KIND",
    )

    @property
    def row_filter(self) -> RowFilter:
        """The rows that the user wants."""
        return RowFilter(self.only, self.without, self.is_stated)

    @property
    def answers(self) -> AnswerChoices:
        """What the user has said about the survey's answers."""
        return AnswerChoices(self.scales, self.not_answered, self.answered, self.kinds)

    @property
    def settled_columns(self) -> set[str | None]:
        """The columns whose role the user has given, so that nothing in them is a non-answer."""
        return set()

    @property
    def column_labels(self) -> Mapping[str, str]:
        """What the user calls some of the columns."""
        return {}

    def with_answers_of(self, other: "TableChoices") -> Self:
        """Take over what was said about the same table's answers on another page."""
        return replace(self, survey=other.survey, **vars(other.answers))

    def with_options(self, choices: Options) -> Self:
        """Add a reply or a correction. An answer that is marked one way loses its other mark."""
        about_answers = {name: choices[name] for name in _ABOUT_ANSWERS if name in choices}
        rest = {name: value for name, value in choices.items() if name not in about_answers}
        if "without" in rest:  # what is left out adds up
            rest["without"] = {
                name: list(dict.fromkeys([*self.without.get(name, ()), *map(answer_text, values)]))
                for name, values in rest["without"].items()
            }
        return replace(super().with_options(rest), **vars(self.answers.updated(about_answers)))

    def table_keywords(self) -> dict[str, object]:
        """Give those of these options that are in use, by name."""
        return {
            option.name: value
            for option, value in self.chosen()
            if option.name in declared(TableChoices) and value != option.default
        }

    @classmethod
    def upgraded(cls, document: Document) -> Document:
        """Rewrite version 2, which scored nothing unless it said so."""
        return {"survey": False} | document
