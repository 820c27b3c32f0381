"""A network as Plotly traces with its legend: the way to files and reports.

The axes are in units of the font size, so that boxes fit their text at the size asked for.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from grn_dash.figures.diagrams import look
from grn_dash.figures.diagrams.boxes import outline, text_width
from grn_dash.figures.diagrams.canvas import Canvas, unit
from grn_dash.figures.diagrams.diagram import Diagram
from grn_dash.figures.diagrams.exploring import Exploration
from grn_dash.figures.diagrams.fitting import DOT, fit
from grn_dash.figures.diagrams.layouts import Positions, lay_out
from grn_dash.figures.drawing import Drawing, Figure
from grn_dash.figures.theme import COLUMN

NETWORK = "network"
_DOTS = look.Entry("Dots are nodes with no room for a name at this size")
_LEGEND_LINE, _SAMPLE = 1.35, 1.6


def network_drawing(whole: Diagram) -> Drawing:
    """The opening view of a network, one journal column wide."""
    return drawing_at(Exploration(whole).shown, {})


def drawing_at(
    diagram: Diagram,
    positions: Positions,
    arrangement: str = "organic",
    size: Sequence[float | None] = (COLUMN, None),
    *,
    arranged: bool = False,
) -> Drawing:
    """The nodes at `positions`, scaled to `size`; those that have none are laid out."""
    boxes = look.boxes_of(diagram)
    sizes = np.array([(box.width, box.height) for box in boxes]).reshape(-1, 2)
    names, edges = diagram.nodes.index, look.edge_looks(diagram)
    ends = edges[["source", "target"]].to_numpy()
    placed = lay_out(dict(zip(names, sizes, strict=True)), ends, arrangement, positions)
    wanted = np.array(list(placed.values())).reshape(-1, 2)
    pairs = names.get_indexer(ends.ravel()).reshape(-1, 2)

    width, legend = size[0] or COLUMN, look.legend_of(diagram)
    for is_crowded in (False, True):
        canvas = Canvas(weight=0.55 if is_crowded else 1)
        legend_height = _draw_legend(canvas, legend + [[_DOTS]] * is_crowded, width)
        room = size[1] and max(size[1] - legend_height, 4)
        points, named, height = fit(wanted, sizes, pairs, width, room, arranged=arranged)
        if named.all():
            break
    sizes[~named] = DOT
    # The legend hangs below the origin, and the network stands on it.
    points[:, 1] -= height

    _draw_edges(canvas, edges, pairs, points, sizes)
    for node, (fill, ink) in enumerate(look.node_colours(diagram)):
        canvas.node(outline(boxes[node].shape, *sizes[node]) + points[node], fill)
        if named[node]:
            canvas.text(points[node], boxes[node].lines, ink)
    figure = Figure(canvas.traces(), _layout(width, height, legend_height))
    aspect = (height + legend_height) / width

    def recipe() -> dict[str, Any]:
        places = dict(zip(names, wanted.tolist(), strict=True))
        return {"kind": NETWORK, "diagram": diagram.drawn(), "places": places, "arranged": arranged}

    data = source_data(diagram)
    return Drawing(diagram.title, figure, data, diagram.caption, aspect, recipe=recipe)


def network_from(recipe: dict[str, Any], size: Sequence[float | None]) -> Drawing:
    diagram = Diagram.from_drawn(recipe["diagram"])
    return drawing_at(diagram, recipe["places"], size=size, arranged=recipe["arranged"])


def source_data(diagram: Diagram) -> pd.DataFrame:
    """One row per edge, with the colour values of its ends; then the nodes that have no edge."""
    alone = diagram.nodes.index.difference(diagram.ends, sort=False)
    table = diagram.edges.drop(columns="hover", errors="ignore")
    if len(alone):
        table = pd.concat([table, pd.DataFrame({"source": alone})], ignore_index=True)
    if diagram.scale:
        values = diagram.of_nodes("value", np.nan)
        table = table.assign(**{f"{x}_value": table[x].map(values) for x in ("source", "target")})
    return table


def _draw_edges(
    canvas: Canvas, edges: pd.DataFrame, pairs: np.ndarray, points: np.ndarray, sizes: np.ndarray
) -> None:
    """Edges between the same two nodes bow apart."""
    bundles = pd.DataFrame(np.sort(pairs, axis=1)).groupby([0, 1])
    turns = bundles.cumcount()
    bows = (turns - bundles.cumcount(ascending=False)) * np.sign(pairs[:, 1] - pairs[:, 0])
    for edge, pair, bow, turn in zip(edges.itertuples(), pairs, bows, turns, strict=True):
        if pair[0] == pair[1]:
            path = _loop(points[pair[0]], sizes[pair[0]], turn)
        else:
            path = _path(points[pair], sizes[pair], 0.9 * bow)
        canvas.arrow(path, edge.colour, edge.line, edge.head, edge.width)


def _path(ends: np.ndarray, sizes: np.ndarray, bow: float) -> np.ndarray:
    """From the rim of one box to the rim of the other, bowed sideways."""
    along = unit(ends[1] - ends[0])
    control = ends.mean(axis=0) + bow * np.array([-along[1], along[0]])
    outwards = ends[::-1] - ends if bow == 0 else control - ends
    reach = ((sizes / 2 + [[0], [0.08]]) / np.maximum(np.abs(outwards), 1e-9)).min(axis=1)
    start, end = ends + outwards * np.minimum(reach, 1)[:, None]
    if bow == 0:
        return np.array([start, end])
    control = (start + end) / 2 + 0.6 * (control - ends.mean(axis=0))
    t = np.linspace(0, 1, 9)[:, None]
    return (1 - t) ** 2 * start + 2 * t * (1 - t) * control + t**2 * end


def _loop(centre: np.ndarray, size: np.ndarray, turn: int) -> np.ndarray:
    """Round the upper right corner of a box."""
    angles = np.linspace(np.pi, 2.5 * np.pi, 12)
    radius = 0.6 + 0.3 * turn
    return centre + size / (2, -2) + radius * np.c_[np.cos(angles), np.sin(angles)]


def _draw_legend(canvas: Canvas, groups: list[list[look.Entry]], width: float) -> float:
    """Flow the entries into lines, keeping a group on one line if it fits; give the height."""
    x, y = 0.3, _LEGEND_LINE * 0.8
    for group in groups:
        samples = [_SAMPLE + 0.3 if entry.shape or entry.stroke else 0 for entry in group]
        widths = [s + text_width(e.label) + 0.7 for e, s in zip(group, samples, strict=True)]
        for index, entry in enumerate(group):
            if x > 0.3 and x + (widths[index] if index else sum(widths)) > width + 0.5:
                x, y = 0.3, y + _LEGEND_LINE
            if entry.shape:
                corners = outline(entry.shape, _SAMPLE, 0.85)
                canvas.node(corners + np.array([x + _SAMPLE / 2, y]), entry.fill)
            elif entry.stroke:
                line = np.array([(x, y), (x + _SAMPLE, y)])
                canvas.arrow(line, *entry.stroke, entry.head, entry.width)
            canvas.text((x + samples[index], y), [entry.label], None, "right")
            x += widths[index]
        x += 0.8
    return y + _LEGEND_LINE * 0.6


def _layout(width: float, height: float, legend_height: float) -> dict[str, Any]:
    return {
        "showlegend": False,
        "margin": dict.fromkeys("lrtb", 0),
        "xaxis": {"visible": False, "range": [0, width]},
        "yaxis": {"visible": False, "range": [legend_height, -height], "scaleanchor": "x"},
    }
