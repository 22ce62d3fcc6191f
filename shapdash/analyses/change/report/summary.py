"""The key figures, the bridge and the main table."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from shapdash.analyses.change.report import wording
from shapdash.analyses.change.report.view import Bridge
from shapdash.analyses.change.setup import ChangeSetup
from shapdash.arrays import Floats
from shapdash.charts.waterfall import letters_per_column, waterfall
from shapdash.reports.blocks import Chart, Format, Sheet, sheet
from shapdash.reports.units import Unit
from shapdash.words import listing, number, percent

_MOST_STEPS = 7
_MULTIPLES = "kMBT"


def basis(setup: ChangeSetup) -> str:
    """Say what was worked out, in the table's own names, since they may have been guessed."""
    items = listing(setup.by or ()) if setup.method != "typed" and not setup.pooled else ""
    if setup.method != "records":
        formula = " ".join(setup.formula.split())
        return f"{formula}, summed by {items}" if items else formula
    named = {role: wording.columns_name(names) for role, names in setup.measures.items() if names}
    amount, volume = named["amount"], named.get("volume")
    figure = f"{amount} × {volume}" if setup.is_rate else amount
    if setup.discount and setup.before_discount:
        figure += f" less {named['discount']}"
    if setup.exchange_rate:
        figure += f", converted by {named['exchange rate']}"
    if setup.cost:
        figure = named["cost"] if setup.cost_is == "profit" else f"{figure} less {named['cost']}"
    if setup.margin:
        figure = f"{figure}, as a share of {'revenue' if setup.is_rate else amount}"
    elif not setup.per_unit:
        counted = f", with {volume} as the volume" if volume and not setup.is_rate else ""
        figure = f"Sum of {figure}{counted}"
    elif setup.is_rate and len(named) == 2:
        figure = f"Average of {amount}, weighted by {volume}"
    else:
        figure = f"Sum of {figure} ÷ sum of {volume}" if volume else f"Average of {figure}"
    return f"{figure}, by {items}" if items else figure


def key_figures(bridge: Bridge) -> list[tuple[str, str]]:
    """Give the figure before and after, and its change."""
    shown, (before, after) = bridge.shown, bridge.spans
    change = bridge.signed(shown.change)
    if bridge.growth is not None and shown.change:
        change += f" ({'+' if shown.change > 0 else '−'}{percent(abs(bridge.growth))})"
    levels = (before, bridge.level(shown.before)), (after, bridge.level(shown.after))
    return [*levels, ("Change", change)]


def main_chart(bridge: Bridge) -> Chart:
    """Draw the bridge, with a step for each factor, or for each item if they are the story."""
    shown = bridge.shown
    before, after = bridge.spans
    if bridge.is_by_item:
        places, names, parts = bridge.top_items(most=_MOST_STEPS)
        if bridge.setup.line:  # a statement keeps its own order, with any rest last
            order = [*np.argsort(places), *range(len(places), len(names))]
            names, parts = [names[place] for place in order], parts[order]
    else:
        names, parts = list(bridge.titles.values()), shown.parts.to_numpy()
        if bridge.setup.method == "records":  # a title may begin with a header in lower case
            names = [name[:1].upper() + name[1:] for name in names]
    write = _label_writer(bridge, parts)
    steps = [(name, part, bridge.colour(part)) for name, part in zip(names, parts, strict=True)]
    title = bridge.unit.header(bridge.name)
    level = bridge.level if bridge.unit.sign == "%" else write
    figure = waterfall((before, shown.before), steps, after, level, title, write, is_upright=True)
    return Chart(f"{bridge.name}, from {before} to {after}", figure)


def _label_writer(bridge: Bridge, parts: Floats) -> Callable[[float], str]:
    """Write labels in full if they fit their columns, and else in thousands, millions and so on."""
    shown = bridge.shown
    in_full = Format(bridge.decimals, prefix=bridge.unit.prefix).text

    def in_multiples(value: float) -> str:
        power = min(int(np.log10(max(abs(value), 1))) // 3, len(_MULTIPLES))
        if not power:
            return in_full(value)
        scaled = value / 1000**power
        decimals = max(0, 2 - int(np.log10(abs(scaled))))
        return Format(decimals, prefix=bridge.unit.prefix).text(scaled) + _MULTIPLES[power - 1]

    longest = max(len(in_full(value)) for value in (shown.before, shown.after, *-abs(parts)))
    return in_full if longest <= letters_per_column(len(parts) + 2) else in_multiples


def main_sheet(bridge: Bridge) -> Sheet:
    """List each factor's contribution, and its two values if the formula has no items."""
    shown, split = bridge.shown, bridge.split
    header = bridge.unit.header("Contribution", is_change=True)
    frame = pd.DataFrame({header: shown.parts})
    if bridge.setup.method != "records" and not bridge.has_items:
        for label, values in zip(split.periods, split.values, strict=True):
            texts = [_factor_value(bridge, name, values[name].iloc[0]) for name in frame.index]
            frame.insert(frame.shape[1] - 1, f"In {label}" if label == header else label, texts)
    frame = frame.rename(index=bridge.titles)
    caption = (
        f"These add up to {bridge.signed(shown.change)}: from {bridge.level(shown.before)} to "
        f"{bridge.level(shown.after)}."
    )
    return sheet(
        "Contributions",
        "Factor",
        frame,
        bridge.format,
        [header],
        caption,
        superlative="the largest effect",
    )


def _factor_value(bridge: Bridge, name: str, value: float) -> str:
    table = bridge.split.resolved.table
    if name in table.percents:
        return f"{number(100 * value, 7)}%"
    currency = Unit(table.currency(name)).prefix
    minus = "−" if value < 0 else ""
    return f"{minus}{currency}{number(abs(value), 7)}"
