import io
import json
import zipfile
from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd

from grn_dash.figures.diagrams.diagram import Scale
from grn_dash.figures.diagrams.exchange import to_cx2, to_graphml, to_sif_archive
from tests.data.files import load, write
from tests.figures.diagrams.diagrams import diagram_of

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


def test_cx2_has_positions_and_declares_the_type_of_every_attribute():
    places = {name: [n, 2] for n, name in enumerate(DIAGRAM.nodes.index)}
    aspects = {k: v for part in json.loads(to_cx2(DIAGRAM, places)) for k, v in part.items()}
    nodes = {node["v"]["name"]: node for node in aspects["nodes"]}
    assert (nodes[NAME]["x"], nodes[NAME]["y"], nodes[NAME]["v"]["Mean IPL"]) == (12, 24, 1.5)
    assert [(e["s"], e["t"], e["v"]["head"]) for e in aspects["edges"]] == [
        (0, 1, "circle"),
        (1, 2, "triangle"),
        (1, 2, "tee"),
    ]
    types = {"string": str, "double": float, "long": int, "boolean": bool}
    for kind in ("nodes", "edges"):
        declared = aspects["attributeDeclarations"][0][kind]
        for name, value in (pair for element in aspects[kind] for pair in element["v"].items()):
            assert type(value) is types[declared[name]["d"]]


def test_an_exported_network_reads_back_as_a_pathway(tmp_path):
    path = write(tmp_path / "network.cx2", to_cx2(DIAGRAM, {}))
    pathway = load(path, links="activity").parts["pathway"]
    assert pathway.edges.to_numpy().tolist() == [
        ["MYC", NAME, "component>"],
        [NAME, "B", "-a>"],
        [NAME, "B", "-a|"],
    ]
