from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats.contingency import association, crosstab
from sklearn.metrics import adjusted_rand_score, roc_auc_score

from grn_dash.core.context import Context
from grn_dash.core.errors import InputError
from grn_dash.data.model import Clinical
from grn_dash.outcomes import parent
from grn_dash.outcomes.cluster import stability
from grn_dash.outcomes.cluster.analysis import compute
from grn_dash.outcomes.declarations import ClusterOptions


def cluster(run, clinical=None, threads=1, **options):
    options = ClusterOptions(**{"clusters": 3, "bootstraps": 10} | options)
    return compute(options, Context(threads=threads), run=run, clinical=clinical)


def with_activities(run, ipl):
    tables = {**run.tables, "samples": run.tables["samples"][: ipl.shape[1]]}
    return replace(run, id=str(ipl.sum()), tables=tables, arrays={"ipl": ipl})


@pytest.mark.parametrize("method", ["hopach", "consensus", "hierarchical"])
def test_every_method_finds_planted_clusters_and_calls_them_stable(planted, method):
    run, clinical = planted
    result = cluster(run, method=method)
    assert (
        adjusted_rand_score(clinical.table["subtype"], result.tables["samples"]["cluster"]) > 0.95
    )
    assert result.tables["clusters"]["samples"].is_monotonic_decreasing
    assert result.tables["clusters"]["stability"].min() > 0.9
    assert result.tables["cluster_counts"].set_index("clusters")["silhouette"].idxmax() == 3
    assert not result.warnings


def test_clusters_of_noise_are_called_unstable(planted):
    noise = np.random.default_rng(0).normal(size=(62, 120))
    result = cluster(with_activities(planted[0], noise))
    assert result.tables["clusters"]["stability"].max() < 0.6
    assert "did not hold together" in result.warnings[0]


def test_neither_threads_nor_survival_change_the_clusters(planted):
    run, clinical = planted
    alone, informed = cluster(run, clusters=5), cluster(run, clinical, threads=3, clusters=5)
    pd.testing.assert_frame_equal(alone.tables["samples"], informed.tables["samples"])
    assert alone.summary["logrank_p"] is None
    assert 0 < informed.summary["logrank_p"] < 1


def test_a_large_cohort_is_clustered_on_a_part(planted, monkeypatch):
    run, clinical = planted
    exact = cluster(run).summary["silhouette"]
    monkeypatch.setattr(stability, "MOST_AT_ONCE", 70)
    result = cluster(run)
    assert (
        adjusted_rand_score(clinical.table["subtype"], result.tables["samples"]["cluster"]) > 0.95
    )
    assert result.summary["silhouette"] == pytest.approx(exact, abs=0.03)


def test_markers_are_the_planted_genes_with_their_true_auc(planted):
    run, _ = planted
    result = cluster(run)
    labels = result.tables["samples"]["cluster"]
    for number, markers in result.tables["markers"].groupby("cluster"):
        assert set(markers["entity"][:10].str[:2]) == {f"G{number}"}
        best = markers.iloc[0]
        assert best["auc"] == pytest.approx(
            roc_auc_score(labels == number, parent.activity(run, best["entity"]))
        )


def test_constant_entities_and_copies_are_left_out(planted):
    entities = set(cluster(planted[0]).tables["markers"]["entity"])
    assert entities == {f"G{i:02}" for i in range(60)}


def test_clinical_associations(planted):
    run, clinical = planted
    result = cluster(run, clinical)
    found = result.tables["associations"].set_index("column")
    counts = crosstab(result.tables["samples"]["cluster"], clinical.table["site"]).count
    assert found.at["site", "cramers_v"] == pytest.approx(association(counts))
    assert found.at["subtype", "p"] == 0.001
    assert found.at["site", "p"] > 0.05


@pytest.mark.parametrize("columns", [["patient"], ["patient", "subtype"]])
def test_clusters_are_made_without_survival(planted, columns):
    run, clinical = planted
    result = cluster(run, Clinical(clinical.table[columns]))
    assert result.summary["logrank_p"] is None
    assert "no survival times" in result.warnings[0]


def test_refusals(planted):
    run, clinical = planted
    with pytest.raises(InputError, match="at least 9 samples"):
        cluster(with_activities(run, run.arrays["ipl"][:, :8]))
    with pytest.raises(InputError, match="whose activity varies"):
        cluster(with_activities(run, np.ones((62, 120))))
    with pytest.raises(InputError, match="too alike"):
        cluster(with_activities(run, np.tile(run.arrays["ipl"][:, :2], 60)))
    with pytest.raises(InputError, match="no endpoint 'pfs'"):
        cluster(run, clinical, endpoint="pfs")
    with pytest.raises(InputError, match="shares no sample"):
        cluster(run, Clinical(clinical.table.add_prefix("other", axis=0).assign(patient="x")))
