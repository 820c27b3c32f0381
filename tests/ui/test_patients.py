import pandas as pd
from playwright.sync_api import expect

from tests.sample_runs import sample_table

SURVIVAL = {"dataset": "sample", "patients.tab": "survival"}


def downloaded(tab, panel, button):
    file = tab.download(tab.panel(panel).get_by_role("button", name=button, exact=True))
    return pd.read_csv(file, sep="\t")


def test_clusters_lead_to_their_markers_and_their_tests(tab):
    tab.open("patients", dataset="sample")
    expect(tab.panel("cluster-heat-map")).to_contain_text("Basal")
    expect(tab.panel("cluster-curves")).to_contain_text("Log-rank p =")
    tab.click("3", within="cluster-markers")
    expect(tab.panel("cluster-marker-table")).to_contain_text("Markers of cluster 3")
    best = downloaded(tab, "cluster-marker-table", "TSV")["entity"][0]
    tab.panel("cluster-marker-table").locator("tbody tr").first.click()
    assert tab.settle().view("gene") == [best]
    tab.click("Hazard ratios and pairwise tests")
    expect(tab.panel("survival-pairwise").locator("tbody tr")).to_have_count(6)


def test_curves_follow_the_controls(tab):
    tab.open("patients", **SURVIVAL).click("Clinical column")
    tab.choose("survival.endpoint", "Progression-free survival")
    tab.choose("survival.within", "er_status: Positive")
    patients = sample_table("clinical.tsv").query("er_status == 'Positive'")
    events = downloaded(tab, "survival-groups", "TSV").set_index("group")["events"]
    assert events.to_dict() == patients.groupby("subtype")["pfs_event"].sum().to_dict()
    tab.choose("survival.covariates", "age").choose("survival.reference", "LumB")
    expect(tab.panel("survival-ratios")).to_contain_text("LumA vs LumB")
    expect(tab.panel("survival-ratios")).to_contain_text("age, per 1")
    tab.choose("survival.covariates", "TP53 mutation")
    expect(tab.figure("survival-ratios")).to_contain_text("TP53 mutation: ")


def test_a_link_is_found_drawn_and_kept_as_a_run(tab):
    tab.open("patients", **SURVIVAL).click("Gene or link").type("survival.find", "foxm1 cenpa")
    tab.click("FOXM1 → CENPA", within="survival-matches")
    expect(tab.panel("survival-curves").locator("h2")).to_contain_text("FOXM1 → CENPA score")
    tab.click("Keep as a run").finish_jobs().go("runs")
    expect(tab.panel("run-details")).to_contain_text("--link 'FOXM1 -t> CENPA'")


def test_closing_the_inspector_keeps_the_curves_and_a_split_shows_its_cut(tab):
    tab.open("patients", gene="ESR1", **SURVIVAL, **{"survival.by": "selection"})
    tab.click("Close the inspector")
    expect(tab.page.locator("aside")).to_be_hidden()
    expect(tab.panel("survival-curves").locator("h2")).to_contain_text("by ESR1")
    expect(tab.panel("survival-curves")).to_contain_text("(High from 0.")


def test_a_second_clustering_is_counted_and_drawn_beside_the_first(tab):
    tab.open("patients", dataset="sample").open_form("cluster").type("cluster.clusters", "3")
    tab.run("cluster")
    expect(tab.panel("cluster-headline")).to_contain_text("2 clusterings")
    tab.click("Clusterings side by side")
    for count in (3, 4):
        expect(tab.panel("clusterings-curves")).to_contain_text(f"{count} by HOPACH")


def test_a_model_is_fitted_within_a_subset(tab):
    quick = {"cox.permutations": "39", "cox.repeats": "1", "patients.tab": "model"}
    tab.open("patients", dataset="sample", **quick).open_form("cox")
    tab.choose("cox.within", "er_status: Positive").run("cox")
    size = (sample_table("clinical.tsv")["er_status"] == "Positive").sum()
    expect(tab.panel("model-risk-groups")).to_contain_text(f"{size} patients with er_status")
    expect(tab.panel("model-risk-groups")).to_contain_text("Permutation p")
    assert (downloaded(tab, "model-features", "TSV")["coefficient"] != 0).all()
