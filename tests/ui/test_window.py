import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from grn_dash.ui.shell import PAGES
from tests.ui.dashboard import Tab


def first_row(tab):
    return tab.panel("links-table").locator("tbody tr").first


def test_the_url_restores_a_view_back_undoes_and_another_tab_is_left_alone(tab, browser, server):
    opening = first_row(tab.open("links", dataset="sample")).inner_text()
    first_row(tab.choose("links.kind", "Inhibitors")).click()
    inhibitor, inspected = first_row(tab.settle()).inner_text(), tab.view("link")
    assert "┤" in inhibitor

    other = Tab(browser, server.address)
    other.page.goto(tab.page.url)
    expect(first_row(other)).to_have_text(inhibitor, use_inner_text=True)
    expect(other.page.locator(".inspector > h2")).to_contain_text("┤")
    first_row(other.choose("links.kind", "Activators")).click()
    other.go("patients").page.context.close()
    assert (first_row(tab.settle()).inner_text(), tab.view("link")) == (inhibitor, inspected)

    tab.page.go_back()
    expect(tab.page.locator("aside")).to_be_hidden()
    tab.page.go_back()
    expect(first_row(tab)).to_have_text(opening, use_inner_text=True)
    expect(tab.page.locator("[data-key='links.kind']")).to_contain_text("Any")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_page_has_content_fits_1280_px_and_passes_an_accessibility_scan(tab, scheme):
    tab.page.emulate_media(color_scheme=scheme)
    tab.page.set_viewport_size({"width": 1280, "height": 720})
    tab.open("runs", dataset="sample", gene="FOXM1")
    serious = []
    for name in PAGES:
        main = tab.go(name).page.locator("main")
        assert (
            name in ("figures", "extension", "validation")
            or main.locator(".graph, .network, table").count()
        ), name
        assert main.evaluate("main => main.scrollWidth <= main.clientWidth"), name
        serious += [
            (name, violation["id"], violation["nodes"][0]["html"])
            for violation in Axe().run(tab.page).response["violations"]
            if violation["impact"] in ("serious", "critical")
        ]
    assert serious == [], serious


def test_a_diagnostic_page_keeps_its_address_as_a_tab_of_the_page_that_it_serves(tab):
    tab.open("fit", dataset="sample")
    assert tab.page.locator("nav a").count() <= 8
    expect(tab.page.locator("nav [aria-current]")).to_have_text("Pathway links")
    expect(tab.click("Link landscape").page).to_have_title("Link landscape · GRN Dash")


def test_a_click_uses_the_panels_that_its_hover_fetched(tab):
    row, asked = first_row(tab.open("links", dataset="sample")), []
    row.scroll_into_view_if_needed()

    def note(request):
        asked.extend([request.post_data_json["panel"]] if request.url.endswith("/panel") else [])

    tab.page.on("request", note)
    with tab.page.expect_response("**/panel"):
        row.hover()
    expect(tab.page.locator("aside")).to_be_hidden()
    row.click()
    expect(tab.settle().page.locator(".inspector > h2")).to_be_visible()
    tab.page.remove_listener("request", note)
    assert asked.count("inspector") == 1
