import pytest

import grn_dash
from grn_dash.api.provenance import methods_of
from grn_dash.figures.overviews import overview_of
from tests.real_data import SAMPLE_DATA

CLINICAL = SAMPLE_DATA / "clinical.tsv"


@pytest.fixture(scope="module")
def scored():
    """Two subtypes are tested, and every sample is scored."""
    return grn_dash.run_regulators(study=SAMPLE_DATA, column="subtype", groups=["Basal", "LumA"])


def test_scores_find_the_planted_subtypes_and_are_not_called_ipls(scored):
    run = grn_dash.run_cluster(scored, clinical=CLINICAL, bootstraps=10)
    assert run.summary["samples"] == scored.summary["samples"] > scored.summary["tested_samples"]
    assert run.tables["associations"].set_index("column").at["subtype", "cramers_v"] > 0.6
    texts = [methods_of(run), *(f"{d.caption} {d.figure.to_json()}" for d in overview_of(run))]
    assert not [text for text in texts if "IPL" in text or "ntegrated pathway" in text]


def test_the_planted_hazard_is_found_by_curves_and_by_the_lasso(scored):
    gene_set = scored.tables["set_activity"]["gene_set"][0]
    curves = grn_dash.run_survival(scored, clinical=CLINICAL, entity=["FOXM1", gene_set])
    assert curves.tables["tests"]["logrank_p"][0] < 0.01 and len(curves.tables["tests"]) == 2
    model = grn_dash.run_cox(scored, clinical=CLINICAL, permutations=39, repeats=1)
    assert model.summary["offered"] == scored.summary["regulators"] + scored.summary["gene_sets"]
    assert model.summary["c_index"] > 0.55 and "scores of regulators" in methods_of(model)


def test_a_time_course_has_no_patients():
    over_time = grn_dash.run_regulators(study=SAMPLE_DATA, min_targets=2)
    with pytest.raises(grn_dash.InputError, match="not of a signature or a series"):
        grn_dash.run_cluster(over_time)
