"""Members who will not govern together."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import TypeAlias

from shapdash import limits
from shapdash.errors import InputError
from shapdash.words import find_name, quoted

Refusals: TypeAlias = Iterable[Sequence[str]]
MEANING = "A coalition wins only if it contains a majority in which no pair refuse each other."


def camps(members: Sequence[str], refusals: Refusals) -> list[set[str]]:
    """The largest groups with no refusing pair, each given by who is left outside it."""
    foes: dict[str, set[str]] = defaultdict(set)
    for pair in refusals:
        if isinstance(pair, str) or len(pair) != 2:
            raise InputError(f'A refusal is a pair of names, such as ("A", "B"), not {pair!r}.')
        first, second = (find_name(name, members, "member") for name in pair)
        if first == second:
            raise InputError(f"{quoted(first)} cannot refuse to govern with itself.")
        foes[first].add(second)
        foes[second].add(first)
    found = list(islice(_peaceful_sets(foes), limits.CAMPS + 1))
    if len(found) > limits.CAMPS:
        raise InputError(
            f"The refusals split the members into more than {limits.CAMPS} possible camps, which "
            "is the limit. Remove some, or merge members who act alike."
        )
    return [set(foes) - inside for inside in found]


def _peaceful_sets(foes: dict[str, set[str]]) -> Iterator[set[str]]:
    """Maximal independent sets, by Bron and Kerbosch's method with a pivot."""
    stack: list[tuple[set[str], set[str], set[str]]] = [(set(), set(foes), set())]
    while stack:
        inside, waiting, passed = stack.pop()
        if not waiting and not passed:
            yield inside
        if not waiting:
            continue
        pivot = min(waiting | passed, key=lambda name: (len(waiting & foes[name]), str(name)))
        for name in sorted(waiting & (foes[pivot] | {pivot}), key=str):
            barred = foes[name] | {name}
            stack.append((inside | {name}, waiting - barred, passed - barred))
            waiting, passed = waiting - {name}, passed | {name}
