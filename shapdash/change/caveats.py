"""What limits a split, whichever way its table is read."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from shapdash.arrays import Bools, Floats, Ints
from shapdash.change.result import some_items
from shapdash.change.rows import BLANK, PeriodRows, item_label
from shapdash.notes import Note, warning
from shapdash.words import count, quoted, verb

MANY_BLANKS = 0.2
"""Of the rows."""


def recurring_share(sizes: Sequence[Floats], both: Bools) -> float:
    """Give the share of the figure that comes from items which are in both periods."""
    whole = sum(float(np.abs(size).sum()) for size in sizes)
    return sum(float(np.abs(size[both]).sum()) for size in sizes) / whole if whole else 1.0


def turnover(sizes: Sequence[Floats], both: Bools) -> list[Note]:
    """Warn if few items recur, which leaves little to compare."""
    if recurring_share(sizes, both) >= 0.5:
        return []
    return [
        warning(
            "Most of the figure comes from items that are in one period only, so the other "
            "factors describe a small part of it."
        )
    ]


def unnamed(rows: PeriodRows) -> list[Note]:
    """Say so if many rows name no item."""
    items = rows.items
    levels = items.levels if isinstance(items, pd.MultiIndex) else [items]
    notes = []
    for place, level in enumerate(levels):
        if level.dtype == object and BLANK in level:
            share = (items.get_level_values(place) == BLANK)[rows.codes].mean()
            if share > MANY_BLANKS:
                sentence = (
                    f"{quoted(level.name)} is empty in {share:.0%} of the rows, which make up the "
                    f"item {quoted(BLANK)}."
                )
                notes.append(Note(sentence, "assumption", column=level.name, matters=True))
    return notes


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


def odd_volumes(items: pd.Index, amounts: Floats, volumes: Floats, label: str) -> list[Note]:
    """Note the items whose volume is zero or less. That of an item with no rows is NaN."""
    is_idle = volumes == 0
    cases = (
        (volumes < 0, "a negative volume, as with returns, and so a negative share of it"),
        (is_idle & (amounts != 0), "an amount but zero volume, so that amount has no rate"),
        (is_idle & (amounts == 0), "zero volume and amount, which counts as being absent"),
    )
    return [
        Note(
            f"In {label}, {some_items(items, chosen)} {verb(int(chosen.sum()), 'has', 'have')} "
            f"{what}. Nothing is dropped.",
            "method",
        )
        for chosen, what in cases
        if chosen.any()
    ]


def adjustments(items: pd.Index, chosen: Bools) -> list[Note]:
    """Name the items whose volume is negative and whose rate is no price."""
    if not chosen.any():
        return []
    sentence = (
        f"For {some_items(items, chosen)}, a negative volume gives no steady rate. The rate of the "
        "larger volume is kept, and the rest of the amount moves with the rates."
    )
    return [Note(sentence, "method")]
