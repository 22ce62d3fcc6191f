"""What the user says about a table, whichever analysis uses it: its filter, and its answers."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

from shapdash.columns import label_of
from shapdash.notes import Note, Options
from shapdash.options import ANSWER, PREPARATION, Rename, columns_in, declared, option
from shapdash.saved.setup import Document, Setup
from shapdash.survey.choices import ANSWER_KINDS, AnswerChoices, AnswerKind
from shapdash.survey.doubts import outsiders_question
from shapdash.survey.memory import Memory, held_to, questions_in, remember, renamed, reworded
from shapdash.survey.renames import certain_names, follow
from shapdash.survey.scored_table import ScoredTable
from shapdash.survey.scoring import Scoring
from shapdash.survey.version_2 import version_2_choices
from shapdash.survey.whole_table import table_scorings
from shapdash.tables.filtering import RowFilter, only_option, without_option
from shapdash.tables.table import Table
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

    same_column: Mapping[str, str] = option(
        {},
        PREPARATION,
        "in a later file, the column that continues one of a saved setup's, or none",
        metavar="OLD=[NEW]",
    )
    remembered: Memory = ()
    """The questions and scales of the file that it was saved from."""
    scores_as_version_2: bool = False
    """Whether it was saved before codes, opt-outs and unseen tick boxes were set aside."""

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
        return replace(
            self,
            survey=other.survey,
            same_column=other.same_column,
            remembered=other.remembered,
            scores_as_version_2=other.scores_as_version_2,
            **vars(other.answers),
        )

    def with_columns(self, rename: Rename) -> Self:
        """Rename, or leave out, the columns that it names, also in what it remembers."""
        memory = renamed(self.remembered, rename)
        replies = {old: new for old, new in self.same_column.items() if rename(old) is not None}
        return replace(super().with_columns(rename), remembered=memory, same_column=replies)

    def remembering(self, table: Table | None) -> Self:
        """Add the questions and the scales of the columns in use."""
        if table is None or not self.needs_file:
            return self
        frame = table.unscored if isinstance(table, ScoredTable) else table.frame
        questions = {name: label_of(frame, name) for name in self.columns if name in frame}
        scorings = table.scorings if isinstance(table, ScoredTable) and self.survey else {}
        return replace(self, remembered=remember(questions, scorings, self.remembered))

    def with_columns_of(self, resolved: Self) -> Self:
        """Adopt the columns that `resolve` chose, by their present names, and their scales."""
        before, now = questions_in(self.remembered), questions_in(resolved.remembered)
        names = certain_names(before, now, self.same_column)
        setup = self.with_columns(lambda name: names.get(name, name))
        setup = super(TableChoices, setup).with_columns_of(resolved)
        return replace(setup, remembered=resolved.remembered, same_column={})

    def matched_to(self, table: Table | None) -> tuple[Self, list[Note]]:
        """Follow its columns into a later file, and keep their answers' numbers as they were."""
        if table is None or not (self.remembered or self.scores_as_version_2):
            return self, []
        setup, notes = self.following_questions(table)
        if not setup.survey:
            return setup, notes
        if setup.scores_as_version_2:
            choices = version_2_choices(setup._scorings(table))
            setup = replace(setup, **vars(setup.answers.updated(choices)))
        if any(battery.scale or battery.not_answered for battery in setup.remembered):
            choices = held_to(setup.remembered, setup._scorings(table), setup._essentials)
            setup = replace(setup, **vars(setup.answers.updated(choices)))
            setup._ask_about_new_answers(table)
        return setup, notes

    def _ask_about_new_answers(self, table: Table) -> None:
        """Ask even if the shares would agree: what the target measures is at stake."""
        scorings = self._scorings(table)
        for name in sorted(self._essentials & self.scales.keys() & scorings.keys()):
            if scorings[name].outsiders:
                raise outsiders_question(name, scorings[name])

    def following_questions(self, table: Table) -> tuple[Self, list[Note]]:
        """Give its columns the names that their questions have in a later file, or ask."""
        named = self.named_as(table.frame)
        if not self.remembered:
            return named, []
        now = {name: label_of(table.frame, name) for name in table.frame.columns}
        before = questions_in(named._remembered_in_use)
        names, notes = follow(before, now, named.same_column, named._essentials)
        in_use = replace(named, remembered=named._remembered_in_use, same_column={})
        setup = in_use.with_columns(lambda name: names.get(name, name))
        return replace(setup, remembered=reworded(setup.remembered, now)), notes

    @property
    def _remembered_in_use(self) -> Memory:
        in_use = set(self.columns)
        return renamed(self.remembered, lambda name: name if name in in_use else None)

    @property
    def _essentials(self) -> set[str]:
        """The columns without which it would be another analysis."""
        essential = ((option, value) for option, value in self.chosen() if option.is_essential)
        return {name for option, value in essential for name in columns_in(option, value)}

    def _scorings(self, table: Table) -> Mapping[str, Scoring]:
        return table_scorings(table, self.answers, self.survey, self.settled_columns)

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
        is_scored = document.get("survey") is True
        return {"survey": False} | document | {"scores_as_version_2": is_scored}
