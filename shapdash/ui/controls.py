"""Controls that show part of a setup, and edit it in a callback before the page is drawn."""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from typing import Any, TypeVar

import streamlit as st

from shapdash.errors import InputError
from shapdash.options import declared
from shapdash.tables.stack.files import File
from shapdash.tables.stack.names import periods_among, without_extension
from shapdash.tables.typed import TypedColumn, as_typed, not_a_number, read_typed
from shapdash.ui import show
from shapdash.ui.draft import Binding, Draft, new_key
from shapdash.ui.session import has_widget, run_context, session, set_widget, widget_value
from shapdash.ui.text import literal
from shapdash.ui.uploads import Upload
from shapdash.words import quoted

Taken = TypeVar("Taken")
Options = Collection[Any]
"""A mapping gives each option's title."""
_NONE = "\0"
"""Stands for None, which Streamlit takes for an empty box."""
_UPLOADER_HELP = (
    "CSV, TSV, text, Excel, ODS, Parquet, SPSS, Stata or SAS. Drop several files together to "
    "stack them, such as one for each year. Another file takes their place."
)


class Controls:
    """The controls of one page. Where two have the same label, `key` tells them apart."""

    def __init__(self, draft: Draft[Any]) -> None:
        self.draft = draft
        self._edits: dict[str, Callable[[], None]] = {}
        """By key, what takes the text of each box or grid into the setup, if it has changed."""

    def take_edits(self) -> None:
        """Take in what was typed, before a click acts.

        A click outside a box also commits its text, and the two can arrive together. Streamlit
        would call them back in the order of the page, but the typing came first.
        """
        edits, self._edits = self._edits, {}
        for take in edits.values():
            take()

    def button(
        self, label: str, act: Callable[[], object], key: str | None = None, **more: Any
    ) -> None:
        """Draw a button. `act` must start from the setup as it is when clicked, not as drawn."""

        def clicked() -> None:
            self.take_edits()
            act()

        st.button(label, key, on_click=clicked, **more)

    def grid_edits(self, key: str, take: Callable[[dict[int, Any]], Taken]) -> Taken:
        """Pass a grid's edited rows to `take`: now, and again before a click that replaces it."""
        drawn = deepcopy(widget_value(key, {}).get("edited_rows", {}))

        def take_later() -> None:
            rows = widget_value(key, {}).get("edited_rows")
            if rows and rows != drawn:
                take(rows)

        self._edits[key] = take_later
        return take(drawn)

    def typed_column(self, key: str, place: int = 0) -> TypedColumn:
        """Give the reader of a grid's column. It lasts as long as the page's grid has this key."""
        name = f"{self.draft.name}-typed-columns"
        grid, columns = widget_value(name, ("", {}))
        if grid != key:
            columns = {}
            set_widget(name, (key, columns))
        column: TypedColumn = columns.setdefault(place, TypedColumn())
        return column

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
        """Draw any Streamlit widget, with the bound value in it.

        A widget that shows another value than the setup's gives way to a new one. Setting its state
        would not do: a browser can still send the old value back.
        """
        draft = self.draft
        stem = draft.key(label, key)
        name = stem + draft.renewed.get(stem, "")
        if widget_value(name, bound.value) != bound.value:
            draft.renewed[stem] = new_key()
            name = stem + draft.renewed[stem]
        if widget in (st.selectbox, st.radio):
            more["index"] = None if bound.value is None else more["options"].index(bound.value)
        elif "options" in more:
            more["default"] = bound.value
        else:
            more["value"] = bound.value
        shown = bound.value

        def changed() -> None:
            nonlocal shown
            value = widget_value(name, shown)
            # Streamlit also calls back a control that is only being replaced.
            if value != shown:
                shown = value
                bound.choose(value)

        def called_back() -> None:
            self.take_edits()
            changed()

        if widget is st.text_input:
            self._edits[name] = changed
        widget(literal(label), key=name, on_change=called_back, **more)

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
        """Draw a choice of one option. `none` is the title of a first option, for None."""
        if none:
            options = {_NONE: none, **_titles(options)}
            choose = bound.choose
            value = bound.value if bound.value in options else _NONE
            bound = Binding(value, lambda chosen: choose(None if chosen == _NONE else chosen))
        shown = Binding(bound.value if bound.value in options else None, bound.choose)
        self._offer(widget, label, options, shown, key, more)

    def pick_many(
        self, label: str, options: Options, bound: Binding, key: object = "", **more: Any
    ) -> None:
        """Draw a choice of several options.

        A choice that is not on offer stays in the setup, and is back when it is on offer.
        """
        offered = set(options)
        choose = bound.choose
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
        """Draw a picker. A browser holds its choice as a title, so new titles get a new key."""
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
        """Draw a box for a number, in which empty is None.

        What cannot be used stays in the box, and raises `InputError`. It is a text box, because
        Streamlit's number box drops commas unseen, so that 40,1 becomes 401.
        """
        name = self.draft.key(label, key)
        plain = as_typed(bound.value)
        shown = widget_value(name, plain)

        def changed() -> None:
            nonlocal shown
            typed = widget_value(name, shown)
            if typed != shown:
                shown = typed
                with suppress(InputError):
                    value, _ = _read_number(typed, label, low, high)
                    bound.choose(value)

        self._edits[name] = changed
        with st.container(gap="xxsmall"):
            text = st.text_input(literal(label), plain, key=name, on_change=changed, **more)
            if text != plain:
                _, notes = _read_number(text, label, low, high)
                show.caption(" ".join(notes))

    def uploader(self, label: str, arrived: Callable[[], None] = lambda: None) -> None:
        """Draw the uploader, and take any file that Home has handed to this page.

        Files that are dropped together are stacked, and as a rule replace any earlier ones. The
        widget forgets its files on another page, so the bytes are copied as they arrive.
        """
        draft = self.draft
        key = f"uploader-{draft.uploader_key}"

        def arrive() -> None:
            self.take_edits()
            listed = widget_value(key) or []
            dropped = [file for file in listed if file.file_id not in draft.uploader_files]
            draft.uploader_files = frozenset(file.file_id for file in listed)
            files = [File(file.name, file.getvalue()) for file in dropped or listed]
            earlier = _continued_by(files[0], draft) if len(dropped) == 1 else ()
            upload = Upload.of([*earlier, *files]) if files else None
            if upload and earlier:
                upload.is_stacked_unasked = True
            is_as_listed = len(earlier) + len(files) == len(listed)
            draft.receive(upload, from_uploader=is_as_listed)
            if not is_as_listed:
                _release(draft.uploader_files)
            arrived()

        handed = session().handed.pop(draft.name, None)
        if handed:
            draft.history.record(draft.step)
            draft.receive(handed)
            _release(draft.uploader_files)
            arrived()
            st.rerun()
        st.file_uploader(
            label, accept_multiple_files=True, key=key, on_change=arrive, help=_UPLOADER_HELP
        )


def _continued_by(file: File, draft: Draft[Any]) -> Sequence[File]:
    """Give the page's files if this is their next period, and is unlikely to stand by itself.

    That is so where they are a stack already, or where periods are compared and one file alone
    gave no answer.
    """
    earlier = draft.upload.files if draft.upload else ()
    lacks_period = draft.result is None and "period" in declared(type(draft.setup))
    if len(earlier) == 1 and not lacks_period:
        return ()
    names = {without_extension(each.name) for each in (*earlier, file)}
    is_series = len(periods_among(list(names))) == len(earlier) + 1
    return earlier if is_series else ()


def _release(file_ids: Collection[str]) -> None:
    """Free the files of an uploader that is replaced. Streamlit keeps them until the tab closes."""
    context = run_context()
    for file_id in file_ids:
        context.uploaded_file_mgr.remove_file(context.session_id, file_id)  # type: ignore[attr-defined]


def _titles(options: Options) -> dict[Any, str]:
    if isinstance(options, Mapping):
        return dict(options)
    return {option: str(option) for option in options}


def _read_number(text: str, label: str, low: float, high: float) -> tuple[float | None, list[str]]:
    """Give the typed number, and notes on how it was read."""
    text = text.strip()
    if not text:
        return None, []
    values, notes = read_typed({0: text})
    value = values[0]
    if math.isnan(value):
        raise not_a_number(text, f" under {quoted(label)}")
    if not low <= value <= high:
        bound = f"at least {as_typed(low)}" if value < low else f"at most {as_typed(high)}"
        raise InputError(f"{quoted(label)} must be {bound}, not {text}.")
    return value, notes
