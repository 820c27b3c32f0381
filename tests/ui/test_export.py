import zipfile

from playwright.sync_api import expect

from grn_dash.api.board import Board
from tests.ui.legibility import flaws


def test_an_export_is_white_and_has_the_typed_labels_but_no_hidden_series(tab):
    tab.page.emulate_media(color_scheme="dark")
    card = (
        tab.open("subtypes", dataset="sample").page.locator(".card", has_text="Rank against").last
    )
    card.locator(".legend .traces", has_text="Ranks higher in LumA").locator(
        ".legendtoggle"
    ).click()
    tab.page.wait_for_function(
        "() => document.querySelector('.js-plotly-plot').data.some(t => t.visible === 'legendonly')"
    )
    card.get_by_role("button", name="Export").click()
    tab.page.get_by_label("Vertical axis").fill("<b>Basal</b> & co")
    tab.page.select_option("#export [name=format]", "svg")
    svg = tab.download(tab.page.locator("#export [name=save]")).read_text(encoding="utf-8")
    assert "&lt;b&gt;Basal&lt;/b&gt; &amp; co" in svg and "Simulated data" in svg
    assert "Ranks higher in Basal" in svg and "Ranks higher in LumA" not in svg
    assert "rgb(27, 31, 36)" not in svg


def test_an_edited_axis_title_keeps_its_subscript(tab):
    tab.open("regulators", dataset="sample").click("Genes").click("Export", "regulators-volcano")
    field = tab.page.get_by_label("Vertical axis")
    field.fill(f"{field.input_value()} value")
    tab.page.select_option("#export [name=format]", "svg")
    svg = tab.download(tab.page.locator("#export [name=save]")).read_text(encoding="utf-8")
    assert "p value" in svg and ">10</tspan>" in svg and "₁" not in svg


def test_a_zoomed_roc_has_ticks(tab):
    card = tab.open("evaluation", dataset="sample").panel("evaluation-roc")
    zoom = {"xaxis.range": [0.01, 0.09], "yaxis.range": [0.31, 0.39]}
    plot = tab.figure("evaluation-roc").locator(".js-plotly-plot")
    plot.evaluate("(plot, zoom) => Plotly.relayout(plot, zoom).then(() => null)", zoom)
    svg = tab.export(card.get_by_role("button", name="Export"), format="svg").read_text("utf-8")
    assert svg.count('class="xtick"') >= 3 and svg.count('class="ytick"') >= 3
    assert ">0.34<" in svg


def test_a_circular_roc_says_so_on_the_figure_and_in_its_texts(tab):
    keys = {"dataset": "sample", "inference.method": "dbn", "dbn.prior": "gold"}
    card = tab.open("inference", **keys).run("dbn").panel("inference-roc")
    path = tab.export(card.get_by_role("button", name="Export"), "bundle", format="svg")
    with zipfile.ZipFile(path) as bundle:
        names = bundle.namelist()[0], "caption.txt", "warnings.txt"
        figure, caption, warnings = (bundle.read(name).decode() for name in names)
    assert (
        "Circular: the prior" in figure and "Circular" in caption and "proves nothing" in warnings
    )


def test_a_label_is_retyped_and_a_crowded_figure_is_offered_a_size(tab, browser):
    card = tab.open("patients", dataset="sample").panel("cluster-heat-map")
    card.get_by_role("button", name="Export").click()
    dialog, ready = tab.page.locator("#export"), tab.page.locator("#export [name=save]:enabled")
    dialog.get_by_text("Other labels and colours").click()
    dialog.get_by_label("IPL", exact=True).fill("Activity")
    dialog.locator("[name=format]").select_option("svg")
    dialog.locator("[name=height]").fill("45")
    expect(dialog.locator(".crowding")).to_contain_text("overlap")
    dialog.get_by_role("button", name="Find a size that fits").click()
    expect(dialog.locator(".crowding")).to_be_hidden()
    svg = tab.download(ready).read_text(encoding="utf-8")
    assert ">Activity<" in svg and ">IPL<" not in svg
    blank = browser.new_page()
    assert flaws(blank, svg) == []
    blank.context.close()


def test_a_title_that_is_typed_just_before_closing_is_kept(tab, server):
    tab.open("links", dataset="sample").click("Pin", within="links-wall")
    expect(tab.page.locator(".toast")).to_contain_text("Pinned")
    tab.go("figures").click("Export…")
    tab.page.locator("#export").get_by_label("Title").last.fill("At p < 10⁻⁵")
    tab.page.locator("#export [name=close]").click()
    expect(tab.page.locator(".pin").last).to_contain_text("At p < 10⁻⁵")
    svg = tab.export(tab.page.get_by_role("button", name="Export…"), format="svg")
    assert "⁻" not in svg.read_text(encoding="utf-8")
    board = Board(server.workspace)
    board.remove(board.pins[-1].id)


def test_a_second_figure_leaves_the_first_as_it_was(tab, server):
    tab.open("links", dataset="sample").act(tab.panel("links-wall").locator("[data-pin]"))
    panels = tab.go("figures").page.locator(".pin")
    first = panels.all_inner_texts()
    tab.click("New figure")
    expect(panels).to_have_count(0)
    tab.go("subtypes").act(tab.panel("subtypes-slopes").locator("[data-pin]")).go("figures")
    expect(panels).to_contain_text(["Top movers"])
    board = Board(server.workspace)
    board.remove(board.pins[0].id)
    tab.click("Figure 1")
    expect(panels).to_have_text(first, use_inner_text=True)
    board = Board(server.workspace)
    board.remove(board.pins[-1].id)
