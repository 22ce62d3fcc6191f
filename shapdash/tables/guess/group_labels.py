"""A label that is written once for its group, in whichever column it stands.

The proof is in the other columns: wherever the label is written, a list of things starts again.
"""

from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd

from shapdash import lexicon
from shapdash.arrays import Bools, Ints
from shapdash.tables.cells.grid import Cells, Grid
from shapdash.tables.layout import ColumnLayout
from shapdash.tables.text import matches

_PERIODS = ("year", "quarter", "month", "week", "day", "date", "period", "scenario")
_MOST_MEMBER_COLUMNS = 8
_LEAST_COMPLETE = 0.6
"""Of every group having every member. Unrelated rows share far fewer."""


def find_group_labels(
    body: Grid, columns: Sequence[ColumnLayout], known: Collection[str]
) -> tuple[list[str], list[str]]:
    """Name the columns that surely label groups, and those that may, apart from the `known`."""
    full = [column for column in columns if body.columns[column.position].filled.all()]
    labelling = [c for c in full if not c.conversion.marks or lexicon.is_word(c.name, *_PERIODS)]
    beside = [body.columns[column.position] for column in labelling[:_MOST_MEMBER_COLUMNS]]
    sure, possible = [], []
    for column in columns:
        cells = body.columns[column.position]
        if column.name in known or not _has_groups(cells.filled):
            continue
        is_sure = _judge(column, cells, beside)
        if is_sure:
            sure.append(column.name)
        elif is_sure is not None:
            possible.append(column.name)
    return sure, possible


def _has_groups(starts: Bools) -> bool:
    return bool(starts[0] and starts.sum() > 1 and starts.mean() <= 0.9)


def _judge(column: ColumnLayout, cells: Cells, beside: list[Cells]) -> bool | None:
    """Return True if the column labels groups, False if it only may, and None if it does not."""
    starts = cells.filled
    is_called_period = lexicon.is_word(column.name, *_PERIODS)
    has_long_groups = (np.diff(np.flatnonzero(starts), append=len(starts)) > 1).mean() >= 0.9
    if not (is_called_period or has_long_groups):
        return None
    labels = cells.take(np.flatnonzero(starts)).text
    are_periods = column.description.kind == "date" or matches(labels, r"^(19|20)\d\d$").all()
    if column.conversion.marks and not (is_called_period or are_periods):
        return None  # an amount that is written once must count once
    is_called_group = is_called_period or lexicon.is_word(column.name, "segment", "product")
    is_distinct = len(labels.unique()) == len(labels)
    others = [codes_of(other) for other in beside]
    if not is_called_group and any(_changes_only_at(starts, codes) for codes in others):
        return None  # the groups have their labels, and this is a remark on each
    if has_long_groups and any(_starts_again(starts, codes, is_distinct) for codes in others):
        return True
    if not (is_distinct and is_called_group):
        return None
    if is_called_period:
        return bool(has_long_groups and _is_in_order(column, cells))
    return False


def _changes_only_at(starts: Bools, codes: Ints) -> bool:
    return bool(((codes[1:] != codes[:-1]) == starts[1:]).all())


def _starts_again(starts: Bools, members: Ints, has_distinct_labels: bool) -> bool:
    """Tell whether each group lists much the same members, once each and in one order."""
    groups = np.cumsum(starts)
    complete = len(members) / (groups[-1] * (members.max() + 1))
    if complete < (_LEAST_COMPLETE if has_distinct_labels else 0.9):
        return False
    is_listed = pd.Index(groups * len(members) + members).is_unique
    return is_listed and share_an_order(starts, members)


def _is_in_order(column: ColumnLayout, cells: Cells) -> bool:
    """Tell whether numbered periods rise or fall. Named ones, such as Budget, have no order."""
    if not column.conversion.marks:
        return True
    numbers = pd.Index(cells.numbers(column.conversion.marks)[cells.filled])
    return bool(numbers.is_monotonic_increasing or numbers.is_monotonic_decreasing)


def codes_of(cells: Cells) -> Ints:
    """Number a full column's different cells, from 0."""
    return np.asarray(cells.text.dictionary_encode().indices, dtype=np.int64)


def share_an_order(starts: Bools, members: Ints) -> bool:
    """Tell whether most members follow the same member as they do in another group."""
    steps = (members[:-1] * len(members) + members[1:])[~starts[1:]]
    return bool(pd.Index(steps).duplicated(keep=False).mean() >= 0.5)
