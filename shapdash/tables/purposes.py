"""What a column is for, as far as its name tells: metadata, a weight, an ID, or the target."""

import re
from collections.abc import Iterable
from typing import Literal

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
_WEIGHT = r"(weights?|wt|wgt|wght|gewicht|poids|peso)"
_OF_A_SURVEY = (
    r"(survey|sampling|design|rim|rake?d?|raking|poststrat(ification)?|calibrat(ed|ion)|expansion"
    r"|grossing|respondent|analysis|stichproben|(de)?sondage|muestral|steekproef)"
)
_SURELY_WEIGHT = re.compile(
    rf"{_OF_A_SURVEY}{_WEIGHT}|{_WEIGHT}{_OF_A_SURVEY}|(p|d|an)weight|pspwght|weighting(factor)?"
    r"|(gewichtungs|hochrechnungs)faktor|gewichtung|ponderation|(factorde)?ponderacion|ponderador"
    r"|factorde(expansion|elevacion)|weegfactor|weging(sfactor)?|ophoogfactor"
)
# A diet has a final weight too, and a laboratory a sample weight.
_OF_EITHER = r"(final|sample|case|person|post|pop(ulation)?|household|hh|fa[ck]tor)"
_LIKELY_WEIGHT = re.compile(rf"{_OF_EITHER}{_WEIGHT}|{_WEIGHT}{_OF_EITHER}")
_HEIGHT = re.compile(r"(body|korper)?(height|grosse|groesse|taille|altura|estatura|lengte|bmi).*")
_RESPONDENT = (
    r"(respondent|resp|participant|panell?ist|teilnehmer|befragte[nr]?|proband|repondant"
    r"|encuestado|participante|deelnemer|panellid)"
)
_PERSON = (
    r"(person(en|ne|a)?|persoon|individual|subject|subj|customer|cust|cliente?|user|member|patient"
    r"|employee|student|guest|visitor|shopper|passenger|worker|household|panel|kunden?|nutzer"
    r"|mitarbeiter|utilisateur|usuario|paciente|klant|gebruiker)"
)
_ID = r"(p?id|u?uid|no|nr|num|number|nummer|numero|code|codigo|key|identifi(er|ant|cador))"
_ANYONE = rf"({_RESPONDENT}|{_PERSON})"
_PERSONS_ID = re.compile(
    rf"{_RESPONDENT}|{_ANYONE}{_ID}|({_ID}|n)(de|du|del)?{_ANYONE}|{_RESPONDENT}name|(p|hh)id"
    r"|prolificp?id|(recipient)?email(address)?"
)
_BARE_ID = re.compile(r"u?u?id|no|nr|nummer|numero|identifiant|case(id)?|record(id)?|lfdnr?")
_TARGET_CONCEPTS = ("satisfied", "recommend", "overall")
"""The surest sign of a target comes last."""
_PLAINLY_TARGET = re.compile(r"y|target\d*")


def squashed(name: object) -> str:
    """Write a name in lower case, without its accents, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", lexicon.without_accents(str(name).casefold()))


def metadata(names: Iterable[str]) -> list[str]:
    """A name such as Status is the survey tool's only beside others that surely are."""
    keys = {name: squashed(name) for name in names}
    sure = [name for name, key in keys.items() if _METADATA.fullmatch(key)]
    likely = [name for name, key in keys.items() if _METADATA_IN_COMPANY.fullmatch(key)]
    if sure and len(sure) + len(likely) > 2:
        return sure + likely
    return sure


def weight_hint(name: object) -> Literal["sure", "likely", "weight", "mention", ""]:
    """Tell how strongly a name says survey weights. A bare "weight" may be that of a car."""
    key = squashed(name).rstrip("0123456789")
    if _SURELY_WEIGHT.fullmatch(key):
        return "sure"
    if _LIKELY_WEIGHT.fullmatch(key):
        return "likely"
    if lexicon.is_word(key, "weight"):
        return "weight"
    is_mentioned = lexicon.has_word(name, "weight") or re.fullmatch(rf"w|.*{_WEIGHT}", key)
    return "mention" if is_mentioned else ""


def is_weight(column: pd.Series, *, in_survey: bool) -> bool:
    """A survey weight, which unlike the weight of a car is usually scaled to average one."""
    hint = weight_hint(column.name)
    if hint in ("mention", "") or not is_numeric(column):
        return False
    values = column.to_numpy(dtype=float, na_value=np.nan)
    values = values[np.isfinite(values)]
    if not len(values) or values.min() < 0:
        return False
    return bool(in_survey or hint != "weight" or 0.5 < values.mean() < 2)


def is_height(name: object) -> bool:
    """Tell whether a column is a height, beside which a weight is that of a body."""
    return bool(_HEIGHT.fullmatch(squashed(name)))


def id_hint(name: object) -> Literal["person", "bare", "maybe", "thing", ""]:
    """Tell what a name says that it identifies. A "Subject" may be a person, or Maths."""
    key = squashed(name)
    if _PERSONS_ID.fullmatch(key):
        return "person"
    if _BARE_ID.fullmatch(key) or str(name).strip() == "#":
        return "bare"
    if re.fullmatch(_PERSON, key):
        return "maybe"
    words = lexicon.in_words(str(name)).split()
    return "thing" if words and (words[0] == "id" or lexicon.is_word(words[-1], "code")) else ""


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
