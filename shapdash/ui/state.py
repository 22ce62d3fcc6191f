"""Inputs that survive reruns, trips to other pages, and changes in their own options."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

import streamlit as st

from shapdash.reports.code import Origin

Setup = TypeVar("Setup")
Option = TypeVar("Option")


@dataclass
class Draft(Generic[Setup]):
    """What is being edited on a page.

    An editor fed its own output loses edits, so widgets start from `seed`, which stays frozen
    until something is loaded. That begins a new generation of widget keys.
    """

    name: str
    seed: Setup
    latest: Setup
    example: str | None
    notes: Sequence[str] = ()
    origin: Origin = field(default_factory=Origin)
    generation: int = 0

    def key(self, *parts: object) -> str:
        return "-".join(map(str, (self.name, self.generation, *parts)))

    def reseed(self, setup: Setup) -> None:
        self.seed = self.latest = setup
        self.generation += 1

    def load(
        self,
        setup: Setup,
        example: str | None = None,
        notes: Sequence[str] = (),
        origin: Origin | None = None,
    ) -> None:
        self.reseed(setup)
        self.example, self.notes, self.origin = example, notes, origin or Origin()


def open_draft(name: str, example: str, load: Callable[[str], Setup]) -> Draft[Setup]:
    if name not in st.session_state:
        setup = load(example)
        st.session_state[name] = Draft(name, setup, setup, example)
    draft: Draft[Setup] = st.session_state[name]
    # Leaving the page drops its widgets, of which the example picker is always one.
    if draft.key("example") not in st.session_state:
        draft.reseed(draft.latest)
    return draft


def example_picker(draft: Draft[Setup], titles: Sequence[str], load: Callable[[str], None]) -> None:
    key = draft.key("example")
    st.selectbox(
        "Start from",
        titles,
        index=titles.index(draft.example) if draft.example else None,
        placeholder="Your own",
        key=key,
        on_change=lambda: load(st.session_state[key]) if st.session_state[key] else None,
    )


def pick_one(label: str, options: Sequence[Any], key: str, default: Any = None, **more: Any) -> Any:
    """A select box that falls back to `default` when its choice is no longer on offer."""
    optional = "placeholder" in more
    if st.session_state.get(key, ...) not in [*options, *([None] if optional else [])]:
        st.session_state[key] = default if default in options else None if optional else options[0]
    return st.selectbox(
        label, options, None if optional else 0, key=key, persist_state="session", **more
    )


def pick_many(
    label: str, options: Sequence[Option], key: str, default: Sequence[Option] = (), **more: Any
) -> list[Option]:
    """A multiselect that drops choices which are no longer on offer."""
    offered = set(options)
    chosen = st.session_state.get(key)
    if chosen is None or not offered.issuperset(chosen):
        st.session_state[key] = [o for o in (default if chosen is None else chosen) if o in offered]
    more.setdefault("placeholder", "None")
    return list(st.multiselect(label, options, key=key, persist_state="session", wrap=True, **more))
