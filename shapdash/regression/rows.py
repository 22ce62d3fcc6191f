"""Which rows a regression uses: gaps dropped, filled or kept, weights checked."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from shapdash.columns import is_numeric
from shapdash.errors import InputError
from shapdash.notes import Note, warning
from shapdash.regression.roles import Roles
from shapdash.words import count, listing, number, quoted, verb

Missing = Literal["drop", "fill", "pairwise"]
MANY_LOST = 0.2
"""Of the rows that have the target."""


@dataclass(frozen=True)
class UsedRows:
    frame: pd.DataFrame
    gaps: pd.DataFrame
    notes: tuple[Note, ...]


def select_rows(data: pd.DataFrame, roles: Roles, missing: Missing) -> UsedRows:
    """Settle the rows once, so that every subset of predictors is fitted to the same ones."""
    essential = [roles.target, *([] if roles.weights is None else [roles.weights])]
    names = list(dict.fromkeys([*essential, *roles.inputs]))
    frame = data[names].reset_index(drop=True)
    absent = np.array([is_absent(frame[name]) for name in names]).reshape(len(names), len(frame))
    with_gaps = absent[:, absent.any(axis=0)]
    alone = with_gaps[:, with_gaps.sum(axis=0) == 1].sum(axis=1)
    gaps = pd.DataFrame({"missing": with_gaps.sum(axis=1), "only_gap": alone}, index=names)
    gaps = gaps[gaps["missing"] > 0].sort_values("missing", ascending=False, kind="stable")

    dropped = np.asarray(absent[: len(essential) if missing == "fill" else None].any(axis=0))
    if missing == "pairwise":
        # A row with one value is part of no correlation.
        values = (~absent[[name != roles.weights or name in roles.inputs for name in names]]).sum(0)
        dropped = (values < 2) | absent[1 : len(essential)].any(axis=0)
    notes = []
    if lost := int(dropped.sum()):
        causes = gaps[gaps.index.isin(essential)] if missing == "fill" else gaps
        if missing == "pairwise":
            causes = pd.DataFrame({"missing": absent[:, dropped].sum(axis=1)}, index=names)
            causes = causes[causes["missing"] > 0]
        worst = listing((f"{quoted(n)} ({k:,})" for n, k in causes["missing"].items()), 4)
        sentence = (
            f"{lost:,} of {count(len(frame), 'row')} {verb(lost, 'is', 'are')} left out for a "
            f"missing or infinite value in {worst}."
        )
        usable = ~absent[: len(essential)].any(axis=0)
        if (dropped & usable).sum() > MANY_LOST * usable.sum():
            notes.append(warning(f"{sentence} The finding is about the rest."))
        else:
            notes.append(Note(sentence, "left out"))

    if roles.weights is not None:
        weightless = _weightless(frame[roles.weights], dropped)
        if weightless.any():
            notes.append(
                Note(
                    f"Left out for a weight of zero: {count(int(weightless.sum()), 'row')}.",
                    "left out",
                )
            )
        dropped = dropped | weightless
    if dropped.any():
        frame, absent = frame[~dropped], absent[:, ~dropped]
    if absent.any() and missing == "fill":
        notes.append(Note(_fill(frame, absent, roles), "assumption"))
    return UsedRows(frame, gaps, tuple(notes))


def is_absent(column: pd.Series) -> np.ndarray:
    if is_numeric(column):
        return ~np.isfinite(column.to_numpy(dtype=float, na_value=np.nan))
    return np.asarray(column.isna())


def _weightless(weights: pd.Series, dropped: np.ndarray) -> np.ndarray:
    if not is_numeric(weights):
        raise InputError(f"The weights {quoted(weights.name)} must be numbers.")
    values = np.where(dropped, np.nan, weights.to_numpy(dtype=float, na_value=np.nan))
    if (negative := np.flatnonzero(values < 0)).size:
        raise InputError(
            f"The weights {quoted(weights.name)} cannot be negative, but data row "
            f"{negative[0] + 1:,} has {number(values[negative[0]])}."
        )
    return np.asarray(values == 0)


def _fill(frame: pd.DataFrame, absent: np.ndarray, roles: Roles) -> str:
    """Put each column's mean, or its most common category, in its gaps; return the note."""
    weights = np.ones(len(frame)) if roles.weights is None else frame[roles.weights].to_numpy(float)
    filled: dict[Hashable, int] = {}
    for name, gaps in zip(frame.columns, absent, strict=True):
        if gaps.all():
            raise InputError(f"{quoted(name)} has no values to fill its gaps from. Leave it out.")
        if not gaps.any():
            continue
        column = frame[name]
        if is_numeric(column) and name not in roles.categorical:
            values = column.to_numpy(dtype=float, na_value=np.nan)
            frame[name] = np.where(gaps, np.average(values[~gaps], weights=weights[~gaps]), values)
        else:
            codes, levels = pd.factorize(column[~gaps])
            frame[name] = column.mask(gaps, levels[np.bincount(codes, weights[~gaps]).argmax()])
        filled[name] = int(gaps.sum())
    where = listing(f"{quoted(name)} ({gaps:,})" for name, gaps in filled.items())
    return (
        f"Gaps in {where} are filled with the column's mean, or its most common category. "
        "That tends to shrink those shares and makes intervals too narrow."
    )
