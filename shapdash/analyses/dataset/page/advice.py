"""Beside the finding: the guesses about answers, and a button for each warning's remedy."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from shapdash.analyses.dataset.resolve import ResolvedDataset
from shapdash.analyses.dataset.setup import DatasetSetup
from shapdash.notes import Choice
from shapdash.regression.result import R2Attribution
from shapdash.regression.rows import MANY_LOST
from shapdash.survey.choices import answer_text
from shapdash.ui import guesses
from shapdash.ui.draft import Draft
from shapdash.ui.frame import Page
from shapdash.ui.text import literal
from shapdash.words import listing, quoted

_MOST_MARKS = 3


def show_guesses(page: Page[DatasetSetup], resolved: ResolvedDataset) -> None:
    """List the guesses that could change the answer, each with a button that corrects it."""
    draft = page.draft

    def choose(choice: Choice) -> None:
        if "weights" in choice.options:
            draft.edit(**choice.options)
        else:
            draft.change(lambda now: now.with_answers(choice.options))

    with page.places.guesses:
        guesses.beside_finding([note for note in resolved.notes if note.matters], choose, "answers")


def offer_remedies(
    page: Page[DatasetSetup], resolved: ResolvedDataset, result: R2Attribution | None
) -> None:
    """Draw a button for each way to mend a warning, or a refusal if there is no result."""
    draft = page.draft
    remedies = _marks(draft, resolved, result) if result else {}
    if _dropping_costs_much(resolved, result):
        remedies["Use every answer (pairwise)"] = partial(draft.edit, missing="pairwise")
    if (resolved.setup.model, resolved.setup.missing) == ("logistic", "pairwise"):
        remedies["Leave out rows with gaps"] = partial(draft.edit, missing="drop")
        remedies["Fill the gaps"] = partial(draft.edit, missing="fill")
    if remedies:
        with page.places.remedies, st.container(horizontal=True):
            for number, (label, act) in enumerate(remedies.items()):
                st.button(literal(label), f"remedy-{number}", on_click=act)


def _marks(
    draft: Draft[DatasetSetup], resolved: ResolvedDataset, result: R2Attribution
) -> dict[str, Callable[[], None]]:
    """Give, by their labels, the remedies that mark a suspect code such as 99 as no answer."""
    by_answers: dict[tuple[str, ...], list[str]] = {}
    for name, codes in result.suspect_codes.items():
        scoring = resolved.table.scorings[str(name)]
        words = {number: scoring.title(answer) for answer, number in scoring.points.items()}
        answers = tuple(words.get(code) or answer_text(code) for code in codes)
        by_answers.setdefault(answers, []).append(str(name))

    def mark(names: list[str], answers: tuple[str, ...]) -> None:
        draft.change(lambda now: now.with_answers({"not_answered": dict.fromkeys(names, answers)}))

    marks: dict[str, Callable[[], None]] = {}
    for answers, names in list(by_answers.items())[:_MOST_MARKS]:
        where = listing((quoted(name, 30) for name in names), 3)
        marks[f"Mark {listing(answers)} as not answered in {where}"] = partial(mark, names, answers)
    return marks


def _dropping_costs_much(resolved: ResolvedDataset, result: R2Attribution | None) -> bool:
    setup, frame = resolved.setup, resolved.rows
    if setup.missing != "drop" or setup.model != "linear" or (result and result.gaps.empty):
        return False
    has_gap = frame[[*(setup.predictors or ()), *setup.controls]].isna().any(axis=1)
    is_lost = has_gap | frame[resolved.target].isna()
    return bool(is_lost.mean() >= MANY_LOST and (has_gap & frame[resolved.target].notna()).any())
