"""From a setup and its table to the split, and to the Python that gives the same."""

from dataclasses import dataclass
from typing import Any

from shapdash.analyses.change.setup import ChangeSetup
from shapdash.analyses.change.source import Source
from shapdash.change import side_by_side
from shapdash.change.factors import FormulaRecords
from shapdash.change.mix import MixRecords
from shapdash.change.periods import Periods
from shapdash.change.result import ChangeAttribution
from shapdash.change.rows import PeriodRows
from shapdash.columns import is_numeric
from shapdash.errors import InputError
from shapdash.parallel import Progress
from shapdash.reports.blocks import free_header
from shapdash.reports.code import call, literal, read_data, script
from shapdash.survey.score import score_answers
from shapdash.tables.origin import Origin
from shapdash.words import name_key, quoted


@dataclass(frozen=True, eq=False)
class Study:
    source: Source
    records: MixRecords | FormulaRecords
    split: ChangeAttribution
    columns: tuple[str, ...]
    """Those whose numbers are used."""
    notes: tuple[str, ...]
    code: str
    warnings: tuple[str, ...] = ()

    @property
    def periods(self) -> Periods:
        return self.records.rows.periods


def check_chosen(setup: ChangeSetup) -> None:
    """Raises `Unchosen` for the first thing that the table gave no reason to choose."""
    if setup.period is None:
        raise Unchosen("Choose the column that holds the periods, such as a date or a year.")
    if setup.is_side_by_side and len(setup.amounts) < 2:
        raise Unchosen("Choose the two columns to compare, one for before and one for after.")
    if setup.method == "records" and not setup.amounts:
        raise Unchosen("Choose the amount: the column whose total or average has changed.")
    if setup.method == "records" and setup.is_side_by_side and len(setup.volumes) == 1:
        raise Unchosen("Choose a column of volume for both periods, or for neither.")


class Unchosen(InputError):
    """The user has yet to choose a column."""


def make_study(setup: ChangeSetup, source: Source, progress: Progress = None) -> Study:
    """`setup` has its periods filled in."""
    if setup.method == "typed":
        return _typed(setup, source)
    check_chosen(setup)
    frame, items = source.frame, list(setup.items or ())
    before, after = setup.before, setup.after
    if setup.period:
        rows = PeriodRows.of(
            frame, source.periods(setup.period, setup.length, setup.day_first), items
        )
    else:
        before, after = side_by_side.shared_and_own(before, after)[1:]
        rows = side_by_side.stacked(frame, items, before, after)
    pair = rows.periods.pair(before, after)
    options: dict[str, Any] = {
        "by": items or None,
        "period": source.period(setup.period) if setup.period else None,
    }
    options |= {"before": before, "after": after}
    options |= {} if setup.day_first is None else {"day_first": setup.day_first}
    records: MixRecords | FormulaRecords
    notes, lines = [], []
    if setup.method == "formula":
        if setup.period:
            records = FormulaRecords.of(rows, setup.formula)
        else:
            records = FormulaRecords.of_columns(frame, setup.formula, items, *setup.amounts)
            options |= {"before": setup.before, "after": setup.after}
        split, columns = records.split(pair, progress=progress), tuple(map(str, records.columns))
        last = call("sd.attribute_change", "data", repr(setup.formula), **options)
        notes += _unsigned_percents(setup, source, columns)
    else:
        columns = (*setup.amounts, *setup.volumes)
        if worded := [
            n for n in setup.amounts if not is_numeric(frame[n]) and n not in source.outcomes
        ]:
            scored = score_answers(frame[worded])
            frame, notes = frame.assign(**scored), list(scored.attrs["notes"])
            lines = [f"data[{worded!r}] = sd.score_answers(data[{worded!r}])"]
        amount, volume = (
            None if not names else names if setup.is_side_by_side else names[0]
            for names in (setup.amounts, setup.volumes)
        )
        kind = {"per_unit": bool(setup.per_unit), "is_rate": bool(setup.is_rate and volume)}
        records = MixRecords.of(frame, rows, amount, volume, **kind)
        split, options = records.split(pair), options | {n: True for n in kind if kind[n]}
        last = call("sd.attribute_mix", "data", repr(amount), repr(volume), **options)
    lines = [read_data(setup.data), *source.percent_code(columns), *lines]
    code = script(setup.data, *lines, f"result = {last}", "print(result.table.to_string())")
    return Study(
        source,
        records,
        split,
        columns,
        (*notes, *source.percent_notes(columns)),
        code,
        _currencies(source),
    )


def _currencies(source: Source) -> tuple[str, ...]:
    return tuple(
        f"{quoted(name)} has several values, and amounts are added up without converting them."
        for name in source.kinds
        if name_key(name) in ("currency", "währung", "devise", "ccy") and source.levels(name) > 1
    )


def _unsigned_percents(setup: ChangeSetup, source: Source, columns: tuple[str, ...]) -> list[str]:
    return [
        f"{quoted(name)} is used as it stands. If 12 there means 12%, divide it by 100 in the "
        "formula."
        for name in columns
        if "%" in f"{name}{source.label(name)}" and name not in source.percents
        if "100" not in setup.formula and source.frame[name].abs().max() > 1
    ]


def _typed(setup: ChangeSetup, source: Source) -> Study:
    period, (before, after) = free_header("Period", source.frame), setup.labels
    frame = source.frame.assign(**{period: [before, after]})
    rows = side_by_side.stacked(frame[:1], [], before, after)
    records = FormulaRecords.of(
        PeriodRows(frame, rows.periods, rows.codes, rows.items), setup.formula
    )
    options = {"period": period, "before": before, "after": after}
    code = script(
        Origin(),
        f"data = {call('pd.DataFrame', literal(frame.to_dict('list')))}",
        f"result = {call('sd.attribute_change', 'data', repr(setup.formula), **options)}",
        "print(result.table.to_string())",
        imports="import pandas as pd",
    )
    return Study(source, records, records.split((0, 1)), tuple(source.frame), (), code)
