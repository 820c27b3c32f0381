import json

import numpy as np
import pandas as pd
import pytest

from grn_dash.figures.drawing import Drawing, Figure
from grn_dash.figures.link_points import CROWDED, LINK_POINTS
from grn_dash.ui.application import build_app
from grn_dash.ui.components.figure import _graph
from grn_dash.ui.view import View
from grn_dash.workspace.store import Workspace
from tests.figures.checked import checked


@pytest.mark.parametrize(
    ("points", "query", "kind"),
    [
        (CROWDED + 1, "~webgl=1", "scattergl"),
        (CROWDED + 1, "", "scatter"),
        (CROWDED, "~webgl=1", "scatter"),
    ],
)
def test_a_crowd_of_links_uses_webgl_on_screen_only(points, query, kind, tmp_path):
    data = pd.DataFrame({"x": np.arange(points)})
    traces = [{"type": "scatter", "x": data["x"], "mode": mode} for mode in ("lines", "markers")]
    drawing = Drawing("Links", Figure(traces, {"meta": LINK_POINTS}), data, "")
    with build_app(Workspace(tmp_path)).server.test_request_context():
        shown = json.loads(getattr(_graph(View(query, "links"), drawing), "data-figure"))
    assert [trace["type"] for trace in shown["data"]] == ["scatter", kind]
    assert [trace.type for trace in checked(drawing).data] == ["scatter", "scatter"]


def test_a_figure_out_of_sight_is_drawn_when_it_is_scrolled_to_and_never_shown_outdated(tab):
    wall = tab.open("links", dataset="sample", **{"links.kind": "activators"}).panel("links-wall")
    assert wall.locator(".main-svg").count() == 0
    assert "┤" not in tab.figure("links-wall").text_content()

    tab.page.locator("main").evaluate("main => main.scrollTo(0, 0)")
    tab.page.evaluate("grn.set({'links.kind': 'inhibitors'})")
    old = tab.settle().panel("links-wall").locator(".js-plotly-plot")
    assert old.evaluate("plot => getComputedStyle(plot).opacity") == "0"
    assert "→" not in tab.figure("links-wall").text_content()
    assert old.evaluate("plot => getComputedStyle(plot).opacity") == "1"


def test_dashs_polyfill_which_slows_plotly_is_left_out(tab):
    assert "[native code]" in tab.open("runs").page.evaluate("String(parseInt)")
    assert tab.page.locator("script[src*=polyfill]").count() == 0


def test_the_inspector_shrinks_a_figure_in_which_a_click_still_finds_its_point(tab):
    ranking = tab.open("regulators", dataset="sample").figure("regulators-regulators-ranking")
    plot = ranking.locator(".js-plotly-plot")
    drawn = plot.evaluate("plot => plot.layout.width")
    tab.page.evaluate("grn.set({ gene: 'FOXM1' })")
    assert tab.settle().figure("regulators-regulators-ranking").bounding_box()["width"] < drawn
    assert plot.evaluate("plot => plot.layout.width") == drawn

    point = max(plot.locator(".scatterlayer .point").all(), key=lambda p: p.bounding_box()["y"])
    point.hover(force=True)
    tab.page.wait_for_timeout(100)
    point.click(force=True)
    assert tab.view("regulators.regulator") == [
        plot.evaluate("p => p.layout.yaxis.ticktext.at(-1)")
    ]
