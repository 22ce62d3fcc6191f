"""A tab's work as a project, and a project as a tab's work."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from shapdash.analyses.base import analyses, analysis_of, open_setup
from shapdash.reports.files import bare_template, check_template
from shapdash.saved.project import (
    SUFFIX,
    Project,
    ProjectPage,
    check_size,
    read_project,
    write_project,
)
from shapdash.saved.table_setup import TableSetup
from shapdash.tables.stack.files import File
from shapdash.ui import show
from shapdash.ui.draft import Draft
from shapdash.ui.kept_work import pack
from shapdash.ui.session import Session, session
from shapdash.ui.uploads import Upload
from shapdash.words import listing


def project_of(state: Session, *, with_data: bool) -> Project:
    """Collect the pages that hold the user's own work."""
    drafts = [draft for draft in state.drafts.values() if draft.has_own_work]
    drafts.sort(key=lambda draft: draft is state.table_leader)
    pages = [_with_files(draft) if with_data else ProjectPage(draft.to_save) for draft in drafts]
    return Project(pages, File(*state.template) if state.template else None)


def _with_files(draft: Draft[Any]) -> ProjectPage:
    setup, upload = draft.to_save, draft.upload
    is_in_use = upload is not None and setup.needs_file and upload.digest == setup.data.digest
    files = upload.files if upload and is_in_use else ()
    return ProjectPage(setup, files, draft.attachments.get(setup.attachment_digest))


def project_file(project: Project) -> bytes:
    """Write the file that the user saves."""
    template = project.template
    if template:
        template = File(template.name, bare_template(template.data))
    return write_project(replace(project, template=template))


def checked_project(data: bytes) -> Project:
    """Read a project, and raise `InputError` if any part of it could not be opened."""
    project = read_project(data, open_setup)
    if project.template:
        check_template(project.template.data)
    return project


def open_project(state: Session, project: Project) -> None:
    """Put a project in place of all the tab's work, which stays among the recent work and in Undo.

    Pages that it does not have go back to their examples, or the next project would hold them too.
    """
    pages = {analysis_of(page.setup).name: page for page in project.pages}
    for analysis in analyses():
        page = pages.get(analysis.name)
        if page or analysis.name in state.drafts:
            draft = state.draft_of(analysis)
            pack(state, draft)
            _open_page(draft, page or ProjectPage(draft.first))
    tables = [name for name, page in pages.items() if isinstance(page.setup, TableSetup)]
    state.table_leader = state.drafts[tables[-1]] if tables else None
    state.template = (project.template.name, project.template.data) if project.template else None


def _open_page(draft: Draft[Any], page: ProjectPage) -> None:
    if draft.history.steps:
        draft.history.record(draft.step)
    draft.attach(None)
    draft.open(page.setup)
    if page.files:
        draft.receive(Upload.of(page.files))
    if page.attachment:
        draft.attachments[page.setup.attachment_digest] = page.attachment


def opened(project: Project) -> str:
    """Say what a project has brought back."""
    parts = [analysis_of(page.setup).link.title for page in project.pages]
    if project.template:
        parts.append("your template")
    return f"Opened the project: {listing(parts)}." if parts else "The project is empty."


def project_controls() -> None:
    """Draw the button that saves the project, and the choice of whether it holds the data."""
    state = session()
    whole = project_of(state, with_data=True)
    button = st.container()
    with_data = False
    if any(page.files or page.attachment for page in whole.pages):
        with_data = st.checkbox(
            "Include the data", help="Whoever gets the project can then read every row of it."
        )
    project = whole if with_data else project_of(state, with_data=False)
    with button, show.errors():
        check_size(project)
        st.download_button(
            "Save project (all pages)",
            partial(project_file, project),
            f"project{SUFFIX}",
            "application/octet-stream",
            on_click="ignore",
            disabled=not (project.pages or project.template),
            width="stretch",
        )
