"""The decimal mark. The whole file decides, since one column often cannot."""

from collections.abc import Mapping

import numpy as np

from shapdash.notes import Choice, Note
from shapdash.tables.cells.grid import Cells
from shapdash.tables.numerals import MARK_NAMES, OTHER_MARK
from shapdash.tables.text import has_character
from shapdash.words import quoted, quoted_listing

Votes = dict[str, int]
"""For each mark, how many of a column's cells are numbers only that way."""
_SAMPLE_ROWS = 500


def count_votes(cells: Cells) -> Votes:
    """Count the cells that speak for each decimal mark."""
    if not any(has_character(cells.written, mark) for mark in MARK_NAMES):
        return dict.fromkeys(MARK_NAMES, 0)
    if len(cells) > _SAMPLE_ROWS:
        sampled = count_votes(cells.take(slice(_SAMPLE_ROWS)))
        leader = likelier(sampled)
        if sampled[leader] and not _only_under(cells, OTHER_MARK[leader]):
            return sampled
    return {mark: _only_under(cells, mark) for mark in MARK_NAMES}


def _only_under(cells: Cells, mark: str) -> int:
    unread = cells.unread(cells.numbers(OTHER_MARK[mark]))
    if not len(unread):
        return 0
    return int(np.count_nonzero(~np.isnan(cells.take(unread).numbers(mark))))


def likelier(votes: Votes, customary: str = ".") -> str:
    """Choose the decimal mark with more votes, or in a tie the customary one."""
    return max(votes, key=lambda mark: (votes[mark], mark == customary))


def choose_mark(
    columns: Mapping[str, tuple[Cells, Votes]], customary: str
) -> tuple[str, list[Note]]:
    """Choose the whole file's decimal mark, with a note on any doubt."""
    backers = {
        mark: sum(votes[mark] > votes[other] for _, votes in columns.values())
        for mark, other in OTHER_MARK.items()
    }
    mark = likelier(backers, customary)
    other = OTHER_MARK[mark]
    if backers[mark] and not backers[other]:
        return mark, []
    undecided = {name: cells for name, (cells, votes) in columns.items() if not any(votes.values())}
    doubts = {name: cell for name, cells in undecided.items() if (cell := _ambiguous(cells))}
    if not doubts:
        return mark, []
    cell = next(iter(doubts.values()))
    sentence = (
        f"The decimal mark is ambiguous in {quoted_listing(doubts)}: {quoted(cell.text[0])} "
        f"is read as {cell.numbers(mark)[0]:.12g}, with a {MARK_NAMES[mark]}."
    )
    undo = Choice(f"It means {cell.numbers(other)[0]:.12g}", {"decimal": other})
    return mark, [
        Note(
            sentence,
            "values",
            matters=True,
            choices=[undo],
            column=next(iter(doubts)) if len(doubts) == 1 else None,
        )
    ]


def _ambiguous(cells: Cells) -> Cells | None:
    """The first cell, such as 1.500, that the two marks read as different numbers."""
    if not any(has_character(cells.written, mark) for mark in MARK_NAMES):
        return None
    point, comma = cells.numbers("."), cells.numbers(",")
    differ = np.flatnonzero((point != comma) & ~np.isnan(point) & ~np.isnan(comma))
    return cells.take(differ[:1]) if len(differ) else None
