"""What a column of a DataFrame holds, and whether it makes sense as a predictor."""

import re
from collections.abc import Collection, Hashable, Iterable, Mapping
from typing import Any, Literal, NamedTuple, get_args

import numpy as np
import pandas as pd
from pandas.api import types

from shapdash import lexicon, limits
from shapdash.errors import InputError
from shapdash.notes import Note
from shapdash.words import name_key, quoted, quoted_listing, suggestion

Kind = Literal["number", "category", "row number", "ID", "date", "free text", "empty"]
KINDS: tuple[Kind, ...] = get_args(Kind)

_LEFT_OUT_BECAUSE: dict[Kind, str] = {
    "row number": "it numbers the rows",
    "ID": "it identifies the rows",
    "date": "it holds dates or times",
    "free text": "it is free text, or has too many different values to be a category",
    "empty": "it is empty",
}
YES_WORDS = lexicon.plain_words("yes")
NO_WORDS = lexicon.plain_words("no")


def _month_pattern() -> str:
    """Match a month's name, or its first three or four letters."""
    names = lexicon.entries()["month_names"]
    whole = {name for language in lexicon.LANGUAGES for name in names[language].split("|")}
    whole |= set(map(lexicon.without_accents, whole))
    spellings = {name[:letters] for name in whole for letters in (3, 4, None)}
    return rf"(?:{'|'.join(sorted(spellings))})\.?"


_MONTH = _month_pattern()
_DAY = r"\d{1,2}(?:st|nd|rd|th|\.)?"
_TIME = r"\d{1,2}:\d{2}(?::\d{2}(?:[.,]\d+)?)?\s?(?:[ap]m)?\s?(?:z|utc|[+-]\d{2}:?\d{2})?"
_PERIOD_NAME = re.compile(
    lexicon.pattern("day", "week", "month", "period")
    + r"( (start|end|beginning|ending|commencing)\w*)?"
)
_DATE = re.compile(
    rf"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
    rf"(?:\d{{4}}[-/.]\d{{1,2}}[-/.]\d{{1,2}}|\d{{1,2}}[-/.]\d{{1,2}}[-/.](?:\d{{4}}|\d{{2}})"
    rf"|(?:19|20)\d\d[-/](?:0[1-9]|1[0-2])|\d{{1,2}}/(?:19|20)\d\d"
    rf"|{_DAY}[- /]{_MONTH}(?:[- /,]+\d{{2,4}})?|{_MONTH}[- ](?:{_DAY},? )?\d{{2,4}})"
    rf"(?:[t ,]+{_TIME})?|{_TIME}",
    re.IGNORECASE,
)
_ID_WORDS = frozenset({"uuid", "guid", "key", "#"})
_ID_NAMES = frozenset({"respondent", "case", "record", "row", "caseid", "respid", "userid"})
_CODE_WORDS = frozenset({"code", "cod", "cd"})
_NO_NAME = re.compile(r"Column 1|Unnamed: 0|\.\.\.1|")
"""What this reader, pandas and R call a first column with a blank header."""
_FEW_VALUES = 20
_UNBROKEN = 0.9
_MOST_THINNED = 3
_SAMPLE_ROWS = 2_000


class Column(NamedTuple):
    """A column's description. The reader makes it once, and everything after it uses that."""

    kind: Kind
    label: str = ""
    """The question or unit, where the file gives one besides the name."""
    value_labels: Mapping[Any, str] = {}


class Record(dict[Hashable, Any]):
    """Facts by column, in a frame's `attrs`. Never changed, so pandas need not copy it."""

    def __deepcopy__(self, _: object) -> "Record":
        return self


def attach_descriptions(frame: pd.DataFrame, columns: Mapping[str, Column]) -> None:
    """Record the descriptions in the frame, with enough to tell when a column has changed."""
    first = Record((name, _first_values(frame[name])) for name in columns)
    frame.attrs.update(columns=Record(columns.items()), first_values=first)


def only_columns(frame: pd.DataFrame, names: Collection[Hashable]) -> pd.DataFrame:
    """Keep the named columns, and of what `attrs` records about columns only theirs."""
    narrowed = frame.loc[:, [name in names for name in frame.columns]]
    for key, facts in frame.attrs.items():
        if isinstance(facts, Record):
            narrowed.attrs[key] = Record((n, fact) for n, fact in facts.items() if n in names)
    return narrowed


def describe(column: pd.Series) -> Column:
    """The reader's description, unless the column has none or has been changed since."""
    recorded, first = column.attrs.get("columns"), column.attrs.get("first_values", {})
    if isinstance(recorded, Record) and first.get(column.name) == _first_values(column):
        description: Column = recorded[column.name]
        return description
    return Column(column_kind(column))


def label_of(frame: pd.DataFrame, name: Hashable) -> str:
    """Look up the question or unit that the reader found, without looking at the values."""
    recorded = frame.attrs.get("columns")
    return recorded[name].label if isinstance(recorded, Record) and name in recorded else ""


def _first_values(column: pd.Series) -> str:
    return f"{column.dtype}{column.array[:20].tolist()}"


def multi_selects(frame: pd.DataFrame) -> dict[Hashable, str]:
    """The columns that `score_answers` found to list options, each with its separator."""
    marked = frame.attrs.get("multi_select", {})
    return {n: mark for n, mark in marked.items() if n in frame and not is_numeric(frame[n])}


def options_in(cell: object, separator: str) -> list[str]:
    """A separator within brackets is part of an option, as in "Shops (big, small)"."""
    parts = re.split(rf"{re.escape(separator)}(?![^()]*\))", str(cell))
    return [part.strip() for part in parts if part.strip()]


def is_numeric(column: pd.Series) -> bool:
    """Whether the values are real numbers, whatever the dtype that holds them."""
    if column.dtype == object:
        return types.infer_dtype(column) in {
            "integer",
            "floating",
            "mixed-integer-float",
            "decimal",
        }
    return bool(types.is_numeric_dtype(column) and not types.is_complex_dtype(column))


def column_kind(column: pd.Series, most_levels: int | None = None) -> Kind:
    """Guess a column's kind from its name and values. `most_levels` may spare a count of them."""
    sample = column.iloc[:_SAMPLE_ROWS].dropna()
    if len(sample) < min(len(column), _SAMPLE_ROWS) // 2:
        sample = column.dropna().iloc[:_SAMPLE_ROWS]
    if sample.empty:
        return "empty"
    if column.dtype.kind in "mM" or isinstance(column.dtype, pd.PeriodDtype):
        return "date"
    if is_numeric(column):
        return _numeric_kind(column, sample.to_numpy(dtype=float))
    text = sample.astype(str)
    if np.mean([bool(_DATE.fullmatch(cell.strip())) for cell in text.iloc[:200].tolist()]) >= 0.8:
        return "date"
    distinct = text.nunique()
    if distinct == len(text) > 2:
        return "free text" if text.str.count(" ").mean() >= 2 else "ID"
    is_varied = distinct > min(max(10, len(text) / 2), limits.CATEGORIES)
    has_few = most_levels is not None and most_levels <= limits.CATEGORIES
    if is_varied or (not has_few and column.nunique() > limits.CATEGORIES):
        return "ID" if _is_id_name(column.name) else "free text"
    return "category"


def _numeric_kind(column: pd.Series, sample: np.ndarray) -> Kind:
    if len(sample) < 3 or not np.isfinite(sample).all() or (sample != np.round(sample)).any():
        return "number"
    words = _name_words(column.name)
    # Dates as 20240131, or as a spreadsheet's day numbers.
    dated = ((sample > 1900_00_00) & (sample < 2100_00_00)) | (
        (sample > 20_000) & (sample < 60_000)
    )
    if is_date_name(column.name) and dated.all():
        return "date"
    if _counts_rows(column, sample):
        return "row number"
    # Codes have one width, which tells "dist_cod" from a measurement of COD.
    is_one_width = sample.min() >= 1000 and len(f"{sample.min():.0f}") == len(f"{sample.max():.0f}")
    is_code = len(words) > 1 and words[-1] in _CODE_WORDS and is_one_width
    if is_code and len(np.unique(sample)) > _FEW_VALUES:
        return "ID"
    if _is_id_name(column.name):
        distinct = len(np.unique(sample))
        if distinct == len(sample) or (words[-1:] == ["id"] and distinct > _FEW_VALUES):
            return "ID"
    return "number"


def _counts_rows(column: pd.Series, numbers: np.ndarray) -> bool:
    """Tell whether whole numbers count the rows, of which some may have been deleted since."""
    steps = np.diff(numbers)
    is_counting = steps.min() == 1 and np.mean(steps == 1) >= _UNBROKEN
    if is_counting and numbers[0] in (0, 1) and len(numbers) >= 5:
        return True
    if len(numbers) <= _FEW_VALUES or not _NO_NAME.fullmatch(str(column.name)):
        return False
    # A saved index may have been filtered or sorted. A measurement this dense would repeat.
    is_dense = numbers.min() >= 0 and numbers.max() <= _MOST_THINNED * len(column)
    return bool(is_dense and len(np.unique(numbers)) == len(numbers))


def is_date_name(name: Hashable) -> bool:
    """Tell whether a header names dates, as "Sales to date" and "Day rate" do not."""
    words = re.findall(r"[^\W\d]+", lexicon.in_words(str(name)))
    if _PERIOD_NAME.fullmatch(" ".join(words)):
        return True
    return lexicon.has_word(name, "date") and "to" not in words


def _name_words(name: Hashable) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|#", str(name))]


def _is_id_name(name: Hashable) -> bool:
    words = _name_words(name)
    if not words:
        return False
    # "Price index" and "Number of staff" are measurements; "Index" and "Order number" are not.
    if words[-1] == "index":
        return len(words) == 1
    return (
        words[-1] in _ID_WORDS
        or lexicon.is_word(words[-1], "code")
        or words[0] in ("id", "unnamed")
        or (len(words) == 1 and words[0] in _ID_NAMES)
    )


def unsuitable_predictors(kinds: Mapping[Any, Kind]) -> dict[Hashable, Note]:
    """The columns that are left out of the default predictors, each with a note that says why."""
    return {
        name: Note(
            f"{quoted(name)} is left out: {_LEFT_OUT_BECAUSE[kind]}.", "left out", column=name
        )
        for name, kind in kinds.items()
        if kind in _LEFT_OUT_BECAUSE
    }


def check_table(data: object) -> None:
    """Refuse anything but a DataFrame whose columns have different names."""
    if not isinstance(data, pd.DataFrame):
        raise InputError("The data must be a pandas DataFrame. read_table makes one from a file.")
    if data.columns.has_duplicates:
        twice = data.columns[data.columns.duplicated()].unique()
        raise InputError(f"More than one column is called {quoted_listing(twice)}. Rename them.")


def find_column(data: pd.DataFrame, name: Hashable, role: str) -> Hashable:
    """The column called `name`, forgiving letter case and spacing where that is unambiguous."""
    if not isinstance(name, Hashable):
        raise InputError(f"Give {role} as the name of a column, not as a {type(name).__name__}.")
    if name in data.columns:
        return name
    matches = [column for column in data.columns if name_key(column) == name_key(name)]
    if len(matches) == 1:
        return matches[0]
    raise InputError(
        f"There is no column {quoted(name)} to use as {role}. {suggestion(name, data.columns)}"
    )


def number_columns(data: pd.DataFrame) -> list[str]:
    """List the columns that hold at least one number, and nothing else."""
    return [name for name, column in data.items() if is_numeric(column) and column.notna().any()]


def positive_level(levels: Iterable[Hashable]) -> Hashable:
    """Which of two values counts as 1: a word for yes, else the later in sorted order."""
    return max(
        levels,
        key=lambda level: (
            name_key(level) in YES_WORDS,
            name_key(level) not in NO_WORDS,
            str(level),
        ),
    )
