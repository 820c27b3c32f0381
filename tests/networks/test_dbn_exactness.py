"""The DBN against the definition: whole networks enumerated, with regressions fitted one by one."""

import itertools

import numpy as np
import pytest
from scipy.integrate import simpson
from scipy.special import gammaln, logsumexp
from scipy.stats import multivariate_normal, norm

from benchmarks.dbn import matrix, noisy_prior, run
from benchmarks.simulated_series import as_network, linear
from grn_dash.networks.dbn import model
from grn_dash.networks.dbn.posterior import integrate


def lagged(series):
    parts = [part.to_numpy() for _, part in series.values.groupby(level=0)]
    return np.vstack([part[:-1] for part in parts]), np.vstack([part[1:] for part in parts])


def gaussian_fit(before, after, target, parents):
    """The log Bayes factor, and the parents' coefficients."""
    n = len(before)
    terms = np.c_[np.ones(n), before[:, [target, *parents]]]
    coefficients, full, *_ = np.linalg.lstsq(terms, after[:, target])
    r2 = 1 - full[0] / np.linalg.lstsq(terms[:, :2], after[:, target])[1][0]
    score = -len(parents) / 2 * np.log(1 + n) - (n - 2) / 2 * np.log(1 - r2 * n / (1 + n))
    return score, coefficients[2:]


def gaussian_score(*family):
    return gaussian_fit(*family)[0]


def bde_score(before, after, target, parents):
    counts = np.zeros((3,) * (len(parents) + 1))
    np.add.at(counts, (*before[:, parents].T, after[:, target]), 1)
    counts = counts.reshape(-1, 3)
    cell = 1 / counts.size
    rows = gammaln(3 * cell) - gammaln(3 * cell + counts.sum(axis=1))
    return rows.sum() + (gammaln(cell + counts) - gammaln(cell)).sum()


def whole_networks(before, after, score, beliefs, *, loops, most, edge_weight, betas):
    """Edge probabilities and mean β by summing over every adjacency matrix."""
    graphs = np.array(list(itertools.product([0, 1], repeat=9))).reshape(-1, 3, 3)
    graphs = graphs[graphs.sum(axis=1).max(axis=1) <= most]
    if not loops:
        graphs = graphs[np.trace(graphs, axis1=1, axis2=2) == 0]
    likelihood = np.array(
        [
            sum(score(before, after, j, list(np.flatnonzero(g[:, j]))) for j in range(3))
            for g in graphs
        ]
    )
    energies = np.array([np.abs(belief - graphs).sum(axis=(1, 2)) for belief in beliefs])
    grid = np.stack(np.meshgrid(*[betas] * len(beliefs), indexing="ij"), axis=-1)
    log_prior = graphs.sum(axis=(1, 2)) * np.log(edge_weight) - grid @ energies
    joint = likelihood + log_prior - logsumexp(log_prior, axis=-1, keepdims=True)
    joint = np.exp(joint - joint.max())
    moments = np.concatenate([joint, grid * joint.sum(axis=-1, keepdims=True)], axis=-1)
    for _ in beliefs:
        moments = simpson(moments, x=betas, axis=0) if len(betas) > 1 else moments[0]
    moments /= moments[: len(graphs)].sum()
    return np.tensordot(moments[: len(graphs)], graphs, 1), moments[len(graphs) :]


def beliefs_for(seed, count):
    beliefs = np.random.default_rng(seed).random((count, 3, 3))
    beliefs[:, range(3), range(3)] = 0.5
    return beliefs


OFF_DIAGONAL = ~np.eye(3, dtype=bool)
BETAS = np.linspace(0, 30, 241)


@pytest.mark.parametrize(
    ("priors", "most", "beta"), [(1, 3, None), (2, 3, None), (1, 1, None), (2, 2, 2.5)]
)
def test_gaussian_equals_enumeration_of_whole_networks(priors, most, beta):
    series, beliefs = linear(priors, 3, 3, 9, effect=0.5).series, beliefs_for(most, priors)
    result = run(
        series,
        *(as_network(belief, series) for belief in beliefs),
        dynamics="plain",
        sparsity="fixed",
        most_parents=most,
        beta=beta,
    )
    betas = BETAS if beta is None else [beta]
    expected, mean_beta = whole_networks(
        *lagged(series),
        gaussian_score,
        beliefs,
        loops=False,
        most=most,
        edge_weight=2 / 3,
        betas=betas,
    )
    assert matrix(result, series)[OFF_DIAGONAL] == pytest.approx(expected[OFF_DIAGONAL], abs=1e-4)
    if beta is None:
        assert list(result.tables["priors"]["beta"]) == pytest.approx(mean_beta, abs=5e-3)


def test_the_papers_model_equals_enumeration_of_whole_networks():
    series, beliefs = linear(4, 3, 3, 20, effect=0.8).series, beliefs_for(0, 1)
    levels = type(series)((series.values.rank().astype(int) - 1) // 20)
    result = run(series, as_network(beliefs[0], series), score="bde", sparsity="none")
    expected, _ = whole_networks(
        *lagged(levels), bde_score, beliefs, loops=True, most=3, edge_weight=1, betas=BETAS
    )
    assert expected[OFF_DIAGONAL].max() > 0.3
    assert matrix(result, series)[OFF_DIAGONAL] == pytest.approx(expected[OFF_DIAGONAL], abs=1e-5)


@pytest.mark.parametrize("most", [3, 4])
def test_probabilities_and_signs_equal_a_regression_per_parent_set(most):
    series = linear(3, 7, 3, 8, effect=0.5).series
    before, after = lagged(series)
    present, activating = np.zeros((2, 7, 7))
    for target in range(7):
        total = 0
        for size in range(most + 1):
            for parents in map(list, itertools.combinations(set(range(7)) - {target}, size)):
                score, coefficients = gaussian_fit(before, after, target, parents)
                weight = np.exp(score) * (2 / 7) ** size
                total += weight
                present[parents, target] += weight
                activating[parents, target] += weight * (coefficients > 0)
        present[:, target] /= total
        activating[:, target] /= total
    result = run(series, dynamics="plain", sparsity="fixed", most_parents=most)
    score, sign, sure = (matrix(result, series, c) for c in ("score", "sign", "sign_probability"))
    assert np.nan_to_num(score) == pytest.approx(present, abs=1e-9)
    assert np.nan_to_num(score * np.where(sign > 0, sure, 1 - sure)) == pytest.approx(
        activating, abs=1e-9
    )


@pytest.mark.parametrize(("centre", "spread"), [(0.4, 0.01), (3, 0.5), (25, 0.2), (0, 0.05)])
def test_quadrature_finds_a_narrow_posterior_anywhere(centre, spread):
    beta = integrate(lambda nodes, _: -(((nodes[:, 0] - centre) / spread) ** 2) / 2, priors=1)
    expected = centre or spread * np.sqrt(2 / np.pi)
    values, density = beta.curves[0]
    assert beta.masses @ beta.nodes[:, 0] == pytest.approx(expected, abs=spread / 100)
    assert np.trapezoid(values * density, values) == pytest.approx(expected, abs=spread / 50)


def test_the_density_of_each_beta_is_smooth_where_two_priors_trade_off():
    covariance = np.array([[2.25, -2.05], [-2.05, 2.25]])
    beta = integrate(lambda nodes, _: multivariate_normal([6, 6], covariance).logpdf(nodes), 2)
    for values, density in beta.curves:
        assert density == pytest.approx(norm(6, 1.5).pdf(values), abs=1e-3)


def test_screening_stays_close_to_the_full_sum(monkeypatch):
    case = linear(5, 40, 5, 13)
    prior = noisy_prior(case, 0, 1.5)
    full = run(case.series, prior)
    monkeypatch.setattr(model, "SET_BUDGET", 0)
    screened = run(case.series, prior)
    assert screened.summary["screened"] and not full.summary["screened"]
    assert any("Screening" in warning for warning in screened.warnings)
    difference = np.abs(matrix(full, case.series) - matrix(screened, case.series))
    assert np.nanmax(difference) < 0.1
    assert np.nanmean(difference) < 0.002
    betas = [result.tables["priors"]["beta"][0] for result in (full, screened)]
    assert betas[0] == pytest.approx(betas[1], rel=0.03)


@pytest.mark.parametrize(
    ("genes", "budget", "options"),
    [(8, 10**6, {}), (8, 10**6, {"score": "bde", "sparsity": "none"}), (20, 0, {"beta": 2})],
)
def test_mcmc_converges_to_the_exact_probabilities(monkeypatch, genes, budget, options):
    monkeypatch.setattr(model, "SET_BUDGET", budget)
    monkeypatch.setattr(model, "FEWEST_SETS", 30)
    case = linear(1, genes, 4, 10, effect=0.5)
    result = run(
        case.series, noisy_prior(case, 0, 1.5), inference="mcmc", chains=2, sweeps=3000, **options
    )
    edges, facts = result.tables["edges"], result.summary["mcmc"]
    assert 0 < (edges["score"] - edges["exact_score"]).abs().max() < 0.05
    assert facts["largest_r_hat"] < 1.05
    if "beta" not in options:
        assert facts["means"]["beta_network"] == pytest.approx(
            result.tables["priors"]["beta"][0], rel=0.15
        )


def test_short_chains_say_that_they_have_not_converged():
    case = linear(1, 40, 4, 10)
    result = run(case.series, noisy_prior(case, 0, 1.5), inference="mcmc", sweeps=100)
    assert any("not converged" in warning for warning in result.warnings)
