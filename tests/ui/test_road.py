"""From files to a figure, by clicks, in an empty workspace."""

import shutil

import pandas as pd
import pytest
from PIL import Image
from playwright.sync_api import expect

from grn_dash.workspace.store import Workspace
from tests.real_data import SAMPLE_DATA
from tests.ui.dashboard import Tab, serving
from tests.ui.network import Canvas


def load(tab, *paths):
    for path in paths:
        tab.go("data").type("data.path", str(path)).click("Load").finish_jobs()


def follow_the_road(tab, column, look=lambda name: None):
    """Links, subtypes, clusters and a download, on the dataset that is open."""
    tab.go("links").run("paradigm").type("links-table.search", "FOXM1 CENPA")
    tab.panel("links-table").locator("tbody tr").first.click()
    expect(tab.page.locator(".inspector > h2")).to_have_text("FOXM1 → CENPA")
    expect(tab.panel("inspector-wpmi").locator(".bars .point")).to_have_count(9)
    assert {"FOXM1", "CENPA"} <= Canvas(tab).places().keys()
    look("links")

    tab.click("Close the inspector").go("subtypes").choose("compare.column", column)
    tab.choose("compare.groups", "Basal").choose("compare.groups", "LumA").run("compare")
    expect(tab.page.locator(".findings")).to_contain_text("LumA n =")
    look("subtypes")

    tab.go("patients").run("cluster")
    curves = tab.page.locator("main .card", has_text="Overall survival by IPL cluster").last
    expect(curves).to_contain_text("Log-rank")
    look("patients")
    picture = tab.export(curves.get_by_role("button", name="Export"), format="png", dpi="300")
    assert Image.open(picture).width == pytest.approx(89 / 25.4 * 300, abs=1)


def test_the_whole_road_and_what_is_there_after_a_restart(browser, tmp_path):
    study = shutil.copytree(SAMPLE_DATA, tmp_path / "study", ignore=shutil.ignore_patterns("truth"))
    workspace = Workspace(tmp_path / "workspace")
    workspace.save_document("settings", "sample", {"analysed": True})
    with serving(workspace.root) as server:
        tab = Tab(browser, server.address).open("links")
        tab.click("Load data")
        load(tab, study)
        expect(tab.page.locator("header")).to_contain_text("Simulated data")
        follow_the_road(tab, "subtype")
        tab.go("inference").run("cca").click("DBN on time series").run("dbn")
        assert len(tab.view("dbn")) == 1
        assert tab.problems == []
        tab.page.context.close()

    shutil.rmtree(study)
    with serving(workspace.root) as server:
        tab = Tab(browser, server.address).open("links").open_form("paradigm")
        tab.page.click("[data-form='paradigm'] button.primary")
        expect(tab.page.locator(".toast")).to_have_text("Showing the stored, identical run.")
        runs = pd.read_table(tab.download(tab.go("runs").panel("runs").get_by_text("TSV")))
        assert len(runs) == 5
        tab.page.context.close()
