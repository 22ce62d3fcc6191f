"""A column's values as the lines of a statement: their order, their figures and their subtotals."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from shapdash.analyses.change.amounts import line_names
from shapdash.analyses.change.amounts.line_names import COST, INCOME, UNKNOWN
from shapdash.analyses.change.amounts.total_columns import figures_of
from shapdash.analyses.change.records import compared, records_of
from shapdash.analyses.change.setup import ChangeSetup
from shapdash.analyses.change.table import ChangeTable
from shapdash.arrays import Bools, Floats, Ints
from shapdash.change.rows import item_label
from shapdash.change.sums.grid import COMPARED, ItemGrid
from shapdash.change.sums.signed import SumFinder
from shapdash.change.sums.statement import Statement, read_statement
from shapdash.columns import is_numeric
from shapdash.lexicon import has_word
from shapdash.words import name_key

MOST_LINES = 500
_MOST_ROWS_IN_BLOCKS = 50_000
"""A longer table is a ledger, whose rows do not repeat a statement's lines in order."""


@dataclass(frozen=True, eq=False)
class Lines:
    """The lines that one column names."""

    column: str
    codes: Ints
    """For each of the table's rows, its line."""
    labels: list[str]
    """Where two lines have one name, the second is numbered."""
    grid: ItemGrid
    """The figures, with none for a memo line."""
    is_heading: Bools
    """Which lines have only empty cells."""
    wanted: str
    """The line that the user wants explained, if any. It is a subtotal whatever its name."""

    @classmethod
    def of(cls, column: str, setup: ChangeSetup, table: ChangeTable) -> "Lines":
        """Add up the amount by the column's values."""
        records = records_of(setup, table)
        codes, values = table.items([column])
        labels = [item_label(value) for value in values]
        if len(codes) <= _MOST_ROWS_IN_BLOCKS and any(map(line_names.is_total, labels)):
            periods = records.rows.periods.codes[: len(codes)]
            codes, labels = _told_apart(codes, labels, periods, compared(setup, records)[0])
        grid = figures_of(codes, pd.Index(labels), setup, records).grids[0]
        is_memo = np.array([line_names.is_memo(label) for label in labels])
        for name in table.percents.keys() & setup.amounts:
            is_memo[codes[table.percents[name]]] = True
        money = np.where(is_memo[:, None], 0.0, grid.values)
        grid = ItemGrid.of([money], grid.priors, grid.rows_per_cell)
        has_figure = table.frame[list(setup.amounts)].notna().any(axis=1).to_numpy()
        is_heading = np.bincount(codes[has_figure], minlength=len(labels)) == 0
        return cls(column, codes, labels, grid, is_heading, setup.line or "")

    def find(self, label: str) -> int | None:
        """Find a line by its name, whatever its case and spacing."""
        keys = [name_key(other) for other in self.labels]
        return keys.index(name_key(label)) if name_key(label) in keys else None

    def named(self, places: list[int]) -> list[str]:
        """List the names of these lines."""
        return [self.labels[place] for place in places]

    def _marked(self, test: Callable[[str], bool]) -> Bools:
        return np.array([test(label) for label in self.labels])

    @cached_property
    def sizes(self) -> Floats:
        """Each line's sum over the two periods."""
        return np.asarray(self.grid.values[:, COMPARED].sum(axis=1))

    @cached_property
    def filled(self) -> list[int]:
        """The lines that have an amount of money in any period."""
        return list(np.flatnonzero(self.grid.values.any(axis=1)).tolist())

    @cached_property
    def is_result(self) -> Bools:
        """Which lines are named like a profit, and have figures."""
        is_result = self._marked(line_names.is_result)
        wanted = self.find(self.wanted)
        if wanted is not None and not self.own_roles[wanted]:
            is_result[wanted] = True
        return np.asarray(is_result & self.grid.values.any(axis=1))

    @cached_property
    def own_roles(self) -> Ints:
        """Whether each line's own name makes it income or a cost."""
        roles = line_names.bank_roles(self.column, self.labels)
        return np.array(roles or [line_names.role_of(label) for label in self.labels])

    @cached_property
    def roles(self) -> Ints:
        """Whether each line is income or a cost, going first by its total and by its heading."""
        roles, heading = self.own_roles.copy(), UNKNOWN
        # Under a lone heading, nothing says where the income ends.
        if {INCOME, COST} <= set(self.own_roles[self.is_heading]):
            for line, label in enumerate(self.labels):
                if self.is_heading[line]:
                    heading = self.own_roles[line] or heading
                elif line_names.is_total(label):
                    heading = UNKNOWN
                elif not has_word(label, "cost", "expense"):
                    roles[line] = heading or roles[line]
        statement = self.statement
        for total in sorted(statement.parts, key=lambda total: len(statement.within(total))):
            if self.own_roles[total]:
                for line, sign in statement.signs(total).items():
                    roles[line] = sign * self.own_roles[total]
        return roles

    @cached_property
    def statement(self) -> Statement:
        """The reading of the subtotals in which the bottom line accounts for the most lines."""
        is_named = self._marked(line_names.is_total) | self._marked(line_names.is_section)
        is_named |= self.is_result
        if not is_named.any() or not self.filled:
            return Statement()
        finder = SumFinder(self.grid, is_named)
        best, best_score = Statement(), (False, False, -len(self.labels))
        for order in self._orders():
            for has_unnamed_totals in (True, False):
                found = read_statement(
                    finder, order, self.is_result, has_unnamed_totals=has_unnamed_totals
                )
                score = self._score(found)
                if score > best_score:
                    best, best_score = found, score
                if best_score[0] and best_score[2] == len(self.filled):
                    return best
        return best

    def _orders(self) -> Iterator[list[int]]:
        """Try the table's order; its reverse; and, in case it is sorted by name, the usual one."""
        yield self.filled
        if self.is_result.any():
            yield self.filled[::-1]
            ranks = np.where(self.is_result, 2, self.own_roles != INCOME)
            yield sorted(self.filled, key=lambda line: (ranks[line], -self.sizes[line]))

    def _score(self, statement: Statement) -> tuple[bool, bool, int]:
        """Prefer a reading that starts from sales, and not from a profit, and reaches far."""
        bottom_lines = self._bottom_lines(statement)
        if not bottom_lines:
            return False, False, self._credit_for_sections(statement)
        is_net = line_names.is_net_result(self.labels[bottom_lines[0]])
        total = bottom_lines[0]
        return self._starts_at_top(statement, total), is_net, len(statement.within(total))

    def _credit_for_sections(self, statement: Statement) -> int:
        """Count the sections, less those of income made up of costs, as if a budget balances."""
        credit = 0
        for total, parts in statement.parts.items():
            roles = {sign * self.own_roles[part] for part, sign in parts.items()} - {UNKNOWN}
            credit += -1 if roles == {-self.own_roles[total]} else len(parts) > 1
        return credit

    def _starts_at_top(self, statement: Statement, total: int) -> bool:
        """Tell whether a subtotal goes back to the main income, and not just to another profit."""
        income = np.abs(self.sizes) * (self.own_roles == INCOME)
        if income.any() and income[list(statement.within(total))].max() < income.max() / 2:
            return False
        return not self.is_result[next(iter(statement.signs(total)))]

    @cached_property
    def results(self) -> list[int]:
        """The lines worth explaining. The net result leads, even if no lines add up to it."""
        found = self._bottom_lines(self.statement)
        is_net = self._marked(line_names.is_net_result)
        if not found or is_net[found].any():
            return found
        # A loss that is written above zero has the opposite sign to the profit that leads to it.
        net = [n for n in self.filled if is_net[n] and not has_word(self.labels[n], "shortfall")]
        return [*net[:1], *found]

    def reached(self, total: int) -> int:
        """Give the subtotal that the lines add up to, on their way to this one."""
        found = self._bottom_lines(self.statement)
        return found[0] if total in self.results and total not in found else total

    def _bottom_lines(self, statement: Statement) -> list[int]:
        """List the subtotals that are income less costs, the one to explain first."""

        def is_difference(total: int) -> bool:
            signs = statement.signs(total)
            if self.is_result[total]:
                # A few lines that lead from one profit to another are an aside.
                is_main = 3 * len(signs) >= len(self.filled)
                return len(signs) > 1 and (is_main or self._starts_at_top(statement, total))
            counts_as = {sign * np.sign(self.sizes[line]) for line, sign in signs.items()}
            return total == self.filled[-1] and not self.own_roles[total] and {1, -1} <= counts_as

        def rank(total: int) -> tuple[bool, bool, int]:
            label = self.labels[total]
            is_aside = has_word(label, "after_result")
            return is_aside, not line_names.is_net_result(label), -len(statement.signs(total))

        return sorted(filter(is_difference, statement.parts), key=rank)


def _told_apart(
    codes: Ints, labels: list[str], periods: Ints, first: int
) -> tuple[Ints, list[str]]:
    """Split a name that stands for several lines, as Other and Total do in each section."""
    counts = np.bincount(codes[periods == first], minlength=len(labels))
    usual = int(np.bincount(counts[counts > 0], minlength=2).argmax()) or 1
    is_regular = np.mean(counts[counts > 0] == usual) >= 0.5 and not (counts % usual).any()
    if not is_regular or counts.max() == usual:
        return codes, labels
    times = np.maximum(counts // usual, 1)
    turns = pd.Series(codes).groupby([codes, periods]).cumcount().to_numpy() % times[codes]
    codes, pairs = pd.factorize(turns * len(labels) + codes)
    turns, places = np.divmod(pairs, len(labels))
    return codes, [
        f"{labels[place]} ({turn + 1})" if turn else labels[place]
        for place, turn in zip(places, turns, strict=True)
    ]


def worded_columns(setup: ChangeSetup, table: ChangeTable) -> dict[str, list[str]]:
    """List the values of each column that has few enough to name lines, the items' first."""
    found = {}
    for name in dict.fromkeys([*(setup.by or ()), *table.frame]):
        column = table.frame[name]
        is_worded = not (column.dtype.kind in "Mb" or is_numeric(column) or name == setup.period)
        if is_worded and column.iloc[: 4 * MOST_LINES].nunique() <= MOST_LINES:
            values = table.items([name])[1]
            if len(values) <= MOST_LINES:
                found[name] = [item_label(value) for value in values]
    return found


def statement_columns(setup: ChangeSetup, table: ChangeTable) -> list[Lines]:
    """Read as lines the open columns that name a cost or a profit, and those with their totals."""
    columns = worded_columns(setup, table)
    wanted = {name_key(label) for label in (setup.line, *(setup.subtract or ())) if label}
    stated = [name for name, labels in columns.items() if wanted & set(map(name_key, labels))]
    still_open = {
        name: labels
        for name, labels in columns.items()
        if name not in setup.columns_vouched_for and len(labels) > 1
    }
    names = [name for name, labels in still_open.items() if _names_costs(name, labels)]
    if names:
        names += [name for name in still_open if any(map(line_names.is_total, columns[name]))]
    return [Lines.of(name, setup, table) for name in columns if name in (*stated, *names)]


def _names_costs(column: str, labels: list[str]) -> bool:
    return bool(line_names.bank_roles(column, labels)) or any(
        line_names.is_result(label) or line_names.role_of(label) == COST for label in labels
    )
