import pandas as pd
from playwright.sync_api import expect

from tests.ui.network import Canvas

DBN = {"dataset": "sample", "inference.method": "dbn"}


def downloaded(tab, panel, button="TSV"):
    file = tab.download(tab.panel(panel).get_by_role("button", name=button, exact=True))
    return pd.read_csv(file, sep="\t")


def test_pasted_genes_are_scored_and_then_refined_by_the_dbn(tab):
    tab.open("inference", dataset="sample").open_form("cca")
    pasted = "esr1 TFF1 GATA3 FOXA1 MYC ODC1 TP53 MDM2 BAX NOSUCH"
    tab.type("cca.gene_names", pasted)
    tab.run("cca")
    expect(tab.panel("cca-form")).to_contain_text("There is no expression for 1 gene: NOSUCH")
    assert {"ESR1 → TFF1", "TP53 → MDM2"} < set(downloaded(tab, "inference-edges")["edge"])
    tab.click("Refine these scores with the time series").open_form("dbn")
    tab.choose("dbn.prior_setting", "Mean of layers")
    tab.run("dbn")
    expect(tab.panel("inference-beta")).to_contain_text("agrees with the mean prior")
    priors = downloaded(tab, "inference-edges").set_index("edge")["prior_mean"]
    was_scored = [set(edge.split(" → ")) <= set(pasted.upper().split()) for edge in priors.index]
    assert list(priors.notna()) == was_scored and not all(was_scored)
    assert priors["ESR1 → TFF1"] > 0.5


def test_the_threshold_moves_the_network_and_the_table_without_a_job(tab, server):
    canvas = Canvas(tab.open("inference", **DBN), "inference-network")
    jobs, listed = len(server.workspace.jobs.all()), downloaded(tab, "inference-edges")
    likely = listed.query("score >= 0.5")
    assert set(canvas.values("edge", "edge")) == set(likely["edge"])
    tab.type("inference.probability", "0.94").page.keyboard.press("Enter")
    tab.settle().panel("inference-network").get_by_role("slider").press("ArrowRight")
    # Where few pass, the next best are drawn faintly.
    sure = set(listed["edge"][: max((listed["score"] >= 0.95).sum(), 25)])
    assert set(canvas.values("edge", "edge")) == sure < set(likely["edge"])
    assert len(server.workspace.jobs.all()) == jobs


def test_a_click_on_an_edge_shows_the_data_behind_it(tab):
    Canvas(tab.open("inference", **DBN), "inference-network").click("MYC → CDKN1A", key="edge")
    inspector = tab.panel("inspector")
    expect(inspector).to_contain_text("The known network has this edge.")
    expect(inspector).to_contain_text("it is inhibition")
    expect(tab.panel("inspector-step")).to_contain_text("CDKN1A next")
    tab.click("Cohort", within="inspector").choose("inspector.layer", "Copy number")
    expect(tab.panel("inspector-cohort")).to_contain_text("MYC copy number")
    tab.click("MYC", within="inspector")
    expect(inspector).to_contain_text("Targets by DBN")


def test_the_comparison_leads_from_the_grid_to_a_candidates_data(tab):
    tab.open("evaluation", dataset="sample")
    grid = downloaded(tab, "evaluation-grid").set_index("setting")
    area = grid.at["Expression", "cca_auc"]
    expect(tab.panel("evaluation-roc")).to_contain_text(f"{area:.3f} CCA, expression")
    tab.click("Known regulators").click("DBN").click("Scores and direction")
    expect(tab.panel("evaluation-known")).to_contain_text("of known regulators")
    expect(tab.panel("evaluation-known")).not_to_contain_text("CCA, expression")
    tab.click("Candidates").choose("evaluation.rank", "DBN, no prior")
    candidates = downloaded(tab, "evaluation-candidates")
    assert candidates["dbn_none"].is_monotonic_decreasing
    tab.panel("evaluation-candidates").locator("tbody tr").first.click()
    assert tab.settle().view("edge") == [candidates["edge"][0]]
    expect(tab.panel("inspector")).to_contain_text("The known network does not have this edge.")
