import zipfile

import pandas as pd
import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from tests.ui.legibility import exports, flaws

MM_PER_POINT = 25.4 / 72


def pin_four_panels(tab):
    """A network, a WPMI heat map, subtype ranks and Kaplan–Meier curves, by clicks."""
    tab.go("links").type("links-table.search", "FOXM1 CENPA")
    tab.panel("links-table").locator("tbody tr").first.click()
    for page, title in [
        ("links", "around"),
        ("links", "WPMI of FOXM1"),
        ("subtypes", "Rank against rank"),
        ("patients", "Overall survival by IPL cluster"),
    ]:
        heading = tab.go(page).page.get_by_role("heading", name=title)
        card = tab.page.locator(".card", has=heading).last
        with tab.page.expect_response(lambda r: '"pin"' in (r.request.post_data or "")):
            card.get_by_role("button", name="Pin", exact=True).click()
    expect(tab.go("figures").page.locator(".pin")).to_have_count(4)


def resources_of(page, kind):
    """Those of a PDF page and of the forms nested in it."""
    resources = page.get("/Resources", {})
    found = [item.get_object() for item in resources.get(kind, {}).values()]
    for form in resources.get("/XObject", {}).values():
        found += resources_of(form.get_object(), kind)
    return found


def check_four_panels(pdf):
    [page] = PdfReader(pdf).pages
    size = [float(side) * MM_PER_POINT for side in page.mediabox.upper_right]
    assert size == pytest.approx([183, 160], abs=0.1)
    fonts = [font["/DescendantFonts"][0].get_object() for font in resources_of(page, "/Font")]
    assert fonts and all("/FontFile2" in font["/FontDescriptor"] for font in fonts)
    assert {item["/Subtype"] for item in resources_of(page, "/XObject")} <= {"/Form"}
    text = " ".join(page.extract_text().split())
    labels = ["FOXM1", "Activates", "Parent state", "Link rank in LumA", "At risk", "Log-rank"]
    assert [label for label in labels if label not in text] == []


def test_a_four_panel_figure_is_a_vector_pdf_of_its_size(tab):
    pin_four_panels(tab.open("data", dataset="sample"))
    tab.page.reload()
    button = tab.page.get_by_role("button", name="Export…")
    check_four_panels(tab.export(button, format="pdf", preset="183", height="160"))

    bundle = zipfile.ZipFile(tab.export(button, save="bundle"))
    tables = [name for name in bundle.namelist() if name.endswith("_data.tsv")]
    assert len(tables) == 4 and len(pd.read_table(bundle.open(tables[1]))) == 9
    assert "(d) Overall survival" in bundle.read("caption.txt").decode()
    assert "Sedgewick" in bundle.read("methods.txt").decode()
    assert bundle.read("command.txt").decode().startswith("grn-dash paradigm")


def test_an_export_is_white_and_has_the_typed_labels_but_no_hidden_series(tab):
    tab.page.emulate_media(color_scheme="dark")
    card = (
        tab.open("subtypes", dataset="sample").page.locator(".card", has_text="Rank against").last
    )
    card.locator(".legend .traces", has_text="Used most in LumA").locator(".legendtoggle").click()
    tab.page.wait_for_function(
        "() => document.querySelector('.js-plotly-plot').data.some(t => t.visible === 'legendonly')"
    )
    card.get_by_role("button", name="Export").click()
    tab.page.get_by_label("Vertical axis").fill("<b>Basal</b> & co")
    tab.page.select_option("#export [name=format]", "svg")
    svg = tab.download(tab.page.locator("#export [name=save]")).read_text(encoding="utf-8")
    assert "&lt;b&gt;Basal&lt;/b&gt; &amp; co" in svg and "Simulated data" in svg
    assert "Used most in Basal" in svg and "Used most in LumA" not in svg
    assert "rgb(27, 31, 36)" not in svg


@pytest.mark.parametrize("page", ["inference", "links", "landscape", "subtypes"])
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
