"""Which shares really differ between a segment and all other rows."""

from collections.abc import Hashable, Mapping

import numpy as np
import pandas as pd

from shapdash.arrays import Floats
from shapdash.regression.result import R2Attribution

_CONFIDENCE = 0.95
_LOST_ROWS = 5
"""Set by simulation, to hold that confidence in segments of 60 rows."""


def differences(
    sides: Mapping[Hashable, tuple[R2Attribution, R2Attribution]],
) -> pd.DataFrame | None:
    """A row for each segment and player, from the results of the segment and of all other rows.

    The largest standardised difference in each resample gives one threshold for the whole table
    (the max-T method), so all the intervals hold together 95% of the time.
    """
    pairs, values, angles, strays, widening, inflated = [], [], [], [], [], []
    for segment, (own, rest) in sides.items():
        assert own.resampled is not None and rest.resampled is not None
        ours, theirs = own.percentages["shapley"], rest.percentages["shapley"]
        angle = _angle(ours) - _angle(theirs)
        stray = _angle(own.resampled) - _angle(rest.resampled) - angle
        if (~np.isnan(stray[:, 0])).sum() > 1:
            pairs += [(segment, player) for player in ours.index]
            values.append((ours - theirs).to_numpy())
            angles.append((angle, _angle(ours) + _angle(theirs)))
            strays.append(stray)
            # In a small sample, a bootstrap's error is both too low and itself uncertain.
            rows = min(side.n_people or side.n_rows for side in (own, rest))
            widening += [rows / max(rows - len(ours) - _LOST_ROWS, 1)] * len(ours)
            # Chance gives a category more in the smaller side, which is no real difference.
            inflated.append((own.chance + rest.chance).to_numpy() > 0)
    if not pairs:
        return None
    stray, value, (angle, total) = np.hstack(strays), np.hstack(values), np.hstack(angles)
    errors = np.maximum(np.nanstd(stray, axis=0, ddof=1), 1e-7)
    largest = np.nan_to_num(np.abs(stray) / errors).max(axis=1)
    margin = np.quantile(largest, _CONFIDENCE, method="higher") * errors * widening
    # Back in points, since sin²a − sin²b = sin(a + b) sin(a − b).
    low, high = (
        100 * np.sin(total) * np.sin(np.clip(angle + side * margin, -np.pi / 2, np.pi / 2))
        for side in (-1, 1)
    )
    differs = ((low > 1e-9) | (high < -1e-9)) & ~np.hstack(inflated)
    return pd.DataFrame(
        {"difference": value, "low": low, "high": high, "differs": differs},
        pd.MultiIndex.from_tuples(pairs, names=["segment", "player"]),
    )


def _angle(percentages: pd.Series | pd.DataFrame) -> Floats:
    """The arcsine scale, on which a small share is about as uncertain as a large one."""
    return np.asarray(np.arcsin(np.sqrt(np.clip(percentages.to_numpy() / 100, 0, 1))))
