"""Which shares really differ between a segment and all other rows."""

from collections.abc import Hashable, Mapping

import numpy as np
import pandas as pd

from shapdash.regression.result import R2Attribution

_CONFIDENCE = 0.95


def differences(
    sides: Mapping[Hashable, tuple[R2Attribution, R2Attribution]],
) -> pd.DataFrame | None:
    """A row for each segment and player, from the results of the segment and of all other rows.

    The largest standardised difference in each resample gives one threshold for the whole table
    (Westfall and Young 1993), so all the intervals hold together 95% of the time.
    """
    estimates, draws = {}, []
    for segment, (own, rest) in sides.items():
        assert own.resampled is not None and rest.resampled is not None
        difference = own.percentages["shapley"] - rest.percentages["shapley"]
        drawn = (own.resampled - rest.resampled).to_numpy()
        if difference.notna().all() and (~np.isnan(drawn[:, 0])).sum() > 1:
            estimates[segment] = difference
            draws.append(drawn)
    if not estimates:
        return None
    resampled = np.hstack(draws)
    errors = np.nanstd(resampled, axis=0, ddof=1)
    strays = np.abs(resampled - np.nanmean(resampled, axis=0)) / np.maximum(errors, 1e-9)
    threshold = np.quantile(np.nan_to_num(strays).max(axis=1), _CONFIDENCE, method="higher")
    values, margin = np.concatenate(list(estimates.values())), threshold * errors
    pairs = [(segment, player) for segment, found in estimates.items() for player in found.index]
    return pd.DataFrame(
        {
            "difference": values,
            "low": values - margin,
            "high": values + margin,
            "differs": np.abs(values) > margin + 1e-9,
        },
        pd.MultiIndex.from_tuples(pairs, names=["segment", "player"]),
    )
