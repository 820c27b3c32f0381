import numpy as np
import pandas as pd
import pytest
from scipy import stats

from grn_dash.core.statistics import normal_scores
from grn_dash.regulators.sets import measured_sets
from grn_dash.regulators.specificity import specificity_z

GENES = pd.Index([f"G{number}" for number in range(4000)])


def sets_of(members, weights=1.0):
    rows = [(name, GENES[gene]) for name, genes in members.items() for gene in genes]
    table = pd.DataFrame(rows, columns=["name", "gene"]).assign(weight=weights, sign=1)
    return measured_sets(table, GENES, 5)


@pytest.mark.parametrize("size", [5, 30, 200])
def test_random_sets_are_standard_normal_whatever_the_statistics_and_weights(size):
    rng = np.random.default_rng(size)
    members = {f"S{n}": rng.choice(2000, size, replace=False) for n in range(300)}
    sets = sets_of(members, rng.normal(0.5, 1, 300 * size))
    statistics = rng.standard_t(2, (len(GENES), 60))
    # The listed genes vary more than the others, as curated genes do.
    statistics[sets.pool] *= 1.5
    z = np.abs(specificity_z(sets, statistics, 5))
    assert 0.035 < np.mean(z > 1.96) < 0.06
    assert np.mean(z > stats.norm.isf(0.0005)) < 0.002


def test_a_response_adds_to_agreement_but_neither_replaces_nor_caps_it():
    statistics = np.random.default_rng(0).normal(size=(len(GENES), 1))
    statistics[:40, 0] = 1.6
    statistics[40:80, 0] = np.repeat([2.2, -2.2], [25, 15])
    statistics[80:120, 0] = 0.55
    statistics[120:160, 0] = np.repeat([2.2, -2.2], 20)
    names = ["coherent", "mixed", "mild", "undecided"]
    sets = sets_of({name: range(40 * n, 40 * n + 40) for n, name in enumerate(names)})
    z = pd.Series(specificity_z(sets, statistics, 5)[:, 0], sets.names)
    assert z["coherent"] > 9 and z["mixed"] > z["mild"] + 1 > 3 and abs(z["undecided"]) < 2.5


def test_a_contrast_depends_on_no_other_and_only_on_the_order_of_its_genes():
    rng = np.random.default_rng(1)
    sets = sets_of({f"S{n}": rng.choice(4000, 8, replace=False) for n in range(50)})
    statistics = rng.normal(size=(len(GENES), 3))
    statistics[rng.random(statistics.shape) < 0.3] = np.nan
    z = specificity_z(sets, statistics, 5)
    np.testing.assert_allclose(specificity_z(sets, -np.exp(statistics[:, [1]]), 5), -z[:, [1]])
    measured = (sets.weights != 0).astype(int) @ ~np.isnan(statistics)
    assert (np.isnan(z) == (measured < 5)).all() and np.isnan(z).any()


def test_normal_scores_share_ties_and_skip_gaps():
    values = np.array([[3.0, 1, 2, 9], [5, 5, np.nan, 1]])
    quantiles = [[5 / 8, 1 / 8, 3 / 8, 7 / 8], [2 / 3, 2 / 3, np.nan, 1 / 6]]
    np.testing.assert_allclose(normal_scores(values), stats.norm.ppf(quantiles))
