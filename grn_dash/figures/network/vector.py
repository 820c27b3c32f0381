"""A network as Plotly traces with its legend: the way to files and reports.

The axes are in units of the font size, so that boxes fit their text at the size asked for.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from grn_dash.figures.drawing import Drawing
from grn_dash.figures.network import look
from grn_dash.figures.network.boxes import outline, text_width
from grn_dash.figures.network.canvas import Canvas, unit
from grn_dash.figures.network.diagram import Diagram
from grn_dash.figures.network.exploring import Exploration
from grn_dash.figures.network.layouts import Positions, lay_out
from grn_dash.figures.network.spacing import settle, untangle

# One journal column, 89 mm, in sizes of a 7 pt font.
COLUMN = 36.0
_GAP = np.array([0.9, 0.75])
_DOT = 0.5
_LEGEND_LINE, _SAMPLE = 1.35, 1.6


def network_drawing(whole: Diagram) -> Drawing:
    """The opening view of a network, one journal column wide."""
    return drawing_at(Exploration(whole).shown, {})


def drawing_at(
    diagram: Diagram,
    positions: Positions,
    arrangement: str = "organic",
    size: Sequence[float | None] = (COLUMN, None),
) -> Drawing:
    """The nodes at `positions`, scaled to `size`; those that have none are laid out.

    Boxes that would then overlap move aside. Where there is no room, a node becomes a dot.
    """
    boxes = look.boxes_of(diagram)
    sizes = np.array([(box.width, box.height) for box in boxes]).reshape(-1, 2)
    names, edges = diagram.nodes.index, look.edge_looks(diagram)
    ends = edges[["source", "target"]].to_numpy()
    placed = lay_out(dict(zip(names, sizes, strict=True)), ends, arrangement, positions, 0.9)
    wanted = np.array(list(placed.values())).reshape(-1, 2)
    pairs = names.get_indexer(ends.ravel()).reshape(-1, 2)

    width, legend = size[0] or COLUMN, look.legend_of(diagram)
    for remark in ([], [[look.Entry("Dots are nodes with no room for a name at this size")]]):
        canvas = Canvas()
        legend_height = _draw_legend(canvas, legend + remark, width)
        height = size[1] - legend_height if size[1] else _natural_height(wanted, sizes, width)
        frame = np.array([width, max(height, 4)])
        points, named = _fitted(wanted, sizes, pairs, frame)
        if named.all():
            break
    sizes[~named] = _DOT
    # The legend hangs below the origin, and the network stands on it.
    points[:, 1] -= frame[1]

    _draw_edges(canvas, edges, pairs, points, sizes)
    for node, (fill, ink) in enumerate(look.node_colours(diagram)):
        canvas.box(outline(boxes[node].shape, *sizes[node]) + points[node], fill)
        if named[node]:
            canvas.text(points[node], boxes[node].lines, ink)
    figure = go.Figure(canvas.traces(), _layout(frame, legend_height))
    aspect = (frame[1] + legend_height) / width
    return Drawing(diagram.title, figure, source_data(diagram), diagram.caption, aspect)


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


def _natural_height(points: np.ndarray, sizes: np.ndarray, width: float) -> float:
    """In proportion to the layout, but with room for the boxes."""
    if not len(points):
        return 4
    span = np.ptp(points, axis=0) + sizes.max(axis=0)
    needed = 2.1 * (sizes + _GAP).prod(axis=1).sum() / width
    return min(max(span[1] * min(width / span[0], 1.3), needed), 1.25 * width) + 1


def _fitted(
    points: np.ndarray, sizes: np.ndarray, pairs: np.ndarray, frame: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each node's place within the frame, and whether it has room for its name."""
    if not len(points):
        return points, np.zeros(0, bool)
    half = (sizes + _GAP) / 2
    centred = points - ((points - half).min(axis=0) + (points + half).max(axis=0)) / 2
    scale = ((frame / 2 - half) / np.maximum(np.abs(centred), 1e-6)).min(axis=0)
    wanted = frame / 2 + centred * np.clip(scale, 0.01, min(1.9 * abs(scale.min()), 2))

    order = np.argsort(-np.bincount(pairs.ravel(), minlength=len(points)), kind="stable")
    # Names may cover little of a crowded picture, or they would hide the dots.
    covered = (2 * half[order]).prod(axis=1).cumsum() / frame.prod()
    order = order if covered[-1] < 0.72 else order[covered < 0.25]
    places = np.full_like(points, np.nan)
    places[order] = settle(wanted[order], 2 * half[order], np.zeros(len(order), bool), frame)
    named = ~np.isnan(places[:, 0])
    if named.all():
        # Boxes that the scaling left clear of each other stay where the user saw them.
        return untangle(places, sizes, _GAP, pairs, (places == wanted).all(axis=1), frame), named
    room = np.where(named[:, None], sizes, _DOT) + 0.15
    places = settle(np.where(named[:, None], places, wanted), room, named)
    return np.clip(places, room / 2, frame - room / 2), named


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
                canvas.box(corners + np.array([x + _SAMPLE / 2, y]), entry.fill)
            elif entry.stroke:
                line = np.array([(x, y), (x + _SAMPLE, y)])
                canvas.arrow(line, *entry.stroke, entry.head, entry.width)
            canvas.text((x + samples[index], y), [entry.label], None, "right")
            x += widths[index]
        x += 0.8
    return y + _LEGEND_LINE * 0.6


def _layout(frame: np.ndarray, legend_height: float) -> dict[str, Any]:
    return {
        "showlegend": False,
        "margin": dict.fromkeys("lrtb", 0),
        "xaxis": {"visible": False, "range": [0, frame[0]]},
        "yaxis": {"visible": False, "range": [legend_height, -frame[1]], "scaleanchor": "x"},
    }
