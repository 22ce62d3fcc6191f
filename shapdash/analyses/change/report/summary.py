"""The finding, the waterfall and the main table."""

import numpy as np
import pandas as pd

from shapdash.analyses.change.report import wording
from shapdash.analyses.change.report.view import Bridge
from shapdash.change.mix import MixRecords
from shapdash.change.result import MIX, NEW, RATE, VOLUME
from shapdash.charts import style
from shapdash.charts.waterfall import waterfall
from shapdash.lexicon import has_word
from shapdash.reports.blocks import Chart, Sheet, sheet
from shapdash.words import listing, number, percent

_MOST_NAMED = 3


def finding(bridge: Bridge) -> str:
    """Say how far the figure moved, and what moved it."""
    shown = bridge.shown
    before, after = bridge.periods
    when = f" from {before} to {after}" if (before, after) != ("Before", "After") else ""
    if not shown.change:
        headline = f"{bridge.name} stayed at {bridge.level(shown.after)}{when}."
    else:
        change, start = abs(bridge.split.change), bridge.split.before
        size = ""
        if change < 10 * start and bridge.unit.sign != "%":
            size = f" ({percent(change / start)})"
        moved = "rose" if shown.change > 0 else "fell"
        headline = f"{bridge.name} {moved} by {bridge.step(abs(shown.change))}{size}{when}."
    return f"{headline[0].upper()}{headline[1:]} {_causes(bridge)}".strip()


def _causes(bridge: Bridge) -> str:
    """Say what worked against the change, and then what carried it."""
    setup = bridge.setup
    if setup.method == "records" and not bridge.has_items:
        if setup.per_unit:
            return ""
        if not setup.volumes and not bridge.shown.parts[VOLUME]:
            return "To split that, choose the items or a volume."
    causes = _largest_causes(bridge)
    gains = listing(f"{who} added {bridge.step(part)}" for who, part in causes if part > 0)
    losses = listing(f"{who} took away {bridge.step(-part)}" for who, part in causes if part < 0)
    clauses = (gains, losses) if bridge.shown.change <= 0 else (losses, gains)
    sentence = ", but ".join(clause for clause in clauses if clause)
    return f"{sentence[0].upper()}{sentence[1:]}." if sentence else ""


def _largest_causes(bridge: Bridge) -> list[tuple[str, float]]:
    """List the few largest causes with their parts, and last the rest together."""
    parts = bridge.shown.parts
    if bridge.is_by_item:
        _, names, amounts = bridge.top_items()
        found = list(zip(names, amounts, strict=True))
    else:
        found = [(_cause(bridge, name), part) for name, part in parts.items()]
        turnover = [name for name in parts.index if name not in bridge.split.factors]
        if len(turnover) == 2:
            together = round(parts[turnover].sum(), bridge.decimals)
            found[-2:] = [("items that came and went", together)]
    found = [(who, part) for who, part in found if part]
    found.sort(key=lambda cause: -abs(cause[1]))
    named = _MOST_NAMED
    if len(found) == named + 1:  # a rest of one may as well be named
        named += 1
    rest = round(sum(part for _, part in found[named:]), bridge.decimals)
    return [*found[:named], ("the rest together", rest)]


def _cause(bridge: Bridge, name: str) -> str:
    """Name a factor's move as the subject of a sentence, such as "higher prices"."""
    split = bridge.split
    title = bridge.titles[name]
    before, after = split.values
    if name not in split.factors:
        return "new items" if name.startswith(NEW) else "lost items"
    if not isinstance(split.records, MixRecords):
        directions = set(np.sign(after[name] - before[name]).dropna()) - {0}
        if directions == {1}:
            return f"a rise in {title}"
        if directions == {-1}:
            return f"a fall in {title}"
        return f"changes in {title}"
    if name == VOLUME:
        has_grown = (after["volume"] - before["volume"]).sum() > 0
        return "higher volume" if has_grown else "lower volume"
    is_up = bridge.shown.parts[name] > 0
    is_price = bridge.titles[RATE] == "Price"
    if name == MIX:
        if is_price:
            return f"a shift to {'dearer' if is_up else 'cheaper'} items"
        return f"the shift in the {title if title != MIX else 'mix'}"
    if not split.records.per_unit:
        return f"{'higher' if is_up else 'lower'} {'prices' if is_price else title}"
    if not bridge.has_items:
        return "the rate"
    directions = set(np.sign(after["rate"] - before["rate"]).dropna())
    if directions == {1}:
        how = "rises"
    elif directions == {-1}:
        how = "falls"
    else:
        how = "changes"
    return f"{how} {title[0].lower()}{title[1:]}"


def paradox(bridge: Bridge) -> str:
    """Point out any Simpson's paradox: the average moves one way, and every segment the other."""
    split, records = bridge.split, bridge.split.records
    if not (isinstance(records, MixRecords) and records.per_unit and bridge.shown.change):
        return ""
    moves = (split.values[1]["rate"] - split.values[0]["rate"]).dropna()
    against = -np.sign(split.change) * moves / max(abs(split.before), abs(split.after))
    if len(moves) < 2 or against.min() < -1e-12 or against.max() < 1e-12:
        return ""
    total, each = ("fell", "rose") if split.change < 0 else ("rose", "fell")
    if against.min() < 1e-12:
        each += " or stayed level"
    which = " that is in both periods" if len(moves) < len(split.by_item) else ""
    return (
        f"The overall figure {total} although it {each} in every {wording.item_noun(bridge.setup)}"
        f"{which}: those with {'lower' if split.change < 0 else 'higher'} figures now make up more "
        "of the whole."
    )


def basis(bridge: Bridge) -> str:
    """Say what was worked out, in the table's own names, since they may have been guessed."""
    setup = bridge.setup
    if setup.method == "records":
        figures = measures(setup.amounts, setup.volumes)
        figure = figures[bool(setup.per_unit), _is_rate(bridge)]
        by = "by"
    else:
        figure = " ".join(setup.formula.split())
        by = "summed by"
    if not bridge.has_items:
        return figure
    return f"{figure}, {by} {listing(setup.by or ())}"


def _is_rate(bridge: Bridge) -> bool:
    return isinstance(bridge.split.records, MixRecords) and bridge.split.records.is_rate


def measures(amounts: tuple[str, ...], volumes: tuple[str, ...]) -> dict[tuple[bool, bool], str]:
    """Name the figures that these columns can give, keyed by `per_unit` and `is_rate`."""
    amount, volume = wording.measure(amounts, "amount"), wording.measure(volumes, "volume")
    total = amount if has_word(amount, "total") else f"Total {amount}"
    average = amount if has_word(amount, "average") else f"Average {amount}"
    if not volumes:
        return {(False, False): total, (True, False): average}
    return {
        (False, False): total,
        (True, False): f"{total} ÷ total {volume}",
        (False, True): f"Total of {amount} × {volume}",
        (True, True): f"{average}, weighted by {volume}",
    }


def colour(value: float) -> str:
    """Choose green for a rise or no change, and red for a fall."""
    return style.GREEN if value >= 0 else style.RED


def main_chart(bridge: Bridge) -> Chart:
    """Draw the waterfall, with a step for each factor, or for each item if they are the story."""
    shown = bridge.shown
    before, after = bridge.periods
    if bridge.is_by_item:
        _, names, parts = bridge.top_items()
        steps = [(name, part, colour(part)) for name, part in zip(names, parts, strict=True)]
    else:
        steps = [(bridge.titles[name], part, colour(part)) for name, part in shown.parts.items()]
    title = bridge.unit.header(bridge.name)
    figure = waterfall((before, shown.before), steps, after, bridge.level, title, bridge.step)
    return Chart(f"{bridge.name}, from {before} to {after}", figure)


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
    currency = wording.Unit(table.currency(name)).prefix
    minus = "−" if value < 0 else ""
    return f"{minus}{currency}{number(abs(value), 7)}"
