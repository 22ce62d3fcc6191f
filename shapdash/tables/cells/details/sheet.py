"""A sheet's details, gathered in the same form from every kind of workbook."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

import numpy as np

from shapdash.arrays import Ints
from shapdash.tables.cells.sheet_size import column_number

_SUMMARY = re.compile(
    r"(?:of:)?=?\+?(?:ROUND\()?(?:_xlfn\.)?"
    r"(?P<function>SUM|SUBTOTAL|AVERAGE|MEDIAN|MIN|MAX|COUNTA?|STDEV[.SP]*)\((?:\d+[,;] ?)?"
    r"(?:\[?\.?\$?(?P<column>[A-Z]{1,3})\$?(?P<first>\d+):\.?\$?[A-Z]+\$?(?P<last>\d+)\]?"
    r"|[\w.]*\[[^\[\]@:]+\])\)",  # a range, or a table's whole column
    re.IGNORECASE,
)


class FormattedCells(NamedTuple):
    """Cells whose format gives their number a unit."""

    unit: str
    rows: Ints
    columns: Ints


@dataclass
class SheetDetails:
    """Rows and columns are counted from 1, as a spreadsheet shows them."""

    formatted: list[FormattedCells] = field(default_factory=list)
    unseen_rows: set[int] = field(default_factory=set)
    outline_levels: dict[int, int] = field(default_factory=dict)
    """How deeply each row is grouped, if it is."""
    uncalculated: list[tuple[int, int]] = field(default_factory=list)
    """The row and column of each formula that has no stored value."""
    summary_rows: set[int] = field(default_factory=set)
    """Rows with a formula that sums up other rows."""
    subtotal_rows: set[int] = field(default_factory=set)
    """Those of them that use SUBTOTAL, which follows a filter."""

    def add_formatted(self, cells: Sequence[tuple[str, int, int]]) -> None:
        """Record cells by their unit, row and column."""
        by_unit = defaultdict(list)
        for unit, row, column in cells:
            by_unit[unit].append((row, column))
        for unit, places in by_unit.items():
            rows, columns = np.array(places).T
            self.formatted.append(FormattedCells(unit, rows, columns))

    def add_row(self, row: int, *, is_hidden: bool, outline_level: int) -> None:
        """Record how a row is shown."""
        if is_hidden:
            self.unseen_rows.add(row)
        if outline_level:
            self.outline_levels[row] = outline_level

    def add_formula(self, row: int, column: int, formula: str) -> None:
        """Record a formula's row, if it sums up other rows."""
        found = _SUMMARY.match(formula)
        if not found:
            return
        if found["column"]:
            first, last = int(found["first"]), int(found["last"])
            # In another column, a range that ends above it is a running count.
            is_under_them = last < row and column_number(found["column"].upper().encode()) == column
            if not (is_under_them or row < first < last):
                return
        self.summary_rows.add(row)
        if found["function"].upper() == "SUBTOTAL":
            self.subtotal_rows.add(row)

    def hidden_rows(self) -> frozenset[int]:
        """List the hidden rows, except for groups that are merely folded away."""
        hidden = set(self.unseen_rows)
        for level in set(self.outline_levels.values()):
            grouped = sorted(row for row, depth in self.outline_levels.items() if depth >= level)
            # Neighbouring rows are equally far from their places in the list.
            for _, neighbours in groupby(enumerate(grouped), lambda pair: pair[1] - pair[0]):
                group = [row for _, row in neighbours]
                has_visible_head = not self.unseen_rows.issuperset([group[0] - 1, group[-1] + 1])
                if has_visible_head and self.unseen_rows.issuperset(group):
                    hidden.difference_update(group)
        return frozenset(hidden)
