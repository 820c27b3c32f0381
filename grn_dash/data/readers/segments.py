"""Copy-number segments, and each gene's copy number from them."""

import numpy as np
import pandas as pd

from grn_dash.core.errors import InputError
from grn_dash.core.text import examples
from grn_dash.data import limits
from grn_dash.data.file_record import NeedsCompanion, Reading
from grn_dash.data.readers.annotations import CHROMOSOME, END, START, read_places
from grn_dash.data.readers.cells import find_column
from grn_dash.data.readers.columns import numbers_of
from grn_dash.data.readers.layout import SAMPLE
from grn_dash.data.readers.matrix import name_genes
from grn_dash.data.readers.registry import Reader
from grn_dash.data.readers.table import Table
from grn_dash.data.roles import LAYERS

SEGMENT_VALUE = "seg(ment)?(mean|cn|value)|log2(ratio|copyratio)?|copynumber|mean|value"


def is_segments(table: Table) -> bool:
    patterns = (CHROMOSOME, START, END, SEGMENT_VALUE)
    is_by_gene = len(table.header) >= 15 or find_column(table.header, "gene(id|name)")
    return not is_by_gene and all(find_column(table.header, p) for p in patterns)


def sample_position(table: Table) -> int:
    name = find_column(table.header, SAMPLE, "id|gdcaliquot(id)?")
    return table.header.index(name) if name else 0


def read_by_gene(table: Table, reading: Reading) -> pd.DataFrame:
    if (coordinates := reading.known.coordinates) is None:
        raise NeedsCompanion(
            "Segments need gene coordinates of the same genome build: a table of gene, "
            "chromosome, start and end.",
            "gene_coordinates",
        )
    matrix = gene_copy_number(read_segments(table, reading), coordinates, reading)
    return name_genes(matrix, reading)


def read_segments(table: Table, reading: Reading) -> pd.DataFrame:
    """`sample`, `chromosome`, `start`, `end` and `value`."""
    records = table.records(reading)
    sample = records.columns[sample_position(table)]
    if find_column([sample], CHROMOSOME):
        raise InputError("The segments need a first column that names each one's sample.")
    values = numbers_of(records[find_column(records, SEGMENT_VALUE)], table, reading)
    segments = read_places(records, table, reading).assign(sample=records[sample], value=values)
    if (segments["sample"] == "").any():
        line = segments.index[segments["sample"] == ""][0]
        raise InputError(f"Line {line} does not name its sample.")
    reading.note(f"It has {len(segments):,} segments of {segments['sample'].nunique():,} samples.")
    return segments.dropna()


def gene_copy_number(
    segments: pd.DataFrame, coordinates: pd.DataFrame, reading: Reading
) -> pd.DataFrame:
    """The value of the segment that holds each gene; of several, their mean by length."""
    samples = sorted(set(segments["sample"]))
    limits.require_within(len(samples) * len(coordinates), limits.MATRIX_VALUES, "number of values")
    position = {sample: index for index, sample in enumerate(samples)}
    values = np.full((len(samples), len(coordinates)), np.nan)
    on_chromosome = coordinates.groupby("chromosome").indices
    starts, ends = coordinates["start"].to_numpy(), coordinates["end"].to_numpy()
    ordered = segments.sort_values(["start", "end", "value"])
    for (sample, chromosome), pieces in ordered.groupby(["sample", "chromosome"]):
        if (genes := on_chromosome.get(chromosome)) is not None:
            spans = pieces[["start", "end", "value"]].to_numpy()
            values[position[sample], genes] = _mean_over(starts[genes], ends[genes], spans)
    matrix = pd.DataFrame(values.T, coordinates["gene"], samples).dropna(how="all")
    if matrix.empty:
        raise InputError(
            "No segment covers a gene. The segments are on chromosomes "
            f"{examples(segments['chromosome'].unique(), 3)}; the genes are on "
            f"{examples(on_chromosome, 3)}."
        )
    reading.note(
        f"{len(matrix):,} of {len(coordinates):,} genes took the value of the segment that holds "
        "them, or the mean by length of several. Both files must be of one genome build."
    )
    return matrix


def _mean_over(starts: np.ndarray, ends: np.ndarray, segments: np.ndarray) -> np.ndarray:
    total, covered = np.zeros(len(starts)), np.zeros(len(starts))
    lengths = ends - starts + 1
    for start, end, value in segments:
        # A gene inside one segment has a share of exactly 1, and so exactly its value.
        share = np.maximum(np.minimum(ends, end) - np.maximum(starts, start) + 1, 0) / lengths
        total += share * value
        covered += share
    return total / np.where(covered > 0, covered, np.nan)


SEGMENTS = Reader(
    lambda table: "copy_number" if is_segments(table) else None, dict.fromkeys(LAYERS, read_by_gene)
)
