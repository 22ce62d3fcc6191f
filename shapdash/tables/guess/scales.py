"""Survey answers that look partly like numbers: labelled scale points, and lists of options."""

import re
from collections import Counter

import numpy as np
import pyarrow as pa

from shapdash.arrays import Bools, Floats
from shapdash.tables.suffixes import different_units
from shapdash.tables.text import has_character, matches

NON_ANSWER = (
    r"(?i:^(unknown|don.?t know|dk|refused|not sure|no answer|missing|pending|tbd|\?+"
    r"|not applicable|prefer not to (say|answer))$)"
)
_LABELLED_NUMBER = r"^\d{1,2}(?: ?[-–=:(] ?| )\pL|^\pL.*(?: \(\d{1,2}\)| [-–=] \d{1,2})$"
_NUMBER_FIRST = re.compile(
    r"(?P<number>\d{1,2})(?: ?[-–=:(] ?| )(?P<label>[^\W\d].*?)\)?", re.DOTALL
)
_NUMBER_LAST = re.compile(
    r"(?P<label>[^\W\d].*?)(?: ?[-–=:] ?| \(?|\n)(?P<number>\d{1,2})\)?", re.DOTALL
)
_MOST_POINTS = 50
_OPTIONS = r"^[1-9]\d?(?:[,;|] ?[1-9]\d?)*$"


def is_labelled_number(text: pa.Array) -> Bools:
    """Where a cell is like "5 - Very good" or "Very good (5)"."""
    # The class of all letters is slow to compile, and most tables need only the rough test.
    roughly = matches(text, _LABELLED_NUMBER.replace(r"\pL", r"\D"))
    return matches(text, _LABELLED_NUMBER) if roughly.any() else roughly


def scale_points(words: list[str], numbers: Floats) -> dict[str, tuple[int, str]]:
    """The number and label of each word such as "10 Extremely likely" or "Superb - 10".

    `numbers` are the column's bare numbers. Beside measurements, "approx 5" is no scale point.
    """
    if len(words) > _MOST_POINTS or (numbers != np.round(numbers)).any():
        return {}
    found = {w: _NUMBER_FIRST.fullmatch(w) or _NUMBER_LAST.fullmatch(w) for w in words}
    points = {word: (int(m["number"]), m["label"]) for word, m in found.items() if m}
    if len(different_units(word.split()[-1] for word in words)) > 1:
        return {}  # 2 kg and 2 g are not one point
    low, high = numbers.min(initial=np.inf), numbers.max(initial=-np.inf)
    if low >= 0 and high <= 10 and all(number <= 11 for number, _ in points.values()):
        return points
    return {word: point for word, point in points.items() if re.search(r"[-–=:(]", word)}


def lists_options(text: pa.Array) -> bool:
    """Whether cells such as 1,3 are the options that someone ticked, and not decimals."""
    sample = text[:2_000].drop_null()
    if not any(has_character(sample, mark) for mark in ",;|"):
        return False
    fits = matches(sample, _OPTIONS)
    cells = [re.split(r"[,;|] ?", cell) for cell in sample.filter(fits).to_pylist()]
    several = [list(map(int, cell)) for cell in cells if len(cell) > 1]
    if not several or matches(sample.filter(~fits), r"\d,\d").any() or fits.mean() < 0.8:
        return False
    if any(len(set(options)) < len(options) for options in several):
        return False
    if matches(sample.filter(fits), r",.*,|[;| ]").any():
        return True  # no number is written so
    # A decimal's second half can be anything, or is always 5. An option also turns up first.
    firsts = Counter(int(cell[0]) for cell in cells)
    seconds = {options[1] for options in several}
    known = len(seconds - firsts.keys()) <= (len(firsts) > 1 and len(several) >= 20)
    ascending = all(options[0] < options[1] for options in several)
    return known and not seconds <= {5, 25, 75} and len(several) >= (5 if ascending else 40)
