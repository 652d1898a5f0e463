"""The error that stops a command."""


class SetupError(Exception):
    """Something the person must mend. Its text is one line that names the cause."""
