"""The one family of errors that users are meant to read."""


class GrnDashError(Exception):
    """A failure whose message names its cause and, where there is one, the fix."""


class InputError(GrnDashError, ValueError):
    """A file, table or parameter cannot be used as given."""


class StorageError(GrnDashError):
    """A stored dataset or run is missing, damaged or from a newer release."""
