"""Rows that belong to the header: its second half, question text, and units."""

import re

import numpy as np

from shapdash.tables.guess.top import Top

_MOST_ROWS = 3
_MOST_TITLE_ROWS = 10
_SURVEY_MONKEY = re.compile(r"(Open-Ended )?Response")
_QUALTRICS = re.compile(r'\{"ImportId".*')
_YEAR = re.compile(r"(19|20)\d\d")


def find_joined_header(top: Top) -> slice | None:
    """The positions of the rows that name the columns only together."""
    for upper in range(min(_MOST_TITLE_ROWS, len(top.filled) - 2)):
        numbers = np.array(top.grid.row(upper), object)[top.number[upper]]
        if top.holds_data[upper] and not all(map(_YEAR.fullmatch, numbers)):
            return None
        if _is_marked_by_survey_tool(top, upper + 1):
            return slice(upper, upper + 2)
        if _has_labels_below(top, upper):
            return slice(upper, upper + 3)
        if _complete_each_other(top, upper) or _has_years_below(top, upper):
            return slice(upper, upper + 2)
        if _names_every_column(top, top.grid.row(upper)) and not len(numbers):
            return None
    return None


def _is_marked_by_survey_tool(top: Top, row: int) -> bool:
    cells = top.grid.row(row)
    marked = [place for place, cell in enumerate(cells) if _SURVEY_MONKEY.fullmatch(cell or "")]
    is_an_answer = any(_recurs(top, row, place) for place in marked)
    has_blanks = not all(cells) or not all(top.grid.row(row - 1))
    return bool(marked) and not is_an_answer and (len(marked) > 1 or has_blanks)


def _complete_each_other(top: Top, upper: int) -> bool:
    above, below = top.grid.row(upper), top.grid.row(upper + 1)
    first = next(cell for cell in above if cell)
    is_title = first.endswith(":") or (above[0] and sum(map(bool, above)) == 1)
    lengths = top.grid.lengths
    if is_title or (lengths is not None and lengths[upper] < lengths[upper + 1]):
        return False
    return bool(
        (top.word[upper + 1] & top.numeric).any()
        and not (top.number[upper + 1] & top.numeric).any()
        and not _names_every_column(top, above)
        and not _names_every_column(top, below)
        and _names_every_column(top, join_header([above, below]))
    )


def _has_years_below(top: Top, upper: int) -> bool:
    """Such as Units and Revenue, each over 2024 and 2025."""
    above, below, data = (top.grid.row(upper + step) for step in range(3))
    places = [place for place in np.flatnonzero(top.numeric) if below[place]]
    years = [below[place] or "" for place in places]
    headings, names = ({row[p] for p in places} for row in (above, join_header([above, below])))
    return (
        all(map(_YEAR.fullmatch, years))
        and 1 < len(set(years)) < len(years) == len(names)
        and len(headings - {None}) < len(years)
        and not all(_YEAR.fullmatch(data[place] or "") for place in places)
    )


def _has_labels_below(top: Top, upper: int) -> bool:
    """Under two header rows, pandas names the columns of labels in a row of its own."""
    third, labels = upper + 2, int(top.numeric.argmax())
    is_bare = np.asarray(~top.filled[third:, labels:].any(axis=1))
    if not (labels and top.word[third, :labels].all() and is_bare[0] and is_bare.sum() == 1):
        return False
    rows = [top.grid.row(row) for row in range(upper, third + 1)]
    is_halved = all(len({*filter(None, row[labels:])}) < len(row[labels:]) for row in rows)
    return is_halved and _names_every_column(top, join_header(rows))


def _names_every_column(top: Top, cells: list[str | None]) -> bool:
    names = [cell for cell, used in zip(cells, top.used, strict=True) if used]
    return all(names) and len(set(names)) == len(names)


def join_header(rows: list[list[str | None]]) -> list[str | None]:
    """One name a column. A heading stands over the blank cells to its right, as when merged."""
    *upper, last = rows
    if len(upper) > 1 and None in last and not any(last[last.index(None) :]):
        # It names just the columns of labels, over which the other rows have their own titles.
        return [own or above for own, above in zip(last, join_header(upper), strict=True)]
    names = rows[0]
    for lower in rows[1:]:
        joined: list[str | None] = []
        heading = None
        for above, below in zip(names, lower, strict=True):
            heading = above or heading
            if not below or (above and (above == below or _SURVEY_MONKEY.fullmatch(below))):
                joined.append(above)
            else:
                joined.append(f"{heading} - {below}" if heading else below)
        names = joined
    return names


def count_label_rows(body: Top) -> int:
    """How many rows under the header hold units, question text or only dashes."""
    most = max(0, min(_MOST_ROWS, len(body.filled) - 1))
    for row in reversed(range(most)):
        if any(_QUALTRICS.fullmatch(cell or "") for cell in body.grid.row(row)):
            return row + 1
    for row in range(most):
        is_worded = body.is_annotation(row) or body.is_heading(row) or _asks_questions(body, row)
        if not is_worded and any(cell and cell.strip("-–=") for cell in body.grid.row(row)):
            return row
    return most


def may_be_label_row(body: Top) -> bool:
    """Tell whether the first row alone has nothing but words, as a second header row would."""
    if len(body.filled) < 3 or not body.numeric.any() or not body.word[0, body.used].all():
        return False
    if body.word[1:, body.numeric].any():
        return False
    return not any(_recurs(body, 0, place) for place in np.flatnonzero(body.used).tolist())


def headings_over_header(top: Top, upper: int) -> bool:
    """Tell whether a row only groups the names below it, like "Details,,Values"."""
    lower = upper + 1
    if lower + 1 >= len(top.filled) or not top.word[lower, top.used].all():
        return False
    above, below = top.grid.row(upper), top.grid.row(lower)
    headings = [cell for cell, used in zip(above, top.used, strict=True) if used]
    # A blank corner is no sign: tables from R and pandas have one.
    is_grouped = not all(headings[1:]) or len(set(headings)) < len(headings)
    return bool(
        is_grouped
        and _names_every_column(top, below)
        and top.holds_data[lower + 1]
        and not any(_recurs(top, lower, place) for place in np.flatnonzero(top.used).tolist())
        and not top.has_units(lower)
    )


def _asks_questions(body: Top, row: int) -> bool:
    """Where answers are words: in every column of a few set answers, this row has a sentence."""
    cells, closed = body.grid.row(row), []
    for place, column in enumerate(body.grid.columns):
        answers = column.text[row + 1 :].drop_null()
        if cells[place] and len(answers) >= max(6, 2 * len(answers.unique())):
            if answers.unique().to_pylist() == [cells[place]]:
                continue  # filled down the whole sheet, it tells nothing
            if body.number[row, place] or _recurs(body, row, place):
                return False
            closed.append(cells[place] or "")
    asked = sum("?" in cell for cell in closed)
    sentences = sum("?" in cell or len(cell.split()) > 3 for cell in closed)
    return bool(asked or len(closed) > 2) and 2 * sentences >= len(closed)


def _recurs(top: Top, row: int, place: int) -> bool:
    cells = top.grid.columns[place].text.to_pylist()
    return cells[row] in cells[row + 1 :]


def as_label(name: str, cell: str | None) -> str:
    """A question stands by itself, and a unit follows the name."""
    if (
        not cell
        or not cell.strip("-–=")
        or cell == name
        or _SURVEY_MONKEY.fullmatch(cell)
        or _QUALTRICS.fullmatch(cell)
    ):
        return ""
    is_unit = cell[0] in "([" or (" " not in cell and "?" not in cell)
    return f"{name} ({cell.strip('()[]')})" if is_unit else " ".join(cell.split())
