"""The tab in which the user raises drivers."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from shapdash.analyses.dataset.report.gain_sections import GainView
from shapdash.analyses.dataset.report.view import view_of
from shapdash.analyses.dataset.rises import LARGEST_RISE, Rise, as_option
from shapdash.analyses.dataset.run import DatasetResult
from shapdash.analyses.dataset.setup import DatasetSetup
from shapdash.reports.blocks import Chart, Sheet, Text
from shapdash.reports.report import Section
from shapdash.ui import show
from shapdash.ui.draft import Binding, Draft
from shapdash.ui.frame import Page

Key = tuple[Any, str | None]
"""A column, and any answer of it."""
_AMOUNTS = {"rating": "Scale points", "number": "Rise", "share": "Points of share"}
_HELP = {
    "rating": "Everyone's rating rises by this much, but not past the end of the scale.",
    "number": "Every row's number rises by this much.",
    "share": "From 30% to 40% of the rows is 10 points. The other answers make room.",
}


class _Editor:
    """Edits the scenario that is on screen. Streamlit keeps it, so it holds no table."""

    def __init__(
        self, draft: Draft[DatasetSetup], shown: dict[Key, float], steps: dict[Key, float]
    ) -> None:
        self._draft, self._shown, self._steps = draft, dict(shown), steps

    def keep(self) -> None:
        self._draft.edit(raise_by=as_option(Rise(*key, by) for key, by in self._shown.items()))

    def set_amount(self, key: Key, by: float | None) -> None:
        self._shown[key] = by or 0
        self.keep()

    def add(self, key: Key | None) -> None:
        if key is not None:
            self.set_amount(key, self._steps[key])

    def remove(self, key: Key) -> None:
        self._shown.pop(key, None)
        self.keep()

    def swap(self, old: Key, new: Key) -> None:
        lines = self._shown.items()
        self._shown = dict(
            (new, self._steps[new]) if key == old else (key, by) for key, by in lines
        )
        self.keep()


def gains_tab(page: Page[DatasetSetup], result: DatasetResult, section: Section) -> None:
    """Draw the result in a sentence, and below it the scenario beside each driver's gain."""
    blocks = page.blocks(section)
    assert section.work is not None
    gains = GainView(view_of(result), result.resolved, section.work.get())
    show.blocks([block for block in blocks if isinstance(block, Text)], "gain")
    left, right = st.columns(2, gap="large")
    sheets = [block for block in blocks if isinstance(block, Sheet)]
    with left:
        _choose_scenario(page, gains)
        if sheets:  # with the caption first, the table's toolbar covers no button
            show.caption(sheets[0].caption)
            show.blocks([replace(sheets[0], caption="")], "gain")
    with right:
        show.blocks([block for block in blocks if isinstance(block, Chart)], "gain")
    if sheets:
        with st.expander("Every driver's step, as a table"):
            show.blocks(sheets[1:], "gain")


def _choose_scenario(page: Page[DatasetSetup], gains: GainView) -> None:
    controls, forecaster, rises = page.controls, gains.forecaster, gains.rises()
    keys = {lever: (lever.column, answer) for lever, answer in forecaster.answers.items()}
    titles = {key: gains.title(lever) for lever, key in keys.items()}
    shown = {keys[lever]: by for lever, by in rises.items()}
    editor = _Editor(
        page.draft, shown, {key: forecaster.step(lever) for lever, key in keys.items()}
    )
    others = {key: title for key, title in titles.items() if key not in shown}
    is_chosen = bool(gains.resolved.setup.raise_by)

    st.subheader("Your scenario", anchor=False)
    for lever, by in rises.items():
        key = keys[lever]
        with show.errors(), st.container(horizontal=True, vertical_alignment="bottom"):
            offered = {k: title for k, title in titles.items() if k == key or k in others}
            controls.pick_one("Raise", offered, Binding(key, partial(editor.swap, key)), key)
            with st.container(width=130):
                controls.number_box(
                    _AMOUNTS[lever.kind],
                    Binding(by, partial(editor.set_amount, key)),
                    -LARGEST_RISE,
                    LARGEST_RISE,
                    (key, is_chosen or by),  # a step that nobody chose follows the data
                    help=f"{_HELP[lever.kind]} A minus sign lowers it.",
                )
            if len(rises) > 1:
                _button(page, "Remove", partial(editor.remove, key), key)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if others:
            add = Binding(None, editor.add)
            controls.pick_one("Also raise", others, add, none="(choose a driver)")
        if is_chosen:
            _button(page, "Start again", partial(page.draft.edit, raise_by={}))
        elif rises:
            _button(page, "Add to exports", editor.keep)


def _button(
    page: Page[DatasetSetup], label: str, act: Callable[[], None], key: object = ""
) -> None:
    page.controls.button(label, act, page.draft.key("gain", label, key))
