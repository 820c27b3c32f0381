from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from grn_dash.figures import theme
from grn_dash.figures.diagrams import look
from grn_dash.figures.diagrams.boxes import text_width
from grn_dash.figures.diagrams.diagram import Diagram, Scale, Stroke
from grn_dash.figures.diagrams.exploring import Exploration
from grn_dash.figures.diagrams.vector import drawing_at, network_drawing
from grn_dash.figures.theme import COLUMN
from tests.figures.checked import checked
from tests.figures.diagrams.diagrams import diagram_of, overlapping, random_diagram


def texts(drawing, side="center"):
    """Each line of text with its place: centred ones are names, the others the legend."""
    traces = [t for t in checked(drawing).data if t.textposition == f"middle {side}"]
    return [mark for t in traces for mark in zip(t.text, t.x, t.y, strict=True)]


def whole_of(diagram):
    return Exploration(diagram, size=1000).shown


@pytest.mark.parametrize("size", [(COLUMN, None), (COLUMN, 20), (74, None), (24, 30)])
@pytest.mark.parametrize(
    ("nodes", "name"), [(30, "GENE{}"), (16, "{} " + "very/long name " * 20), (200, "G{}")]
)
def test_names_neither_overlap_nor_leave_the_figure(size, nodes, name):
    drawing = drawing_at(whole_of(random_diagram(2, nodes, nodes, name)), {}, size=size)
    names, x, y = zip(*texts(drawing), strict=True)
    places = np.c_[x, y]
    sizes = np.array([(text_width(text), 1) for text in names])
    assert overlapping(places, sizes) == []
    assert (np.abs(places[:, 0] - size[0] / 2) <= (size[0] - sizes[:, 0]) / 2).all()
    bottom, top = checked(drawing).layout.yaxis.range
    assert top + 0.5 < min(y) <= max(y) < 0
    assert bottom - top == pytest.approx(size[1] or drawing.aspect * size[0])


def test_thirty_genes_are_all_named_in_one_column_and_a_crowd_says_that_it_is_not():
    def summary(nodes):
        diagram = whole_of(random_diagram(3, nodes, 2 * nodes, "GENE{}"))
        drawing = drawing_at(diagram, {})
        explained = any("no room" in text for text, *_ in texts(drawing, "right"))
        return len(texts(drawing)) == len(diagram.nodes), explained

    assert summary(30) == (True, False)
    assert summary(300) == (False, True)


def test_given_positions_are_kept_up_to_scale():
    positions = {"A": [0, 0], "B": [30, 0], "C": [10, 12]}
    at = {n: (x, y) for n, x, y in texts(drawing_at(whole_of(diagram_of("A>B", "B|C")), positions))}
    assert (at["C"][0] - at["A"][0]) / (at["B"][0] - at["A"][0]) == pytest.approx(1 / 3)
    assert at["A"][1] == at["B"][1] < at["C"][1]


def test_the_legend_has_what_is_drawn_and_nothing_else():
    diagram = diagram_of("A|B", "B|C", strokes={"x": Stroke("#111111"), "y": Stroke("#222222")})
    nodes = pd.DataFrame({"type": ["complex", "protein"], "value": [2, -0.5]}, ["A", "B"])
    edges = diagram.edges.assign(kind="y")
    drawing = network_drawing(replace(diagram, edges=edges, nodes=nodes, scale=Scale("IPL", 1)))
    assert [text for text, *_ in texts(drawing, "right")] == [
        *("y", "Inhibits", "Complex", "Gene"),
        *("IPL", "≤ −1", "0", "≥ 1", "no value"),
    ]
    assert drawing.data["source_value"].tolist() == [2, -0.5]


def test_red_is_up_and_blue_is_down():
    nodes = pd.DataFrame({"value": [5, -1]}, ["A", "B"])
    diagram = whole_of(diagram_of("A>B", nodes=nodes, scale=Scale("IPL", 1)))
    assert [fill for fill, _ in look.node_colours(diagram)] == [theme.ACTIVATES, theme.INHIBITS]


def test_a_name_is_not_markup():
    edges = pd.DataFrame({"source": ["<b>A"], "target": ["B&C"]})
    drawing = network_drawing(Diagram("", "", edges))
    assert {text for text, *_ in texts(drawing)} == {"&lt;b&gt;A", "B&amp;C"}


def test_a_network_with_no_edge_is_an_empty_figure():
    drawing = network_drawing(Diagram("", "", pd.DataFrame(columns=["source", "target"])))
    assert (checked(drawing).data, len(drawing.data)) == ((), 0)
