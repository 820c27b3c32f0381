import pandas as pd
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.ui.network import Canvas, search


@pytest.fixture
def links(server):
    runs = server.workspace.runs(server.workspace.dataset("sample"))
    return next(run for run in runs[::-1] if run.analysis == "paradigm").tables["links"]


def link_of(links, parent, child):
    return links.query("parent == @parent and child == @child")["link"].item()


def rows(tab):
    return tab.panel("links-table").locator("tbody tr")


@pytest.mark.parametrize("window", [(1280, 720), (1440, 900), (1920, 1080)])
def test_a_click_on_a_row_shows_its_heat_map_and_neighbourhood_without_scrolling(
    tab, links, window
):
    tab.page.set_viewport_size({"width": window[0], "height": window[1]})
    tab.open("links", dataset="sample")
    rows(tab).nth(6).click()
    link, canvas = links.sort_values("specificity_p", kind="stable").iloc[6], Canvas(tab)
    assert canvas.values(".chosen", "link") == [link["link"]]
    expect(canvas.card.get_by_role("heading")).to_contain_text("around")
    for part in (rows(tab).nth(6), canvas.element, tab.panel("inspector-wpmi").locator(".graph")):
        expect(part).to_be_in_viewport(ratio=0.99)
    assert f"{link['wpmi_up_up']:.3f}".replace("-", "−") in tab.panel("inspector-wpmi").inner_text()


def test_filters_and_search_narrow_the_table_its_download_and_the_wall(tab, links):
    tab.open("links", dataset="sample").choose("links.kind", "Sign opposite")
    tab.click(f"Specific {(links['verdict'] == 'specific').sum()}")
    table = pd.read_table(tab.download(tab.panel("links-table").get_by_text("TSV")), dtype=str)
    expected = links.query("verdict == 'specific' and direction == 'opposite'")["link"].tolist()
    assert table["link"].tolist() == expected != []
    wall = tab.figure("links-wall").locator(".bars .point")
    expect(wall).to_have_count(9 * min(len(expected), 8))
    tab.open("links", dataset="sample")
    for text in ("foxm1 cenpa", "FOXM1 → CENPA", "foxm1->cenpa"):
        expect(rows(tab.type("links-table.search", text))).to_have_count(1)
    expect(tab.figure("links-wall").locator(".bars .point")).to_have_count(9)


def test_the_header_finds_a_link_as_it_is_written_and_a_gene_by_its_usual_name(tab, links):
    search(tab.open("runs", dataset="sample"), "Find a gene", "foxm1->cenpa")
    assert tab.view("link") == [link_of(links, "FOXM1", "CENPA")]
    assert search(tab, "Find a gene", "p53").view("gene") == ["TP53"]


def test_a_wall_of_many_selected_links_says_how_many_it_leaves_out(tab, links):
    tab.open("links", dataset="sample", links=list(links["link"][:10]))
    expect(tab.panel("links-wall").locator("h2")).to_contain_text("first 8 of 10 selected links")


def test_testing_a_difference_opens_the_form_on_the_groups_on_display(tab, links):
    keys = {"link": link_of(links, "FOXM1", "CENPA"), "groups.by": "column:er_status"}
    tab.open("runs", dataset="sample", **keys).click("Groups", within="inspector-link")
    tab.click("Test the difference")
    expect(tab.page.locator("[data-key='compare.column']")).to_contain_text("er_status")


def test_gathered_rows_fill_the_wall_and_a_map_leads_to_its_link(tab):
    tab.open("links", dataset="sample")
    for row in (3, 5):
        rows(tab).nth(row).click(modifiers=["Control"])
    cells = tab.settle().figure("links-wall").locator(".bars .point")
    expect(cells).to_have_count(18)
    cells.nth(13).scroll_into_view_if_needed()
    cells.nth(13).click(force=True)
    expect(tab.page.locator(".inspector")).to_be_visible()
    assert tab.view("link") == tab.view("links")[1:]


def test_a_click_on_an_edge_inspects_it_and_keeps_the_network(tab, links):
    canvas = Canvas(tab.open("links", dataset="sample", gene="FOXM1"))
    before = canvas.places()
    canvas.click(link_of(links, "FOXM1", "CENPA"), key="link")
    expect(tab.page.locator(".inspector > h2")).to_have_text("FOXM1 → CENPA")
    assert canvas.places() == before


def test_every_tab_of_a_links_inspector_on_another_page(tab, links):
    tab.open("runs", dataset="sample", link=link_of(links, "FOXM1", "CENPA"))
    inspector = tab.panel("inspector")
    expect(inspector).to_contain_text("CENPA tends to be higher where FOXM1 is more active")
    for name, text in {
        "Groups": "by subtype, on one scale",
        "Data": "against FOXM1 expression, adjusted in 300 samples",
        "Co-regulators": "regulator",
        "Survival": "Log-rank test",
    }.items():
        tab.click(name, within="inspector-link")
        expect(inspector).to_contain_text(text)
    tab.click("Close the inspector")
    expect(tab.page.locator("aside")).to_be_hidden()


def test_following_a_gene_to_its_targets_and_their_links(tab, links):
    search(tab.open("runs", dataset="sample"), "Find a gene", "foxm")
    inspector = tab.panel("inspector")
    expect(inspector).to_contain_text("Inferred activity of FOXM1 by subtype")
    strongest = links.query("parent == 'FOXM1' and verdict == 'specific'").iloc[0]
    first = inspector.locator(".neighbours", has_text="Targets").first.locator("li").first
    first.get_by_role("button").nth(1).click()
    assert tab.view("link") == [strongest["link"]]
    tab.page.go_back()
    first.get_by_role("button").first.click()
    assert tab.view("gene") == [strongest["child"]]
    tab.page.go_back()
    tab.settle().click("List them all")
    count = ((links["parent"] == "FOXM1") | (links["child"] == "FOXM1")).sum()
    expect(tab.panel("links-table").locator(".paging")).to_contain_text(f"of {count}")


def test_unknown_names_are_explained_and_stay_text(tab):
    tab.open("links", dataset="sample", gene="<img src=x>")
    expect(tab.page.locator(".inspector > h2")).to_have_text("<img src=x>")
    tab.open("links", dataset="sample", link="gone")
    expect(tab.panel("inspector")).to_contain_text("does not have this link")
    tab.page.keyboard.press("/")
    tab.page.keyboard.type("(.*")
    expect(tab.page.get_by_role("option")).to_have_text("Nothing of that name here")


def test_open_search_suggestions_pass_an_accessibility_scan(tab):
    tab.open("links", dataset="sample", gene="FOXM1")
    tab.page.get_by_role("combobox", name="Find a gene").fill("E2F")
    expect(tab.page.get_by_role("option").first).to_be_visible()
    violations = Axe().run(tab.page).response["violations"]
    serious = [v for v in violations if v["impact"] in ("serious", "critical")]
    assert [(v["id"], v["nodes"][0]["html"]) for v in serious] == []


def test_the_wall_uses_the_width_of_its_card(tab):
    wall = tab.open("links", dataset="sample").figure("links-wall")
    assert wall.locator(".barlayer").bounding_box()["width"] > 0.8 * wall.bounding_box()["width"]


def test_on_a_small_laptop_the_network_is_readable_and_every_column_can_be_reached(tab):
    tab.page.set_viewport_size({"width": 1366, "height": 657})
    table = tab.open("links", dataset="sample").panel("links-table")
    table.locator("tbody tr").first.click()
    expect(tab.page.locator("aside")).to_be_visible()
    assert 12 * Canvas(tab).ask("cy => cy.zoom()") >= 9
    for heading in table.locator("th button").all():
        heading.click(trial=True, timeout=3000)


def test_no_key_is_lost_while_the_table_is_redrawn_under_its_search(tab):
    field = tab.open("links", dataset="sample").panel("links-table").get_by_placeholder("Search")
    for delay in (0, 30, 70):
        field.select_text()
        field.press_sequentially("FOXM1 CENPA", delay=delay)
        assert tab.settle().view("links-table.search") == [field.input_value()] == ["FOXM1 CENPA"]
