"""Each column in words: its label, kind, scale and what counts as no answer."""

from collections.abc import Iterable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from shapdash.analyses.drivers.resolve import ResolvedDrivers, columns_in_use
from shapdash.analyses.scoring import ScoredTable
from shapdash.columns import is_numeric, options_in
from shapdash.reports.blocks import Block, sheet
from shapdash.reports.report import Section
from shapdash.survey.questions import battery_of
from shapdash.survey.scoring import TICK_BOXES, Scoring
from shapdash.words import count

COLUMNS = "Columns"
STEP = " < "
_MOST_BARS = 12
_PICTURED_ROWS = 20_000


def codebook_section(resolved: ResolvedDrivers[Any], key: object) -> tuple[Section, list[str]]:
    """Give the section on the columns in use, and what it goes without in an export."""
    table = resolved.table
    in_use = columns_in_use(resolved.setup, table)

    def blocks(*, with_strays: bool = True) -> list[Block]:
        described = codebook(table, in_use, with_strays=with_strays)
        return [sheet(COLUMNS, "Column", described, is_detail=True)]

    has_strays = any(table.scorings[name].outsiders for name in in_use)
    section = Section(COLUMNS, key, blocks, without_rows=partial(blocks, with_strays=False))
    return section, ["answers that are off their scale"] if has_strays else []


def codebook(table: ScoredTable, names: Iterable[str], *, with_strays: bool = True) -> pd.DataFrame:
    """Describe how each of these columns was scored, in a row for each.

    Strays are answers that are off the scale, such as a comment that one person typed.
    """
    rows = {}
    for name in names:
        scoring = table.scorings[name]
        strays = () if with_strays else scoring.outsiders
        missing = [scoring.title(answer) for answer in scoring.missing if answer not in strays]
        missing += [count(len(strays), "other answer")] if strays else []
        rows[name] = (
            table.columns[name].label,
            scoring.kind,
            STEP.join(map(scoring.title, scoring.points)),
            "; ".join(missing),
            int(table.frame[name].count()),
        )
    headers = ["Label", "Kind", "Scale, low to high", "Not answered", "Answers"]
    return pd.DataFrame(list(rows.values()), list(rows), headers)


def picture(column: pd.Series, scoring: Scoring) -> list[float]:
    """Give the heights of a small bar chart of a scored column, the tallest being one."""
    values = column.iloc[:: max(1, len(column) // _PICTURED_ROWS)].dropna()
    if scoring.kind == "scale":
        heights = [scoring.counts[answer] for answer in scoring.points]
    elif scoring.separator:
        options = values.map(lambda cell: options_in(cell, scoring.separator)).explode()
        heights = options.value_counts().tolist()[:_MOST_BARS]
    elif scoring.kind in ("category", *TICK_BOXES) or (scoring.kind == "number" and scoring.counts):
        counts = values.value_counts()
        heights = (counts.sort_index() if is_numeric(values) else counts[:_MOST_BARS]).tolist()
    elif scoring.kind == "number":
        heights = _histogram(values.to_numpy(dtype=float))
    else:
        heights = []
    return [height / max(heights) for height in heights]


def _histogram(numbers: np.ndarray) -> list[int]:
    halves = numbers[np.isfinite(numbers)] / 2  # so that their span cannot overflow
    span = np.ptp(halves) if len(halves) else 0
    if not span:
        return []
    places = (halves - halves.min()) / span * (_MOST_BARS - 0.5)
    return np.bincount(places.astype(int)).tolist()


def _battery(table: ScoredTable, name: str) -> str:
    return battery_of(name, table.columns[name].label)


def sharing(table: ScoredTable, name: str) -> list[str]:
    """List the columns with the same answers, unused points aside; for a scale, in its battery."""
    kind = table.scorings[name].kind
    own = table.answer_sets[name]

    def is_like(other: str) -> bool:
        theirs = table.answer_sets[other]
        common = len(own & theirs)
        shares_two_thirds = common > 0 and 3 * common >= 2 * len(own | theirs)
        if not shares_two_thirds or table.scorings[other].kind != kind:
            return False
        return kind == "category" or _battery(table, other) == _battery(table, name)

    return [other for other in table.answer_sets if other == name or is_like(other)]
