"""A distinct name for every column."""

from collections import Counter

from shapdash.words import listing, quoted


def name_columns(cells: list[str | None]) -> tuple[list[str], list[str]]:
    """Distinct names for the header's cells, and notes on those that had to be made up."""
    typed = [" ".join(cell.split()) if cell else "" for cell in cells]
    taken, seen = set(typed), Counter[str]()
    names: list[str] = []
    blank: list[str] = []
    renamed: list[str] = []
    for place, text in enumerate(typed, 1):
        name = stem = text or f"Column {place}"
        if not text or seen[text]:
            while name in taken:
                seen[stem] = max(seen[stem], 1) + 1
                name = f"{stem} ({seen[stem]})"
            taken.add(name)
            (renamed if text else blank).append(quoted(name))
        seen[text] = max(seen[text], 1)
        names.append(name)
    notes = [f"Columns with a blank header are called {listing(blank)}."] if blank else []
    notes += [f"Duplicate headers are told apart as {listing(renamed)}."] if renamed else []
    return names, notes
