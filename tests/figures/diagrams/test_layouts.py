import numpy as np
import pytest

from grn_dash.figures.diagrams.boxes import box_of
from grn_dash.figures.diagrams.layouts import ARRANGEMENTS, lay_out
from grn_dash.figures.diagrams.spacing import untangle
from tests.figures.diagrams.diagrams import diagram_of, overlapping, random_diagram


def arguments(diagram):
    sizes = {name: box_of(name, "protein")[2:] for name in [*diagram.ends, "alone"]}
    return sizes, diagram.edges[["source", "target"]].to_numpy()


def assert_clear(places, sizes):
    points = np.array([places[name] for name in sizes])
    assert np.isfinite(points).all()
    assert overlapping(points, np.array(list(sizes.values()))) == []


@pytest.mark.parametrize("arrangement", ARRANGEMENTS)
@pytest.mark.parametrize("shape", [(1, 1), (2, 1), (3, 9), (18, 300), (60, 30), (200, 400)])
def test_no_two_boxes_overlap(arrangement, shape):
    sizes, edges = arguments(random_diagram(1, *shape, name="A long name {}"))
    assert_clear(lay_out(sizes, edges, arrangement), sizes)


@pytest.mark.parametrize("arrangement", ARRANGEMENTS)
@pytest.mark.parametrize("seed", range(4))
def test_known_nodes_stay_and_new_ones_find_room(arrangement, seed):
    whole = random_diagram(seed, 70, 70)
    before = lay_out(*arguments(whole.among(whole.ends[:25])), arrangement)
    sizes, edges = arguments(whole)
    after = lay_out(sizes, edges, arrangement, before)
    assert {name: after[name] for name in before} == before
    assert_clear(after, sizes)


def test_a_new_node_lands_by_its_neighbour():
    known = {"A": [0, 0], "B": [100, 0], "alone": [50, 50]}
    places = lay_out(*arguments(diagram_of("A>B", "B>C")), known=known)
    assert np.hypot(*np.subtract(places["C"], known["B"])) < 12


def test_layers_put_regulators_before_their_targets():
    diagram = diagram_of("C>D", "A>B", "B>C", "A>D", "E>D")
    places = lay_out(*arguments(diagram), "layers")
    assert all(places[e.source][0] < places[e.target][0] for e in diagram.edges.itertuples())


def test_a_box_steps_off_an_edge_that_is_not_its_own():
    places, sizes = np.array([[0.0, 0], [20, 0], [10, 0]]), np.full((3, 2), [3, 1.5])
    fixed = np.array([True, True, False])
    moved = untangle(places, sizes, np.ones(2), np.array([[0, 1]]), fixed)
    assert (moved[:2] == places[:2]).all()
    assert 0.75 < abs(moved[2, 1]) < 2
