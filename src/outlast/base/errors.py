"""Errors that a user can act on. The command line prints them without a traceback."""


class OutlastError(Exception):
    """Bad usage or unusable input. The message names the file and the cause."""

    exit_code = 2


def cause(error: OSError) -> str:
    """The system's reason alone, for a message that names the file itself."""
    return (error.strerror or str(error)).lower()
