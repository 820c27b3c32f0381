"""From expression and a clinical table to the tables of a quality run."""

import numpy as np
import pandas as pd
import scipy

from grn_dash.core.context import Context
from grn_dash.core.errors import InputError
from grn_dash.core.result import Result
from grn_dash.core.statistics import benjamini_hochberg
from grn_dash.core.text import counted
from grn_dash.data.correlation import centred
from grn_dash.data.depth import READS, reads_of
from grn_dash.data.mixture import mixture_of
from grn_dash.data.model import Clinical
from grn_dash.data.mutations import other_groupings
from grn_dash.data.programmes import z_scores
from grn_dash.data.readers.units import is_centred
from grn_dash.data.traits import patients_of
from grn_dash.quality import batches, findings
from grn_dash.quality.declarations import QualityOptions
from grn_dash.quality.neighbours import FEWEST_IN_COHORT, duplicate_sets, neighbours_of, quantiles
from grn_dash.quality.traits import LEVEL_TRAIT, is_grouping, likely_batches, traits_of
from grn_dash.quality.variation import explained_each, principal_components, terms_of

FEWEST_SAMPLES, FEWEST_GENES = 4, 10
# Distances over fewer genes vary too much to name anything but a copy.
FEWEST_GENES_TO_NAME = 50
MOST_GENES = 2000
MOST_MAPPED = 300
_LABELS = {READS: "Reads", "genes_detected": "Genes detected"}


def compute(
    options: QualityOptions,
    context: Context,
    *,
    expression: pd.DataFrame,
    clinical: Clinical | None = None,
) -> Result:
    """Principal components, their relation to traits, outliers, duplicates and batch effects."""
    context.part(0, 0.2, "Choosing genes")
    samples, values = expression.columns, expression.to_numpy()
    variable, spaced = _chosen_genes(values)
    traits = traits_of(clinical, samples, options.batches)
    technical = _batch_columns(options, traits)
    groups = _group_columns(traits, technical, clinical)

    table = pd.DataFrame(_depths(expression), samples)
    near = neighbours_of(spaced, context.part(0.2, 0.6, "Comparing samples"))
    can_name = len(spaced) >= FEWEST_GENES_TO_NAME
    patients = patients_of(samples, clinical).to_numpy()
    is_stranger = patients != patients[near.nearest]
    is_close = can_name & is_stranger & (near.separation < near.duplicate_below)
    copies = duplicate_sets(near.nearest, is_close | near.is_identical)
    table = table.assign(
        isolation=near.isolation,
        nearest=samples[near.nearest],
        separation=near.separation,
        outlier=can_name & (near.isolation >= near.outlier_from),
        duplicate=np.isin(np.arange(len(samples)), [row for rows in copies for row in rows]),
    )

    context.part(0.6, 0.8, "Finding principal components")
    scores, shares = principal_components(centred(variable, ~np.isnan(variable)))
    names = [f"PC{number + 1}" for number in range(len(shares))]
    components = pd.DataFrame(scores, samples, names)
    share_of = dict(zip(names, shares, strict=True))
    mixture = mixture_of(expression).scores.add_suffix(" score")
    measured = table.filter(list(_LABELS)).rename(columns=_LABELS)
    measured = measured.join(mixture).loc[:, lambda found: found.nunique() > 1]
    traits = traits.join(measured.drop(columns=traits.columns, errors="ignore"))

    context.part(0.8, 1, "Testing traits")
    associations = _associations(components, traits)
    splits, by_level = {}, associations[:0]
    if can_name and len(samples) >= FEWEST_IN_COHORT:
        splits = batches.unexplained_splits(components, shares, associations, traits)
        by_level = batches.led_by_level(associations, share_of)
    confounding = batches.confounding(traits, technical, groups)
    effects = batches.effects(z_scores(spaced).T, traits, technical, groups)
    for name, is_inside in splits.items():
        traits[findings.split_column(name)] = np.where(is_inside, "smaller set", "larger set")
    found = [
        *findings.of_outliers(table),
        *findings.of_duplicates(table, copies),
        *findings.of_batches(effects, confounding),
        *findings.of_splits(splits, share_of),
        *findings.of_level(by_level, share_of),
    ]
    mapped = _correlation_map(spaced, components, table)
    tables = {
        "findings": pd.DataFrame(found, columns=findings.Finding._fields),
        "samples": components.join(table).reset_index(names="sample"),
        "components": pd.DataFrame({"component": names, "share": shares}),
        "associations": associations,
        "batches": effects,
        "confounding": confounding,
        "traits": traits.reset_index(names="sample"),
    }
    summary = {
        "samples": len(samples),
        "genes": len(spaced),
        "variable_genes": len(variable),
        "findings": len(found),
        "batches": technical,
        "cell_types": [name for name in mixture if name != LEVEL_TRAIT and name in traits],
        "outlier_from": near.outlier_from,
        "duplicate_below": near.duplicate_below,
        "duplicates": [list(samples[rows]) for rows in copies],
        "mapped": list(mapped.index),
    }
    too_few = f"{len(spaced)} genes are too few to find outliers, or any duplicate but a copy."
    return Result(
        tables=tables,
        arrays={"correlations": mapped.to_numpy(np.float32)},
        summary=summary,
        warnings=[] if can_name else [too_few],
    )


def _chosen_genes(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The most variable genes, and evenly spaced ones. Of many genes, the lower half is noise."""
    genes, samples = values.shape
    if samples < FEWEST_SAMPLES or genes < FEWEST_GENES:
        raise InputError(
            f"A quality check needs {FEWEST_SAMPLES} samples and {FEWEST_GENES} genes; there are "
            f"{counted(samples, 'sample')} and {counted(genes, 'gene')}."
        )
    chunks = np.array_split(values, values.size // 5_000_000 + 1)
    means, variances = np.hstack([[np.nanmean(c, axis=1), np.nanvar(c, axis=1)] for c in chunks])
    kept = np.sort(np.argsort(-means, stable=True)[: max(genes // 2, 2 * MOST_GENES)])
    variable = kept[np.argsort(-variances[kept], stable=True)[:MOST_GENES]]
    spaced = kept[np.linspace(0, len(kept) - 1, len(variable)).round().astype(int)]
    return values[variable].astype(np.float32), values[spaced].astype(np.float32)


def _batch_columns(options: QualityOptions, traits: pd.DataFrame) -> list[str]:
    for name in options.batches:
        if name not in traits:
            raise InputError(
                f"{name!r} cannot be a batch: it has the same value in all samples, or too many."
            )
    return list(dict.fromkeys(options.batches)) or likely_batches(traits)


def _group_columns(
    traits: pd.DataFrame, technical: list[str], clinical: Clinical | None
) -> list[str]:
    """The clinical groups that someone may compare."""
    names = [name for name in (other_groupings(clinical) if clinical else ()) if name in traits]
    return [name for name in names if name not in technical and is_grouping(traits[name])]


def _depths(expression: pd.DataFrame) -> dict[str, np.ndarray]:
    """Reads if the file held counts, genes detected if it has zeros or gaps, and quartiles."""
    values = expression.to_numpy()
    some = values[:: len(values) // (2 * MOST_GENES) + 1]
    low, median, high = quantiles(some.T, [0.25, 0.5, 0.75])
    columns = {"median": median, "interquartile_range": high - low}
    is_detected = ~np.isnan(values) & ((values != 0) | is_centred(some))
    if not is_detected.all():
        columns["genes_detected"] = is_detected.sum(axis=0)
    reads = reads_of(expression)
    return columns if reads is None else {READS: reads.to_numpy(), **columns}


def _associations(components: pd.DataFrame, traits: pd.DataFrame) -> pd.DataFrame:
    """The `share` of each `component` that each `trait` explains, where it is known."""
    rows = []
    for name, trait in traits.items():
        known = trait.dropna()
        tests = explained_each(components.loc[known.index].to_numpy(), terms_of(known))
        rows += [(name, *row, len(known)) for row in zip(components, *tests, strict=True)]
    table = pd.DataFrame(rows, columns=["trait", "component", "share", "p", "samples"])
    table = table.astype({"share": float, "p": float}).dropna().reset_index(drop=True)
    return table.assign(q=benjamini_hochberg(table["p"]))


def _correlation_map(
    values: np.ndarray, components: pd.DataFrame, table: pd.DataFrame
) -> pd.DataFrame:
    """Pearson's r between samples, in the order of their clustering.

    A large cohort is stood for by its named samples and by others, evenly spaced along PC1.
    """
    named = np.flatnonzero(table["outlier"] | table["duplicate"])[: MOST_MAPPED // 3]
    order = np.argsort(components.iloc[:, 0].to_numpy(), stable=True)
    others = order[~np.isin(order, named)]
    places = np.linspace(0, len(others) - 1, min(MOST_MAPPED - len(named), len(others)))
    shown = np.union1d(named, others[places.round().astype(int)])
    r = pd.DataFrame(values[:, shown], columns=table.index[shown]).corr()
    distances = scipy.spatial.distance.squareform(
        (1 - r.fillna(0).to_numpy()).clip(0), checks=False
    )
    tree = scipy.cluster.hierarchy.linkage(distances, "average", optimal_ordering=True)
    leaves = scipy.cluster.hierarchy.leaves_list(tree)
    return r.iloc[leaves, leaves]
