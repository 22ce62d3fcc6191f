"""How one column's answers are scored."""

import re
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from shapdash.arrays import Bools
from shapdash.columns import Column
from shapdash.survey.vocabulary import is_scale_word
from shapdash.tables.values import answer_keys, answer_text, values_by_name

TICK_BOXES = ("tick box", "routed tick box")
_UNUSED = "(unused {})"


@dataclass(frozen=True)
class Scoring:
    """One column's treatment."""

    kind: str
    """An `AnswerKind`, or the reader's kind for a column that holds no answers."""
    description: Column
    counts: Mapping[Any, int] = field(default_factory=dict)
    """Of each answer; empty for a measurement or free text."""
    titles: Mapping[Any, str] = field(default_factory=dict)
    """Each answer in words: for a labelled code, its label."""
    missing: tuple[Any, ...] = ()
    strays: tuple[Any, ...] = ()
    """Those of `missing` that were taken for codes by their value alone."""
    near_strays: tuple[Any, ...] = ()
    """Those of `strays` that could well be real, such as an 8 after 1 to 5 in one column only."""
    suspects: tuple[Any, ...] = ()
    """Those of `missing` that are next to the scale, and were taken for codes by the trend."""
    battery_codes: tuple[float, ...] = ()
    """Such codes in all the columns on its scale."""
    opt_outs: tuple[Any, ...] = ()
    """Those of `missing` that are no answer only by the header, or by standing beside a scale."""
    kept: tuple[Any, ...] = ()
    """Those that the user said are answers, whatever they look like."""
    points: Mapping[Any, float] = field(default_factory=dict)
    """For a scale, each answer's number, from the lowest answer to the highest."""
    length: int = 0
    """For a scale in words, unused points included."""
    lowest: int = 1
    """The number of the first of those points."""
    given: tuple[str, ...] = ()
    """The order that the user gave, if any."""
    separator: str = ""
    basis: str = ""
    """What the guess rests on, for the notes. It is empty where the user chose."""
    outsiders: tuple[Any, ...] = ()
    """Those of `missing` that are not on the scale, but might belong there."""
    is_stated: bool = False
    """Whether the user gave its kind or its scale."""
    unseen: Bools | None = field(default=None, compare=False)
    """For a tick box, the rows of people who were never shown it."""
    gate: Hashable | None = None
    """The earlier question that led them past it, if one did."""

    @property
    def answers(self) -> list[Any]:
        """The column's values, less those that are no answer."""
        return [answer for answer in self.counts if answer not in self.missing]

    @property
    def order(self) -> list[str]:
        """The whole scale from low to high, as `scales` takes it, unused points included."""
        if self.given:
            return list(self.given)
        numbers = {self.title(answer): number for answer, number in self.points.items()}
        if not self.length:
            return spaced(numbers)
        used = numbers.values()
        whole = range(self.lowest, self.lowest + self.length)
        unused = {_UNUSED.format(number): number for number in whole if number not in used}
        points = {**numbers, **unused}
        return sorted(points, key=points.__getitem__)

    @property
    def is_turned(self) -> bool:
        """Whether its numbers were turned round, since the lowest was the best."""
        return self.basis in ("turned", "turned by header")

    def has_scale_word(self, answer: Any) -> bool:
        """Tell whether an answer is labelled as a point, as "5 - Excellent" is."""
        return is_scale_word(re.sub(r"[\d.]+", "", self.title(answer)))

    def title(self, answer: Any) -> str:
        """Put an answer in words: its label, or else the value itself."""
        return self.titles.get(answer) or answer_text(answer)

    def among(self, named: Iterable[object]) -> list[Any]:
        """The answers that these values or labels name, in their order."""
        named = list(named)
        if not named:
            return []
        by_key = values_by_name({answer: self.title(answer) for answer in self.counts})
        found = (answer for key in answer_keys(named) for answer in by_key.get(key, ()))
        return list(dict.fromkeys(found))


def is_unused(point: str) -> bool:
    """Tell whether a point of an order only stands in for an answer that nobody chose."""
    return point.startswith(_UNUSED.split("{")[0])


def spaced(numbers: Mapping[str, float]) -> list[str]:
    """Answers in their order, with a stand-in for each point between them that nobody chose."""
    order, previous = [], None
    for title, number in numbers.items():
        point = int(number)
        if previous is not None:
            step = 1 if point > previous else -1
            order += [_UNUSED.format(unused) for unused in range(previous + step, point, step)]
        order.append(title)
        previous = point
    return order
