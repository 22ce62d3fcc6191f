"""What a single answer means, by the words in words.toml."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any, NamedTuple

from shapdash.lexicon import without_accents

_LONGEST_ANSWER = 120
_MOST_WORDS = 7


class Phrase(NamedTuple):
    """An answer such as "Very dissatisfied": a modifier, and the word that it modifies."""

    modifier: str
    word: str
    family: str = ""
    is_low: bool = False


@cache
def vocabulary() -> dict[str, Any]:
    """Load the words of the scales from words.toml."""
    return tomllib.loads(files("shapdash.survey").joinpath("words.toml").read_text("utf-8"))


def plain(answer: object) -> str:
    """Write an answer in lower case, without accents or punctuation."""
    letters = without_accents(str(answer).replace("´", "").casefold())
    kept = re.sub("['’`]", "", letters)
    return " ".join(re.findall(r"[^\W_]+", kept))


def _matches(patterns: Iterable[str], words: str) -> bool:
    return len(words) <= _LONGEST_ANSWER and bool(re.fullmatch("|".join(patterns), words))


def _first_match(table: Mapping[str, list[str]], words: str) -> str | None:
    return next((name for name, patterns in table.items() if _matches(patterns, words)), None)


@lru_cache(maxsize=4096)
def is_non_answer(answer: str, *, beside_scale: bool = False) -> bool:
    """Such as "Don't know", "99 - Refused" or "Not sure / no opinion"."""
    known = vocabulary()["not_answered"] + vocabulary()["beside_a_scale"] * beside_scale
    answer = re.sub(r"^-?\d+\W+|\W+\d+\W*$", "", answer[: 2 * _LONGEST_ANSWER])
    parts = re.split(r"[/,;(]| or | - ", answer.replace("N/A", "n a"))
    return _matches(known, plain(answer)) or all(_matches(known, plain(part)) for part in parts)


@lru_cache(maxsize=4096)
def is_opt_out(answer: str) -> bool:
    """Tell whether an answer that stands beside a scale sounds like a way not to give a rating."""
    anywhere = [rf"(.* )?({cue})( .*)?" for cue in vocabulary()["opt_out_cues"]]
    return is_non_answer(answer, beside_scale=True) or _matches(anywhere, plain(answer))


def is_plainly_opt_out(words: str) -> bool:
    """Tell whether an answer is plainly none, with no scale at hand to compare it with."""
    return is_opt_out(words) and not is_scale_word(words)


def is_none_of_these(label: str) -> bool:
    """Tell whether a tick box is the one for people to whom no other applies."""
    return _matches(vocabulary()["none_of_these"], plain(label))


def end_named(label: str) -> str | None:
    """Tell whether a label starts by naming the "best" or the "worst" end of a ranking."""
    ends = vocabulary()["ends"]
    starts = {end: [f"({word})( .*)?" for word in words] for end, words in ends.items()}
    return _first_match(starts, plain(label))


def is_unticked(answer: str) -> bool:
    """Tell whether a survey tool writes this for a box that was shown and left empty."""
    return _matches(vocabulary()["unticked"], plain(answer))


@lru_cache(maxsize=4096)
def is_scale_word(answer: str) -> bool:
    """Tell whether an answer could be a point of some scale, unlike a name or a plain noun."""
    phrase = phrase_of(answer)
    if phrase and (phrase.family or phrase.modifier not in ("plain", "not")):
        return True
    return any(step_on(ladder, answer) for ladder in vocabulary()["ladders"])


@lru_cache(maxsize=16384)
def step_on(ladder: str, answer: str) -> str | None:
    """Find an answer's step on a ladder of words, such as Poor, Fair and Good."""
    return _first_match(vocabulary()["ladders"][ladder]["steps"], plain(answer))


@lru_cache(maxsize=4096)
def phrase_of(answer: str) -> Phrase | None:
    """The modifier may come before the word, after it or around it, as in "not rude at all"."""
    known, words = vocabulary(), plain(answer)
    if _matches(known["middle"], words):
        return Phrase("middle", "")
    if _matches(known["essential"], words):
        return Phrase("extremely", words, "importance")
    tokens = [token for token in words.split() if not re.fullmatch(known["fillers"], token)]
    if not 0 < len(tokens) <= _MOST_WORDS:
        return None
    found = []
    for length in range(min(len(tokens), 3) + 1):
        for start in range(len(tokens) - length + 1):
            rest = " ".join(tokens[:start] + tokens[start + length :])
            modifier = _first_match(known["modifiers"], rest)
            if modifier:
                found.append(_with_pole(modifier, " ".join(tokens[start : start + length])))
    phrase = next((phrase for phrase in found if phrase.family), found[0] if found else None)
    if phrase and phrase.modifier == "plain" and words == f"no {phrase.word}":  # Spanish
        return phrase._replace(modifier="not")
    return phrase


def _with_pole(modifier: str, word: str) -> Phrase:
    for family, poles in vocabulary()["poles"].items():
        pole = _first_match(poles, word)
        if pole:
            return Phrase(modifier, word, family, pole == "low")
    return Phrase(modifier, word)
