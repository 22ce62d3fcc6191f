"""What each file or sheet is called in the stack, and whether those names are periods."""

import re
from collections.abc import Callable, Sequence
from pathlib import PurePosixPath

from shapdash import lexicon
from shapdash.dates import month_number

_WORD = re.compile(r"\d+|[A-Z]?[a-z]+(?![^\W\d_A-Z])|[^\W\d_]+")
_COPY_MARK = re.compile(r" ?\(\d{1,2}\)$|(?<![^\W_])v\d+(?![^\W_])", re.IGNORECASE)
"""What a browser adds to a second download, or an author to a later draft."""
_YEAR = re.compile(r"(19|20)\d\d")
_DATE_IN_DIGITS = re.compile(r"(19|20)\d\d(0[1-9]|1[0-2])(\d\d)?")
_SHORT_UNITS = frozenset({"q", "h", "fy", "gj", "cw", "kw", "w", "p", "m", "t", "hj"})
"""They name a period only before a number, as in Q1 and KW12."""
_UNITS = ("year", "quarter", "month", "week", "day", "period")
_SCENARIOS = ("planned", "actual", "earlier", "later")
_ROUNDS = re.compile(r"round|runde|ronde|ronda|phase|fase|season|saison|seizoen|temporada")
_DRAFT = re.compile(r"versi\w+? ?\d+|old|new|alt|neu|ancien|nouveau|nuevo|oud|nieuw")
_LOOK_ALIKES = re.compile(r"(set|gen|out) \d|[qt] ([5-9]|\d\d)")
"""Three letters of a month in another language, and the numbers of questions or tables."""
_AROUND_AN_EVENT = re.compile(r"pre|post|(base|mid|end)line|follow ?up")


def without_extension(file_name: str) -> str:
    """Cut off an extension such as .csv, but not the end of a name such as 2025.01."""
    path = PurePosixPath(file_name)
    return file_name.removesuffix(path.suffix) if path.suffix[1:2].isalpha() else file_name


def short_names(names: Sequence[str]) -> list[str]:
    """Drop the words that all the names share, where that leaves distinct names.

    >>> short_names(["Sales Jan 2025", "Sales Feb 2025"]), short_names(["my_budget", "my_actual"])
    (['Jan 2025', 'Feb 2025'], ['budget', 'actual'])
    """
    unmarked = [_COPY_MARK.sub("", name) for name in names]
    names = unmarked if _are_distinct(unmarked) else names
    shared = set.intersection(*({word.casefold() for word in _WORD.findall(n)} for n in names))

    def without(is_dropped: Callable[[str], bool]) -> list[str]:
        return [_without_words(name, is_dropped) for name in names]

    # The year that all the months share, or the word Wave, is part of each period's name.
    with_time = without(lambda word: word in shared and not _tells_time(word))
    bare = without(lambda word: word in shared)
    if _are_distinct(bare) and all(map(is_scenario, bare)):
        return bare
    if _are_distinct(with_time) and all(map(is_period, with_time)):
        return with_time
    periods, _ = periods_and_rest(names)
    if periods and _are_distinct(periods):
        return periods
    if _are_distinct(bare) and not any(name.isdigit() for name in bare):
        return bare
    return list(names)


def periods_and_rest(names: Sequence[str]) -> tuple[list[str], list[str]]:
    """Cut names such as "North 2024" in two. Both lists are empty unless the periods vary."""
    periods = [_without_words(name, lambda word: not _names_period(word)) for name in names]
    if len(set(periods)) < 2 or not all(map(is_period, periods)):
        return [], []
    return periods, [_without_words(name, _names_period) for name in names]


def _names_period(word: str) -> bool:
    # Old and New are as likely to begin the name of a place.
    return _tells_time(word) or lexicon.is_word(word, "planned", "actual")


def _are_distinct(names: Sequence[str]) -> bool:
    return all(names) and len({name.casefold() for name in names}) == len(names)


def _without_words(name: str, is_dropped: Callable[[str], bool]) -> str:
    """Join the other words as they were joined, but with no underscores."""
    short, end = "", 0
    for word in _WORD.finditer(name):
        if is_dropped(word[0].casefold()):
            continue
        between = name[end : word.start()]
        if short[-1:].isdigit() and word[0].isdigit():
            between = between if between in ("-", ".", "/", " ") else "-"
        elif not re.fullmatch(r"[-.,&+' ]*", between):
            between = " "
        short += between + word[0] if short else word[0]
        end = word.end()
    return short


def _tells_time(word: str) -> bool:
    is_counted = word in _SHORT_UNITS or lexicon.is_word(word, *_UNITS) or _is_round(word)
    return is_counted or word.isdigit() or month_number(word) is not None


def _is_round(word: str) -> bool:
    return lexicon.is_word(word, "scenario") or bool(_ROUNDS.fullmatch(word))


def pattern_of(name: str) -> str:
    """Give what the names of periods of one length share, as Q1 and Q2 or May and June do."""
    words = (word.casefold() for word in _WORD.findall(name))
    return " ".join("#" if w.isdigit() else "month" if month_number(w) else w for w in words)


def is_year(name: str) -> bool:
    """Tell whether a name is a year, and nothing else."""
    return bool(_YEAR.fullmatch(name))


def is_scenario(name: str) -> bool:
    """Tell whether a name is one such as Budget, Actual, Before or Last year."""
    return lexicon.is_word(name, *_SCENARIOS)


def is_draft(name: str) -> bool:
    """Tell whether a name is one such as Old or Version 2, which a corrected table may have."""
    return any(_DRAFT.fullmatch(text) for text in (name.casefold(), *name.casefold().split()))


def is_wave(name: str) -> bool:
    """Tell whether a name is one such as Wave 2, Round 3 or Baseline."""
    words = [word.casefold() for word in _WORD.findall(name)]
    if len(words) == 2 and _is_round(words[0]):
        return words[1].isdigit()
    return bool(_AROUND_AN_EVENT.fullmatch(" ".join(words)))


def is_period(name: str) -> bool:
    """Tell whether a name is that of a span of time, a wave or a scenario.

    >>> [is_period(name) for name in ("2025-01", "März", "KW 7", "Budget 2025", "Sheet1", "North")]
    [True, True, True, True, False, False]
    """
    words = [word.casefold() for word in _WORD.findall(name)]
    numbers = [word for word in words if word.isdigit()]
    others = [word for word in words if not word.isdigit()]
    if _COPY_MARK.search(name) or _LOOK_ALIKES.fullmatch(" ".join(words)):
        return False
    if is_wave(name) or is_scenario(" ".join(others)):
        return True
    if not all(map(_tells_time, others)):
        return False
    if any(month_number(word) for word in others):
        return True
    if others:
        return bool(numbers)
    return any(is_year(number) or _DATE_IN_DIGITS.fullmatch(number) for number in numbers)


def periods_among(names: Sequence[str]) -> list[str]:
    """Pick the names that stand for periods, perhaps beside the same words, as in Sales 2024."""
    by_other_words: dict[tuple[str, ...], list[str]] = {}
    for name in names:
        words = [word.casefold() for word in _WORD.findall(name)]
        others = tuple(word for word in words if not (_tells_time(word) or is_scenario(word)))
        if is_period(name):
            others = ()
        if is_period(_without_words(name, others.__contains__)) and not _COPY_MARK.search(name):
            by_other_words.setdefault(others, []).append(name)
    return max(by_other_words.values(), key=len, default=[])
