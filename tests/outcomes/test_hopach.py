import itertools

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score, homogeneity_score, silhouette_samples

from grn_dash.data.correlation import unit_rows
from grn_dash.outcomes.cluster.algorithms import correlation_distances
from grn_dash.outcomes.cluster.hopach import collapse, collapsed_hopach, hopach
from grn_dash.outcomes.cluster.medoids import medoid, partitions, silhouettes
from tests.real_data import REAL_DATA, needs_real_data


def distances_of(rows):
    return correlation_distances(unit_rows(np.asarray(rows, float)))


def test_distances_are_one_minus_pearson():
    rows = np.random.default_rng(0).normal(3, 2, (12, 7))
    np.testing.assert_allclose(distances_of(rows), 1 - np.corrcoef(rows), atol=1e-10)


def test_silhouettes_equal_r_and_pam_is_as_good_as_rs(reference):
    distances, theirs = distances_of(reference("features")), reference("pam")
    np.testing.assert_allclose(
        silhouettes(distances, theirs["cluster"].to_numpy()), theirs["width"]
    )

    def cost(labels):
        medoids = [medoid(distances, np.flatnonzero(labels == k)) for k in range(4)]
        return distances[medoids].min(axis=0).sum()

    assert cost(partitions(distances, 4)[0][-1]) <= 1.005 * cost(theirs["cluster"])


@pytest.mark.parametrize("seed", range(8))
def test_no_single_swap_improves_pam(seed):
    distances = distances_of(np.random.default_rng(seed).normal(size=(25, 6)))
    for labels, widths in zip(*partitions(distances, 5), strict=True):
        medoids = {medoid(distances, np.flatnonzero(labels == k)) for k in set(labels)}
        swaps = [medoids - {old} | {new} for old, new in itertools.product(medoids, range(25))]
        costs = [distances[list(chosen)].min(axis=0).sum() for chosen in [medoids, *swaps]]
        assert costs[0] == pytest.approx(min(costs))
        np.testing.assert_allclose(
            widths, silhouette_samples(distances, labels, metric="precomputed")
        )


@pytest.mark.parametrize("count", [2, 3, 6, 12])
def test_plain_clusters_are_never_mixed_by_the_tree_and_are_whole_once_collapsed(count):
    random = np.random.default_rng(count)
    truth = np.repeat(np.arange(count), 10 + 3 * np.arange(count))
    rows = random.normal(size=(count, 80))[truth] + 0.5 * random.normal(size=(len(truth), 80))
    distances = distances_of(rows)
    assert homogeneity_score(truth, hopach(distances, count)) == pytest.approx(1)
    assert adjusted_rand_score(truth, collapsed_hopach(distances, count)) == 1


def test_collapsing_keeps_the_largest_and_gives_the_rest_to_the_nearest_medoid():
    places = np.array([0.0, 1, 2, 10, 11, 12, 13, 4, 9])
    labels = np.array([5, 5, 5, 7, 7, 7, 7, 2, 2])
    collapsed = collapse(np.abs(places - places[:, None]), labels, 2)
    assert list(collapsed) == [1, 1, 1, 0, 0, 0, 0, 1, 0]


def test_identical_samples_end_the_recursion():
    rows = np.repeat(np.eye(3), 10, axis=0)
    assert adjusted_rand_score(np.repeat(range(3), 10), hopach(distances_of(rows), 5)) == 1


@needs_real_data
@pytest.mark.parametrize("name", ["simulated", "brca", "ov"])
def test_collapsed_to_four_it_is_as_good_as_bioconductors(name):
    folder = REAL_DATA / "reference" / "hopach"
    distances = distances_of(pd.read_csv(folder / f"{name}.tsv.gz", sep="\t", index_col=0))
    labels = pd.read_csv(folder / f"{name}.labels.tsv", sep="\t")["cluster"].to_numpy()
    ours, theirs = (collapse(distances, found, 4) for found in (hopach(distances, 4), labels))
    best = collapsed_hopach(distances, 4)
    assert silhouettes(distances, best).mean() >= silhouettes(distances, theirs).mean() - 1e-9
    truth = np.repeat(range(4), [50, 35, 25, 10]) if name == "simulated" else theirs
    assert adjusted_rand_score(truth, ours) > 0.95
