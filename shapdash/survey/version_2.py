"""Scoring a table as version 2 of the saved form did, which took more answers as they stood."""

import re
from collections.abc import Mapping
from typing import Any

from shapdash.notes import Options
from shapdash.survey.scoring import Scoring
from shapdash.survey.vocabulary import plain, step_on

_KIND_BY_BASIS = {
    "turned": "number",
    "unticked": "category",
    "none box": "tick box",
    "routed": "tick box",
    "many blanks": "tick box",
}
_LATER_RATES = re.compile(r"\d|twice|two|three|four|six|other|ly$|few (weeks|days)")
_EARLIER_RATES = re.compile(r"(2 3|once or twice)( times)? (a|per) month|2 3 times (a|per) week")


def _is_later_rate(answer: str) -> bool:
    """Tell whether an answer is one such as "Twice a month", which that version did not know."""
    words = plain(answer)
    is_rate = (step_on("calendar", answer) or "").startswith("times_a")
    return is_rate and bool(_LATER_RATES.search(words)) and not _EARLIER_RATES.fullmatch(words)


def version_2_choices(scorings: Mapping[Any, Scoring]) -> Options:
    """Give the choices that take back each guess which that version did not make."""
    answered, not_answered, kinds, scales = {}, {}, {}, {}
    for name, scoring in scorings.items():
        kept = [*scoring.suspects, *scoring.opt_outs]
        if 0 in scoring.points or max(scoring.points.values(), default=0) == 3:
            kept += [code for code in scoring.strays if code in (8, 9)]
        missing = [code for code in scoring.near_strays if code not in kept]
        if scoring.given:
            missing += scoring.outsiders
        else:
            kept += scoring.outsiders
        if kept:
            answered[name] = kept
        if missing:
            not_answered[name] = missing
        if scoring.basis in ("words", "other columns") and any(map(_is_later_rate, scoring.order)):
            kinds[name] = "category"
        elif scoring.basis in _KIND_BY_BASIS:
            kinds[name] = _KIND_BY_BASIS[scoring.basis]
        elif scoring.basis == "turned by header":
            numbers = range(scoring.lowest, scoring.lowest + scoring.length)
            scales[name] = list(map(str, numbers))
        elif scoring.basis == "alphabet":
            scales[name] = scoring.order
    return {"answered": answered, "not_answered": not_answered, "kinds": kinds, "scales": scales}
