"""Signs that a period is incomplete, which would pass for a fall in volume."""

import re
from contextlib import suppress

import numpy as np
import pandas as pd

from shapdash import lexicon
from shapdash.arrays import Bools, Ints
from shapdash.dates import MONTHS_IN, Grain, day_label, read_dates
from shapdash.errors import InputError
from shapdash.notes import Note, warning
from shapdash.words import count, quoted

_PLAIN_PART = 0.08
"""Of a period: just under a month of a year."""
_SHORTEST_HOLE, _SHORTEST_MONTH = 7, 28
_TIME_COLUMN = re.compile(
    "(order |invoice |fiscal |sale )?"
    + lexicon.pattern("date", "day", "week", "month", "quarter", "period")
)


def names_time(header: object) -> bool:
    """Tell whether a header is one such as Month or Order date."""
    return _TIME_COLUMN.fullmatch(lexicon.in_words(str(header))) is not None


def gaps(days: np.ndarray, grain: Grain, numbers: Ints) -> dict[int, str]:
    """By place in `numbers`, what is missing. Monthly or weekday data has gaps of its own."""
    days = np.unique(days).astype(np.int64)
    if len(days) < 3:
        return {}
    usual = np.quantile(np.diff(days), 0.98, method="lower")
    is_monthly = usual >= _SHORTEST_MONTH
    if is_monthly:  # whichever day stands for a month
        days = np.unique(days.astype("datetime64[D]").astype("datetime64[M]"))
        days, usual = days.astype("datetime64[D]").astype(np.int64), usual + 3

    def day(number: int) -> str:
        label = day_label(np.datetime64(int(number), "D"))
        return f"in {label.partition(' ')[2]}" if is_monthly else f"on {label}"

    months = (numbers[:, None] + [0, 1]) * MONTHS_IN[grain]
    bounds = months.astype("datetime64[M]").astype("datetime64[D]").astype(np.int64)
    found = {}
    for place, (start, end) in enumerate(bounds.tolist()):
        within = days[np.searchsorted(days, start) : np.searchsorted(days, end)]
        edges = np.concatenate([[start - 1], within, [end]])
        holes, least = np.diff(edges) - 1, _PLAIN_PART * (end - start)
        widest = int(holes.argmax())
        resumed = int(np.searchsorted(days, edges[widest + 1]))
        if within[-1] == days[-1] and holes[-1] >= max(usual, least):
            found[place] = f"its rows end {day(within[-1])}"
        elif within[0] == days[0] and holes[0] >= max(usual, least):
            found[place] = f"its rows begin {day(within[0])}"
        elif holes[widest] >= max(1.8 * usual, least, _SHORTEST_HOLE) and 0 < resumed < len(days):
            last, first = days[resumed - 1 : resumed + 1]
            found[place] = f"the rows stop {day(last)}, and begin again {day(first)}"
    return found


def uneven(data: pd.DataFrame, period: str, labels: list[str], rows: list[Bools]) -> list[Note]:
    """For periods that are values, such as years beside a column of months."""
    for name in data.columns:
        if name != period and names_time(name):
            sizes, unit = _extents(data[name], rows)
            short = int(np.argmin(sizes))
            # Months differ by three days.
            if sizes[short] < (1 - _PLAIN_PART) * sizes[1 - short] - 3 * (unit == "days"):
                return [
                    warning(
                        f"{labels[short]} looks incomplete: it covers {sizes[short]:,} {unit} in "
                        f"{quoted(name)}, and {labels[1 - short]} covers {sizes[1 - short]:,}.",
                        name,
                    )
                ]
    return []


def _extents(column: pd.Series, rows: list[Bools]) -> tuple[list[int], str]:
    with suppress(InputError):
        dates = read_dates(column)
        if dates:
            days = np.append(dates.settled(None).days, np.datetime64("NaT", "D"))
            seen = [days[np.unique(dates.codes[mask])] for mask in rows]
            seen = [part[~np.isnat(part)].astype(np.int64) for part in seen]
            return [int(np.ptp(part)) + 1 if len(part) else 0 for part in seen], "days"
    return [column[mask].nunique() for mask in rows], "values"


def few_rows(labels: list[str], rows: list[int]) -> list[Note]:
    """Warn if one period has under half as many rows as the other."""
    short = int(np.argmin(rows))
    if 2 * rows[short] >= rows[1 - short] or rows[1 - short] < 10:
        return []
    return [
        warning(
            f"{labels[short]} has far fewer rows than {labels[1 - short]}: {rows[short]:,} against "
            f"{rows[1 - short]:,}."
        )
    ]


def empty_side(labels: list[str], filled: list[int]) -> list[Note]:
    """Warn if one of two columns side by side has many more gaps, as Actual may beside Budget."""
    short = int(np.argmin(filled))
    if filled[short] > 0.8 * filled[1 - short]:
        return []
    return [
        warning(
            f"{labels[short]} looks incomplete: it is filled in for "
            f"{count(filled[short], 'row')}, and {labels[1 - short]} for {filled[1 - short]:,}."
        )
    ]
