"""Text that is whole, apart and readable, and nothing lost, wherever a figure is printed."""

import re

import numpy as np
import pytest

from grn_dash.ui.components.figure import DRAWINGS
from grn_dash.ui.snapshots import snapshot_of
from tests.ui.legibility import exports, flaws, on_a_board, pinned
from tests.ui.network import Canvas
from tests.ui.views import drawn_view, in_small_dashboard

PARTS = 4
LEGENDS = """() => [...document.querySelectorAll(".panel")].map((panel) =>
  [...panel.querySelectorAll(".legendtext")].map((entry) => entry.textContent))"""
PLACES = """() => [...document.querySelectorAll(".panel")].map((panel) => Object.fromEntries(
  [...panel.querySelectorAll(".textpoint text")].map((text) => {
    const { x, y, width, height } = text.getBoundingClientRect();
    return [text.textContent, [x + width / 2, y + height / 2]];
  })))"""


@pytest.fixture
def blank(browser):
    page = browser.new_page()
    yield page
    page.context.close()


def test_the_check_finds_each_kind_of_flaw(blank):
    texts = [(5, 20, 12, "under"), (15, 22, 12, "over"), (90, 50, 12, "edge"), (5, 80, 6, "tiny")]
    under, over, edge, tiny = (
        '<text x="{}" y="{}" font-size="{}">{}</text>'.format(*t) for t in texts
    )
    legend = '<g class="legend"><rect class="bg" width="9" height="9"/><text y="99">lost</text></g>'
    panel = f'<g class="panel"><rect width="100" height="100"/>{edge}{legend}</g>'
    found = flaws(blank, f'<svg width="300" height="200">{under}{over}{panel}{tiny}</svg>')
    assert found == ["overlap: over | under", "cut off: edge", "cut off: lost", "4.5 pt: tiny"]


@pytest.mark.parametrize("page", ["links", "subtypes"])
def test_figures_are_legible_at_one_column(tab, blank, page):
    found = {name: flaws(blank, svg) for name, svg in exports(tab.open(page, dataset="sample"))}
    assert found and {name: listed for name, listed in found.items() if listed} == {}


@pytest.mark.parametrize("part", range(PARTS))
def test_every_figure_is_legible_with_its_legend_at_each_width_of_a_board(tab, server, blank, part):
    with in_small_dashboard():
        names = sorted(DRAWINGS)[part::PARTS]
        snapshots = [snapshot_of(drawn_view(name), name, {}) for name in names]
    found = {}
    for name, svg in zip(names, on_a_board(tab, server.workspace, snapshots), strict=True):
        listed, (third, half, full) = flaws(blank, svg), blank.evaluate(LEGENDS)
        if listed or not third == half == full:
            found[name] = listed or "legend"
    assert found == {}


def test_a_pinned_network_keeps_its_drags_at_each_width_and_after_its_run_is_gone(
    tab, server, blank
):
    tab.open("inference", dataset="sample").open_form("cca")
    tab.type("cca.gene_names", "ESR1 TFF1 GATA3 FOXA1 MYC ODC1 TP53 MDM2 BAX").run("cca")
    canvas = Canvas(tab, "inference-network")
    leftmost = min(places := canvas.places(), key=lambda name: places[name][0])
    rightmost = max(places, key=lambda name: places[name][0])
    canvas.drag(
        leftmost, canvas.point("name", rightmost)[0] - canvas.point("name", leftmost)[0] + 45, 0
    )
    dragged, run = canvas.places(), tab.view("cca")[0]
    snapshot = pinned(tab, server.workspace, canvas.card.locator("[data-pin]"))

    (before,) = on_a_board(tab, server.workspace, [snapshot])
    server.workspace.delete_run(server.workspace.dataset("sample"), run)
    (after,) = on_a_board(tab, server.workspace, [snapshot])
    assert re.findall(r' d="[^"]+"', before) == re.findall(r' d="[^"]+"', after) != []
    assert flaws(blank, after) == []
    for printed in blank.evaluate(PLACES):
        assert max(dragged, key=lambda name: printed[name][0]) == leftmost
        for axis in (0, 1):
            pairs = [(dragged[name][axis], printed[name][axis]) for name in dragged]
            assert np.corrcoef(np.transpose(pairs))[0, 1] > 0.95
