"""Boxes, arrows and text as a few Plotly traces. Lengths are in units of the font size."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from plotly.colors import hex_to_rgb

from grn_dash.figures import theme
from grn_dash.figures.diagrams.boxes import LINE_HEIGHT, outline
from grn_dash.figures.diagrams.look import NODE_OPACITY

_DASHES = {"solid": "solid", "dashed": "5px,3px", "dotted": "1.5px,2px"}


class Canvas:
    """Collects marks, and gives those of one look as one trace. `weight` scales every arrow."""

    def __init__(self, weight: float) -> None:
        self._weight = weight
        self._lines: dict[tuple, list[np.ndarray]] = defaultdict(list)
        self._areas: dict[tuple, list[np.ndarray]] = defaultdict(list)
        self._texts: dict[tuple, list[tuple]] = defaultdict(list)

    def _area(self, corners: np.ndarray, fill: str, border: str) -> None:
        self._areas[fill, border].append(np.vstack([corners, corners[:1]]))

    def node(self, corners: np.ndarray, fill: str) -> None:
        red, green, blue = hex_to_rgb(fill)
        self._area(corners, f"rgba({red},{green},{blue},{NODE_OPACITY})", theme.NEUTRAL)

    def text(
        self, at: Sequence[float], lines: Sequence[str], ink: str | None, side: str = "center"
    ) -> None:
        for number, line in enumerate(lines):
            # Plotly sets the middle of a line a little high.
            y = at[1] + LINE_HEIGHT * (number - (len(lines) - 1) / 2) + 0.09
            self._texts[ink, side].append((at[0], y, theme.label(line, 60)))

    def arrow(self, path: np.ndarray, colour: str, line: str, head: str, width: float) -> None:
        tip, along = path[-1], unit(path[-1] - path[-2])
        across = np.array([-along[1], along[0]])
        size, width = self._weight * (0.4 + 0.9 * width), self._weight * width
        if head == "bar":
            bar = tip - 0.25 * along + np.outer([-0.65, 0.65], size * across)
            self._lines[colour, "solid", max(width, 0.14 * self._weight)].append(bar)
            path = np.vstack([path[:-1], tip - 0.25 * along])
        elif head == "dot":
            self._area(outline("Family", 0.34, 0.34) + tip - 0.17 * along, colour, colour)
        elif head:
            base = tip - size * along
            corners = np.array([tip, base + 0.42 * size * across, base - 0.42 * size * across])
            self._area(corners, colour if head == "arrow" else "#ffffff", colour)
            path = np.vstack([path[:-1][np.linalg.norm(path[:-1] - tip, axis=1) > size], base])
        self._lines[colour, line, width].append(path)

    def traces(self) -> list[dict[str, Any]]:
        lines = [
            _joined(paths, color=colour, dash=_DASHES[line], width=width * theme.FONT_PX)
            for (colour, line, width), paths in sorted(self._lines.items(), key=lambda x: x[0][2])
        ]
        areas = [
            _joined(paths, color=border, width=0.7) | {"fill": "toself", "fillcolor": fill}
            for (fill, border), paths in self._areas.items()
        ]
        texts = [
            dict(zip(("x", "y", "text"), zip(*marks, strict=True), strict=True))
            | {"mode": "text", "textposition": f"middle {side}", "textfont": {"color": ink}}
            for (ink, side), marks in self._texts.items()
        ]
        return [{"type": "scatter", "hoverinfo": "skip"} | t for t in [*lines, *areas, *texts]]


def _joined(paths: list[np.ndarray], **line: Any) -> dict[str, Any]:
    gap = np.full((1, 2), np.nan)
    x, y = np.vstack([part for path in paths for part in (path, gap)]).astype(np.float32).T
    return {"x": x, "y": y, "mode": "lines", "line": line | {"simplify": False}}


def unit(vector: np.ndarray) -> np.ndarray:
    return vector / max(np.hypot(*vector), 1e-9)
