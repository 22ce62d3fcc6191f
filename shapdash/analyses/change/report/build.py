"""Putting the report on a change together."""

from functools import partial

import numpy as np

from shapdash.analyses.change.report import sections, summary
from shapdash.analyses.change.report.code import python_for
from shapdash.analyses.change.report.view import Bridge
from shapdash.analyses.change.run import ChangeResult
from shapdash.change.rows import item_label
from shapdash.reports.blocks import Block
from shapdash.reports.printout import Printout, records
from shapdash.reports.report import Lazy, Report, Section
from shapdash.words import count

ITEMS = "Items"
ORDERS = "Step by step"
PERIODS = "Each period"
TABLE = "Table"
_METHOD = (
    "The factors move from their old values to their new ones, one at a time. Each is credited "
    "with what its step adds, on average over every order of the steps (the Shapley value). The "
    "parts add up to the change. They describe it, and do not show its causes."
)


def build_report(result: ChangeResult) -> Report:
    """Build the report, with only the tabs that its data can fill."""
    resolved = result.resolved
    bridge = Bridge(result)
    key = resolved.key, bridge.name, bridge.unit
    tabs = []
    if bridge.has_items:
        tabs.append(Section(ITEMS, key, partial(_items, bridge)))
    tabs.append(Section(ORDERS, key, partial(sections.order_blocks, bridge)))
    if len(result.records.rows.periods.labels) > 2:
        work = partial(sections.each_period, result.records)
        steps = Lazy(resolved.key, work, "Splitting each period…")
        tabs.append(Section(PERIODS, key, partial(sections.period_blocks, bridge), steps))
    tabs.append(Section(TABLE, key, partial(_tables, bridge)))
    return Report(
        title=f"Why {bridge.name if bridge.name != 'The result' else 'the result'} changed",
        finding=f"{summary.finding(bridge)} {summary.paradox(bridge)}".strip(),
        overview=Section("", key, lambda: [summary.main_chart(bridge)]),
        sections=tabs,
        settings={
            "Data": resolved.table.name,
            "Figure": summary.basis(bridge),
            "Periods": " to ".join(bridge.periods),
            **resolved.setup.settings(),
            "Values": "Exact Shapley values, rounded so that they add up",
        },
        base=_base(bridge),
        method=_METHOD,
        notes=result.notes,
        closing_notes=resolved.table.notes,
        code=partial(python_for, result),
        printout=lambda _: _printout(bridge),
    )


def _base(bridge: Bridge) -> str:
    split = bridge.split
    if bridge.setup.method != "records" and not bridge.has_items:
        return count(len(split.factors), "factor")
    periods = split.records.rows.periods
    compared = np.isin(periods.codes, [periods.labels.index(label) for label in split.periods])
    rows = int(compared.sum())
    if not periods.column:  # side by side, each row stands in both periods
        rows //= 2
    if bridge.has_items:
        return f"{count(rows, 'row')}, {count(len(split.by_item), 'item')}"
    return count(rows, "row")


def _items(bridge: Bridge) -> list[Block]:
    """Draw a chart and its table for each factor."""
    return [block for name in bridge.titles for block in sections.item_blocks(bridge, name)]


def _tables(bridge: Bridge) -> list[Block | None]:
    return [summary.main_sheet(bridge), sections.every_item(bridge) if bridge.has_items else None]


def _printout(bridge: Bridge) -> Printout:
    split = bridge.split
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
    return Printout([summary.main_sheet(bridge)], rows, document)
