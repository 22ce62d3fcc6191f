"""Small pieces of the sentences in notes, errors and findings."""

import difflib
import math
import unicodedata
from collections.abc import Iterable

from shapdash.errors import InputError


def count(number: int, noun: str, plural: str | None = None) -> str:
    """Return "1 row" or "1,200 rows"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listing(items: Iterable[object], most: int = 6, joiner: str = "and") -> str:
    """Return "A, B and C", cut to "A, B and 7 more" past `most` items."""
    names = [str(item) for item in items]
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1:,} more"]
    if len(names) < 2:
        return "".join(names)
    return f"{', '.join(names[:-1])} {joiner} {names[-1]}"


def row_listing(rows: Iterable[int], most: int = 6) -> str:
    """Return "row 3" or "rows 3, 4 and 9"."""
    numbers = [f"{row:,}" for row in rows]
    return f"{verb(len(numbers), 'row', 'rows')} {listing(numbers, most)}"


def verb(subjects: int, singular: str, plural: str) -> str:
    """Choose the form that agrees with so many subjects."""
    return singular if subjects == 1 else plural


def quoted(text: object, longest: int = 60) -> str:
    """Put text on one line and in quotation marks, cut short if it is long."""
    line = " ".join(str(text).split())
    return f"“{line if len(line) <= longest else line[: longest - 1] + '…'}”"


def shortened(text: str, most: int) -> str:
    """Both ends are kept, since long names often start alike."""
    return (
        text
        if len(text) <= most
        else f"{text[: most // 2].rstrip()}…{text[1 - most // 2 :].lstrip()}"
    )


def quoted_listing(items: Iterable[object], most: int = 6) -> str:
    """List the items, each in quotation marks."""
    return listing(map(quoted, items), most)


def number(value: float, digits: int = 4) -> str:
    """Format for reading: thousands separators, about `digits` figures, no trailing zeros."""
    if value != 0 and not 1e-6 <= abs(value) < 1e15:
        return f"{value:.{digits}g}"
    places = max(0, digits - 1 - math.floor(math.log10(abs(value) or 1)))
    text = f"{value + 0.0:,.{places}f}"
    return text.rstrip("0").rstrip(".") if places else text


def percent(share: float) -> str:
    """Format a share of one, never rounding something to nothing or to everything."""
    if 0 < share < 0.0005:
        return f"{share:.3%}" if share >= 0.000005 else "<0.001%"
    if 0.9995 <= share < 1 - 1e-12:
        return ">99.9%"
    return f"{share + 0.0:.1%}"


def name_key(name: object) -> str:
    """The form in which two spellings of a name are compared: no case, single spaces."""
    return " ".join(unicodedata.normalize("NFKC", str(name)).split()).casefold()


def find_name(wanted: object, names: Iterable[str], noun: str) -> str:
    """The one of `names` that matches regardless of case and spacing."""
    by_key = {name_key(name): name for name in names}
    if name_key(wanted) not in by_key:
        raise InputError(
            f"There is no {noun} {quoted(wanted)}. {suggestion(wanted, by_key.values())}"
        )
    return by_key[name_key(wanted)]


def close_match(wanted: object, choices: Iterable[object]) -> object | None:
    """Find the choice that `wanted` may be a misspelling of."""
    by_key = {name_key(choice): choice for choice in choices}
    close = difflib.get_close_matches(name_key(wanted), by_key, n=1)
    return by_key[close[0]] if close else None


def suggestion(wanted: object, choices: Iterable[object]) -> str:
    """Write a sentence that points from a mistyped name to the real ones."""
    distinct = {name_key(choice): choice for choice in choices}.values()
    close = close_match(wanted, distinct)
    if close is not None:
        return f"Did you mean {quoted(close)}?"
    return f"Choose from {quoted_listing(distinct, 12)}."
