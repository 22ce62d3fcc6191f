"""From a setup and a table to the rows and columns of a regression."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import pandas as pd

from shapdash.analyses.base import Resolved, Runner
from shapdash.analyses.drivers.defaults.clues import Clues, clues_in
from shapdash.analyses.drivers.defaults.gaps import routing_limits, usual_missing
from shapdash.analyses.drivers.defaults.one_hot import usual_groups
from shapdash.analyses.drivers.defaults.squares import square_groups
from shapdash.analyses.drivers.needed_columns import score_for
from shapdash.analyses.drivers.setup import AnyDrivers, DriverSetup
from shapdash.analyses.scoring import ScoredTable, answer_notes, without_lists
from shapdash.arrays import Bools
from shapdash.columns import is_numeric, only_columns
from shapdash.errors import InputError
from shapdash.notes import Choice, Note
from shapdash.options import Group
from shapdash.regression.design import can_be_pooled
from shapdash.regression.roles import Roles, assign_roles, check_count
from shapdash.regression.rows import Missing
from shapdash.survey import targets
from shapdash.survey.memo import memo_of
from shapdash.tables.questions import Question
from shapdash.tables.table import Table
from shapdash.words import quoted, quoted_listing

_OFFERED_ANSWERS = 3


@dataclass(frozen=True, eq=False, kw_only=True)
class ResolvedDrivers(Resolved[AnyDrivers]):
    """A regression that is ready to be fitted."""

    table: ScoredTable
    rows: pd.DataFrame
    """Those that pass the filter, with the target in its chosen form."""
    recoding: targets.Recoding | None
    """How the target got that form, unless it is as it was scored."""

    @property
    def target(self) -> str:
        """The column that is explained."""
        assert self.setup.target is not None
        return self.setup.target

    def uses(self, column: Hashable) -> bool:
        """Tell whether the column has a part in the analysis."""
        return column in self.setup.columns

    @property
    def roles(self) -> Roles:
        """Which column plays which part."""
        return _roles(self.setup, self.rows)

    def without_unused_columns(self) -> Self:
        """Keep what a report needs. A result may be stored or sent on, and so holds no more."""
        setup = self.setup
        used = {*columns_in_use(setup, self.table), setup.weight_column, setup.person_column}
        return replace(self, table=self.table.narrowed(used), rows=only_columns(self.rows, used))


def resolve_drivers(setup: AnyDrivers, table: Table, runner: Runner) -> ResolvedDrivers[AnyDrivers]:
    """Score the answers, choose whatever the setup leaves open, and pick the rows."""
    if setup.is_stated:
        _check_stated(setup)
        table = without_lists(setup.named_as(table.frame), table)
    if setup.predictors is None:
        check_count(setup.count_if_too_wide(table))
    scored = score_for(setup, table, runner)

    chosen, clues = setup, clues_in(table)
    setup, decided = setup.with_defaults(scored, clues)
    setup.check_essentials(scored)
    notes = setup.gone(scored)
    setup = replace(setup, include=(), exclude=())  # they are in the predictors now
    if not setup.is_stated:
        setup = setup.usable_part(scored)
    target = setup.target
    assert target is not None
    if needs_order(setup, scored):
        raise _order_question(target, scored)

    passes = setup.fitted_rows.passing(scored)
    recoding = setup.recoding(scored)
    rows = scored_rows(setup, scored, recoding, passes)
    if recoding:
        notes.append(Note(recoding.note, "target", column=target))
    if chosen.row_filter.columns:
        notes.append(setup.row_filter.note(scored, setup.row_filter.passing(scored)))
    notes += answer_notes(setup, scored, columns_in_use(setup, scored), target)
    notes += decided
    if chosen.weights is not None and setup.weight_column is not None:
        notes.append(Note(f"Rows are weighted by {quoted(setup.weights)}.", "role"))

    is_named = chosen.predictors is not None
    left_out = [] if is_named and setup.is_stated else _left_out(setup, scored, clues)
    if setup.needs_predictors and not (setup.predictors or setup.groups):
        raise InputError(
            " ".join(["There are no predictors. Choose at least one column.", *left_out[:3]])
        )
    notes += left_out
    if setup.screen and not (is_named and setup.is_stated):
        groups, about_groups = memo_of(scored).recall(
            "groups", setup.key(), partial(_default_groups, setup, rows)
        )
        setup = replace(setup, groups=(*setup.groups, *groups))
        notes += about_groups

    work = partial(_settle_gaps, setup, scored, rows, passes, is_named=is_named)
    missing, about_gaps = memo_of(scored).recall("gaps", (setup.key(), is_named), work)
    notes += about_gaps
    setup = replace(setup, missing=missing)
    return ResolvedDrivers(
        setup=setup, table=scored, notes=tuple(dict.fromkeys(notes)), rows=rows, recoding=recoding
    )


def _default_groups(setup: DriverSetup, rows: pd.DataFrame) -> tuple[list[Group[str]], list[Note]]:
    """Group one category's levels, and a column with its square, unless the user placed them."""
    placed = {*setup.grouped, *setup.apart}
    free = [name for name in setup.predictors or () if name not in placed]
    taken = {*rows.columns, *(group.name for group in setup.groups)}
    levels, about_levels = usual_groups(rows, free, taken)
    numbers = [name for name in free if name not in setup.categorical]
    squares, about_squares = square_groups(rows, numbers, taken)
    return [*levels, *squares], [*about_levels, *about_squares]


def _settle_gaps(
    setup: DriverSetup, table: ScoredTable, rows: pd.DataFrame, passes: Bools, *, is_named: bool
) -> tuple[Missing, list[Note]]:
    """Decide what is done about missing values, unless the user has."""
    assert setup.target is not None
    roles = _roles(setup, rows)
    limits = routing_limits(rows, setup.target, list(setup.predictors or ()))
    if setup.missing is not None:
        return setup.missing, limits
    unplaced: dict[Hashable, Bools] = {
        name: table.had_one_of(name, list(scoring.outsiders))[passes]
        for name, scoring in table.scorings.items()
        if scoring.outsiders and setup.survey
    }
    missing, notes = usual_missing(
        rows, roles, setup.fitted_model, unplaced=unplaced, may_leave_out=not is_named
    )
    return missing, [*limits, *notes]


def scored_rows(
    setup: DriverSetup, table: ScoredTable, recoding: targets.Recoding | None, passes: Bools
) -> pd.DataFrame:
    """Pick the rows that pass the filter, and give the target its form."""
    rows = table.frame.copy(deep=False)
    # One that was worked out has been scored like any column, but a 99 there is no non-answer.
    for name in (setup.weight_column, setup.person_column):
        is_only_that = name is not None and name not in columns_in_use(setup, table)
        if is_only_that and name not in setup.not_answered and is_numeric(table.unscored[name]):
            rows[name] = table.unscored[name]
    if recoding:
        rows[setup.target] = rows[setup.target].map(recoding.numbers).astype(float)
    return rows if passes.all() else rows[passes]


def _roles(setup: DriverSetup, rows: pd.DataFrame) -> Roles:
    return assign_roles(
        rows,
        setup.target,
        setup.predictors or (),
        categorical=setup.categorical,
        groups={group.name: group.members for group in setup.groups},
        controls=setup.control_columns,
        weights=setup.weight_column,
        segment=setup.split_column,
        person=setup.person_column,
    )


def _left_out(setup: DriverSetup, table: Table, clues: Clues) -> list[Note]:
    """Say why each column of an unsuitable kind is not in use."""
    by_column = {note.column: note for note in setup.left_out(table)}
    for name, kind in table.kinds.items():
        if kind == "free text" and name in by_column:
            offer = memo_of(table).recall(("pooling", name), None, partial(_pooling, table, name))
            by_column[name] = offer or by_column[name]
    by_column.update(clues.no_predictors(is_weighted=setup.weight_column is not None).items())
    used = set(setup.columns)
    return [note for name, note in by_column.items() if name not in used]


def _pooling(table: Table, name: str) -> Note | None:
    """Offer a column of text as a category, if a few of its many values fill most rows."""
    sizes = table.frame[name].value_counts().to_numpy()
    if not can_be_pooled(sizes[sizes > 0]):
        return None
    sentence = (
        f"{quoted(name)} is left out: it has {(sizes > 0).sum():,} different values. If you "
        "include it, the rarest count as one."
    )
    add = Choice("Add it", {"include": [name]})
    return Note(sentence, "left out", column=name, choices=[add])


def _check_stated(setup: DriverSetup) -> None:
    if setup.outcome not in targets.OUTCOMES:
        raise InputError(f"The outcome is one of {quoted_listing(targets.OUTCOMES)}.")
    if setup.event is not None and setup.outcome != "rating":
        raise InputError("Give either an event or an outcome, not both.")
    if setup.predictors is not None and (setup.include or setup.exclude):
        raise InputError("Give either the predictors, or what to include and exclude; not both.")


def needs_order(setup: DriverSetup, table: ScoredTable) -> bool:
    """Tell whether the target is in words of no known order, with no one answer to explain."""
    if setup.target is None or setup.event is not None:
        return False
    return table.scorings[setup.target].kind == "category" and table.levels(setup.target) > 2


def _order_question(target: str, table: ScoredTable) -> Question:
    answers = list(table.values(target).values())
    choices = (Choice(f"Explain {quoted(a)}", {"event": a}) for a in answers[:_OFFERED_ANSWERS])
    return Question(
        f"The target {quoted(target)} has {len(answers):,} different values "
        f"({quoted_listing(answers, 4)}). It must be numbers, or have exactly two values. Give "
        "their order as a scale, or explain one of them.",
        tuple(choices),
        is_tried=False,
    )


def columns_in_use(setup: DriverSetup, table: Table) -> list[str]:
    """List the columns whose answers bear on the result, in the table's order."""
    used = {setup.target, setup.split_column, *(setup.predictors or ()), *setup.control_columns}
    used |= {*setup.grouped, *setup.row_filter.columns}
    return [name for name in table.frame.columns if name in used]
