import pytest
from sklearn.metrics import roc_auc_score

from tests.sample_runs import comparison, paradigm_run


def test_a_regulators_auc_and_counts_are_those_of_its_activities_and_links():
    run = comparison("Basal", "LumA")
    basal = run.tables["regulators"].query("group == 'Basal'").set_index("regulator")
    groups = run.tables["samples"].set_index("sample")["group"]
    activity = paradigm_run().tables["ipl"].set_index("entity")[groups.index]
    expected = [roc_auc_score(groups == "Basal", activity.loc[name]) for name in basal.index]
    assert basal["auc"].tolist() == pytest.approx(expected)
    assert basal.at["FOXM1", "auc"] > 0.85 and basal.at["FOXA1", "auc"] < 0.15
    links = paradigm_run().tables["links"].query("parent == 'FOXM1'")
    assert basal.at["FOXM1", "supported_links"] == (links["support_q"] < 0.05).sum()
