"""Signs that a table's rows do not mean what a split takes them for."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from shapdash.arrays import Bools, Floats, Ints
from shapdash.change.result import some_items
from shapdash.change.rows import BLANK, PeriodRows, item_label
from shapdash.notes import Note, warning
from shapdash.words import count, quoted, verb

_MOST_ITEMS = 2_000
_LEAST_SUBTOTAL = 20
"""Smaller whole numbers add up to their neighbours by chance."""


def turnover(sizes: Sequence[Floats], both: Bools) -> list[Note]:
    """Items such as order numbers never recur, which leaves nothing to compare."""
    whole = sum(float(np.abs(size).sum()) for size in sizes)
    if 2 * sum(float(np.abs(size[both]).sum()) for size in sizes) >= whole:
        return []
    return [
        warning(
            "Most of the figure comes from items that are in one period only. Check that the item "
            "columns name things that recur, spelt alike in both periods."
        )
    ]


def subtotals(items: pd.Index, old: Floats, new: Floats) -> list[Note]:
    """An item that in both periods is the sum of two or more just before or after it."""
    if len(items) > _MOST_ITEMS:
        return []
    amounts = np.column_stack([old, new])
    running = np.vstack([[0, 0], amounts.cumsum(axis=0)])
    places = {tuple(sums): place for place, sums in enumerate(running.round(2).tolist())}
    found = np.zeros(len(items), dtype=bool)
    for item in np.flatnonzero(np.abs(amounts).min(axis=1) >= _LEAST_SUBTOTAL):
        start = places.get(tuple((running[item] - amounts[item]).round(2)), item)
        end = places.get(tuple((running[item + 1] + amounts[item]).round(2)), item + 1)
        runs = amounts[start:item], amounts[item + 1 : end]
        found[item] = any(np.count_nonzero(run.any(axis=1)) > 1 for run in runs)
    if not found.any():
        return []
    return [
        warning(
            f"{some_items(items, found)} {verb(int(found.sum()), 'equals', 'equal')} the sum of "
            "the items next to it. A subtotal counts everything twice, so leave such rows out."
        )
    ]


def unnamed(rows: PeriodRows) -> list[Note]:
    """A pivot table writes a label only on the first of its rows."""
    items = rows.items
    levels = items.levels if isinstance(items, pd.MultiIndex) else [items]
    for place, level in enumerate(levels):
        if level.dtype == object and BLANK in level:
            is_blank = items.get_level_values(place) == BLANK
            if 5 * (blanks := int(np.count_nonzero(is_blank[rows.codes]))) > len(rows.codes):
                return [
                    warning(
                        f"{quoted(level.name)} is empty in {blanks / len(rows.codes):.0%} of the "
                        "rows, which count as one item. If each label is written only once, fill "
                        "it down.",
                        level.name,
                    )
                ]
    return []


def empty_side(labels: Sequence[str], filled: Sequence[int]) -> list[Note]:
    """For columns side by side, such as Actual beside a whole year's Budget."""
    short = int(np.argmin(filled))
    if filled[short] > 0.8 * filled[1 - short]:
        return []
    return [
        warning(
            f"{labels[short]} looks incomplete: it is filled in for "
            f"{count(filled[short], 'row')}, and {labels[1 - short]} for {filled[1 - short]:,}."
        )
    ]


def returns(items: pd.Index, codes: Ints, volumes: Floats, label: str) -> list[Note]:
    """Note negative volumes, and warn where they leave so little that a rate means nothing."""
    rows = int(np.count_nonzero(volumes < 0))
    if not rows:
        return []
    netted = (
        f"In {label}, a negative volume, as of a return, is netted off in {count(rows, 'row')}."
    )
    notes = [Note(netted, "method")]
    net = np.abs(np.bincount(codes, volumes, len(items)))
    gross = np.bincount(codes, np.abs(volumes), len(items))
    is_thin = (net > 1e-12 * gross) & (net < 0.05 * gross) & (gross > 0.01 * gross.sum())
    if is_thin.any():
        name = quoted(item_label(items[int(is_thin.argmax())]))
        notes.append(
            warning(
                f"In {label}, returns cancel nearly all of {name}. "
                "Its rate then rests on little volume, and can inflate the parts."
            )
        )
    return notes
