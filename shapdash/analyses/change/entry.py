"""The ways to a report on a change other than its page: a result in Python, and Home."""

from dataclasses import replace

from shapdash.analyses import Recognised
from shapdash.analyses.change import examples, roles
from shapdash.analyses.change.report.build import build_report
from shapdash.analyses.change.report.view import Bridge
from shapdash.analyses.change.setup import SIDE_BY_SIDE, ChangeSetup
from shapdash.analyses.change.source import Source, from_example
from shapdash.analyses.change.study import Study, make_study
from shapdash.change.mix import MixRecords
from shapdash.change.result import ChangeAttribution
from shapdash.reports.report import Report
from shapdash.tables.file_table import FileTable


def report_of(split: ChangeAttribution) -> Report:
    data, records = split.inputs
    items = tuple(str(name) for name in records.rows.items.names if name is not None)
    setup = ChangeSetup(period=records.rows.periods.column, items=items)
    if isinstance(records, MixRecords):
        amounts, volumes = ([*map(str, names), "", ""] for names in records.columns)
        is_paired = setup.period == SIDE_BY_SIDE
        setup = replace(
            setup,
            amount=amounts[0],
            before=amounts[0] if is_paired else None,
            after=amounts[1] or None,
            volume=volumes[0],
            volume_after=volumes[1],
            per_unit=records.per_unit,
        )
        columns = (*setup.amounts, *setup.volumes)
    else:
        setup = replace(setup, method="formula", formula=records.formula.text)
        columns = tuple(map(str, records.columns))
    study = Study(Source("", data.rename(columns=str)), records, split, columns, (), "")
    return build_report(Bridge(setup, study))


def example_report() -> Report:
    source = from_example(examples.first().data.example)
    setup = roles.with_periods(roles.fitted(examples.first(), source), source)
    return build_report(Bridge(setup, make_study(setup, source)))


def recognise(table: FileTable) -> Recognised | None:
    setup = roles.fitted(ChangeSetup(), Source("", table.frame))
    if setup.period is None:
        return None
    is_sales = any(
        roles.is_called(name, f"{roles.SALES}|{roles.PRICE}|{roles.VALUE}")
        for name in setup.amounts
    )
    is_plain = is_sales or bool(setup.volumes) or (setup.is_side_by_side and len(table.columns) < 6)
    what = "sales records" if is_sales else "figures for two or more periods"
    return Recognised(what, 3 + (is_sales and bool(setup.volumes)) * 2 if is_plain else 0)
