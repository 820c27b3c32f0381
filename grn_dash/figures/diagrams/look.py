"""The colours, widths and legend of a diagram, which the page and the export share."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from grn_dash.data.doubts import MARK
from grn_dash.figures import theme
from grn_dash.figures.diagrams.boxes import Box, box_of
from grn_dash.figures.diagrams.diagram import Diagram, Stroke

PLAIN_FILL, INK = "#eef0f3", "#1c2128"
# An edge that passes behind a node shows through, so that it does not seem to start there.
NODE_OPACITY = 0.86
# In units of the font size.
THINNEST, THICKEST = 0.08, 0.3
_HEAD_MEANINGS = {"arrow": "Activates", "bar": "Inhibits", "hollow": "Sign unknown"}


class Entry(NamedTuple):
    """A label with its sample: a box if it has a `shape`, a line if a `stroke`, else nothing."""

    label: str
    shape: str = ""
    fill: str = PLAIN_FILL
    stroke: Stroke | None = None
    head: str = ""
    width: float = 0.14


def boxes_of(diagram: Diagram) -> list[Box]:
    types = diagram.of_nodes("type", "protein")
    marks = np.where(diagram.of_nodes("doubt", "") == "", "", MARK)
    return [
        box_of(str(name), entity_type, str(mark))
        for (name, entity_type), mark in zip(types.items(), marks, strict=True)
    ]


def node_colours(diagram: Diagram) -> list[tuple[str, str]]:
    """Each node's fill, and the colour of its text."""
    if diagram.scale is None:
        return [(PLAIN_FILL, INK)] * len(diagram.nodes)
    shares = diagram.of_nodes("value", np.nan).to_numpy(float) / diagram.scale.limit
    return [
        (theme.NO_EVIDENCE, INK) if np.isnan(share) else (_shade(share), _ink_on(share))
        for share in shares
    ]


def edge_looks(diagram: Diagram) -> pd.DataFrame:
    """Each edge's `source`, `target`, `colour`, `line`, `head` and `width`."""
    strokes = [diagram.stroke(kind) for kind in diagram.of_edges("kind", "")]
    strength = diagram.of_edges("strength", 0 if diagram.strength else diagram.widest / 4)
    columns = {
        **{end: diagram.edges[end].to_numpy() for end in ("source", "target")},
        "colour": [stroke.colour for stroke in strokes],
        "line": [stroke.line for stroke in strokes],
        "head": _heads(diagram),
        "width": _width(strength.to_numpy(float) / diagram.widest).round(2),
    }
    return pd.DataFrame(columns, diagram.edges.index)


def legend_of(diagram: Diagram) -> list[list[Entry]]:
    """Groups of entries, for only what the diagram shows."""
    plain = Stroke(theme.NEUTRAL)
    kinds, heads = diagram.of_edges("kind", "").to_numpy(), _heads(diagram)
    # A kind whose name says what its head means is drawn with it, and needs no second entry.
    own_heads = {
        kind: head
        for kind, head in set(zip(kinds, heads, strict=True))
        if head == "dot" or _HEAD_MEANINGS[head].lower() in kind
    }
    other_heads = set(heads[~np.isin(kinds, list(own_heads))])
    shapes = dict.fromkeys(box.shape for box in boxes_of(diagram))
    groups = [
        [
            Entry(kind, stroke=stroke, head=own_heads.get(kind, ""))
            for kind, stroke in diagram.strokes.items()
            if kind in kinds
        ],
        [
            Entry(text, stroke=plain, head=head)
            for head, text in _HEAD_MEANINGS.items()
            if head in other_heads
        ],
        [Entry(shape, shape) for shape in shapes if len(shapes) > 1 or shape != "Gene"],
    ]
    if diagram.strength and len(kinds):
        thin = Entry("0", stroke=plain, width=THINNEST)
        thick = Entry(f"≥ {diagram.widest:.3g}", stroke=plain, width=THICKEST)
        groups.append([Entry(diagram.strength), thin, thick])
    if diagram.scale:
        groups.append(_scale_entries(diagram, *diagram.scale))
    return [group for group in groups if group]


def _scale_entries(diagram: Diagram, label: str, limit: float) -> list[Entry]:
    marks = {f"≤ −{limit:.2g}": -1, "0": 0, f"≥ {limit:.2g}": 1}
    entries = [Entry(label), *(Entry(text, "Gene", _shade(share)) for text, share in marks.items())]
    if diagram.of_nodes("value", np.nan).isna().any():
        entries.append(Entry("no value", "Gene", theme.NO_EVIDENCE))
    if diagram.of_nodes("doubt", "").any():
        entries.append(Entry(f"{MARK} against its mRNA or targets"))
    return entries


def _heads(diagram: Diagram) -> np.ndarray:
    heads = np.array(["hollow", "arrow", "bar"], object)[diagram.of_edges("sign", 0).to_numpy(int)]
    return np.where(diagram.of_edges("member", False).to_numpy(bool), "dot", heads)


def _width(share: np.ndarray) -> np.ndarray:
    return THINNEST + (THICKEST - THINNEST) * np.minimum(np.abs(share), 1)


def _shade(share: float) -> str:
    blue, white, red = (str(colour) for _, colour in theme.DIVERGING)
    return theme.mixed(white, red if share > 0 else blue, min(abs(float(share)), 1))


def _ink_on(share: float) -> str:
    return "#ffffff" if abs(share) > 0.8 else INK
