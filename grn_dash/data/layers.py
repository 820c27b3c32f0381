"""From a file to a matrix of genes × samples."""

import numpy as np
import pandas as pd

from grn_dash.core.context import Context
from grn_dash.core.errors import InputError
from grn_dash.data import limits
from grn_dash.data.files import file_stem
from grn_dash.data.normals import without_normals
from grn_dash.data.readers.cells import find_column
from grn_dash.data.readers.clinical import geo_samples, tissue_labels
from grn_dash.data.readers.layout import SAMPLE, Rows, find_layout, read_rows
from grn_dash.data.readers.matrix import Known, long_columns, name_genes, read_long, read_matrix
from grn_dash.data.readers.probes import BestProbes, are_probes, read_probes, require_probe_map
from grn_dash.data.readers.segments import gene_copy_number, is_segments, read_segments
from grn_dash.data.readers.series import is_in_time, read_rows_in_time
from grn_dash.data.readers.table import Table, distinct
from grn_dash.data.readers.units import to_standard_units, with_zeros_missing
from grn_dash.data.reading import NeedsCompanion, Reading


def read_layer_file(
    table: Table,
    known: Known,
    expression: pd.DataFrame | None,
    reading: Reading,
    context: Context,
) -> pd.DataFrame:
    """One file's matrix by gene, in the file's own units."""
    if geo_samples(table) is not None:
        known.tissues += tissue_labels(table, reading)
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
                matrix = one_probe_each(matrix, expression, known, reading)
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


def prepared(matrix: pd.DataFrame, role: str, known: Known, reading: Reading) -> pd.DataFrame:
    """A layer's tumour samples and informative genes, in the units that the analyses expect."""
    matrix = without_normals(matrix, known.tissues, reading)
    if role in ("expression", "protein"):
        matrix = with_zeros_missing(matrix, role, reading)
    return to_standard_units(without_uninformative(matrix, role, reading), role, reading)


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


def one_probe_each(
    matrix: pd.DataFrame, expression: pd.DataFrame | None, known: Known, reading: Reading
) -> pd.DataFrame:
    """Probes that were in columns; genes that repeat follow the rule for any repeated gene."""
    probes = list(matrix.index)
    if not are_probes(probes, known):
        return matrix
    require_probe_map(probes, known)
    best = BestProbes(list(matrix.columns), expression, known)
    best.add(Rows(np.array(probes, object), np.full(len(probes), ""), matrix.to_numpy(), 1.0))
    return best.matrix(probes, reading)
