"""The controls of the filter, which are the same on every page."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from shapdash.tables.filtering import RowFilter
from shapdash.tables.table import Table
from shapdash.ui.controls import Controls
from shapdash.ui.draft import Binding
from shapdash.ui.frame import Page
from shapdash.words import quoted

Change = Callable[..., None]
"""Takes the new `only` and `without`, as keywords."""
_MOST_VALUES = 2_000
_WAYS = {"only": "Keep", "without": "Leave out"}


def choose_filter(page: Page[Any], table: Table) -> None:
    """Draw the filter of a page whose setup has `TableChoices`."""
    draft = page.draft
    filter_controls(page.controls, table, lambda: draft.setup.row_filter, draft.edit)


def filter_controls(
    controls: Controls, table: Table, current: Callable[[], RowFilter], change: Change
) -> None:
    """Draw the picker of columns, and for each the values to keep or to leave out.

    `current` gives the filter as it stands when a callback runs.
    """
    shown = current()
    names = tuple(dict.fromkeys([*shown.only, *shown.without]))
    columns = {
        name: table.titled(name)
        for name, kind in table.kinds.items()
        if name in names or table.separator(name) or _is_worth_offering(table, name, kind)
    }
    bound = Binding(names, partial(_choose_columns, current, change))
    controls.pick_many("Filter the rows by", columns, bound)
    for name in names:
        if name in columns:
            _choose_values(controls, table, name, current, change)


def _is_worth_offering(table: Table, name: str, kind: str) -> bool:
    """Leave out measurements, and columns with too many values to pick from."""
    values = table.frame[name].iloc[:20_000].nunique()
    is_measurement = kind == "number" and values > 100
    return table.levels(name) > 1 and values <= _MOST_VALUES and not is_measurement


def _choose_values(
    controls: Controls, table: Table, name: str, current: Callable[[], RowFilter], change: Change
) -> None:
    shown = current()
    ways = [way for way in _WAYS if name in getattr(shown, way)]
    for way in ways:
        values = getattr(shown, way)[name]
        with st.container(gap="xxsmall"):
            if len(ways) == 1:  # a command or a reply can give both
                controls.pick_one(
                    f"Keep or leave out, by {quoted(name, 40)}",
                    _WAYS,
                    Binding(way, partial(_turn_round, current, change, name)),
                    widget=st.segmented_control,
                    label_visibility="collapsed",
                    required=True,
                )
            controls.pick_many(
                f"{_WAYS[way]} rows where {quoted(name, 40)} is",
                dict.fromkeys([*table.filter_options(name).values(), *values]).keys(),
                Binding(values, partial(_set_values, current, change, way, name)),
                key=name,
                placeholder="Anything" if way == "only" else "Nothing",
            )


def _choose_columns(
    current: Callable[[], RowFilter], change: Change, names: tuple[str, ...]
) -> None:
    now = current()
    without = {name: values for name, values in now.without.items() if name in names}
    only = {n: now.only.get(n, ()) for n in names if n in now.only or n not in without}
    change(only=only, without=without)


def _turn_round(current: Callable[[], RowFilter], change: Change, name: str, way: str) -> None:
    """Move a column's values from those to keep to those to leave out, or back."""
    now = current()
    parts = {"only": dict(now.only), "without": dict(now.without)}
    values = parts["only"].pop(name, ()) or parts["without"].pop(name, ())
    parts[way][name] = values
    change(**parts)


def _set_values(
    current: Callable[[], RowFilter], change: Change, way: str, name: str, values: tuple[str, ...]
) -> None:
    now = current()
    parts = {"only": dict(now.only), "without": dict(now.without)}
    parts[way][name] = values
    change(**parts)
