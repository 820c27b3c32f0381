"""Tables of measurements: which layer they are, and their matrix of genes × samples."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from grn_dash.data.file_record import Reading
from grn_dash.data.files import file_stem
from grn_dash.data.known import Known
from grn_dash.data.readers import series
from grn_dash.data.readers.cells import find_column
from grn_dash.data.readers.clinical import geo_samples, tissue_labels
from grn_dash.data.readers.layout import SAMPLE, find_layout, first_numbers, numeric_columns
from grn_dash.data.readers.matrix import long_columns, name_genes, read_long, read_matrix
from grn_dash.data.readers.probes import (
    are_methylation_probes,
    are_probes,
    one_probe_each,
    read_probes,
)
from grn_dash.data.readers.registry import Reader
from grn_dash.data.readers.table import TOTALS, Table, distinct
from grn_dash.data.readers.units import LARGEST_LOG
from grn_dash.data.roles import LAYERS

_USUAL = {"abundance": "expression", "copies": "copy_number", "fraction": "methylation"}


def read_measurements(table: Table, reading: Reading) -> pd.DataFrame:
    """One file's matrix by gene, in the file's own units."""
    if geo_samples(table) is not None:
        reading.known.tissues += tissue_labels(table, reading)
    if series.is_in_time(table) and not find_column(table.header[:1], SAMPLE):
        matrix, design = series.read_rows_in_time(table, reading)
        points = design["series"] + " at " + design["time"].map("{:g}".format)
        matrix = matrix.set_axis(distinct(list(points)), axis=1)
    elif columns := long_columns(table):
        matrix = read_long(table, columns, reading)
    else:
        layout = find_layout(table, reading, file_stem(reading.name))
        if are_methylation_probes(table.column(layout.identifier), reading):
            matrix = read_probes(table, layout, reading)
        else:
            matrix = one_probe_each(read_matrix(table, layout, reading), reading)
    return name_genes(matrix, reading)


def layers_named(name: str) -> list[str]:
    return [role for role, layer in LAYERS.items() if re.search(layer.words, name, re.I)]


def first_values(table: Table) -> np.ndarray:
    """The numbers in a table's first rows and columns, without rows of totals."""
    measured = [not TOTALS.fullmatch(cell) for cell in table.column(0)[:40]]
    columns = [first_numbers(table, index)[measured] for index in numeric_columns(table) if index]
    return np.array(columns, float, ndmin=2).T


def layer_by_values(table: Table) -> str:
    """Probes, calls and beta values are unmistakable; anything else is likeliest expression."""
    return _layer_role(table, by_name=False)


def _long_or_gct_role(table: Table) -> str | None:
    is_long = long_columns(table) and not series.time_column(table)
    return _layer_role(table) if is_long or table.is_gct else None


def _matrix_role(table: Table) -> str | None:
    if not _is_matrix(table):
        return None
    role = _layer_role(table)
    return "series" if role == "expression" and _has_timed_names(table) else role


def _is_matrix(table: Table) -> bool:
    numeric = [index for index in numeric_columns(table) if index]
    if len(numeric) >= 2 and all(c.lower().endswith((".tab", ".txt")) for c in table.column(0)):
        return False
    return bool(numeric) and (len(table.header) < 12 or len(numeric) > 2)


def _layer_role(table: Table, by_name: bool = True) -> str:
    """Values cannot tell protein from mRNA, nor log ratios from z-scores; then a name may."""
    names = (table.column(0), table.column(len(table.header) - 1), table.header[1:])
    if any(are_probes(some, Known()) for some in names):
        return "methylation"
    values = first_values(table)
    values = values[np.isfinite(values)]
    likely = _likely_scale(values, table.header)
    named = layers_named(Path(table.name).name) if by_name else []
    fitting = [role for role in named if _may_be(LAYERS[role].scale, values)]
    if len({LAYERS[role].scale for role in fitting}) > 1:
        fitting = [role for role in fitting if LAYERS[role].scale == likely] or fitting
    # In "protein expression", the later layer is meant.
    return fitting[-1] if fitting else _USUAL[likely]


def _likely_scale(values: np.ndarray, header: list[str]) -> str:
    are_calls = len(values) >= 20 and np.isin(values, [-2, -1, 0, 1, 2]).all()
    if are_calls or _are_copy_ratios(values) or find_column(header, "cytoband|copynumber"):
        return "copies"
    return "fraction" if len(values) >= 20 and np.abs(values - 0.5).max() <= 0.5 else "abundance"


def _may_be(scale: str, values: np.ndarray) -> bool:
    """Copies are few, and methylation is up to 1 or 100; both have log ratios too."""
    if scale == "abundance" or not len(values) or values.min() < 0:
        return True
    if scale == "copies":
        return bool(np.median(values) <= (4 if (values % 1).any() else LARGEST_LOG))
    return bool(values.max() <= 1.5 or LARGEST_LOG < values.max() <= 100)


def _are_copy_ratios(values: np.ndarray) -> bool:
    """No gene is much higher than another, and all are near the 1 that stands for two copies."""
    if len(values) < 200:
        return False
    low, median, high = np.quantile(values, [0.1, 0.5, 0.9])
    return values.min() >= 0 and low > 0.5 and 0.9 < median < 1.1 and high < 1.6


def _has_timed_names(table: Table) -> bool:
    """T1, T2 and T3 may be tumours, so a time course needs a unit or a time zero."""
    names = [table.header[index] for index in numeric_columns(table) if index]
    if (described := geo_samples(table)) is not None and "title" in described:
        names = list(described["title"])
    design = series.design_from_names(names, Reading(""))
    if design is None or design.groupby("series")["time"].nunique().median() < 3:
        return False
    timed = design.index[design["time"] > 0]
    has_unit = all(re.search(r"\d[ _]?(min|h|day)|day|hour", name, re.I) for name in timed)
    # Bare numbers from 0 in steps of 1 are more likely a numbering of samples.
    is_numbering = design["time"].max() == len(design) - 1 and names[0][:1] not in "tT"
    return has_unit or (design["time"].min() == 0 and not is_numbering)


_READS = dict.fromkeys(LAYERS, read_measurements)
LONG_OR_GCT = Reader(_long_or_gct_role, _READS)
MATRIX = Reader(_matrix_role, _READS)
