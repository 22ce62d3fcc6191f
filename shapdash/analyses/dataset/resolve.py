"""From a setup and a table to the rows, columns and method of the regression."""

from collections.abc import Hashable
from dataclasses import dataclass, replace

import pandas as pd

from shapdash.analyses.base import Resolved, Runner, run_now
from shapdash.analyses.dataset.setup import DatasetSetup
from shapdash.analyses.scoring import ScoredTable, answer_notes, scored_table, without_lists
from shapdash.columns import only_columns
from shapdash.errors import InputError
from shapdash.notes import Choice, Note
from shapdash.options import Group
from shapdash.regression.analysis import Method
from shapdash.regression.roles import Roles, assign_roles
from shapdash.regression.rows import Missing
from shapdash.survey import targets
from shapdash.tables.questions import Question
from shapdash.tables.table import Table
from shapdash.words import quoted, quoted_listing

_OFFERED_ANSWERS = 3


@dataclass(frozen=True, eq=False, kw_only=True)
class ResolvedDataset(Resolved[DatasetSetup]):
    """A split of R² that is ready to run."""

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
        setup = self.setup
        return assign_roles(
            self.rows,
            self.target,
            setup.predictors or (),
            categorical=setup.categorical,
            groups={group.name: group.members for group in setup.groups},
            controls=setup.controls,
            weights=setup.weights,
            segment=setup.segment,
        )

    @property
    def method(self) -> Method:
        """How the regression is fitted and sampled."""
        setup = self.setup
        assert setup.missing is not None
        return Method(setup.model, setup.missing, setup.bootstrap, setup.tolerance, setup.seed)

    def without(self, *, segments: bool = False, intervals: bool = False) -> "ResolvedDataset":
        """Leave out the slow parts, so that a page can show the shares first."""
        setup = self.setup
        if segments:
            setup = replace(setup, segment=None)
        if intervals:
            setup = replace(setup, intervals=False, bootstrap=0)
        return replace(self, setup=setup)

    def without_unused_columns(self) -> "ResolvedDataset":
        """Keep what a report needs. A result may be stored or sent on, and so holds no more."""
        used = {*columns_in_use(self.setup, self.table), self.setup.weights}
        return replace(self, table=self.table.narrowed(used), rows=only_columns(self.rows, used))


def resolve(setup: DatasetSetup, table: Table | None, runner: Runner = run_now) -> ResolvedDataset:
    """Score the answers, choose whatever the setup leaves open, and pick the rows."""
    assert table is not None
    if setup.is_stated:
        _check_stated(setup)
        named = setup.named_as(table.frame)
        table = _without_unused_numbers(named, without_lists(named, table))
    scored = scored_table(setup, table, runner)

    chose_predictors = setup.predictors is not None
    setup = setup.filled_in(scored)
    setup.check_essentials(scored)
    notes = setup.gone(scored)
    if not setup.is_stated:
        setup = usable_part(setup, scored)
    target = setup.target
    assert target is not None
    if needs_order(setup, scored):
        raise _order_question(target, scored)

    passes = setup.row_filter.passing(scored)
    rows = scored.frame if passes.all() else scored.frame[passes]
    recoding = _recoding(setup, target, scored)
    if recoding:
        rows = rows.copy(deep=False)
        rows[target] = rows[target].map(recoding.numbers).astype(float)
        notes.append(Note(recoding.note, "target", column=target))
    if setup.row_filter.columns:
        notes.append(setup.row_filter.note(scored, passes))

    in_use = columns_in_use(setup, scored)
    notes += answer_notes(setup, scored, in_use, target)
    left_out = [] if chose_predictors and setup.is_stated else setup.left_out(scored)
    if not (setup.predictors or setup.groups):
        raise InputError(
            " ".join(["There are no predictors. Choose at least one column.", *left_out[:3]])
        )
    notes += left_out
    notes += _unused_weights(setup, scored, in_use)

    setup = replace(
        setup,
        missing=setup.missing or usual_missing(setup, scored),
        intervals=setup.has_intervals,
        bootstrap=setup.resamples if setup.has_intervals else 0,
    )
    return ResolvedDataset(
        setup=setup, table=scored, notes=tuple(notes), rows=rows, recoding=recoding
    )


def _check_stated(setup: DatasetSetup) -> None:
    if setup.outcome not in targets.OUTCOMES:
        raise InputError(f"The outcome is one of {quoted_listing(targets.OUTCOMES)}.")
    if setup.event is not None and setup.outcome != "rating":
        raise InputError("Give either an event or an outcome, not both.")


def _without_unused_numbers(setup: DatasetSetup, table: Table) -> Table:
    """Spare the time to score what cannot matter. Answers in words can place another's scale."""
    if setup.target is None or setup.predictors is None:
        return table
    needed = {*setup.columns, *table.weights, *table.tool_records}
    for name, column in table.columns.items():
        if column.kind != "number" or column.value_labels:
            needed.add(name)
    return replace(table, frame=only_columns(table.frame, needed))


def usable_part(setup: DatasetSetup, table: Table) -> DatasetSetup:
    """Pass over what a remembered setup cannot use: each column is there, and has one role."""
    setup = setup.present_in(table)
    target = setup.target
    predictors = tuple(name for name in setup.predictors or () if name not in setup.reserved)
    controls = tuple(name for name in setup.controls if name != target)
    return replace(
        setup,
        predictors=predictors,
        controls=controls,
        groups=_usable_groups(setup.groups, predictors),
        categorical=tuple(name for name in setup.categorical if name in {*predictors, *controls}),
        weights=None if setup.weights == target else setup.weights,
        segment=None if setup.segment == target else setup.segment,
        model=setup.model if setup.is_yes_or_no(table) else "linear",
    )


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


def needs_order(setup: DatasetSetup, table: ScoredTable) -> bool:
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


def _recoding(setup: DatasetSetup, target: str, table: ScoredTable) -> targets.Recoding | None:
    if setup.event is not None:
        return targets.recode_event(target, table.values(target), setup.event)
    if setup.outcome != "rating":
        return targets.recode_rating(target, table.scorings[target], setup.outcome)
    return None


def columns_in_use(setup: DatasetSetup, table: Table) -> list[str]:
    """List the columns whose answers bear on the result, in the table's order."""
    used = {setup.target, setup.segment, *(setup.predictors or ()), *setup.controls}
    used |= {*setup.grouped, *setup.row_filter.columns}
    return [name for name in table.frame.columns if name in used]


def _unused_weights(setup: DatasetSetup, table: Table, in_use: list[str]) -> list[Note]:
    if setup.weights is not None or not table.weights or table.weights[0] in in_use:
        return []
    name = table.weights[0]
    sentence = f"{quoted(name)} looks like survey weights, but the rows are not weighted."
    offer = Choice("Weight by it", {"weights": name})
    return [Note(sentence, "role", column=name, matters=True, choices=[offer])]


def usual_missing(setup: DatasetSetup, table: Table) -> Missing:
    """Drop the rows with gaps, unless that leaves too few to fit. Then go pairwise."""
    if setup.model != "linear" or setup.target is None:
        return "drop"
    inputs = [*(setup.predictors or ()), *setup.grouped, *setup.controls]
    names = list(dict.fromkeys([setup.target, *inputs]))
    model_columns = sum(
        table.levels(name) - 1 if table.kinds[name] == "category" else 1 for name in names
    )
    has_enough_rows = model_columns < len(table.frame) / 2
    if has_enough_rows and not table.has_whole_rows(names, model_columns + 1):
        return "pairwise"
    return "drop"
