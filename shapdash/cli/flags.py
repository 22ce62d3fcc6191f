"""Reading the values of flags, and naming the flags that correct a guess."""

import re
import shlex
from argparse import ArgumentTypeError
from collections.abc import Callable, Iterable, Mapping

import pandas as pd

from shapdash.columns import NO_WORDS, YES_WORDS
from shapdash.errors import InputError
from shapdash.notes import Options
from shapdash.tables.typed import read_number
from shapdash.voting.quota import plain_digits


def number(text: str) -> float:
    try:
        return read_number(text)[0]
    except InputError as error:
        raise ArgumentTypeError(str(error)) from error


def amount(text: str) -> float:
    """A command has no box to show its reading beside, so 10.000 is refused as ambiguous."""
    try:
        plain_digits(re.sub(r"^[^\d.,]+|[^\d.,]+$", "", text))  # without a currency sign
    except InputError as error:
        raise ArgumentTypeError(str(error)) from error
    return number(text)


def share(text: str) -> float:
    return number(text) / (100 if "%" in text else 1)


def rows(text: str) -> list[int]:
    if not re.fullmatch(r"\d+(, ?\d+)*", text):
        raise ArgumentTypeError(f"give row numbers, such as 3 or 3,7; not {text}")
    return [int(row) for row in text.split(",")]


def header_rows(text: str) -> int | list[int]:
    found = rows(text)
    return found[0] if len(found) == 1 else found


def words(text: str) -> list[str]:
    return [word.strip() for word in text.split(",") if word.strip()]


def yes_or_no(text: str) -> bool:
    if text.lower() not in YES_WORDS | NO_WORDS:
        raise ArgumentTypeError(f"give yes or no, not {text}")
    return text.lower() in YES_WORDS


def pair(read: Callable[[str], object]) -> Callable[[str], tuple[str, object]]:
    def name_and_value(text: str) -> tuple[str, object]:
        name, equals, value = text.rpartition("=")
        if not equals:
            raise ArgumentTypeError(f"give a name, an equals sign and a value; not {text}")
        return name, read(value)

    return name_and_value


def columns(names: Iterable[str] | None, frame: pd.DataFrame) -> list[str]:
    """Names may also be joined by commas, unless that is the name of a column."""
    return [part for name in names or () for part in ([name] if name in frame else name.split(","))]


def as_flags(options: Options) -> str:
    parts = []
    for name, value in options.items():
        flag = f"--{name.replace('_', '-')}"
        if isinstance(value, bool):
            parts.append(flag if value else flag.replace("--", "--no-"))
        elif isinstance(value, Mapping):
            parts += [f"{flag} {shlex.quote(f'{key}={_text(v)}')}" for key, v in value.items()]
        else:
            parts.append(f"{flag} {shlex.quote(_text(value))}")
    return " ".join(parts)


def _text(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return ",".join(map(str, value))
    return f"{value:.12g}" if isinstance(value, float) else str(value)
