"""docs/tutorial.md, step by step. With GRN_DASH_PICTURES=docs/pictures it takes its pictures."""

import os
import zipfile
from pathlib import Path

import pandas as pd
from PIL import Image
from playwright.sync_api import expect

from tests.ui.pdf import check_four_panels


def look(tab, name):
    if folder := os.environ.get("GRN_DASH_PICTURES"):
        tab.page.mouse.move(0, 0)
        tab.page.screenshot(path=(path := Path(folder) / f"{name}.png"), style=".toast{opacity:0}")
        Image.open(path).quantize(method=Image.Quantize.FASTOCTREE).save(path, optimize=True)


def pin(tab, title):
    card = tab.page.locator(".card", has=tab.page.get_by_role("heading", name=title)).last
    with tab.page.expect_response(lambda response: '"pin"' in (response.request.post_data or "")):
        card.get_by_role("button", name="Pin", exact=True).click()


def test_the_tutorial_ends_in_a_vector_pdf_with_its_data_and_texts(tab):
    look(tab.open("", dataset="sample"), "findings")

    tab.go("links").type("links-table.search", "FOXM1 CENPA")
    tab.panel("links-table").locator("tbody tr").first.click()
    look(tab.settle(), "links")
    pin(tab, "around")
    pin(tab, "WPMI of FOXM1")
    tab.type("links-table.search", "")
    tab.panel("links-table").get_by_role("button", name="Cell mixture").click()
    row = tab.settle().panel("links-table").locator("tbody tr", has_text="GZMB")
    expect(row.filter(has_text="TBX21")).to_contain_text("cell mixture (T cells)")
    row.filter(has_text="TBX21").click()
    expect(tab.settle().panel("inspector")).to_contain_text("r before adjustment")
    tab.click("Close the inspector")
    expect(tab.go("fit").page.locator("main")).to_contain_text("if shuffled")

    look(tab.go("subtypes"), "subtypes")
    pin(tab, "Rank against rank")
    tab.click("Rewiring (coupling)").go("regulators")
    row = tab.panel("regulators-regulators-table").locator("tbody tr", has_text="FOXM1")
    assert float(row.locator("td").nth(2).inner_text()) > 5
    row.click()
    look(tab.settle(), "regulators")
    tab.click("Survival curves")
    expect(tab.panel("survival-curves")).to_contain_text("Overall survival by FOXM1 activity")
    pin(tab.click("Pathway links (IPLs)").click("Clusters"), "Overall survival by IPL cluster")

    tab.go("inference").click("DBN on time series")
    expect(tab.page.get_by_role("heading", name="DBN network")).to_be_visible()
    expect(tab.go("evaluation").page.locator("main")).to_contain_text("AUC")

    tab.go("figures").page.reload()
    expect(tab.page.locator(".pin")).to_have_count(4)
    button = tab.page.get_by_role("button", name="Export…")
    button.click()
    expect(tab.page.locator("#export [name=save]")).to_be_enabled()
    look(tab, "export")
    tab.page.keyboard.press("Escape")
    bundle = zipfile.ZipFile(tab.export(button, save="bundle", height="160"))
    check_four_panels(bundle.open(bundle.namelist()[0]))
    tables = [name for name in bundle.namelist() if name.endswith("_data.tsv")]
    assert len(tables) == 4 and len(pd.read_table(bundle.open(tables[1]))) == 9
    assert "(d) Overall survival" in bundle.read("caption.txt").decode()
    assert "Sedgewick" in bundle.read("methods.txt").decode()
    assert "expression.tsv" in bundle.read("inputs.txt").decode()
    assert bundle.read("command.txt").decode().startswith("grn-dash paradigm")
