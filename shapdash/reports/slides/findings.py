"""A title for each slide that says what it shows, where its chart or table has none."""

import numpy as np

from shapdash.charts import style
from shapdash.charts.content import (
    BarContent,
    SquareContent,
    StackContent,
    WaterfallContent,
    content_of,
)
from shapdash.reports.blocks import Chart, Sheet
from shapdash.words import listing, shortened, verb


def _name(name: str) -> str:
    return shortened(name.rstrip(" ▲▼◆"), 60)


def chart_finding(chart: Chart) -> str:
    if chart.finding:
        return chart.finding
    match content_of(chart.figure):
        case BarContent(names, series):
            own = [one for one in series if one.colours[0] != style.GREY] or series
            tops = [int(np.argmax(np.nan_to_num(np.abs(one.values)))) for one in own]
            first = f"{_name(names[tops[0]])} is largest"
            if len(own) == 1:
                found = f"{first}, at {own[0].labels[tops[0]]}"
            elif len(set(tops)) == 1:
                found = f"{first} in each"
            else:
                other = next(place for place, top in enumerate(tops) if top != tops[0])
                rival = _name(names[tops[other]])
                found = f"{first} for {own[0].name}, but {rival} for {own[other].name}"
        case WaterfallContent(names, levels, _, labels):
            step = 1 + int(np.argmax(np.abs(np.diff(levels))))
            largest = f"{_name(names[step])}, {labels[step]}"
            found = f"the largest step from {labels[0]} to {labels[-1]} is {largest}"
        case StackContent(names, series, totals):
            top = int(np.argmax(np.abs(np.sum([one.values for one in series], axis=0))))
            found = f"the largest change was in {names[top]}, {totals[top]}"
        case SquareContent(names, labels, shades):
            row, column = divmod(int(np.nanargmax(np.abs(shades))), len(names))
            pair = f"{_name(names[row])} with {_name(names[column])}"
            found = f"{pair} stands out, at {labels[row][column]}"
        case _:
            return chart.title
    return f"{chart.title.rstrip('?')}: {found}"


def sheet_finding(sheet: Sheet) -> str:
    """The row that is largest in the column that the table is about."""
    numeric = [name for name in sheet.frame if sheet.format_of(name) and sheet.frame[name].any()]
    column = sheet.key_column or next(iter([*sheet.charted, *numeric]), "")
    if sheet.finding or column not in numeric:
        return sheet.finding or sheet.title
    values, shown = sheet.frame[column], sheet.format_of(column)
    assert shown is not None
    largest, measure = values[values.abs().idxmax()], column.removesuffix(", %").strip()
    leaders = sheet.frame.iloc[:, 0][np.isclose(values, largest, rtol=1e-9, atol=0)]
    value, is_shared = shown.text(largest), len(leaders) > 1
    if len(leaders) == len(values):
        return f"{sheet.title}: {measure} is {value}" + " for each" * is_shared
    who = listing((_name(str(name)) for name in leaders), 3)
    what = sheet.superlative or f"the largest figure for {measure}"
    return f"{who} {verb(len(leaders), 'has', 'have')} {what}: {value}" + " each" * is_shared
