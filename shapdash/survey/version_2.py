"""Scoring a table as version 2 of the saved form did, which took more answers as they stood."""

from collections.abc import Mapping
from typing import Any

from shapdash.notes import Options
from shapdash.survey.scoring import Scoring

_KIND_BY_BASIS = {
    "turned": "number",
    "unticked": "category",
    "none box": "tick box",
    "routed": "tick box",
    "many blanks": "tick box",
}


def version_2_choices(scorings: Mapping[Any, Scoring]) -> Options:
    """Give the choices that take back each guess which that version did not make."""
    answered, not_answered, kinds, scales = {}, {}, {}, {}
    for name, scoring in scorings.items():
        kept = [*scoring.suspects, *scoring.opt_outs]
        missing = list(scoring.near_strays)
        if scoring.given:
            missing += scoring.outsiders
        else:
            kept += scoring.outsiders
        if kept:
            answered[name] = kept
        if missing:
            not_answered[name] = missing
        if scoring.basis in _KIND_BY_BASIS:
            kinds[name] = _KIND_BY_BASIS[scoring.basis]
        elif scoring.basis == "turned by header":
            numbers = range(scoring.lowest, scoring.lowest + scoring.length)
            scales[name] = list(map(str, numbers))
        elif scoring.basis == "alphabet":
            scales[name] = scoring.order
    return {"answered": answered, "not_answered": not_answered, "kinds": kinds, "scales": scales}
