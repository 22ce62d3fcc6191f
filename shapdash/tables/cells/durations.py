"""Lengths of time, written as a spreadsheet shows them."""

import re
from typing import Literal, TypeAlias

Clock: TypeAlias = Literal["h:m:s", "h:m", "m:s"]
"""The units that are shown. The first has no upper limit, as in 29:06."""
_DURATION = re.compile(r"(-?)(?:PT)?(\d{1,12})[:H](\d\d?)[:M](\d\d?(?:\.\d+)?)S?")


def seconds_in(text: str) -> float | None:
    """Read a duration such as 29:06:00, or PT29H06M00S as OpenDocument has it."""
    found = _DURATION.fullmatch(text)
    if not found:
        return None
    sign, hours, minutes, seconds = found.groups()
    length = round(3_600 * int(hours) + 60 * int(minutes) + float(seconds), 3)
    return -length if sign else length


def duration_text(seconds: float, clock: Clock = "h:m:s") -> str:
    """Write a duration. Seconds that the clock would hide are written too.

    >>> duration_text(104_760, "h:m"), duration_text(1_746, "m:s"), duration_text(-90.5)
    ('29:06', '29:06', '-0:01:30.5')
    """
    sign = "-" if seconds < 0 else ""
    minutes, rest = divmod(round(abs(seconds), 3), 60)
    second_text = f"{rest:06.3f}".rstrip("0").removesuffix(".")
    if clock == "m:s":
        return f"{sign}{minutes:.0f}:{second_text}"
    hours, minutes = divmod(minutes, 60)
    if clock == "h:m" and not rest:
        return f"{sign}{hours:.0f}:{minutes:02.0f}"
    return f"{sign}{hours:.0f}:{minutes:02.0f}:{second_text}"
