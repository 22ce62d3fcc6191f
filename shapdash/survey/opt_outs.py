"""Finding the answers without which a column would be a scale, such as "Unfamiliar (N/A)"."""

from collections.abc import Collection
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from shapdash.survey.scales import numbered, word_scale
from shapdash.survey.vocabulary import is_opt_out, is_scale_word

_MOST_ANSWERS = 15
_FEWEST_POINTS = 3
_WHOLE_SCALE = 5
_SENTENCE_WORDS = 4


class OffScale(NamedTuple):
    """The answers that are not on the scale which the others form."""

    opt_outs: tuple[str, ...] = ()
    unknown: tuple[str, ...] = ()
    """At most one, which might be a point of the scale."""


@lru_cache(maxsize=1024)
def off_scale(answers: frozenset[str]) -> OffScale:
    """Set aside as few answers as will leave a scale: any opt-outs, and one unknown answer."""
    if len(answers) > _MOST_ANSWERS or sum(map(is_scale_word, answers)) < 2:
        return OffScale()
    suspects = sorted(filter(is_opt_out, answers))
    if not suspects and word_scale(answers):
        return OffScale()
    # Two of them may be points all the same, as "Unfamiliar" and "Very unfamiliar" can be.
    sizes = range(max(len(suspects) - 2, 0), len(suspects) + 1)
    for aside in (aside for size in sizes for aside in combinations(suspects, size)):
        scale = word_scale(answers - set(aside))
        is_distinct = scale and len(set(scale.points.values())) == len(scale.points)
        if is_distinct or (scale and len(aside) == len(suspects)):
            return OffScale(aside)

    rest = answers - set(suspects)
    if len(rest) <= _FEWEST_POINTS or numbered(rest):
        return OffScale()
    odd = [answer for answer in sorted(rest) if word_scale(rest - {answer})]
    odd = [answer for answer in odd if not is_scale_word(answer)] or odd
    if len(odd) != 1:
        return OffScale()
    if _is_sentence_beside_whole_scale(odd[0], rest - {odd[0]}):
        return OffScale((*suspects, odd[0]))
    return OffScale(tuple(suspects), (odd[0],))


def _is_sentence_beside_whole_scale(odd: str, points: Collection[str]) -> bool:
    """Tell whether the scale has no room left, and the answer is too long to be a further point."""
    scale = word_scale(frozenset(points))
    assert scale is not None
    is_whole = scale.length == len(points) >= _WHOLE_SCALE and scale.length % 2 == 1
    return is_whole and len(odd.split()) >= _SENTENCE_WORDS
