"""An inferred network above a threshold."""

import functools
from typing import Literal

import numpy as np
import pandas as pd

from grn_dash.core.result import Run
from grn_dash.core.text import counted, p_text
from grn_dash.figures import theme
from grn_dash.figures.network.diagram import Diagram, Stroke

DEFAULT_THRESHOLDS = {"cca": 0.05, "dbn": 0.5}
DEFAULT_EDGES = 50
_ARROW = " → "
_LINES: dict[str, Literal["solid", "dashed", "dotted"]] = {
    "known": "solid",
    "new": "dashed",
    "reversed": "dotted",
}
_SIGNS = {
    1: ("activates", theme.ACTIVATES),
    -1: ("inhibits", theme.INHIBITS),
    0: ("no sign", theme.NEUTRAL),
}


def edge_ids(edges: pd.DataFrame) -> pd.Series:
    return edges["regulator"] + _ARROW + edges["target"]


def edge_ends(edge: str) -> tuple[str, str]:
    regulator, _, target = edge.partition(_ARROW)
    return regulator, target


def passing(run: Run, threshold: float) -> np.ndarray:
    """The rows of `edges`, best first, within an FDR (CCA) or at a probability (DBN)."""
    edges = run.tables["edges"]
    return np.flatnonzero(
        edges["q"] <= threshold if run.analysis == "cca" else edges["score"] >= threshold
    )


def threshold_text(run: Run, threshold: float) -> str:
    if run.analysis == "dbn":
        return f"a posterior probability of at least {threshold:g}"
    return f"a false discovery rate of {threshold * 100:g}%" if threshold < 1 else "any FDR"


@functools.lru_cache(maxsize=16)
def inferred_diagram(run: Run, threshold: float, most: int) -> Diagram:
    rows = passing(run, threshold)
    edges = run.tables["edges"].iloc[rows[:most]]
    strength = "CCA score" if run.analysis == "cca" else "Probability"
    kinds = edges["sign"].map(lambda sign: _SIGNS[sign][0]).astype(object)
    strokes = {words: Stroke(colour) for words, colour in _SIGNS.values()}
    hover = edges["score"].map(lambda score: f"{strength} {score:.2f}").astype(object)
    if "q" in edges:
        hover += edges["q"].map(lambda q: f", {p_text(q, 'q')}").astype(object)
    if "status" in edges:
        kinds = edges["status"] + ", " + kinds
        strokes = {
            f"{status}, {words}": Stroke(colour, line)
            for status, line in _LINES.items()
            for words, colour in _SIGNS.values()
        }
    drawn = edges.rename(columns={"regulator": "source"}).assign(
        strength=edges["score"], kind=kinds, edge=edge_ids(edges), hover=hover
    )
    title = "CCA network" if run.analysis == "cca" else "DBN network"
    caption = _caption(run, edges, len(rows), threshold)
    return Diagram(title, caption, drawn, strokes=strokes, strength=strength, scope=run.id)


def _caption(run: Run, edges: pd.DataFrame, passed: int, threshold: float) -> str:
    caption = f"{passed:,} of {counted(run.summary['n_edges'], 'pair')} pass at "
    caption += threshold_text(run, threshold)
    if run.analysis == "cca":
        samples = max(facts["samples"] for facts in run.summary["layers"].values())
        caption += f" (Benjamini–Hochberg; {samples:,} samples)"
    else:
        caption += f" ({run.summary['n_transitions']:,} transitions)"
    caption += (
        f"; the {len(edges):,} with the highest scores are offered." if passed > len(edges) else "."
    )
    if "status" in edges:
        caption += (
            " Solid edges are in the known network, dotted ones are known only in reverse, and "
            "dashed ones are new."
        )
    return caption + " An edge is a statistical association, and no proof of regulation."
