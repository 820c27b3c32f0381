from dataclasses import replace

import networkx as nx
import pytest

from grn_dash.figures.diagrams.diagram import MOST_EDGES, MOST_NODES
from grn_dash.figures.diagrams.exploring import MOST_PATHS, STEP_NODES, Exploration
from tests.figures.diagrams.diagrams import diagram_of, random_diagram

WHOLE = diagram_of("A>B", "C>D", "B>E", "F|A", "E>G", "M+A", "N+A", "A+K", "G>C")


def shown(*steps, whole=WHOLE, size=2):
    return set(Exploration(whole, steps, size).names)


def test_it_opens_on_the_first_edges_and_leaves_no_node_stranded():
    assert shown(size=4) == set("ABCD")
    assert shown(size=3) == set("AB")


@pytest.mark.parametrize(
    ("step", "added"),
    [("up:A", "F"), ("down:B", "E"), ("open:A", "MN"), ("join:A", "K"), ("add:G", "G")],
)
def test_a_step_adds_only_what_it_names(step, added):
    assert shown(step) == set("AB" + added)


def test_expanding_again_adds_the_next_most_important():
    targets = [f"T{number}" for number in range(40)]
    star = diagram_of(*(f"hub>{name}" for name in targets))
    assert shown("down:hub", "down:hub", whole=star) == {"hub", *targets[: 1 + 2 * STEP_NODES]}


def test_a_pinned_node_outlasts_a_new_start_until_it_is_unpinned_or_hidden():
    assert "B" in shown("pin:B", "gene:D", size=30)
    for release in ("unpin:B", "hide:B"):
        assert shown("pin:B", release, "gene:D", size=30) == set("CD")


def test_a_link_starts_from_the_neighbours_of_both_its_ends():
    assert shown("link:B>E", size=30) == set("ABEG")


def test_a_named_set_leaves_out_names_that_the_network_lacks():
    whole = replace(WHOLE, sets={"a: set": ["G", "absent", "E", "K"]})
    assert shown("set:a: set", whole=whole, size=30) == set("GEK")


def test_steps_that_no_longer_apply_do_nothing():
    stale = ["gene:gone", "link:gone", "edge:gone", "set:gone", "up:gone", "path:A\tgone", "", "?"]
    assert shown(*stale) == set("AB")


def test_paths_follow_the_direction_of_edges_and_say_when_there_is_none():
    exploration = Exploration(WHOLE, ["path:D\tB"], 2)
    assert set(exploration.names) == set("ABEGCD")
    assert exploration.outcome == (
        "No path leads from D to B. 1 shortest path from B to D, in 4 steps: B › E › G › C › D."
    )


@pytest.mark.parametrize("seed", range(10))
def test_shortest_paths_equal_a_plain_search(seed):
    diagram = random_diagram(seed, 40, 200)
    graph = nx.DiGraph(diagram.edges[["source", "target"]].to_numpy().tolist())
    for end in set(graph) - {"G3"}:
        expected = []
        if nx.has_path(graph, "G3", end):
            expected = list(nx.all_shortest_paths(graph, "G3", end))
        paths, total = diagram.wiring.shortest_paths("G3", end, MOST_PATHS)
        assert (total, len(paths)) == (len(expected), min(len(expected), MOST_PATHS))
        assert all(path in expected for path in paths)


def test_a_view_is_capped_and_says_so():
    whole = random_diagram(0, 1500, 15_000)
    exploration = Exploration(whole, ["down:G0"], MOST_NODES)
    assert (len(exploration.names), len(exploration.shown.edges)) == (MOST_NODES, MOST_EDGES)
    assert "No more than 1,000 nodes" in exploration.outcome
    assert "Only the first 4,000" in exploration.shown.caption
