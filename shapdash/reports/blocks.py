"""What a report is made of: charts, tables and text."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

import pandas as pd
import plotly.graph_objects as go

from shapdash.words import number


@dataclass(frozen=True)
class Format:
    """How a column of numbers is shown."""

    decimals: int | None = None
    """None shows as many as the number needs."""
    percent: bool = False
    prefix: str = ""
    is_code: bool = False
    """A whole number that names something, and so has no separators."""

    def text(self, value: float) -> str:
        if pd.isna(value):
            return ""
        if self.is_code:
            return f"{value:.0f}"
        if self.decimals is None:
            digits = number(abs(value), 7)
        else:
            digits = f"{abs(value):,.{self.decimals}{'%' if self.percent else 'f'}}"
        negative = value < 0 and digits.strip("0.%")
        return f"{'−' if negative else ''}{self.prefix}{digits}"


PLAIN = Format()
CODE = Format(0, is_code=True)
SHARE = Format(1, percent=True)
FINE_SHARE = Format(2, percent=True)


@dataclass(frozen=True, eq=False)
class Sheet:
    """A table whose first column names its rows."""

    title: str
    frame: pd.DataFrame
    formats: Mapping[str, Format] = field(default_factory=dict)
    """For numeric columns; PLAIN by default."""
    charted: Sequence[str] = ()
    """The columns that a workbook draws as bars."""
    caption: str = ""
    finding: str = ""
    """Its slide's title. By default, that names the row that is largest in `key_column`."""
    key_column: str = ""
    is_detail: bool = False
    """Whether it is for looking things up, and so gets no slide."""
    superlative: str = ""
    """For its slide's title: what the largest row has, such as "the most power"."""

    def format_of(self, column: str) -> Format | None:
        return self.formats.get(column, PLAIN) if self.frame[column].dtype.kind in "iuf" else None

    def as_numbers(self) -> pd.DataFrame:
        """For a file with no formats. Under a header that says per cent, 46% is 46."""
        shown = {name: self.format_of(name) for name in self.frame if name.endswith(", %")}
        scaled = {name: self.frame[name] * 100 for name, f in shown.items() if f and f.percent}
        return pd.DataFrame({**self.frame, **scaled})

    def as_text(self, most_rows: int | None = None) -> pd.DataFrame:
        """Every cell as text."""

        def formatted(column: pd.Series) -> pd.Series:
            shown = self.format_of(column.name)
            return column.map(shown.text) if shown else column.astype("str").fillna("")

        return pd.DataFrame(
            {name: formatted(column) for name, column in self.frame[:most_rows].items()}
        )


def free_header(name: str, frame: pd.DataFrame) -> str:
    """`name`, padded with spaces if a column already has it."""
    while name in frame.columns:
        name += " "
    return name


def sheet(
    title: str,
    rows: str,
    frame: pd.DataFrame,
    formats: Mapping[str, Format] | Format = PLAIN,
    charted: Sequence[str] = (),
    caption: str = "",
    **for_slides: Any,
) -> Sheet:
    """A sheet of a frame whose index becomes the column `rows`."""
    frame = frame.rename(columns=str)
    frame.insert(0, free_header(rows, frame), [str(name) for name in frame.index])
    by_column = dict.fromkeys(frame.columns, formats) if isinstance(formats, Format) else formats
    return Sheet(title, frame.reset_index(drop=True), by_column, charted, caption, **for_slides)


@dataclass(frozen=True, eq=False)
class Chart:
    title: str
    figure: go.Figure
    caption: str = ""
    finding: str = ""
    """Its slide's title. By default, that names what stands out."""
    is_detail: bool = False
    """Whether it gets no slide."""


@dataclass(frozen=True)
class Text:
    words: str
    """A blank line starts a new paragraph."""
    tone: Literal["plain", "note", "success", "warning", "error", "hint"] = "plain"
    """A hint says why a tab is empty, and is not exported."""


Block: TypeAlias = Chart | Sheet | Text


def slug(title: str) -> str:
    """A file name's stem."""
    return "-".join(re.findall(r"[^\W_]+", title.lower().replace("²", "2")))[:80] or "shapdash"


def shown_part(shown: int, whole: int, noun: str) -> str:
    return f"The top {shown} of {whole:,} {noun}; the table has them all. " if shown < whole else ""
