"""The error that every kind of bad input raises."""


class RarelabError(ValueError):
    """Bad input. The message is plain text that names the cause, fit to show a user as it is."""
