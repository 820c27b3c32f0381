"""Single cells summed by sample and cell type, since cells of one sample are not independent."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd
from scipy import sparse

from grn_dash.core.errors import InputError
from grn_dash.core.text import counted
from grn_dash.data.file_record import Reading
from grn_dash.data.readers.cells import find_column
from grn_dash.data.readers.table import as_text, distinct

# A sum of fewer cells is mostly zeros.
MIN_CELLS = 10
NONE, ALL = "none", "all"
_SAMPLE = "(bio)?sample(id|name)?|origident|library(id)?|specimen(id)?"
_DONOR = "(patient|donor|individual|ind|subject|participant|case|mouse|animal)(id)?"
_CELL_TYPE = (
    "celltypes?",
    ".*celltypes?(?!ontology).*|(bulk|cell)labels?|(cell)?annotations?",
    "leiden.*|louvain.*|.*clusters?",
)
_CELL_STATE = "(cellcycle)?phase|.*doublet.*"
_CONDITION = "condition|treatment|stim(ulation)?|time(point)?|day|tissue|site|disease|group|label"
_BARCODE = re.compile("[ACGT]{10}")


def are_cells(obs: pd.DataFrame, zeros: float, reading: Reading) -> bool:
    """Whether rows are single cells; `zeros` is the share of the matrix that is zero."""
    if all(_BARCODE.search(name) for name in obs.index[:50]):
        return True
    named = [name for name in obs if find_column([name], _SAMPLE, _DONOR, *_CELL_TYPE)]
    rows_per_group = len(obs) / len(obs[named].drop_duplicates()) if named else 1
    signs = (
        zeros > 0.7,
        rows_per_group >= MIN_CELLS,
        bool(find_column(obs, *_CELL_TYPE)) and rows_per_group > 1,
        all(name.lower().startswith("cell") for name in obs.index[:50]),
    )
    inferred = "cells" if sum(signs) > 1 else None if any(signs) else "samples"
    doubt = (
        f"Are the {len(obs):,} rows single cells, to be summed by sample, or are they samples "
        "already?"
    )
    return reading.choose("rows", ("cells", "samples"), inferred, doubt) == "cells"


def cell_groups(obs: pd.DataFrame, reading: Reading) -> tuple[np.ndarray, pd.DataFrame]:
    """Each cell's group, or −1 if it is left out, and a table that describes the groups."""
    labels = pd.DataFrame(
        {n: obs[n].map(as_text).astype(object).fillna("") for n in obs if _divides(obs[n])},
        obs.index,
    )
    sample, cell_type = _sample_column(labels, reading), _type_column(labels, reading)
    keys = [sample] if sample else []
    for name in labels:
        # One donor's cells before and after a treatment are two samples.
        is_condition = sample and name not in (*keys, cell_type) and find_column([name], _CONDITION)
        if is_condition and len(labels[[*keys, name]].value_counts()) > len(
            labels[keys].value_counts()
        ):
            keys.append(name)
    keys += [cell_type] if cell_type and cell_type not in keys else []
    wanted = (labels[keys] != "").all(axis=1).to_numpy()
    if unlabelled := int((~wanted).sum()):
        reading.note(f"Left out {counted(unlabelled, 'cell')} without a {' or '.join(keys)}.")
    if cell_type:
        types = sorted(set(labels[cell_type][wanted]))
        if (only := reading.choose("cell_type", (ALL, *types), ALL)) != ALL:
            wanted = wanted & (labels[cell_type] == only).to_numpy()
        elif len(types) > 1:
            reading.note("A donor counts once in a test, so choose a cell type to test within it.")
    groups = labels.groupby(keys or np.zeros(len(obs))).ngroup().to_numpy()
    _, first, inverse, sizes = np.unique(
        groups[wanted], return_index=True, return_inverse=True, return_counts=True
    )
    described = labels[keys][wanted].iloc[first].to_numpy()
    names = pd.Index(distinct([", ".join(row) or "All cells" for row in described]))
    is_large = sizes >= MIN_CELLS
    reading.count(names[~is_large], "group", f"Left out {{}} of under {MIN_CELLS} cells")
    if not is_large.any():
        raise InputError(f"No sample has {MIN_CELLS} cells of one type.")
    groups = np.full(len(obs), -1)
    groups[wanted] = np.where(is_large, np.cumsum(is_large) - 1, -1)[inverse]
    by = " and ".join(f"“{key}”" for key in keys) or "gene"
    reading.note(
        f"{counted(sizes[is_large].sum(), 'cell')} were summed by {by} into "
        f"{counted(is_large.sum(), 'sample')}."
    )
    table = _shared_traits(obs[groups >= 0], groups[groups >= 0], reading)
    donor = find_column(table, _DONOR) or sample
    own = {"sample": names[is_large], "patient": table[donor] if donor else "All cells"}
    table = table.rename(columns={"sample": "sample of origin"})
    rest = table.drop(columns=["patient", "cells"], errors="ignore")
    return groups, pd.concat([pd.DataFrame(own), rest.assign(cells=sizes[is_large])], axis=1)


def summed(blocks: Iterable[sparse.csr_array], groups: np.ndarray, genes: int) -> np.ndarray:
    """Groups × genes, from consecutive blocks of cells × genes."""
    cells = np.flatnonzero(groups >= 0)
    shape = (groups.max() + 1, len(groups))
    membership = sparse.csc_array((np.ones(len(cells)), (groups[cells], cells)), shape)
    total, start = np.zeros((shape[0], genes)), 0
    for block in blocks:
        sums = (membership[:, start : start + block.shape[0]] @ block).tocoo()
        total[sums.row, sums.col] += sums.data
        start += block.shape[0]
    return total


def _divides(column: pd.Series) -> bool:
    """Whether a column sorts cells into groups, and is no measurement of each."""
    is_fraction = pd.api.types.is_float_dtype(column) and (column.dropna() % 1).any()
    return not is_fraction and 0 < column.nunique() <= len(column) / MIN_CELLS


def _sample_column(labels: pd.DataFrame, reading: Reading) -> str | None:
    """The finest of the columns named as samples or donors; clusters would pass for replicates."""
    counts = labels.nunique()
    options = [name for name in labels if not find_column([name], *_CELL_TYPE, _CELL_STATE)]
    named = [name for name in options if find_column([name], _SAMPLE, _DONOR)]
    finest = max(named, key=counts.__getitem__, default=None)
    # A library may pool several donors, and then neither column is the sample.
    is_sure = finest and len(labels[named].value_counts()) == counts[finest]
    has_rivals = any(counts[name] > 1 for name in options)
    inferred = finest if is_sure and counts[finest] > 1 else None if has_rivals else NONE
    outcomes = {name: counted(counts[name], "sample") for name in options} | {NONE: "1 sample"}
    doubt = "The rows are single cells. Which column says which sample each cell came from?"
    chosen = reading.choose("cells_by_sample", outcomes, inferred, doubt, outcomes)
    return None if chosen == NONE else chosen


def _type_column(labels: pd.DataFrame, reading: Reading) -> str | None:
    inferred = find_column(labels, *_CELL_TYPE) or NONE
    chosen = reading.choose("cells_by_type", (*labels, NONE), inferred)
    return None if chosen == NONE else chosen


def _shared_traits(obs: pd.DataFrame, groups: np.ndarray, reading: Reading) -> pd.DataFrame:
    """The columns in which the cells of every group agree."""
    by_group = obs.groupby(groups)
    is_shared = (by_group.nunique() <= 1).all()
    reading.count(obs.columns[~is_shared], "column", "Set aside {} of single cells")
    return by_group.first().loc[:, is_shared].reset_index(drop=True)
