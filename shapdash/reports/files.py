"""The files that a report can become."""

import io
from pathlib import Path

from shapdash.errors import InputError
from shapdash.reports.report import Report
from shapdash.words import listing, quoted

SUFFIXES = (".html", ".xlsx", ".pptx")


def to_deck(report: Report, template: bytes | None = None, *, include_rows: bool = False) -> bytes:
    """Write the report as a .pptx file, in the user's template if there is one."""
    from shapdash.reports.slides import to_slides  # python-pptx is slow to load

    return to_slides(report, template, include_rows=include_rows)


def check_template(template: bytes) -> None:
    """Raise `InputError` if slides cannot be made from this file."""
    from shapdash.reports.slides.template import open_blank

    open_blank(template)


def bare_template(template: bytes) -> bytes:
    """Give a template without anything but its design, since an old deck may serve as one."""
    from shapdash.reports.slides.template import open_blank

    blank = open_blank(template)
    blank.presentation.slides.add_slide(blank.layout)  # so that this layout is chosen again
    file = io.BytesIO()
    blank.presentation.save(file)
    return file.getvalue()


def check_path(path: Path, *, has_template: bool = False) -> None:
    """Raise `InputError` unless the path's suffix is that of a format that can be written."""
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(f"A report's name must end in {listing(SUFFIXES, joiner='or')}.")
    if has_template and path.suffix.lower() != ".pptx":
        raise InputError("A template is for slides, so the report's name must end in .pptx.")


def write_report(
    report: Report, path: Path, template: bytes | None = None, *, include_rows: bool = False
) -> None:
    """Save the report in the format that the path's suffix names."""
    # A command that only prints does not wait for Jinja and XlsxWriter.
    from shapdash.reports.html import to_html
    from shapdash.reports.workbook import to_workbook

    check_path(path, has_template=template is not None)
    suffix = path.suffix.lower()
    if suffix == ".html":
        content = to_html(report, include_rows=include_rows)
    elif suffix == ".xlsx":
        content = to_workbook(report, include_rows=include_rows)
    else:
        content = to_deck(report, template, include_rows=include_rows)
    try:
        path.write_bytes(content)
    except OSError as error:
        raise InputError(f"Cannot write {quoted(path, 200)}: {error.strerror}.") from error
