"""Columns such as the opponent or the venue, which a log can allow for."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import fdtrc

from shapdash import lexicon, limits
from shapdash.arrays import Floats
from shapdash.columns import find_column
from shapdash.errors import InputError
from shapdash.notes import Choice, Note
from shapdash.tables.file_table import FileTable
from shapdash.words import name_key, quoted, quoted_listing, verb

_CIRCUMSTANCES = re.compile(
    lexicon.pattern("opponent") + r"|vs?\.?|venue|(at )?home( ?(/|or) ?away)?|h/a"
    r"|weekday|day of (the )?week|weekend|holiday|competition|weather"
)
_BY_CHANCE = 0.001
_STRONG = 0.25
"""Of the variance of the results. A home advantage explains about a tenth of that."""


def control_columns(table: FileTable, wanted: Sequence[str], used: list[str]) -> list[str]:
    """Find the columns that the user wants allowed for."""
    listed = [wanted] if wanted and isinstance(wanted, str) else wanted
    names = list(dict.fromkeys(str(find_column(table.frame, name, "a control")) for name in listed))
    for name in names:
        if name in used:
            raise InputError(f"{quoted(name)} holds the results or players, so it is no control.")
    return names


def offer_controls(by_match: pd.DataFrame, results: Floats) -> list[Note]:
    """Offer to allow for circumstances. Where one plainly sways the results, that is a doubt."""
    most_levels = min(len(by_match) - 1, limits.CONTROL_LEVELS / 2)
    names = [
        name
        for name in by_match
        if _CIRCUMSTANCES.fullmatch(name_key(name)) and 1 < by_match[name].nunique() <= most_levels
    ]
    if not names:
        return []
    sentence = f"Results count as they stand, whatever the {quoted_listing(names)}."
    offer = Choice("Allow for it" if len(names) == 1 else "Allow for them", {"controls": names})
    note = Note(sentence, "role", matters=True, choices=[offer])
    if not any(_sways(by_match[name], results) for name in names):
        return [note]
    question = (
        f"{quoted_listing(names)} {verb(len(names), 'makes', 'make')} some results much easier "
        "than others. Should the shares allow for that?"
    )
    return [note.in_doubt(question, Choice("Count results as they stand", {"controls": ""}))]


def _sways(column: pd.Series, results: Floats) -> bool:
    """Tell whether a column explains much of the results, by a one-way analysis of variance."""
    known = np.isfinite(results) & column.notna().to_numpy()
    values = pd.Series(results[known])
    groups = values.groupby(column.to_numpy()[known])
    between, within = groups.ngroups - 1, len(values) - groups.ngroups
    if min(between, within) < 1 or not values.var():
        return False
    explained = groups.transform("mean").var() / values.var()
    ratio = (explained / between) / max((1 - explained) / within, 1e-12)
    return bool(explained > _STRONG and fdtrc(between, within, ratio) < _BY_CHANCE)
