"""The volume that goes with an amount."""

import re

import numpy as np

from shapdash.analyses.change.columns import headers
from shapdash.analyses.change.columns.headers import role_of
from shapdash.analyses.change.columns.items import priced_items
from shapdash.analyses.change.columns.lines import lines_of
from shapdash.analyses.change.columns.sample import Sample, ratio
from shapdash.analyses.change.columns.steady import Neighbours
from shapdash.analyses.change.setup import ChangeSetup
from shapdash.lexicon import has_word, in_words

_MOST_TRIED = 30
_STEADIER = 0.35
"""The spread of a price, as a part of that of the amounts which it gives."""
_SHORTEST_STEM = 4
_LINKS = ("per", "pro", "je", "par", "por")


def likely_volumes(amount: str, setup: ChangeSetup, sample: Sample) -> list[str]:
    """List the likeliest volume, and then any other that the table gives as much reason for."""
    names = [n for n in sample.figures if n != amount and not headers.is_for_one_unit(n)]
    if not headers.is_beside_the_point(amount):
        names = [name for name in names if not headers.is_beside_the_point(name)]
    for line in lines_of(sample):
        if amount in (line.total, line.price):
            return [line.quantity]

    is_rate = headers.is_for_one_unit(amount)
    counts = [name for name in names if role_of(name) in ("units", "trials", "count")]
    counts = [name for name in counts if not np.nansum(sample.figures[name]) < 0]
    if is_rate:
        vague = [name for name in names if role_of(name) == "unknown"]
        divisors = [name for name in (*counts, *vague) if _is_named_in(name, amount)]
        if divisors:
            return divisors[:1]
    for concept in ("units", "goods", "trials", "headcount"):
        named = [name for name in counts if has_word(name, concept)]
        if len(named) > 1 and not is_rate:
            return [steadiest_volume(amount, setup, sample, named) or named[0]]
        if named:
            return named
    found = None if is_rate else steadiest_volume(amount, setup, sample)
    return [found] if found else []


def steadiest_volume(
    amount: str, setup: ChangeSetup, sample: Sample, names: list[str] | None = None
) -> str | None:
    """Find the count that an amount follows, at a price which is steady within each item."""
    if amount not in sample.figures:
        return None
    if names is None:
        if not sample.is_money(amount):
            return None
        counts = (n for n in sample.figures if role_of(n) in ("unknown", "units", "count"))
        names = [name for name in counts if not sample.is_money(name)][:_MOST_TRIED]
    if not names:
        return None
    amounts = sample.figures[amount]
    pairs = Neighbours.within(sample, priced_items(setup, sample))
    spreads = {name: pairs.spread(ratio(amounts, sample.figures[name])) for name in names}
    limit = _STEADIER * pairs.spread(amounts)
    steady = [name for name in names if spreads[name] < limit]
    return min(steady, key=spreads.__getitem__, default=None)


def _is_named_in(count: str, rate: str) -> bool:
    """Tell whether a rate's header says that it is for one of these, as "per session" does."""
    words = re.findall(r"\w+", in_words(rate))
    links = [place for place, word in enumerate(words) if word in _LINKS]
    after_link = words[links[-1] + 1 :] if links else words
    stems = [word for word in after_link if len(word) >= _SHORTEST_STEM]
    last = in_words(count).rpartition(" ")[2]
    is_count = bool(links) or role_of(count) != "unknown"
    return is_count and any(last.startswith(stem) and len(last) <= len(stem) + 2 for stem in stems)
