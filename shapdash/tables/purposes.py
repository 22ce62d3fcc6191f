"""What a column is for, as far as its name tells: metadata, a weight, a trait, or the target."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd

from shapdash import lexicon
from shapdash.columns import is_numeric

# As Qualtrics, SurveyMonkey, LimeSurvey and Microsoft Forms name them, without spaces.
_METADATA = re.compile(
    r"(start|end|recorded|submit)(date|time)|completiontime|ipaddr(ess)?|durationinseconds|loi"
    r"|(response|collector|respondent)id|recipient(firstname|lastname|email)|emailaddress"
    r"|external(data)?reference|location(latitude|longitude|accuracy)|distributionchannel"
    r"|(user|start)language|lastpage|interviewtime|customdata\d*|responsetype|q(recaptcha|relevantid).*"
    r"|.*(npsgroup|firstclick|lastclick|pagesubmit|clickcount)"
)
_METADATA_IN_COMPANY = re.compile(r"status|progress|finished|duration|seed|language|timetaken")
_SURELY_WEIGHT = re.compile(
    r"(survey|sampl(e|ing)|final|design|case|person|rim|raked?|post|p)(weight|wt|wgt|wght)\d*"
)
_TARGET_CONCEPTS = ("satisfied", "recommend", "overall")
"""The surest sign of a target comes last."""
_PLAINLY_TARGET = re.compile(r"y|target\d*")


def _squashed(name: str) -> str:
    return re.sub(r"[\W_]+", "", str(name).casefold())


def metadata(names: Iterable[str]) -> list[str]:
    """A name such as Status is the survey tool's only beside others that surely are."""
    squashed = {name: _squashed(name) for name in names}
    sure = [name for name, key in squashed.items() if _METADATA.fullmatch(key)]
    likely = [name for name, key in squashed.items() if _METADATA_IN_COMPANY.fullmatch(key)]
    if sure and len(sure) + len(likely) > 2:
        return sure + likely
    return sure


def is_weight(column: pd.Series, *, in_survey: bool) -> bool:
    """A survey weight, which unlike the weight of a car is usually scaled to average one."""
    key = _squashed(str(column.name))
    if not is_numeric(column) or not (
        _SURELY_WEIGHT.fullmatch(key) or lexicon.is_word(key.rstrip("0123456789"), "weight")
    ):
        return False
    values = column.to_numpy(dtype=float, na_value=np.nan)
    values = values[np.isfinite(values)]
    if not len(values) or values.min() < 0:
        return False
    return bool(in_survey or _SURELY_WEIGHT.fullmatch(key) or 0.5 < values.mean() < 2)


def target_likelihood(title: str) -> int:
    """From a column's name and question: below zero for a trait of the respondent."""
    ranks = [
        rank for rank, concept in enumerate(_TARGET_CONCEPTS, 1) if lexicon.has_word(title, concept)
    ]
    if ranks:
        return max(ranks)
    return -1 if lexicon.has_word(title, "trait") else 0


def is_plainly_target(name: str) -> bool:
    """Tell whether a column is called y, target or the like."""
    return bool(_PLAINLY_TARGET.fullmatch(str(name).strip().casefold()))
