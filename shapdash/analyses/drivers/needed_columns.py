"""Scoring only the columns that can matter, which in a wide survey are few."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from functools import partial

from shapdash.analyses.base import Runner
from shapdash.analyses.drivers.defaults.clues import clues_in
from shapdash.analyses.drivers.setup import DriverSetup
from shapdash.analyses.scoring import ScoredTable, scored_table
from shapdash.columns import attach_descriptions, is_numeric, label_of, only_columns
from shapdash.ratings import codes_of
from shapdash.survey.memo import memo_of
from shapdash.survey.questions import battery_of
from shapdash.survey.scoring import Scoring
from shapdash.tables.table import Table

_WIDE = 100
_NEIGHBOURS = 10
_MOST_IN_BATTERY = 50
_MOST_ANSWERS = 30
_GLANCE = 2_000


def score_for(setup: DriverSetup, table: Table, runner: Runner) -> ScoredTable:
    """Score the columns that the setup may use. For a page, the others stay as they were read."""
    setup = setup.named_as(table.frame)
    target = table.evident_target if setup.target is None else setup.target
    if setup.predictors is None and not setup.count_if_too_wide(table):
        return scored_table(setup, table, runner)
    named = {target, *setup.columns, *clues_in(table).columns} & set(table.frame.columns)
    work = partial(_needed_part, table, named, is_stated=setup.is_stated)
    part = memo_of(table).recall("needed part", (named, setup.is_stated), work)
    scored = scored_table(setup, part or table, runner)
    if setup.is_stated or part is None:
        return scored
    return memo_of(scored).recall("widened", None, partial(_widened, scored, table))


def _needed_part(table: Table, named: Collection[object], *, is_stated: bool) -> Table | None:
    """Narrow the table, if that is worth it."""
    frame = table.frame
    if len(frame.columns) > _WIDE:
        needed = {*named, *_mates(table, named)}
        if len(needed) < len(frame.columns) / 2:
            return _narrowed(table, needed)
    if not is_stated:
        return None
    # Ratings and words tell how others are scored, but measurements do not.
    needed = {n for n in frame.columns if not is_numeric(frame[n]) or len(codes_of(frame[n]))}
    return _narrowed(table, {*needed, *named})


def _narrowed(table: Table, names: Collection[object]) -> Table:
    return replace(table, frame=only_columns(table.frame, names), reread=None)


def _mates(table: Table, named: Collection[object]) -> list[str]:
    """List the columns that can tell how the named ones are scored.

    Those are their neighbours, the rest of their batteries, and one column for each set of answers
    that has some of theirs, as it may hold the point of a scale that they left unused.
    """
    frame = table.frame
    battery = {name: battery_of(name, label_of(frame, name)) for name in frame.columns}
    batteries = {battery[name] for name in named} - {""}
    words = [name for name, dtype in frame.dtypes.items() if dtype.kind == "O"]
    answers = {
        name: frozenset(frame[name].dropna().unique())
        for name in (words if any(name in named for name in words) else ())
        if frame[name].iloc[:_GLANCE].nunique() <= _MOST_ANSWERS
    }
    own_answers = frozenset().union(*(found for name, found in answers.items() if name in named))
    members: Counter[str] = Counter()
    seen = set()
    mates = []
    for place, name in enumerate(frame.columns):
        if name in named:
            mates += list(frame.columns[max(place - _NEIGHBOURS, 0) : place + _NEIGHBOURS])
        members[battery[name]] += 1
        is_in_battery = battery[name] in batteries and members[battery[name]] <= _MOST_IN_BATTERY
        wording = answers.get(name, frozenset()), battery[name] in batteries and battery[name]
        if is_in_battery or (wording[0] & own_answers and wording not in seen):
            mates.append(name)
        seen.add(wording)
    return mates


def _widened(scored: ScoredTable, whole: Table) -> ScoredTable:
    """Put the other columns back as they were read, so that they can be picked."""
    frame, unscored = whole.frame.copy(deep=False), whole.frame.copy(deep=False)
    for name in scored.frame.columns:
        frame[name], unscored[name] = scored.frame[name], scored.unscored[name]
    frame.attrs.update(scored.frame.attrs)
    attach_descriptions(frame, whole.columns | scored.columns)
    as_read = {name: Scoring(column.kind, column) for name, column in whole.columns.items()}
    return replace(scored, frame=frame, unscored=unscored, scorings=as_read | dict(scored.scorings))
