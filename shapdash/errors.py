"""The one exception that users are meant to see."""

from collections.abc import Iterator
from contextlib import contextmanager
from numbers import Integral


class InputError(ValueError):
    """Input that cannot be used. The message names the cause and says what to do."""

    is_interruption = False
    """Whether the user stopped the work, which tells nothing about the input."""


@contextmanager
def refusing_broken_text() -> Iterator[None]:
    """Give a message for a lone surrogate in a name, which pandas cannot hold."""
    try:
        yield
    except UnicodeEncodeError as error:
        around = error.object[max(error.start - 30, 0) : error.end + 30]
        raise InputError(f"There is a broken character in {around!a}. Retype it.") from error


def check_seed(seed: object) -> None:
    """Refuse a seed that NumPy would not take."""
    if not isinstance(seed, Integral) or seed < 0:
        raise InputError(f"The seed must be a whole number from 0 up, not {seed!r}.")
