"""What scoring did, in sentences, with the choices that correct each guess."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from itertools import pairwise
from typing import Any

from shapdash.notes import Choice, Note
from shapdash.survey.scoring import Scoring, spaced
from shapdash.tables.values import answer_text
from shapdash.words import count, listing, quoted, quoted_listing, verb

Scorings = Mapping[Any, Scoring]


def scoring_notes(scorings: Scorings) -> list[Note]:
    """Columns that were treated alike share a note."""
    topics = (_outsiders, _strays, _directions, _kinds, _scales, _non_answers)
    return [note for topic in topics for note in topic(scorings)]


def _alike(scorings: Scorings, fact: Callable[[Scoring], Hashable]) -> list[tuple[Any, list[Any]]]:
    groups: dict[Hashable, list[Any]] = {}
    for name, scoring in scorings.items():
        found = fact(scoring)
        if found:
            groups.setdefault(found, []).append(name)
    return list(groups.items())


def _named(names: list[Any]) -> str:
    return listing((quoted(name, 40) for name in names), 3)


def _choice(label: str, option: str, names: list[Any], value: object) -> tuple[Choice]:
    return (Choice(label, {option: dict.fromkeys(names, value)}),)


def _cells(
    scorings: Scorings, names: list[Any], answers: Callable[[Scoring], tuple[Any, ...]]
) -> str:
    return count(sum(scorings[n].counts[a] for n in names for a in answers(scorings[n])), "answer")


def _outsiders(scorings: Scorings) -> Iterator[Note]:
    for (kind, odd), names in _alike(scorings, lambda s: s.outsiders and (s.kind, s.outsiders)):
        mark = _choice("It is no answer", "not_answered", names, list(odd))
        shown = quoted_listing(map(answer_text, odd))
        sentence = f"{_named(names)} would be a scale but for {shown}, so is read as a category."
        if kind == "scale":
            cells = _cells(scorings, names, lambda s: s.outsiders)
            sentence = f"Not on the scale given for {_named(names)}, so missing: {shown} ({cells})."
        yield Note(sentence, "scoring", matters=True, choices=mark)


def _strays(scorings: Scorings) -> Iterator[Note]:
    for codes, names in _alike(scorings, lambda s: s.strays):
        sentence = (
            f"In {_named(names)}, {listing(map(answer_text, codes))} "
            f"{verb(len(codes), 'is off the scale, and counts', 'are off the scale, and count')} "
            f"as not answered ({_cells(scorings, names, lambda s: s.strays)})."
        )
        yield Note(
            sentence,
            "scoring",
            matters=True,
            choices=_choice("Keep as a value", "answered", names, list(codes)),
        )


def _directions(scorings: Scorings) -> Iterator[Note]:
    for codes, names in _alike(scorings, lambda s: s.basis == "backwards" and tuple(s.points)):
        sentence = (
            f"The numbers of {_named(names)} run from high to low, and are kept so: a higher "
            f"number is further from {quoted(scorings[names[0]].title(codes[-1]))}."
        )
        order = spaced({answer_text(a): n for a, n in scorings[names[0]].points.items()})
        yield Note(
            sentence,
            "scoring",
            matters=True,
            choices=_choice("Score from low to high", "scales", names, order),
        )


def _kinds(scorings: Scorings) -> Iterator[Note]:
    said = {
        "blanks": ("Read as tick boxes, where a blank means no", "A blank is missing", "category"),
        "lists": (
            "Read as lists of options, each list one driver",
            "Read as a category",
            "category",
        ),
        "labels": ("Labelled codes that are no scale are categories", "Use the numbers", "number"),
        "recoded": (
            "Scored from low to high by their labels, not their codes",
            "Use the codes",
            "number",
        ),
        "numbered": ("Numbered answers count as their numbers", "Read as a category", "category"),
    }
    for basis, names in _alike(scorings, lambda s: s.basis in said and s.basis):
        sentence, label, kind = said[basis]
        yield Note(
            f"{sentence}: {_named(names)}.",
            "scoring",
            matters=True,
            choices=_choice(label, "kinds", names, kind),
        )


def _scales(scorings: Scorings) -> Iterator[Note]:
    for length, names in _alike(scorings, lambda s: s.kind == "scale" and s.length):
        wordings: list[tuple[dict[str, float], list[Any]]] = []
        for name in sorted(names, key=lambda name: -len(scorings[name].points)):
            own = {scorings[name].title(a): n for a, n in scorings[name].points.items()}
            wording = next((w for w in wordings if own.items() <= w[0].items()), None)
            if wording:
                wording[1].append(name)
            else:
                wordings.append((own, [name]))
        for points, columns in wordings:
            steps = ", ".join(f"{number} {quoted(title, 40)}" for title, number in points.items())
            columns.sort(key=names.index)
            sentence = f"Scored from 1 to {length} in {_named(columns)}: {steps}."
            if scorings[columns[0]].basis == "alphabet":
                yield Note(f"{sentence} That order is only alphabetical.", "scoring", matters=True)
                continue
            # Two answers on one point, or a point between them that nobody chose, may be misread.
            numbers = list(points.values())
            is_even = all(b - a == 1 for a, b in pairwise(numbers))
            is_doubtful = not is_even and scorings[columns[0]].basis == "words"
            even = _choice("Number them one by one", "scales", columns, list(points))
            yield Note(
                sentence, "scoring", matters=is_doubtful, choices=even if is_doubtful else ()
            )


def _non_answers(scorings: Scorings) -> Iterator[Note]:
    def said(scoring: Scoring) -> tuple[Any, ...]:
        return tuple(answer for answer in scoring.missing if answer not in scoring.strays)

    for titles, names in _alike(scorings, lambda s: tuple(map(s.title, said(s)))):
        yield Note(
            f"In {_named(names)}, {quoted_listing(titles)} {verb(len(titles), 'counts', 'count')} "
            f"as not answered ({_cells(scorings, names, said)}).",
            "scoring",
        )
