"""Finding the header among the title rows above it and the data below it."""

import re

import numpy as np

from shapdash.tables.guess.subheader import headings_over_header
from shapdash.tables.guess.top import Top

_MONTH = re.compile(r"20\d\d(0[1-9]|1[0-2])")


def locate_header(top: Top) -> tuple[int | None, int]:
    """The header's position, if there is one, and the position after it."""
    rows = range(len(top.filled))
    data = [row for row in rows if top.holds_data[row] and top.is_full[row]]
    # "Year, 2024" above a header is a title line, not the start of the data.
    worded = [row for row in rows if top.is_full[row] and not top.holds_data[row]]
    first_data = next((row for row in data if not _precedes_header(top, row, worded)), len(rows))
    candidates = [row for row in worded if row < first_data]
    if not data and candidates:
        # With no numbers to go by, only a plain sign of a title passes a row over.
        passed = [r for r in candidates[:10] if _is_remark(top, r) and _is_set_apart(top, r)]
        position = next((row for row in candidates if row not in passed), candidates[0])
        return position, position + 1
    if first_data < len(rows) and _is_numbered_header(top, first_data):
        candidates = [row for row in candidates if not _is_remark(top, row)]
    if not candidates:
        sparse = [row for row in rows if row < first_data and top.word[row].sum() > 1]
        if first_data == len(rows):
            return 0, 1
        if _is_numbered_header(top, first_data):
            return first_data, first_data + 1
        return (sparse[-1], sparse[-1] + 1) if sparse else (None, first_data)

    last_column = np.flatnonzero(top.used)[-1]
    covered = (top.filled & top.used).sum(axis=1)
    most = covered[candidates].max()
    fullest = [row for row in candidates if covered[row] >= most - top.filled[row, last_column]]
    blocks = np.cumsum([top.follows_gap(row) for row in rows])
    # Where empty rows set a block of remarks apart, the header is in the block with the data.
    if data and first_data < len(rows) and blocks[fullest[-1]] == blocks[first_data]:
        fullest = [row for row in fullest if blocks[row] == blocks[first_data]]
    position = next((row for row in fullest if not _is_remark(top, row)), fullest[-1])
    if headings_over_header(top, position):
        position += 1
    return position, position + 1


def _precedes_header(top: Top, row: int, worded: list[int]) -> bool:
    if row > 10 or any(earlier < row and not _is_remark(top, earlier) for earlier in worded):
        return False
    later = (r for r in worded if row < r <= row + 10 and r + 1 < len(top.filled))
    return any((top.word[r] >= top.used).all() and top.holds_data[r + 1] for r in later)


def _is_set_apart(top: Top, row: int) -> bool:
    first = next(cell for cell in top.grid.row(row) if cell)
    gap_below = row + 1 < len(top.filled) and top.follows_gap(row + 1)
    return gap_below or ":" in first or first.startswith("# ")


def _is_remark(top: Top, row: int) -> bool:
    """Such as "Exported by:, Ann", "# made by, Bo" or a title with a comma in it."""
    cells = [cell for cell in top.grid.row(row) if cell]
    if cells[0].endswith(":") and len(cells) == 2:
        return True
    if top.filled[row].sum() >= top.used.sum() > 2:
        return False
    # Two columns cannot show a title by its length, but a second row of plain words does.
    headed_below = row + 2 < len(top.filled) and (top.word[row + 1] >= top.used).all()
    if top.used.sum() == 2 and " " in cells[0] and headed_below and not top.is_annotation(row + 1):
        return bool(top.holds_data[row + 2])
    short = not top.filled[row, np.flatnonzero(top.used)[-1]]
    return bool(short or cells[0].startswith("# ") or ": " in cells[0])


def _is_numbered_header(top: Top, row: int) -> bool:
    """Tell whether a row of numbers is years, months or 1, 2, 3, as headers are."""
    cells = [
        cell for cell, number in zip(top.grid.row(row), top.number[row], strict=True) if number
    ]
    if len(set(cells)) == len(cells) > 1 and all(_MONTH.fullmatch(cell or "") for cell in cells):
        return True
    if not all(cell and cell.isascii() and cell.isdigit() and len(cell) <= 4 for cell in cells):
        return False
    numbers = np.array([int(cell or 0) for cell in cells])
    years = ((numbers >= 1900) & (numbers <= 2100)).all() and len(set(numbers)) == len(numbers)
    counting = len(numbers) > 2 and numbers[0] in (0, 1) and (np.diff(numbers) == 1).all()
    return bool((years and len(numbers) > 1) or counting)
