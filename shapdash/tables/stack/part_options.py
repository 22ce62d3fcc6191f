"""Options that hold for one file or sheet of a stack, and choices that must not reach others."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from shapdash.columns import YES_WORDS
from shapdash.errors import InputError
from shapdash.notes import Choice
from shapdash.tables.file_table import ReadOptions, read_header_rows
from shapdash.tables.questions import Question
from shapdash.words import listing, quoted

_READERS: dict[str, Any] = {
    "header_row": read_header_rows,
    "label_row": int,
    "decimal": str,
    "encoding": str,
    "separator": str,
    "hidden_rows": lambda text: text.lower() in YES_WORDS,
}
"""The options that `in_part` can give, and how each is read from text."""
ROW_LISTS = ("skip_rows", "keep_rows")


@dataclass(frozen=True)
class Place:
    """Where a file or a sheet lies in a stack, whose rows are numbered through."""

    title: str
    rows_above: int = 0
    last_row: int = 0
    """By its own numbers."""

    def own_options(self, options: ReadOptions) -> ReadOptions:
        """Pick its share of the rows that were named, and add what was said about it alone."""
        changes: dict[str, Any] = {}
        for name in ROW_LISTS:
            rows = (row - self.rows_above for row in getattr(options, name))
            changes[name] = [row for row in rows if 0 < row <= self.last_row]
        return replace(with_own_options(options, self.title), **changes)

    def for_stack(self, choice: Choice, *, is_for_all: bool = False) -> Choice:
        """Rewrite a choice about this part, so that it leaves the other parts as they are."""
        options: dict[str, Any] = {}
        for name, value in choice.options.items():
            if name in ROW_LISTS:
                options[name] = [row + self.rows_above for row in value]
            elif name in _READERS and not is_for_all:
                if value is not None:
                    options.setdefault("in_part", {})[f"{self.title}:{name}"] = _as_text(value)
            else:
                options[name] = value
        return Choice(choice.label, options)

    @contextmanager
    def naming_errors(self) -> Iterator[None]:
        """Say which part an error or a question within the block is about."""
        try:
            yield
        except Question as question:
            choices = tuple(map(self.for_stack, question.choices))
            raise Question(f"In {quoted(self.title)}: {question.text}", choices) from question
        except InputError as error:
            if error.is_interruption:
                raise
            raise InputError(f"In {quoted(self.title)}: {error}") from error


def with_own_options(options: ReadOptions, title: str) -> ReadOptions:
    """Add what `in_part` says about the file or sheet with this title."""
    changes = {}
    for key, text in options.in_part.items():
        part, _, name = str(key).rpartition(":")
        if name not in _READERS:
            raise InputError(
                f"Write {quoted(key)} as a file or sheet, a colon, and one of "
                f"{listing(_READERS, 9, 'or')}."
            )
        if part == title:
            try:
                changes[name] = _READERS[name](_as_text(text))
            except ValueError as error:
                raise InputError(f"{quoted(key)} takes a row, not {quoted(text)}.") from error
    return replace(options, **changes)


def titles_named(options: ReadOptions) -> list[str]:
    """List the files and sheets that have options of their own."""
    return [str(key).rpartition(":")[0] for key in options.in_part]


def _as_text(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
