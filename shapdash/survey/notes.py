"""What scoring did, in sentences, with the choices that correct each guess."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from typing import Any

from shapdash.notes import Choice, Note
from shapdash.survey.scoring import Scoring
from shapdash.tables.values import answer_text
from shapdash.words import count, listing, quoted, quoted_listing, shortened, verb

Scorings = Mapping[Any, Scoring]


def scoring_notes(scorings: Scorings, target: Hashable = None) -> list[Note]:
    """Say what is settled. Columns that were treated alike share a note."""
    topics = (_strays, _unseen, _kinds, _scales, _non_answers)
    return [*_directions(scorings, target), *(note for topic in topics for note in topic(scorings))]


def _alike(scorings: Scorings, fact: Callable[[Scoring], Hashable]) -> list[tuple[Any, list[Any]]]:
    groups: dict[Hashable, list[Any]] = {}
    for name, scoring in scorings.items():
        found = fact(scoring)
        if found:
            groups.setdefault(found, []).append(name)
    return list(groups.items())


def _named(names: list[Any]) -> str:
    return listing((quoted(shortened(str(name), 40)) for name in names), 3)


def _choice(label: str, option: str, names: list[Any], value: object) -> tuple[Choice]:
    return (Choice(label, {option: dict.fromkeys(names, value)}),)


def _cells(
    scorings: Scorings, names: list[Any], answers: Callable[[Scoring], tuple[Any, ...]]
) -> str:
    return count(sum(scorings[n].counts[a] for n in names for a in answers(scorings[n])), "answer")


def _strays(scorings: Scorings) -> Iterator[Note]:
    def proven(scoring: Scoring) -> tuple[Any, ...]:
        return tuple(code for code in scoring.strays if code not in scoring.near_strays)

    for codes, names in _alike(scorings, proven):
        sentence = (
            f"In {_named(names)}, {listing(map(answer_text, codes))} "
            f"{verb(len(codes), 'is off the scale, and counts', 'are off the scale, and count')} "
            f"as not answered ({_cells(scorings, names, proven)})."
        )
        keep = _choice("Keep as a value", "answered", names, list(codes))
        yield Note(sentence, "scoring", choices=keep)


def _directions(scorings: Scorings, target: Hashable) -> Iterator[Note]:
    """Show a turned target beside the finding, since every sign and average goes by it."""
    for _, names in _alike(scorings, lambda s: s.is_turned):
        best = scorings[names[0]].title([*scorings[names[0]].points][-1])
        yield Note(
            f"Turned round, so that the best answer, such as {quoted(best, 40)}, has the highest "
            f"number: {_named(names)}.",
            "scoring",
            matters=target in names,
            choices=_choice("Keep the numbers", "kinds", names, "number"),
        )
    for _, names in _alike(scorings, lambda s: s.basis == "backwards"):
        yield Note(f"The numbers are kept, so lower is better in {_named(names)}.", "scoring")


def _unseen(scorings: Scorings) -> Iterator[Note]:
    def fact(scoring: Scoring) -> Hashable:
        is_doubted = scoring.basis == "many blanks"
        if scoring.kind != "routed tick box" or scoring.unseen is None or is_doubted:
            return None
        return int(scoring.unseen.sum()), scoring.basis, scoring.gate

    for (people, basis, gate), names in _alike(scorings, fact):
        why = {
            "none box": "they did not tick the box for none either",
            "routed": "they answered nothing from there on",
        }.get(basis, "they left the whole question blank")
        if gate is not None:
            why = f"their answer to {quoted(gate, 40)}, or the lack of one, led past them"
        yield Note(
            f"The tick boxes {_named(names)} count as not asked for "
            f"{count(people, 'person', 'people')}, since {why}. Any other blank means no.",
            "scoring",
            choices=_choice("Every blank means no", "kinds", names, "tick box"),
        )


def _kinds(scorings: Scorings) -> Iterator[Note]:
    said = {
        "blanks": ("Read as tick boxes, where a blank means no", "A blank is missing", "category"),
        "unticked": ("Read as tick boxes", "Read as a category", "category"),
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
        choices = _choice(label, "kinds", names, kind)
        yield Note(f"{sentence}: {_named(names)}.", "scoring", choices=choices)


def _scales(scorings: Scorings) -> Iterator[Note]:
    for length, names in _alike(
        scorings, lambda s: s.kind == "scale" and not s.is_turned and s.length
    ):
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
            lowest = scorings[columns[0]].lowest
            ends = f"from {lowest} to {lowest + length - 1}"
            yield Note(f"Scored {ends} in {_named(columns)}: {steps}.", "scoring")


def _non_answers(scorings: Scorings) -> Iterator[Note]:
    def said(scoring: Scoring) -> tuple[Any, ...]:
        said_elsewhere = {*scoring.strays, *scoring.suspects}
        if not scoring.is_stated:
            said_elsewhere.update(scoring.outsiders)
        return tuple(answer for answer in scoring.missing if answer not in said_elsewhere)

    for titles, names in _alike(scorings, lambda s: tuple(map(s.title, said(s)))):
        yield Note(
            f"In {_named(names)}, {quoted_listing(titles)} {verb(len(titles), 'counts', 'count')} "
            f"as not answered ({_cells(scorings, names, said)}).",
            "scoring",
        )
