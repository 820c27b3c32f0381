"""Where panels, their letters and their titles go on a sheet.

A sheet is laid out in the pixels of the screen's 12 px font and scaled as a whole, so that lines,
markers and margins keep their proportion to the text at any printed size.
"""

import math
import string
import textwrap
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from grn_dash.core.errors import InputError
from grn_dash.core.options import Options, option
from grn_dash.figures.theme import COLUMN, FONT_PX

POINTS_PER_MM = 72 / 25.4
COLUMNS = 6
MOST_PANELS = len(string.ascii_lowercase)
LINE_PX = 16
# Nature's limit, and about a page of other journals once the caption is added.
TALLEST_AUTOMATIC_MM = 170
SMALLEST_POINTS = 5
_GAP_PX = 10
_LETTER_PX = 18
_CHARACTER_PX = 6.6
_SMALLEST_PANEL_PX = 80
_NO_ROOM = "There is no room at this size. Enlarge the figure or use smaller text."


@dataclass(frozen=True, kw_only=True)
class PrintOptions(Options):
    width: float = option(89, "In mm.", minimum=20, maximum=1200)
    height: float | None = option(
        None, "In mm; by default the natural one.", minimum=20, maximum=1200
    )
    font_size: float = option(7, "In points.", minimum=SMALLEST_POINTS, maximum=48)
    format: Literal["pdf", "svg", "png", "tiff"] = option("pdf", "The kind of file.")
    dpi: int = option(600, "For PNG and TIFF.", label="Resolution", minimum=300, maximum=1200)


@dataclass(frozen=True)
class Slot:
    """What a panel asks for: its title, and its share of `COLUMNS`.

    `heights` gives, for a width in pixels, the least height that holds its text and the best one.
    Below `narrowest` pixels its labels have no room, and it is drawn with smaller text.
    """

    title: str
    heights: Callable[[float], tuple[float, float]]
    narrowest: float = 0
    span: int = COLUMNS
    caveats: Sequence[str] = ()


@dataclass(frozen=True)
class Box:
    """A placed panel. Its letter and the lines of its title lie just above `y`, from `top`.

    It is drawn `width` by `height`, and placed at `scale` times that.
    """

    x: float
    y: float
    width: int
    height: int
    top: float
    letter: str
    title: list[str]
    scale: float

    @property
    def title_x(self) -> float:
        return self.x + (_LETTER_PX if self.letter else 2)


@dataclass(frozen=True)
class Sheet:
    """`remarks` must stay with the picture, and `footer` has them in lines that fit."""

    width: float
    height: float
    width_mm: float
    height_mm: float
    boxes: list[Box]
    remarks: list[str]
    footer: list[str]


def in_proportion(
    aspect: float, *, has_rows: bool = False
) -> Callable[[float], tuple[float, float]]:
    """Text does not grow or shrink with a panel, so its height follows its width only so far."""
    column = COLUMN * FONT_PX
    least, widest = (column, 1.2 * column) if has_rows else (0.85 * column, math.inf)
    return lambda width: (aspect * least, aspect * min(max(width, column), widest))


def lay_out(slots: Sequence[Slot], options: PrintOptions, *, simulated: bool) -> Sheet:
    px_per_mm = POINTS_PER_MM * FONT_PX / options.font_size
    width = options.width * px_per_mm
    column = (width + _GAP_PX) / COLUMNS
    lettered = len(slots) > 1
    rows = _rows(slots)

    def width_of(slot: Slot) -> float:
        return slot.span * column - _GAP_PX

    def scale_of(slot: Slot) -> float:
        points = math.floor(2 * options.font_size * width_of(slot) / max(slot.narrowest, 1)) / 2
        return min(max(points, SMALLEST_POINTS) / options.font_size, 1)

    def heights_of(slot: Slot) -> np.ndarray:
        heights = np.multiply(slot.heights(width_of(slot) / scale_of(slot)), scale_of(slot))
        return heights.clip(1.2 * _SMALLEST_PANEL_PX)

    def title_of(slot: Slot) -> list[str]:
        room = (width_of(slot) - _LETTER_PX * lettered) / _CHARACTER_PX
        return textwrap.wrap(slot.title, max(int(room), 8), max_lines=3, placeholder="…")

    heads = [LINE_PX * max(lettered, *(len(title_of(slot)) for slot in row)) for row in rows]
    if min(map(width_of, slots)) < _SMALLEST_PANEL_PX:
        raise InputError(_NO_ROOM)
    least, best = np.transpose([np.max(list(map(heights_of, row)), axis=0) for row in rows])
    remarks = _caveats(slots) + ["Simulated data"] * simulated
    footer = textwrap.wrap(". ".join(remarks), max(int(width / _CHARACTER_PX), 8))
    fixed = sum(heads) + _GAP_PX * (len(rows) - 1) + LINE_PX * len(footer)
    tallest = max(TALLEST_AUTOMATIC_MM, options.width * 0.9)
    least_mm, best_mm = (round((fixed + sum(heights)) / px_per_mm) for heights in (least, best))
    height_mm = options.height or max(min(best_mm, tallest), least_mm)
    # Rows give up what they can spare before any is squeezed.
    room = height_mm * px_per_mm - fixed
    spared = np.clip((best.sum() - room) / max((best - least).sum(), 1), 0, 1)
    heights = best - spared * (best - least)
    heights = (heights * room / heights.sum()).tolist()
    if min(heights) < _SMALLEST_PANEL_PX:
        raise InputError(_NO_ROOM)

    boxes: list[Box] = []
    top = 0.0
    for row, head, height in zip(rows, heads, heights, strict=True):
        x = 0.0
        for slot in row:
            letter = string.ascii_lowercase[len(boxes)] if lettered else ""
            scale = scale_of(slot)
            size = int(width_of(slot) / scale), int(height / scale)
            boxes.append(Box(x, top + head, *size, top, letter, title_of(slot), scale))
            x += slot.span * column
        top += head + height + _GAP_PX
    return Sheet(width, height_mm * px_per_mm, options.width, height_mm, boxes, remarks, footer)


def _caveats(slots: Sequence[Slot]) -> list[str]:
    """Each once, with the letters of its panels unless it concerns them all."""
    letters = defaultdict(list)
    for letter, slot in zip(string.ascii_lowercase, slots, strict=False):
        for caveat in slot.caveats:
            letters[caveat].append(letter)
    return [
        caveat if len(own) == len(slots) else f"{caveat} ({', '.join(own)})"
        for caveat, own in letters.items()
    ]


def _rows(slots: Sequence[Slot]) -> list[list[Slot]]:
    rows: list[list[Slot]] = [[]]
    for slot in slots:
        if sum(placed.span for placed in rows[-1]) + slot.span > COLUMNS:
            rows.append([])
        rows[-1].append(slot)
    return rows
