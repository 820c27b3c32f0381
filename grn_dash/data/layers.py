"""From a matrix as it was read to a layer that the analyses can use."""

import numpy as np
import pandas as pd

from grn_dash.core.errors import InputError
from grn_dash.data import limits
from grn_dash.data.file_record import Reading
from grn_dash.data.normals import without_normals
from grn_dash.data.readers.layout import find_layout, read_rows
from grn_dash.data.readers.segments import is_segments, read_segments
from grn_dash.data.readers.table import Table
from grn_dash.data.readers.units import to_standard_units, with_zeros_missing
from grn_dash.data.roles import scale_of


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


def prepared(matrix: pd.DataFrame, role: str, reading: Reading) -> pd.DataFrame:
    """A layer's tumour samples and informative genes, in the units that the analyses expect."""
    matrix = without_normals(matrix, reading.known.tissues, reading)
    if scale_of(role) == "abundance":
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
    constant &= scale_of(role) != "copies" and matrix.shape[1] > 2
    reading.count(matrix.index[constant], "gene", "Left out {} with one value in all samples")
    unused = sparse | constant
    if unused.all():
        raise InputError("Every gene is constant, or missing in most samples.")
    return matrix[~unused] if unused.any() else matrix
