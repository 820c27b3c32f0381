from dataclasses import replace

import numpy as np
import pytest
from lifelines.statistics import multivariate_logrank_test
from sklearn.metrics import adjusted_rand_score

import grn_dash
from grn_dash.api.provenance import methods_of
from grn_dash.figures.outcomes.overview import OVERVIEWS
from tests.figures.checked import checked
from tests.real_data import SAMPLE_DATA
from tests.sample_runs import paradigm_run, sample_table

CLINICAL = SAMPLE_DATA / "clinical.tsv"


@pytest.fixture(scope="module")
def runs():
    run = paradigm_run()
    clusters = grn_dash.run_cluster(run, clinical=CLINICAL, bootstraps=10)
    ward = grn_dash.run_cluster(run, method="hierarchical", clusters=3, bootstraps=10)
    return {
        "cluster": clusters,
        "cluster without survival": ward,
        "survival": grn_dash.run_survival(
            run, clinical=CLINICAL, clusters=[clusters, ward], entity="FOXM1", covariates="age"
        ),
        "cox": grn_dash.run_cox(run, clinical=CLINICAL, repeats=2, permutations=39),
        "enrich": grn_dash.run_enrich(run, gene_sets=SAMPLE_DATA / "gene_sets.gmt", top=10),
    }


def test_default_clusters_are_the_planted_subtypes_and_differ_in_survival(runs):
    run = runs["cluster"]
    patients = run.tables["samples"].merge(sample_table("clinical.tsv"))
    assert adjusted_rand_score(patients["subtype"], patients["cluster"]) > 0.85
    assert run.tables["clusters"]["stability"].min() > 0.75
    theirs = multivariate_logrank_test(*(patients[c] for c in ("os_days", "cluster", "os_event")))
    assert run.summary["logrank_p"] == pytest.approx(theirs.p_value, rel=1e-6, abs=0)
    assert run.summary["logrank_p"] < 1e-4


def test_the_planted_hazard_of_foxm1_is_found(runs):
    ratios = runs["survival"].tables["hazard_ratios"].query("kind == 'trend'")
    assert list(ratios["grouping"]) == ["FOXM1 activity"]
    assert ratios["lower"].iat[0] > 1.1


def test_the_model_predicts_the_planted_hazard(runs):
    assert runs["cox"].summary["c_index"] > 0.6
    assert runs["cox"].summary["c_index_p"] < 0.05


@pytest.mark.parametrize(
    ("name", "figures", "phrase"),
    [
        ("cluster", 11, "HOPACH"),
        ("cluster without survival", 8, "Ward's hierarchical method into 3"),
        ("survival", 7, "adjusted for age"),
        ("cox", 5, "39 permutations"),
        ("enrich", 1, "10 most specific links"),
    ],
)
def test_each_run_has_its_figures_and_methods(runs, name, figures, phrase):
    drawings = OVERVIEWS[runs[name].analysis](runs[name])
    assert len(drawings) == figures
    for drawing in drawings:
        assert len(drawing.data)
        assert "nan" not in drawing.caption.split()
    assert phrase in methods_of(runs[name])


def test_the_methods_say_when_only_a_part_was_clustered(runs):
    run = runs["cluster"]
    assert "a random 2,000" not in methods_of(run)
    assert "a random 2,000" in methods_of(replace(run, summary={**run.summary, "samples": 2001}))


def test_the_heat_map_keeps_each_sample_under_its_own_tracks(runs):
    drawing = OVERVIEWS["cluster"](runs["cluster"])[0]
    shown = drawing.data.set_index("sample")
    ipl = paradigm_run().tables["ipl"].set_index("entity")
    cells, *tracks = checked(drawing).data
    np.testing.assert_allclose(cells.z, ipl.loc[shown.columns[-len(cells.z) :], shown.index])
    (basal,) = [track for track in tracks if track.name == "Basal"]
    edges = zip(basal.x[0::5], basal.x[1::5], strict=True)
    columns = [i for left, right in edges for i in range(int(left + 0.5), int(right + 0.5))]
    truth = sample_table("clinical.tsv").query("subtype == 'Basal'")["sample"]
    assert set(shown.index[columns]) == set(truth)
