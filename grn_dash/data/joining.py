"""Several files for one layer: choosing one, or joining them."""

import re
import sys
from collections import defaultdict
from collections.abc import Sequence
from pathlib import PurePosixPath

import numpy as np
import pandas as pd

from grn_dash.core.errors import InputError
from grn_dash.data import limits
from grn_dash.data.file_record import Reading
from grn_dash.data.files import file_stem
from grn_dash.data.gene_names import known_genes
from grn_dash.data.genes import looks_like_gene
from grn_dash.data.readers.cells import find_column, is_number, number
from grn_dash.data.readers.layout import ONE_SAMPLE, annotation_columns, find_layout, read_rows
from grn_dash.data.readers.matrix import (
    are_transcripts,
    long_columns,
    name_genes,
    one_of_each,
    row_names,
)
from grn_dash.data.readers.measurements import first_values
from grn_dash.data.readers.probes import one_probe_each
from grn_dash.data.readers.segments import is_segments, sample_position
from grn_dash.data.readers.table import Table, distinct
from grn_dash.data.readers.units import LARGEST_LOG, is_centred
from grn_dash.data.roles import scale_of
from grn_dash.data.sources import Item


def preference(item: Item) -> tuple:
    """The order of several files for one layer, best first, by what they hold.

    Measurements of genes come before calls and z-scores, except that copy number is best as calls.
    After that, more samples win, and then more data. The name only makes the order certain.
    """
    if (table := item.table) is None:
        return (True,)
    values, are_calls = first_values(table), _are_calls(table)
    is_copies = scale_of(item.reading.role) == "copies"
    return (
        False,
        not item.role_is_given,
        len(table.header) < 3,
        is_segments(table),
        not any(map(_are_genes, (table.column(0), table.header[1:100]))),
        are_calls != is_copies,
        not is_copies and _are_z_scores(values),
        len(annotation_columns(table.header[:20])) - len(table.header),
        is_centred(values),
        -item.size,
        item.reading.name,
    )


def _are_genes(names: list[str]) -> bool:
    """Genes or their probes, and not transcripts, microRNAs or scores."""
    others = [name for name in names if not name.lower().startswith(("hsa-", "mimat"))]
    found = {*filter(looks_like_gene, others), *known_genes(others)}
    return 4 * len(found) > len(set(names)) and not are_transcripts(names)


def _are_z_scores(values: np.ndarray) -> bool:
    """Every gene has a mean near 0 and an SD near 1, or more if a subset set the scale."""
    rows = pd.DataFrame(values).dropna(thresh=2)
    spread = rows.std(axis=1).median()
    return bool(spread > 0.8 and rows.mean(axis=1).abs().median() < 0.35 * spread)


def _are_calls(table: Table) -> bool:
    long = long_columns(table)
    columns = [table.header.index(long[2])] if long else range(len(table.header))[1:][-20:]
    described = annotation_columns(table.header[:20])
    cells = {cell for index in columns if index not in described for cell in table.column(index)}
    values = {number(cell) for cell in cells if is_number(cell)}
    return bool(values) and values <= {-2, -1, 0, 1, 2}


def holds_one_sample(item: Item) -> bool:
    table = item.table
    if table is None or is_segments(table) or long_columns(table):
        return False
    return len(_sample_names(item, table)) == 1


def _sample_names(item: Item, table: Table) -> list[str]:
    """A look ahead, which leaves no notes on the item."""
    with item.blamed():
        return find_layout(table, Reading("", given=item.reading.given), "").names


def are_batches(items: Sequence[Item]) -> bool:
    """Whether files list the same genes, or segments, each for other samples."""
    tables = [item.table for item in items if item.table]
    if len(items) < 2 or len(tables) < len(items):
        return False
    if all(map(is_segments, tables)):
        samples = [set(table.column(sample_position(table))) for table in tables]
    elif len({tuple(table.column(0)[:10]) for table in tables}) == 1:
        samples = [set(_sample_names(*pair)) for pair in zip(items, tables, strict=True)]
        # Transposed files share their samples, and cBioPortal keeps normal tissue apart.
        is_apart = any("normal_samples" in item.reading.name for item in items)
        if is_apart or not any(map(looks_like_gene, tables[0].column(0))):
            return False
    else:
        return False
    return len(set.union(*samples)) == sum(map(len, samples))


def join_batches(matrices: Sequence[pd.DataFrame], reading: Reading) -> pd.DataFrame:
    if len({bool((matrix > LARGEST_LOG).any(axis=None)) for matrix in matrices}) > 1:
        raise InputError(
            "The files have the same genes for different samples, but only some hold logs. Load "
            "them as separate datasets, and combine those."
        )
    reading.note(f"{len(matrices):,} files of different samples were joined into one matrix.")
    return one_of_each(pd.concat(matrices, axis=1).sort_index().T, "sample", reading).T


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
    columns: Sequence[pd.Series], files: Sequence[str], reading: Reading
) -> pd.DataFrame:
    """Join files of one sample each, named by a sheet of files or else by the files' names."""
    names = [reading.known.sample_of_file.get(PurePosixPath(file).name, "") for file in files]
    how = "by the sheet that lists the files"
    if not all(names):
        names, how = [str(column.name) for column in columns], "after their files"
        names = _without_common_ending(names if len(set(names)) == len(names) else files)
    reading.note(f"{len(names):,} files of one sample each were joined, and named {how}.")
    matrix = pd.concat(columns, axis=1).set_axis(names, axis=1)
    matrix = matrix.rename(index=lambda key: key.partition("\t")[0])
    return name_genes(one_probe_each(matrix, reading), reading)


def _without_common_ending(names: Sequence[str]) -> list[str]:
    parts = [re.split(r"(?=[./])", name) for name in names]
    while min(map(len, parts)) > 1 and len({pieces[-1] for pieces in parts}) == 1:
        parts = [pieces[:-1] for pieces in parts]
    return ["".join(pieces) for pieces in parts]
