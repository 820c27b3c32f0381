"""The one family of errors that users are meant to read."""

import errno
import logging


class GrnDashError(Exception):
    """A failure whose message names its cause and, where there is one, the fix."""


class InputError(GrnDashError, ValueError):
    """A file, table or parameter cannot be used as given."""


class StorageError(GrnDashError):
    """A stored dataset or run is missing, damaged or from a newer release."""


def explain(error: BaseException) -> str | None:
    """What to tell the user, or None if the error is a fault of the program."""
    if isinstance(error, GrnDashError):
        return str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory for this. Close other programs or use fewer samples."
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return "The disk is full. Nothing half-written was kept; free some space, and repeat."
    if isinstance(error, OSError):
        reason = error.strerror or str(error)
        return f"{reason}: {error.filename}" if error.filename else reason
    return None


def message_for(error: Exception) -> str:
    """`explain`, or else a word on the fault, whose traceback is logged."""
    if message := explain(error):
        return message
    logging.getLogger(__name__).error("Unexpected error", exc_info=error)
    return f"A fault in GRN Dash stopped this: {error!r}. The terminal has details."
