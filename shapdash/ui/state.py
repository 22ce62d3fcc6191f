"""Inputs that survive reruns, trips to other pages, and changes in their own options."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

import streamlit as st

from shapdash.errors import InputError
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
    memory: dict[Any, Any] = field(default_factory=dict)
    """What an editor remembers beyond `latest`, until something else is loaded."""
    imported: Any = None
    """The upload that was last loaded, and what was read from it."""
    address: str | None = None
    """The game as the page's address holds it."""
    addresses: set[int] = field(default_factory=set)
    """A hash of each that this tab has had, since a quick second edit brings the older one."""
    is_asking: bool = False
    refusal: InputError | None = None
    """Set during a run by an input that cannot be used. Either one holds the answer back."""

    def refuse(self, error: InputError) -> None:
        self.refusal = self.refusal or copy(error)

    @contextmanager
    def checking(self) -> Iterator[None]:
        """Bad input is noted, and the other inputs are still drawn."""
        try:
            yield
        except InputError as error:
            self.refuse(error)

    def check(self) -> None:
        if self.is_asking:
            st.stop()
        if self.refusal:
            raise copy(self.refusal)

    def key(self, *parts: object) -> str:
        return "-".join(map(str, (self.name, self.generation, *parts)))

    def reseed(self, setup: Setup) -> None:
        self.seed = self.latest = setup
        self.generation += 1

    def load(self, setup: Setup, example: str | None = None, origin: Origin | None = None) -> None:
        self.reseed(setup)
        self.memory.clear()
        self.example, self.notes, self.origin = example, (), origin or Origin()


def open_draft(name: str, example: str, load: Callable[[str], Setup]) -> Draft[Setup]:
    if name not in st.session_state:
        setup = load(example)
        st.session_state[name] = Draft(name, setup, setup, example)
    draft: Draft[Setup] = st.session_state[name]
    draft.is_asking, draft.refusal, draft.notes = False, None, ()
    # Leaving the page drops its widgets, of which the example picker is always one.
    if draft.key("example") not in st.session_state:
        draft.reseed(draft.latest)
    return draft


def example_picker(
    draft: Draft[Setup], titles: Sequence[str], load: Callable[[str], None], *, edited: bool
) -> None:
    """An edited example is no longer the one chosen, so choosing it again restores it."""
    key = draft.key("example")
    st.session_state[key] = None if edited else draft.example
    st.selectbox(
        "Start from",
        titles,
        index=0 if st.session_state[key] else None,
        placeholder=f"{draft.example}, edited" if draft.example else "Your own",
        key=key,
        on_change=lambda: load(st.session_state[key]) if st.session_state[key] else None,
    )


def step_aside(draft: Draft[Setup], titles: Sequence[str], load: Callable[[str], None]) -> Setup:
    """While a file is in question, the previous game's inputs are not drawn. Its edits are kept."""
    draft.reseed(draft.latest)
    key = f"{draft.name}-instead"
    st.selectbox(
        "Start from",
        titles,
        None,
        key=key,
        placeholder="Your file",
        on_change=lambda: load(st.session_state[key]),
    )
    return draft.latest


def carry_over(key: str) -> None:
    """A widget with the same key on another page starts from its default, unless it is told."""
    pages, page = st.session_state.setdefault("drawn-on", {}), st.session_state.get("page")
    if pages.get(key) != page and key in st.session_state:
        st.session_state[key] = st.session_state[key]
    pages[key] = page


def pick_one(label: str, options: Sequence[Any], key: str, default: Any = None, **more: Any) -> Any:
    """A select box that falls back to `default` when its choice is no longer on offer."""
    carry_over(key)
    optional = "placeholder" in more
    if st.session_state.get(key, ...) not in [*options, *([None] if optional else [])]:
        st.session_state[key] = default if default in options else None if optional else options[0]
    return st.selectbox(
        label, options, None if optional else 0, key=key, persist_state="session", **more
    )


def pick_many(
    label: str, options: Sequence[Option], key: str, default: Sequence[Option] = (), **more: Any
) -> list[Option]:
    """A multiselect whose choices step aside while they are not on offer, and then return."""
    carry_over(key)
    offered, shown = set(options), st.session_state.get(key)
    wanted = [*(default if shown is None else shown), *st.session_state.get(f"{key}-aside", ())]
    st.session_state[f"{key}-aside"] = [option for option in wanted if option not in offered]
    if shown and offered.isdisjoint(wanted):
        wanted = list(default)
    if shown != (chosen := [option for option in dict.fromkeys(wanted) if option in offered]):
        st.session_state[key] = chosen
    more.setdefault("placeholder", "None")
    return list(st.multiselect(label, options, key=key, persist_state="session", wrap=True, **more))
