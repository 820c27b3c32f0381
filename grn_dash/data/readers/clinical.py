"""Clinical tables: one row for each sample or patient."""

import re
from collections.abc import Sequence
from functools import reduce
from itertools import islice

import numpy as np
import pandas as pd

from grn_dash.core.errors import InputError
from grn_dash.core.text import counted, examples
from grn_dash.data.file_record import Reading
from grn_dash.data.known import TissueLabels
from grn_dash.data.model import Clinical
from grn_dash.data.normals import labelled_normal, surely_normal
from grn_dash.data.readers.cells import find_column, is_missing
from grn_dash.data.readers.layout import find_layout, gct_size
from grn_dash.data.readers.survival import read_survival
from grn_dash.data.readers.table import Table, distinct
from grn_dash.data.readers.trait_values import typed, with_one_spelling
from grn_dash.data.samples import barcode, is_normal, match_samples, patient_of

SAMPLE_COLUMN = (
    "sample(id|identifier|barcode)|(tumou?r|bcr)samplebarcode|submitteridsamples|samplessubmitterid",
    "samples?|samplenames?|barcodes?|geoaccession",
)
PATIENT_COLUMN = (
    "bcrpatientbarcode|cases?submitterid|submitterid",
    "(patient|case|subject|donor|participant|record)(id|identifier|barcode)?",
)


def read_clinical(table: Table, reading: Reading) -> Clinical:
    return clinical_from(_records(table, reading), table, reading.known.measured, reading)


def _records(table: Table, reading: Reading) -> pd.DataFrame:
    if (records := geo_samples(table)) is None:
        records = table.records(reading, _names_if_headerless(table, reading))
        if has_samples_in_columns(table):
            reading.note("Samples are in columns, so the table was transposed.")
            records = _turned(records)
    return records


def _names_if_headerless(table: Table, reading: Reading) -> list[str] | None:
    """In a bare list of samples and groups, the first row's group comes again below it."""
    header = table.header
    if len(header) != 2 or header[1] not in table.column(1) or header[0] in table.column(0):
        return None
    reading.note("There is no header, so the second column was named “group”.")
    return ["sample", "group"]


def has_samples_in_columns(table: Table) -> bool:
    """As in Firehose's clinical files."""
    return len(table.header) > 2 and all(map(barcode, table.header[1:50]))


def _turned(records: pd.DataFrame) -> pd.DataFrame:
    turned = records.iloc[:, 1:].T.set_axis(distinct(list(records.iloc[:, 0])), axis=1)
    return turned.drop(columns="sample", errors="ignore").reset_index(names="sample")


def clinical_from(
    records: pd.DataFrame, table: Table, known_samples: set[str], reading: Reading
) -> Clinical:
    key = sample_column(records, known_samples, reading)
    # TCGA's own tables repeat the header in other words and add a row of element ids.
    is_heading = records[key].str.fullmatch(r"CDE_ID:.*|bcr_\w+")
    unnamed = records.index[records[key] == ""]
    reading.count((f"line {line}" for line in unnamed), "row", "Left out {} without a sample")
    records = records[~is_heading].drop(unnamed)
    if records.empty:
        raise InputError(f"No row has a sample's name in the column “{key}”.")
    samples = records[key].rename("sample")
    patient = find_column(records.columns.drop(key), *PATIENT_COLUMN)
    patients = samples.map(patient_of)
    if patient:
        given = records[patient].mask(records[patient].map(is_missing)).groupby(samples).first()
        given = samples.map(given)
        patients = given.where(given.notna() & samples.map(barcode).isna(), patients)
    rest = records.drop(columns=[key, *(c for c in {patient, "patient"} - {key} if c in records)])
    survival, used = read_survival(rest, samples, table, reading)
    # Normal tissue has no survival; `Clinical.for_samples` knows it only by its name.
    normals = samples[surely_normal(labelled_normal(rest))]
    survival.loc[[name for name in normals.unique() if not is_normal(name)]] = np.nan
    # A column that was not understood must not pass for an endpoint by its name.
    rest = rest.drop(columns=used).rename(
        columns=lambda name: f"{name} (as given)" if name.endswith("_event") else name
    )
    spelled = {name: with_one_spelling(cells, reading) for name, cells in rest.items()}
    rest = _one_row_each(pd.DataFrame(spelled, rest.index).set_axis(samples), reading)
    columns = {name: typed(cells, table, reading) for name, cells in rest.items()}
    columns |= dict(survival.items())
    filled = {name or "(unnamed)": cells for name, cells in columns.items() if cells.notna().any()}
    reading.count(columns.keys() - filled.keys() - {""}, "empty column", "Left out {}")
    frame = pd.DataFrame({"patient": patients.groupby(samples).first()} | filled)
    return Clinical(frame.rename_axis("sample").sort_index())


def tissue_labels(table: Table, reading: Reading) -> list[TissueLabels]:
    """A look ahead at which samples a table calls normal, if any; it leaves no notes."""
    reading = Reading("", reading.role, reading.given)
    records = _records(table, reading)
    labelled = labelled_normal(records)

    def by_sample(samples: set[str]) -> pd.DataFrame:
        return labelled.groupby(records[sample_column(records, samples, reading)]).all()

    return [] if labelled.empty else [by_sample]


def described_in(table: Table, known_samples: set[str], reading: Reading) -> list[Clinical]:
    """The clinical table that a matrix carries in its own file, if it does."""
    records = geo_samples(table)
    if (size := gct_size(table)) and size[3]:
        rows = [row.cells[: len(table.header)] for row in table.body[: size[3]]]
        described = pd.DataFrame(rows).reindex(columns=range(len(table.header))).fillna("")
        described = described.set_axis(distinct(table.header), axis=1)
        records = _turned(described.drop(columns=described.columns[1 : size[2] + 1]))
    if records is None and (way := reading.choices.get("orientation")):
        records = _beside_measurements(table, way.value == "rows", reading)
        # Firehose's second header row, or a study's name, says the same of every sample.
        records = records.loc[:, records.nunique() > 1]
    if records is None or records.shape[1] < 2:
        return []
    reading.note("The samples' descriptions were read as a clinical table.")
    return [clinical_from(records, table, known_samples, reading)]


def _beside_measurements(table: Table, in_rows: bool, reading: Reading) -> pd.DataFrame:
    """Rows of groups under a matrix's header, or columns of them if it has a row per sample."""
    layout = find_layout(table, Reading("", reading.role, reading.given), "")
    if in_rows:
        rows = [row.cells for row in table.body[: layout.first]]
        described = pd.DataFrame(rows).reindex(columns=[layout.identifier, *layout.numbers])
        return _turned(described.fillna("").set_axis(distinct(["", *layout.names]), axis=1))
    others = set(range(len(table.header))) - {layout.identifier, *layout.numbers}
    columns = [layout.identifier, *(index for index in sorted(others) if table.header[index])]
    if len(columns) < 2:
        return pd.DataFrame()
    body = islice(table.rows(), table.titles + 1 + layout.first, None)
    cells = {n: [row[i] if i < len(row) else "" for i in columns] for n, row in body}
    names = distinct(["sample", *(table.header[index] for index in columns[1:])])
    return pd.DataFrame(list(cells.values()), list(cells), names, object)


def samples_by_file(table: Table) -> dict[str, str]:
    """From the GDC's sample sheet, or any table with a column of file names."""
    files = find_column(table.header, "file(name)?")
    sample = find_column(table.header, *SAMPLE_COLUMN)
    if not files or not sample:
        return {}
    records = table.records(Reading(""))
    # The GDC repeats a sample's name once for each portion: "TCGA-…-01A, TCGA-…-01A".
    return dict(zip(records[files], records[sample].str.partition(",")[0], strict=True))


def headed_column(header: Sequence[str]) -> str:
    return find_column(header, *SAMPLE_COLUMN, *PATIENT_COLUMN, "id|name") or header[0]


def sample_column(records: pd.DataFrame, known_samples: set[str], reading: Reading) -> str:
    """The column headed as the samples' names, unless only another has the measured ones."""
    best = headed_column(list(records))
    if known_samples and not match_samples(records[best], known_samples):
        most = min(len(records), len(known_samples))
        varied = [name for name in records if 2 * records[name].nunique() > most]
        found = {name: len(match_samples(records[name], known_samples)) for name in varied}
        best = max(found, key=found.__getitem__) if any(found.values()) else best
    key = reading.choose("sample_column", records.columns, best)
    reading.note(f"Samples are named by the column “{key}”." if key else "Rows name the samples.")
    return key


def geo_samples(table: Table) -> pd.DataFrame | None:
    """The descriptions of the samples that open a GEO series matrix, as a table of text."""
    lines = [cells for cells in table.preamble if cells[0].startswith("!Sample_")]
    accessions = next((c[1:] for c in lines if c[0] == "!Sample_geo_accession"), None)
    if accessions is None:
        return None
    rows: list[dict[str, str]] = [{"sample": name} for name in accessions]
    for tag, *cells in lines:
        if match := re.fullmatch(
            r"!Sample_(title|description|source_name|characteristics)(_ch1)?", tag
        ):
            for row, cell in zip(rows, cells, strict=False):
                name, colon, value = cell.partition(": ")
                is_named = colon and match[1] == "characteristics"
                row.setdefault(name if is_named else match[1], value if is_named else cell)
    return pd.DataFrame(rows, dtype=object).fillna("")


def join_clinical(tables: Sequence[Clinical], reading: Reading) -> Clinical:
    """Tables of samples take the columns of their patients; tables of one level are merged."""

    def is_of_samples(clinical: Clinical) -> bool:
        return bool((clinical.table["patient"] != clinical.table.index).any())

    ordered = sorted(tables, key=lambda t: (not is_of_samples(t), -len(t.endpoints)))
    return reduce(lambda first, second: _join(first, second, reading), ordered)


def with_update(tables: Sequence[Clinical], newer: Clinical) -> list[Clinical]:
    """The tables and a newer one, which alone speaks for its cells, even where they are blank."""
    blanked = []
    for older in tables:
        table, described = older.table.copy(), newer.rows_of(list(older.table.index))
        shared = table.columns.intersection(newer.table.columns).drop("patient")
        table[shared] = table[shared].mask(table.index.to_series().isin(described), axis=0)
        blanked.append(Clinical(table))
    return [*blanked, newer]


def _join(first: Clinical, second: Clinical, reading: Reading) -> Clinical:
    left = first.table
    rows = second.rows_of(list(left.index))
    patients = second.table.index[second.table.index == second.table["patient"]]
    by_patient = match_samples(left["patient"], patients)
    for sample, patient in left["patient"].items():
        if patient in by_patient and barcode(sample) is None:
            rows.setdefault(sample, by_patient[patient])
    unmatched = second.table.index.difference(list(rows.values()))
    shared = [name for name in second.table if name in left and name != "patient"]
    if not rows and not shared:
        raise InputError(
            f"The clinical tables have no sample or patient in common: one has "
            f"{examples(left.index, 3)}; another has {examples(second.table.index, 3)}."
        )
    right = second.table.reindex([rows.get(name) for name in left.index]).set_axis(left.index)
    joined = pd.concat([left, right.drop(columns=["patient", *shared])], axis=1)
    for name in shared:
        joined[name] = left[name].where(left[name].notna(), right[name])
    differing = [n for n in shared if (right[n].notna() & (right[n] != joined[n])).any()]
    reading.count(differing, "column", "The tables disagree in {}, where the first was kept")
    reading.note(f"Joined two clinical tables on {counted(len(rows), 'sample')}.")
    if len(unmatched):
        joined = pd.concat([joined, second.table.loc[unmatched].dropna(axis=1, how="all")])
    for name in joined.select_dtypes(object):
        joined[name] = with_one_spelling(Clinical(joined).labels(name), reading)
    return Clinical(joined.set_axis(distinct(list(joined)), axis=1).sort_index())


def _one_row_each(records: pd.DataFrame, reading: Reading) -> pd.DataFrame:
    """Merge the rows of one sample, as in tables with a row for each treatment or visit."""
    repeated = records.index.duplicated(keep=False)
    if not repeated.any():
        return records
    groups = records[repeated].map(lambda cell: None if is_missing(cell) else cell).groupby(level=0)
    disagree = groups.nunique() > 1
    merged = groups.first().mask(disagree).fillna("")
    reading.count(merged.index, "sample", "Merged the repeated rows of {}")
    reading.count(
        disagree.columns[disagree.any()], "column", "Where they disagree, {} became unknown"
    )
    return pd.concat([records[~repeated], merged])
