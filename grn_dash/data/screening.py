"""Finding the columns of a matrix that are empty, are no samples, or are on another scale."""

import re
from collections import defaultdict

import numpy as np
import pandas as pd

from grn_dash.core.text import counted, examples
from grn_dash.data.file_record import Reading, remaining
from grn_dash.data.readers.units import (
    FEWEST_GENES_TO_NORMALISE,
    is_centred,
    is_linear,
    row_medians,
    spaced_genes,
)
from grn_dash.data.roles import scale_of

# With fewer genes, a real sample may well be all zeros, or all below 1.
FEWEST_GENES_TO_JUDGE = 10


def screened(matrix: pd.DataFrame, role: str, reading: Reading) -> pd.DataFrame:
    """The columns that are samples, measured alike."""
    return _without_odd(_without_empty(matrix, role, reading), role, reading)


def _without_empty(matrix: pd.DataFrame, role: str, reading: Reading) -> pd.DataFrame:
    """Leave out samples that have a tenth of the others' values above their own lowest."""
    values = spaced_genes(matrix)
    measured = (values > np.fmin.reduce(values, axis=0)).sum(axis=0)
    usual = np.quantile(measured, 0.9)
    # A flat copy number is a finding, and so are the zeros of a reference among log ratios.
    if scale_of(role) == "copies" or is_centred(values) or usual < FEWEST_GENES_TO_JUDGE - 1:
        return matrix
    empty = measured < usual / 10
    reading.count(matrix.columns[empty], "empty sample", "Left out {}")
    return matrix.loc[:, ~empty] if empty.any() else matrix


def _without_odd(matrix: pd.DataFrame, role: str, reading: Reading) -> pd.DataFrame:
    """Probabilities beside abundances are left out; any other odd columns are asked about."""
    values = spaced_genes(matrix)
    if scale_of(role) == "copies" or len(values) < FEWEST_GENES_TO_JUDGE:
        return matrix
    names, highest = matrix.columns, np.fmax.reduce(np.abs(values), axis=0)
    reasons = {"named after other columns": _named_after_others(list(names))}
    sure = np.zeros(len(names), bool)
    if scale_of(role) == "fraction":
        reasons["on another scale"] = _fewer(highest > 1.5)
    else:
        if (np.fmin.reduce(values, axis=0) >= 0).any() and highest.max() > 5:
            sure = (highest <= 1) & (np.fmin.reduce(values, axis=0) >= 0)
        reasons = {"between 0 and 1, as p-values are": sure} | reasons
        if len(values) >= FEWEST_GENES_TO_NORMALISE:
            for reason, found in _unlike_the_rest(values[:, ~sure]).items():
                reasons[reason] = names.isin(names[~sure][found])
    odd = np.any(list(reasons.values()), axis=0)
    if not odd.any() or odd.all():
        return matrix
    why = " or ".join(reason for reason, found in reasons.items() if (found & ~sure).any())
    why = why or next(iter(reasons))
    doubt = (
        f"The matrix has {counted(odd.sum(), 'column')} {why}: {examples(names[odd], 4)}. Leave "
        "them out? If they are samples in other units, load them as a dataset of their own, and "
        "combine the two."
    )
    outcomes = remaining(int((~odd).sum()), len(odd), "sample")
    inferred = "drop" if (odd == sure).all() else None
    if reading.choose("odd_columns", outcomes, inferred, doubt, outcomes) == "keep":
        reading.count(names[odd], "column", f"Kept {{}} {why}")
        return matrix
    reading.count(names[odd], "column", f"Left out {{}} {why}")
    return matrix.loc[:, ~odd]


def _named_after_others(names: list[str]) -> np.ndarray:
    """s1_se, s2_se and s3_se beside s1, s2 and s3. An added number marks a replicate."""
    present, by_addition = set(names), defaultdict(set)
    for name in names:
        for mark in re.finditer(r"[\W_]", name):
            before, after = name[: mark.start()], name[mark.end() :]
            for stem, addition in ((before, after), (after, before)):
                if stem in present and not addition.strip("()").isdecimal():
                    by_addition[addition].add(name)
    additions = [group for group in by_addition.values() if len(group) >= max(3, len(names) / 8)]
    added = set().union(*additions)
    return np.array([name in added for name in names])


def _unlike_the_rest(values: np.ndarray) -> dict[str, np.ndarray]:
    """Samples share a profile of high and low genes. Ratios and z-scores have none to judge by."""
    if np.mean((values < 0).mean(axis=0) > 0.2) > 0.75:
        return {}
    logs = np.log2(values.clip(0) + 1) if is_linear(values) else values
    # Zeros may stand for missing values, and their share differs between samples.
    table = pd.DataFrame(np.where(values == 0, np.nan, logs))
    spread = table.std().to_numpy()
    if not (spread > 0).all():
        return {}
    scores = ((table - table.mean()) / spread).to_numpy()
    profile = row_medians(scores)
    likeness = np.nanmean(scores * profile[:, None], axis=0) / (np.nanstd(profile) or 1)
    # Natural logs are 1.44 times narrower than log2; few genes give a less exact spread.
    noise = 2 / np.sqrt(len(values))
    ordered = np.sort(spread)
    ratio = spread / ordered[len(ordered) // 2]
    has_profile = np.quantile(likeness, 0.75) > 0.7
    rescaled = np.maximum(ratio, 1 / ratio) > (1.6 + noise if has_profile else 3)
    if has_profile and len(gaps := ordered[1:] / ordered[:-1]) and gaps.max() > 1.25 + noise:
        rescaled |= _fewer(spread <= ordered[gaps.argmax()])
    unrelated = has_profile & (likeness < 0.3)
    return {"on another scale": rescaled, "unrelated to the others": unrelated & ~rescaled}


def _fewer(side: np.ndarray) -> np.ndarray:
    return side if side.mean() <= 0.5 else ~side
