"""Placing new samples in a run's frozen clusters."""

import numpy as np
import pandas as pd
from scipy.sparse.linalg import svds
from sklearn.preprocessing import normalize

from grn_dash.core.result import Result, Run
from grn_dash.data.correlation import unit_rows
from grn_dash.outcomes.cluster.analysis import chosen_features
from grn_dash.outcomes.cluster.stability import silhouette_widths
from grn_dash.outcomes.declarations import ClusterOptions
from grn_dash.validation.declarations import NEIGHBOURS
from grn_dash.validation.features import Features, require_measured

_SAMPLES_AT_ONCE = 512


def assigned_clusters(run: Run, options: ClusterOptions, features: Features) -> Result:
    """The tables `samples`, `clusters` and `features`, and the share `measured` of the model.

    Each cohort is centred on its own means, which is all that is taken from the second.
    """
    first = chosen_features(features.source, options)
    shares, weights = features.shares[first.index], first.var(axis=1)
    share = require_measured(shares, weights)
    second = features.values.loc[first.index].astype(float)
    known, new = (unit_rows((x.T - x.T.mean()).to_numpy()) for x in (first, second))
    labels = run.tables["samples"].set_index("sample")["cluster"][first.columns].to_numpy() - 1
    kept = max(options.components, options.clusters) if options.components else 0
    reference, placed = _on_leading_axes(known, new, kept)
    votes = neighbour_votes(reference, placed, labels)
    assigned = votes.argmax(axis=1)
    present = np.unique(assigned, return_inverse=True)[1]
    samples = pd.DataFrame(
        {
            "sample": second.columns,
            "cluster": assigned + 1,
            "confidence": votes.max(axis=1),
            "silhouette": silhouette_widths(new, present, 0) if present.any() else np.nan,
        }
    )
    there = samples.groupby("cluster").agg(
        samples=("sample", "size"),
        confidence=("confidence", "mean"),
        silhouette=("silhouette", "mean"),
    )
    before = run.tables["clusters"].set_index("cluster")[["samples", "silhouette"]]
    clusters = before.add_suffix("_first").join(there).fillna({"samples": 0})
    tables = {
        "samples": samples,
        "clusters": clusters.astype({"samples": int}).reset_index(),
        "features": pd.DataFrame({"feature": first.index, "weight": weights, "measured": shares}),
    }
    return Result(tables=tables, summary={"measured": share})


def neighbour_votes(known: np.ndarray, new: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """New samples × clusters: the votes of the nearest known samples, weighted by 1 / (1 − r)².

    Unlike the nearest centroid, this gives a known sample its own cluster, whatever the method.
    """
    count = min(NEIGHBOURS, len(known))
    members, votes = np.eye(labels.max() + 1)[labels], []
    for start in range(0, len(new), _SAMPLES_AT_ONCE):
        distances = 1 - new[start : start + _SAMPLES_AT_ONCE] @ known.T
        nearest = distances.argpartition(count - 1, axis=1)[:, :count]
        weights = np.take_along_axis(distances, nearest, axis=1).clip(1e-12) ** -2
        votes.append(np.einsum("sn,snc->sc", weights, members[nearest]))
    summed = np.vstack(votes)
    return summed / summed.sum(axis=1, keepdims=True)


def cluster_risks(run: Run) -> pd.Series | None:
    """By cluster, the log of its observed over its expected events in the first cohort."""
    if "groups" not in run.tables:
        return None
    groups = run.tables["groups"].set_index("group")
    # Half an event on each side keeps a cluster without any finite.
    return np.log((groups["events"] + 0.5) / (groups["expected"] + 0.5)).rename(index=int)


def _on_leading_axes(known: np.ndarray, new: np.ndarray, count: int) -> list[np.ndarray]:
    if not 0 < count < min(known.shape):
        return [known, new]
    axes = svds(known, count, v0=np.random.default_rng(0).normal(size=min(known.shape)))[2]
    return [normalize(points @ axes.T) for points in (known, new)]
