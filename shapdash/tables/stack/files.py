"""The files of one table, each under a name of its own."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from shapdash import limits
from shapdash.errors import InputError
from shapdash.tables.cells.sizes import check_bytes
from shapdash.tables.cells.source import Source, load_source
from shapdash.words import listing, quoted


class File(NamedTuple):
    """A file's name and content."""

    name: str
    data: bytes
    encoding: str | None = None
    """Known only for text that Python had decoded already."""


def load_files(source: Source | Sequence[Source]) -> list[File]:
    """Load one source or a list of them. Files with the same name keep their folders."""
    sources = list(source) if isinstance(source, list | tuple) else [source]
    if not sources:
        raise InputError("The list of files is empty.")
    check_count(len(sources))
    paths = [_path(each) or Path(f"File {place}") for place, each in enumerate(sources, 1)]
    has_namesakes = len({path.name for path in paths}) < len(paths)
    files: list[File] = []
    for each, path in zip(sources, paths, strict=True):
        name = path.as_posix() if has_namesakes else path.name
        data = load_source(each)  # type: ignore[arg-type]
        is_text = isinstance(data, str)
        content = data.encode() if isinstance(data, str) else data
        files.append(File(name, content, "utf-8" if is_text else None))
        _check_bytes_together(files)
    return named_apart(files)


def _path(source: object) -> Path | None:
    name = source if isinstance(source, str | os.PathLike) else getattr(source, "name", None)
    return Path(name) if isinstance(name, str | os.PathLike) else None


def named_apart(files: Sequence[File]) -> list[File]:
    """Number the files whose name is taken, as a browser does with downloads."""
    named: dict[str, File] = {}
    for file in files:
        name, copies = file.name, 1
        while name in named:
            copies += 1
            stem, extension = os.path.splitext(file.name)  # noqa: PTH122, as it may be no path
            name = f"{stem} ({copies}){extension}"
        named[name] = file._replace(name=name)
    return list(named.values())


def joint_name(files: Sequence[File]) -> str:
    """Name all the files in a few words."""
    return listing((file.name for file in files), 3)


def check_files(files: Sequence[File]) -> None:
    """Refuse files that are too much together, or of which two are the same."""
    check_count(len(files))
    _check_bytes_together(files)
    for place, file in enumerate(files):
        twins = [earlier.name for earlier in files[:place] if earlier.data == file.data]
        if twins:
            raise InputError(
                f"{quoted(twins[0])} and {quoted(file.name)} are the same file, so its rows "
                "would count twice. Leave one of them out."
            )


def check_count(parts: int) -> None:
    """Refuse to stack too many files or sheets."""
    if parts > limits.PARTS:
        raise InputError(
            f"There are {parts:,} files or sheets to stack, and the limit is {limits.PARTS:,}."
        )


def _check_bytes_together(files: Sequence[File]) -> None:
    size = sum(len(file.data) for file in files)
    if len(files) > 1 and size > limits.FILE_BYTES:
        raise InputError(
            f"Together, the files are larger than the limit of {limits.FILE_BYTES / 1e6:,.0f} MB. "
            "Stack fewer, or save copies with fewer columns."
        )
    check_bytes(size)
