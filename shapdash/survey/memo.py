"""Keeping what scoring worked out, so that another reading costs only the columns that it names."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from shapdash.tables.table import Table

Outcome = TypeVar("Outcome")
_KEPT = 3
"""Outcomes of each step: without the user's choices, with them, and with the reading on trial."""


class Memo:
    """The latest outcomes of each step of scoring one table."""

    def __init__(self) -> None:
        self._latest: dict[Hashable, list[tuple[object, Any]]] = {}

    def recall(self, step: Hashable, inputs: object, work: Callable[[], Outcome]) -> Outcome:
        """Do the work, unless this step has lately been done with equal inputs."""
        latest = self._latest.get(step, [])
        same = [entry for entry in latest if entry[0] == inputs]
        entry = same[0] if same else (inputs, work())
        self._latest[step] = [entry, *(other for other in latest if other is not entry)][:_KEPT]
        outcome: Outcome = entry[1]
        return outcome


_MEMOS: WeakKeyDictionary[Table, Memo] = WeakKeyDictionary()


def memo_of(table: Table) -> Memo:
    """Give a table's memo, which goes when the table does. It must not hold the table itself."""
    return _MEMOS.setdefault(table, Memo())
