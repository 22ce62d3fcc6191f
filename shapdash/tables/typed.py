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


def read_typed(typed: Mapping[int, str | None]) -> tuple[dict[int, float], list[str]]:
    """The values of a column's typed cells, NaN where empty or unreadable, and notes.

    A cell such as 1,500 follows the decimal mark that the others show, or else a point.
    """
    cells = Cells(tidy(pa.array(list(typed.values()), TEXT)))
    votes = count_votes(cells)
    mark = likelier(votes)
    values = cells.numbers(mark + OTHER_MARK[mark]).tolist()
    others = cells.numbers(OTHER_MARK[mark] + mark).tolist()

    def is_doubtful(text: str) -> bool:
        """Typing 2,5 below it turns 12,500 into 12.5, which must not pass unseen."""
        return mark == "," or ("." in text and not votes["."])

    notes = [
        f"{quoted(text)} is read as {as_typed(value, grouped=False)}. If it means "
        f"{as_typed(other, grouped=False)}, type that."
        for text, value, other in zip(typed.values(), values, others, strict=True)
        if math.isfinite(value) and value != other and is_doubtful(text or "")
    ]
    finite = (value if math.isfinite(value) else math.nan for value in values)
    return dict(zip(typed, finite, strict=True)), notes[:1]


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
