"""Beside the finding: the guesses about answers, and a button for each warning's remedy."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from shapdash.analyses.dataset.setup import DatasetSetup
from shapdash.analyses.dataset.study import Study
from shapdash.notes import Choice, Note
from shapdash.regression.result import R2Attribution
from shapdash.regression.rows import MANY_LOST
from shapdash.survey.choices import answer_text
from shapdash.ui import guesses
from shapdash.ui.draft import Draft
from shapdash.ui.frame import Page
from shapdash.ui.text import literal
from shapdash.words import listing, quoted

_MOST_MARKS = 3


def show_guesses(page: Page[DatasetSetup], study: Study) -> None:
    draft, setup = page.draft, study.setup
    decisions = [decision for decision in study.decisions if decision.matters]
    if setup.weights is None:
        decisions += [
            Note(
                f"{quoted(name)} looks like survey weights, but the rows are not weighted.",
                "role",
                matters=True,
                choices=[Choice("Weight by it", {"weights": name})],
            )
            for name in study.data.weights[:1]
            if name not in study.in_use
        ]

    def choose(choice: Choice) -> None:
        if "weights" in choice.options:
            draft.edit(**choice.options)
        else:
            draft.change(lambda now: now.with_answers(choice.options))

    with page.places.guesses:
        guesses.beside_finding(decisions, choose, "answers")


def offer_remedies(page: Page[DatasetSetup], study: Study, result: R2Attribution | None) -> None:
    """Without a result, the regression was refused."""
    draft, remedies = page.draft, _marks(page.draft, study, result) if result else {}
    if _dropping_costs_much(study, result):
        remedies["Use every answer (pairwise)"] = partial(draft.edit, missing="pairwise")
    if (study.setup.model, study.setup.missing) == ("logistic", "pairwise"):
        remedies["Leave out rows with gaps"] = partial(draft.edit, missing="drop")
        remedies["Fill the gaps"] = partial(draft.edit, missing="fill")
    if remedies:
        with page.places.remedies, st.container(horizontal=True):
            for number, (label, act) in enumerate(remedies.items()):
                st.button(literal(label), f"remedy-{number}", on_click=act)


def _marks(
    draft: Draft[DatasetSetup], study: Study, result: R2Attribution
) -> dict[str, Callable[[], None]]:
    by_answers: dict[tuple[str, ...], list[str]] = {}
    for name, codes in result.suspect_codes.items():
        scoring = study.data.scorings[str(name)]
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


def _dropping_costs_much(study: Study, result: R2Attribution | None) -> bool:
    setup, frame = study.setup, study.frame
    if setup.missing != "drop" or setup.model != "linear" or (result and result.gaps.empty):
        return False
    has_gap = frame[[*(setup.predictors or ()), *setup.controls]].isna().any(axis=1)
    is_lost = has_gap | frame[study.target].isna()
    return bool(is_lost.mean() >= MANY_LOST and (has_gap & frame[study.target].notna()).any())
