"""A diagram as the browser draws it: Cytoscape's elements, and the legend."""

from typing import Any
from urllib.parse import quote

import numpy as np
import pandas as pd
from dash import html

from grn_dash.figures import theme
from grn_dash.figures.diagrams import look
from grn_dash.figures.diagrams.boxes import Box, outline
from grn_dash.figures.diagrams.diagram import Diagram
from grn_dash.ui.panels import Content

_SAMPLE_FRAME = 'xmlns="http://www.w3.org/2000/svg" viewBox="0 0 26 14"'
_HEADS = {
    "arrow": '<path d="M17 3L25 7L17 11z" fill="{}"/>',
    "hollow": '<path d="M17 3L25 7L17 11z" fill="none"/>',
    "bar": '<path d="M18 1V13" stroke-width="2.5"/>',
    "dot": '<circle cx="20" cy="7" r="2.5" fill="{}"/>',
    "": "",
}
_DASHES = {"solid": "none", "dashed": "5 3", "dotted": "1.5 2"}


def node_data(diagram: Diagram) -> list[dict[str, Any]]:
    hovers = diagram.of_nodes("hover", "")
    if diagram.scale:
        values = diagram.of_nodes("value", np.nan).dropna()
        valued = values.map(lambda value: f"{value:.2f}".replace("-", "−")).astype(object)
        hovers = hovers + (f"\n{diagram.scale.label}: " + valued).reindex(hovers.index).fillna("")
    return [
        {
            "name": name,
            "label": "\n".join(box.lines),
            "size": [round(box.width, 2), round(box.height, 2)],
            "fill": fill,
            "ink": ink,
            "hover": f"{name}\n{hover.strip()}".strip(),
            **_polygon(box),
        }
        for (name, hover), box, (fill, ink) in zip(
            hovers.items(), look.boxes_of(diagram), look.node_colours(diagram), strict=True
        )
    ]


def edge_data(diagram: Diagram) -> dict[str, list]:
    """By column, with the ends as places in the list of nodes, since names can be long."""
    columns = {name: values.tolist() for name, values in look.edge_looks(diagram).items()}
    for end in ("source", "target"):
        columns[end] = diagram.nodes.index.get_indexer(columns[end]).tolist()
    ends = pd.DataFrame(np.sort([columns["source"], columns["target"]], axis=0).T)
    columns["bowed"] = (ends.duplicated(keep=False) | (ends[0] == ends[1])).tolist()
    return columns | {key: diagram.of_edges(key, "").tolist() for key in ("link", "edge", "hover")}


def legend(diagram: Diagram) -> list[Content]:
    return [html.Span(list(map(_entry, group))) for group in look.legend_of(diagram)]


def _polygon(box: Box) -> dict[str, list[float]]:
    if box.shape == "Gene":
        return {}
    corners = outline(box.shape, box.width, box.height) / (box.width / 2, box.height / 2)
    return {"corners": corners.round(2).ravel().tolist()}


def _entry(entry: look.Entry) -> Content:
    if entry.shape:
        corners = outline(entry.shape, 2, 1) * theme.FONT_PX + np.array([13, 7])
        points = " ".join(f"{value:.1f}" for value in corners.ravel())
        colour, marks = theme.NEUTRAL, f'<polygon points="{points}" fill="{entry.fill}"/>'
    elif entry.stroke:
        colour, dashes = entry.stroke.colour, _DASHES[entry.stroke.line]
        line = f'stroke-width="{entry.width * theme.FONT_PX:.1f}" stroke-dasharray="{dashes}"'
        marks = f'<path d="M0 7H{18 if entry.head else 25}" {line}/>'
        marks += _HEADS[entry.head].format(colour)
    else:
        return html.Span(entry.label)
    svg = f'<svg {_SAMPLE_FRAME} stroke="{colour}">{marks}</svg>'
    picture = {"backgroundImage": f"url('data:image/svg+xml,{quote(svg)}')"}
    return html.Span(entry.label, className="sample", style=picture)
