"""The one exception that the library raises on purpose."""


class InputError(ValueError):
    """The request cannot be answered. The message says what to change."""
