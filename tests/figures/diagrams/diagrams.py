"""Small networks for the tests."""

import numpy as np
import pandas as pd

from grn_dash.figures.diagrams.diagram import Diagram


def diagram_of(*edges, **more):
    """Each edge is "A>B", "A|B" for an inhibitor, or "A+B" where A is a part of B."""
    rows = [
        {
            "source": edge.split(mark)[0],
            "target": edge.split(mark)[1],
            "sign": -1 if mark == "|" else 1,
            "member": mark == "+",
            "link": edge,
        }
        for edge in edges
        for mark in ">|+"
        if mark in edge
    ]
    return Diagram("Title", "Caption.", pd.DataFrame(rows), **more)


def random_diagram(seed, nodes, edges, name="G{}"):
    """With hubs, loops and repeated edges."""
    random = np.random.default_rng(seed)
    sources = (nodes * random.random(edges) ** 3).astype(int)
    pairs = zip(sources, random.integers(nodes, size=edges), strict=True)
    return diagram_of(*(f"{name.format(a)}>{name.format(b)}" for a, b in pairs))


def overlapping(places, sizes):
    """The pairs of boxes that share any area."""
    apart = np.abs(places[:, None] - places) - (sizes[:, None] + sizes) / 2
    return np.argwhere(np.triu((apart < -1e-3).all(axis=-1), 1)).tolist()
