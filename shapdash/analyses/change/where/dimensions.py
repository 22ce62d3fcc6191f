"""The columns in which to look for segments."""

import re

import numpy as np
import pandas as pd

from shapdash import lexicon
from shapdash.analyses.change.records import Records, columns_of
from shapdash.analyses.change.setup import ChangeSetup
from shapdash.analyses.change.table import ChangeTable
from shapdash.analyses.change.where.people import names_people
from shapdash.columns import is_numeric
from shapdash.errors import InputError
from shapdash.notes import Note
from shapdash.words import quoted, quoted_listing, verb

_MOST_DIMENSIONS = 12
_MOST_VERDICTS = 5
_GLANCE = 2_000
_NEARLY = 0.85
_TIME = ("year", "quarter", "month", "week", "day", "date", "period")
_GROUPS = ("product", "segment", "place", "class")
_FIGURES = ("sales", "price", "amount", "profit", "cost", "units", "rate", "headcount", "counted")
_PART_OF_YEAR = re.compile(r"(fy ?)?(\d{2,4}\W?)?([qhw]|kw|wk ?)\d\d?(\W?\d{2,4})?|fy ?\d{2,4}")


def possible_dimensions(setup: ChangeSetup, table: ChangeTable, records: Records) -> list[str]:
    """List the columns that are neither the period nor one of the figure's own."""
    taken = {*setup.columns, *columns_of(records, setup)}
    taken -= {*(setup.by or ()), *(setup.product or ())}
    return [name for name in table.frame if name not in taken]


def dimensions_of(
    setup: ChangeSetup, table: ChangeTable, records: Records
) -> tuple[list[str], list[Note]]:
    """Give the columns that the user named, or else the table's categories and the items."""
    possible = possible_dimensions(setup, table, records)
    if setup.dimensions is None:
        return _likely(possible, setup, table), []
    unusable = [name for name in setup.dimensions if name not in possible]
    if unusable and setup.is_stated:
        raise InputError(
            f"{quoted(unusable[0])} holds the periods or the figure, so it cannot be a dimension."
        )
    gone = [name for name in unusable if name not in table.frame]
    sentence = f"{quoted_listing(gone)} {verb(len(gone), 'is', 'are')} not there to be searched."
    notes = [Note(sentence, "left out")] if gone else []
    return [name for name in setup.dimensions if name in possible], notes


def _likely(possible: list[str], setup: ChangeSetup, table: ChangeTable) -> list[str]:
    glance = table.frame.iloc[:_GLANCE]
    items = [name for name in setup.by or () if name in possible]
    others = [name for name in possible if name not in items and _groups_rows(name, table)]
    others.sort(key=lambda name: not lexicon.has_word(name, *_GROUPS))
    usable = [
        name
        for name in (*items, *others)
        if not any(test(name, glance[name]) for test in (names_people, _tells_time, _is_outcome))
    ]
    names = [name for name in usable if not lexicon.has_word(name, "code")]
    repeats = [
        code
        for code in usable
        if code not in (*items, *names) and any(_is_code_of(glance[code], glance[n]) for n in names)
    ]
    kept = [name for name in usable if name not in repeats][:_MOST_DIMENSIONS]
    return [name for name in possible if name in kept]


def _is_code_of(codes: pd.Series, names: pd.Series) -> bool:
    """Tell whether two columns tell nearly the same things apart. Names are often misspelt."""
    sizes = codes.nunique(), names.nunique()
    if min(sizes) < _NEARLY * max(sizes):
        return False
    pairs = pd.DataFrame({"code": codes, "name": names}).dropna().drop_duplicates()
    return bool(min(sizes) >= _NEARLY * len(pairs))


def _groups_rows(name: str, table: ChangeTable) -> bool:
    """Tell whether a column is a category, or is named like one, as "Store" and "City" are."""
    kind = table.kinds[name]
    if kind in ("date", "empty", "row number") or name in table.tool_records:
        return False
    if lexicon.has_word(name, "address"):
        return False
    if kind == "category":
        return not table.separator(name)
    if not lexicon.has_word(name, *_GROUPS):
        return False
    glance = table.frame[name].iloc[:_GLANCE].dropna()
    if not is_numeric(glance):
        return True
    is_code = lexicon.is_word(name, "product", "segment", "place") or lexicon.has_word(name, "code")
    is_code = is_code and not lexicon.has_word(name, *_FIGURES)
    return is_code and bool((glance % 1 == 0).all()) and 2 * glance.nunique() <= len(glance)


def _tells_time(name: str, glance: pd.Series) -> bool:
    """Tell whether a column restates the date, as the names of months and quarters do."""
    if lexicon.has_word(name, *_TIME) and not lexicon.has_word(name, *_GROUPS):
        return True
    words = [lexicon.in_words(str(value)) for value in glance.dropna().unique()[:20]]
    months = lexicon.plain_words("month_names")
    starts = {month[:3] for month in months}
    are_times = [w in months or w in starts or bool(_PART_OF_YEAR.fullmatch(w)) for w in words]
    return bool(words) and bool(np.all(are_times))


def _is_outcome(name: str, glance: pd.Series) -> bool:
    """Tell whether a column sorts the rows by how they turned out, which is no place to look."""
    if lexicon.has_word(name, "discount", "variance"):
        return True
    values = glance.dropna().unique()
    return len(values) <= _MOST_VERDICTS and any(lexicon.is_word(str(v), "verdict") for v in values)


def order_column(table: ChangeTable) -> str | None:
    """Find the column that says which order a line belongs to."""
    for name in table.frame:
        is_of_lines = "line" in lexicon.in_words(name) or "item" in lexicon.in_words(name)
        is_number = lexicon.has_word(name, "order") and lexicon.has_word(name, "code")
        if (is_number or lexicon.is_word(name, "order")) and not is_of_lines:
            return name
    return None
