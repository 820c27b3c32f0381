"""Refusing, before it starts, work that cannot fit in memory."""

import psutil

from grn_dash.core.errors import InputError


def require_memory(needed_bytes: float, what: str, advice: str) -> None:
    """`what` is a plural subject, such as "5,000 samples on this pathway"."""
    free = psutil.virtual_memory().available
    if needed_bytes > free:
        raise InputError(
            f"{what} need about {needed_bytes / 1e9:,.1f} GB of memory, "
            f"and {free / 1e9:,.1f} GB is free. {advice}"
        )
