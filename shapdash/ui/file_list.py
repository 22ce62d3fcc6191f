"""Adding a file to those that are stacked, and taking one out."""

from contextlib import nullcontext
from typing import Any

import streamlit as st

from shapdash.tables.stack.files import File
from shapdash.tables.stack.matching import could_be_stacked
from shapdash.ui.draft import Draft
from shapdash.ui.session import session
from shapdash.ui.text import literal
from shapdash.ui.uploads import Upload
from shapdash.words import quoted, shortened

_NAME_LENGTH = 40
_IN_VIEW = 4


def draw(draft: Draft[Any], upload: Upload) -> None:
    """Draw a button that removes each stacked file, and one that stacks it with the last upload."""
    earlier = draft.earlier_upload(upload)
    can_stack = earlier is not None and _can_stack(earlier, upload)
    if len(upload.files) == 1 and not can_stack:
        return
    with st.container(horizontal=True, vertical_alignment="center", gap="small"):
        if len(upload.files) > 1:
            st.caption("Stacked", width="content")
            is_long = len(upload.files) > _IN_VIEW
            with st.popover(f"{len(upload.files)} files") if is_long else nullcontext():
                _remove_buttons(draft, upload)
        if earlier and can_stack:
            st.caption(literal(f"This replaced {quoted(earlier.name)}."), width="content")
            st.button(
                ":small[Stack them instead]",
                f"{upload.version}-stack",
                help="Read the earlier rows and these as one table.",
                on_click=_stack_with_earlier,
                args=(draft,),
                icon=":material/library_add:",
            )


def _remove_buttons(draft: Draft[Any], upload: Upload) -> None:
    for place, file in enumerate(upload.files):
        st.button(
            f":small[{literal(shortened(file.name, _NAME_LENGTH))}]",
            f"{upload.version}-remove-{place}",
            help="Take this file out",
            on_click=_remove,
            args=(draft, place),
            type="tertiary",
            icon=":material/close:",
        )


def _can_stack(earlier: Upload, upload: Upload) -> bool:
    is_repeated = any(old.data == new.data for old in earlier.files for new in upload.files)
    return not is_repeated and could_be_stacked(earlier.columns, upload.columns)


def _remove(draft: Draft[Any], place: int) -> None:
    files = list(draft.upload.files) if draft.upload else []
    if place < len(files) and len(files) > 1:
        del files[place]
        _hand_over(draft, files)


def _stack_with_earlier(draft: Draft[Any]) -> None:
    earlier = draft.upload and draft.earlier_upload(draft.upload)
    if draft.upload and earlier:
        _hand_over(draft, [*earlier.files, *draft.upload.files])


def _hand_over(draft: Draft[Any], files: list[File]) -> None:
    """Leave the files for the page's uploader, so that they arrive like any others."""
    session().handed[draft.name] = Upload.of(files)
