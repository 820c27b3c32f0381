"""Lengths of follow-up in days, from durations in any unit or from dates."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from grn_dash.core.text import examples
from grn_dash.data.file_record import Reading, remaining
from grn_dash.data.readers.cells import is_missing
from grn_dash.data.readers.columns import numbers_of
from grn_dash.data.readers.dates import are_dates, day_numbers
from grn_dash.data.readers.endpoint_names import DAYS_IN, UNITS, name_words
from grn_dash.data.readers.table import Table

NONE = "none"
MAX_YEARS = 50
# The longest follow-up that could be written in each unit. Nobody counts 25 years in weeks.
_MAX_IN = {"days": MAX_YEARS * 365.25, "weeks": 1300, "months": MAX_YEARS * 12, "years": MAX_YEARS}
_START = re.compile(r"diagnos|dx|surg|operation|resect|random|enrol|entry|start|baseline|biops")


def follow_up_days(
    records: pd.DataFrame,
    columns: Sequence[str],
    endpoint: str,
    samples: pd.Series,
    table: Table,
    reading: Reading,
) -> pd.DataFrame | None:
    """The given columns as days; None if they are dates and follow-up has no start."""
    dated = [name for name in columns if are_dates(records[name])]
    days = _since_start(records, dated, samples, reading) if dated else pd.DataFrame()
    if days is None:
        return None
    for name in columns:
        times = days[name] if name in dated else numbers_of(records[name], table, reading)
        is_code = _is_missing_code(times) & (name not in dated)
        unit = "days" if name in dated else _unit(times[~is_code], endpoint, reading)
        is_doubtful = is_code | (times * DAYS_IN[unit] > _MAX_IN["days"])
        days[name] = _without_doubtful(times, is_doubtful, unit, endpoint, reading) * DAYS_IN[unit]
    return days


def _since_start(
    records: pd.DataFrame, ends: list[str], samples: pd.Series, reading: Reading
) -> pd.DataFrame | None:
    others = [name for name in records if name not in ends and _could_be_start(records[name])]
    if not others:
        reading.note(f"Survival was not read: “{ends[0]}” holds dates, and no column has a start.")
        return None
    named = [name for name in others if _START.search(name.lower())]
    inferred = named[0] if len(named) == 1 else None

    def since(start: str) -> pd.DataFrame:
        dates = day_numbers(records[[start, *ends]], reading)
        # A table of visits may give the start on a patient's first row only.
        first = dates[start].groupby(samples).transform("min")
        return dates[ends].sub(first, axis=0)

    is_open = not (inferred or reading.answer("start_column"))
    outcomes = {name: _median(since(name).max(axis=1)) for name in others if is_open}
    doubt = f"“{ends[0]}” holds dates. From which date is survival counted?"
    start = reading.choose("start_column", [*others, NONE], inferred, doubt, outcomes)
    if start == NONE:
        return None
    reading.note(f"Times are the days from the date in “{start}” to that in {examples(ends)}.")
    return since(start)


def _could_be_start(cells: pd.Series) -> bool:
    """Any large numbers look like day numbers, so without a fitting name all of them must."""
    is_named = "date" in name_words(str(cells.name)) or _START.search(str(cells.name).lower())
    return are_dates(cells) and bool(
        is_named or all(is_missing(c) or are_dates([c]) for c in cells)
    )


def _is_missing_code(times: pd.Series) -> pd.Series:
    """99, 999 or 8888 stands for a missing time if it is longer or far commoner than any other."""
    is_repeated_digit = times.isin([int(digit * n) for digit in "89" for n in range(2, 7)])
    real = times[~is_repeated_digit & (times > 0)]
    is_common = times.map(times.value_counts()) > real.value_counts().max() + 2
    return is_repeated_digit & ((times > real.max()) | is_common)


def _unit(times: pd.Series, endpoint: str, reading: Reading) -> str:
    """The unit in the column's name, or else the only one in which the times are possible."""
    name, times = str(times.name), times[times > 0]
    if times.empty:
        return "days"
    # A few outliers must not decide.
    longest = times[times <= 3 * times.quantile(0.9)].max()
    named = next((UNITS[word] for word in name_words(name) if word in UNITS), None)
    if named and times.quantile(0.9, interpolation="lower") * DAYS_IN[named] <= _MAX_IN["days"]:
        if named != "days":
            reading.note(f"“{name}” was converted from {named} to days.")
        return named
    possible = [unit for unit in DAYS_IN if longest <= _MAX_IN[unit]]
    if "months" in possible:
        possible = [unit for unit in possible if _could_be_whole_days(times, unit)]
    first = reading.choices.get("time_unit")
    inferred = possible[0] if len(possible) == 1 and not named else None
    if first and first.value in possible:
        inferred = first.value
    doubt = (
        f"“{name}” runs to {longest:,.4g}, which cannot be {named}. In which unit is it?"
        if named
        else f"“{name}” names no unit, and runs to {longest:,.4g}. In which unit is it?"
    )
    outcomes = {unit: _median(times * days) for unit, days in DAYS_IN.items()}
    key = f"{endpoint}_time_unit" if first else "time_unit"
    unit = reading.choose(key, DAYS_IN, inferred, doubt, outcomes, name)
    reading.note(f"“{name}” runs to {longest:,.0f}, and is read as {unit}.")
    return unit


def _could_be_whole_days(times: pd.Series, unit: str) -> bool:
    """Follow-up is counted in days, so 3.5 is neither days nor weeks. Months and years vary."""
    days = times * DAYS_IN[unit]
    is_rounded = np.allclose(times * 10, (times * 10).round())
    error = (days - days.round()).abs() / DAYS_IN[unit]
    return unit in ("months", "years") or (error <= (0.05 if is_rounded else 0.005)).mean() > 0.9


def _without_doubtful(
    times: pd.Series, is_doubtful: pd.Series, unit: str, endpoint: str, reading: Reading
) -> pd.Series:
    if not is_doubtful.any():
        return times
    listed = examples(f"{n} × {t:,g}" for t, n in sorted(times[is_doubtful].value_counts().items()))
    doubt = (
        f"“{times.name}” has {listed} {unit}: too long for a follow-up, or a code for a missing "
        "time. Are these left out?"
    )
    rest = times.mask(is_doubtful)
    outcomes = remaining(rest.count(), len(times.dropna()), "time")
    key = "long_times" if endpoint == "os" else f"{endpoint}_long_times"
    shared = reading.answer("long_times")
    if reading.choose(key, outcomes, shared, doubt, outcomes, str(times.name)) == "keep":
        return times
    reading.note(f"Left out {listed} {unit} in “{times.name}”.")
    return rest


def _median(days: pd.Series) -> str:
    median = days.median()
    unit = "years" if median > 730 else "months" if median > 60 else "days"
    return f"median {median / DAYS_IN[unit]:,.1f} {unit}"
