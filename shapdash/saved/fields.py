"""Reading the fields of a saved document, which may have been damaged or edited."""

import math
from collections.abc import Collection
from typing import Any, TypeVar

from shapdash.errors import InputError

Value = TypeVar("Value")
Document = dict[str, Any]


def damaged(problem: str) -> InputError:
    return InputError(f"The saved game is damaged: {problem}.")


def typed(value: object, kind: type[Value], what: str) -> Value:
    if not isinstance(value, kind):
        expected = {"str": "text", "dict": "an object"}.get(kind.__name__, f"a {kind.__name__}")
        raise damaged(f"{what} should be {expected}")
    if isinstance(value, str) and value.encode(errors="replace").decode() != value:
        raise damaged(f"{what} is not valid text")
    return value


def field(document: Document, name: str, kind: type[Value], default: Value | None = None) -> Value:
    return typed(document.get(name, default), kind, f"“{name}”")


def texts(values: object, what: str) -> tuple[str, ...]:
    return tuple(typed(value, str, f"each of {what}") for value in typed(values, list, what))


def amount(value: object, what: str) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not abs(value) < 1e100:
        raise damaged(f"{what} should be a number")
    return value


def choice(document: Document, name: str, options: Collection[str], default: str) -> Any:
    value = field(document, name, str, default)
    if value not in options:
        raise damaged(f"“{name}” should be one of {', '.join(options)}")
    return value


def tidy_number(value: float) -> float:
    """45.0 is written as 45."""
    return (
        int(value) if math.isfinite(value) and value == int(value) and abs(value) < 1e15 else value
    )
