"""The one exception that users are meant to see."""


class InputError(ValueError):
    """Input that cannot be used. The message names the cause and says what to do."""
