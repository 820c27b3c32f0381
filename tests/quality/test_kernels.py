import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.spatial.distance import pdist, squareform

from grn_dash.core.context import Context
from grn_dash.quality import neighbours, variation
from grn_dash.quality.traits import likely_batches, traits_of


@pytest.mark.parametrize("missing", [0, 0.15])
def test_nearest_distances_are_those_of_every_pair_tried(missing, monkeypatch):
    monkeypatch.setattr(neighbours, "_SAMPLES_PER_BLOCK", 7)
    random = np.random.default_rng(0)
    values = random.normal(size=(80, 30)).astype(np.float32)
    values[random.random(values.shape) < missing] = np.nan
    every = squareform(pdist(values.T, lambda a, b: np.sqrt(np.nanmean((a - b) ** 2))))
    np.fill_diagonal(every, np.inf)
    nearest, distances = neighbours.nearest_distances(values, Context())
    assert (nearest == every.argmin(axis=1)).all()
    np.testing.assert_allclose(distances, np.sort(every)[:, :5], rtol=1e-4)
    found = neighbours.quantiles(values, [0.25, 0.5])
    np.testing.assert_allclose(found, np.nanquantile(values, [0.25, 0.5], axis=1), atol=1e-6)


@pytest.mark.parametrize("shape", [(60, 6), (15, 70)])
def test_components_are_those_of_a_singular_value_decomposition(shape):
    values = np.random.default_rng(1).normal(size=shape)
    values -= values.mean(axis=1, keepdims=True)
    scores, shares = variation.principal_components(values)
    _, sizes, vectors = np.linalg.svd(values, full_matrices=False)
    count = min(10, shape[1] - 1)
    np.testing.assert_allclose(np.abs(scores), np.abs(vectors.T * sizes)[:, :count], atol=1e-8)
    np.testing.assert_allclose(shares, (sizes**2 / np.sum(sizes**2))[:count])


def test_a_trait_is_tested_as_by_anova_and_by_regression():
    random = np.random.default_rng(2)
    groups, number = pd.Series(list("abc") * 9), pd.Series(random.normal(size=27))
    y = random.normal(size=27) + 3 * (groups == "a") + number
    share, p = variation.explained_each(y.to_numpy()[:, None], variation.terms_of(groups))
    assert p[0] == pytest.approx(stats.f_oneway(*(v for _, v in y.groupby(groups))).pvalue)
    within = (y - y.groupby(groups).transform("mean")).pow(2).sum() / 24
    assert share[0] == pytest.approx(1 - within / y.var())
    share, p = variation.explained_each(y.to_numpy()[:, None], variation.terms_of(number))
    line = stats.linregress(number, y)
    assert (share[0], p[0]) == pytest.approx((1 - (1 - line.rvalue**2) * 26 / 25, line.pvalue))


def test_correlated_genes_do_not_make_a_random_batch_significant():
    random, terms = np.random.default_rng(3), variation.terms_of(pd.Series(list("ab") * 10))
    cohorts = (
        random.normal(size=(20, 3)) @ random.normal(size=(3, 100)) + random.normal(size=(20, 100))
        for _ in range(300)
    )
    p = np.array([variation.explained(values, terms).p for values in cohorts])
    assert 0.02 < np.mean(p < 0.05) < 0.09


def test_batches_are_known_by_whole_words_and_by_tcga_barcodes():
    technical = ["Batch", "seqBatch2", "plate_id", "RunID", "TISSUE_SOURCE_SITE", "scan date"]
    others = ["platelets", "tumor_site", "date_of_death", "Prunus", "cellularity", "LOT1 mutation"]
    assert likely_batches(pd.DataFrame(columns=[*technical, *others])) == technical
    names = [f"TCGA-A{n % 2}-000{n}-01A-11R-B11{n // 3}-07" for n in range(6)]
    assert traits_of(None, pd.Index(names), ()).iloc[3].tolist() == ["A1", "B111"]
