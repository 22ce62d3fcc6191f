"""Rounding parts so that they still add up."""

import numpy as np

from shapdash.arrays import Floats


def round_to_total(parts: Floats, total: float, decimals: int) -> Floats:
    """By largest remainders. `total` is already rounded, and a part that is nothing stays so."""
    scale = 10.0**decimals
    due = np.asarray(parts, dtype=float) * scale
    units = np.round(due)
    short = float(np.round(total * scale) - units.sum())
    if short:
        errors = (due - units) * np.sign(short)
        movable = np.flatnonzero(np.abs(due) > 1e-6) if (np.abs(due) > 1e-6).any() else [0]
        order = np.asarray(movable)[np.argsort(-errors[movable], kind="stable")]
        rounds, rest = divmod(abs(short), len(order))
        units[order] += np.sign(short) * (rounds + (np.arange(len(order)) < rest))
    return np.asarray(units / scale + 0.0)
