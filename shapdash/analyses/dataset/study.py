"""From a table and a setup to the rows and numbers that the regression is given."""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import pandas as pd

from shapdash.analyses.dataset.setup import DatasetSetup
from shapdash.columns import YES_WORDS, find_column, options_in, positive_level
from shapdash.errors import InputError
from shapdash.notes import Note
from shapdash.parallel import Progress
from shapdash.regression.attribute import attribute_r2
from shapdash.regression.result import R2Attribution
from shapdash.regression.roles import Roles
from shapdash.regression.trend import suspect_codes, with_suspects
from shapdash.reports.code import call, literal, read_data
from shapdash.survey import targets
from shapdash.survey.columns import score_columns
from shapdash.survey.notes import scoring_notes
from shapdash.survey.questions import question_text, short_titles
from shapdash.survey.score import apply_scorings
from shapdash.survey.scoring import Scoring
from shapdash.tables.table import Table
from shapdash.words import listing, name_key, quoted, suggestion

_SHORT_ANSWER = 20


@dataclass(frozen=True, eq=False)
class Scored(Table):
    """A table whose answers have been scored."""

    scorings: Mapping[str, Scoring] = field(default_factory=dict)

    @cached_property
    def _short_labels(self) -> dict[Any, str]:
        return short_titles({name: c.label for name, c in self.columns.items() if c.label})

    @cached_property
    def answer_sets(self) -> dict[str, set[str]]:
        return {name: set(map(s.title, s.counts)) for name, s in self.scorings.items()}

    def label(self, name: str) -> str:
        return self._short_labels.get(name, "")

    def filter_options(self, name: str) -> dict[Any, str]:
        """For a multi-select, each option, whatever else was ticked with it."""
        if separator := self.scorings[name].separator:
            options = {
                option for cell in self.values(name) for option in options_in(cell, separator)
            }
            return {option: option for option in sorted(options)}
        return self.values(name)

    def values(self, name: str) -> dict[Any, str]:
        return targets.value_titles(self.frame[name], self.columns[name].value_labels)


def score(data: Table, setup: DatasetSetup) -> Scored:
    scorings = score_columns(data.frame, setup.answers, automatic=setup.survey)
    for name in setup.labels.keys() & scorings.keys():
        described = scorings[name].description._replace(label=setup.labels[name])
        scorings[name] = replace(scorings[name], description=described)
    # Scoring has its own say on labelled codes, in place of the reader's.
    notes = tuple(
        n for n in data.notes if getattr(n, "kind", "") != "codes" or not scorings[n.column].titles
    )
    frame = apply_scorings(data.frame, scorings)
    return Scored(data.name, frame, notes, data.set_aside, data.target, scorings)


@dataclass(frozen=True, eq=False)
class Study:
    setup: DatasetSetup
    """The one in effect."""
    data: Scored

    def run(self, progress: Progress = None) -> R2Attribution:
        result = attribute_r2(self.frame, **self.setup.arguments, progress=progress)
        if self.setup.outcome == "rating":
            return result
        # A top box hides the target's own codes from the regression's check of them.
        players: dict[Hashable, list[Hashable]] = {
            n: [n] for n in result.table.index if n in self.frame
        }
        roles = Roles(
            self.target, players, [], frozenset(self.setup.categorical), None, None, (), {}
        )
        codes = suspect_codes(self.data.frame, roles).get(self.target)
        return with_suspects(result, {self.target: codes} if codes else {})

    @property
    def key(self) -> object:
        """Equal keys give equal results."""
        return self.data, self.kept, self.recoding, self.setup.arguments

    @cached_property
    def target(self) -> str:
        return str(find_column(self.data.frame, self.setup.target, "the target"))

    @cached_property
    def kept(self) -> dict[str, list[Any]]:
        """The values that the filter keeps, by column."""
        kept: dict[str, list[Any]] = {}
        for name, wanted in self.setup.only.items():
            titles = self.data.filter_options(name) if wanted else {}
            for words in wanted:
                if not (found := targets.values_named(titles, words)):
                    raise InputError(
                        f"The filter asks for {quoted(words)}, which no row has in {quoted(name)}. "
                        f"{suggestion(words, titles.values())}"
                    )
                if separator := self.data.scorings[name].separator:
                    cells = self.data.values(name)
                    found = [c for c in cells if {*found} & {*options_in(c, separator)}]
                kept[name] = list(dict.fromkeys([*kept.get(name, ()), *found]))
        return kept

    @cached_property
    def recoding(self) -> targets.Recoding | None:
        setup, name = self.setup, self.target
        if setup.event is not None:
            return targets.recode_event(name, self.data.values(name), setup.event)
        if setup.outcome != "rating":
            return targets.recode_rating(name, self.data.scorings[name], setup.outcome)
        return None

    @cached_property
    def frame(self) -> pd.DataFrame:
        frame = self.data.frame
        for name, values in self.kept.items():
            frame = frame[frame[name].isin(values)]
        if self.kept and frame.empty:
            raise InputError(f"No row passes the whole filter: {self.filter_text}.")
        if self.recoding:
            frame = frame.copy(deep=False)
            frame[self.target] = frame[self.target].map(self.recoding.numbers).astype(float)
        return frame

    @property
    def filter_text(self) -> str:
        conditions = []
        for name in self.kept:
            titles = self.data.filter_options(name)
            named = (titles[targets.values_named(titles, w)[0]] for w in self.setup.only[name])
            link = "includes" if self.data.scorings[name].separator else "is"
            conditions.append(f"{self.title(name)} {link} {listing(named, joiner='or')}")
        return "; ".join(conditions)

    def title(self, name: str) -> str:
        return question_text(name, self.data.columns[name].label)

    def titles(self, result: R2Attribution) -> dict[Any, str]:
        """A short one for each driver."""
        columns = self.data.columns
        names = [*result.table.index]
        return short_titles({n: columns[n].label if n in columns else "" for n in names})

    def highs(self, result: R2Attribution) -> dict[Any, str]:
        data, names = self.data, result.table.index
        pairs = (n for n in names if data.kinds.get(n) == "category" and data.levels(n) == 2)
        highs = {name: str(positive_level(data.values(name))) for name in pairs}
        return {
            n: high
            for n, high in highs.items()
            if name_key(high) not in YES_WORDS and len(high) <= _SHORT_ANSWER
        }

    @property
    def in_use(self) -> list[str]:
        setup = self.setup
        if setup.predictors is None:
            return list(self.data.kinds)
        grouped = (name for group in setup.groups for name in group.columns)
        used = {
            self.target,
            setup.segment,
            *setup.predictors,
            *setup.controls,
            *grouped,
            *self.kept,
        }
        return [name for name in self.data.kinds if name in used]

    @cached_property
    def decisions(self) -> list[Note]:
        return scoring_notes({name: self.data.scorings[name] for name in self.in_use})

    @property
    def notes(self) -> Iterator[str]:
        if self.recoding:
            yield self.recoding.note
        if self.kept:
            yield (
                f"The filter keeps {len(self.frame):,} of {len(self.data.frame):,} rows: "
                f"{self.filter_text}."
            )

    def code(self) -> Iterator[str]:
        """Python that ends with `data` as `frame` is."""
        setup = self.setup
        yield read_data(setup.data)
        options: dict[str, Any] = setup.answers.keywords
        if setup.survey or options:
            options |= {} if setup.survey else {"automatic": False}
            yield f"data = {call('sd.score_answers', 'data', **options)}"
        for name, values in self.kept.items():
            yield f"data = data[data[{name!r}].isin({literal(values)})].copy()"
        if self.recoding:
            column = f"data[{self.target!r}]"
            yield f"{column} = {column}.map({literal(self.recoding.numbers)}).astype(float)"
