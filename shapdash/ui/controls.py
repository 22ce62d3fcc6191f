"""Controls that show part of a setup, and edit it in a callback before the page is drawn."""

import math
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from typing import Any

import streamlit as st

from shapdash.errors import InputError
from shapdash.tables.typed import as_typed, not_a_number, read_typed
from shapdash.ui import show
from shapdash.ui.draft import Binding, Draft, new_key
from shapdash.ui.session import has_widget, session, widget_value
from shapdash.ui.text import literal
from shapdash.ui.uploads import Upload
from shapdash.words import quoted

Options = Collection[Any]
"""A mapping gives each option's title."""
_NONE = "\0"
"""Stands for None, which Streamlit takes for an empty box."""


class Controls:
    """Where two have the same label, `key` tells them apart."""

    def __init__(self, draft: Draft[Any]) -> None:
        self.draft = draft

    def grid_seed(self, key: str) -> Any:
        """Give the setup that a grid starts from.

        A grid that was not drawn in the last run has forgotten its edits, so it starts anew.
        """
        if not has_widget(key):
            self.draft.seed = self.draft.setup
        return self.draft.seed

    def draw(
        self, widget: Callable[..., Any], label: str, bound: Binding, key: object = "", **more: Any
    ) -> None:
        """A widget that shows another value than the setup's gives way to a new one.

        Setting its state would not do: a browser can still send the old value back.
        """
        draft, shown = self.draft, [bound.value]
        stem = name = draft.key(label, key)
        name += draft.renewed.get(stem, "")
        if widget_value(name, bound.value) != bound.value:
            draft.renewed[stem] = new_key()
            name = stem + draft.renewed[stem]
        if widget in (st.selectbox, st.radio):
            more["index"] = None if bound.value is None else more["options"].index(bound.value)
        else:
            more["default" if "options" in more else "value"] = bound.value

        def changed() -> None:
            # Streamlit also calls back a control that is only being replaced.
            if (value := widget_value(name, shown[0])) != shown[0]:
                shown[0] = value
                bound.choose(value)

        widget(literal(label), key=name, on_change=changed, **more)

    def pick_one(
        self,
        label: str,
        options: Options,
        bound: Binding,
        key: object = "",
        widget: Callable[..., Any] = st.selectbox,
        none: str = "",
        **more: Any,
    ) -> None:
        """`none` is the title of a first option, None."""
        if none:
            options = {_NONE: none, **_titles(options)}
            choose, value = bound.choose, bound.value if bound.value in options else _NONE
            bound = Binding(value, lambda chosen: choose(None if chosen == _NONE else chosen))
        shown = Binding(bound.value if bound.value in options else None, bound.choose)
        self._offer(widget, label, options, shown, key, more)

    def pick_many(
        self, label: str, options: Options, bound: Binding, key: object = "", **more: Any
    ) -> None:
        """A choice that is not on offer stays in the setup, and is back when it is on offer."""
        offered, choose = set(options), bound.choose
        aside = [option for option in bound.value if option not in offered]
        shown = Binding(
            [option for option in bound.value if option in offered],
            lambda chosen: choose((*chosen, *aside)),
        )
        more = {"placeholder": "None", "wrap": True, **more}
        self._offer(st.multiselect, label, options, shown, key, more)

    def _offer(
        self,
        widget: Callable[..., Any],
        label: str,
        options: Options,
        bound: Binding,
        key: object,
        more: dict[str, Any],
    ) -> None:
        """A browser holds its choice as a title, so new titles make a new widget."""
        titles = _titles(options)
        key = f"{key}-{hash(tuple(titles.values()))}"
        more["format_func"] = lambda option: titles.get(option, option)
        self.draw(widget, label, bound, key, options=list(titles), **more)

    def number_box(
        self,
        label: str,
        bound: Binding,
        low: float = -math.inf,
        high: float = math.inf,
        key: object = "",
        **more: Any,
    ) -> None:
        """Empty is None. What cannot be used stays in the box, and raises `InputError`.

        Streamlit's own box drops commas unseen, so that 40,1 becomes 401.
        """
        name, plain = self.draft.key(label, key), as_typed(bound.value)

        shown = [widget_value(name, plain)]

        def changed() -> None:
            with suppress(InputError):
                if (typed := widget_value(name, shown[0])) != shown[0]:
                    shown[0] = typed
                    bound.choose(_read(typed, label, low, high)[0])

        with st.container(gap="xxsmall"):
            text = st.text_input(literal(label), plain, key=name, on_change=changed, **more)
            if text != plain:
                show.caption(" ".join(_read(text, label, low, high)[1]))

    def uploader(self, label: str, arrived: Callable[[], None] = lambda: None) -> None:
        """The widget forgets its file on another page, so the bytes are copied as they arrive."""
        draft, key = self.draft, f"uploader-{self.draft.uploader_key}"

        def arrive() -> None:
            file = widget_value(key)
            draft.receive(file and Upload(file.name, file.getvalue()), from_uploader=True)
            arrived()

        if handed := session().handed.pop(draft.name, None):
            draft.history.record(draft.step)
            draft.receive(handed)
            arrived()
            st.rerun()
        formats = "CSV, TSV, text, Excel, ODS, Parquet or SPSS."
        st.file_uploader(label, key=key, on_change=arrive, help=formats)


def _titles(options: Options) -> dict[Any, str]:
    return dict(options) if isinstance(options, Mapping) else {o: str(o) for o in options}


def _read(text: str, label: str, low: float, high: float) -> tuple[float | None, list[str]]:
    if not (text := text.strip()):
        return None, []
    values, notes = read_typed({0: text})
    if math.isnan(value := values[0]):
        raise not_a_number(text, f" under {quoted(label)}")
    if not low <= value <= high:
        bound = f"at least {as_typed(low)}" if value < low else f"at most {as_typed(high)}"
        raise InputError(f"{quoted(label)} must be {bound}, not {text}.")
    return value, notes
