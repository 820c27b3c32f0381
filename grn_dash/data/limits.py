"""The largest inputs that are read. A 450k methylation matrix of 1,000 samples is well inside."""

from grn_dash.core.errors import InputError

GIGABYTE = 10**9

FILE_BYTES = 20 * GIGABYTE
UNPACKED_BYTES = 40 * GIGABYTE
WORKBOOK_BYTES = 2 * GIGABYTE
DOCUMENT_BYTES = GIGABYTE // 5
LINE_CHARACTERS = 50_000_000
FILES = 20_000
ROWS = 10_000_000
COLUMNS = 1_000_000
# Matrices are held in memory, except for probes, which are reduced to genes as they are read.
MATRIX_VALUES = 750_000_000
PROBE_VALUES = 1_000_000_000
TEXT_CELLS = 50_000_000


class TooLarge(InputError):
    """An input is past one of these limits."""


def require_within(amount: int, limit: int, what: str) -> None:
    if amount > limit:
        shown = f"{limit / GIGABYTE:g} GB" if "size" in what else f"{limit:,}"
        raise TooLarge(f"The {what} is above the limit of {shown}.")
