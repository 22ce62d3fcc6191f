"""Questions that the data cannot settle, and how the replies add up."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from shapdash.errors import InputError
from shapdash.notes import Choice, Options
from shapdash.options import declared
from shapdash.tables.file_table import ReadOptions

_OPPOSITE = {"skip_rows": "keep_rows", "keep_rows": "skip_rows"}


class Question(InputError):
    """The data leaves open something that would change the finding.

    Attributes:
        text: The question.
        choices: The replies, the likeliest first. Each has a `label`, the `options` to pass, and
            the `finding` that it leads to, if that could be worked out.
        further: Other questions that are open, to be answered after this one.
    """

    def __init__(
        self,
        text: str,
        choices: tuple[Choice, ...],
        further: tuple["Question", ...] = (),
        is_tried: bool = True,
    ) -> None:
        super().__init__(text, choices, further, is_tried)
        self.text, self.choices, self.further = text, choices, further
        self.is_tried = is_tried
        """Whether to work out each reply's finding. That is no help in choosing a target."""

    def __str__(self) -> str:
        return with_choices(self.text, self.choices, _as_keywords)


def with_choices(text: str, choices: tuple[Choice, ...], write: Callable[[Options], str]) -> str:
    """Follow the text with the options that make each choice, so that none reads as a fact."""
    sentences = [text]
    for choice in choices:
        sentences.append(f"For “{choice.label}”, pass {write(choice.options)}.")
        if choice.finding:
            sentences.append(f"({choice.finding})")
    return " ".join(sentences)


def _as_keywords(options: Options) -> str:
    keywords = ", ".join(f"{name}={value!r}" for name, value in options.items())
    is_for_reader = all(name in declared(ReadOptions) for name in options)
    return f"{keywords} when you read the file" if is_for_reader else keywords


def combine(earlier: Options, later: Options) -> dict[str, Any]:
    """Join two sets of options. Rows and columns add up; in a conflict, the later wins."""
    options = dict(earlier)
    for name, value in later.items():
        if name in _OPPOSITE:
            opposite = _OPPOSITE[name]
            options[opposite] = [row for row in options.get(opposite, ()) if row not in value]
            value = sorted({*options.get(name, ()), *value})
        elif isinstance(value, Mapping):
            value = {**options.get(name, {}), **value}
        options[name] = value
    return {name: value for name, value in options.items() if value not in (None, [])}


def combined(choices: Iterable[Choice]) -> dict[str, Any]:
    """Join the options of all the choices, in order."""
    options: dict[str, Any] = {}
    for choice in choices:
        options = combine(options, choice.options)
    return options


def keep_rows(label: str, *rows: int) -> Choice:
    """Offer to keep these rows as data."""
    return Choice(label, {"keep_rows": [int(row) for row in rows]})


def skip_rows(label: str, *rows: int) -> Choice:
    """Offer to leave these rows out."""
    return Choice(label, {"skip_rows": [int(row) for row in rows]})
