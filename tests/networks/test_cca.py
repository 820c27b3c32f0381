from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from benchmarks.cca import methylation_of, scikit_learn_scores, table_1_genes
from grn_dash.core.context import Context
from grn_dash.core.errors import InputError
from grn_dash.data.model import Clinical
from grn_dash.networks.cca.analysis import compute
from grn_dash.networks.cca.kernel import add_scores, draw_subsets, first_canonical_pairs
from grn_dash.networks.cca.preparation import remove_batch_effects, same_segment
from grn_dash.networks.curated import edge_matrix
from grn_dash.networks.declarations import CcaOptions
from tests.real_data import needs_real_data

GENES = [f"G{i:02}" for i in range(14)]


def cohort(seed=0, samples=200):
    """Methylation silences each gene; G00 activates G01 and inhibits G02."""
    rng = np.random.default_rng(seed)
    methylation = rng.normal(size=(len(GENES), samples))
    expression = rng.normal(size=methylation.shape) - methylation
    expression[1] += expression[0]
    expression[2] -= expression[0]
    names = [f"S{i:03}" for i in range(samples)]
    return {
        "expression": pd.DataFrame(expression, GENES, names),
        "methylation": pd.DataFrame(methylation, GENES, names),
    }


def run(layers, /, threads=1, **options):
    return compute(CcaOptions(**options), Context(threads=threads), **layers)


def by_pair(result):
    return result.tables["edges"].set_index(["regulator", "target"])


@pytest.mark.parametrize(("regulators", "targets"), [(5, 5), (1, 4), (3, 1), (7, 2)])
def test_canonical_pairs_equal_those_from_qr_and_svd(regulators, targets):
    rng = np.random.default_rng(regulators)
    data = stats.zscore(rng.normal(size=(80, 30)) + rng.normal(size=(80, 1)) * rng.normal(size=30))
    subsets = np.array([rng.permutation(30)[: regulators + targets] for _ in range(200)]).T.copy()
    u, v, rho = first_canonical_pairs(np.corrcoef(data.T), *np.split(subsets, [regulators]))
    for lane, subset in enumerate(subsets.T):
        (qx, rx), (qy, ry) = (
            np.linalg.qr(data[:, s] / 80**0.5) for s in np.split(subset, [regulators])
        )
        left, singular, right = np.linalg.svd(qx.T @ qy)
        assert rho[lane] == pytest.approx(singular[0], abs=1e-4)
        assert u[:, lane] == pytest.approx(np.abs(np.linalg.solve(rx, left[:, 0])), abs=1e-3)
        assert v[:, lane] == pytest.approx(np.abs(np.linalg.solve(ry, right[0])), abs=1e-3)


def test_one_resample_adds_the_papers_formula_for_the_heaviest_regulators():
    u, v = np.array([[0.2], [0.8], [0.5]]), np.array([[0.4], [0.1]])
    tally = np.zeros((3, 2, 2))
    add_scores(u, v, np.array([0.6]), np.arange(3)[:, None], np.arange(2)[:, None], 2, tally)
    assert tally[..., 0] == pytest.approx(np.array([[0, 0], [0.6, 0.45], [0.45, 0.3]]))
    assert tally[..., 1].tolist() == [[0, 0], [1, 1], [1, 1]]


def test_subsets_never_repeat_a_gene_and_draw_genes_evenly():
    subsets, gene_of = np.empty((6, 20_000), np.int64), np.arange(16) % 8
    draw_subsets(np.random.default_rng(0), np.array([[0, 8]] * 3 + [[8, 16]] * 3), gene_of, subsets)
    assert (np.diff(np.sort(gene_of[subsets], axis=0), axis=0) > 0).all()
    assert np.bincount(subsets.ravel()) / 20_000 == pytest.approx(np.full(16, 3 / 8), abs=0.015)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_scores_equal_a_scikit_learn_loop_up_to_resampling_error():
    layers = cohort()
    ours = edge_matrix(run(layers).tables["edges"], "score", GENES, GENES)
    standard = (stats.zscore(layers[name].to_numpy().T) for name in ("methylation", "expression"))
    theirs = scikit_learn_scores(*standard, resamples=1200)
    assert np.array_equal(np.isnan(ours), np.isnan(theirs))
    assert np.nanmean(np.abs(ours - theirs)) < 0.008
    assert abs(np.nanmean(ours - theirs)) < 0.003


def test_planted_edges_lead_with_their_signs_and_direction():
    edges = by_pair(run(cohort()))
    assert set(edges.index[:2]) == {("G00", "G01"), ("G00", "G02")}
    assert set(edges.query("q < 0.05").index) == set(edges.index[:2])
    assert edges["sign"]["G00", "G01"] == 1
    assert edges["sign"]["G00", "G02"] == -1


def test_the_sign_follows_a_probe_that_rises_with_its_own_gene():
    layers = cohort()
    layers["methylation"].loc["G00"] *= -1
    assert by_pair(run(layers))["sign"]["G00", "G01"] == 1


def test_noise_genes_are_rarely_significant_and_not_never():
    p = pd.concat(
        by_pair(run(cohort(seed), seed=seed)).query("regulator != 'G00'")["p"] for seed in range(10)
    )
    assert 0.005 < (p < 0.05).mean() < 0.06


def test_results_depend_on_the_seed_alone():
    layers = cohort()
    first = run(layers).tables["edges"]
    reordered = {name: layer.iloc[::-1, ::-1] for name, layer in layers.items()}
    pd.testing.assert_frame_equal(
        first, run(reordered, threads=3).tables["edges"], check_exact=True
    )
    assert not first["score"].equals(run(layers, seed=1).tables["edges"]["score"])


def test_units_do_not_matter():
    layers = cohort()
    rescaled = {name: layer.mul(range(1, 15), axis=0) + 7 for name, layer in layers.items()}
    pd.testing.assert_frame_equal(run(layers).tables["edges"], run(rescaled).tables["edges"])


def test_several_layers_are_averaged():
    layers = cohort() | {"copy_number": cohort(1)["methylation"]}
    edges = run(layers).tables["edges"]
    alone = by_pair(run(layers, layers=["copy_number"]))["score"]
    assert np.allclose(
        edges["score"], (edges["score_methylation"] + edges["score_copy_number"]) / 2
    )
    assert np.allclose(
        alone[pd.MultiIndex.from_frame(edges.iloc[:, :2])], edges["score_copy_number"]
    )


def test_a_layer_without_the_genes_is_left_out_and_named():
    result = run(cohort() | {"copy_number": cohort(1)["methylation"].add_prefix("X", axis=0)})
    edges = result.tables["edges"].drop(columns="same_segment")
    pd.testing.assert_frame_equal(edges, run(cohort()).tables["edges"])
    assert result.warnings[0].startswith("Copy number was left out. There is no copy number")


def test_the_convergence_curve_falls_as_the_root_of_the_resamples():
    curve = run(cohort()).tables["convergence"]
    assert curve["resamples"].iloc[-1] == 10_000
    errors = curve["standard_error"]
    assert errors.iloc[0] / errors.iloc[-1] == pytest.approx(10**0.5, rel=0.3)


def test_awkward_genes_are_named_and_leave_no_nan():
    layers = cohort()
    methylation = layers["methylation"].drop("G13")
    methylation.loc["G03"] = 0.1
    methylation.loc["G04"] = methylation.loc["G05"]
    methylation.iloc[6, :150] = methylation.iloc[7, :5] = np.nan
    result = run(layers | {"methylation": methylation})
    edges, facts = result.tables["edges"], result.summary["layers"]["methylation"]
    assert list(edges.columns[edges.isna().any()]) == ["specificity_p", "specificity_q"]
    assert set(GENES) - set(edges["regulator"]) == {"G03", "G06", "G13"}
    assert (facts["unusable_genes"], facts["collinear_genes"], facts["missing_values"]) == (2, 2, 5)
    for words in ("no methylation for 1 gene: G13", "2 genes: G03, G06", "2 genes: G04, G05"):
        assert any(words in warning for warning in result.warnings)


def test_correlations_use_the_samples_that_both_genes_have():
    layers = cohort()
    layers["methylation"].iloc[0, :60] = layers["expression"].iloc[1, 40:90] = np.nan
    expected = layers["methylation"].loc["G00"].corr(layers["expression"].loc["G01"])
    assert by_pair(run(layers))["correlation_methylation"]["G00", "G01"] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("options", "pairs"),
    [
        ({"gene_names": GENES[:2]}, 2),
        ({"gene_names": GENES[:7]}, 42),
        ({"regulators": ["G00"]}, 13),
        ({"regulators": GENES[:5]}, 65),
        ({"targets": GENES[:3]}, 39),
        ({"targets": ["G01"], "regulators": GENES[2:]}, 12),
        ({"targets": ["G01"]}, 13),
        ({"regulators": GENES[:6], "targets": GENES[4:8]}, 22),
    ],
)
def test_few_or_different_regulators_and_targets(options, pairs):
    edges = run(cohort(), **options).tables["edges"]
    assert len(edges) == pairs
    assert edges["score"].between(0, 1).all()
    assert edges["p"].between(0, 1).all()


def test_expression_alone_warns_about_direction():
    result = run({"expression": cohort()["expression"]})
    assert any("direction" in warning for warning in result.warnings)


@pytest.mark.parametrize(
    ("layers", "options", "message"),
    [
        (cohort(samples=8), {}, "needs 12 samples"),
        (cohort(samples=13), {"subset_size": 7}, "Lower the subset size"),
        (cohort(), {"layers": ["copy_number"]}, "copy number: it was not given"),
        (cohort(), {"gene_names": ["G00"]}, "a different gene"),
        (cohort(), {"batch": "plate"}, "needs a clinical table"),
        (cohort() | {"methylation": cohort()["methylation"].add_prefix("x")}, {}, "No sample"),
        (cohort() | {"methylation": cohort()["methylation"] * 0}, {}, "No chosen gene"),
    ],
)
def test_refusals_name_the_cause(layers, options, message):
    with pytest.raises(InputError, match=message):
        run(layers, **options)


def test_batch_correction_equals_limma():
    table = pd.read_csv(Path(__file__).parent / "reference" / "batch_effects.tsv", sep="\t")
    ours = remove_batch_effects(table.filter(like="before").T, table["batch"])
    np.testing.assert_allclose(ours, table.filter(like="after").T, atol=1e-12)


def test_batch_correction_removes_edges_that_batches_made():
    layers = cohort()
    samples = layers["expression"].columns
    batch = np.arange(len(samples)) % 2
    layers["methylation"].loc["G05"] += 4 * batch
    layers["expression"].loc["G06"] += 4 * batch
    rows = samples.str.lower()
    layers["clinical"] = Clinical(pd.DataFrame({"patient": samples, "plate": batch * 1.0}, rows))
    assert by_pair(run(layers))["q"]["G05", "G06"] < 0.001
    assert by_pair(run(layers, batch="plate"))["q"]["G05", "G06"] > 0.05


def test_genes_in_one_segment_are_found_even_when_most_calls_are_zero():
    calls = np.random.default_rng(0).choice([-1.0, 0, 1], (3, 400), p=[0.05, 0.9, 0.05])
    calls[1, :300] = calls[0, :300]
    assert same_segment(calls, calls).tolist() == [[1, 1, 0], [1, 1, 0], [0, 0, 1]]


def test_a_shared_segment_is_no_evidence_of_an_edge():
    copy_number = cohort(1)["methylation"].round(2)
    copy_number.loc["G05"] = copy_number.loc["G06"]
    expression = cohort()["expression"] + 2 * copy_number
    edge = by_pair(run({"expression": expression, "copy_number": copy_number})).loc["G05", "G06"]
    assert edge["correlation_copy_number"] > 0.5
    assert edge["same_segment"]
    assert edge["p"] == 1
    assert edge["verdict"] == "same segment"


@needs_real_data
def test_foxa1_to_esr1_scores_as_in_the_paper():
    assert len(table_1_genes()) == 18
    scores = by_pair(run(methylation_of(table_1_genes())))["score"]
    assert scores["FOXA1", "ESR1"] == pytest.approx(0.75, abs=0.03)
