"""What the other columns of a survey tell about a column's scale."""

from collections.abc import Hashable, Mapping
from typing import Any

from shapdash.survey import scales
from shapdash.survey.opt_outs import off_scale
from shapdash.survey.questions import battery_of
from shapdash.survey.scales import word_scale
from shapdash.survey.scoring import Scoring
from shapdash.survey.vocabulary import is_non_answer
from shapdash.tables.values import answer_text


class Wording:
    """The answers of all columns in words. One that left a point unused learns it from others."""

    def __init__(self, scorings: Mapping[Any, Scoring]) -> None:
        self._batteries: dict[str, set[frozenset[str]]] = {}
        for name, scoring in scorings.items():
            if scoring.kind == "category":
                battery = battery_of(name, scoring.description.label)
                self._batteries.setdefault(battery, set()).add(self._words(scoring))
        self._all = sorted(
            set().union(*self._batteries.values()), key=lambda w: (-len(w), sorted(w))
        )

    @staticmethod
    def _words(scoring: Scoring) -> frozenset[str]:
        texts = frozenset(map(answer_text, scoring.answers))
        texts -= {text for aside in off_scale(texts) for text in aside}
        return frozenset(text for text in texts if not is_non_answer(text, beside_scale=True))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Wording) and self._batteries == other._batteries

    def battery_scale(self, name: Hashable, scoring: Scoring) -> scales.Scale | None:
        """Find the scale that a column's answers make together with those of its battery."""
        own, battery = (
            frozenset(map(answer_text, scoring.answers)),
            battery_of(name, scoring.description.label),
        )
        mates = [words for words in self._batteries.get(battery, ()) if words & own]
        is_pooled = battery and any(len(words) > 1 for words in mates)
        return word_scale(own.union(*mates)) if is_pooled else None

    def scale(self, name: Hashable, scoring: Scoring) -> scales.Scale | None:
        """Find a column's scale: its battery's, a wider one of another column, or its own."""
        pooled = self.battery_scale(name, scoring)
        if pooled:
            return pooled
        words = frozenset(map(answer_text, scoring.answers))
        own = word_scale(words)
        # Five points that are all used are no part of a scale of seven.
        is_whole = own is not None and own.length == len(words) > 3
        for other in self._all if len(words) > 1 else ():
            is_wider = words < other and not (is_whole and len(other) > len(words) + 1)
            if is_wider and (scale := word_scale(other)):
                return scale
        return own
