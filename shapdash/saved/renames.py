"""Following names through an edit, so that what was typed for a player stays theirs."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import product

from shapdash.words import name_key

_ALIKE = 0.6


def earlier_positions(before: Sequence[str], after: Sequence[str]) -> list[int | None]:
    """For each name after an edit, its position before; None for a newcomer.

    A name that stands where a vanished one stood is that player, renamed.
    """
    old, new = [name_key(name) for name in before], [name_key(name) for name in after]
    place = {key: position for position, key in enumerate(old)}
    positions = [place.get(key) for key in new]

    def likeness(pair: tuple[int, int]) -> float:
        return SequenceMatcher(None, old[pair[0]], new[pair[1]]).ratio()

    for _, start, end, first, last in SequenceMatcher(None, old, new, False).get_opcodes():
        fresh = [j for j in range(first, last) if positions[j] is None]
        gone = [i for i in range(start, end) if fresh and old[i] not in new]
        while gone and fresh:
            i, j = gone[0], fresh[0]
            if len(gone) != len(fresh) and len(gone) * len(fresh) <= 100:
                alike = max(product(gone, fresh), key=likeness)
                i, j = alike if likeness(alike) >= _ALIKE else (i, j)
            positions[j] = i
            gone.remove(i)
            fresh.remove(j)
    return positions
