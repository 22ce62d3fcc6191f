"""How one column's answers are scored."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from shapdash.columns import Column
from shapdash.survey.vocabulary import is_non_answer
from shapdash.tables.values import answer_keys, answer_text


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
    kept: tuple[Any, ...] = ()
    """Those that the user said are answers, whatever they look like."""
    points: Mapping[Any, float] = field(default_factory=dict)
    """For a scale, each answer's number, from the lowest answer to the highest."""
    length: int = 0
    """For a scale in words, unused points included."""
    separator: str = ""
    basis: str = ""
    """What the guess rests on, for the notes. It is empty where the user chose."""
    outsiders: tuple[Any, ...] = ()
    """Answers that are not on the scale which the others form."""

    @property
    def answers(self) -> list[Any]:
        """The column's values, less those that are no answer."""
        return [answer for answer in self.counts if answer not in self.missing]

    @property
    def inexperienced(self) -> list[Any]:
        """Answers such as "Never used it", which beside a scale are none."""
        doubted = (answer for answer in self.answers if answer not in self.kept)
        return [a for a in doubted if is_non_answer(self.title(a), beside_scale=True)]

    def title(self, answer: Any) -> str:
        """Put an answer in words: its label, or else the value itself."""
        return self.titles.get(answer) or answer_text(answer)

    def among(self, named: Iterable[object]) -> list[Any]:
        """The answers that these values or labels name, in their order."""
        by_key = dict(zip(answer_keys(map(self.title, self.counts)), self.counts, strict=True))
        by_key |= zip(answer_keys(self.counts), self.counts, strict=True)
        return list(dict.fromkeys(by_key[key] for key in answer_keys(named) if key in by_key))


def spaced(numbers: Mapping[str, float]) -> list[str]:
    """Answers in their order, with a stand-in for each point between them that nobody chose."""
    order, previous = [], None
    for title, number in numbers.items():
        point = int(number)
        if previous is not None:
            step = 1 if point > previous else -1
            order += [f"(unused {unused})" for unused in range(previous + step, point, step)]
        order.append(title)
        previous = point
    return order
