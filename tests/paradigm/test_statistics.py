import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from grn_dash.core.context import Context
from grn_dash.data.correlation import correlations
from grn_dash.data.covariates import covariate_design, residuals
from grn_dash.data.model import Clinical
from grn_dash.paradigm import joint_statistics
from grn_dash.paradigm.baseline import pair_correlation
from grn_dash.paradigm.coregulators import (
    conditional_correlation,
    conditional_g,
    coregulator_pairs,
    failure_shares,
)
from grn_dash.paradigm.graph import build_graph
from grn_dash.paradigm.specificity import random_gene_reference
from grn_dash.paradigm.states import relabelled, tertiles
from grn_dash.paradigm.verdicts import verdicts
from tests.paradigm.small_models import pathway_of


def g_test(table):
    return stats.chi2_contingency(table, correction=False, lambda_="log-likelihood")


def observations(table):
    return np.repeat(np.argwhere(table >= 0), table.ravel(), axis=0).T


@pytest.mark.parametrize("seed", range(5))
def test_g_and_correlation_equal_scipys(seed):
    table = np.random.default_rng(seed).integers(1, 40, (3, 3))
    g = joint_statistics.g_statistic(table, table.sum())
    assert (g, joint_statistics.g_p(g)) == pytest.approx(g_test(table)[:2])
    assert joint_statistics.correlation(table) == pytest.approx(
        np.corrcoef(observations(table))[0, 1]
    )


def test_degenerate_tables_give_numbers():
    tables = np.stack([np.zeros((3, 3)), np.diag([0, 7.0, 0])])
    assert_allclose(joint_statistics.wpmi(tables), 0, atol=1e-12)
    assert_allclose(joint_statistics.correlation(tables), 0)


def test_conditional_statistics_equal_those_of_the_observations():
    table = np.random.default_rng(0).integers(1, 40, (3, 3, 3))
    assert conditional_g(table, table.sum()) == pytest.approx(
        sum(g_test(table[..., child]).statistic for child in range(3))
    )
    rows = pd.DataFrame(observations(table).T)
    within = rows[[0, 1]] - rows.groupby(2).transform("mean")
    assert conditional_correlation(table) == pytest.approx(within.corr().iloc[0, 1])


@pytest.mark.parametrize(
    ("together", "failing"), [(0, [0, 0, 0, 0]), (0.5, [1, 1, 0, 0]), (-0.5, [1, 1, 1, 1])]
)
def test_coherent_and_incoherent_triplets(together, failing):
    graph = build_graph(pathway_of("A -t> C, B -t> C"))
    a, b, child = np.meshgrid(*[[-1, 0, 1]] * 3, indexing="ij")
    counts = np.zeros(graph.parameter_count)
    counts[graph.regulations[0].cells()[0]] = np.exp(1.5 * (a + b) * child + together * a * b)
    both = np.ones(2, bool)
    assert list(failure_shares(graph, counts, 2000, both).values()) == failing
    between = coregulator_pairs(graph, counts, 2000, both)["correlation"][0]
    assert np.sign(between.round(6)) == np.sign(together)


def test_pair_correlation_equals_pandas_with_missing_values():
    rng = np.random.default_rng(0)
    values = rng.normal(1000, 1, (8, 30))
    values[rng.random(values.shape) < 0.3] = np.nan
    values[5], values[6], values[7, 3:] = np.nan, 1000.1, np.nan
    first, second = np.triu_indices(8, 1)
    correlation, _ = pair_correlation(values.astype(np.float32), first, second)
    expected = pd.DataFrame(values.T).corr(min_periods=4).to_numpy()[first, second]
    assert_allclose(correlation, expected, atol=1e-3)


@pytest.mark.parametrize("samples", [40, 500])
def test_specificity_p_is_uniform_for_more_relabellings_of_the_whole_cohort(samples):
    """Each link joins a hub of several genes to one gene, and every other link leaks."""
    rng, links = np.random.default_rng(0), 200
    values = rng.normal(size=(5 * links, 8)) @ rng.normal(size=(8, samples)) / 5
    states = np.tile(tertiles(values + rng.normal(size=values.shape)), (3, 1, 1))

    def messages(evidence, context=None):
        genes = evidence[1].reshape(5, links, -1).astype(np.float32)
        parent = genes[:4].mean(axis=0)
        return np.stack([parent, genes[4] + parent * (np.arange(links) % 2)[:, None]])

    reference = random_gene_reference(messages, states, np.ones((samples, 1)), 0, rng, Context())
    draws = [correlations(*messages(relabelled(states, rng))) for _ in range(50)]
    _, p = reference.test(np.array(draws))
    assert stats.kstest(p.ravel(), "uniform").statistic < 0.03
    assert 0.005 < (p < 0.01).mean() < 0.015


def test_numbered_batches_are_removed_whole_and_a_measurement_as_a_line():
    samples = [f"s{number}" for number in range(8)]
    batch = np.array([1, 1, 2, 2, 3, 3, np.nan, np.nan])
    clinical = Clinical(pd.DataFrame({"batch": batch, "purity": batch / 4}, samples))
    shifts = np.array([[0, 0, 3, 3, 0, 0, 7, 7.0]])
    by_batch, by_purity = (
        residuals(shifts, covariate_design(clinical, [column], samples))[0]
        for column in ("batch", "purity")
    )
    assert_allclose(by_batch, 0, atol=1e-12)
    assert_allclose(by_purity, [-1, -1, 2, 2, -1, -1, 0, 0], atol=1e-12)


@pytest.mark.parametrize(("column", "terms"), [("Plate_ID", 13), ("platelets", 3), ("age", 3)])
def test_many_whole_numbers_are_batches_only_under_such_a_name(column, terms):
    samples = [f"s{number}" for number in range(24)]
    clinical = Clinical(pd.DataFrame({column: np.arange(24) // 2}, samples))
    assert covariate_design(clinical, [column], samples).shape[1] == terms


@pytest.mark.parametrize(
    ("tests", "sign", "expected"),
    [
        ((5, 0.01, 4, 0.01, 0.5), 1, ["specific", "as curated", False]),
        ((-5, 0.01, -4, 0.01, -0.5), 1, ["specific", "opposite", False]),
        ((-5, 0.01, -4, 0.04, -0.5), 0, ["specific", "ambiguous", True]),
        ((-5, 0.01, -4, 0.01, -0.02), -1, ["associated", "as curated", False]),
        ((5, 0.01, -4, 0.01, 0.5), 1, ["associated", "as curated", False]),
        ((5, 0.01, 1, 0.07, 0.5), -1, ["associated", "opposite", True]),
        ((1, 0.5, 4, 0.01, 0.5), 1, ["no evidence", "", False]),
        ((np.nan,) * 5, 1, ["untestable", "", False]),
    ],
)
def test_verdicts(tests, sign, expected):
    columns = ["support_z", "support_q", "specificity_z", "specificity_q", "message_correlation"]
    found = verdicts(pd.DataFrame([tests], columns=columns), pd.Series([sign]))
    assert found.iloc[0].tolist() == expected
