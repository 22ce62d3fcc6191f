"""Each column in words: its label, kind, scale and what counts as no answer."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from shapdash.analyses.dataset.scoring import ScoredTable
from shapdash.columns import is_numeric, options_in
from shapdash.survey.questions import battery_of
from shapdash.survey.scoring import Scoring

STEP = " < "
_MOST_BARS = 12
_PICTURED_ROWS = 20_000


def codebook(data: ScoredTable, names: Iterable[str]) -> pd.DataFrame:
    rows = {
        name: (
            data.columns[name].label,
            scoring.kind,
            STEP.join(map(scoring.title, scoring.points)),
            "; ".join(map(scoring.title, scoring.missing)),
            int(data.frame[name].count()),
        )
        for name in names
        if (scoring := data.scorings[name])
    }
    headers = ["Label", "Kind", "Scale, low to high", "Not answered", "Answers"]
    return pd.DataFrame(list(rows.values()), list(rows), headers)


def picture(column: pd.Series, scoring: Scoring) -> list[float]:
    """The heights of a small bar chart of a scored column, the tallest being one."""
    values = column.iloc[:: max(1, len(column) // _PICTURED_ROWS)].dropna()
    if scoring.kind == "scale":
        heights = [scoring.counts[answer] for answer in scoring.points]
    elif scoring.separator:
        options = values.map(lambda cell: options_in(cell, scoring.separator)).explode()
        heights = options.value_counts().tolist()[:_MOST_BARS]
    elif scoring.kind in ("category", "tick box") or (scoring.kind == "number" and scoring.counts):
        counts = values.value_counts()
        heights = (counts.sort_index() if is_numeric(values) else counts[:_MOST_BARS]).tolist()
    elif scoring.kind == "number":
        numbers = values.to_numpy(dtype=float)
        numbers = numbers[np.isfinite(numbers)]
        span = np.ptp(numbers / 2) if len(numbers) else 0
        places = ((numbers / 2 - numbers.min() / 2) / span * (_MOST_BARS - 0.5)) if span else []
        heights = np.bincount(np.array(places, dtype=int)).tolist()
    else:
        heights = []
    return [height / max(heights) for height in heights]


def _battery(data: ScoredTable, name: str) -> str:
    return battery_of(name, data.columns[name].label)


def sharing(data: ScoredTable, name: str) -> list[str]:
    """The columns with the same answers, unused points aside; for a scale, within its battery."""

    kind, own = data.scorings[name].kind, data.answer_sets[name]
    return [
        other
        for other, theirs in data.answer_sets.items()
        if other == name
        or (
            (common := len(own & theirs))
            and 3 * common >= 2 * len(own | theirs)
            and data.scorings[other].kind == kind
            and (kind == "category" or _battery(data, other) == _battery(data, name))
        )
    ]
