"""The dash-cytoscape component that draws a network, and its stylesheet."""

from dash_cytoscape import Cytoscape

from grn_dash.figures import theme
from grn_dash.figures.diagrams.boxes import LINE_HEIGHT
from grn_dash.figures.diagrams.look import NODE_OPACITY
from grn_dash.figures.drawing import to_json

_STYLES: dict[str, dict[str, object]] = {
    "node": {
        "shape": "round-rectangle",
        "width": "data(width)",
        "height": "data(height)",
        "label": "data(label)",
        "color": "data(ink)",
        "background-color": "data(fill)",
        "background-opacity": NODE_OPACITY,
        "border-color": theme.NEUTRAL,
        "border-width": 0.8,
        "font-family": theme.FONT,
        "font-size": theme.FONT_PX,
        "line-height": LINE_HEIGHT,
        "min-zoomed-font-size": 3,
        "text-valign": "center",
        "text-wrap": "wrap",
    },
    "node[corners]": {"shape": "polygon", "shape-polygon-points": "data(corners)"},
    "node[?pinned]": {"border-width": 3, "border-style": "double"},
    "edge": {
        "width": "data(width)",
        "curve-style": "straight",
        "line-color": "data(colour)",
        "line-style": "data(line)",
        "target-arrow-color": "data(colour)",
        "target-arrow-shape": "triangle",
        "arrow-scale": 0.8,
    },
    # Curves are slow to work out, so only edges that would lie on one another get them.
    "edge[?bowed]": {"curve-style": "bezier", "control-point-step-size": 22},
    "edge[head = 'hollow']": {"target-arrow-fill": "hollow"},
    "edge[head = 'dot']": {"target-arrow-shape": "circle", "arrow-scale": 0.5},
    "edge[head = 'bar']": {
        "target-arrow-shape": "tee",
        "arrow-scale": 1.35,
        "target-distance-from-node": 3,
    },
    "edge:loop": {"control-point-step-size": 30, "loop-direction": "0deg", "loop-sweep": "50deg"},
    ".chosen": {"underlay-color": theme.HIGHLIGHT, "underlay-opacity": 0.55, "underlay-padding": 4},
    ".faded": {"opacity": 0.15},
    "node.cursor": {"overlay-color": theme.NEUTRAL, "overlay-opacity": 0.35, "overlay-padding": 6},
}

# The tab mounts it with its own positions, and outside Dash's store, which would be told of every
# hover, pan and drag.
COMPONENT = to_json(
    Cytoscape(
        stylesheet=[{"selector": selector, "style": style} for selector, style in _STYLES.items()],
        layout={"name": "preset", "fit": False},
        autoRefreshLayout=False,
        autounselectify=True,
        minZoom=0.03,
        maxZoom=3,
        style={"height": "100%"},
    ).to_plotly_json()
)
