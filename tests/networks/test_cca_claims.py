import numpy as np
import pandas as pd
import pytest
from scipy import stats

from grn_dash.data.markers import MARKERS
from grn_dash.data.model import Clinical
from grn_dash.networks.cca.adjustment import AdjustedCohort
from grn_dash.networks.declarations import CcaOptions
from tests.networks.test_cca import by_pair, run

GENES = [*(f"G{i:03}" for i in range(400)), *MARKERS["T cells"]]
FEW = {"regulators": GENES[:10], "targets": GENES[10:50], "resamples": 3000}


def tumours(seed=0, *, infiltration=0.0, programme=0.0, planted=0.0, samples=200):
    """Methylation silences each gene. T cells and a broad programme move all; G000 drives G010."""
    rng = np.random.default_rng(seed)
    shape = len(GENES), samples
    cells, broad = rng.normal(size=(2, samples))
    loadings = rng.normal(size=(3, len(GENES), 1))
    loadings[1, 400:] = 3
    methylation = rng.normal(size=shape) + infiltration * loadings[0] * cells
    methylation += programme * loadings[2] * broad
    expression = rng.normal(size=shape) - methylation + infiltration * loadings[1] * cells
    expression[10] += planted * expression[0]
    names = [f"S{i:03}" for i in range(samples)]
    return {
        "expression": pd.DataFrame(expression, GENES, names),
        "methylation": pd.DataFrame(methylation, GENES, names),
    }


def test_cell_mixture_is_explained_away_and_leaves_the_score_alone():
    layers = tumours(infiltration=1)
    edges, unadjusted = (by_pair(run(layers, adjust=on, **FEW)) for on in (True, False))
    assert (unadjusted["verdict"] == "associated").sum() > 50
    assert set(edges["verdict"]) == {"explained away", "no evidence"}
    assert edges[["score", "q"]].sort_index().equals(unadjusted[["score", "q"]].sort_index())


def test_a_planted_edge_is_specific_and_a_broad_programme_only_associated():
    edges = by_pair(run(tumours(programme=0.6, planted=2), **FEW))
    assert (
        list(edges.query("verdict == 'specific'").index) == [("G000", "G010")] == [edges.index[0]]
    )
    assert (edges["verdict"] == "associated").sum() > 30


def test_random_regulators_have_uniform_specificity_p_values():
    runs = [run(tumours(seed, programme=0.6), **FEW) for seed in range(6)]
    p = pd.concat(result.tables["edges"]["specificity_p"] for result in runs)
    assert (p < 0.05).mean() == pytest.approx(0.05, abs=0.02)
    assert sum(result.summary["verdicts"]["specific"] for result in runs) <= 1


def test_regulators_chosen_by_variance_are_not_compared_with_random_genes():
    result = run(tumours(planted=2), most_genes=20)
    assert result.tables["edges"]["specificity_p"].isna().all()


def test_neighbours_on_a_chromosome_are_no_findings():
    layers, rng = tumours(), np.random.default_rng(1)
    copies = tumours(1)["methylation"]
    copies.loc["G010"] = copies.loc["G000"]
    copies.loc["G011"] = copies.loc["G001"] + rng.normal(0, 0.7, 200)
    edges = by_pair(
        run({"expression": layers["expression"] + 2 * copies, "copy_number": copies}, **FEW)
    )
    assert edges["score"].idxmax() == edges.index[-1] == ("G000", "G010")
    assert edges.loc["G001", "G011"]["q"] < 0.05
    assert edges.loc["G001", "G011"]["verdict"] == "explained away"


def test_the_adjusted_test_is_that_of_a_regression_on_one_sample_per_patient():
    rng = np.random.default_rng(0)
    samples = [f"S{i:03}" for i in range(60)]
    table = pd.DataFrame({"patient": [f"P{i // 2}" for i in range(60)]}, samples)
    table["plate"] = plate = np.arange(60) // 20 * 1.0
    expression = pd.DataFrame(rng.random((2, 60)) + plate, ["A", "B"], samples)
    cohort = AdjustedCohort({"expression": expression}, Clinical(table), CcaOptions(batch="plate"))
    r, p = cohort.correlation("expression", ["A"], cohort.targets(["B"]))
    x, y = expression.to_numpy()[:, ::2]
    terms = np.c_[x, pd.get_dummies(plate[::2])].astype(float)
    slopes, squares, *_ = np.linalg.lstsq(terms, y)
    t = slopes[0] / np.sqrt(squares[0] / 26 * np.linalg.inv(terms.T @ terms)[0, 0])
    assert r.item() == pytest.approx(t / np.sqrt(t**2 + 26))
    assert p.item() == pytest.approx(2 * stats.t.sf(abs(t), 26))
