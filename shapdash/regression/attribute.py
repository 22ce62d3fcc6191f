"""The entry to the regression game."""

from dataclasses import replace
from numbers import Integral, Real

import pandas as pd

from shapdash import limits
from shapdash.errors import InputError, check_seed
from shapdash.parallel import Progress, one_blas_thread, stage
from shapdash.regression.analysis import Method, analyse
from shapdash.regression.result import R2Attribution
from shapdash.regression.roles import Roles
from shapdash.regression.segments import Segments, analyse_segments, segment_rows


def split_r2(
    data: pd.DataFrame, roles: Roles, method: Method, progress: Progress = None
) -> R2Attribution:
    """Split a regression's R² between its players, and again for each segment.

    The method is that of Lindeman, Merenda and Gold (1980).
    """
    _check(method)
    with one_blas_thread():
        if roles.segment is None:
            return analyse(data, roles, method, progress)
        rows = segment_rows(data[roles.segment])
        split = 1 / (1 + 2 * len(rows)) if method.bootstrap and len(rows) > 2 else 0.4
        whole = analyse(data, roles, method, stage(progress, 0, split))
        parts = analyse_segments(data, rows, roles, method, stage(progress, split, 1))
    notes = (*whole.notes, *parts.notes)
    return replace(whole, segments=parts.results, differences=parts.differences, notes=notes)


def split_segments(
    data: pd.DataFrame, roles: Roles, method: Method, progress: Progress = None
) -> Segments:
    """Work out the segments that `split_r2` gives, without the whole again."""
    with one_blas_thread():
        return analyse_segments(data, segment_rows(data[roles.segment]), roles, method, progress)


def _check(method: Method) -> None:
    if method.model not in ("linear", "logistic"):
        raise InputError(f'The model must be "linear" or "logistic", not {method.model!r}.')
    if method.missing not in ("drop", "fill", "pairwise"):
        raise InputError(f'missing must be "drop", "fill" or "pairwise", not {method.missing!r}.')
    if (method.model, method.missing) == ("logistic", "pairwise"):
        raise InputError(
            "A logistic regression needs whole rows, so it cannot use answers pairwise. Drop or "
            "fill the gaps, or use a linear regression."
        )
    resamples = method.bootstrap
    if not isinstance(resamples, Integral) or not (
        resamples == 0 or 2 <= resamples <= limits.RESAMPLES
    ):
        raise InputError(
            f"bootstrap is the number of resamples: 0 for none, or 2 to {limits.RESAMPLES:,} "
            f"(1,000 is usual), not {resamples!r}."
        )
    if not isinstance(method.tolerance, Real) or not method.tolerance > 1e-12:
        raise InputError(
            f"The tolerance must be above zero, such as 0.001, not {method.tolerance!r}."
        )
    check_seed(method.seed)
