from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.spatial import Delaunay

from grn_dash.figures import theme
from grn_dash.figures.compare.common import colours
from grn_dash.figures.compare.networks import difference_network, group_network
from grn_dash.figures.compare.overview import OVERVIEWS
from grn_dash.figures.compare.regulator import regulator_boxes
from grn_dash.figures.compare.scatter import group_scatter
from grn_dash.figures.compare.slopes import slope_chart
from grn_dash.figures.compare.usage_map import usage_map
from grn_dash.figures.landscape import kinds
from grn_dash.figures.link_names import entity_name, link_name
from grn_dash.paradigm.compare.filters import filter_links
from tests.figures.checked import checked
from tests.sample_runs import comparison, landscape

PAIR = ("Basal", "LumA")


def test_the_scatter_has_every_link_once_at_its_ranks():
    run = comparison(*PAIR)
    links = filter_links(run).set_index("link", drop=False)
    traces = checked(group_scatter(run, filter_links(run))).data
    keys = [key for trace in traces for (key,) in trace.customdata]
    assert sorted(keys) == sorted(links.index)
    for trace in traces:
        drawn = links.loc[np.ravel(trace.customdata)]
        assert list(trace.y) == drawn["rank (Basal)"].tolist()
        assert list(trace.x) == drawn["rank (LumA)"].tolist()
        assert entity_name(drawn["child"].iat[0])[:20] in trace.text[0]
    basal = next(trace for trace in traces if trace.name == "Ranks higher in Basal")
    assert np.less(basal.y, basal.x).all()


def test_each_name_of_a_bump_chart_leads_to_its_own_line():
    run = comparison()
    links = filter_links(run).head(12)
    figure = checked(slope_chart(run, links))
    leaders, *lines, _ = figure.data
    ticks = figure.layout.yaxis2
    drawn = pd.DataFrame(
        [(key, y) for line in lines for (key,), y in zip(line.customdata, line.y, strict=True)]
    ).groupby(0)[1]
    for number, link in enumerate(links.to_dict("records")):
        *ranks, gap = drawn.get_group(link["link"])
        assert ranks == [link[f"rank ({group})"] for group in run.summary["groups"]] and pd.isna(
            gap
        )
        assert leaders.y[3 * number : 3 * number + 2] == (ranks[-1], ticks.tickvals[number])
        assert link["child"] in ticks.ticktext[number]


def test_the_map_is_blue_for_inhibition_and_deepest_at_rank_one():
    run = comparison()
    data = usage_map(run, filter_links(run, scope="all")).data
    assert (np.sign(data["score (LumB)"]) == np.sign(data["correlation (LumB)"])).all()
    assert data["score (LumB)"].abs().idxmax() == data["rank (LumB)"].idxmin()


def test_box_plots_put_each_wpmi_cell_in_its_own_panel():
    run = comparison()
    boxes = checked(regulator_boxes(run, "FOXM1")).data
    box = next(trace for trace in boxes if trace.yaxis == "y3" and trace.name.startswith("Her2"))
    expected = run.tables["wpmi"].query("parent == 'FOXM1' and group == 'Her2'")["wpmi_down_up"]
    assert np.array(box.y)[np.array(box.x) == "down"] == pytest.approx(expected.to_numpy())


def test_networks_show_a_planted_link_in_its_own_subtype():
    run = comparison(*PAIR)
    links = filter_links(run, "rewiring")
    diagrams = [group_network(run, links, "rewiring", group) for group in PAIR]
    diagrams.append(difference_network(run, links, "rewiring", PAIR))
    found = [diagram.edges.set_index("target").loc["HK1", "kind"] for diagram in diagrams]
    assert found == ["Move together", "No evidence", "Tightest in Basal"]
    assert diagrams[2].nodes.loc["ESR1", "value"] < 0


def test_a_subtype_keeps_its_colour_and_the_rest_is_grey():
    everywhere = colours(comparison())
    assert colours(comparison("LumA")) == {"LumA": everywhere["LumA"], "not LumA": theme.NEUTRAL}


@pytest.mark.parametrize("groups", [PAIR, ()])
def test_every_figure_states_the_group_sizes_and_keeps_names_as_text(groups):
    run = comparison(*groups)
    marked = {name: t.replace("HK1", "<i>HK1") for name, t in run.tables.items()}
    drawings = OVERVIEWS["compare"](replace(run, id=f"marked {groups}", tables=marked))
    assert all("Basal (n = 81)" in drawing.caption for drawing in drawings)
    figures = str([checked(drawing).to_json() for drawing in drawings])
    assert "\\u003ci\\u003e" not in figures.replace("\\\\", "\\")
    assert "&lt;i&gt;HK1" in figures


def test_each_hull_encloses_its_cluster():
    run = landscape()
    hulls = checked(kinds.principal_components(run)).data[0]
    corners = np.array([hulls.x, hulls.y], float).T
    outlines = np.split(corners, np.flatnonzero(np.isnan(corners[:, 0])) + 1)
    for (_, links), outline in zip(
        run.tables["links"].groupby("cluster"), outlines[:-1], strict=True
    ):
        if len(links) > 3:
            inside = Delaunay(outline[:-2]).find_simplex(links[["pc1", "pc2"]], tol=1e-6)
            assert (inside >= 0).all()


def test_a_long_parent_never_hides_the_child():
    assert link_name("A" * 300 + " (complex)", -1, "HK1", 16) == "AAAAAAAAA… ┤ HK1"
    assert link_name("TP53", 1, "B" * 300, 16) == "TP53 → BBBBBBBB…"
