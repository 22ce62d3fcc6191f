"""The decimal mark. The whole file decides, since one column often cannot."""

from collections.abc import Mapping

import numpy as np

from shapdash.notes import Choice, Note
from shapdash.tables.cells.grid import Cells
from shapdash.tables.guess.mark_signs import CLEAR_LEAD, weigh_signs
from shapdash.tables.numerals import MARK_NAMES, OTHER_MARK
from shapdash.tables.text import has_character
from shapdash.words import quoted, quoted_listing

Votes = dict[str, int]
"""For each mark, how many of a column's cells are numbers only that way."""
_SAMPLE_ROWS = 500


def count_votes(cells: Cells) -> Votes:
    """Count the cells that speak for each decimal mark."""
    if not _has_a_mark(cells):
        return dict.fromkeys(MARK_NAMES, 0)
    if len(cells) > _SAMPLE_ROWS:
        sampled = count_votes(cells.take(slice(_SAMPLE_ROWS)))
        leader = likelier(sampled)
        if sampled[leader] and not _only_under(cells, OTHER_MARK[leader]):
            return sampled
    return {mark: _only_under(cells, mark) for mark in MARK_NAMES}


def _has_a_mark(cells: Cells) -> bool:
    return any(has_character(cells.wordings, mark) for mark in MARK_NAMES)


def _only_under(cells: Cells, mark: str) -> int:
    unread = cells.unread(cells.numbers(OTHER_MARK[mark]))
    if not len(unread):
        return 0
    return int(np.count_nonzero(~np.isnan(cells.take(unread).numbers(mark))))


def likelier(votes: Votes, customary: str = ".") -> str:
    """Choose the decimal mark with more votes, or in a tie the customary one."""
    return max(votes, key=lambda mark: (votes[mark], mark == customary))


def choose_mark(
    columns: Mapping[str, tuple[Cells, Votes]], separator: str | None, headers: list[str]
) -> tuple[str, list[Note]]:
    """Choose the whole file's decimal mark. Weak signs of it leave a doubt."""
    backers = {
        mark: sum(votes[mark] > votes[other] for _, votes in columns.values())
        for mark, other in OTHER_MARK.items()
    }
    # Semicolons are how spreadsheets make room for a decimal comma.
    mark = likelier(backers, "," if separator == ";" else ".")
    if backers[mark] and not backers[OTHER_MARK[mark]]:
        return mark, []
    undecided = {name: cells for name, (cells, votes) in columns.items() if not any(votes.values())}
    examples = {name: cell for name, cells in undecided.items() if (cell := first_ambiguous(cells))}
    if not examples:
        return mark, []

    cell = next(iter(examples.values()))
    signs = weigh_signs([undecided[name] for name in examples], separator, headers)
    if backers[mark] > backers[OTHER_MARK[mark]]:
        signs[mark] += 1
    mark = likelier(signs, mark)
    other = OTHER_MARK[mark]
    meanings = {m: Choice(_meaning(cell.numbers(m)[0]), {"decimal": m}) for m in signs}
    example = f"{quoted(cell.text[0])} is read as {cell.numbers(mark)[0]:.12g},"
    note = Note(
        f"The decimal mark is ambiguous in {quoted_listing(examples)}: {example} with a "
        f"{MARK_NAMES[mark]}.",
        "values",
        choices=[meanings[other]],
        column=next(iter(examples)) if len(examples) == 1 else None,
    ).quoting(example, "numbers are read")
    if signs[mark] - signs[other] >= CLEAR_LEAD:
        return mark, [note]
    return mark, [note.in_doubt(f"What does {quoted(cell.text[0])} mean?", meanings[mark])]


def _meaning(value: float) -> str:
    """Word a reading. "It means 1.234" alone would be as ambiguous as the cell."""
    if round(value, 2) == value:
        return f"It means {value:.12g}"
    return f"It means about {value:.2f}"


def first_ambiguous(cells: Cells) -> Cells | None:
    """Find the first cell, such as 1.500, that the two marks read as different numbers."""
    if not _has_a_mark(cells):
        return None
    point, comma = cells.numbers("."), cells.numbers(",")
    differ = np.flatnonzero((point != comma) & ~np.isnan(point) & ~np.isnan(comma))
    return cells.take(differ[:1]) if len(differ) else None
