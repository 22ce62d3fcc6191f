"""Telling a rating from other whole numbers, and its points from the codes that stand beside it."""

import re
from collections.abc import Hashable

import numpy as np
import pandas as pd

from shapdash import lexicon
from shapdash.arrays import Floats
from shapdash.columns import is_numeric

_MOST_CODES = 18
_GLANCE = 500
_LONGEST_NAME = 5
_HOW_MANY = re.compile(
    r"how (many|old)|number of|wie ?(viele|alt)|anzahl|combien|cu[aá]nt[oa]s|hoeveel|aantal"
    r"|weekday|wochentag|weekdag",
    re.IGNORECASE,
)
_FAR_CODE = re.compile(r"-?(66|77|88|9[5-9]|666|777|888|99[5-9]|999[5-9]|9999[5-9])")


def codes_of(column: pd.Series) -> Floats:
    """List the sorted values of a column of a few whole numbers; none for any other column."""
    if not is_numeric(column) or column.dtype.kind == "b":
        return np.empty(0)
    for part in (column.array[:_GLANCE], column.array):  # most measurements fail at a glance
        values = pd.unique(part.to_numpy(dtype=float, na_value=np.nan))
        values = np.sort(values[np.isfinite(values)])
        if len(values) > _MOST_CODES or (values != np.round(values)).any():
            return np.empty(0)
    return np.asarray(values)


def is_rating(codes: Floats) -> bool:
    """Tell whether the codes are most of the steps of a scale that lies within -5 to 11."""
    if len(codes) < 2 or codes[0] < -5 or codes[-1] > 11:
        return False
    return bool(2 * len(codes) > codes[-1] - codes[0] + 1)


def could_be_rated(title: Hashable) -> bool:
    """Tell whether a column's name and question leave open that it is a rating."""
    is_period = lexicon.has_word(title, "month", "week", "day", "quarter", "season")
    is_quantity = lexicon.has_word(title, "counted", "units")
    is_long_question = len(str(title).split()) > _LONGEST_NAME  # "… in the last 30 days"
    is_how_many = _HOW_MANY.search(str(title)) is not None
    return not is_how_many and (is_long_question or not (is_period or is_quantity))


def is_far_code(code: float) -> bool:
    """Tell whether a number is one that nobody takes for a point of a scale, such as 99."""
    return _FAR_CODE.fullmatch(f"{code:.0f}") is not None


def stray_codes(codes: Floats, title: Hashable) -> list[int]:
    """Find the codes beside a rating that are customary for "no answer", such as 99 or -1.

    `title` is the column's name and question: an age or a count can really be 99.
    """
    if lexicon.has_word(title, "counted"):
        return []
    points = np.array([code for code in codes if not is_far_code(code)])
    if len(points) < 2:
        return []
    # A scale around zero, such as -2 to 2, reaches about as far on each side.
    depth = 0
    while -depth - 1 in points:
        depth += 1
    is_centred = depth > 0 and points[-1] <= 2 * depth + (0 in points)
    points = points[points >= (-depth if is_centred else 0)]
    # So are 8 and 9 after a gap, where the scale stops at 4, 5 or 7.
    low = points[points < 8]
    is_short = len(low) > 2 and low[0] >= 1 and low[-1] in (4, 5, 7) and points[-1] <= 9
    # Both together are proof enough for a scale of three, and beside a 0 for "not asked".
    is_whole = low[low != 0].tolist() in ([1, 2, 3], [1, 2, 3, 4], [1, 2, 3, 4, 5])
    has_both = is_whole and points[len(low) :].tolist() == [8, 9]
    if has_both or (is_short and (low[-1] < 7 or 8 not in points)):
        points = low
    return [int(code) for code in codes if code not in points] if is_rating(points) else []
