import io
import re
import zipfile

import networkx as nx
import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.ui.dashboard import Tab
from tests.ui.network import Canvas, search

# The regulator of FOXM1, whose other targets are not on screen at first.
E2F = "E2F1/DP (complex)"


@pytest.fixture
def canvas(tab, server):
    """The neighbourhood of FOXM1, with nothing selected and no saved layout."""
    for saved in server.workspace.root.glob("layouts/*.json"):
        saved.unlink()
    tab.open("links", dataset="sample", **{"links-network.steps": "gene:FOXM1"})
    return Canvas(tab)


def test_expanding_hiding_undo_and_back_leave_the_other_nodes_where_they_were(tab, canvas):
    start = canvas.places()
    canvas.click(E2F)
    assert tab.view("gene") == canvas.values(".chosen", "name") == [E2F]
    canvas.press("Downstream")
    expanded = canvas.places()
    assert expanded.items() > start.items()
    canvas.press("Hide")
    assert canvas.places() == {name: at for name, at in expanded.items() if name != E2F}
    canvas.press("Undo")
    assert canvas.places() == expanded
    canvas.press("Undo")
    assert canvas.places() == start
    tab.page.go_back()
    assert canvas.places() == expanded
    tab.page.reload()
    assert canvas.places() == expanded


def test_search_opening_a_complex_and_pinning(tab, canvas):
    start = canvas.places()
    search(tab, "Add a gene", "myc/m")
    [complex_] = canvas.places().keys() - start.keys()
    canvas.press("Members")
    assert canvas.places().keys() - start.keys() == {complex_, "MYC", "MAX"}
    canvas.press("Pin node")
    search(tab, "Find a gene", "HIF1A")
    assert "FOXM1" not in canvas.places()
    assert canvas.values("[?pinned]", "name") == [complex_]
    canvas.press("Reset")
    assert tab.view("links-network.steps") == tab.view("gene") == []


def test_a_double_click_adds_neighbours_and_paths_join_two_genes(tab, canvas):
    start = canvas.places()
    canvas.click(E2F, times=2)
    assert canvas.places().items() > start.items()
    canvas.click("FOXM1")
    search(tab, "Paths to", "CCND1")
    expect(canvas.card.get_by_role("status")).to_contain_text("path from CCND1 to FOXM1")
    expect(canvas.card.get_by_role("status")).to_contain_text(re.compile("CCND1 › .* › FOXM1"))
    lit = zip(*(canvas.values("edge.chosen", end) for end in ("source", "target")), strict=True)
    assert nx.has_path(nx.DiGraph(list(lit)), "n CCND1", "n FOXM1")


def test_a_dragged_layout_is_saved_and_exported_but_moves_nothing_in_another_tab(
    tab, canvas, browser, server
):
    start = canvas.places()
    other = Tab(browser, server.address)
    other.open("links", dataset="sample", **{"links-network.steps": "gene:FOXM1"})
    canvas.drag("CENPA", -60, 25)
    dragged = canvas.places()
    assert [name for name in start if dragged[name] != start[name]] == ["CENPA"]

    Canvas(other).click(E2F)
    Canvas(other).press("Downstream")
    assert Canvas(other).places().items() > start.items()
    other.page.context.close()
    assert (canvas.places(), tab.view("gene")) == (dragged, [])

    tab.page.reload()
    assert canvas.places() == dragged
    graph = nx.read_graphml(tab.download(canvas.card.get_by_role("button", name="GraphML")))
    exported = [graph.nodes["CENPA"][axis] for axis in "xy"]
    assert exported == pytest.approx(dragged["CENPA"], abs=0.1)
    assert graph.edges["FOXM1", "CENPA"]["support_z"] > 0
    canvas.press("Tidy")
    assert canvas.places()["CENPA"] == start["CENPA"]


def test_exports_hold_the_names_on_screen_and_the_legend(tab, canvas):
    names = set(canvas.places())
    sif = tab.download(canvas.card.get_by_role("button", name="SIF"))
    rows = zipfile.ZipFile(io.BytesIO(sif.read_bytes())).read("network.sif").decode().splitlines()
    assert {name for row in rows for name in row.split("\t")[::2]} == names
    lines = [line for label in canvas.values("node", "label") for line in label.splitlines()]
    canvas.press("Export")
    tab.page.select_option("#export [name=format]", "svg")
    svg = tab.download(tab.page.locator("#export [name=save]")).read_text()
    assert "<image" not in svg
    assert [text for text in [*lines, "Activates"] if f">{text}<" not in svg] == []


def test_layouts_differ_and_colouring_moves_nothing(tab, canvas):
    start = canvas.places()
    tab.choose("links-network.colour", "Difference")
    expect(canvas.card.locator(".network-legend")).to_contain_text("Mean IPL, Basal − the rest")
    assert canvas.places() == start
    red, _, blue = bytes.fromhex(canvas.values("[name = 'FOXM1']", "fill")[0][1:])
    assert red > blue + 20, "FOXM1 is planted as active in Basal"
    assert re.search(r"the rest: \d\.\d\d$", canvas.values("[name = 'FOXM1']", "hover")[0])
    tab.choose("links-network.colour", "Patient")
    assert len(set(canvas.values("node", "fill"))) > 2
    tab.choose("links-network.layout", "Layers")
    layered = canvas.places()
    assert layered != start
    assert layered["FOXM1"][0] < layered["CENPA"][0]


def test_a_named_set_is_found_from_any_page(tab, server):
    tab.open("runs", dataset="sample")
    members = server.workspace.dataset("sample").study.parts["gene_sets"].members
    name = members["gene_set"].iat[0]
    search(tab, "Find a gene", name)
    shown = Canvas(tab).places().keys()
    assert shown
    assert shown <= set(members["gene"][members["gene_set"] == name])


def test_the_keyboard_reaches_a_node(tab, canvas):
    canvas.element.press("ArrowRight")
    first = canvas.values(".cursor", "name")
    canvas.element.press("ArrowRight")
    [second] = canvas.values(".cursor", "name")
    assert canvas.places()[second][0] > canvas.places()[first[0]][0]
    canvas.element.press("Enter")
    assert tab.view("gene") == [second]


def test_the_wheel_zooms_only_when_the_card_is_enlarged(tab, canvas):
    def zoom_after_wheel():
        before = canvas.ask("cy => cy.zoom()")
        tab.page.mouse.move(*canvas.point("name", "FOXM1"))
        tab.page.mouse.wheel(0, -120)
        return canvas.ask("cy => cy.zoom()") / before

    height = canvas.element.bounding_box()["height"]
    assert zoom_after_wheel() == 1
    canvas.press("Enlarge")
    assert canvas.element.bounding_box()["height"] > 1.4 * height
    assert zoom_after_wheel() > 1


def test_inferred_edges_are_laid_over_the_pathway_and_can_be_inspected(tab):
    canvas = Canvas(tab.open("links", dataset="sample").choose("links-network.overlay", "DBN"))
    expect(canvas.card.locator(".network-legend")).to_contain_text("Inferred")
    assert canvas.values("edge[?link]", "link")
    edge = canvas.values("edge[?edge]", "edge")[0]
    canvas.click(edge, key="edge")
    assert tab.view("edge") == [edge]
    expect(tab.panel("inspector")).to_contain_text("probability")


def test_undo_takes_back_a_drag(tab, canvas):
    start = canvas.places()
    canvas.drag("CENPA", -60, 25)
    assert canvas.places() != start
    canvas.press("Undo")
    assert canvas.places() == start


def test_an_export_holds_the_nodes_that_a_zoom_left_in_sight(tab, canvas):
    everything = set(canvas.places())
    for _ in range(3):
        canvas.card.locator("[data-camera=in]").click()
    drawn = pd.read_table(tab.download(canvas.card.get_by_role("button", name="Data")))
    assert set() < {*drawn["source"], *drawn["target"].dropna()} < everything


def test_a_row_beyond_the_limit_is_drawn_and_hiding_stays_in_its_network(tab):
    keys = {"dataset": "sample", "inference.edges": "25", "inference-edges.sort": "+score"}
    canvas = Canvas(tab.open("inference", **keys), "inference-network")
    tab.panel("inference-edges").locator("tbody tr").first.click()
    assert canvas.values(".chosen", "edge") == tab.view("edge") != []

    in_dbn = Canvas(tab.open("inference", **keys).click("DBN on time series"), canvas.name).places()
    shared = min(Canvas(tab.click("CCA on a cohort"), canvas.name).places().keys() & in_dbn.keys())
    canvas.click(shared)
    canvas.press("Hide")
    assert shared not in canvas.places()
    assert shared in Canvas(tab.click("DBN on time series"), canvas.name).places()


def test_a_typed_probability_stays_as_typed(tab):
    tab.open("inference", dataset="sample", **{"inference.method": "dbn"})
    field = tab.page.locator("[data-key='inference.probability'] input").last
    field.fill("0.99")
    field.press("Enter")
    expect(tab.panel("inference-edges")).to_contain_text("at least 0.99")
