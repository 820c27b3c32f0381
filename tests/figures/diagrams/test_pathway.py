import pandas as pd

from grn_dash.figures import theme
from grn_dash.figures.diagrams.exploring import Exploration
from grn_dash.figures.diagrams.pathway import INFERRED, pathway_diagram, with_inferred
from tests.sample_runs import paradigm_run


def test_every_edge_of_the_pathway_is_there_once():
    edges = pathway_diagram(paradigm_run()).edges[["source", "target", "interaction"]]
    curated = paradigm_run().tables["edges"][["parent", "child", "interaction"]]
    assert sorted(edges.to_numpy().tolist()) == sorted(curated.to_numpy().tolist())


def test_colour_is_the_sign_in_the_data_and_dashes_mark_a_contradiction():
    diagram = pathway_diagram(paradigm_run())
    links = diagram.edges[diagram.edges["verdict"] == "specific"]
    assert set(links["direction"]) == {"as curated", "opposite"}
    for link in links.itertuples():
        colour, line = diagram.stroke(link.kind)
        assert colour == (theme.ACTIVATES if link.support_z > 0 else theme.INHIBITS)
        assert (line == "dashed") == (link.support_z * link.sign < 0)


def test_it_opens_on_the_regulator_with_the_most_specific_links():
    links = paradigm_run().tables["links"]
    counts = links["parent"][links["verdict"] == "specific"].value_counts()
    opening = Exploration(pathway_diagram(paradigm_run())).shown
    assert counts[opening.nodes.index[0]] == counts.max()
    assert len(opening.edges) < 2 * len(opening.nodes)


def test_weaker_links_can_be_left_out_but_members_stay():
    edges = pathway_diagram(paradigm_run(), "associated").edges
    assert set(edges["verdict"].dropna()) == {"specific", "associated"}
    assert edges["member"].any()


def test_only_inferred_edges_within_the_pathway_are_laid_over_it():
    inferred = pd.DataFrame(
        {"source": "ESR1", "target": ["absent", "MYC"], "sign": 0, "score": [0.9, 0.7], "edge": "e"}
    )
    diagram = with_inferred(pathway_diagram(paradigm_run()), inferred, "CCA")
    assert diagram.edges["target"][diagram.edges["kind"] == INFERRED].tolist() == ["MYC"]
    assert "scores of 0.70 or more" in diagram.caption
