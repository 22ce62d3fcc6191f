"""Finding the answers without which a column would be a scale, such as "Unfamiliar (N/A)"."""

from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from shapdash.survey.scales import numbered, word_scale
from shapdash.survey.vocabulary import is_opt_out, is_scale_word

_MOST_ANSWERS = 15
_FEWEST_POINTS = 3
_WHOLE_SCALE = 5
_SENTENCE_WORDS = 4
_MOST_STRANGERS = 3


class OffScale(NamedTuple):
    """The answers that are not on the scale which the others form."""

    opt_outs: tuple[str, ...] = ()
    unknown: tuple[str, ...] = ()
    """Those that might be points of the scale."""


@lru_cache(maxsize=1024)
def off_scale(answers: frozenset[str]) -> OffScale:
    """Set aside as few answers as will leave a scale: opt-outs first, then unknown answers."""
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
    strangers = [answer for answer in sorted(rest) if not is_scale_word(answer)]
    if 0 < len(strangers) <= _MOST_STRANGERS and _is_whole(rest.difference(strangers)):
        # The scale has no room left, and a sentence is too long to be a further point.
        sentences = [text for text in strangers if len(text.split()) >= _SENTENCE_WORDS]
        short = tuple(text for text in strangers if text not in sentences)
        return OffScale((*suspects, *sentences), short)
    odd = [answer for answer in sorted(rest) if word_scale(rest - {answer})]
    odd = [answer for answer in odd if answer in strangers] or odd
    return OffScale(tuple(suspects), tuple(odd)) if len(odd) == 1 else OffScale()


def _is_whole(points: frozenset[str]) -> bool:
    """Tell whether these are all the points of a scale with a middle."""
    scale = word_scale(points)
    is_all_used = scale is not None and scale.length == len(points)
    return is_all_used and len(points) >= _WHOLE_SCALE and len(points) % 2 == 1
