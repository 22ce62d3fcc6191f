"""Columns that name people or hold IDs, whose values an export has only on request."""

import pandas as pd

from shapdash.lexicon import has_word
from shapdash.tables.purposes import id_hint

_ADDRESS = r"[^@\s]+@[^@\s]+\.\w+"
_GLANCE = 200


def names_people(header: str, values: pd.Index | pd.Series) -> bool:
    """Tell whether a column names people, or has IDs that are no product's and no place's."""
    glance = pd.Series(values[:_GLANCE].astype(str), dtype=object)
    if glance.str.contains(_ADDRESS).any() or id_hint(header) in ("person", "bare", "maybe"):
        return True
    is_group = has_word(header, "product", "segment", "place", "class")
    if is_group and not has_word(header, "role"):  # as in "Product name" or "Customer group"
        return False
    return id_hint(header) == "thing" or has_word(header, "person", "player")
