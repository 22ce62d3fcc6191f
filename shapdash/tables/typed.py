"""Numbers that are typed into a box or a grid. They follow the same rules as those in files."""

import math
import re
from collections.abc import Mapping

import pyarrow as pa

from shapdash.errors import InputError
from shapdash.tables.cells.grid import Cells
from shapdash.tables.guess.marks import count_votes, likelier
from shapdash.tables.numerals import OTHER_MARK
from shapdash.tables.text import TEXT, tidy
from shapdash.voting.quota import plain_digits
from shapdash.words import quoted

_LARGEST = 1e100
"""A saved setup can hold no larger number."""
_DOUBTFUL = re.compile(r"(\d)[.,](\d{3})")


class TypedColumn:
    """A grid's column, in which a cell keeps the value that it was first read as.

    A new cell such as 1,500 follows the decimal mark that the others show, or else a point.
    """

    def __init__(self) -> None:
        self._known: dict[str, float] = {}

    def read(self, typed: Mapping[int, str | None]) -> tuple[dict[int, float], list[str]]:
        """Give the cells' values, NaN where empty or unreadable, and notes."""
        texts = [text or "" for text in typed.values()]
        cells = Cells(tidy(pa.array(list(typed.values()), TEXT)))
        votes = count_votes(cells)
        mark = likelier(votes)
        likely = cells.numbers(mark + OTHER_MARK[mark]).tolist()
        unlikely = cells.numbers(OTHER_MARK[mark] + mark).tolist()
        values, notes = {}, []
        for text, first, second in zip(texts, likely, unlikely, strict=True):
            usable = first if abs(first) < _LARGEST else math.nan
            value = values[text] = self._known.get(text, usable)
            is_plain = value == first and mark == "." and ("." not in text or votes["."])
            if math.isfinite(value) and first != second and not is_plain:
                other = second if value == first else first
                notes.append(
                    f"{quoted(text)} is read as {as_typed(value, grouped=False)}. If it means "
                    f"{as_typed(other, grouped=False)}, type that."
                )
        self._known = values
        return {row: values[text] for row, text in zip(typed, texts, strict=True)}, notes[-1:]


def read_typed(typed: Mapping[int, str | None]) -> tuple[dict[int, float], list[str]]:
    """Read cells that were all typed at once."""
    return TypedColumn().read(typed)


def beyond_doubt(text: str, value: float) -> str:
    """Rewrite a cell such as €1,300 so that it reads as `value`, whatever stands beside it."""
    whole = _DOUBTFUL.sub(r"\1\2", text)
    if read_figure(whole) == value:
        return whole
    # Any other number of decimals than three will do.
    return _DOUBTFUL.sub(lambda m: m[0][:-1] if m[0].endswith("0") else f"{m[0]}0", text)


def read_number(text: str) -> tuple[float, list[str]]:
    """Read one typed number, with a note if it could be read another way."""
    values, notes = read_typed({0: text})
    if math.isnan(values[0]):
        raise not_a_number(text)
    return values[0], notes


def read_figure(text: str) -> float:
    """Read a number that follows a flag."""
    return read_number(text)[0]


def read_amount(text: str) -> float:
    """Read money or seats after a flag. No box shows the reading there, so 10.000 is refused."""
    plain_digits(re.sub(r"^[^\d.,]+|[^\d.,]+$", "", text))  # without a currency sign
    return read_figure(text)


def read_share(text: str) -> float:
    """Read 0.2 or 20% after a flag."""
    return read_figure(text) / (100 if "%" in text else 1)


def not_a_number(text: str, where: str = "") -> InputError:
    """Make the error for text that was typed in place of a number."""
    return InputError(
        f"{quoted(text)}{where} is not a number. Write it like 1500, 1,500.50 or 1.500,50."
    )


def as_typed(value: float | None, *, grouped: bool = True) -> str:
    """Text that `read_typed` reads back as this value."""
    if value is None or math.isnan(value):
        return ""
    return format(int(value) if value == int(value) and abs(value) < 1e19 else value, "," * grouped)
