"""The report on a change."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from shapdash.analyses.change.report import sections, summary
from shapdash.analyses.change.report.view import Bridge
from shapdash.reports.blocks import Block
from shapdash.reports.report import Lazy, Report, Section
from shapdash.words import count

ITEMS, ORDERS, PERIODS, TABLE = "Items", "Step by step", "Each period", "Table"
_METHOD = (
    "The factors move from their old values to their new ones, one at a time. Each is credited "
    "with what its step adds, on average over every order of the steps (the Shapley value). The "
    "parts add up to the change. They describe it, and do not show its causes."
)


def build_report(bridge: Bridge, reading_notes: Sequence[str] = ()) -> Report:
    """It has only the tabs that its data can fill."""
    study, split, key = bridge.study, bridge.split, bridge.key
    tabs = [Section(ORDERS, key, partial(sections.order_blocks, bridge))]
    if bridge.has_items:
        tabs.insert(0, Section(ITEMS, key, partial(_items, bridge)))
    if len(study.periods.labels) > 2:
        work = Lazy(study, partial(sections.each_period, study), "Splitting each period…")
        tabs.append(Section(PERIODS, key, partial(sections.period_blocks, bridge), work))
    tabs.append(Section(TABLE, key, partial(_tables, bridge)))
    return Report(
        title=f"Why {bridge.name if bridge.name != 'The result' else 'the result'} changed",
        finding=f"{summary.finding(bridge)} {summary.paradox(bridge)}".strip(),
        overview=Section("", key, lambda: [summary.main_chart(bridge)]),
        sections=tabs,
        settings={
            **({"Data": study.source.name} if study.source.name else {}),
            "Figure": summary.basis(bridge),
            "Periods": " to ".join(bridge.periods),
            "Values": "Exact Shapley values, rounded so that they add up",
        },
        base=_base(bridge),
        method=_METHOD,
        warnings=[*split.warnings, *study.warnings],
        notes=[*study.notes, *(note for note in split.notes if note not in split.warnings)],
        closing_notes=reading_notes,
        code=lambda: study.code,
    )


def _base(bridge: Bridge) -> str:
    periods, split = bridge.study.periods, bridge.split
    if bridge.setup.method != "records" and not bridge.has_items:
        return count(len(split.factors), "factor")
    compared = np.isin(periods.codes, [periods.labels.index(label) for label in split.periods])
    rows = count(int(compared.sum()) // (1 if periods.column else 2), "row")
    return f"{rows}, {count(len(split.by_item), 'item')}" if bridge.has_items else rows


def _items(bridge: Bridge) -> list[Block]:
    """A chart and its table for each factor."""
    return [block for name in bridge.titles for block in sections.item_blocks(bridge, name)]


def _tables(bridge: Bridge) -> list[Block | None]:
    return [summary.main_sheet(bridge), sections.every_item(bridge) if bridge.has_items else None]
