"""Items that are people or IDs, whom an export names only on request."""

import re
from collections.abc import Iterable

from shapdash.analyses.change.report.view import Bridge
from shapdash.analyses.change.where.people import names_people
from shapdash.change.rows import item_label
from shapdash.notes import Note
from shapdash.words import quoted

_QUOTED = re.compile("“[^”]*”")


def are_people(bridge: Bridge) -> bool:
    """Tell whether the items or the dimensions name people, or have IDs that are no product's."""
    where, items = bridge.split.where, bridge.split.by_item.index
    if where and where.names_people:
        return True
    columns = enumerate(bridge.setup.by or ()) if bridge.has_items else ()
    return any(names_people(name, items.get_level_values(place)) for place, name in columns)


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
