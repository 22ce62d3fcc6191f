"""What an Excel number format says about the meaning of a cell's number."""

import re
from collections.abc import Iterable, Mapping

import pyarrow as pa

from shapdash.tables.signs import currency_in
from shapdash.tables.text import TEXT

_BUILT_IN = {9: "0%", 10: "0.00%", 45: "mm:ss", 47: "mm:ss.0"}
"""Those that matter here. The built-in currencies are spelled out by the file that uses them."""
_TOKEN = re.compile(
    r'"(?P<quoted>[^"]*)"|\\(?P<escaped>.)|[_*].|\[\$(?P<symbol>[^\]-]*)[^\]]*\]'
    r"|(?P<elapsed>\[(?:h+|m+|s+)\])|\[[^\]]*\]|(?P<plain>.)",
    re.IGNORECASE | re.DOTALL,
)
_DURATIONS = {
    r"\[h+\]\W*m+\W*": "h:m",
    r"(\[m+\]|m+)\W*s+[\W0]*": "m:s",
    r"\[h+\]\W*": "h",
    r"\[m+\]\W*": "m",
    r"\[s+\][\W0]*": "s",
}


def units_by_style(format_ids: Iterable[int], codes: Mapping[int, str]) -> dict[int, str]:
    """Give the unit of each cell style that has one, from its format and the file's own codes."""
    units = {number: unit_of(code) for number, code in {**_BUILT_IN, **codes}.items()}
    return {style: units[number] for style, number in enumerate(format_ids) if units.get(number)}


def unit_of(code: str) -> str:
    """Find a format's unit: "%", a currency, the parts of a duration, or "" for none.

    A duration in hours, minutes and seconds needs none, as that is how any is written.

    >>> [unit_of(code) for code in ["0.0%", '0"%"', "#,##0 [$€-407]", "[mm]:ss", "d/m/yy"]]
    ['%', '', '€', 'm:s', '']
    """
    pattern, shown = "", ""
    for token in _TOKEN.finditer(code):
        if token["plain"] == ";":  # the other sections are for negatives, zero and text
            break
        pattern += token["plain"] or token["elapsed"] or ""
        shown += token["plain"] or token["quoted"] or token["escaped"] or token["symbol"] or ""
    if "%" in pattern:
        return "%"
    for duration, unit in _DURATIONS.items():
        if re.fullmatch(duration, pattern.strip(), re.IGNORECASE):
            return unit
    words = [word.strip() for word in re.split(r"[-+()#?0,]|(?<=[#0])\.", shown)]
    return currency_in(pa.array(words, TEXT), whole=True)
