"""A group's name, colour and order, set once in the export dialog."""

import io
import re

import pandas as pd
import pytest
from playwright.sync_api import expect

from grn_dash.api.board import Board
from grn_dash.figures.groups import Style
from grn_dash.ui.components.figure import DRAWINGS
from grn_dash.ui.snapshots import snapshot_of
from tests.small_study import analysed
from tests.ui.views import drawn_view, in_small_dashboard

OF_A_PAIR = ("wpmi", "first-network", "second-network", "difference-network")
DRAWN_TEXTS = re.compile(r'"(?:name|text|ticktext)":(\[.*?\]|".*?")')


@pytest.fixture
def unstyled(server):
    yield
    (server.workspace.dataset("sample").folder / "groups.json").unlink(missing_ok=True)
    board = Board(server.workspace)
    for pin in list(board.pins):
        board.remove(pin.id)


def test_they_hold_on_other_pages_and_in_earlier_pins_and_can_be_taken_back(tab, unstyled):
    tab.open("subtypes", dataset="sample").click("Pin", within="subtypes-slopes")
    expect(tab.page.locator(".toast")).to_contain_text("Pinned")
    dialog = tab.go("patients").click("Export", within="cluster-heat-map").page.locator("#export")
    dialog.get_by_label("Name of Basal").fill("Basal-like")
    dialog.get_by_label("Colour of Basal").fill("#123456")
    subtypes = dialog.locator("fieldset", has_text="by subtype").locator("input:not([type])")
    while subtypes.first.input_value() != "LumA":
        dialog.get_by_label("Move LumA up").click()
    dialog.locator("[name=close]").click()
    expect(tab.figure("cluster-heat-map")).to_contain_text("Basal-like")

    ticks = tab.go("subtypes").figure("subtypes-slopes").locator(".xtick text")
    expect(ticks).to_have_text([re.compile("^LumA"), re.compile("^Basal-like")])
    tab.go("figures")
    svg = tab.export(tab.page.get_by_role("button", name="Export…"), format="svg").read_text(
        "utf-8"
    )
    assert svg.index(">LumA<") < svg.index(">Basal-like<") and "rgb(18, 52, 86)" in svg

    tab.click("Export…")
    expect(dialog.locator("#export-methods")).to_contain_text("Basal-like is subtype “Basal”")
    dialog.get_by_label("Name of Basal").fill("")
    expect(dialog.locator("#export-methods")).not_to_contain_text("Basal-like")


def test_every_figure_takes_them_and_keeps_its_numbers(request):
    dataset = analysed()[0].dataset(analysed()[1])
    with in_small_dashboard():
        before = {name: snapshot_of(drawn_view(name), name, {}) for name in DRAWINGS}
    request.addfinalizer((dataset.folder / "groups.json").unlink)
    for grouping in (g for made in before.values() for g in made.groupings):
        levels = [level["level"] for level in grouping["levels"]]
        names = {"Basal": "Keratin"} if grouping["key"] == "subtype" else {}
        dataset.style_groups(grouping["key"], Style(names, {}, levels[::-1])._asdict())
    with in_small_dashboard():
        after = {n: snapshot_of(drawn_view(n), n, {}) for n in DRAWINGS if before[n].groupings}
        texts = {n: DRAWN_TEXTS.findall(DRAWINGS[n](drawn_view(n)).figure.to_json()) for n in after}
    assert len(after) > 20
    assert [name for name in after if "Basal" in "".join(texts[name])] == []
    changed = {name for name in after if numbers(after[name]) != numbers(before[name])}
    # These show the first group, the second, or the first less the second.
    assert changed == {f"subtypes-{name}" for name in OF_A_PAIR}


def numbers(snapshot):
    """Each labelled row, whatever the order of the rows and columns."""
    text = snapshot.data.replace("Keratin", "Basal")
    table = pd.read_table(io.StringIO(text), comment="#", dtype=str).sort_index(axis=1)
    return sorted(map(str, table.to_numpy().tolist()))
