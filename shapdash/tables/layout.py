"""Every decision about a file, as one plain value."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from shapdash.columns import Column
from shapdash.tables.decisions import Decision


@dataclass(frozen=True)
class Conversion:
    """How one column's cells become values."""

    marks: str
    """The decimal marks to try, in order. With none, the cells stay text."""
    missing_words: tuple[str, ...] = ()
    spellings: Mapping[str, str] = field(default_factory=dict)
    """Each merged spelling, and the one that it becomes."""
    scale_points: Mapping[str, int] = field(default_factory=dict)
    """Each answer with both a number and a label, and its number."""


@dataclass(frozen=True)
class ColumnLayout:
    name: str
    position: int
    conversion: Conversion
    description: Column


@dataclass(frozen=True)
class Layout:
    header_rows: tuple[int, ...]
    """Rows are numbered as a spreadsheet shows them. Two header rows are joined."""
    label_row: int | None
    left_out: frozenset[int]
    """Every filled row that is not data, the header among them."""
    kept: frozenset[int]
    """The rows that the user says are data, whatever they look like."""
    totals: tuple[int, ...]
    """The rows that are left out for summing up the others."""
    decimal: str
    columns: tuple[ColumnLayout, ...]
    decisions: tuple[Decision, ...]
    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None
