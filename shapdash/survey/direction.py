"""Turning a scale in numbers round, where its labels or its header show that 1 is best."""

from collections.abc import Hashable
from dataclasses import replace

from shapdash.survey.legend import legend_in
from shapdash.survey.scales import numbered, runs_backwards
from shapdash.survey.scoring import Scoring
from shapdash.survey.vocabulary import is_non_answer, is_opt_out, is_scale_word
from shapdash.tables.values import answer_text

_HIGHEST_POINT = 11


def with_direction(name: Hashable, scoring: Scoring, *, keep_numbers: bool = False) -> Scoring:
    """Make the best answer the highest. With `keep_numbers`, it only becomes the top box."""
    if not scoring.points or scoring.length or scoring.basis == "backwards":
        return scoring
    labels, basis = _own_labels(scoring), "turned"
    # Scoring leaves each old number as the label of the new one, and the header as it was.
    is_scored = any(t.isdigit() and t != answer_text(a) for a, t in scoring.titles.items())
    if len(labels) < 2 and not is_scored:
        labels, basis = legend_in(f"{name} {scoring.description.label}"), "turned by header"
        labels = {number: text for number, text in labels.items() if not is_opt_out(text)}
    numbers = scoring.points.values()
    # Labels that stop short of the answers are not those of the scale's ends.
    if len(labels) < 2 or min(labels) > min(numbers) or max(labels) < max(numbers):
        return scoring
    if not runs_backwards(labels):
        return scoring
    from_worst = dict(reversed([*scoring.points.items()]))
    if keep_numbers:
        return replace(scoring, points=from_worst, basis="backwards")
    low, high = int(min(labels)), int(max(labels))
    points = {answer: low + high - number for answer, number in from_worst.items()}
    return replace(scoring, points=points, lowest=low, length=high - low + 1, basis=basis)


def _own_labels(scoring: Scoring) -> dict[int, str]:
    """Collect the words that go with each number, also for a labelled code that nobody chose."""
    titles = {int(number): scoring.title(answer) for answer, number in scoring.points.items()}
    for code, label in scoring.description.value_labels.items():
        is_point = code in range(_HIGHEST_POINT + 1) and code not in scoring.missing
        if is_point and is_scale_word(label) and not is_non_answer(label, beside_scale=True):
            titles.setdefault(int(code), label)
    found = numbered(list(titles.values()))
    words = {number: found[title][1] if found else title for number, title in titles.items()}
    return {number: text for number, text in words.items() if any(map(str.isalpha, text))}
