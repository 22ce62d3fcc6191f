"""Circumstances, such as the opponent or the venue, as columns of a log's regression."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from shapdash import limits
from shapdash.columns import check_table, is_numeric
from shapdash.dates import AmbiguousDates, read_dates
from shapdash.errors import InputError
from shapdash.notes import Note
from shapdash.words import count, name_key, quoted

_CODED = re.compile(r"(week)?day( of( the)? week)?|dow|month|opponent|venue|.*\b(id|code)")


@dataclass(frozen=True)
class Controls:
    columns: sparse.csc_array
    sizes: tuple[int, ...]
    """How many of the columns each control has."""
    names: tuple[str, ...]
    notes: tuple[Note, ...]


def check_controls(controls: object, rows: int) -> pd.DataFrame:
    if not isinstance(controls, pd.DataFrame):
        raise InputError("The controls must be a pandas DataFrame, with a row for each line-up.")
    check_table(controls)
    if len(controls) != rows:
        raise InputError(
            f"There are {count(rows, 'line-up')} but {count(len(controls), 'row')} of controls."
        )
    return controls


def encode_controls(frame: pd.DataFrame) -> Controls:
    """A number has one column, and anything else a column for each value. A date is its weekday."""
    blocks, names, notes = [sparse.csc_array((len(frame), 0))], [], []
    for name, column in frame.items():
        title = str(name)
        if (weekdays := _weekdays(column)) is not None:
            column, title = weekdays, f"the weekday of {name}"
        elif is_numeric(column) and not _CODED.fullmatch(name_key(name).replace("_", " ")):
            values = column.to_numpy(dtype=float, na_value=np.nan)
            known = np.abs(values) < 1e100
            if len(np.unique(values[known])) > 1:
                if gaps := int((~known).sum()):
                    notes.append(
                        Note(
                            f"{quoted(name)} is taken as average in {count(gaps, 'row')}.",
                            "assumption",
                            column=name,
                        )
                    )
                scaled = np.where(known, (values - values[known].mean()) / values[known].std(), 0)
                blocks.append(sparse.csc_array(scaled[:, None]))
                names.append(title)
                continue
        codes, levels = pd.factorize(column, use_na_sentinel=False)
        merged, levels = pd.factorize(pd.Index([name_key(level) for level in levels]))
        if not 1 < len(levels) < len(frame):
            which = "one value" if len(levels) < 2 else "another value in every row"
            notes.append(
                Note(
                    f"{quoted(name)} is not allowed for, since it has {which}.",
                    "left out",
                    column=name,
                )
            )
            continue
        places = np.arange(len(frame)), merged[codes]
        blocks.append(sparse.csc_array((np.ones(len(frame)), places)))
        names.append(title)
    sizes = tuple(block.shape[1] for block in blocks[1:])
    if sum(sizes) > limits.CONTROL_LEVELS:
        raise InputError(
            f"The controls have {sum(sizes):,} different values, and the limit is "
            f"{limits.CONTROL_LEVELS}. Leave out {quoted(names[int(np.argmax(sizes))])}."
        )
    return Controls(sparse.hstack(blocks, format="csc"), sizes, tuple(names), tuple(notes))


def _weekdays(column: pd.Series) -> pd.Series | None:
    if (dates := read_dates(column)) is None:
        return None
    try:
        days = np.append(dates.settled(None).days, np.datetime64("NaT", "D"))[dates.codes]
    except AmbiguousDates as doubt:
        raise InputError(f"{doubt.args[0]} Add a column of weekdays, and use that.") from doubt
    return pd.Series(pd.DatetimeIndex(days).day_of_week)
