"""A box for a number. Streamlit's own drops commas unseen, so that 40,1 becomes 401."""

import math
from typing import Any

import streamlit as st

from shapdash.errors import InputError
from shapdash.tables.typed import as_typed, not_a_number, read_typed
from shapdash.ui import show
from shapdash.ui.text import literal
from shapdash.words import quoted


def number_box(
    label: str,
    start: float | None,
    key: str,
    low: float = -math.inf,
    high: float = math.inf,
    **more: Any,
) -> float | None:
    """None if it is empty. What cannot be used stays in the box, and raises `InputError`."""
    with st.container(gap="xxsmall"):
        text = st.text_input(literal(label), as_typed(start), key=key, **more).strip()
        if not text or text == as_typed(start):
            return start if text else None
        values, notes = read_typed({0: text})
        show.caption(" ".join(notes))
    if math.isnan(value := values[0]):
        raise not_a_number(text, f" under {quoted(label)}")
    if not low <= value <= high:
        bound = f"at least {as_typed(low)}" if value < low else f"at most {as_typed(high)}"
        raise InputError(f"{quoted(label)} must be {bound}, not {text}.")
    return value
