"""What scoring had to guess, as doubts with every reading that could be right."""

from collections.abc import Hashable, Iterator, Mapping
from itertools import pairwise
from typing import Any

from shapdash import lexicon
from shapdash.notes import Choice, Note
from shapdash.survey.scales import word_scale
from shapdash.survey.scoring import Scoring, is_unused
from shapdash.survey.vocabulary import step_on
from shapdash.tables.questions import Question
from shapdash.tables.values import answer_text
from shapdash.words import count, listing, quoted, quoted_listing, shortened, verb

_SHOWN_OR_NOT = (("Not shown", "routed tick box"), ("Shown: a blank means no", "tick box"))
_PERIODS = ("day", "week", "month", "year")
_MOST_GAPS = 2
_COMMON = 0.05
"""Of the rows. A rarer answer does not put in doubt that the others are a scale."""
_WELL_USED = 30
"""Between two answers that so many people chose, a point that nobody chose may not have existed."""


def doubt_notes(scorings: Mapping[Any, Scoring]) -> list[Note]:
    """Make a note for each doubt in each column. Those that are alike become one question."""
    topics = (_codes, _near_strays, _outsiders, _unseen, _gap, _alphabetical)
    return [note for topic in topics for name, s in scorings.items() for note in topic(name, s)]


def unused_boxes_doubt(scorings: Mapping[Any, Scoring]) -> list[Note]:
    """Doubt the tick boxes that are not in use, as their guessed gaps may be why they are not."""
    names = [name for name, scoring in scorings.items() if scoring.basis == "many blanks"]
    if not names:
        return []
    boxes = listing((quoted(shortened(str(name), 40)) for name in names), 3)
    not_shown, shown = (
        Choice(label, {"kinds": dict.fromkeys(names, kind)}) for label, kind in _SHOWN_OR_NOT
    )
    sentence = f"People who ticked none of {boxes} count as not asked."
    question = f"Many people ticked none of {boxes}. Were they shown these boxes?"
    return [Note(sentence, "scoring", choices=[shown]).in_doubt(question, not_shown)]


def outsiders_question(name: Hashable, scoring: Scoring) -> Question:
    """Ask outright where the answers go that are not on a column's scale."""
    doubt = next(_outsiders(name, scoring)).doubt
    assert doubt is not None
    return Question(f"In {quoted(name, 40)}: {doubt.question}", doubt.choices)


def _doubt(name: Hashable, sentence: str, question: str, *readings: Choice) -> Note:
    taken, *others = readings
    return Note(sentence, "scoring", column=name, choices=others).in_doubt(question, taken)


def _reading(label: str, name: Hashable, **options: object) -> Choice:
    return Choice(label, {option: {name: value} for option, value in options.items()})


def _set_aside(name: Hashable, scoring: Scoring, answers: tuple[Any, ...], why: str) -> str:
    cells = count(sum(scoring.counts[answer] for answer in answers), "answer")
    counts = verb(len(answers), "counts", "count")
    shown = quoted_listing(map(scoring.title, answers), 3)
    return f"In {quoted(name, 40)}, {shown} {counts} as not answered ({cells}): {why}."


def _rating_or_not(name: Hashable, sentence: str, shown: list[str], named: list[str]) -> Note:
    is_rating = verb(len(shown), "Is {} a rating", "Are {} ratings").format(listing(shown))
    return _doubt(
        name,
        sentence,
        f"{is_rating}, or no answer, such as “never used”?",
        _reading("No answer", name, not_answered=named),
        _reading(verb(len(shown), "A rating", "Ratings"), name, answered=named),
    )


def _codes(name: Hashable, scoring: Scoring) -> Iterator[Note]:
    """Ask about all of the battery's codes, so that its columns share one question."""
    if not scoring.suspects:
        return
    shown = [answer_text(code) for code in scoring.battery_codes]
    unused = [code for code in shown if not scoring.among([code])]
    named = sorted({*map(answer_text, scoring.suspects), *unused})
    sentence = _set_aside(name, scoring, scoring.suspects, "that seems to be no part of the scale")
    yield _rating_or_not(name, sentence, shown, named)


def _near_strays(name: Hashable, scoring: Scoring) -> Iterator[Note]:
    if scoring.near_strays:
        codes = [answer_text(code) for code in scoring.near_strays]
        sentence = _set_aside(name, scoring, scoring.near_strays, "that is apart from the rest")
        yield _rating_or_not(name, sentence, codes, codes)


def _outsiders(name: Hashable, scoring: Scoring) -> Iterator[Note]:
    if not scoring.outsiders:
        return
    odd = [scoring.title(answer) for answer in scoring.outsiders]
    order = scoring.order
    goes = verb(len(odd), "Where does it go?", "Where do they go?")
    readings = [_reading(label, name, scales=new) for label, new in _placements(order, odd)]
    rows = sum(scoring.counts[answer] for answer in scoring.outsiders)
    if not readings or (not scoring.given and rows >= _COMMON * sum(scoring.counts.values())):
        readings.append(_reading("Use no order", name, kinds="category"))
    note = _doubt(
        name,
        _set_aside(name, scoring, scoring.outsiders, "that is not on the scale"),
        f"The scale from {quoted(order[0], 30)} to {quoted(order[-1], 30)} has no place for "
        f"{quoted_listing(odd, 3)}. {goes}",
        _reading("No answer", name, not_answered=odd),
        *readings,
    )
    yield note.quoting(quoted_listing(map(scoring.title, scoring.outsiders), 3), "“…”")


def _placements(order: list[str], odd: list[str]) -> Iterator[tuple[str, list[str]]]:
    """List the places on a scale where further answers could go, each with the new order."""
    if all(answer.isdigit() for answer in [*order, *odd]):
        yield verb(len(odd), "A rating", "Ratings"), sorted([*order, *odd], key=int)
        return
    used = [point for point in order if not is_unused(point)]
    known = _in_known_order(used, odd)
    if known:
        yield verb(len(odd), "A point of the scale", "Points of the scale"), known
        return
    if len(odd) > 1:
        return

    def between(below: str, above: str) -> str:
        return f"Between {quoted(below, 24)} and {quoted(above, 24)}"

    # "Four times a month" belongs next to the other answers that speak of months.
    near = [place for place, point in enumerate(order) if _periods(point) & _periods(odd[0])]
    if near:
        for place in range(near[0], near[-1] + 2):
            if 0 < place < len(order):
                label = between(order[place - 1], order[place])
            else:
                label = (
                    f"Above {quoted(order[-1], 30)}" if place else f"Below {quoted(order[0], 30)}"
                )
            yield label, [*order[:place], *odd, *order[place:]]
        return

    gaps = [place for place in range(1, len(order) - 1) if is_unused(order[place])]
    for place in gaps[:_MOST_GAPS]:
        yield (
            between(order[place - 1], order[place + 1]),
            [*order[:place], *odd, *order[place + 1 :]],
        )
    if not gaps and len(order) % 2 == 0:
        middle = len(order) // 2
        yield between(order[middle - 1], order[middle]), [*order[:middle], *odd, *order[middle:]]
    top, bottom = order.index(used[-1]), order.index(used[0])
    if not _is_absolute(used[-1]):
        yield f"Above {quoted(used[-1], 30)}", [*order[: top + 1], *odd, *order[top + 2 :]]
    if not _is_absolute(used[0]):
        yield f"Below {quoted(used[0], 30)}", [*order[: max(bottom - 1, 0)], *odd, *order[bottom:]]


def _periods(answer: str) -> set[str]:
    """Collect the periods that an answer speaks of, as "Daily" does of days."""
    step = step_on("calendar", answer) or ""
    words = f"{answer} {step.replace('_', ' ').replace('daily', 'day').removesuffix('ly')}"
    return {period for period in _PERIODS if lexicon.has_word(words, period)}


def _is_absolute(point: str) -> bool:
    """Tell whether nothing can lie beyond a point, as with "Never"."""
    return step_on("frequency", point) in ("never", "always")


def _in_known_order(points: list[str], odd: list[str]) -> list[str]:
    """Order the points with the further answers, if the words of all show their places."""
    whole = word_scale(frozenset([*points, *odd]))
    if not whole or len(set(whole.points.values())) < len(whole.points):
        return []
    order = sorted(whole.points, key=whole.points.__getitem__)
    is_reversed = whole.points[points[0]] > whole.points[points[-1]]
    return order[::-1] if is_reversed else order


def _unseen(name: Hashable, scoring: Scoring) -> Iterator[Note]:
    if scoring.basis != "many blanks":
        return
    assert scoring.unseen is not None
    people = count(int(scoring.unseen.sum()), "person", "people")
    yield _doubt(
        name,
        f"In {quoted(name, 40)}, the {people} who ticked no box at all count as not asked.",
        f"{people} ticked none of the boxes. Were they shown this question?",
        *(_reading(label, name, kinds=kind) for label, kind in _SHOWN_OR_NOT),
    )


def _gap(name: Hashable, scoring: Scoring) -> Iterator[Note]:
    if scoring.basis != "words" or scoring.outsiders:
        return
    for (below, low), (above, high) in pairwise(scoring.points.items()):
        if high - low > 1 and min(scoring.counts[below], scoring.counts[above]) >= _WELL_USED:
            ends = f"between {quoted(scoring.title(below))} and {quoted(scoring.title(above))}"
            order = scoring.order
            yield _doubt(
                name,
                f"In {quoted(name, 40)}, a point {ends} keeps its place, though nobody chose it.",
                f"Did the scale have a point {ends}, which nobody chose?",
                _reading("Yes", name, scales=order),
                _reading("No", name, scales=[point for point in order if not is_unused(point)]),
            )
            return


def _alphabetical(name: Hashable, scoring: Scoring) -> Iterator[Note]:
    if scoring.basis == "alphabet":
        yield _doubt(
            name,
            f"The order of {quoted(name, 40)} is only alphabetical. Give its scale to change that.",
            f"Do the answers run from low to high as {quoted_listing(scoring.order)}? If not, give "
            "their order as a scale.",
            _reading("Yes, in that order", name, scales=scoring.order),
            _reading("Use no order", name, kinds="category"),
        )
