import re

import pandas as pd
import pytest

from tests.sample_runs import with_truth


@pytest.fixture
def subtypes(tab):
    """The first start's comparison of Basal with LumA."""
    return tab.open("subtypes", dataset="sample")


def downloaded(tab, panel, button="TSV"):
    path = tab.download(tab.panel(panel).get_by_role("button", name=button, exact=True))
    return pd.read_csv(path, sep="\t", comment="#")


def middle(locator):
    box = locator.bounding_box()
    return box["y"] + box["height"] / 2


def lasso(tab, panel, left, right):
    """Draw round the plot's full height, between two shares of its width."""
    area = tab.panel(panel).locator(".nsewdrag").first
    area.scroll_into_view_if_needed()
    box, mouse = area.bounding_box(), tab.page.mouse
    corners = [(left, 0.01), (right, 0.01), (right, 0.99), (left, 0.99)]
    for number, (x, y) in enumerate(corners):
        mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"], steps=3)
        if number == 0:
            mouse.down()
    mouse.up()
    tab.page.wait_for_timeout(200)
    return tab.settle()


def test_the_rewired_links_are_the_planted_ones_and_a_click_selects_everywhere(subtypes):
    assert "Basal n = 81" in subtypes.page.locator(".findings").inner_text()
    subtypes.page.locator(".findings dd button").click()
    rewired = with_truth(downloaded(subtypes.settle(), "subtypes-links"))
    assert rewired["truth"][:8].tolist() == ["subtype-specific"] * 8

    subtypes.panel("subtypes-links").locator("tbody tr", has_text="PGR").click()
    subtypes.settle()
    assert subtypes.view("link") == rewired.loc[rewired["child"] == "PGR", "link"].tolist()
    assert subtypes.panel("subtypes-scatter").locator(".clicked-link").count() == 1
    slopes = subtypes.figure("subtypes-slopes")
    ring, name = slopes.locator(".clicked-link"), slopes.locator(".y2tick", has_text="PGR")
    assert middle(ring) == pytest.approx(middle(name), abs=3)
    button = subtypes.panel("subtypes-slopes").get_by_role("button", name="Export")
    assert re.search(r"bold[^<]*PGR", subtypes.export(button, format="svg").read_text("utf-8"))
    assert "PGR" in subtypes.panel("subtypes-wpmi").locator("h2").inner_text()
    maps = downloaded(subtypes, "subtypes-wpmi", "Data")["wpmi"].to_numpy().reshape(3, 9)
    assert maps[2] == pytest.approx(maps[0] - maps[1])
    rows = subtypes.click("Links × groups").figure("subtypes-map")
    frame, name = rows.locator(".clicked-link"), rows.locator(".ytick", has_text="PGR")
    assert middle(frame) == pytest.approx(middle(name), abs=3)
    assert "ER alpha" in subtypes.panel("subtypes-regulator").locator("h2").inner_text()


def test_best_per_parent_and_a_lasso_narrow_the_other_views(subtypes):
    subtypes.page.get_by_role("switch", name="Best per parent").click()
    table = downloaded(subtypes.settle(), "subtypes-links")
    assert table["parent"].is_unique

    subtypes.panel("subtypes-scatter").locator(".graph").hover()
    subtypes.panel("subtypes-scatter").locator("[data-val='lasso']").click()
    lasso(subtypes, "subtypes-scatter", 0.7, 0.99)
    selected = table[table["link"].isin(subtypes.view("links"))]
    assert 0 < len(selected) < len(table)
    assert selected["rank (LumA)"].max() < table["rank (LumA)"].drop(selected.index).min()
    lines = downloaded(subtypes, "subtypes-slopes", "Data")
    assert set(lines["parent"]) <= set(selected["parent"])


def test_both_groups_networks_show_the_same_links_in_the_same_places(subtypes):
    subtypes.click("Network").click("Side by side")
    positions = """() => [...document.querySelectorAll("main div")].filter(e => e._cyreg?.cy)
        .map(e => e._cyreg.cy.nodes().map(node => [node.id(), node.position()]))
        .filter(nodes => nodes.length)"""
    subtypes.page.wait_for_function(f"({positions})().length == 2")
    first, second = subtypes.page.evaluate(positions)
    assert first == second


def test_groups_come_from_a_selection_of_samples_and_from_clusters(subtypes):
    subtypes.open_form("compare").click("Selected samples")
    lasso(subtypes, "subtypes-samples", 0.01, 0.45).run("compare")
    count = len(subtypes.view("samples"))
    assert f"selected n = {count}" in subtypes.page.locator(".findings").inner_text()

    subtypes.open_form("compare").click("Clusters").run("compare")
    assert "cluster 3" in subtypes.page.locator(".findings").inner_text()
    assert "by construction" in subtypes.panel("compare-form").inner_text()
    assert "rank (3)" in downloaded(subtypes, "subtypes-slopes", "Data")


def test_the_landscape_lists_contradicted_links_and_the_gene_sets_of_a_selection(tab):
    tab.open("landscape", dataset="sample").click("1", within="landscape-strongest")
    inhibiting = downloaded(tab, "landscape-strongest")
    assert set(inhibiting["cluster"]) == {1}
    assert (inhibiting["correlation"] < 0).all()
    tab.click("Contradicted links")
    contradicted = with_truth(downloaded(tab, "landscape-contradicted"))
    assert (contradicted["truth"] == "reversed").sum() == 5

    tab.click("Kinds of link").click("All", within="landscape-strongest")
    mitotic = downloaded(tab, "landscape-strongest").query("parent == 'FOXM1'")["link"]
    tab.open("landscape", dataset="sample", links=list(mitotic)).click("Gene sets").run("enrich")
    assert downloaded(tab, "landscape-gene-sets")["gene_set"][0] == "Mitosis"


def test_a_click_on_a_cluster_or_a_box_round_links_filters_the_landscapes_table(tab):
    tab.open("landscape", dataset="sample")
    bars = tab.figure("landscape-membership").locator(".bars .point path")
    widest = max(bars.all(), key=lambda bar: bar.bounding_box()["width"])
    widest.hover(force=True)
    tab.page.wait_for_timeout(100)
    widest.click(force=True)
    clusters = set(downloaded(tab.settle(), "landscape-strongest")["cluster"].astype(str))
    assert clusters == set(tab.view("landscape.among")) and len(clusters) == 1

    tab.figure("landscape-map").hover()
    tab.panel("landscape-map").locator("[data-val='lasso']").click()
    listed = downloaded(lasso(tab, "landscape-map", 0.01, 0.4), "landscape-strongest")
    assert set(listed["link"]) == set(tab.view("links")) != set()
