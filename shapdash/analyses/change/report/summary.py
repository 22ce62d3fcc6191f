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
    shown, (before, after) = bridge.shown, bridge.periods
    when = f" from {before} to {after}" if (before, after) != ("Before", "After") else ""
    if not shown.change:
        headline = f"{bridge.name} stayed at {bridge.level(shown.after)}{when}."
    else:
        is_relative = (
            abs(bridge.split.change) < 10 * bridge.split.before and bridge.unit.sign != "%"
        )
        size = (
            f" ({percent(abs(bridge.split.change) / bridge.split.before)})" if is_relative else ""
        )
        moved = "rose" if shown.change > 0 else "fell"
        headline = f"{bridge.name} {moved} by {bridge.step(abs(shown.change))}{size}{when}."
    return f"{headline[0].upper()}{headline[1:]} {_causes(bridge)}".strip()


def _causes(bridge: Bridge) -> str:
    """What worked against the change comes first, and then what carried it."""
    parts, factors = bridge.shown.parts, bridge.split.factors
    found = [(_cause(bridge, name), part) for name, part in parts.items()]
    if bridge.is_by_item:
        found = list(zip(*bridge.top_items()[1:], strict=True))
    elif len(turnover := [name for name in parts.index if name not in factors]) == 2:
        found[-2:] = [("items that came and went", round(parts[turnover].sum(), bridge.decimals))]
    found = sorted((cause for cause in found if cause[1]), key=lambda cause: -abs(cause[1]))
    named = _MOST_NAMED + (len(found) == _MOST_NAMED + 1)
    rest = round(sum(part for _, part in found[named:]), bridge.decimals)
    causes = [*found[:named], ("the rest together", rest)]
    sides = [
        listing(f"{who} {does} {bridge.step(abs(v))}" for who, v in causes if sign * v > 0)
        for sign, does in ((1, "added"), (-1, "took away"))
    ]
    clauses = filter(None, sides if bridge.shown.change <= 0 else sides[::-1])
    is_bare = bridge.setup.method == "records" and not bridge.has_items
    if is_bare and (bridge.setup.per_unit or not (bridge.setup.volumes or parts[VOLUME])):
        return "To split that, choose the items or a volume." * (not bridge.setup.per_unit)
    sentence = ", but ".join(clauses)
    return f"{sentence[0].upper()}{sentence[1:]}." if sentence else ""


def _cause(bridge: Bridge, name: str) -> str:
    split, title, records = bridge.split, bridge.titles[name], bridge.split.records
    if name not in split.factors:
        return "new items" if name.startswith(NEW) else "lost items"
    if not isinstance(records, MixRecords):
        moves = np.sign(split.values[1][name] - split.values[0][name]).dropna()
        ways = {1: "a rise in", -1: "a fall in"}
        return f"{ways[way.pop()] if len(way := set(moves) - {0}) == 1 else 'changes in'} {title}"
    is_up = bridge.shown.parts[name] > 0
    if name == VOLUME:
        old, new = (values["volume"] for values in split.values)
        return f"{'higher' if (new - old).sum() > 0 else 'lower'} volume"
    is_price = bridge.titles[RATE] == "Price"
    if name == MIX:
        if is_price:
            return f"a shift to {'dearer' if is_up else 'cheaper'} items"
        return f"the shift in the {title if title != MIX else 'mix'}"
    if records.per_unit:
        moves = set(np.sign(split.values[1]["rate"] - split.values[0]["rate"]).dropna())
        how = "rises" if moves == {1} else "falls" if moves == {-1} else "changes"
        return f"{how} {title[0].lower()}{title[1:]}" if bridge.has_items else "the rate"
    return f"{'higher' if is_up else 'lower'} {'prices' if is_price else title}"


def paradox(bridge: Bridge) -> str:
    """Simpson's: the average moves one way, and every segment the other."""
    split, records = bridge.split, bridge.split.records
    if not (isinstance(records, MixRecords) and records.per_unit and bridge.shown.change):
        return ""
    moves = (split.values[1]["rate"] - split.values[0]["rate"]).dropna()
    against = -np.sign(split.change) * moves / max(abs(split.before), abs(split.after))
    if len(moves) < 2 or against.min() < -1e-12 or against.max() < 1e-12:
        return ""
    total, each = ("fell", "rose") if split.change < 0 else ("rose", "fell")
    each += " or stayed level" * bool(against.min() < 1e-12)
    which = " that is in both periods" * (len(moves) < len(split.by_item))
    return (
        f"The overall figure {total} although it {each} in every {wording.item_noun(bridge.setup)}"
        f"{which}: those with {'lower' if split.change < 0 else 'higher'} figures now make up more "
        "of the whole."
    )


def basis(bridge: Bridge) -> str:
    """What was worked out, in the table's own names, since they may have been guessed."""
    setup = bridge.setup
    by = f", by {listing(setup.by or ())}" * bridge.has_items
    if setup.method != "records":
        return f"{' '.join(setup.formula.split())}{by and ', summed' + by[1:]}"
    return measures(setup.amounts, setup.volumes)[bool(setup.per_unit), _is_rate(bridge)] + by


def _is_rate(bridge: Bridge) -> bool:
    return isinstance(bridge.split.records, MixRecords) and bridge.split.records.is_rate


def measures(amounts: tuple[str, ...], volumes: tuple[str, ...]) -> dict[tuple[bool, bool], str]:
    """The figures that these columns give, by `per_unit` and `is_rate`."""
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
    return style.GREEN if value >= 0 else style.RED


def main_chart(bridge: Bridge) -> Chart:
    shown, (before, after) = bridge.shown, bridge.periods
    steps = [(bridge.titles[name], part, colour(part)) for name, part in shown.parts.items()]
    if bridge.is_by_item:
        steps = [
            (name, part, colour(part)) for name, part in zip(*bridge.top_items()[1:], strict=True)
        ]
    title = bridge.unit.header(bridge.name)
    figure = waterfall((before, shown.before), steps, after, bridge.level, title, bridge.step)
    return Chart(f"{bridge.name}, from {before} to {after}", figure)


def main_sheet(bridge: Bridge) -> Sheet:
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
    sign = wording.Unit(table.currency(name)).prefix
    return f"{'−' * bool(value < 0)}{sign}{number(abs(value), 7)}"
