"""Wording that messages, tables and figures share."""

import math
import re
from collections.abc import Iterable, Sequence
from typing import SupportsInt


def examples(names: Iterable[object], most: int = 5) -> str:
    """The first few names, and how many more there are."""
    listed = [str(name) for name in names]
    rest = f" and {len(listed) - most:,} more" if len(listed) > most else ""
    return ", ".join(listed[:most]) + rest


def in_prose(names: Sequence[str]) -> str:
    """A, B and C."""
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def counted(number: SupportsInt, noun: str, plural: str = "") -> str:
    return f"{int(number):,} {noun if number == 1 else plural or noun + 's'}"


def shortened(name: str, most: int = 28) -> str:
    return name if len(name) <= most else name[: most - 1].rstrip() + "…"


def uncapitalised(label: str) -> str:
    """For the middle of a sentence. An abbreviation keeps its capitals."""
    return label if label[1:2].isupper() else label[:1].lower() + label[1:]


def of_tested(found: int, tested: int) -> str:
    """As in "3 of 40". A count of 0 would say that a test was made."""
    return f"{found:,} of {tested:,}" if tested else "Not tested"


def sorted_levels(levels: Iterable[str]) -> list[str]:
    """The distinct levels, with numbers in their order: "Cluster 2" before "Cluster 10"."""
    return sorted(set(levels), key=lambda level: (re.sub(r"\d+", _padded, level), level))


def _padded(number: re.Match[str]) -> str:
    return number[0].zfill(12)


def p_text(p: float | None, symbol: str = "p") -> str:
    """A p- or q-value as a paper prints it: "p = 0.031", "q = 2.0 × 10⁻⁴"."""
    if p is None or math.isnan(p):
        return f"{symbol} not defined"
    if p < 1e-300:
        return f"{symbol} < 10⁻³⁰⁰"
    if p >= 0.001:
        # More digits keep a value near 0.05 from being rounded onto that threshold.
        texts = [f"{p:#.{digits}g}" for digits in range(2, 7)]
        return f"{symbol} = {next((text for text in texts if float(text) != 0.05), texts[0])}"
    mantissa, exponent = f"{p:.1e}".split("e")
    raised = str(int(exponent)).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))
    return f"{symbol} = {mantissa} × 10{raised}"
