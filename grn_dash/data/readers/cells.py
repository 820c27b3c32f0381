"""What a single cell means: a number, a missing value, a column's name."""

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache

from grn_dash.data.file_record import Reading

MISSING = frozenset(
    {"", "na", "n/a", "n.a.", "nan", "null", "<na>", "-", "--", "'--", "–", "—", ".", "?"}
    | {"#n/a", "#na", "#value!", "#div/0!", "#num!", "#ref!", "#null!", "missing"}
    | {"not available", "not reported", "not applicable", "unknown"}
)
# In a column of categories these may be levels: "None" is a treatment, "ND" a diagnosis.
MISSING_NUMBER = MISSING | {"none", "nd", "n.d."}

_PLACEHOLDER = re.compile(r"\[(not .*|unknown|discrepancy|pending|completed)\]")
_USUAL_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?")
_NUMBER = re.compile(r"[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|inf(inity)?)", re.ASCII)
_SURELY_POINT = re.compile(r"-?(0\.\d+|\d+\.(\d\d?|\d{4,}))")
_SPACED = re.compile(r"[-+]?\d{1,3}([ '’]\d{3})+([.,]\d+)?")
_GROUPED = {
    ".": re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?"),
    ",": re.compile(r"[-+]?[1-9]\d{0,2}(\.\d{3})+(,\d+)?"),
}


def tidied(cell: str) -> str:
    """Text that looks the same is made the same."""
    if cell.isascii():
        return cell.strip()
    return unicodedata.normalize("NFC", cell).replace("\u00a0", " ").strip()


@lru_cache(maxsize=4096)
def is_missing(cell: str) -> bool:
    lower = cell.lower()
    return lower in MISSING or bool(_PLACEHOLDER.fullmatch(lower))


def number(cell: str, decimal: str = ".") -> float | None:
    """The value of a cell: NaN if it is missing, None if it is not a number."""
    text = cell.lower()
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).replace("−", "-")
    if decimal == "." and _NUMBER.fullmatch(text):
        return float(text)
    if text in MISSING_NUMBER or is_missing(text):
        return math.nan
    thousands = "," if decimal == "." else "."
    if _SPACED.fullmatch(text):
        text = re.sub(r"[^-+\d.,]", "", text)
    if _GROUPED[decimal].fullmatch(text):
        text = text.replace(thousands, "")
    if thousands in text:
        return None
    text = text.replace(",", ".")
    return float(text) if _NUMBER.fullmatch(text) else None


@lru_cache(maxsize=4096)
def is_number(cell: str) -> bool:
    """Whether a cell holds a number under either decimal mark."""
    if _USUAL_NUMBER.fullmatch(cell):
        return True
    return any(
        value is not None and not math.isnan(value) for value in (number(cell, m) for m in ".,")
    )


def mostly_numbers(cells: Iterable[str]) -> bool:
    filled = [cell for cell in cells if cell.lower() not in MISSING_NUMBER and not is_missing(cell)]
    return 2 * sum(map(is_number, filled)) > len(filled) or not filled


def decimal_mark(cells: Sequence[str], delimiter: str, reading: Reading) -> str:
    """Whether 1,234 is about one or about a thousand, judged by the other numbers."""
    if not any("," in cell for cell in cells) and any(map(_SURELY_POINT.fullmatch, cells)):
        return "."
    marked = [cell for cell in cells if "," in cell or "." in cell]
    values = [(cell, number(cell, "."), number(cell, ",")) for cell in marked]
    points = sum(comma is None and point is not None for _, point, comma in values)
    commas = sum(point is None and comma is not None for _, point, comma in values)
    either = [c for c, point, comma in values if point and comma and abs(point - comma) > 0]
    if not commas and not either:
        return "."
    inferred = "comma" if commas > points else "point" if points else None
    if inferred is None:
        # Beside bare numbers that reach the hundreds but never a thousand, marks are thousands.
        longest = max((len(cell) for cell in cells if cell.isdecimal()), default=0)
        has_comma = "," in either[0]
        if longest == 3 and len(either) >= 3:
            inferred = "point" if has_comma else "comma"
        elif not has_comma and delimiter != ";":
            return "."
        elif len(either) >= 20:
            inferred = "comma" if has_comma else "point"
    doubt = f"Is the decimal mark a point or a comma? “{either[0] if either else ''}” fits both."
    if reading.choose("decimal", ("point", "comma"), inferred, doubt) == "point":
        return "."
    reading.note("Numbers are read with a decimal comma, and any points as thousands.")
    return ","


@lru_cache(maxsize=4096)
def slug(name: str) -> str:
    """A column's name without case or punctuation: "OS.time" and "osTime" give "os_time"."""
    words = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", "_", name).lower()
    return re.sub(r"[\W_]+", "_", words).strip("_")


def find_column(header: Iterable[str], *patterns: str) -> str | None:
    """The column that fits the earliest pattern, ignoring case and punctuation."""
    plain = {name: slug(name).replace("_", "") for name in header}
    for pattern in patterns:
        for name, letters in plain.items():
            if re.fullmatch(pattern, letters):
                return name
    return None
