import numpy as np
import pandas as pd
import pytest

import grn_dash
from benchmarks.dbn import (
    DREAM_TIMES,
    PLAIN,
    aupr,
    dream4,
    matrix,
    mean_aupr,
    noisy_prior,
    our_aupr,
    run,
)
from benchmarks.simulated_series import as_network, as_series, kinetic, linear, unconnected
from grn_dash.core.context import Context
from grn_dash.core.errors import InputError
from grn_dash.data.model import TimeSeries
from grn_dash.networks.dbn import analysis
from grn_dash.networks.dbn.transitions import transitions_of
from grn_dash.networks.declarations import DbnOptions
from tests.real_data import SAMPLE_DATA, needs_real_data
from tests.sample_runs import paradigm_run

CASE = linear(0, 12, 5, 12, effect=0.6)


def test_transitions_stay_inside_series_of_unequal_length():
    values = as_series(np.arange(15.0).reshape(3, 5, 1), np.arange(5)).values
    transitions = transitions_of(values.drop(values.index[[4, 11, 12, 13, 14]]))
    assert transitions.values[0, transitions.before].tolist() == [0, 1, 2, 5, 6, 7, 8]
    assert transitions.values[0, transitions.after].tolist() == [1, 2, 3, 6, 7, 8, 9]


def test_interpolated_points_do_not_count_as_measurements():
    times = np.array([0, 1, 2, 4, 8])
    values = as_series(np.tile(3.0 * times[:, None], (2, 1, 1)), times).values
    transitions = transitions_of(values, interpolate=True)
    assert transitions.values[0].tolist() == [3 * time for time in range(9)] * 2
    assert transitions.worth * len(transitions.before) == 8


def test_edges_called_at_0_8_are_right_about_that_often():
    stated, real = [], []
    for seed in range(60):
        case = linear(seed, 20, 5, 13)
        scores = matrix(run(case.series), case.series)
        near = (scores > 0.65) & (scores < 0.93)
        stated += list(scores[near])
        real += list(case.signs[near] != 0)
    assert len(real) > 150
    assert np.mean(real) == pytest.approx(np.mean(stated), abs=0.07)


def test_noise_gives_few_likely_edges():
    noise = np.random.default_rng(0).normal(size=(5, 12, 40))
    result = run(as_series(noise, np.arange(12)))
    assert result.summary["n_likely"] <= 3
    assert result.summary["dynamics"] == "The evidence favoured a plain linear model."


def test_noise_that_genes_share_makes_no_hubs():
    likely = [run(unconnected(seed, 50, 4, 8).series).summary["n_likely"] for seed in range(5)]
    assert np.mean(likely) < 5


def test_a_good_prior_helps_and_a_random_one_costs_little():
    rows = []
    for seed in range(8):
        case = linear(seed, 25, 7, 7)
        alone = our_aupr(case)
        for kind, separation in (("good", 1.5), ("random", 0)):
            result = run(case.series, noisy_prior(case, seed + 50, separation))
            gain = aupr(case, matrix(result, case.series)) - alone
            agrees = "agrees" in result.summary["agreement"]
            rows.append((kind, gain, result.tables["priors"]["beta"][0], agrees))
    means = pd.DataFrame(rows, columns=["kind", "gain", "beta", "agrees"]).groupby("kind").mean()
    assert means.at["good", "gain"] > 0.1 and means.at["good", "agrees"] > 0.8
    assert means.at["random", "gain"] > -0.02 and means.at["random", "agrees"] == 0
    assert means.at["random", "beta"] < means.at["good", "beta"] / 3


def test_a_prior_that_only_asks_for_fewer_edges_earns_no_agreement():
    low = np.random.default_rng(0).uniform(0.05, 0.15, CASE.signs.shape)
    assert "agrees" not in run(CASE.series, as_network(low, CASE.series)).summary["agreement"]


def test_a_paradigm_runs_specific_transcription_links_are_a_prior():
    cohort = paradigm_run()
    result = grn_dash.run_dbn(series=SAMPLE_DATA / "series.tsv", prior=[cohort])
    favoured = result.tables["edges"].query("prior_paradigm == 1")
    links = cohort.tables["links"].query("verdict == 'specific' and interaction.str[1] == 't'")
    pairs = links.merge(cohort.tables["entity_genes"], left_on="parent", right_on="entity")
    genes = set(result.tables["genes"]["gene"])
    expected = {(a, b) for a, b in pairs[["gene", "child"]].values if a != b and {a, b} <= genes}
    assert set(map(tuple, favoured[["regulator", "target"]].values)) == expected
    assert result.summary["agreement"].startswith("The time series agrees with the PARADIGM prior")


def test_each_prior_gets_its_own_beta():
    case = linear(2, 25, 7, 10)
    result = run(case.series, noisy_prior(case, 1, 0), noisy_prior(case, 2, 2))
    priors = result.tables["priors"]
    assert list(priors["agreement"]) == ["adds little", "agrees"]
    assert list(priors["prior"]) == ["network", "network 2"]
    assert result.summary["agreement"].startswith(
        "The time series agrees with the network 2 prior,"
    )


def test_two_copies_of_a_good_prior_share_the_credit():
    case = linear(2, 25, 7, 10)
    result = run(case.series, *[noisy_prior(case, 2, 2)] * 2)
    assert result.summary["agreement"].endswith("priors taken together.")


def test_differences_between_cell_lines_are_not_taken_for_edges():
    cases = [linear(seed, 25, 5, 13, offsets=3) for seed in range(3)]
    assert "a baseline of its own" in run(cases[0].series).summary["dynamics"]
    assert mean_aupr(cases) > 1.3 * mean_aupr(cases, **PLAIN)


def test_the_end_of_a_stimulus_is_found_and_modelling_it_helps():
    case = kinetic(1000, 30, 8, DREAM_TIMES, stimulus_ends=350)
    result = run(case.series)
    assert "until time 350" in result.summary["dynamics"]
    assert aupr(case, matrix(result, case.series)) > 1.2 * our_aupr(case, **PLAIN)


def test_results_depend_on_neither_order_nor_threads():
    case = linear(1, 70, 4, 8)
    prior = noisy_prior(case, 0, 1)
    reordered = TimeSeries(case.series.values.iloc[::-1, ::-1])
    other = analysis.compute(DbnOptions(), Context(threads=3), series=reordered, prior=[prior])
    pd.testing.assert_frame_equal(run(case.series, prior).tables["edges"], other.tables["edges"])


@pytest.mark.parametrize("options", [{}, PLAIN, {"score": "bde"}, {"interpolate": True}])
def test_awkward_genes_leave_no_nan(options):
    values = CASE.series.values.abs().drop(3.0, level="time")
    values["G0000"], values["G0001"] = 2.0, values["G0002"]
    values["G0003"] = values.index.get_level_values("time")
    values["G0004"] = values["G0005"].shift(fill_value=0)
    values["G0006"] = np.eye(len(values))[0]
    values.iloc[::4, 7] = values.iloc[:11, 8] = values.iloc[::2, 9] = values.iloc[20] = np.nan
    with np.errstate(all="raise", under="ignore"):
        result = run(TimeSeries(values), **options)
    edges = result.tables["edges"]
    assert edges["score"].between(0, 1).all() and not edges.isna().any(axis=None)
    assert edges.set_index(["regulator", "target"])["score"]["G0005", "G0004"] > 0.9
    assert any("G0000" in warning for warning in result.warnings)


@pytest.mark.parametrize("score", ["gaussian", "bde"])
@pytest.mark.parametrize(
    ("options", "pairs"),
    [
        ({"gene_names": ["G0000", "G0001"]}, 2),
        ({"regulators": ["G0000"]}, 11),
        ({"regulators": ["G0000", "G0001"], "targets": ["G0001", "G0002"]}, 3),
    ],
)
def test_few_or_different_regulators_and_targets(score, options, pairs):
    result = run(CASE.series, noisy_prior(CASE, 0, 1), score=score, **options)
    assert len(result.tables["edges"]) == pairs
    assert result.tables["edges"]["score"].between(0, 1).all()


def test_a_large_network_lists_what_screening_kept(monkeypatch):
    series = linear(0, 120, 3, 8).series
    every = run(series).tables["edges"]
    monkeypatch.setattr(analysis, "LISTED_PAIRS", 1000)
    listed = run(series).tables["edges"]
    assert len(listed) < len(every) == 120 * 119
    pd.testing.assert_frame_equal(listed.query("score >= 0.01"), every.query("score >= 0.01"))


def test_expected_fdr_is_the_mean_doubt_of_the_edges_kept():
    edges = run(CASE.series).tables["edges"]
    assert edges["expected_fdr"][19] == pytest.approx(1 - edges["score"][:20].mean())


def test_refusals_name_the_cause():
    with pytest.raises(InputError, match="4 steps from one time to the next"):
        run(linear(0, 5, 2, 3).series)
    with pytest.raises(InputError, match="between 0 and 1"):
        run(CASE.series, as_network(CASE.signs * 5, CASE.series))
    with pytest.raises(InputError, match="At most 4 priors"):
        run(CASE.series, *[noisy_prior(CASE, 0, 1)] * 5)
    with pytest.raises(InputError, match="scores no pair"):
        run(TimeSeries(CASE.series.values.add_prefix("x")), noisy_prior(CASE, 0, 1))
    with pytest.raises(InputError, match="MCMC is limited"):
        run(linear(0, 310, 2, 5).series, inference="mcmc")


@needs_real_data
@pytest.mark.parametrize(("size", "least"), [(10, 0.6), (100, 0.4)])
def test_dream4(size, least):
    assert mean_aupr([*dream4(size, 1), *dream4(size, 2)]) > least
