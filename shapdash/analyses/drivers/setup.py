"""Everything that the user can choose about the rows, target and drivers of a regression."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Annotated, Any, Self, TypeVar

import msgspec

from shapdash import limits
from shapdash.analyses.drivers.defaults.clues import Clues, clues_in
from shapdash.analyses.drivers.defaults.people import usual_person
from shapdash.analyses.drivers.defaults.predictors import PredictorSearch
from shapdash.analyses.drivers.defaults.previews import usual_previews
from shapdash.analyses.drivers.defaults.weights import usual_weights
from shapdash.analyses.scoring import ScoredTable
from shapdash.errors import InputError
from shapdash.notes import Note, Options
from shapdash.options import ANSWER, PREPARATION, Group, option
from shapdash.regression.design import Model
from shapdash.regression.rows import Missing
from shapdash.saved.table_setup import TableSetup
from shapdash.survey.targets import Outcome, Recoding, recode_event, recode_rating
from shapdash.tables.filtering import RowFilter
from shapdash.tables.table import Table
from shapdash.words import quoted


@dataclass(frozen=True, kw_only=True)
class DriverSetup(TableSetup):
    """The options that the analyses of drivers share."""

    target: str | None = option(
        None, ANSWER, "what to explain", column="the target", is_essential=True, label="Target"
    )
    outcome: Outcome = option("rating", ANSWER, "the form of a rated target")
    event: str | None = option(
        None, ANSWER, "explain whether the target is this answer", metavar="ANSWER"
    )
    predictors: tuple[str, ...] | None = option(
        None,
        ANSWER,
        "default: all but IDs, weights, dates, free text and the like",
        column="a predictor",
        takes_several=True,
        label="Predictors",
    )
    include: tuple[str, ...] = option(
        (), ANSWER, "add to the default predictors", column="a predictor", takes_several=True
    )
    exclude: tuple[str, ...] = option(
        (), ANSWER, "take from the default predictors", column="a predictor", takes_several=True
    )
    groups: Annotated[tuple[Group[str], ...], msgspec.Meta(max_length=limits.PREDICTORS)] = option(
        (),
        ANSWER,
        "columns that play as one",
        column="part of a group",
        flag="--group",
        metavar="NAME=A,B",
        label="Groups",
    )
    apart: tuple[str, ...] = option(
        (),
        ANSWER,
        "columns that play by themselves, although they are one category's levels, or a square",
        column="a predictor",
        takes_several=True,
    )
    categorical: tuple[str, ...] = option(
        (),
        PREPARATION,
        "numeric codes to read as categories",
        column="a category",
        takes_several=True,
        label="Categorical",
    )
    weights: str | None = option(
        None,
        PREPARATION,
        'survey weights, or "" for none; default: any that the file shows',
        column="the weights",
        is_essential=True,
        may_be_empty=True,
        label="Weights",
    )
    person: str | None = option(
        None,
        ANSWER,
        'the ID by which to resample, or "" for rows; default: any that repeats',
        column="the person",
        may_be_empty=True,
        label="Person",
    )

    labels: Mapping[str, str] = option(
        {}, PREPARATION, "what charts call a column", column="a labelled column", flag=None
    )

    screen: bool = option(
        True,
        ANSWER,
        "leave out previews and misleading predictors, and group a category's columns",
        flag=None,
    )

    missing: Missing | None = option(
        None,
        ANSWER,
        "drop rows, fill with mean or mode, or use every answer pairwise; default: drop, unless "
        "that costs over a fifth of the rows",
        label="Missing",
    )
    seed: int = option(0, ANSWER, "fixes the sampled orders and the resamples", label="Seed")

    @property
    def settled_columns(self) -> set[str | None]:
        """The weights, and the codes that are categories."""
        return {self.weight_column, *self.categorical}

    @property
    def weight_column(self) -> str | None:
        """The column of weights, if one is in use."""
        return None if self.weights == "" else self.weights

    @property
    def person_column(self) -> str | None:
        """The column that tells whose each row is, if one is in use."""
        return None if self.person == "" else self.person

    @property
    def control_columns(self) -> tuple[str, ...]:
        """The columns that are in the model, but get no share."""
        return ()

    @property
    def split_column(self) -> str | None:
        """The column that divides the rows into parts which are compared."""
        return None

    @property
    def fitted_model(self) -> Model:
        """The kind of regression."""
        return "linear"

    @property
    def needs_predictors(self) -> bool:
        """Whether there is no answer without any."""
        return True

    @property
    def fitted_rows(self) -> RowFilter:
        """The rows that the regression is about."""
        return self.row_filter

    @property
    def column_labels(self) -> Mapping[str, str]:
        """What the user calls some of the columns."""
        return self.labels

    @property
    def grouped(self) -> list[str]:
        """The columns that are in a group."""
        return [name for group in self.groups for name in group.members]

    @property
    def reserved(self) -> set[str | None]:
        """The columns with another role, or that a filter leaves with one value."""
        constant = (name for name, values in self.only.items() if len(values) == 1)
        return {self.target, self.weight_column, *self.control_columns, *constant}

    def filled_in(self, table: Table) -> Self:
        """Fill in the target, the previews to leave out, the weights, people and predictors."""
        return self.with_defaults(table, clues_in(table))[0]

    def with_defaults(self, table: Table, clues: Clues) -> tuple[Self, list[Note]]:
        """Fill those in, and say what was decided. `clues` may be from a wider table."""
        setup = self.named_as(table.frame).with_evident_roles(table)
        # Codes that are given for all columns give none of them a role.
        named = set(replace(setup, not_answered={}, answered={}).columns) - set(setup.exclude)
        notes = []

        marks, about_previews = usual_previews(clues.previews, table, setup.row_filter, named)
        if setup.screen:
            setup = replace(setup, without={**setup.without, **marks})
            notes += about_previews
        else:  # which exported code has to be told
            setup = replace(setup, without={**setup.without, **dict.fromkeys(marks, ())})

        weights = [weight for weight in clues.weights if weight.is_free(setup.target, named)]
        if setup.weights is None and weights:
            may_guess = not self._is_call_with_predictors
            column, about_weights = usual_weights(weights, may_guess=may_guess)
            setup = replace(setup, weights=column)
            notes.append(about_weights)

        ids = [column for column in clues.ids if column.name not in named]
        if setup.person is None and ids:
            person, about_people = usual_person(ids, table, setup.row_filter)
            setup = replace(setup, person=person)
            notes += about_people

        if setup.predictors is None:
            predictors, about_predictors = setup.default_predictors(table)
            setup = replace(setup, predictors=predictors)
            notes += about_predictors
        return setup, notes

    def with_evident_roles(self, table: Table) -> Self:
        """Fill in the target, if the table makes it evident."""
        return replace(self, target=table.evident_target) if self.target is None else self

    @property
    def _is_call_with_predictors(self) -> bool:
        """Whether a Python call named its predictors, and so left the other columns out."""
        return self.is_stated and self.predictors is not None and not self.needs_file

    def default_predictors(self, table: Table) -> tuple[tuple[str, ...], list[Note]]:
        """Choose them, and say why others are left out. Of too many, the user has to choose."""
        if self.count_if_too_wide(table):
            return (), []
        search = self.present_in(table).predictor_search()
        if not self.screen:  # as in version 2, a column has to be full enough among all rows
            sparse = table.unsuitable.keys() - table.unsuitable_for(self.target).keys()
            search = replace(search, unwanted=search.unwanted | (sparse - search.wanted))
        if not self.screen or search.target is None or not isinstance(table, ScoredTable):
            return search.plain(table), []
        with suppress(InputError):  # `resolve` says what is wrong with the target's form
            search = replace(search, recoding=self.recoding(table))
        return search.screened(table)

    def predictor_search(self) -> PredictorSearch:
        """Collect all that the default predictors depend on."""
        return PredictorSearch(
            target=self.target,
            recoding=None,
            row_filter=self.fitted_rows,
            weights=self.weight_column,
            person=self.person_column,
            controls=self.control_columns,
            categorical=self.categorical,
            wanted=frozenset({*self.grouped, *self.categorical, *self.include}),
            unwanted=frozenset(
                {*self.reserved, self.split_column, self.person_column, *self.exclude}
            ),
        )

    def count_if_too_wide(self, table: Table) -> int:
        """Count the default predictors if they are past the limit, which needs no scoring.

        Groups may make them fewer, and so may keeping only the rows of one wave.
        """
        is_narrowed = self.groups or any(self.only.values())
        if len(table.frame.columns) <= limits.PREDICTORS or is_narrowed:
            return 0
        setup = self.named_as(table.frame).with_evident_roles(table)
        predictors = len(setup.predictor_search().plain(table))
        return predictors if predictors > limits.PREDICTORS else 0

    def usual_predictors(self, table: Table) -> tuple[str, ...]:
        """List the predictors that are used unless the user chooses others."""
        return replace(self, predictors=None).filled_in(table).predictors or ()

    def reserved_predictors(self, table: Table) -> tuple[str, ...]:
        """List the columns that will be usual predictors again once they lose their other role."""
        about_rows = clues_in(table).columns
        usual = TableSetup.reserved_predictors(self, table)
        return tuple(name for name in usual if name not in about_rows)

    def recoding(self, table: ScoredTable) -> Recoding | None:
        """Give the target its chosen form, unless that is the rating as it was scored."""
        assert self.target is not None
        if self.event is not None:
            return recode_event(self.target, table.values(self.target), self.event)
        if self.outcome != "rating":
            return recode_rating(self.target, table.scorings[self.target], self.outcome)
        return None

    def is_yes_or_no(self, table: Table) -> bool:
        """Tell whether the target, in its chosen form, has two values."""
        if self.event is not None or self.outcome in ("top-box", "top-two"):
            return True
        return self.target is not None and table.levels(self.target) == 2

    def usable_part(self, table: Table) -> Self:
        """Pass over what a remembered setup cannot use: each column is there, and has one role."""
        setup = self.present_in(table)
        predictors = tuple(name for name in setup.predictors or () if name not in setup.reserved)
        inputs = {*predictors, *setup.control_columns} - {setup.target}
        return replace(
            setup,
            predictors=predictors,
            groups=_usable_groups(setup.groups, predictors),
            categorical=tuple(name for name in setup.categorical if name in inputs),
            weights=None if setup.weights == setup.target else setup.weights,
            person=None if setup.person == setup.target else setup.person,
        )

    def remembering(self, table: Table | None) -> Self:
        """Remember no scale for the column that divides the rows: a later file has more waves."""
        name = self.split_column
        if isinstance(table, ScoredTable) and name not in (self.predictors or ()):
            others = {column: s for column, s in table.scorings.items() if column != name}
            table = replace(table, scorings=others)
        return super().remembering(table)

    def with_target(self, target: str | None) -> Self:
        """Choose a target, which starts as a plain rating with default predictors of its own."""
        if target == self.target:
            return self
        return replace(
            self, target=target, outcome="rating", event=None, include=(), exclude=(), screen=True
        )

    def with_options(self, choices: Options) -> Self:
        """Add a reply or a correction. A column with a new kind or scale is no longer a code."""
        restated = {*choices.get("kinds", ()), *choices.get("scales", ())}
        categorical = tuple(name for name in self.categorical if name not in restated)
        setup = TableSetup.with_options(replace(self, categorical=categorical), choices)
        if "apart" in choices:
            setup = replace(setup, apart=tuple(dict.fromkeys([*self.apart, *setup.apart])))
        added = setup.include if "include" in choices else ()
        removed = setup.exclude if "exclude" in choices else ()

        def edited(names: tuple[str, ...], more: tuple[str, ...], less: tuple[str, ...]) -> Any:
            return tuple(name for name in dict.fromkeys([*names, *more]) if name not in less)

        if setup.predictors is not None:
            predictors = edited(setup.predictors, added, removed)
            return replace(setup, predictors=predictors, include=(), exclude=())
        include, exclude = (
            edited(self.include, added, removed),
            edited(self.exclude, removed, added),
        )
        return replace(setup, include=include, exclude=exclude)


AnyDrivers = TypeVar("AnyDrivers", bound=DriverSetup)


def _usable_groups(
    groups: tuple[Group[str], ...], predictors: tuple[str, ...]
) -> tuple[Group[str], ...]:
    """Keep the groups that hold predictors. One without a name goes by its number."""
    free = set(predictors)
    usable: dict[str, Group[str]] = {}
    for number, group in enumerate(groups, 1):
        name = group.name.strip() or f"Group {number}"
        members = tuple(column for column in group.members if column in free)
        if not members:
            continue
        if name in usable:
            raise InputError(f"Two groups are called {quoted(name)}. Rename one.")
        usable[name] = Group(name, members)
        free -= set(members)
    return tuple(usable.values())
