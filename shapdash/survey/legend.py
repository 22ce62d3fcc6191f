"""What a header says of its numbers, as in "Service (1 = very good, 5 = very poor, 9 = n/a)"."""

import re
from functools import lru_cache

_MEANS = r"\s*(?:[=:(]|[-–] |(?:being|is|means|ist|bedeutet|étant|signifie|es|siendo|betekent) )"
_ENTRY = re.compile(rf"(?<![\w.,])(-?\d{{1,2}}){_MEANS}\s*([^\d,;()\[\]=…?!]+)", re.IGNORECASE)
_AROUND = re.compile(
    r"^(?:(?:the|your|am|le|la|el|het) )+|(?:[\s.:/|–-]|\b(?:and|to|und|bis|et|à|y|a|en|tot)\b)+$",
    re.IGNORECASE,
)
_LONGEST_HEADER = 1000


@lru_cache(maxsize=1024)
def legend_in(header: str) -> dict[int, str]:
    """Read each number that the header explains, with its words.

    >>> legend_in("Staff, from 1 (best) to 5 (worst)")
    {1: 'best', 5: 'worst'}
    """
    entries = _ENTRY.findall(header[-_LONGEST_HEADER:])
    return {int(number): _AROUND.sub("", words).strip("\"'“”„ ") for number, words in entries}
