import zipfile

import pytest

from tests.ui.legibility import exports, flaws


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


@pytest.mark.parametrize("page", ["links", "subtypes"])
def test_text_is_whole_apart_and_readable_at_one_column(tab, browser, page):
    blank = browser.new_page()
    found = {name: flaws(blank, svg) for name, svg in exports(tab.open(page, dataset="sample"))}
    blank.context.close()
    assert found and {name: listed for name, listed in found.items() if listed} == {}


def test_the_legibility_check_finds_each_kind_of_flaw(tab):
    texts = [(5, 20, 12, "under"), (15, 22, 12, "over"), (90, 50, 12, "edge"), (5, 80, 6, "tiny")]
    body = "".join('<text x="{}" y="{}" font-size="{}">{}</text>'.format(*text) for text in texts)
    found = flaws(tab.page, f'<svg width="100" height="100">{body}</svg>')
    assert found == ["overlap: over | under", "cut off: edge", "4.5 pt: tiny"]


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
