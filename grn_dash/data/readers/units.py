"""The scale of a layer's values, and bringing it to the one that the analyses expect."""

import re

import numpy as np
import pandas as pd

from grn_dash.core.errors import InputError
from grn_dash.data.reading import Reading

# No log2 expression value comes near this, and most linear scales pass it.
LARGEST_LOG = 30
# Size factors assume that most genes do not change, which a small panel cannot promise.
FEWEST_GENES_TO_NORMALISE = 50


def to_standard_units(matrix: pd.DataFrame, role: str, reading: Reading) -> pd.DataFrame:
    # Every value of a small matrix; evenly spaced genes of a large one.
    some = matrix.to_numpy()[:: matrix.size // 2_000_000 + 1]
    values = some[~np.isnan(some)]
    if not len(values):
        raise InputError("Every value is missing.")
    if role == "copy_number":
        return _copy_number(matrix, values, reading)
    if role == "methylation":
        return _methylation(matrix, values, reading)
    return _abundance(matrix, values, reading)


def size_factors(counts: np.ndarray) -> np.ndarray:
    """Each sample's depth: the median of its ratios to the genes' geometric means, as in DESeq2."""
    everywhere = counts[(counts > 0).all(axis=1)]
    if len(everywhere) < FEWEST_GENES_TO_NORMALISE // 2:
        totals = np.maximum(np.nansum(counts, axis=0), 1)
        return totals / np.exp(np.log(totals).mean())
    logs = np.log(everywhere)
    return np.exp(np.median(logs - logs.mean(axis=1, keepdims=True), axis=0))


def _abundance(matrix: pd.DataFrame, values: np.ndarray, reading: Reading) -> pd.DataFrame:
    positive = values[values > 0]
    large = len(positive) > 0 and np.quantile(positive, 0.99) > LARGEST_LOG
    # Batch correction and background subtraction leave a few linear values below zero.
    is_centred = np.mean(values < 0) > 0.2
    inferred = "log counts" if _are_logged_counts(values) else "log"
    if large and not is_centred:
        # Salmon and RSEM share out reads between genes, so not every count is whole.
        is_named = re.search("(?<!norm)(?<!normali[sz]ed).count|^count", reading.name, re.I)
        is_whole = np.mean(positive % 1 == 0) > 0.25
        inferred = "counts" if is_whole or is_named else "linear"
    units = reading.choose("units", ("log", "linear", "counts", "log counts"), inferred)
    if units == "log":
        scale = "are used as they are" if large else "look like logs, and are used as they are"
        reading.note(f"Values from {values.min():.3g} to {values.max():.3g} {scale}.")
        return matrix
    if is_centred:
        raise InputError(f"The values cannot be {units}, because many are negative.")
    if negative := int((matrix.to_numpy() < 0).sum()):
        reading.note(f"Values below zero were taken as zero: {negative:,}.")
        matrix = matrix.clip(lower=0)
    if units == "log counts":
        if values.max() > LARGEST_LOG:
            raise InputError(f"The values cannot be logs, because they reach {values.max():,.0f}.")
        reading.note("Values are log2(count + 1) of raw counts, and were turned back into counts.")
        matrix, values, units = 2**matrix - 1, 2**values - 1, "counts"
    if units == "counts" and len(matrix) >= FEWEST_GENES_TO_NORMALISE:
        factors = size_factors(matrix.to_numpy())
        reading.note(
            "Raw counts were divided by each sample's size factor (from "
            f"{factors.min():.2f} to {factors.max():.2f}) and turned into log2(count + 1)."
        )
        return np.log2(matrix / factors + 1)
    what = "Raw counts of too few genes to normalise" if units == "counts" else "Linear values"
    reading.note(f"{what}, up to {values.max():,.0f}, were turned into log2(value + 1).")
    return np.log2(matrix + 1)


def _are_logged_counts(values: np.ndarray) -> bool:
    """Xena's GDC hub gives log2(count + 1), in which the samples' depths still differ."""
    low = values[(values > 0) & (values < 6) & (values % 1 != 0)][:10_000]
    counts = 2**low
    is_whole = np.abs(counts - counts.round()) < 0.005
    return len(low) >= 100 and is_whole.mean() > 0.95 and values.max() <= LARGEST_LOG


def _copy_number(matrix: pd.DataFrame, values: np.ndarray, reading: Reading) -> pd.DataFrame:
    inferred = "log2"
    if values.min() >= 0 and np.median(values) >= 1.5:
        inferred = "copies"
    elif (values % 1 == 0).all() and np.abs(values).max() <= 2:
        inferred = "calls"
    elif values.min() >= 0 and 0.8 < np.median(values) < 1.25:
        inferred = "ratios"
    units = reading.choose("units", ("calls", "log2", "copies", "ratios"), inferred)
    if units in ("calls", "log2"):
        kind = "discrete calls" if units == "calls" else "log2 ratios"
        reading.note(f"Values from {values.min():.3g} to {values.max():.3g} are {kind}.")
        return matrix
    ratios = matrix / 2 if units == "copies" else matrix
    what = "Numbers of copies" if units == "copies" else "Linear ratios"
    reading.note(f"{what} were turned into log2 ratios to two copies, no lower than −3.")
    return np.log2(ratios.clip(lower=1 / 8))


def _methylation(matrix: pd.DataFrame, values: np.ndarray, reading: Reading) -> pd.DataFrame:
    is_percent = values.min() >= 0 and 1.5 < values.max() <= 100
    inferred = "percent" if is_percent else "beta" if np.abs(values - 0.5).max() <= 1 else "other"
    units = reading.choose("units", ("beta", "percent", "other"), inferred)
    reading.note(
        {
            "beta": "Values are beta values.",
            "percent": "Percentages were turned into beta values.",
            "other": "Values are not beta values (M values, perhaps), and are used as they are.",
        }[units]
    )
    return matrix / 100 if units == "percent" else matrix
