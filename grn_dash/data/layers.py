"""From the files of one role to one matrix of genes × samples."""

import re
import sys
from collections import defaultdict
from collections.abc import Sequence
from pathlib import PurePosixPath

import numpy as np
import pandas as pd

from grn_dash.core.context import Context
from grn_dash.core.errors import InputError
from grn_dash.data import limits
from grn_dash.data.files import file_stem
from grn_dash.data.readers.cells import find_column
from grn_dash.data.readers.layout import ONE_SAMPLE, SAMPLE, Rows, find_layout, read_rows
from grn_dash.data.readers.matrix import (
    Known,
    are_transcripts,
    long_columns,
    name_genes,
    read_long,
    read_matrix,
    row_names,
)
from grn_dash.data.readers.probes import (
    BestProbes,
    are_probes,
    read_probes,
    reduced,
    require_probe_map,
)
from grn_dash.data.readers.segments import gene_copy_number, is_segments, read_segments
from grn_dash.data.readers.series import is_in_time, read_rows_in_time
from grn_dash.data.readers.table import Table, distinct
from grn_dash.data.reading import NeedsCompanion, Reading
from grn_dash.data.samples import is_normal
from grn_dash.data.sources import Item


def read_layer_file(
    table: Table,
    known: Known,
    expression: pd.DataFrame | None,
    reading: Reading,
    context: Context,
) -> pd.DataFrame:
    """One file's matrix by gene, in the file's own units."""
    if is_segments(table):
        if known.coordinates is None:
            raise NeedsCompanion(
                "Segments need gene coordinates of the same genome build: a table of gene, "
                "chromosome, start and end.",
                "gene_coordinates",
            )
        matrix = gene_copy_number(read_segments(table, reading), known.coordinates, reading)
    elif is_in_time(table) and not find_column(table.header[:1], SAMPLE):
        matrix, design = read_rows_in_time(table, reading)
        points = design["series"] + " at " + design["time"].map("{:g}".format)
        matrix = matrix.set_axis(distinct(list(points)), axis=1)
    elif columns := long_columns(table):
        matrix = read_long(table, columns, reading)
    else:
        layout = find_layout(table, reading, file_stem(reading.name))
        is_methylation = reading.role == "methylation"
        if is_methylation and are_probes(table.column(layout.identifier), known):
            matrix = read_probes(table, layout, expression, known, reading, context)
        else:
            matrix = read_matrix(table, layout, known, reading, context)
            if is_methylation:
                matrix = _one_probe_each(matrix, expression, known, reading)
    return name_genes(matrix, known, reading)


def counts_without_companion(table: Table, reading: Reading) -> dict[str, int]:
    """The size of segments or of a matrix of probes, neither of which is yet by gene."""
    if is_segments(table):
        segments = read_segments(table, reading)
        return {"n_samples": segments["sample"].nunique(), "n_segments": len(segments)}
    layout = find_layout(table, reading, "")
    probes = sum(
        len(rows.values) for rows in read_rows(table, layout, reading, limits.PROBE_VALUES)
    )
    return {"n_features": probes, "n_samples": len(set(layout.names))}


def preference(item: Item) -> tuple:
    """Of several files for one layer: no z-scores, genes before segments, calls before ratios."""
    name = item.reading.name.lower()
    return (
        item.table is None,
        not item.role_is_given,
        item.table is not None and len(item.table.header) < 3,
        item.table is not None and are_transcripts(item.table.column(0)),
        bool(re.search("z.?score|mirna|normals", name)),
        item.table is not None and is_segments(item.table),
        not re.search("expr|rna|count|cna|copy|gistic|thresholded|meth|rppa|protein", name),
        item.reading.role == "copy_number" and bool(re.search("log2|linear|all_data", name)),
        len(name),
        name,
    )


def holds_one_sample(item: Item) -> bool:
    table = item.table
    if table is None or is_segments(table) or long_columns(table):
        return False
    with item.blamed():
        return len(find_layout(table, Reading("", given=item.reading.given), "").names) == 1


def of_one_kind(items: Sequence[Item]) -> list[Item]:
    """Tools write several files for each sample. Genes beat transcripts, then most files win."""
    kinds = defaultdict(list)
    for item in items:
        if table := item.table:
            measure = find_column(table.header, *ONE_SAMPLE) or ""
            kinds[not are_transcripts(table.column(0)), measure].append(item)
    kept = kinds[max(kinds, key=lambda kind: (kind[0], len(kinds[kind]), kind[1]))]
    for item in set(items) - set(kept):
        item.skip(f"files like {kept[0].reading.name} are used instead.")
    return kept


def read_one_sample(table: Table, reading: Reading) -> pd.Series:
    """By the row's identifier and name, so that the same row is chosen for a gene in every file."""
    layout = find_layout(table, reading, file_stem(reading.name))
    blocks = list(read_rows(table, layout, reading, limits.MATRIX_VALUES))
    keys = [
        f"{name}\t{identifier}"
        for rows in blocks
        for name, identifier in zip(row_names(rows, reading), rows.identifiers, strict=True)
    ]
    values = np.concatenate([rows.values[:, 0] for rows in blocks])
    # Files of one pipeline list the same rows, whose names are then held once.
    return pd.Series(values, distinct([sys.intern(key) for key in keys]), name=layout.names[0])


def gather_samples(
    columns: Sequence[pd.Series],
    files: Sequence[str],
    known: Known,
    expression: pd.DataFrame | None,
    reading: Reading,
) -> pd.DataFrame:
    """Join files of one sample each, named by a sheet of files or else by the files' names."""
    names = [known.sample_of_file.get(PurePosixPath(file).name, "") for file in files]
    how = "by the sheet that lists the files"
    if not all(names):
        names, how = [str(column.name) for column in columns], "after their files"
        names = _without_common_ending(names if len(set(names)) == len(names) else files)
    reading.note(f"{len(names):,} files of one sample each were joined, and named {how}.")
    matrix = pd.concat(columns, axis=1).set_axis(names, axis=1)
    matrix = matrix.rename(index=lambda key: key.partition("\t")[0])
    if reading.role == "methylation":
        matrix = _one_probe_each(matrix, expression, known, reading)
    return name_genes(matrix, known, reading)


def _without_common_ending(names: Sequence[str]) -> list[str]:
    parts = [re.split(r"(?=[./])", name) for name in names]
    while min(map(len, parts)) > 1 and len({pieces[-1] for pieces in parts}) == 1:
        parts = [pieces[:-1] for pieces in parts]
    return ["".join(pieces) for pieces in parts]


def without_normals(matrix: pd.DataFrame, reading: Reading) -> pd.DataFrame:
    normals = [name for name in matrix if is_normal(name)]
    if not 0 < len(normals) < matrix.shape[1]:
        return matrix
    if reading.choose("normals", ("drop", "keep"), "drop") == "keep":
        reading.count(normals, "sample", "Kept {} of normal tissue")
        return matrix
    reading.count(normals, "sample", "Left out {} of normal tissue")
    return matrix.drop(columns=normals)


def without_uninformative(matrix: pd.DataFrame, role: str, reading: Reading) -> pd.DataFrame:
    """Leave out empty samples, and genes that are mostly missing or never change."""
    missing = np.isnan(matrix.to_numpy())
    empty = missing.all(axis=0)
    reading.count(matrix.columns[empty], "sample", "Left out {} without any value")
    if empty.all():
        raise InputError("Every value is missing.")
    if empty.any():
        matrix, missing = matrix.loc[:, ~empty], missing[:, ~empty]
    sparse = missing.mean(axis=1) > 0.5
    reading.count(matrix.index[sparse], "gene", "Left out {} missing in most samples")
    values = matrix.to_numpy()
    constant = (np.fmax.reduce(values, axis=1) == np.fmin.reduce(values, axis=1)) & ~sparse
    # An unchanged copy number is evidence in itself.
    constant &= role != "copy_number" and matrix.shape[1] > 2
    reading.count(matrix.index[constant], "gene", "Left out {} with one value in all samples")
    unused = sparse | constant
    if unused.all():
        raise InputError("Every gene is constant, or missing in most samples.")
    return matrix[~unused] if unused.any() else matrix


def _one_probe_each(
    matrix: pd.DataFrame, expression: pd.DataFrame | None, known: Known, reading: Reading
) -> pd.DataFrame:
    """Probes that were in columns; genes that repeat follow the rule for any repeated gene."""
    probes = list(matrix.index)
    if not are_probes(probes, known):
        return matrix
    require_probe_map(probes, known)
    best = BestProbes(list(matrix.columns), expression, known)
    best.add(Rows(np.array(probes, object), np.full(len(probes), ""), matrix.to_numpy(), 1.0))
    return reduced(best, probes, reading)
