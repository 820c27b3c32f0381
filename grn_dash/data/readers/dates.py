"""Calendar dates in a clinical table, as text or as a spreadsheet's day numbers."""

import re
from collections.abc import Iterable

import pandas as pd

from grn_dash.core.errors import InputError
from grn_dash.data.file_record import Reading
from grn_dash.data.readers.cells import is_missing, number

_DATE = re.compile(
    r"(\d{1,4}|[a-z]{3,9})[-./ ]+(\d\d?|[a-z]{3,9})[-./, ]+(\d{1,4})([ t]\d\d?:.*)?"
    r"|((?:19|20)\d\d)([01]\d)([0-3]\d)",
    re.I,
)
_CERTAIN_FORMATS = ("%Y-%m-%d", "%d-%b-%Y", "%d-%B-%Y", "%d-%b-%y", "%b-%d-%Y", "%B-%d-%Y")
_FORMATS_BY_ORDER = {
    "day": ("%d-%m-%Y", "%d-%m-%y"),
    "month": ("%m-%d-%Y", "%m-%d-%y"),
    "year": ("%y-%m-%d",),
}
_SPREADSHEET_EPOCH = pd.Timestamp("1899-12-30")
# Day numbers since 1900 (Excel), 1960 (SAS, Stata) or 1970 (R). As a follow-up: over 27 years.
_DAY_NUMBERS = (10_000, 60_000)


def are_dates(cells: Iterable[str]) -> bool:
    filled = [cell for cell in cells if not is_missing(cell)][:200]
    return 2 * sum(bool(_DATE.fullmatch(c)) or _is_day_number(c) for c in filled) > len(filled)


def day_numbers(columns: pd.DataFrame, reading: Reading) -> pd.DataFrame:
    """Columns of dates as days since one origin. They are taken to share one order of parts."""
    cells = pd.unique(columns.to_numpy().ravel())
    parts = {cell: match for cell in cells if (match := _DATE.fullmatch(cell))}
    texts = pd.Series(
        {c: "-".join(m.group(1, 2, 3) if m[1] else m.group(5, 6, 7)) for c, m in parts.items()},
        dtype=object,
    )
    by_order = {order: _parsed(texts, forms) for order, forms in _FORMATS_BY_ORDER.items()}
    most = max(days.count() for days in by_order.values())
    fitting = {order: days for order, days in by_order.items() if days.count() == most}
    days = next(iter(fitting.values()))
    if differing := [c for other in fitting.values() for c in days.compare(other).index]:
        example = min(differing)
        outcomes = {
            order: f"{_SPREADSHEET_EPOCH + pd.Timedelta(found[example], 'D'):%d %B %Y}"
            for order, found in fitting.items()
            if pd.notna(found[example])
        }
        doubt = f"What comes first in dates such as {example}?"
        days = fitting[reading.choose("date_order", fitting, None, doubt, outcomes)]
    values = {cell: number(cell) for cell in cells if is_missing(cell) or _is_day_number(cell)}
    values |= days.dropna().to_dict()
    for name, column in columns.items():
        if len(wrong := column[~column.isin(list(values))]):
            raise InputError(
                f"Line {wrong.index[0]}, column “{name}”: “{wrong.iloc[0][:60]}” is not a date "
                "like the others. Correct it, or write NA for a missing one."
            )
    return columns.map(values.get).astype(float)


def _is_day_number(cell: str) -> bool:
    return _DAY_NUMBERS[0] < (number(cell) or 0) < _DAY_NUMBERS[1]


def _parsed(texts: pd.Series, formats: Iterable[str]) -> pd.Series:
    days = pd.Series(index=texts.index, dtype=float)
    for form in (*_CERTAIN_FORMATS, *formats):
        dates = pd.to_datetime(texts, format=form, errors="coerce")
        dates = dates.where(dates.dt.year.between(1900, 2100))
        days = days.fillna((dates - _SPREADSHEET_EPOCH).dt.days)
    return days
