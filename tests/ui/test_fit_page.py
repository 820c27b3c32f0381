import pandas as pd


def test_the_counts_stand_beside_their_controls(tab):
    tab.open("fit")
    assert "300 of 300" in tab.page.inner_text(".facts")
    drawn = tab.panel("fit-counts").inner_text()
    assert all(name in drawn for name in ("Real activators", "Shuffled", "Relabelled"))
    tab.click("Gene to gene", within="fit-signs")
    assert "two measured genes" in tab.panel("fit-signs").inner_text()


def test_learning_and_coregulators(tab):
    tab.open("fit").click("Learning")
    assert "Converged (300)" in tab.panel("fit-convergence").inner_text()
    tab.choose("fit.table", "Translation")
    assert "translation regulation" in tab.panel("fit-tables").inner_text()
    tab.click("Co-regulators")
    tab.panel("fit-coregulators").locator("tbody tr").first.click()
    assert tab.settle().view("link")


def test_activities_and_the_factor_graph_download(tab):
    tab.open("fit", **{"fit.tab": "exports"})
    ipl = pd.read_csv(tab.download(tab.page.get_by_text("Download TSV")), sep="\t", index_col=0)
    assert ipl.shape[1] == 300 and ipl.loc["FOXM1"].std() > 0
    bare = tab.download(tab.page.get_by_text("Download .fg")).read_text()
    tab.choose("fit.sample", ipl.columns[0])
    observed = tab.download(tab.page.get_by_text("Download .fg")).read_text()
    assert "active\tFOXM1" in bare and len(observed) > len(bare)


def test_the_g_test_joins_the_controls_when_it_is_asked_for(tab):
    assert "Pass the" not in tab.open("fit").panel("fit-counts").inner_text()
    tab.click("Add the paper’s G-test").finish_jobs()
    drawn = tab.panel("fit-counts").inner_text()
    assert "Pass the" in drawn and "Add the paper" not in drawn


def test_the_scores_of_cell_mixture_are_listed_and_serve_as_groups(tab):
    tab.open("fit").click("Cell mixture")
    assert "cell mixture (T cells)" in tab.page.inner_text("main")
    assert "T cells" in tab.panel("fit-traits").locator("thead").inner_text()
    tab.open("links", gene="GZMB").choose("groups.by", "T cells group")
    assert "high (100)" in tab.figure("inspector-activity").inner_text()
