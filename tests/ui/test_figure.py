import numpy as np
import pytest

PLACES = """(graph) => {
  const screen = (element, point) => point.matrixTransform(element.getScreenCTM());
  const stamped = [...graph.querySelectorAll(".crowd polyline")]
    .flatMap((line) => [...line.points].map((point) => screen(line, point)));
  const drawn = [...graph.querySelectorAll(".scatterlayer .point")]
    .map((point) => screen(point, new DOMPoint()));
  const origin = graph.querySelector(".nsewdrag").getBoundingClientRect();
  return [stamped.length, [...stamped, ...drawn].map(({ x, y }) => [x - origin.x, y - origin.y])];
}"""
REDRAWN_BY_PLOTLY = """async (plot) => {
  const { data } = JSON.parse(plot.parentElement.dataset.figure);
  await Plotly.react(plot, data, plot.layout);
}"""


@pytest.mark.parametrize("zoom", [{}, {"xaxis.range": [-0.05, 0.3], "yaxis.range": [-0.2, 0.1]}])
def test_a_stamped_crowd_has_each_point_where_plotly_would_draw_it(tab, zoom):
    graph = tab.open("landscape", dataset="sample").figure("landscape-map")
    plot = graph.locator(".js-plotly-plot")
    plot.evaluate("async (plot, zoom) => { await Plotly.relayout(plot, zoom); }", zoom)
    stamped, quick = graph.evaluate(PLACES)
    plot.evaluate(REDRAWN_BY_PLOTLY)
    none, usual = graph.evaluate(PLACES)
    assert stamped > 50 and none == 0 and len(quick) == len(usual)
    assert np.sort(quick, axis=0) == pytest.approx(np.sort(usual, axis=0), abs=0.1)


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
