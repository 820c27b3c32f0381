"""The "cluster" analysis. Survival is read only after the clusters are fixed."""

from dataclasses import replace

import numpy as np
import pandas as pd

from grn_dash.core.context import Context
from grn_dash.core.errors import InputError
from grn_dash.core.memory import require_memory
from grn_dash.core.result import Result, Run, merged
from grn_dash.core.text import counted, examples
from grn_dash.data.correlation import unit_rows
from grn_dash.data.doubts import checks_of
from grn_dash.data.model import Clinical
from grn_dash.data.traits import with_traits
from grn_dash.outcomes import parent
from grn_dash.outcomes.cluster import description, stability
from grn_dash.outcomes.cluster.algorithms import clusterer
from grn_dash.outcomes.declarations import CLUSTER, SAMPLES_PER_CLUSTER, ClusterOptions
from grn_dash.outcomes.survival.analysis import cluster_labels, grouping_name
from grn_dash.outcomes.survival.comparison import compare_survival
from grn_dash.outcomes.survival.patients import (
    chosen_endpoint,
    levels_of,
    require_shared_samples,
)

FEWEST_ENTITIES = 3
BYTES_PER_VALUE = 64
ALTERNATIVE_COUNTS = range(2, 9)
# Hennig's guide: below this mean Jaccard index a cluster should not be trusted.
STABLE = 0.6

# With fewer samples the work is mostly Python's, and threads only queue for the interpreter.
_FEWEST_FOR_THREADS = 400


def compute(
    options: ClusterOptions, context: Context, *, run: Run, clinical: Clinical | None = None
) -> Result:
    """Cluster samples by their activities, with silhouettes, stability, markers and survival."""
    if clinical is not None:
        require_shared_samples(clinical, list(parent.samples(run)))
        if options.endpoint is not None:
            chosen_endpoint(clinical, options.endpoint)
    context.part(0, 0.1, "Clustering")
    features = chosen_features(run, options)
    points = unit_rows((features.T - features.T.mean()).to_numpy())
    method = clusterer(options.method, options.components)

    def clustered(count: int) -> tuple[np.ndarray, np.ndarray]:
        labels = stability.cluster_points(points, method, count, options.seed)
        return labels, stability.silhouette_widths(points, labels, options.seed)

    possible = [k for k in ALTERNATIVE_COUNTS if k * SAMPLES_PER_CLUSTER <= len(points)]
    counts = sorted({*possible, options.clusters})
    if len(points) < _FEWEST_FOR_THREADS:
        context = replace(context, threads=1)
    solutions = dict(zip(counts, context.part(0.1, 0.3).map(clustered, counts), strict=True))
    labels, widths = solutions[options.clusters]
    if labels.max() + 1 < options.clusters:
        raise InputError(f"These samples are too alike to form {options.clusters} clusters.")
    resampling = context.part(0.3, 0.9, "Measuring stability")
    jaccard, stayed = stability.bootstrap_stability(
        points, labels, method, options.bootstraps, options.seed, resampling
    )
    context.part(0.9, 1, "Describing the clusters")
    samples = pd.DataFrame(
        {
            "sample": features.columns,
            "cluster": labels + 1,
            "silhouette": widths,
            "stability": stayed,
        }
    )
    clusters = samples.groupby("cluster", as_index=False).agg(
        samples=("sample", "size"), silhouette=("silhouette", "mean")
    )
    markers = description.markers(features, labels)
    tables = {
        "samples": samples,
        "clusters": clusters.assign(stability=jaccard),
        "cluster_counts": pd.DataFrame(
            {"clusters": counts, "silhouette": [solutions[k][1].mean() for k in counts]}
        ),
        "markers": markers,
        "heat_map": description.heat_map_rows(features, markers),
        **checks_of(run),
    }
    summary = {
        "samples": len(samples),
        "entities": len(features),
        "clusters": options.clusters,
        "silhouette": float(widths.mean()),
        "stability": float(jaccard.mean()),
        "scores": parent.has_scores(run),
        "regulation_model": run.summary.get("model"),
        "start": run.summary.get("start"),
        "logrank_p": None,
    }
    parts = [Result(tables=tables, summary=summary, warnings=_unstable(jaccard))]
    if described := with_traits(clinical, run):
        parts.append(_tracks(samples, described, options.seed))
    if clinical is not None:
        parts.append(_survival(samples, grouping_name(parts[0]), clinical, options))
    return merged(parts)


def chosen_features(run: Run, options: ClusterOptions) -> pd.DataFrame:
    """Entities × samples to cluster on: the most variable IPLs, or all scores."""
    activities = parent.activities(run)
    size, needed = activities.shape[1], options.clusters * SAMPLES_PER_CLUSTER
    if size < needed:
        raise InputError(
            f"{options.clusters} clusters need at least {needed} samples, and this run has {size}."
        )
    count = len(activities) if parent.has_scores(run) else min(options.features, len(activities))
    what = f"{count:,} entities of {size:,} samples"
    require_memory(BYTES_PER_VALUE * count * size, what, "Cluster on fewer entities.")
    features = parent.most_variable(activities, count, activities.columns)
    if len(features) < FEWEST_ENTITIES:
        raise InputError(
            f"Clustering needs {FEWEST_ENTITIES} entities whose activity varies between samples, "
            f"and this run has {len(features)}."
        )
    return features


def _unstable(jaccard: np.ndarray) -> list[str]:
    unstable = np.flatnonzero(jaccard < STABLE) + 1
    if not len(unstable):
        return []
    return [
        f"{counted(len(unstable), 'cluster')} ({examples(unstable, 20)}) did not hold together "
        f"under resampling (stability below {STABLE}). Do not present such a cluster as a subtype."
    ]


def _tracks(samples: pd.DataFrame, clinical: Clinical, seed: int) -> Result:
    names = list(samples["sample"])
    columns = [c for c in clinical.groupings if c != CLUSTER and not clinical.is_measurement(c)]
    own = Clinical(clinical.for_samples(names))
    tracks = pd.DataFrame({c: own.labels(c) for c in columns}, index=names)
    found = description.associations(tracks, samples["cluster"].to_numpy(), seed)
    long = [
        (sample, column, level)
        for column in found["column"]
        for sample, level in tracks[column].dropna().items()
    ]
    return Result(
        tables={
            "tracks": pd.DataFrame(long, columns=["sample", "column", "level"]),
            "associations": found,
        },
        summary={"track_levels": {c: levels_of(clinical.labels(c)) for c in found["column"]}},
    )


def _survival(
    samples: pd.DataFrame, name: str, clinical: Clinical, options: ClusterOptions
) -> Result:
    """The clusters are worth having even where their survival cannot be compared."""
    try:
        return compare_survival(
            cluster_labels(samples),
            clinical,
            name,
            endpoint=options.endpoint,
            time_unit=options.time_unit,
        )
    except InputError as error:
        return Result(tables={}, warnings=[f"Survival was not compared. {error}"])
