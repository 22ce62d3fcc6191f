"""What a saved setup remembers of its columns' answers, and how a later file is held to that."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any

from shapdash.notes import Options
from shapdash.ratings import could_be_rated
from shapdash.survey.scoring import Scoring, is_unused
from shapdash.survey.targets import whole_scale
from shapdash.tables.values import answer_keys, answer_text

_USUAL_TOPS = (5, 7, 10)


@dataclass(frozen=True)
class Battery:
    """Columns that were scored alike. It holds the wording of answers, and no one's data."""

    columns: Mapping[str, str]
    """Each one's name, and its question if the file gave one."""
    scale: tuple[str, ...] = ()
    """From low to high, with unused points."""
    not_answered: tuple[str, ...] = ()


Memory = tuple[Battery, ...]


def remember(questions: Mapping[str, str], scorings: Mapping[str, Scoring], old: Memory) -> Memory:
    """Describe the columns that have these questions, with one entry for all that share a scale."""
    earlier = {name: battery for battery in old for name in battery.columns}
    batteries: list[Battery] = []
    for name, question in questions.items():
        own = Battery({name: question})
        if name in scorings:
            scoring = scorings[name]
            missing = [scoring.title(a) for a in scoring.missing if a not in scoring.outsiders]
            own = replace(own, scale=_scale_of(name, scoring), not_answered=tuple(missing))
            if name in earlier:  # a point that went unused this time is still known
                own = _joined(own, replace(earlier[name], columns={})) or own
        elif name in earlier:
            own = replace(earlier[name], columns=own.columns)
        for place, battery in enumerate(batteries):
            joined = _joined(battery, own)
            if joined:
                batteries[place] = joined
                break
        else:
            batteries.append(own)
    return tuple(batteries)


def _scale_of(name: str, scoring: Scoring) -> tuple[str, ...]:
    if scoring.kind != "scale":
        return ()
    if scoring.length:
        return tuple(_as_numbers(scoring) if scoring.is_turned else scoring.order)
    if scoring.basis == "backwards" or not could_be_rated(f"{name} {scoring.description.label}"):
        return ()
    numbers = whole_scale(scoring)
    low = min(numbers[0], 1) if numbers[-1] < 10 else min(*scoring.points.values(), 1)
    titles = {number: answer_text(answer) for answer, number in scoring.points.items()}
    return tuple(titles.get(n, str(n)) for n in range(int(low), int(numbers[-1]) + 1))


def _as_numbers(scoring: Scoring) -> list[str]:
    """List a turned scale from worst to best, with the number of each point that went unused."""
    titles = {number: answer_text(answer) for answer, number in scoring.points.items()}
    whole = range(scoring.lowest, scoring.lowest + scoring.length)
    return [titles.get(new, str(old)) for new, old in zip(whole, reversed(whole), strict=True)]


def _joined(first: Battery, second: Battery) -> Battery | None:
    """Make one entry of two, if their scales differ only in the points that went unused."""
    if len(first.scale) != len(second.scale):
        return None
    pairs = list(zip(first.scale, second.scale, strict=True))
    if any(a != b and not is_unused(a) and not is_unused(b) for a, b in pairs):
        return None
    scale = tuple(b if is_unused(a) else a for a, b in pairs)
    missing = tuple(dict.fromkeys([*first.not_answered, *second.not_answered]))
    if pairs:
        is_same = any(a == b and not is_unused(a) for a, b in pairs) and not {*scale} & {*missing}
    else:  # a code that is no answer in one column may be a value in another
        is_same = set(first.not_answered) == set(second.not_answered)
    if not is_same:
        return None
    return Battery({**first.columns, **second.columns}, scale, missing)


def renamed(memory: Memory, rename: Callable[[str], str | None]) -> Memory:
    """Rename, or leave out, the columns that it remembers."""
    batteries = []
    for battery in memory:
        columns = {rename(name): question for name, question in battery.columns.items()}
        kept = {name: question for name, question in columns.items() if name is not None}
        if kept:
            batteries.append(replace(battery, columns=kept))
    return tuple(batteries)


def reworded(memory: Memory, questions: Mapping[str, str]) -> Memory:
    """Take over the present wording of the questions, once their columns have been matched."""
    return tuple(
        replace(battery, columns={n: questions.get(n) or old for n, old in battery.columns.items()})
        for battery in memory
    )


def questions_in(memory: Memory) -> dict[str, str]:
    """Give each remembered column's question, which is empty if it had only a name."""
    return {name: question for battery in memory for name, question in battery.columns.items()}


def held_to(memory: Memory, scorings: Mapping[Any, Scoring], essential: Collection[str]) -> Options:
    """Give the choices that score a later file as the remembered one was, where guesses would not.

    A new answer is then not on its column's scale, which is a doubt like any other.
    """
    scales, not_answered = {}, {}
    for battery in memory:
        for name in battery.columns:
            scoring = scorings.get(name)
            if scoring is None:
                continue
            marked = [a for a in scoring.among(battery.not_answered) if a not in scoring.kept]
            guessed = {*scoring.outsiders, *scoring.suspects, *scoring.near_strays}
            if any(a not in scoring.missing or a in guessed for a in marked):
                not_answered[name] = list(map(scoring.title, marked))
            is_free = battery.scale and scoring.counts and not scoring.is_stated
            if is_free and _is_overruled(battery, scoring):
                continue
            if is_free and _has_moved(name, battery, scoring, name in essential):
                scales[name] = battery.scale
    return {"scales": scales, "not_answered": not_answered}


def _is_overruled(battery: Battery, scoring: Scoring) -> bool:
    """Tell whether the user has since added a number to the scale, or taken one off it."""
    points = scoring.among(battery.scale)
    marked = set(scoring.missing) - {*scoring.suspects, *scoring.strays}
    is_changed = marked.intersection(points) or set(scoring.kept).difference(points)
    return bool(is_changed) and not scoring.length


def _has_moved(name: str, battery: Battery, scoring: Scoring, is_essential: bool) -> bool:
    """Tell whether today's guess gives an answer another number, or the scale another top."""
    before = battery.scale
    marked = scoring.among(battery.not_answered)
    points = {answer: n for answer, n in scoring.points.items() if answer not in marked}
    today = _scale_of(name, replace(scoring, points=points)) if points else ()
    if len(today) == len(before):
        pairs = zip(before, today, strict=True)
        known = set(answer_keys(before))
        return not all(_fits(old, new, known) for old, new in pairs)
    is_rising = all(map(str.isdigit, before)) and int(before[0]) < int(before[-1])
    if is_essential or not is_rising:
        return True
    # Numbers stay what they are, so only a number beyond a usual scale is news.
    is_beyond = any(a not in scoring.among(before) for a in scoring.answers if a not in marked)
    return is_beyond and int(before[-1]) in _USUAL_TOPS and scoring.kind == "scale"


def _fits(old: str, new: str, known: set[str]) -> bool:
    """Tell whether a point is as it was, unused, or a known word in a place that was free."""
    old_key, new_key = answer_keys([old, new])
    return old_key == new_key or is_unused(new) or (is_unused(old) and new_key not in known)
