"""What must not pose as a link or as rewiring: cell mixture, level, noise, gaps and replicates."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import grn_dash
from grn_dash.data.covariates import residuals
from grn_dash.data.detection import barely_expressed, typical_level
from grn_dash.data.markers import MARKERS
from grn_dash.data.mixture import LEVEL, mixture_of
from grn_dash.data.programmes import broad_programmes
from grn_dash.figures.paradigm.wording import finding
from grn_dash.paradigm.methods_text import describe
from grn_dash.paradigm.stored import view_of
from tests.real_data import SAMPLE_DATA
from tests.sample_runs import paradigm_run, sample_table, with_truth

PATHWAY = SAMPLE_DATA / "pathway.tab"
EXPRESSION = sample_table("expression.tsv").set_index("gene")
IS_WORSE = np.arange(300) % 2 == 0
GROUPS = pd.DataFrame({"sample": EXPRESSION.columns, "group": np.where(IS_WORSE, "worse", "same")})


def noise(seed=0):
    values = np.random.default_rng(seed).normal(size=EXPRESSION.shape)
    return pd.DataFrame(values, EXPRESSION.index, EXPRESSION.columns)


def run_on(expression, **options):
    return grn_dash.run_paradigm(pathway=PATHWAY, expression=expression, rounds=0, **options)


def compared(run, clinical=GROUPS, **options):
    options = {"column": "group", "permutations": 100, **options}
    return grn_dash.run_compare(run, clinical=clinical, **options)


def test_the_planted_mixture_is_caught_and_named():
    run = paradigm_run()
    links = with_truth(run.tables["links"])
    planted = links[links["truth"] == "cell mixture"]
    assert planted[["verdict", "reason"]].to_numpy().tolist() == [["cell mixture", "T cells"]] * 4
    assert planted["unadjusted_correlation"].min() > 0.5
    assert (links["verdict"][links["truth"] == "active"] == "cell mixture").sum() <= 1
    assert run.summary["adjusted_for"] == [LEVEL, "T cells"]
    assert "adjusted for sample level and cell mixture (T cells)" in describe(run)
    assert "share of normal cells (T cells)" in finding(run, planted.iloc[0])


@pytest.mark.parametrize("options", [{"as_published": True}, {"adjust": False}])
def test_without_adjustment_the_mixture_passes_for_regulation(options):
    run = run_on(EXPRESSION, **options)
    planted = with_truth(run.tables["links"]).query("truth == 'cell mixture'")
    assert (planted["verdict"] == "specific").all()
    assert run.summary["adjusted_for"] == []
    assert "T cells" in run.tables["traits"]


def test_a_marker_that_is_really_regulated_does_not_adjust_itself_away():
    expression = EXPRESSION.drop(["CD2", "CD247", "CD3D", "CD3E"])
    regulator = noise(1).iloc[0]
    expression.loc[["TBX21", "LCK", "GZMB", "IFNG", "PRF1"]] += regulator
    link = run_on(expression).tables["links"].query("child == 'LCK'").iloc[0]
    assert link["verdict"] == "specific"
    without = mixture_of(expression).scores_without("LCK")["T cells"]
    assert (
        abs(without.corr(regulator))
        < 0.1
        < mixture_of(expression).scores["T cells"].corr(regulator)
    )


def test_a_cell_type_is_scored_only_where_its_markers_move_together():
    random = np.random.default_rng(0)
    genes = [*MARKERS["Fat"], *MARKERS["B cells"], *(f"G{n}" for n in range(200))]
    fat, offset = random.normal(size=(2, 80))
    expression = pd.DataFrame(random.normal(size=(len(genes), 80)), genes) + 2 * offset
    expression.loc[MARKERS["Fat"]] += 1.5 * fat
    scores = mixture_of(expression).scores
    assert list(scores) == [LEVEL, "Fat"]
    assert scores["Fat"].corr(pd.Series(fat)) > 0.95 < scores[LEVEL].corr(pd.Series(offset))


def test_an_offset_per_sample_makes_neither_links_nor_rewiring():
    offset = np.random.default_rng(1).normal(size=300) * np.where(IS_WORSE, 1.2, 0.2)
    # Left as it is by the reader, which would take away an offset this plain.
    run = run_on(9 + noise() + offset, choices={"expression": {"levels": "keep"}})
    verdicts = run.summary["verdicts"]
    assert verdicts["specific"] + verdicts["associated"] <= 2
    assert verdicts["sample level"] > 80
    assert compared(run).summary["rewired"] <= 1


def unequal_noise():
    return EXPRESSION + 1.5 * noise() * IS_WORSE


def proportional_noise():
    return EXPRESSION + noise().mul(EXPRESSION.std(axis=1), axis=0) * IS_WORSE


def missing_values():
    return EXPRESSION.mask((noise() > 0) & IS_WORSE)


def another_scale():
    return EXPRESSION + EXPRESSION.sub(EXPRESSION.mean(axis=1), axis=0) * IS_WORSE


@pytest.mark.parametrize(
    ("worsened", "is_matched"),
    [
        (unequal_noise, True),
        (proportional_noise, True),
        (missing_values, True),
        (another_scale, False),
    ],
)
def test_poorer_data_in_one_group_is_not_rewiring(worsened, is_matched):
    summary = compared(run_on(worsened())).summary
    assert summary["rewired"] <= 2 and summary["tested_for_rewiring"] > 110
    assert (min(summary["matched"]["same"].values()) < 0.7) == is_matched
    assert min(summary["matched"]["worse"].values()) > 0.95


def test_planted_rewiring_survives_a_noisier_group():
    clinical = sample_table("clinical.tsv")
    expression = EXPRESSION + 0.6 * noise() * (clinical["subtype"] == "LumA").to_numpy()
    result = compared(run_on(expression), clinical, column="subtype", groups=("Basal", "LumA"))
    rewired = with_truth(result.tables["links"]).query("rewiring_q < 0.05")
    assert 5 <= (rewired["truth"] == "subtype-specific").sum() >= len(rewired) - 2


def test_a_patient_counts_once():
    patients = np.arange(300) // 5
    expression = 9 + noise().iloc[:, patients].to_numpy() + 0.1 * noise(1)
    clinical = GROUPS.assign(
        patient=[f"p{n}" for n in patients], group=np.where(patients % 2, "a", "b")
    )
    run = run_on(expression, clinical=clinical)
    assert (run.summary["samples"], run.summary["patients"]) == (300, 60)
    assert run.summary["counts"]["supported"]["real"] <= 2
    assert run_on(expression).summary["counts"]["supported"]["real"] > 20
    result = compared(run, clinical)
    assert result.summary["groups"] == {"a": 30, "b": 30}
    assert result.summary["rewired"] <= 1


def test_traits_serve_as_groups_covariates_and_tracks():
    run, clinical = paradigm_run(), SAMPLE_DATA / "clinical.tsv"
    result = grn_dash.run_compare(run, column="T cells group", permutations=100, rewiring=False)
    assert result.summary["groups"] == {"high": 100, "low": 100, "middle": 100}
    scores = run.tables["traits"].merge(result.tables["samples"]).groupby("group")["T cells"]
    assert (
        scores.max()["low"] < scores.min()["middle"] < scores.max()["middle"] < scores.min()["high"]
    )
    survival = grn_dash.run_survival(
        run, clinical=clinical, column="subtype", covariates="T cells score"
    )
    assert survival.tables["hazard_ratios"].astype(str).stack().str.contains("T cells").any()
    assert "T cells group" in grn_dash.run_cluster(run, bootstraps=10).summary["track_levels"]


def test_residuals_with_gaps_equal_a_fit_on_the_known_values():
    random = np.random.default_rng(0)
    design = np.column_stack([np.ones(40), random.normal(size=(40, 3))])
    values = np.where(random.random((6, 40)) < 0.4, np.nan, random.normal(size=(6, 40)))
    for row, found in zip(values, residuals(values, design), strict=True):
        known = ~np.isnan(row)
        fit = design @ np.linalg.lstsq(design[known], row[known])[0]
        assert_allclose(found, row - fit, atol=1e-3)


@pytest.mark.parametrize("shape", [(400, 40), (300, 500)])
def test_broad_programmes_are_the_leading_singular_vectors(shape):
    random = np.random.default_rng(0)
    values = random.normal(size=(shape[0], 3)) * (3, 2, 1) @ random.normal(size=(3, shape[1]))
    values += random.normal(size=shape)
    z = (values - values.mean(axis=1, keepdims=True)) / values.std(axis=1, keepdims=True)
    overlap = np.linalg.svd(z)[2][:3] @ broad_programmes(values, 3)
    assert_allclose(np.abs(overlap), np.eye(3), atol=1e-3)


def test_a_barely_expressed_gene_is_no_evidence_but_one_on_in_a_subtype_is():
    expression, random = EXPRESSION.copy(), np.random.default_rng(0)
    expression.loc["CENPA"] = np.log2(1 + random.poisson(0.7, 300))
    expression.loc["PLK1"] = expression.loc["PLK1"].where(lambda x: x > x.quantile(0.75), 0) * 1.2
    values = expression.to_numpy()
    assert list(expression.index[barely_expressed(values, typical_level(values))]) == ["CENPA"]
    run = run_on(expression)
    link = view_of(run).links.query("child == 'CENPA'").iloc[0]
    assert (link["verdict"], link["reason"]) == ("untestable", "child barely expressed")
    assert "CENPA is barely expressed" in finding(run, link)
