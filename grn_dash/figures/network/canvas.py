"""Boxes, arrows and text as a few Plotly traces. Lengths are in units of the font size."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from grn_dash.figures import theme
from grn_dash.figures.network.boxes import LINE_HEIGHT, outline

_DASHES = {"solid": "solid", "dashed": "5px,3px", "dotted": "1.5px,2px"}


class Canvas:
    """Collects marks, and gives those of one look as one trace."""

    def __init__(self) -> None:
        self._lines: dict[tuple, list[np.ndarray]] = defaultdict(list)
        self._areas: dict[tuple, list[np.ndarray]] = defaultdict(list)
        self._texts: dict[tuple, list[tuple]] = defaultdict(list)

    def box(self, corners: np.ndarray, fill: str, border: str = theme.NEUTRAL) -> None:
        self._areas[fill, border].append(np.vstack([corners, corners[:1]]))

    def text(
        self, at: Sequence[float], lines: Sequence[str], ink: str | None, side: str = "center"
    ) -> None:
        for number, line in enumerate(lines):
            # Plotly sets the middle of a line a little high.
            y = at[1] + LINE_HEIGHT * (number - (len(lines) - 1) / 2) + 0.09
            self._texts[ink, side].append((at[0], y, theme.label(line, 60)))

    def arrow(self, path: np.ndarray, colour: str, line: str, head: str, width: float) -> None:
        tip, along = path[-1], unit(path[-1] - path[-2])
        across, size = np.array([-along[1], along[0]]), 0.42 + 0.9 * width
        if head == "bar":
            bar = tip - 0.1 * along + np.outer([-0.6, 0.6], size * across)
            self._lines[colour, "solid", max(width, 0.14)].append(bar)
            path = np.vstack([path[:-1], tip - 0.1 * along])
        elif head == "dot":
            self.box(outline("Family", 0.34, 0.34) + tip - 0.17 * along, colour, colour)
        elif head:
            base = tip - size * along
            corners = np.array([tip, base + 0.42 * size * across, base - 0.42 * size * across])
            self.box(corners, colour if head == "arrow" else "#ffffff", colour)
            path = np.vstack([path[:-1][np.linalg.norm(path[:-1] - tip, axis=1) > size], base])
        self._lines[colour, line, width].append(path)

    def traces(self) -> list[dict[str, Any]]:
        lines = [
            _joined(paths)
            | {"line": {"color": colour, "dash": _DASHES[line], "width": w * theme.FONT_PX}}
            for (colour, line, w), paths in sorted(self._lines.items(), key=lambda item: item[0][2])
        ]
        areas = [
            _joined(paths)
            | {"fill": "toself", "fillcolor": fill, "line": {"color": border, "width": 0.7}}
            for (fill, border), paths in self._areas.items()
        ]
        texts = [
            dict(zip(("x", "y", "text"), zip(*marks, strict=True), strict=True))
            | {"mode": "text", "textposition": f"middle {side}", "textfont": {"color": ink}}
            for (ink, side), marks in self._texts.items()
        ]
        return [{"type": "scatter", "hoverinfo": "skip"} | t for t in [*lines, *areas, *texts]]


def _joined(paths: list[np.ndarray]) -> dict[str, Any]:
    gap = np.full((1, 2), np.nan)
    x, y = np.vstack([part for path in paths for part in (path, gap)]).astype(np.float32).T
    return {"x": x, "y": y, "mode": "lines"}


def unit(vector: np.ndarray) -> np.ndarray:
    return vector / max(np.hypot(*vector), 1e-9)
