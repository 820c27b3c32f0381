"""A node is a box around its name. Lengths are in units of the font size."""

import functools
import re
from typing import NamedTuple

import numpy as np

from grn_dash.core.text import shortened
from grn_dash.figures.link_names import entity_name

LINE_HEIGHT = 1.1
SHAPES = {"protein": "Gene", "complex": "Complex", "family": "Family", "abstract": "Process"}
OTHER_SHAPE = "Molecule"

_LINE_CHARACTERS = 15
_MOST_LINES = 2
# Arial's widths, by class of letter.
_WIDTHS = (
    dict.fromkeys("ijlI.,:;/|!'ft ", 0.28)
    | dict.fromkeys("r()-[]*", 0.34)
    | dict.fromkeys("ABEFKPSTVXYZ", 0.67)
    | dict.fromkeys("CDGHNOQRUw", 0.75)
    | dict.fromkeys("MWm%@", 0.9)
)


class Box(NamedTuple):
    lines: tuple[str, ...]
    shape: str
    width: float
    height: float


def text_width(text: str) -> float:
    return sum(_WIDTHS.get(letter, 0.56 if letter < "\u2000" else 1) for letter in text)


def shape_of(entity_type: str) -> str:
    return SHAPES.get(entity_type, OTHER_SHAPE)


@functools.lru_cache(maxsize=8192)
def box_of(name: str, entity_type: str, mark: str = "") -> Box:
    shape = shape_of(entity_type)
    # The shape already says what the pathway file appends to the name.
    lines = _wrapped(re.sub(rf"[ _]\({re.escape(entity_type)}\)$", "", entity_name(name)))
    lines = (*lines[:-1], lines[-1] + mark)
    padding = 0.7 if shape == "Gene" else 1.3
    width = max(*map(text_width, lines), 1.2) + padding
    return Box(lines, shape, width, len(lines) * LINE_HEIGHT + 0.45)


def outline(shape: str, width: float, height: float) -> np.ndarray:
    """The corners of a shape that is centred on the origin, with y pointing down."""
    x, y = width / 2, height / 2
    cut = min(0.55, y)
    if shape == "Complex":
        return np.array([(-x, 0), (cut - x, -y), (x - cut, -y), (x, 0), (x - cut, y), (cut - x, y)])
    if shape == "Process":
        return np.array([(cut - x, -y), (x, -y), (x - cut, y), (-x, y)])
    if shape == OTHER_SHAPE:
        return np.array([(-x, -y), (x, -y), (x - cut, 0), (x, y), (-x, y), (cut - x, 0)])
    radius, steps = (min(x, y), 7) if shape == "Family" else (min(0.2, y), 3)
    angles = (np.arange(4)[:, None] + np.linspace(0, 1, steps)) * np.pi / 2
    centres = np.array([(1, 1), (-1, 1), (-1, -1), (1, -1)]) * (x - radius, y - radius)
    arcs = radius * np.stack([np.cos(angles), np.sin(angles)], axis=-1)
    return (centres[:, None] + arcs).reshape(-1, 2)


def _wrapped(name: str) -> tuple[str, ...]:
    """Lines break after a space or a slash."""
    lines = [""]
    for word in re.findall(r"[^ /]+[ /]*|[ /]+", name.replace("_", " ")):
        is_full = len(lines[-1] + word.rstrip()) > _LINE_CHARACTERS
        if lines[-1] and is_full and len(lines) < _MOST_LINES:
            lines.append("")
        lines[-1] += word
    return tuple(shortened(line.strip(), _LINE_CHARACTERS + 2) for line in lines)
