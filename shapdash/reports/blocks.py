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
        """Write a number. NaN is empty, and one that rounds to zero has no minus sign."""
        if pd.isna(value):
            return ""
        if self.is_code:
            return f"{value:.0f}"
        if self.decimals is None:
            digits = number(abs(value), 7)
        else:
            digits = f"{abs(value):,.{self.decimals}{'%' if self.percent else 'f'}}"
        rounds_to_zero = not digits.strip("0.%")
        sign = "−" if value < 0 and not rounds_to_zero else ""
        return f"{sign}{self.prefix}{digits}"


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
        """Give a numeric column's format, or None for a column of anything else."""
        if self.frame[column].dtype.kind not in "iuf":
            return None
        return self.formats.get(column, PLAIN)

    def as_numbers(self) -> pd.DataFrame:
        """Give the frame for a file with no formats. Under a header in per cent, 46% is 46."""
        scaled = {}
        for name in self.frame:
            shown = self.format_of(name) if name.endswith(", %") else None
            if shown and shown.percent:
                scaled[name] = self.frame[name] * 100
        return pd.DataFrame({**self.frame, **scaled})

    def as_text(self, most_rows: int | None = None) -> pd.DataFrame:
        """Write every cell as a reader sees it, in its column's format."""

        def formatted(column: pd.Series) -> pd.Series:
            shown = self.format_of(column.name)
            return column.map(shown.text) if shown else column.astype("str").fillna("")

        return pd.DataFrame(
            {name: formatted(column) for name, column in self.frame[:most_rows].items()}
        )


def free_header(name: str, frame: pd.DataFrame) -> str:
    """Pad `name` with spaces until no column of the frame has it."""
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
    """Make a sheet of a frame, whose index becomes a first column headed `rows`."""
    frame = frame.rename(columns=str)
    frame.insert(0, free_header(rows, frame), [str(name) for name in frame.index])
    by_column = dict.fromkeys(frame.columns, formats) if isinstance(formats, Format) else formats
    return Sheet(title, frame.reset_index(drop=True), by_column, charted, caption, **for_slides)


@dataclass(frozen=True, eq=False)
class Chart:
    """A Plotly figure, with the words that go around it on a page or a slide."""

    title: str
    figure: go.Figure
    caption: str = ""
    finding: str = ""
    """Its slide's title. By default, that names what stands out."""
    is_detail: bool = False
    """Whether it gets no slide."""


@dataclass(frozen=True)
class Text:
    """Prose in a report. Its tone decides how it is drawn."""

    words: str
    """A blank line starts a new paragraph."""
    tone: Literal["plain", "note", "success", "warning", "error", "hint"] = "plain"
    """A hint says why a tab is empty, and is not exported."""


Block: TypeAlias = Chart | Sheet | Text


def slug(title: str) -> str:
    """Turn a title into lower-case words and hyphens, for a file's name or a widget's key."""
    return "-".join(re.findall(r"[^\W_]+", title.lower().replace("²", "2")))[:80] or "shapdash"


def shown_part(shown: int, whole: int, noun: str) -> str:
    """Begin a caption with how many of them are shown, unless all are."""
    return f"The top {shown} of {whole:,} {noun}; the table has them all. " if shown < whole else ""
