import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import average_precision_score, roc_auc_score

import grn_dash
from benchmarks.simulated_series import as_network, linear
from grn_dash.core.errors import InputError
from grn_dash.data.model import Network
from grn_dash.networks.dbn.analysis import PRIOR_FROM_THE_SERIES
from grn_dash.networks.declarations import SAMPLES_ARE_TIME_POINTS
from grn_dash.networks.evaluate.accuracy import ALL_PAIRS, KNOWN_REGULATORS, Comparison, Method
from grn_dash.networks.evaluate.metrics import Ranking
from grn_dash.networks.methods_text import describe_evaluation
from grn_dash.networks.pairs import Pairs
from tests.real_data import SAMPLE_DATA
from tests.sample_runs import sample_table

GENES = [f"G{i:02}" for i in range(30)]
PAIRS = Pairs(GENES, GENES)
A, B = Method("CCA", "a"), Method("CCA", "b")
TRUTH = sample_table("truth/network.tsv")
FILES = {name: SAMPLE_DATA / f"{name}.tsv" for name in ("expression", "methylation", "copy_number")}
SERIES = SAMPLE_DATA / "series.tsv"


def network(known):
    return Network(PAIRS.table(known, {"score": known * 1.0}, None))


def hub_network(rng):
    known = np.zeros(PAIRS.shape, bool)
    known[:8] = rng.random((8, 30)) < 0.25
    return known & PAIRS.distinct()


@pytest.mark.parametrize("seed", range(5))
def test_metrics_equal_scikit_learn_and_scipy_with_ties(seed):
    rng = np.random.default_rng(seed)
    known = rng.random(300) < 0.2
    scores = (rng.normal(size=300) + known / 2).round(seed % 3)
    ranking = Ranking(scores, known)
    assert ranking.auc == pytest.approx(roc_auc_score(known, scores))
    assert ranking.aupr == pytest.approx(average_precision_score(known, scores))
    test = stats.mannwhitneyu(scores[known], scores[~known], alternative="greater")
    assert ranking.rank_sum_p() == pytest.approx(test.pvalue)
    curve = ranking.curve()
    area = np.trapezoid([0, *curve["recall"]], [0, *curve["false_positive_rate"]])
    assert area == pytest.approx(ranking.auc)


def test_intervals_and_tests_hold_when_a_regulators_scores_move_together():
    covered, rejected = [], []
    for seed in range(200):
        rng = np.random.default_rng(seed)
        scores = {m: rng.normal(size=(30, 1)) + rng.normal(size=(30, 30)) for m in (A, B)}
        comparison = Comparison(PAIRS, scores, network(hub_network(rng)))
        row = comparison.tables()["accuracy"].iloc[0]
        covered.append(row["auc_low"] < 0.5 < row["auc_high"])
        rejected.append(comparison.gain(A, B, ALL_PAIRS)["p"] < 0.05)
    assert 0.92 <= np.mean(covered) < 1
    assert 0 < np.mean(rejected) <= 0.08


def test_recognising_regulators_earns_nothing_among_known_regulators():
    known = hub_network(np.random.default_rng(0))
    scores = {A: np.broadcast_to(known.any(axis=1, keepdims=True) * 1.0, PAIRS.shape)}
    auc = Comparison(PAIRS, scores, network(known)).tables()["accuracy"].set_index("scope")["auc"]
    assert auc[ALL_PAIRS] > 0.85
    assert auc[KNOWN_REGULATORS] == 0.5


def test_a_reversed_edge_is_false():
    known = np.triu(hub_network(np.random.default_rng(0)))
    comparison = Comparison(PAIRS, {A: known * 1.0, B: known.T * 1.0}, network(known))
    forward, backward = comparison.tables()["accuracy"].iloc[:2].itertuples()
    assert (forward.auc, forward.forward_minus_reverse) == (1, 1)
    assert forward.direction_p < 0.01
    assert backward.auc < 0.5 and backward.forward_higher == 0
    status = PAIRS.table(known.T, {"score": known * 1.0}, network(known))["status"]
    assert set(status) == {"reversed"}


@pytest.fixture(scope="module")
def cca():
    return grn_dash.run_cca(**FILES, series=SERIES, gold=TRUTH, most_genes=25)


@pytest.fixture(scope="module")
def evaluation():
    return grn_dash.run_evaluate(**FILES, series=SERIES, gold=TRUTH)


def agreeing_signs(edges):
    both = edges.merge(TRUTH, on=["regulator", "target"])
    return (both["sign_x"] == both["sign_y"]).mean()


def test_cca_recovers_the_sample_studys_network(cca):
    assert cca.summary["auc"] > 0.9 and cca.summary["aupr"] > 0.7
    assert agreeing_signs(cca.tables["edges"].query("q < 0.05")) > 0.95
    assert abs(cca.tables["accuracy"].query("setting == 'shuffled'")["auc"].iloc[0] - 0.5) < 0.2


def test_the_dbn_recovers_the_sample_studys_network(cca):
    dbn = grn_dash.run_dbn(series=SERIES, prior=cca, gold=TRUTH)
    likely = dbn.tables["edges"].query("score >= 0.5")
    assert dbn.summary["aupr"] > 0.9
    assert (likely["status"] == "known").mean() > 0.8
    assert agreeing_signs(likely) == 1
    assert dbn.summary["agreement"].startswith("The time series agrees")
    assert PRIOR_FROM_THE_SERIES not in dbn.warnings and SAMPLES_ARE_TIME_POINTS not in cca.warnings


def test_a_cohort_that_is_the_series_itself_is_called_out():
    series, signs = linear(0, 12, 4, 8)
    expression = series.values.T.set_axis([f"P{i}" for i in range(32)], axis=1)
    inputs = {"expression": expression, "series": series}
    cca = grn_dash.run_cca(**inputs)
    assert SAMPLES_ARE_TIME_POINTS in cca.warnings
    assert PRIOR_FROM_THE_SERIES in grn_dash.run_dbn(series=series, prior=cca).warnings
    gold = as_network(np.abs(signs), series)
    assert PRIOR_FROM_THE_SERIES in grn_dash.run_evaluate(**inputs, gold=gold).warnings


@pytest.mark.parametrize("setting", ["each", "mean", "methylation", "copy_number", "none"])
def test_the_comparison_equals_the_runs_made_one_by_one(cca, evaluation, setting):
    dbn = grn_dash.run_dbn(series=SERIES, prior=cca, prior_setting=setting)
    both = evaluation.tables["edges"].merge(dbn.tables["edges"], on=["regulator", "target"])
    assert len(both) == 600
    assert np.allclose(both[f"dbn_{setting}"], both["score_y"], atol=1e-6)


def test_gains_are_differences_of_the_table_and_candidates_are_unknown(evaluation):
    auc = evaluation.tables["accuracy"].set_index(["scope", "method", "setting"])["auc"][ALL_PAIRS]
    gain = evaluation.tables["gains"].set_index(["scope", "setting", "over"])["gain"][ALL_PAIRS]
    assert gain["each", "CCA"] == pytest.approx(auc["DBN", "each"] - auc["CCA", "mean"])
    assert gain["mean", "no prior"] == pytest.approx(auc["DBN", "mean"] - auc["DBN", "none"])
    assert "known" not in set(evaluation.tables["candidates"]["status"])


def test_an_edge_left_out_of_the_known_network_is_the_first_candidate(evaluation):
    best = evaluation.tables["edges"].iloc[0]
    gold = TRUTH[(TRUTH["regulator"] != best["regulator"]) | (TRUTH["target"] != best["target"])]
    first = grn_dash.run_evaluate(**FILES, series=SERIES, gold=gold).tables["candidates"].iloc[0]
    assert (first["regulator"], first["target"]) == (best["regulator"], best["target"])
    assert first["priors_supporting"] == 4


@pytest.mark.parametrize(
    ("inputs", "method"),
    [({"series": SERIES}, "DBN"), ({"expression": FILES["expression"]}, "CCA")],
)
def test_half_of_the_data_gives_half_of_the_comparison(inputs, method):
    run = grn_dash.run_evaluate(**inputs, gold=TRUTH, most_genes=20)
    assert set(run.tables["accuracy"]["method"]) == {method}
    assert any("would add" in warning for warning in run.warnings)
    assert "priors" not in describe_evaluation(run)


def test_the_methods_paragraph_names_priors_of_a_fixed_weight():
    run = grn_dash.run_evaluate(**FILES, series=SERIES, gold=TRUTH, most_genes=12, beta=3)
    assert "β was fixed at 3" in describe_evaluation(run)


def test_the_known_network_as_its_own_prior_is_called_out():
    run = grn_dash.run_dbn(series=SERIES, prior=TRUTH, gold=TRUTH)
    assert any("proves nothing" in warning for warning in run.warnings)


def test_a_known_network_of_other_genes():
    other = pd.DataFrame({"regulator": ["TP53"], "target": ["KRT5"]})
    with pytest.raises(InputError, match="must hold some"):
        grn_dash.run_evaluate(series=SERIES, gold=other)
    assert "accuracy" not in grn_dash.run_dbn(series=SERIES, gold=other).tables
