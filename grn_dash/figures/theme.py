"""One meaning per colour, and one look for every figure."""

import functools
import html
import itertools
import re
from collections.abc import Collection, Iterable
from typing import Any

from grn_dash.core.text import shortened, sorted_levels

ACTIVATES = "#c8372d"
INHIBITS = "#2a6fb5"
FAINTLY_ACTIVATES, FAINTLY_INHIBITS = "#e39b96", "#8fb4d9"
NO_EVIDENCE = "#a3a9b1"
# For reference lines and single-colour marks; legible on both light and dark.
NEUTRAL = "#6f7782"
HIGHLIGHT = "#d99a00"
DIVERGING = [[0.0, INHIBITS], [0.5, "#f7f7f7"], [1.0, ACTIVATES]]

# Colour-blind-safe (Okabe–Ito and Tol), without the red and blue that signs own.
GROUP_COLOURS = (
    "#e69f00",
    "#009e73",
    "#7b4fb3",
    "#56b4e9",
    "#cc79a7",
    "#999933",
    "#882255",
    "#44aa99",
    "#8c6d31",
    "#332288",
)
# Clusters stand beside subtypes in one figure, and a shared colour would suggest that they match.
CLUSTER_COLOURS = ("#999933", "#aa4499", "#44aa99", "#5b5bd6", "#8c6d31", *GROUP_COLOURS[:5])
# Past ten groups the hues return, mixed with these.
_SHADES = (("#ffffff", 0.55), ("#000000", 0.45), ("#ffffff", 0.8))

# Export drops all text unless the list ends in a font that it bundles.
FONT = "Arial, Helvetica, Liberation Sans, sans-serif"
FONT_PX = 12
# One journal column, 89 mm, in sizes of a 7 pt font. Figures are designed for this width.
COLUMN = 36.0
INK = "#1c2128"

LEGEND = {
    "orientation": "h",
    "x": 0,
    "y": 1,
    "yanchor": "bottom",
    "traceorder": "normal",
    "itemsizing": "constant",
}

ZOOM_BUTTONS = ["zoom2d", "pan2d", "resetScale2d"]
GRAPH_CONFIG = {
    "displaylogo": False,
    # Plotly's default button would send the figure to its cloud.
    "showSendToCloud": False,
    "modeBarButtons": [ZOOM_BUTTONS],
}


def group_colours(levels: Iterable[str], taken: Collection[str] = ()) -> dict[str, str]:
    """The colour of each level, none of them `taken`. Figures ask a `groups.Grouping`."""
    ordered = sorted_levels(levels)
    numbered = all(re.fullmatch(r"(Cluster )?\d+", level) for level in ordered)
    hues = CLUSTER_COLOURS if numbered else GROUP_COLOURS
    shades = [*hues, *(mixed(hue, *shade) for shade in _SHADES for hue in hues)]
    free = [colour for colour in shades if colour not in taken]
    return dict(zip(ordered, itertools.cycle(free or shades)))


@functools.lru_cache(maxsize=1024)
def mixed(colour: str, other: str, share: float) -> str:
    """With so much of the other."""
    pairs = zip(bytes.fromhex(colour[1:]), bytes.fromhex(other[1:]), strict=True)
    return "#" + bytes(round(own + share * (added - own)) for own, added in pairs).hex()


def label(name: object, most: int = 28) -> str:
    """Users' text for Plotly, which would otherwise read it as markup."""
    return html.escape(shortened(str(name), most), quote=False)


def plain(markup: str) -> str:
    """Plotly's text without its markup."""
    return html.unescape(re.sub(r"<[^>]+>", "", markup.replace("<br>", " ")))


def template(*, dark: bool = False) -> dict[str, Any]:
    ink, paper, grid = ("#e3e6ea", "#1b1f24", "#30363d") if dark else (INK, "#fff", "#e8eaed")
    font = {"size": FONT_PX}
    axis = {
        "automargin": True,
        "showline": True,
        "linecolor": ink,
        "ticks": "outside",
        "ticklen": FONT_PX / 3,
        "tickcolor": ink,
        "showgrid": False,
        "gridcolor": grid,
        "zeroline": False,
        "zerolinecolor": grid,
        "title": {"font": font, "standoff": FONT_PX / 2},
    }
    colorbar = {"thickness": FONT_PX * 0.8, "outlinewidth": 0, "title": {"font": font}}
    return {
        "layout": {
            "font": {"family": FONT, "size": FONT_PX, "color": ink},
            "paper_bgcolor": paper,
            "plot_bgcolor": paper,
            "colorway": GROUP_COLOURS,
            "margin": {"l": FONT_PX, "r": FONT_PX, "t": FONT_PX * 1.6, "b": FONT_PX},
            "xaxis": axis,
            "yaxis": axis,
            "legend": {"font": font, "title": {"font": font}, "bgcolor": "rgba(0,0,0,0)"},
            "coloraxis": {"colorbar": colorbar},
            "hovermode": "closest",
            "hoverlabel": {"font": {"family": FONT}},
        },
        "data": {
            "scatter": [{"marker": {"colorbar": colorbar}}],
            "heatmap": [{"colorbar": colorbar}],
        },
    }
