import numpy as np
import pandas as pd
import pytest
from sklearn.decomposition import PCA

import grn_dash
from grn_dash.paradigm.joint_statistics import WPMI_COLUMNS
from grn_dash.paradigm.landscape import kinds
from tests.real_data import SAMPLE_DATA
from tests.sample_runs import landscape, paradigm_run, with_truth


def test_the_projection_equals_scikit_learns_up_to_sign():
    links = landscape().tables["links"]
    reference = PCA(2)
    coordinates = reference.fit_transform(links[WPMI_COLUMNS].to_numpy(float))
    assert links[["pc1", "pc2"]].abs().to_numpy() == pytest.approx(np.abs(coordinates), abs=1e-9)
    explained = landscape().summary["explained_variance"]
    assert explained == pytest.approx(reference.explained_variance_ratio_)


@pytest.mark.parametrize("seed", range(3))
def test_planted_kinds_are_numbered_from_inhibiting_to_activating(seed):
    random = np.random.default_rng(seed)
    kind = random.integers(-2, 3, 300)
    vectors = 0.05 * kind[:, None] * kinds.ACTIVATION + random.normal(0, 0.005, (300, 9))
    assert kinds.cluster(vectors, 5, seed).tolist() == (kind + 3).tolist()
    assert np.corrcoef(kinds.project(vectors).coordinates[:, 0], kind)[0, 1] > 0.99


def test_centroids_and_membership_account_for_every_link():
    tables = landscape().tables
    links, membership = tables["links"], tables["membership"].set_index(["cluster", "sign"])
    counts = pd.crosstab(links["cluster"], links["sign"]).stack()
    assert membership["links"].to_dict() == counts.to_dict()
    assert membership["supported"].sum() == (links["direction"] != "").sum()
    first = links.loc[links["cluster"] == 1, WPMI_COLUMNS].mean().to_numpy()
    assert tables["centroids"].loc[0, WPMI_COLUMNS].to_numpy() == pytest.approx(first)
    assert tables["centroids"]["activation"].is_monotonic_increasing


def test_reversed_links_are_contradicted_and_no_dead_link_is_among_the_strongest():
    contradicted = with_truth(landscape().tables["contradicted"])
    by_data = contradicted[contradicted["contradicted_by"] != "fit"]
    assert (by_data["truth"] == "reversed").sum() == 5
    assert len(by_data) <= 7
    strongest = with_truth(landscape().tables["strongest"])
    assert strongest["g"].is_monotonic_decreasing
    assert "dead" not in set(strongest["truth"])


def test_untestable_links_are_included_on_request():
    every = grn_dash.run_landscape(run=paradigm_run(), include="all", clusters=3)
    assert len(every.tables["links"]) == len(paradigm_run().tables["links"])
    assert "untestable" not in set(landscape().tables["links"]["verdict"])
    assert set(every.tables["links"]["cluster"]) == {1, 2, 3}


def test_too_few_links_are_refused(tmp_path):
    pathway = tmp_path / "pathway.tab"
    pathway.write_text("protein\tFOXM1\nprotein\tCENPA\nFOXM1\tCENPA\t-t>\n")
    run = grn_dash.run_paradigm(pathway=pathway, expression=SAMPLE_DATA / "expression.tsv")
    with pytest.raises(grn_dash.InputError, match="the run has 1 among testable links"):
        grn_dash.run_landscape(run=run)
