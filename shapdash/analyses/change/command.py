"""`shapdash change`, and a saved setup of the Change page."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from dataclasses import replace
from typing import Any

from shapdash.analyses.change import roles
from shapdash.analyses.change.report import build as report
from shapdash.analyses.change.report import summary
from shapdash.analyses.change.report.view import Bridge
from shapdash.analyses.change.setup import COUNT_ROWS, SIDE_BY_SIDE, ChangeSetup
from shapdash.analyses.change.source import Source, from_example, from_table, from_typed, standing
from shapdash.analyses.change.study import Unchosen, make_study
from shapdash.change.rows import item_label
from shapdash.cli import flags
from shapdash.cli.output import Printout, records
from shapdash.cli.reading import Reading
from shapdash.columns import find_column
from shapdash.errors import InputError
from shapdash.tables.file_table import MEASUREMENTS
from shapdash.words import name_key

NAME, SUMMARY, CONTENT = "change", "split the change in a figure between its factors", MEASUREMENTS


def add_flags(command: ArgumentParser) -> None:
    add = command.add_argument
    add("--amount", metavar="COLUMN", help="what to add up; default: found by its name")
    volume = command.add_mutually_exclusive_group().add_argument
    volume("--volume", metavar="COLUMN", help="the units; side by side, two joined by a comma")
    volume("--count-rows", action="store_true", help="each row is one unit")
    add("--per-unit", action=BooleanOptionalAction, help="explain the average, not the total")
    add("--is-rate", action=BooleanOptionalAction, help="the amount is for one unit, as a price is")
    add("--formula", metavar="TEXT", help="of columns, instead of volume, mix and rate")
    add("--by", action="append", metavar="COLUMN", help="the items; several joined by commas")
    add("--period", metavar="COLUMN", help="of periods or dates; a month is read with any Year")
    add("--before", metavar="PERIOD", help="a value, 2024, 2024-Q1 or 2024-03; or a column")
    add("--after", metavar="PERIOD", help="default: the last whole period")
    add("--every", choices=("month", "quarter", "year"), help="the length of the default periods")
    add("--day-first", action=BooleanOptionalAction, help="whether 01/02/2024 is in February")
    add("--name", default="", metavar="TEXT", help="what to call the figure")
    add("--unit", metavar="TEXT", help="such as €, kg or %%")


def run_flags(given: Namespace, reading: Reading) -> Printout:
    source = _source(reading)
    frame, headers = source.frame, set(map(name_key, source.frame))

    def columns(names: list[str | None], role: str) -> list[Any]:
        parts = flags.columns(filter(None, names), frame)
        return [str(find_column(frame, name, role)) for name in parts]

    if given.formula is not None and (given.amount or given.volume or given.per_unit):
        raise InputError(
            "A formula names its own columns. Leave out --amount, --volume and --per-unit."
        )
    sides = [given.before, given.after]
    is_side_by_side = not given.period and all(s and name_key(s) in headers for s in sides)
    period = columns([given.period], "the period")[-1:] or [
        SIDE_BY_SIDE if is_side_by_side else None
    ]
    volumes = columns([given.volume], "the volume") or [COUNT_ROWS if given.count_rows else None]
    setup = ChangeSetup(
        data=reading.origin,
        method="records" if given.formula is None else "formula",
        formula=given.formula or "",
        period=period[0],
        length=given.every,
        day_first=given.day_first,
        before=given.before,
        after=given.after,
        amount=next(iter(columns([given.amount], "the amount")), None),
        volume=volumes[0],
        volume_after=volumes[1] if len(volumes) > 1 else COUNT_ROWS,
        items=given.by and tuple(columns(given.by, "the items")),
        per_unit=given.per_unit,
        is_rate=given.is_rate,
        name=given.name,
        unit=given.unit,
    )
    try:
        return _printout(setup, source)
    except Unchosen as error:
        raise InputError(f"{error} See shapdash change --help.") from error


def run_saved(setup: ChangeSetup, reading: Reading | None) -> Printout:
    if reading:
        setup = setup.afresh(reading.origin) if setup.method == "typed" else setup
        return _printout(replace(setup, data=reading.origin), _source(reading))
    is_typed = setup.method == "typed"
    return _printout(setup, from_typed(setup) if is_typed else from_example(setup.data.example))


def _source(reading: Reading) -> Source:
    notes = reading.notes(standing(reading.table.layout.notes))
    return from_table(reading.origin.file_name, reading.table, notes)


def _printout(setup: ChangeSetup, source: Source) -> Printout:
    if setup.method != "typed":
        setup = roles.with_periods(roles.fitted(setup, source), source)
    bridge = Bridge(setup, make_study(setup, source))
    split, built = bridge.split, report.build_report(bridge, source.notes)
    rows = split.table.rename_axis("factor").reset_index()
    by_item = dict(zip(map(item_label, split.by_item.index), records(split.by_item), strict=True))
    document = {
        "periods": split.periods,
        "before": split.before,
        "after": split.after,
        "exact": split.exact,
        "table": records(rows),
        "by_item": by_item,
    }
    return Printout(built, [summary.main_sheet(bridge)], rows, document)
