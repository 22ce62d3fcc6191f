"""Dates in SPSS, Stata and SAS files, which are numbers with a display format.

Pyreadstat converts only a fixed list of formats, and would leave January 2024 as Stata's 768.
"""

import re
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from shapdash.tables.cells.durations import duration_text

Shown: TypeAlias = Literal["date", "moment", "time", "week", "month", "quarter", "half"]
_DAY = 86_400
_PER_YEAR = {"week": 52, "month": 12, "quarter": 4, "half": 2}
_PERIOD_TEXT = {
    "week": "{}-W{:02}",
    "month": "{}-{:02}",
    "quarter": "{}-Q{}",
    "half": "{}-H{}",
}
_FIRST_DAY, _LAST_DAY = np.datetime64("0001-01-01"), np.datetime64("9999-12-31")


class Coding(NamedTuple):
    """How the numbers of some display formats stand for dates."""

    formats: str
    """A pattern for the whole name of the format."""
    shown: Shown
    origin: str = "1960-01-01"
    seconds: float = 1
    """The length of one unit. Stata's periods are counted in themselves instead."""


_WIDTH = r"\d*\.?\d*"
SPSS = (
    Coding(f"([AEJS]?DATE|MOYR|QYR|WKYR){_WIDTH}", "date", "1582-10-14"),
    Coding(f"(DATETIME|YMDHMS){_WIDTH}", "moment", "1582-10-14"),
    Coding(f"[DM]?TIME{_WIDTH}", "time"),
)
STATA = (
    Coding(r"%-?t?d.*", "date", seconds=_DAY),
    Coding(r"%-?t[cC][Hh]{2}:MM(:SS)?", "time", seconds=0.001),
    Coding(r"%-?t[cC].*", "moment", seconds=0.001),
    Coding(r"%-?tw.*", "week"),
    Coding(r"%-?tm.*", "month"),
    Coding(r"%-?tq.*", "quarter"),
    Coding(r"%-?th.*", "half"),
)
SAS = (
    Coding(
        r"(DATE|(DDMMYY|MMDDYY|YYMMDD|MMYY|YYMM|YYQR?)[BCDNPS]?|MONYY|YYMON|JULIAN|YEAR"
        rf"|W(EEK|ORD)DAT[EX]|([BE]|IS)8601DA|NLDATE[A-Z]*|EURDF(DD|DE|MY|WDX|WKX)){_WIDTH}",
        "date",
        seconds=_DAY,
    ),
    Coding(
        rf"(DATETIME|DATEAMPM|MDYAMPM|DT(DATE|MONYY|YEAR)|([BE]|IS)8601D[NTZ]|NLDATM){_WIDTH}",
        "moment",
    ),
    Coding(rf"(TIME|TIMEAMPM|HHMM|MMSS|TOD|([BE]|IS)8601TM){_WIDTH}", "time"),
)


def coding_of(display_format: str | None, codings: tuple[Coding, ...]) -> Coding | None:
    """Look up how a format codes dates, if it is one for dates."""
    return next((c for c in codings if re.fullmatch(c.formats, display_format or "")), None)


def decode_dates(numbers: pd.Series, coding: Coding) -> pd.Series:
    """Turn the numbers into dates, times or periods. Raise `OverflowError` if one cannot be."""
    if np.isinf(numbers).any():
        raise OverflowError
    distinct = numbers.dropna().unique().tolist()
    if coding.shown in _PER_YEAR:
        return numbers.map({count: _period_text(count, coding.shown) for count in distinct})
    if coding.shown == "time":
        # Padded, as a time of day is.
        times = {n: duration_text(n * coding.seconds).zfill(len("00:00:00")) for n in distinct}
        return numbers.map(times)

    origin, seconds = np.datetime64(coding.origin, "us"), numbers * coding.seconds
    earliest, latest = ((day - origin) / np.timedelta64(1, "s") for day in (_FIRST_DAY, _LAST_DAY))
    if seconds.min() < earliest or seconds.max() >= latest + _DAY:
        raise OverflowError
    moments = origin + (seconds.to_numpy() * 1000).round().astype("timedelta64[ms]")
    if coding.shown == "moment":
        return pd.Series(moments)
    return pd.Series(np.datetime_as_string(moments, "D")).where(numbers.notna())


def _period_text(count: float, shown: Shown) -> str:
    years, period = divmod(int(count), _PER_YEAR[shown])
    return _PERIOD_TEXT[shown].format(1960 + years, period + 1)
