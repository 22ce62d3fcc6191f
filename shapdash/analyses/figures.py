"""The numbers behind a finding, by which two readings of a file are compared."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

_SAME = 0.02
"""Of the whole. Nobody would decide differently on figures that are this close."""
_TRIVIAL = 0.005
"""Of the whole. A smaller part may change its sign unnoticed."""
_ROUNDING = 1e-9


@dataclass(frozen=True, eq=False)
class Figures:
    """What a reader would copy from a result."""

    parts: pd.Series
    """Each player's part, by name."""
    levels: tuple[float, ...] = ()
    """The finding's other figures, such as R², or a total before and after."""
    level_scale: float = 1.0
    """The size against which a difference in those is judged."""

    @property
    def whole(self) -> float:
        """The size against which a difference in a part is judged. Parts may cancel out."""
        return float(max(abs(self.parts.sum()), self.parts.abs().max()))


def agree(first: Figures, second: Figures) -> bool:
    """Tell whether two findings have the same leader and signs, and nearly the same figures."""
    whole = max(first.whole, second.whole)
    parts, other_parts = first.parts.align(second.parts, fill_value=0.0)
    ours, theirs = parts.to_numpy(dtype=float), other_parts.to_numpy(dtype=float)
    if not (_leaders(ours, whole) & _leaders(theirs, whole)).any():
        return False
    if _sign(ours.sum(), whole) != _sign(theirs.sum(), whole):
        return False
    is_visible = np.maximum(abs(ours), abs(theirs)) > _TRIVIAL * whole
    if (ours * theirs < 0)[is_visible].any():
        return False

    part_gaps = abs(np.append(ours - theirs, ours.sum() - theirs.sum()))
    level_gaps = abs(np.subtract(first.levels, second.levels))
    level_scale = max(first.level_scale, second.level_scale)
    return bool((part_gaps <= _SAME * whole).all() and (level_gaps <= _SAME * level_scale).all())


def _leaders(parts: np.ndarray, whole: float) -> np.ndarray:
    """Mark the largest part, and any that tie with it."""
    return np.asarray(abs(parts) >= abs(parts).max() - _ROUNDING * whole)


def _sign(total: float, whole: float) -> float:
    return float(np.sign(total)) if abs(total) > _ROUNDING * whole else 0.0
