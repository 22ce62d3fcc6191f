"""Rows that each sum up a group of rows, as a pivot table has them.

They need no label that says so: by default, Excel heads a group with just its name. The proof is
that the whole table divides into such groups, level by level.
"""

import re
from collections.abc import Mapping
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from shapdash.arrays import Floats
from shapdash.tables.cells.grid import Grid
from shapdash.tables.guess.rows import Row, RowChoices
from shapdash.tables.guess.totals import TOTAL, Values
from shapdash.words import quoted, quoted_listing

_CALLED_TOTAL = re.compile(rf"\b{TOTAL}\b", re.IGNORECASE)
_MOST_LEVELS = 4
_MOST_COLUMNS = 6
_LONGEST_GROUP = 10_000
_TRIAL_GROUPS = 60
_MOST_ROUNDING = 0.01
_ROUGH_LEEWAY = 0.1
_LEAST_ODDS = 400
"""Against chance. Small or round numbers often add up by accident."""


class _Group(NamedTuple):
    head: int
    end: int
    levels: int
    """How many times the rows between count each number."""


@np.errstate(over="ignore", invalid="ignore")  # a sum that overflows agrees with nothing
def leave_out_subtotals(
    rows: RowChoices, body: Grid, values: Values, grand_total: Mapping[int, float]
) -> list[int]:
    """Returns the rows that are left out. `grand_total` is the row that has just been, if any."""
    worded = [place for place in range(len(body.columns)) if place not in values]
    if len(body.rows) < 6 or not worded:
        return []
    for step, key in product((1, -1), list(values)[:_MOST_COLUMNS]):
        sums = _Sums(values[key][::step])
        groups = sums.divide()
        if not groups:
            continue
        heads = _heads(body, groups, step)
        names = [_name(heads.row(row), worded) for row in range(len(groups))]
        is_named = all(map(_CALLED_TOTAL.search, names))
        is_confirmed = key in grand_total and sums.come_to(groups, grand_total[key])
        odds = 1 if is_named or is_confirmed else _LEAST_ODDS
        proofs = sum(_Sums(column[::step]).prove(groups, odds) for column in values.values())
        if 3 * proofs >= len(values):  # prices and percentages do not add up
            if is_confirmed:
                _confirm_grand_total(rows)
            example = f", such as {quoted(names[0])} in row {heads.rows[0]:,}"
            sentence = (
                f"Skipped {len(names):,} subtotals of the rows {'below' if step > 0 else 'above'} "
                f"them{example}."
            )
            if worded == [0] and not is_named:
                sentence += " To use their names, give those a column."
            return rows.leave_out(heads.rows, sentence, matters=True, cells=example)
    return _doubt_rough_subtotals(rows, body, values, grand_total)


def _doubt_rough_subtotals(
    rows: RowChoices, body: Grid, values: Values, grand_total: Mapping[int, float]
) -> list[int]:
    """Find rows that come to the grand total exactly, though only roughly to their own groups."""
    keys = [key for key in list(values)[:_MOST_COLUMNS] if grand_total.get(key, 0) > 0]
    worded = [place for place in range(len(body.columns)) if place not in values]
    for step, key in product((1, -1), keys):
        if np.nansum(values[key]) < 1.5 * grand_total[key]:
            continue
        groups = _Sums(values[key][::step], leeway=_ROUGH_LEEWAY).divide()
        if len(groups) > 1 and _Sums(values[key][::step]).come_to(groups, grand_total[key]):
            heads = _heads(body, groups, step)
            names = quoted_listing((_name(heads.row(r), worded) for r in range(len(groups))), 4)
            _confirm_grand_total(rows)
            return rows.leave_out_in_doubt(
                heads.rows,
                f"Skipped {names} as subtotals, since they add up to the total.",
                f"Are {names} subtotals? They add up to the total, but only roughly match the rows "
                f"{'below' if step > 0 else 'above'} them.",
                ("They are subtotals", "They are ordinary rows"),
            )
    return []


def _confirm_grand_total(rows: RowChoices) -> None:
    """Take back any doubt about the row that was left out last, which had seemed too small."""
    rows.notes[-1] = rows.notes[-1].changed(matters=False, doubt=None)


def _heads(body: Grid, groups: list[_Group], step: int) -> Grid:
    positions = np.arange(len(body.rows))[::step]
    return body.take(np.sort(positions[[group.head for group in groups]]))


def _name(cells: Row, worded: list[int]) -> str:
    texts = [*filter(None, [*(cells[place] for place in worded), *cells])]
    return next(filter(_CALLED_TOTAL.search, texts), texts[0])


class _Sums:
    """One column, with each group below its subtotal."""

    def __init__(self, values: Floats, leeway: float = 1e-12) -> None:
        self._leeway = leeway
        self._values, top = values, values[:200]
        steps = (
            10.0**-digits for digits in range(3) if not (abs(top.round(digits) - top) > 0).any()
        )
        self._last_digit = next(steps, 0.001)

    def _agree(self, found: Any, wanted: float, rows: Any) -> Any:
        """As far as rounding each row would allow."""
        slack = np.minimum(_MOST_ROUNDING * abs(wanted), self._last_digit * rows / 2)
        return abs(found - wanted) <= slack + self._leeway * abs(wanted)

    def divide(self) -> list[_Group]:
        """The groups that make up the whole column, or none."""
        tries = (self._groups(0, len(self._values), n) for n in range(1, _MOST_LEVELS + 1))
        return next(filter(None, tries), [])

    def _groups(self, start: int, end: int, levels: int) -> list[_Group]:
        values, head, whole = self._values, start, 0.0
        groups: list[_Group] = []
        while head < end:
            if start == 0 and 0 < head == end - 1 and self._agree(whole, values[head], head):
                return [*groups, _Group(head, end, 0)]  # a grand total stands at the other end
            sums = np.nancumsum(values[head + 1 : min(end, head + _LONGEST_GROUP)])
            if not len(sums):
                return []
            # The last of the nearest, so that rows of nothing stay with their group.
            size = len(sums) - int(abs(sums[::-1] - levels * values[head]).argmin())
            stop = head + 1 + size
            if not self._agree(sums[size - 1], levels * values[head], size + levels):
                return []
            inner = self._groups(head + 1, stop, levels - 1) if levels > 1 else []
            if levels > 1 and not inner:
                return []
            groups += [_Group(head, stop, levels), *inner]
            # A column of years, flags or serial numbers would divide all the way down.
            is_due = len(groups) - len(inner) - 1 < _TRIAL_GROUPS <= len(groups)
            if (
                is_due
                and len({values[g.head] for g in groups if g.end - g.head > g.levels + 1}) < 3
            ):
                return []
            head, whole = stop, whole + values[head]
        return groups

    def come_to(self, groups: list[_Group], total: float) -> bool:
        outer = [group.head for group in groups if group.levels == groups[0].levels]
        return bool(self._agree(self._values[outer].sum(), total, len(outer) + 1))

    def prove(self, groups: list[_Group], least_odds: float) -> bool:
        """Whether every group adds up here, with two different sums that are no accident."""
        values = np.nan_to_num(self._values)
        sums = [group for group in groups if group.levels and group.end - group.head > 2]
        digits = np.minimum(abs(values) / self._last_digit, 2**62).round().astype(np.int64)
        totals = {digits[group.head] for group in sums} - {0}
        odds = np.log(np.array([*totals]) / max(np.gcd.reduce(digits), 1))
        if len(totals) < 2 or odds.sum() < np.log(least_odds):
            return False
        return all(
            self._agree(values[head + 1 : end].sum(), levels * values[head], end - head + levels)
            for head, end, levels in sums
        )
