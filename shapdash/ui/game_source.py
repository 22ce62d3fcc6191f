"""Where a game on a page comes from: an example, or a file."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from shapdash.columns import number_columns
from shapdash.errors import InputError
from shapdash.notes import Note
from shapdash.saved.setup import GameSetup
from shapdash.tables.file_table import Content, FileTable
from shapdash.tables.questions import Question
from shapdash.ui import guesses, set_aside
from shapdash.ui.draft import Binding, Draft
from shapdash.ui.file_panel import FilePanel, preview
from shapdash.ui.frame import Page, Waiting
from shapdash.ui.text import literal
from shapdash.ui.uploads import Upload

AnyGame = TypeVar("AnyGame", bound=GameSetup)


def source_row() -> tuple[DeltaGenerator, DeltaGenerator]:
    """Lay out the places for the picker of examples, and for what is under Import."""
    row = st.container(horizontal=True, vertical_alignment="bottom", wrap=False)
    return row.container(), row.popover("Import", icon=":material/upload:")


def example_picker(
    page: Page[AnyGame],
    titles: Sequence[str],
    start: Callable[[str, AnyGame], tuple[AnyGame, str]],
    *,
    is_shown: bool = True,
) -> None:
    """Draw the picker of examples, with the user's own earlier games at its top.

    An edited example is no longer the one chosen, so choosing it again restores it. `start` gives
    the example with whatever of the current game still applies, and a notice.
    """
    draft, setup = page.draft, page.setup

    current = None if setup.is_example else set_aside.title_of(setup)
    own = [title for title in set_aside.titles(draft) if title != current]

    def choose(title: str | None) -> None:
        if title and title in own:
            set_aside.bring_back(draft, title, page.open_setup)
        elif title and title in titles:
            example, notice = start(title, draft.setup)
            if not draft.setup.is_example:
                set_aside.keep(draft)
                notice += " Your game is kept at the top of the list under Start from."
            draft.load(example, notice.strip())
            draft.imported = None
            draft.attach(None)

    is_chosen = setup.is_example and is_shown and setup.example in titles
    instead = f"{setup.example}, edited" if setup.example in titles and is_shown else "Your own"
    unchosen: dict[str, Any] = {} if is_chosen else {"placeholder": instead}
    page.controls.pick_one(
        "Start from",
        [*own, *titles],
        Binding(setup.example if is_chosen else None, choose),
        **unchosen,
    )


def import_game(
    page: Page[AnyGame],
    content: Content,
    pickers: Callable[[Upload, FileTable], None],
    load: Callable[[FilePanel, FileTable], Sequence[Note]],
) -> bool:
    """Draw the pickers and the preview here, and load the game that they point to.

    Returns whether a question is open, which holds the answer back. After any other failure,
    the previous game stays.
    """
    draft, places = page.draft, page.places
    upload = draft.upload
    if upload is None:
        return False
    panel = FilePanel(draft, upload, places)
    side = st.container(key="pickers", gap="xsmall")
    is_plain = is_asking = False
    notes = None
    try:
        table = panel.read(content)
        is_plain = len(table.columns) == 2 and len(number_columns(table.frame)) == 1
        with panel.folded if is_plain else side:
            pickers(upload, table)
        notes = load(panel, table)
    except Question as question:
        is_asking = True
        page.hold(Waiting())
        panel.ask(question)
    except InputError as error:
        failure = f"{error} Nothing was imported: the page still shows the previous game."
        places.finding.error(literal(failure))
    if notes is None:
        _offer_ways_out(draft, panel)
    else:
        page.after_edits.append(lambda: _show_decisions(page, panel, notes))
    if panel.table and (is_asking or not is_plain):
        with side:
            preview(panel.table, 10 if is_asking else 2)
    return is_asking


def _offer_ways_out(draft: Draft[AnyGame], panel: FilePanel) -> None:
    """Offer to drop a file that gave no game, or to correct how it was read."""
    panel.places.finding.button(
        "Drop this file",
        on_click=draft.attach,
        args=(None,),
        type="tertiary",
        icon=":material/close:",
    )
    notes = panel.table.layout.notes if panel.table else ()
    with panel.folded:
        guesses.listed(notes, panel.choose, "read")


def load_import(draft: Draft[AnyGame], setup: AnyGame, notice: str) -> None:
    """Load an imported game. A warning that the file's arrival brought stays in view."""
    warning = draft.notice if draft.notice and draft.notice.tone == "warning" else None
    draft.load(setup, notice)
    draft.notice = warning or draft.notice


def _show_decisions(page: Page[AnyGame], panel: FilePanel, notes: Sequence[Note]) -> None:
    """Draw the notes on the file. Once its numbers are edited, they may be untrue of the game."""
    if page.setup.has_new_numbers:
        notes = [note.changed(f"Before your edits: {note}") for note in notes if note.matters]
    page.reading_notes += notes
    panel.show(notes)


def picker_grid() -> DeltaGenerator:
    """Lay out two columns for the pickers of a file's columns."""
    return st.grid(2, min_column_width=150, gap="xsmall")
