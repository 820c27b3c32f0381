"""Networks as files that Cytoscape desktop opens."""

import io
import re
import zipfile
from collections.abc import Iterable
from typing import Any

import numpy as np
import orjson
import pandas as pd
from pandas.api.types import infer_dtype

from grn_dash.figures.diagrams import look
from grn_dash.figures.diagrams.diagram import Diagram
from grn_dash.figures.diagrams.layouts import Positions
from grn_dash.figures.tables import to_tsv

# Cytoscape's default font size, which turns positions into its pixels.
_PIXELS = 12
_INTERACTIONS = {"arrow": "activates", "bar": "inhibits", "hollow": "regulates", "dot": "part of"}
_CX_HEADS = {"arrow": "triangle", "bar": "tee", "hollow": "open_delta", "dot": "circle"}
_CX_TYPES = {"boolean": "boolean", "integer": "long"} | dict.fromkeys(
    ("floating", "mixed-integer-float"), "double"
)


def _taken_from(**columns: str) -> dict[str, Any]:
    return {
        name: {"type": "PASSTHROUGH", "definition": {"attribute": column, "type": "string"}}
        for name, column in columns.items()
    }


def _named_by(column: str, names: Iterable[str]) -> dict[str, Any]:
    """A mapping from a column that holds CX2's own names for shapes."""
    pairs = [{"v": name, "vp": name} for name in names]
    return {"type": "DISCRETE", "definition": {"attribute": column, "type": "string", "map": pairs}}


_CX_STYLE = {
    "default": {
        "network": {"NETWORK_BACKGROUND_COLOR": "#FFFFFF"},
        "node": {
            "NODE_SHAPE": "round-rectangle",
            "NODE_WIDTH": 4.5 * _PIXELS,
            "NODE_HEIGHT": 1.5 * _PIXELS,
            "NODE_LABEL_FONT_SIZE": _PIXELS,
        },
        "edge": {"EDGE_WIDTH": 1.5},
    },
    "nodeMapping": _taken_from(NODE_LABEL="name", NODE_BACKGROUND_COLOR="colour"),
    "edgeMapping": _taken_from(EDGE_LINE_COLOR="colour", EDGE_TARGET_ARROW_COLOR="colour")
    | {
        "EDGE_TARGET_ARROW_SHAPE": _named_by("head", _CX_HEADS.values()),
        "EDGE_LINE_STYLE": _named_by("line", ("solid", "dashed", "dotted")),
    },
}


def to_graphml(diagram: Diagram, positions: Positions) -> bytes:
    import networkx as nx

    graph = nx.MultiDiGraph(name=_plain(diagram.title))
    for node in _node_table(diagram, positions).to_dict("records"):
        graph.add_node(_plain(node["name"]), **_attributes(node))
    for number, edge in enumerate(_edge_table(diagram).to_dict("records")):
        ends = _plain(edge.pop("source")), _plain(edge.pop("target"))
        graph.add_edges_from([(*ends, f"e{number}", _attributes(edge))])
    file = io.BytesIO()
    nx.write_graphml_xml(graph, file)
    return file.getvalue()


def to_cx2(diagram: Diagram, positions: Positions) -> bytes:
    """Cytoscape's own format, from which it takes the positions, colours and arrow heads too."""
    nodes, edges = _node_table(diagram, positions), _edge_table(diagram)
    edges["head"] = look.edge_looks(diagram)["head"].map(_CX_HEADS)
    edges["line"] = look.edge_looks(diagram)["line"]
    numbers = {name: number for number, name in enumerate(nodes["name"])}
    # A layout is of every node or of none.
    places = nodes[["x", "y"]].fillna(0).to_dict("records") if positions else [{}] * len(nodes)
    ends = [
        {"s": numbers[source], "t": numbers[target]}
        for source, target in edges[["source", "target"]].to_numpy()
    ]
    of_nodes, node_elements = _cx_elements(nodes.drop(columns=["x", "y"]), places)
    of_edges, edge_elements = _cx_elements(edges.drop(columns=["source", "target"]), ends)
    of_network = {"name": {"d": "string"}, "description": {"d": "string"}}
    aspects: dict[str, list] = {
        "attributeDeclarations": [
            {"networkAttributes": of_network, "nodes": of_nodes, "edges": of_edges}
        ],
        "networkAttributes": [{"name": diagram.title, "description": diagram.caption}],
        "nodes": node_elements,
        "edges": edge_elements,
        "visualProperties": [_CX_STYLE],
        "visualEditorProperties": [{"properties": {"nodeSizeLocked": False}}],
    }
    sizes = [{"name": name, "elementCount": len(found)} for name, found in aspects.items()]
    return orjson.dumps(
        [
            {"CXVersion": "2.0", "hasFragments": False},
            {"metaData": sizes},
            *({name: found} for name, found in aspects.items()),
            {"status": [{"success": True}]},
        ]
    )


def _cx_elements(table: pd.DataFrame, own: list[dict]) -> tuple[dict, list[dict]]:
    """The declared type of each column, and each row as an element with the keys in `own`."""
    table = table.dropna(axis=1, how="all")
    types = {name: _CX_TYPES.get(infer_dtype(cells), "string") for name, cells in table.items()}
    texts = {name: table[name].map(str, "ignore") for name in types if types[name] == "string"}
    rows = table.assign(**texts).to_dict("records")
    # JSON has no infinity.
    rows = [{k: v for k, v in row.items() if v not in (np.inf, -np.inf)} for row in rows]
    elements = [{"id": n, **own[n], "v": _attributes(row)} for n, row in enumerate(rows)]
    return {name: {"d": kind} for name, kind in types.items()}, elements


def to_sif_archive(diagram: Diagram, positions: Positions) -> bytes:
    """SIF holds no attributes, so tables of them go with it, keyed as Cytoscape names its rows."""
    edges = _edge_table(diagram)
    rows = edges[["source", "interaction", "target"]].to_numpy().tolist()
    # Without a tab anywhere in the file, Cytoscape would split names at their spaces.
    alone = [[name, ""] for name in diagram.nodes.index.difference(diagram.ends)]
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        lines = ("\t".join(map(_plain, row)) + "\n" for row in rows + alone)
        archive.writestr("network.sif", "".join(lines))
        archive.writestr("nodes.tsv", to_tsv(_node_table(diagram, positions)))
        archive.writestr("edges.tsv", to_tsv(edges))
    return file.getvalue()


def _node_table(diagram: Diagram, positions: Positions) -> pd.DataFrame:
    table = diagram.nodes.drop(columns="hover", errors="ignore").assign(
        type=diagram.of_nodes("type", "protein"),
        colour=[fill for fill, _ in look.node_colours(diagram)],
    )
    places = [positions.get(name, (np.nan, np.nan)) for name in table.index]
    table[["x", "y"]] = _PIXELS * np.reshape(places, (-1, 2)).astype(float)
    if diagram.scale:
        table = table.rename(columns={"value": diagram.scale.label})
    return table.reset_index()


def _edge_table(diagram: Diagram) -> pd.DataFrame:
    looks = look.edge_looks(diagram)
    table = diagram.edges.drop(columns="hover", errors="ignore").assign(colour=looks["colour"])
    implied = looks["head"].map(_INTERACTIONS)
    table["interaction"] = (
        diagram.of_edges("interaction", None).astype(object).combine_first(implied)
    )
    ends = table[["source", "interaction", "target"]].to_numpy()
    table.insert(0, "name", ["{} ({}) {}".format(*row) for row in ends])
    return table


def _attributes(row: dict[str, Any]) -> dict[str, Any]:
    known = {name: value for name, value in row.items() if not pd.isna(value)}
    return {name: _plain(v) if isinstance(v, str) else v for name, v in known.items()}


def _plain(text: str) -> str:
    """Neither XML nor SIF can hold control characters."""
    return re.sub(r"[\x00-\x1f]", " ", text)
