"""The periods that headers name, where each period has columns of its own."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations

from shapdash import lexicon
from shapdash.change import side_by_side
from shapdash.change.periods import in_time
from shapdash.dates import is_date, month_number
from shapdash.words import name_key

_NUMBERED_PERIOD = re.compile(
    r"(fy ?)?(19|20)\d\d|fy ?\d\d|[qh][1-4]( \d+)?|(19|20)\d\d[- ]?(w\d\d?|[hs][12])", re.IGNORECASE
)
_MOST_PAIRED = 60
"""More headers are too many to compare each with every other."""


def names_period(label: str) -> bool:
    """Tell whether a label is one such as Budget, Last year, FY24, Q1 or 2024-W34."""
    is_word = lexicon.is_word(label, "planned", "actual", "earlier", "later")
    return is_word or bool(_NUMBERED_PERIOD.fullmatch(label))


@lru_cache(maxsize=4096)
def is_period_or_date(label: str) -> bool:
    """Tell whether a label names a period, a month or a day."""
    return names_period(label) or bool(month_number(label)) or is_date(label)


def latest_pairs(headers: Sequence[str]) -> dict[str, tuple[str, str]]:
    """Find each measure's two columns, for the last two periods that the headers name."""
    labels = _periods_within(headers) if len(headers) > _MOST_PAIRED else []
    labels = labels or _periods_between(headers[:_MOST_PAIRED])
    if not labels:
        return {}
    *_, before, after = in_time(list({name_key(label): label for label in labels}.values()))
    found = side_by_side.measures(headers, before, after)
    if before in headers and after in headers:  # by their words, 1/2/21 and 2/1/21 are the same
        found[""] = before, after
    return {stem: (str(pair[0]), str(pair[1])) for stem, pair in found.items()}


def _periods_between(headers: Sequence[str]) -> list[str]:
    """List the periods by which any two headers differ."""
    labels = []
    for first, second in combinations(headers, 2):
        _, *own = side_by_side.shared_and_own(first, second)
        if all(map(is_period_or_date, own)):
            labels += own
    return labels


def _periods_within(headers: Sequence[str]) -> list[str]:
    """Take each header apart, and list the periods of the measures that have several."""
    by_measure: dict[str, dict[str, str]] = {}
    for header in headers:
        measure, period = _measure_and_period(header)
        if period:
            by_measure.setdefault(name_key(measure), {})[name_key(period)] = period
    repeated = [periods for periods in by_measure.values() if len(periods) > 1]
    return [period for periods in repeated for period in periods.values()]


def _measure_and_period(header: str) -> tuple[str, str]:
    if is_period_or_date(header):
        return "", header
    words = side_by_side.words_of(header)
    for size in (3, 2, 1):
        for period, measure in ((words[-size:], words[:-size]), (words[:size], words[size:])):
            # "Current sales" would pass for a period as a whole.
            is_plain = size == 1 or any(word.isdigit() for word in period)
            if measure and is_plain and is_period_or_date(" ".join(period)):
                return " ".join(measure), " ".join(period)
    return header, ""
