"""Items that are people or IDs, whom an export names only on request."""

import re
from collections.abc import Iterable

import pandas as pd

from shapdash.analyses.change.report.view import Bridge
from shapdash.change.rows import item_label
from shapdash.lexicon import has_word
from shapdash.notes import Note
from shapdash.tables.purposes import id_hint
from shapdash.words import quoted

_ADDRESS = r"[^@\s]+@[^@\s]+\.\w+"
_QUOTED = re.compile("“[^”]*”")
_GLANCE = 200


def are_people(bridge: Bridge) -> bool:
    """Tell whether any column of the items names people, or has IDs that are no product's."""
    if not bridge.has_items:
        return False
    items = bridge.split.by_item.index[:_GLANCE]
    has_addresses = pd.Series(map(item_label, items), dtype=object).str.contains(_ADDRESS).any()
    return bool(has_addresses) or any(map(_names_people, bridge.setup.by or ()))


def _names_people(header: str) -> bool:
    if id_hint(header) in ("person", "bare", "maybe"):
        return True
    if has_word(header, "product", "segment"):  # as in "Product name" or "Customer group"
        return False
    return id_hint(header) == "thing" or has_word(header, "person", "player")


def with_names_marked(notes: Iterable[Note], bridge: Bridge) -> list[Note]:
    """Give each note that quotes one of the items a wording without it."""
    items = bridge.split.by_item.index
    parts = (part for item in items if isinstance(item, tuple) for part in item)
    names = {*map(quoted, map(item_label, items)), *map(quoted, parts)}
    marked = []
    for note in notes:
        words = note.without_cells or note
        bare = _QUOTED.sub(lambda found: "“…”" if found[0] in names else found[0], words)
        marked.append(note if bare == words else note.changed(without_cells=bare))
    return marked
