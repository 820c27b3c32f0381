import numpy as np
import pandas as pd
import pytest
from lifelines.utils import concordance_index

import grn_dash
from grn_dash.api.report import report_html
from grn_dash.outcomes import parent
from grn_dash.outcomes.survival.concordance import concordance
from tests.real_data import SAMPLE_DATA
from tests.sample_runs import paradigm_run
from tests.validation.cohorts import second_cohort

OWN = {name: SAMPLE_DATA / f"{name}.tsv" for name in ("expression", "copy_number", "clinical")}


@pytest.fixture(scope="module", params=["paradigm", "regulators"])
def source(request):
    if request.param == "paradigm":
        return paradigm_run()
    return grn_dash.run_regulators(
        expression=OWN["expression"],
        regulons=SAMPLE_DATA / "known_network.tsv",
        gene_sets=SAMPLE_DATA / "gene_sets.gmt",
    )


@pytest.fixture(scope="module")
def lasso(source):
    return grn_dash.run_cox(source, clinical=OWN["clinical"], repeats=1, permutations=39)


def test_a_cohort_applied_to_itself_gives_its_own_clusters_and_risks(source, lasso):
    clusters = grn_dash.run_cluster(source, bootstraps=10, method="hierarchical")
    placed = grn_dash.run_validate(clusters, **OWN)
    assert placed.tables["samples"]["cluster"].equals(clusters.tables["samples"]["cluster"])
    scored = grn_dash.run_validate(lasso, **OWN)
    risks = scored.tables["samples"].set_index("sample")["risk"]
    model = lasso.tables["coefficients"].set_index("feature")["coefficient"]
    stored = pd.concat([parent.activities(source), parent.link_scores(source)]).loc[model.index].T
    fitted = (stored - stored.mean()) / stored.std(ddof=0) @ model
    np.testing.assert_allclose(risks[fitted.index], fitted, atol=1e-4)
    assert "discrimination" not in scored.tables and not scored.summary["independent"]


def test_the_lasso_predicts_a_second_cohort_without_reading_its_outcomes(lasso):
    second = second_cohort()
    second["clinical"]["stage"] = np.resize(["Stage IA", "Stage IIB", "Stage III", "Stage X"], 300)
    run = grn_dash.run_validate(lasso, **second)
    patients = run.tables["samples"].join(second["clinical"], on="sample")
    expected = concordance_index(patients["os_days"], -patients["risk"], patients["os_event"])
    assert run.summary["c_index"] == pytest.approx(expected)
    assert run.summary["replicated"] and run.summary["adds_to_covariates"]
    assert run.summary["covariates"] == ["age", "stage"]
    assert list(run.tables["discrimination"]["patients"]) == [300, 225, 225]
    assert "predicted survival" in report_html(run).decode()

    # The best outcomes go to the highest risks: a model that was refitted would follow them.
    second["clinical"]["os_days"] = patients["risk"].rank().to_numpy() * 20
    reversed_ = grn_dash.run_validate(lasso, **second)
    pd.testing.assert_frame_equal(reversed_.tables["samples"], run.tables["samples"])
    assert reversed_.summary["c_index"] < 0.1 and not reversed_.summary["replicated"]


def test_a_cohort_with_few_of_the_genes_is_refused(lasso):
    expression = second_cohort()["expression"].filter(regex="^(CD|S)", axis=0)
    with pytest.raises(grn_dash.InputError, match=r"measure only \d+% of this model"):
        grn_dash.run_validate(lasso, expression=expression)


def test_the_error_of_the_c_index_is_that_of_the_jackknife():
    rng = np.random.default_rng(0)
    risk, event = rng.normal(size=150).round(1), rng.random(150) < 0.6
    time = rng.exponential(np.exp(-risk)).round(1)
    c, error = concordance(time, event, risk)
    left = [concordance_index(*(np.delete(x, i) for x in (time, -risk, event))) for i in range(150)]
    assert c == pytest.approx(concordance_index(time, -risk, event))
    assert error == pytest.approx(np.std(left) * np.sqrt(149), rel=0.03)
