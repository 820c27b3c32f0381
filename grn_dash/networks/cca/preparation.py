"""From omics layers to the variables that CCA reads."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from grn_dash.core.errors import InputError
from grn_dash.core.text import counted, examples
from grn_dash.data.correlation import unit_rows
from grn_dash.data.model import Clinical
from grn_dash.data.roles import ROLES
from grn_dash.networks.pairs import usable_rows
from grn_dash.networks.selection import Choice, lacking

FEWEST_SAMPLES = 12
SMALL_COHORT = 50
COLLINEAR = 0.99
# Only pairs that correlate at all are worth comparing sample by sample.
_LEAST_SEGMENT_CORRELATION = 0.2


@dataclass(frozen=True)
class Prepared:
    """One layer's usable regulators and the usable targets, over the samples that they share.

    `own_expression` is that of the regulators, NaN where it is not measured.
    """

    regulators: pd.DataFrame
    targets: pd.DataFrame
    own_expression: pd.DataFrame
    counts: dict[str, int]
    warnings: list[str]


def layer_label(layer: str) -> str:
    """A layer's name for the middle of a sentence: "copy number"."""
    return ROLES[layer].label.lower()


def remove_batch_effects(values: pd.DataFrame, batches: pd.Series) -> pd.DataFrame:
    """Move every batch's mean to the mean of those means, as limma's `removeBatchEffect` does."""
    by_batch = values.T.groupby(batches)
    return values - by_batch.transform("mean").T.sub(by_batch.mean().mean(), axis=0)


def batch_labels(clinical: Clinical | None, column: str, samples: pd.Index) -> pd.Series:
    """The batch of each sample that has one, from a clinical column."""
    if clinical is None:
        raise InputError(f"The batch column {column!r} needs a clinical table; none was given.")
    labels = clinical.labels(column, samples).dropna()
    if labels.nunique() > len(labels) / 2:
        raise InputError(
            f"{column!r} has {labels.nunique():,} values in {counted(len(labels), 'sample')}, "
            "so it does not hold batches."
        )
    return labels


def prepare(
    layer: str, cohort: Mapping[str, pd.DataFrame], choice: Choice, batches: pd.Series | None
) -> Prepared:
    """A layer's regulators and the targets' expression on shared samples, less batch effects.

    Genes that are constant or mostly missing are left out, with a warning.
    """
    name = layer_label(layer)
    measured = _rows(cohort[layer], choice.regulators, name)
    expression = _rows(cohort["expression"], choice.targets, "expression")
    samples = _shared_samples(measured, expression, name)
    warnings = []
    if batches is not None:
        unlabelled = samples.difference(batches.index)
        samples = samples.difference(unlabelled)
        if len(unlabelled):
            warnings.append(f"Left out for having no batch: {counted(len(unlabelled), 'sample')}.")
    if len(samples) < FEWEST_SAMPLES:
        raise InputError(
            f"CCA needs {FEWEST_SAMPLES} samples, but {name} has {len(samples)} that it can use."
        )
    if len(samples) < SMALL_COHORT:
        warnings.append(f"With {len(samples)} samples, {name} scores are high by chance alone.")

    def corrected(values: pd.DataFrame) -> pd.DataFrame:
        values = values[samples]
        return values if batches is None else remove_batch_effects(values, batches[samples])

    regulators, targets = corrected(measured), corrected(expression)
    regulators, targets = regulators[usable_rows(regulators)], targets[usable_rows(targets)]
    collinear: set[str] = set()
    for label, wanted, found, kept in (
        (name, choice.regulators, measured, regulators),
        ("expression", choice.targets, expression, targets),
    ):
        if kept.empty:
            raise InputError(f"No chosen gene has {label} that varies and is mostly present.")
        warnings += lacking(wanted, found.index, f"There is no {label}")
        warnings += lacking(
            found.index, kept.index, f"Constant or mostly missing {label} was left out"
        )
        twins = _collinear(kept)
        collinear.update(twins)
        warnings += lacking(twins, (), f"Near-identical {label} makes scores unstable")
    counts = {
        "samples": len(samples),
        "regulators": len(regulators),
        "targets": len(targets),
        "unusable_genes": len(measured) - len(regulators) + len(expression) - len(targets),
        "collinear_genes": len(collinear),
        "missing_values": int(regulators.isna().sum().sum() + targets.isna().sum().sum()),
    }
    if counts["missing_values"]:
        warnings.append(
            f"For the {name} scores, {counted(counts['missing_values'], 'missing value')} took "
            "the gene's mean."
        )
    own = corrected(cohort["expression"].reindex(regulators.index))
    return Prepared(regulators, targets, own, counts, warnings)


def same_segment(regulators: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Pairs of copy-number rows that mostly lie in one segment.

    Their values are identical in half of the samples beyond chance (Cohen's κ ≥ 0.5), or, as
    unsegmented values never are, correlate at 0.9.
    """
    correlation = unit_rows(regulators) @ unit_rows(targets).T
    shared = correlation >= 0.9
    for row, values in enumerate(regulators):
        near = np.flatnonzero(correlation[row] > _LEAST_SEGMENT_CORRELATION)
        others = targets[near]
        agree = np.count_nonzero(values == others, axis=1)
        by_chance = np.count_nonzero(values == np.roll(others, 1, axis=1), axis=1)
        both_seen = np.count_nonzero(~np.isnan(values + others), axis=1)
        shared[row, near] |= (2 * agree >= both_seen + by_chance) & (agree > by_chance)
    return shared


def _rows(layer: pd.DataFrame, genes: list[str], name: str) -> pd.DataFrame:
    rows = layer.loc[[gene for gene in genes if gene in layer.index]]
    if rows.empty:
        raise InputError(
            f"There is no {name} for any chosen gene ({examples(genes)}); its genes are "
            f"{examples(layer.index)}."
        )
    return rows.dropna(axis=1, how="all")


def _shared_samples(measured: pd.DataFrame, expression: pd.DataFrame, name: str) -> pd.Index:
    samples = measured.columns.intersection(expression.columns).sort_values()
    if samples.empty:
        raise InputError(
            f"No sample has both {name} ({examples(measured, 3)}) and expression "
            f"({examples(expression, 3)})."
        )
    return samples


def _collinear(values: pd.DataFrame) -> pd.Index:
    rows = unit_rows(values.to_numpy())
    return values.index[(np.abs(rows @ rows.T) > COLLINEAR).sum(axis=1) > 1]
