"""Time series: rows with a time column, or a matrix whose samples have times."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd

from grn_dash.core.errors import InputError
from grn_dash.core.text import counted, examples
from grn_dash.data.file_record import Reading
from grn_dash.data.model import TimeSeries
from grn_dash.data.readers.cells import find_column, is_missing, is_number, mostly_numbers, number
from grn_dash.data.readers.clinical import geo_samples, sample_column
from grn_dash.data.readers.columns import numbers_of
from grn_dash.data.readers.layout import SAMPLE, SYMBOL
from grn_dash.data.readers.matrix import LONG_VALUE
from grn_dash.data.readers.table import Row, Table, as_text, distinct, parse_rows
from grn_dash.data.samples import match_samples

TIME_COLUMN = (
    "time(points?)?(in)?(h|hrs?|hours?|min(ute)?s?|d|days?|s|sec(ond)?s?)?",
    "hours?|hrs?|minutes?|days?|step|t|tp",
)
SERIES_COLUMN = (
    "series(id)?|(bio(logical)?)?rep(licate)?s?(id)?|experiment|run|trajectory|cellline|line"
    "|condition|treatment|agent|dose|subject|donor|patient|individual|strain|perturbation"
)
HOURS_IN = {"s": 1 / 3600, "m": 1 / 60, "h": 1.0, "d": 24.0, "w": 168.0}
_UNIT = r"sec(?:ond)?s?|min(?:ute)?s?|m|h(?:ou)?rs?|hpi|h|days?|d|weeks?|wks?"
_AMOUNT = r"(?P<amount>\d+(?:[.,p]\d+)?)"
_TIME_IN_NAME = [
    re.compile(rf"(?<![a-z0-9])(?:[tx](?=\d))?{_AMOUNT}[ _]?(?P<unit>{_UNIT})(?![a-z])", re.I),
    re.compile(rf"(?<![a-z])(?P<unit>time|tp|t|day|hour|week|d|h)[ _=]?{_AMOUNT}(?![a-z\d])", re.I),
    re.compile(rf"^X?{_AMOUNT}(?P<unit>)(?=$|[_ -])"),
]

_UNTREATED = re.compile("control|untreated|baseline|unstimulated", re.I)


def time_column(table: Table) -> str | None:
    """The gene T (brachyury) is no time column unless it comes first."""
    return find_column(table.header, TIME_COLUMN[0]) or find_column(table.header[:3], *TIME_COLUMN)


def is_in_time(table: Table) -> bool:
    """Beside a column of statuses, a time is a patient's survival."""
    return bool(time_column(table)) and not find_column(table.header[:50], "status|event")


def read_rows_in_time(table: Table, reading: Reading) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A table with a time column, as a genes × points matrix and the points' design."""
    header = table.header
    time = reading.choose("time_column", header[:50], time_column(table), "Which column is time?")
    records = table.records(reading)
    gene, value = find_column(header, *SYMBOL), find_column(header, LONG_VALUE)
    if gene and value:
        keys = [name for name in header if name == time or find_column([name], SERIES_COLUMN)]
        records[value] = numbers_of(records[value], table, reading)
        if records.duplicated([*keys, gene]).any():
            raise InputError("A gene has two values at one time; add a column named series.")
        wide = records.pivot(index=keys, columns=gene, values=value)
        points = wide.index.to_frame(index=False)
        return _by_point(wide.reset_index(drop=True).T, design_of(points, time, reading))
    labels = [
        name
        for name in records
        if name in (time, "", reading.answer("series_column"))
        or find_column([name], SERIES_COLUMN, SAMPLE, "id|batch|group")
        or not mostly_numbers(records[name][:50])
    ]
    columns = [index for index, name in enumerate(records) if name not in labels]
    if not columns:
        raise InputError("The table has times but no column of a gene's measurements.")
    rows = [Row(line, cells) for line, *cells in records.itertuples(name=None)]
    values = parse_rows(rows, header, [], columns, table.decimal(columns, reading))[1]
    values[np.isinf(values)] = np.nan
    matrix = pd.DataFrame(values.T, [header[index] for index in columns], records.index)
    return _by_point(matrix, design_of(records[labels], time, reading, in_order=True))


def _by_point(matrix: pd.DataFrame, design: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    return matrix[design.index].rename(columns=str), design.rename(index=str)


def read_sample_sheet(records: pd.DataFrame, samples: set[str], reading: Reading) -> pd.DataFrame:
    """The `series` and `time` of each sample."""
    key = sample_column(records, samples, reading)
    inferred = find_column(records.columns.drop(key), *TIME_COLUMN, ".*time.*")
    doubt = "Which column of the sample sheet holds the time?"
    time = reading.choose("time_column", records.columns, inferred, doubt)
    records = records.drop_duplicates()
    repeated = records[key][records[key].duplicated()]
    if len(repeated):
        raise InputError(f"The sample sheet lists {examples(repeated)} more than once.")
    design = design_of(records.drop(columns=[key] if key != time else []), time, reading)
    return design.set_axis(records[key][design.index])


def design_of(
    labels: pd.DataFrame, time: str, reading: Reading, in_order: bool = False
) -> pd.DataFrame:
    """Each row's series and time. With `in_order`, time that starts again begins a new series."""
    timed = ~labels[time].map(is_missing)
    reading.count((f"line {n}" for n in labels.index[~timed]), "row", "Left out {} without a time")
    if not timed.any():
        raise InputError(f"The column “{time}” holds no times.")
    labels = labels[timed]
    times = _times(labels[time], reading)
    others = labels.drop(columns=time)
    named = [name for name in others if find_column([name], SERIES_COLUMN)]
    named = [name for name in named if others[name].nunique() > 1] or named[:1]
    if not named and times.duplicated().any():
        separate = (n for n in others if 2 * others[n].nunique() <= len(others))
        named = [n for n in separate if not others.assign(t=times).duplicated([n, "t"]).any()][:1]
    if len(others.columns):
        inferred = " + ".join(sorted(named)) or "none"
        options = dict.fromkeys([inferred, *others.columns, "none"])
        chosen = reading.choose("series_column", options, inferred)
        named = sorted(named) if chosen == inferred else [] if chosen == "none" else [chosen]
    if named:
        series = others[named].map(_label).agg(" ".join, axis=1)
        reading.note(f"Series are told apart by {' and '.join(named)}; time is “{time}”.")
    elif in_order and times.duplicated().any():
        starts = (times.diff() < 0) & (times == times.min())
        series = (starts.cumsum() + 1).astype(str)
        reading.note("No column names the series, so a new one begins wherever time starts again.")
    else:
        series = pd.Series("1", labels.index)
    return pd.DataFrame({"series": series, "time": times})


def implied_design(matrix: pd.DataFrame, table: Table, reading: Reading) -> pd.DataFrame:
    """Without a sample sheet, times come from GEO's descriptions or from the samples' names."""
    described = geo_samples(table)
    if described is not None and find_column(described, *TIME_COLUMN):
        return read_sample_sheet(described, set(matrix.columns), reading)
    samples = {name: name for name in matrix.columns}
    if described is not None and "title" in described:
        samples = dict(zip(described["title"], described["sample"], strict=True))
    design = design_from_names(list(samples), reading)
    if design is None:
        raise InputError(
            f"No times were found: there is no time column, and names such as "
            f"{examples(samples, 3)} hold none. Add a sample sheet (--samples) with columns "
            "sample, time and series."
        )
    return design.rename(index=samples)


def design_from_names(names: Sequence[str], reading: Reading) -> pd.DataFrame | None:
    """Times written in the samples' names, such as t4_rep1 or EGF_30min; the rest is the series."""
    for pattern in _TIME_IN_NAME:
        found = {name: match for name in names if (match := pattern.search(name))}
        if len(found) >= max(3, 0.8 * len(names)):
            break
    else:
        return None
    amounts = [re.sub("[,pP]", ".", match["amount"]) for match in found.values()]
    # Among t0, t05, t1 and t5, the label t05 can only be a half.
    if any(len(amount) == 1 and amount != "0" for amount in amounts):
        amounts = [re.sub(r"^0(?=\d+$)", "0.", amount) for amount in amounts]
    times = _in_one_unit([float(a) for a in amounts], [m["unit"] for m in found.values()], reading)
    rests = [
        re.sub(r"[\s_,;.-]+", "_", f"{name[: match.start()]}_{name[match.end() :]}").strip("_")
        for name, match in found.items()
    ]
    # A remark on a few samples, as in rep1_imputed, does not make a series of its own.
    sizes = Counter(rests)
    stems = [rest for rest in sorted(sizes, reverse=True) if sizes[rest] > 2]
    series = [
        rest
        if sizes[rest] > 2
        else next((stem for stem in stems if re.match(rf"{re.escape(stem)}\D", rest)), rest)
        for rest in rests
    ]
    design = pd.DataFrame({"series": [s or "1" for s in series], "time": times}, list(found))
    controls = [name for name in names if name not in found and _UNTREATED.search(name)]
    if controls and design["time"].min() > 0:
        starts = [(name, one) for name in controls for one in design["series"].unique()]
        start = pd.DataFrame(starts, columns=["name", "series"]).set_index("name").assign(time=0.0)
        design = pd.concat([start, design])
        reading.count(controls, "untreated sample", "Took {} as time 0 of every series")
    shown = design.sort_values("time").drop_duplicates("time")["time"]
    reading.note(
        "Times were read from the samples' names: "
        f"{examples((f'{name} = {time:g}' for name, time in shown.items()), 4)}."
    )
    return design


def series_from(matrix: pd.DataFrame, design: pd.DataFrame, reading: Reading) -> TimeSeries:
    """`design` has the series and time of the matrix's columns, under names that match them."""
    rows = match_samples(matrix.columns, design.index)
    if not rows:
        raise InputError(
            f"The sample sheet has none of the matrix's samples: it has {examples(design.index, 3)}"
            f", and the matrix has {examples(matrix.columns, 3)}."
        )
    reading.count(matrix.columns.difference(list(rows)), "sample", "Left out {} without a time")
    design = design.loc[list(rows.values())].rename(index={row: name for name, row in rows.items()})
    points = pd.MultiIndex.from_frame(design[["series", "time"]])
    values = matrix[design.index].T.set_axis(points).sort_index()
    if repeats := int(values.index.duplicated().sum()):
        reading.note(f"Averaged {counted(repeats, 'sample')} with others of their series and time.")
        values = values.groupby(level=["series", "time"]).mean()
    lengths = values.groupby(level="series").size()
    if lengths.max() < 2:
        raise InputError("No series has more than one time point.")
    reading.count(lengths.index[lengths < 2], "lone time point", "Left out {}")
    return TimeSeries(values.drop(lengths.index[lengths < 2], level="series"))


def join_series(named: Sequence[tuple[str, TimeSeries]], reading: Reading) -> TimeSeries:
    """Files of one experiment as separate series, under the files' names where theirs clash."""
    frames = [series.values for _, series in named]
    names = distinct([name for name, _ in named])
    labels = [label for frame in frames for label in frame.index.unique("series")]
    if len(set(labels)) < len(labels):
        frames = [
            frame.rename(lambda label, name=name: f"{name} {label}", level="series")
            for name, frame in zip(names, frames, strict=True)
        ]
    joined = pd.concat(frames, join="inner").sort_index().sort_index(axis=1)
    everywhere = {gene for frame in frames for gene in frame}
    reading.count(everywhere - set(joined), "gene", "Left out {} that some of the files lack")
    reading.note(f"{len(frames)} files were taken as series of one experiment.")
    return TimeSeries(joined)


def is_time(cell: str) -> bool:
    return is_number(cell) or any(pattern.fullmatch(cell) for pattern in _TIME_IN_NAME)


def _label(cell: str) -> str:
    """1.0 and 1 name one series."""
    value = number(cell.replace(",", "."))
    return as_text(value) if value and not cell.isdecimal() and value % 1 == 0 else cell


def _times(cells: pd.Series, reading: Reading) -> pd.Series:
    amounts, units = [], []
    for line, cell in cells.items():
        amount, unit = number(cell.replace(",", ".")), ""
        if amount is None:
            match = next(filter(None, (p.fullmatch(cell) for p in _TIME_IN_NAME)), None)
            if match:
                amount, unit = float(re.sub("[,pP]", ".", match["amount"])), match["unit"]
        if amount is None or not np.isfinite(amount):
            raise InputError(f"Line {line}: “{cell[:60]}” is not a time, such as 4, 30min or 2h.")
        amounts.append(amount)
        units.append(unit)
    return pd.Series(_in_one_unit(amounts, units, reading), cells.index, float)


def _in_one_unit(amounts: list[float], units: list[str], reading: Reading) -> list[float]:
    letters = [unit[:1].lower() for unit in units]
    used = {letter for letter, amount in zip(letters, amounts, strict=True) if amount}
    if len(used & HOURS_IN.keys()) < 2:
        return amounts
    if used - HOURS_IN.keys():
        raise InputError("Times are in several units, and some have none; give each its unit.")
    reading.note("Times were in several units, and were converted to hours.")
    return [a * HOURS_IN.get(letter, 1) for a, letter in zip(amounts, letters, strict=True)]
