"""The small tables that describe a study, and show whether its layers fit together."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from grn_dash.data.cohorts import layers_of
from grn_dash.data.correlation import correlations, unit_rows
from grn_dash.data.matching import genes_of
from grn_dash.data.model import Clinical, Mutations, Study, TimeSeries

QUANTILES = {"p05": 0.05, "p25": 0.25, "median": 0.5, "p75": 0.75, "p95": 0.95}
GENES_FOR_QUANTILES = 2000
GENES_FOR_IDENTITY = 500
SHARED_PATTERNS = 5
NO_GROUP = "Not given"
# With fewer informative genes or samples, a wrong partner would often fit best by chance.
FEWEST_GENES_FOR_IDENTITY = 100
FEWEST_SAMPLES = 10


@dataclass(frozen=True, eq=False)
class Overview:
    """Each table is empty where the study lacks what it needs.

    `samples` and `genes` have a yes/no column per role, and the `count` of each combination; with
    a pathway, the genes are the pathway's. `values` has quantiles and the `missing` share, by
    `role` and `sample`. `dosage` has each gene's `r` between copy number and expression, and its
    `shuffled_r`. `identity` has how well each sample's expression fits its `own` copy number, and
    the `best_other` sample's, which is its `partner`; `mutual` if its best fit is returned.
    """

    samples: pd.DataFrame
    genes: pd.DataFrame
    values: pd.DataFrame
    dosage: pd.DataFrame
    identity: pd.DataFrame

    @property
    def expression_samples(self) -> int:
        return int((self.values["role"] == "expression").sum()) if len(self.values) else 0


def overview_of(study: Study) -> Overview:
    layers = layers_of(study)
    samples: dict[str, Collection[str]] = {role: layer.columns for role, layer in layers.items()}
    if isinstance(clinical := study.parts.get("clinical"), Clinical):
        samples["clinical"] = clinical.table.index
    if isinstance(mutations := study.parts.get("mutations"), Mutations):
        samples["mutations"] = mutations.sequenced["sample"]
    measured = dict(layers)
    if isinstance(series := study.parts.get("series"), TimeSeries):
        points = [f"{name} at {time:g}" for name, time in series.values.index]
        measured["series"] = series.values.T.set_axis(points, axis=1)
    genes = {role: layer.index for role, layer in (layers or measured).items()}
    in_pathway = genes_of(study.parts["pathway"]) if "pathway" in study.parts else None
    values = [_values(role, layer) for role, layer in measured.items()]
    return Overview(
        _combinations(samples),
        _combinations(genes, in_pathway),
        pd.concat(values, ignore_index=True) if values else pd.DataFrame(),
        *_dosage(layers.get("expression"), layers.get("copy_number")),
    )


def suspects(identity: pd.DataFrame) -> pd.DataFrame:
    """Samples whose expression and another's copy number pick each other, as true pairs do.

    Nobody is suspected where even most true pairs do not fit best.
    """
    if identity.empty or (identity["own"] > identity["best_other"]).mean() < 0.5:
        return identity[:0]
    typical = identity["own"].median()
    own, other = identity["own"], identity["best_other"]
    return identity[identity["mutual"] & (other > 0.8 * typical) & (own < 0.5 * other)]


def unshared_layers(genes: pd.DataFrame) -> list[str]:
    """The roles of an overview's `genes` that have none in common with expression."""
    if "expression" not in genes:
        return []
    measured = genes[genes["expression"]].drop(columns="count")
    return [role for role in measured if len(measured) and not measured[role].any()]


def events_by_group(clinical: Clinical, endpoint: str, column: str | None) -> pd.DataFrame:
    """`events`, `censored` and `unknown` samples in each `group`."""
    events = clinical.table[f"{endpoint}_event"]
    groups = clinical.labels(column).fillna(NO_GROUP) if column else "All samples"
    counts = {"events": events == 1, "censored": events == 0, "unknown": events.isna()}
    return pd.DataFrame(counts).assign(group=groups).groupby("group", as_index=False).sum()


def _combinations(
    names: Mapping[str, Collection[str]], among: Collection[str] | None = None
) -> pd.DataFrame:
    sets = [set(members) for members in names.values()]
    everything = set().union(*sets) if among is None else among
    counts = Counter(tuple(name in members for members in sets) for name in everything if sets)
    rows = [(*combination, count) for combination, count in sorted(counts.items(), reverse=True)]
    return pd.DataFrame(rows, columns=[*names, "count"])


def _values(role: str, layer: pd.DataFrame) -> pd.DataFrame:
    some = layer.iloc[:: len(layer) // GENES_FOR_QUANTILES + 1]
    quantiles = some.quantile(list(QUANTILES.values())).T.set_axis(list(QUANTILES), axis=1)
    missing = np.isnan(layer.to_numpy()).mean(axis=0)
    return quantiles.assign(missing=missing, role=role).reset_index(names="sample")


def _dosage(
    expression: pd.DataFrame | None, copy_number: pd.DataFrame | None
) -> tuple[pd.DataFrame, pd.DataFrame]:
    if expression is None or copy_number is None:
        return pd.DataFrame(), pd.DataFrame()
    genes = expression.index.intersection(copy_number.index)
    samples = expression.columns.intersection(copy_number.columns)
    if genes.empty or len(samples) < FEWEST_SAMPLES:
        return pd.DataFrame(), pd.DataFrame()
    shuffled = np.random.default_rng(0).permutation(len(samples))
    pieces = []
    for start in range(0, len(genes), 1000):
        some = genes[start : start + 1000]
        levels, copies = (x.loc[some, samples].to_numpy() for x in (expression, copy_number))
        r = {
            "r": correlations(levels, copies),
            "shuffled_r": correlations(levels, copies[:, shuffled]),
        }
        pieces.append(pd.DataFrame({"gene": some, **r}))
    dosage = pd.concat(pieces).dropna().sort_values("r", ascending=False, ignore_index=True)
    telling = dosage["gene"][dosage["r"] > dosage["shuffled_r"].quantile(0.99)][:GENES_FOR_IDENTITY]
    if len(telling) < FEWEST_GENES_FOR_IDENTITY:
        return dosage, pd.DataFrame()
    return dosage, _identity(expression.loc[telling, samples], copy_number.loc[telling, samples])


def _identity(expression: pd.DataFrame, copy_number: pd.DataFrame) -> pd.DataFrame:
    """Correlate every sample's expression with every sample's copy number, across genes."""

    def scores(layer: pd.DataFrame) -> np.ndarray:
        standard = layer.sub(layer.mean(axis=1), axis=0).div(layer.std(axis=1), axis=0)
        return standard.fillna(0).to_numpy(np.float32)

    levels, copies = scores(expression), scores(copy_number)
    # Tumours of one subtype resemble each other; only what is left identifies a sample.
    shared = np.linalg.eigh(levels @ levels.T)[1][:, -SHARED_PATTERNS:]

    def profiles(values: np.ndarray) -> np.ndarray:
        return unit_rows((values - shared @ (shared.T @ values)).T).astype(np.float32)

    fits = profiles(levels) @ profiles(copies).T
    is_mutual = fits.argmax(axis=0)[fits.argmax(axis=1)] == np.arange(len(fits))
    own = fits.diagonal().astype(float)
    np.fill_diagonal(fits, -1)
    samples = expression.columns
    return pd.DataFrame(
        {
            "sample": samples,
            "own": own,
            "best_other": fits.max(axis=1).astype(float),
            "partner": samples[fits.argmax(axis=1)],
            "mutual": is_mutual,
        }
    )
