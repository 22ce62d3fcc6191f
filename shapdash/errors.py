"""The one exception that users are meant to see."""

from numbers import Integral


class InputError(ValueError):
    """Input that cannot be used. The message names the cause and says what to do."""

    is_interruption = False
    """Whether the user stopped the work, which tells nothing about the input."""


def check_seed(seed: object) -> None:
    """Refuse a seed that NumPy would not take."""
    if not isinstance(seed, Integral) or seed < 0:
        raise InputError(f"The seed must be a whole number from 0 up, not {seed!r}.")
