"""docs/tutorial-experiment.md step by step, and the page on the sample study."""

import zipfile

from playwright.sync_api import expect

from grn_dash.api.board import Board
from tests.ui.legibility import flaws
from tests.ui.test_tutorial import look, pin


def test_the_tutorial_goes_from_counts_to_three_legible_panels(tab, server, browser):
    earlier = Board(server.workspace).pins
    try:
        tab.open("data").click("Open the simulated experiment").finish_jobs()
        assert tab.page.locator(".readiness .ready button").all_inner_texts() == ["Regulators"]
        tab.go("regulators").run("regulators")
        expect(tab.panel("regulators-form")).to_contain_text("drug, control; paired by: cell_line")
        rows = tab.panel("regulators-regulators-table").locator("tbody tr")
        assert [rows.nth(n).locator("td").nth(1).inner_text() for n in (0, 1)] == ["TF07", "TF21"]
        look(tab, "experiment")
        pin(tab, "Regulators that stand out most")
        pin(tab, "Targets of TF07")
        rows.filter(has_text="TF33").click()
        sharers = tab.settle().panel("regulators-regulators-sharers")
        expect(sharers.locator("tbody tr").first).to_contain_text("TF07")
        pin(tab.click("Genes"), "Volcano plot")
        blank = browser.new_page()
        volcano = tab.panel("regulators-volcano").get_by_role("button", name="Export")
        assert flaws(blank, tab.export(volcano, format="svg").read_text(encoding="utf-8")) == []
        blank.close()

        button = tab.go("figures").page.get_by_role("button", name="Export…")
        bundle = zipfile.ZipFile(tab.export(button, save="bundle"))
        caption = bundle.read("caption.txt").decode()
        assert ") Targets of TF07" in caption and "paired by cell_line" in caption
        assert "Smyth" in bundle.read("methods.txt").decode()
        assert "--pairs=cell_line" in bundle.read("command.txt").decode()
    finally:
        board = Board(server.workspace)
        for added in board.pins[len(earlier) :]:
            board.remove(added.id)
        server.workspace.delete_dataset("experiment")


def test_a_regulator_leads_on_to_survival_clusters_and_links(tab, server):
    tab.open("regulators", dataset="sample")
    tab.panel("regulators-regulators-table").locator("tbody tr", has_text="FOXM1").click()
    expect(tab.settle().panel("regulators-regulators-evidence")).to_contain_text("more active")
    tab.click("Survival curves")
    expect(tab.panel("survival-curves")).to_contain_text("by FOXM1 activity")
    tab.click("Clusters", within="page").run("cluster")
    clustering = server.workspace.run(tab.view("cluster")[0])
    assert clustering.parent == tab.view("regulators")[0]
    expect(tab.panel("cluster-curves")).to_contain_text("by score cluster")
    expect(tab.click("Pathway links (IPLs)").panel("cluster-curves")).to_contain_text("IPL cluster")

    tab.go("regulators").click("Its links").choose("links-network.colour", "Difference")
    tab.choose("links-network.measure", "Score")
    expect(tab.panel("links-network")).to_contain_text("Mean score, Basal − the rest")
    expect(tab.panel("inspector")).to_contain_text("FOXM1 mRNA")


def test_paradigm_with_controls_points_here_before_it_runs(tab):
    tab.open("links", dataset="sample").open_form("paradigm")
    expect(tab.panel("links-advice")).to_be_empty()
    tab.open("links", dataset="sample", **{"paradigm.open": 1, "paradigm.control_samples": "S1"})
    assert "/regulators" in tab.click("Go to Regulators").page.url


def test_a_mutation_is_adjusted_for_subtype_and_asking_again_keeps_its_answer(tab):
    keys = {"dataset": "sample", "regulators.about": "mutation", "mutation.gene": "TP53 mutation"}
    tab.open("regulators", **keys, **{"mutation.combine": "0"})
    ask = tab.page.get_by_role("button", name="Show what it changes")
    ranking = tab.act(ask).finish_jobs().figure("regulators-regulators-ranking")
    expect(ranking).to_contain_text("TP53 mutation: mutant vs wild typeadjusted for subtype")
    boxes = tab.figure("regulators-regulators-activity")
    expect(boxes).to_contain_text("Activity score, unadjusted")

    answer = tab.view("regulators")
    assert tab.open("regulators", **keys).act(ask).finish_jobs().view("regulators") == answer
