import io
import zipfile
from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd

from grn_dash.figures.network.diagram import Scale
from grn_dash.figures.network.exchange import to_graphml, to_sif_archive
from tests.figures.network.diagrams import diagram_of

NAME = "MYC/Max <α & β"
_BARE = diagram_of(f"MYC+{NAME}", f"{NAME}>B", f"{NAME}|B")
DIAGRAM = replace(
    _BARE,
    edges=_BARE.edges.assign(q=[np.nan, 1e-40, 0.5]),
    nodes=pd.DataFrame({"type": ["complex"], "value": [1.5]}, [NAME]),
    scale=Scale("Mean IPL", 1),
).among(["MYC", NAME, "B", "on its own"])


def test_graphml_keeps_parallel_edges_typed_attributes_and_positions():
    graph = nx.read_graphml(io.BytesIO(to_graphml(DIAGRAM, {NAME: [1, 2]})))
    assert set(graph) == {"MYC", NAME, "B", "on its own"}
    wanted = {"type": "complex", "Mean IPL": 1.5, "x": 12, "y": 24}
    assert graph.nodes[NAME].items() >= wanted.items()
    assert [(edge["interaction"], edge.get("q")) for *_, edge in graph.edges(data=True)] == [
        ("part of", None),
        ("activates", 1e-40),
        ("inhibits", 0.5),
    ]


def test_sif_comes_with_tables_keyed_as_cytoscape_names_its_rows():
    archive = zipfile.ZipFile(io.BytesIO(to_sif_archive(DIAGRAM, {})))
    assert archive.read("network.sif").decode().splitlines() == [
        f"MYC\tpart of\t{NAME}",
        f"{NAME}\tactivates\tB",
        f"{NAME}\tinhibits\tB",
        "on its own\t",
    ]
    edges, nodes = (
        pd.read_table(archive.open(f"{n}.tsv"), index_col=0) for n in ("edges", "nodes")
    )
    assert edges.at[f"{NAME} (inhibits) B", "q"] == 0.5
    assert nodes.at[NAME, "type"] == "complex"
