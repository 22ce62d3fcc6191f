"""Questions that the data cannot settle, and how the replies add up."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from shapdash.errors import InputError
from shapdash.notes import Choice, Options

_OPPOSITE = {"skip_rows": "keep_rows", "keep_rows": "skip_rows"}


class Question(InputError):
    """The evidence is too weak for a guess. The likeliest of `choices` comes first."""

    def __init__(self, text: str, choices: tuple[Choice, ...]) -> None:
        super().__init__(text, choices)
        self.text, self.choices = text, choices

    def __str__(self) -> str:
        return with_choices(self.text, self.choices, _as_keywords)


def with_choices(text: str, choices: tuple[Choice, ...], write: Callable[[Options], str]) -> str:
    """Follow the text with the options that make each choice, so that none reads as a fact."""
    offers = [f"For “{choice.label}”, pass {write(choice.options)}." for choice in choices]
    return " ".join([text, *offers])


def _as_keywords(options: Options) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in options.items())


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
