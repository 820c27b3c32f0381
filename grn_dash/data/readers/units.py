"""The scale of a layer's values, and bringing it to the one that the analyses expect."""

import numpy as np
import pandas as pd

from grn_dash.core.errors import InputError
from grn_dash.data.depth import with_reads
from grn_dash.data.file_record import Reading
from grn_dash.data.roles import scale_of

# No log2 expression value comes near this, and most linear scales pass it.
LARGEST_LOG = 30
# Size factors assume that most genes do not change, which a small panel cannot promise.
FEWEST_GENES_TO_NORMALISE = 50
# Linear values whose samples differ by less than this factor have been normalised already.
MAX_DEPTH_RATIO = 1.25


def spaced_genes(matrix: pd.DataFrame, most: int = 1500) -> np.ndarray:
    """Every value of a small matrix; evenly spaced genes of a large one."""
    return matrix.to_numpy()[:: max(matrix.size // 2_000_000, len(matrix) // (most + 1)) + 1]


def row_medians(values: np.ndarray) -> np.ndarray:
    """Of the values that are not NaN. One sort is several times faster than `nanmedian`."""
    ordered, counts = np.sort(values, axis=1), (~np.isnan(values)).sum(axis=1)
    rows = np.arange(len(values))
    return (ordered[rows, (counts - 1) // 2] + ordered[rows, counts // 2]) / 2


def is_centred(values: np.ndarray) -> bool:
    """Batch correction and background subtraction leave only a few linear values below zero."""
    return bool((values < 0).sum() > 0.2 * np.isfinite(values).sum())


def is_linear(values: np.ndarray) -> bool:
    """Whether over 1% of the positive values are too large for logs."""
    is_large = (values > LARGEST_LOG).sum() > 0.01 * (values > 0).sum()
    return bool(is_large) and not is_centred(values)


def to_standard_units(matrix: pd.DataFrame, role: str, reading: Reading) -> pd.DataFrame:
    some = spaced_genes(matrix, len(matrix))
    values = some[~np.isnan(some)]
    if not len(values):
        raise InputError("Every value is missing.")
    if scale_of(role) == "copies":
        return _copy_number(matrix, values, reading)
    if scale_of(role) == "fraction":
        return _methylation(matrix, values, reading)
    return _abundance(matrix, values, role, reading)


def with_zeros_missing(matrix: pd.DataFrame, role: str, reading: Reading) -> pd.DataFrame:
    """A true zero has small values next to it. An intensity of zero means "not quantified"."""
    values = spaced_genes(matrix, len(matrix))
    # A gene that is zero throughout says nothing either way.
    values = values[(values > 0).any(axis=1)]
    positive, zeros = values[values > 0], int((values == 0).sum())
    if not zeros or (values < 0).any():
        return matrix
    lowest = np.log2(positive.min() + 1) if is_linear(values) else positive.min()
    inferred: str | None = "measured"
    if lowest > 10 or (role == "protein" and not _are_counts(positive)):
        inferred = "missing"
    elif lowest > 3 and len(positive) >= 200:
        inferred = None
    doubt = (
        f"The matrix has zeros, but no other value below {positive.min():.3g}. Does zero mean that "
        "a value is missing, or that it was measured and is very low?"
    )
    outcomes = {"missing": f"{zeros / values.size:.1%} of values"}
    if reading.choose("zeros", ("missing", "measured"), inferred, doubt, outcomes) == "measured":
        return matrix
    is_zero = matrix == 0
    reading.note(f"Zeros were taken as not quantified, and so missing: {is_zero.sum().sum():,}.")
    return matrix.mask(is_zero)


def size_factors(counts: np.ndarray) -> np.ndarray:
    """Each sample's depth: the median of its ratios to the genes' geometric means, as in DESeq2."""
    everywhere = counts[~(counts <= 0).any(axis=1)]
    if np.isfinite(everywhere).sum(axis=0).min() < FEWEST_GENES_TO_NORMALISE // 2:
        totals = np.maximum(np.nansum(counts, axis=0), 1)
        return totals / np.exp(np.log(totals).mean())
    logs = np.log(everywhere)
    return np.exp(row_medians((logs - np.nanmean(logs, axis=1, keepdims=True)).T))


def _are_counts(positive: np.ndarray) -> bool:
    """Salmon and RSEM share out reads between genes, so not every count is whole."""
    return bool(np.mean(positive % 1 == 0) > 0.25 and positive.min() < 1000)


def _abundance(
    matrix: pd.DataFrame, values: np.ndarray, role: str, reading: Reading
) -> pd.DataFrame:
    can_normalise = len(matrix) >= FEWEST_GENES_TO_NORMALISE
    if not is_linear(values):
        inferred = "log counts" if _are_logged_counts(values) else "log"
    elif _are_counts(values[values > 0]):
        inferred = "counts"
    else:
        levels, _, are_offsets = _sample_levels(np.log2(spaced_genes(matrix).clip(0) + 1))
        is_uneven = can_normalise and are_offsets and np.ptp(levels) > np.log2(MAX_DEPTH_RATIO)
        inferred = "unnormalised" if is_uneven else "linear"
    options = ("log", "linear", "counts", "log counts", "unnormalised")
    units = reading.choose("units", options, inferred)
    if units == "log":
        scale = "are taken as logs" if is_linear(values) else "look like logs"
        reading.note(f"Values from {values.min():.3g} to {values.max():.3g} {scale}.")
        # A time series often has only the genes that respond, which may well move together.
        return _levelled(matrix, reading) if can_normalise and role != "series" else matrix
    if is_centred(values):
        raise InputError(f"The values cannot be {units}, because many are negative.")
    if negative := int((matrix.to_numpy() < 0).sum()):
        reading.note(f"Values below zero were taken as zero: {negative:,}.")
        matrix = matrix.clip(lower=0)
    if units == "log counts":
        if values.max() > LARGEST_LOG:
            raise InputError(f"The values cannot be logs, because they reach {values.max():,.0f}.")
        reading.note("Values are log2(count + 1) of raw counts, and were turned back into counts.")
        matrix, values, units = 2**matrix - 1, 2**values - 1, "counts"
    what = "Raw counts" if units == "counts" else "Linear values"
    if units != "linear" and can_normalise:
        factors = size_factors(matrix.to_numpy())
        reading.note(
            f"{what} were divided by each sample's size factor (from {factors.min():.2f} to "
            f"{factors.max():.2f}) and turned into log2(value + 1)."
        )
        logs = np.log2(matrix / factors + 1)
        return with_reads(logs, matrix) if (units, role) == ("counts", "expression") else logs
    what += "" if units == "linear" else " of too few genes to normalise"
    reading.note(f"{what}, up to {values.max():,.0f}, were turned into log2(value + 1).")
    return np.log2(matrix + 1)


def _sample_levels(logs: np.ndarray) -> tuple[np.ndarray, float, bool]:
    """Each sample's level, the usual gene's SD about it, and whether it moves all genes alike.

    Depth does that, whereas a panel of genes that respond to a treatment do so each by its own
    amount.
    """
    means = pd.DataFrame(logs).mean(axis=1).to_numpy()
    # Genes near the floor of detection do not follow a sample's level.
    deviations = pd.DataFrame((logs - means[:, None])[means >= np.nanmedian(means)])
    levels = np.nan_to_num(row_medians(deviations.to_numpy().T))
    levels = levels - levels.mean()
    if not levels.any():
        return levels, 0.0, False
    slopes = (deviations * levels).mean(axis=1) / levels.var()
    rest = (deviations - np.outer(slopes, levels)).std(axis=1, ddof=0).median()
    error = rest / np.linalg.norm(levels)
    return levels, rest, slopes.quantile(0.75) - slopes.quantile(0.25) < 0.3 + 2 * error


def _levelled(matrix: pd.DataFrame, reading: Reading) -> pd.DataFrame:
    """Subtract each sample's overall level, if that varies more than a gene otherwise does."""
    levels, rest, are_offsets = _sample_levels(spaced_genes(matrix))
    is_large = levels.std() > max(rest, 0.1) or np.abs(levels).max() > max(2, 3 * rest)
    is_offset = are_offsets and is_large
    if reading.choose("levels", ("keep", "align"), "align" if is_offset else "keep") == "keep":
        return matrix
    reading.note(
        f"Each sample's overall level, from {levels.min():+.2f} to {levels.max():+.2f}, was "
        "subtracted."
    )
    return matrix - levels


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
