"""The texts and colours of a figure, and the figure with a user's own in their place.

An edit's key is "title", "x" or "y"; "text:" and the text; or "colour:" and the colour.
"""

import html
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple
from unicodedata import normalize

from grn_dash.figures import theme

_AXES = {"x": ("xaxis", "Horizontal axis"), "y": ("yaxis", "Vertical axis")}
_TEXT_KEYS = ("text", "ticktext", "name")
_COLOUR_KEYS = ("color", "fillcolor")
_BETWEEN_TAGS = re.compile(r"(?:^|(?<=>))(\s*)([^<>]+?)(\s*)(?=<|$)")
COLOUR = re.compile(r"#[0-9a-fA-F]{6}")
_WORD = re.compile(r"[^\W\d_]")
_SUBSCRIPT = re.compile(r"<sub>([0-9]+)</sub>")
_LOW_DIGITS = "₀₁₂₃₄₅₆₇₈₉"
_MOST_TEXTS = 120


class Field(NamedTuple):
    """`value` is what the figure has before any edit."""

    label: str
    value: str


def fields_of(title: str, figure: dict[str, Any]) -> dict[str, Field]:
    """By key. A bare number is a result, and is not offered."""
    fields = {"title": Field("Title", title)}
    for key, (axis, label) in _AXES.items():
        if text := figure["layout"].get(axis, {}).get("title", {}).get("text"):
            fields[key] = Field(label, theme.plain(_SUBSCRIPT.sub(_lowered, text)))
    found: list[str] = []

    def note(key: str, value: str) -> str:
        found.extend(_pieces(value) if key in _TEXT_KEYS else ())
        return value

    _mapped(_with_axis_titles(figure, dict.fromkeys(_AXES, "")), note)
    texts = [text for text in dict.fromkeys(found) if _WORD.search(text)]
    fields |= {f"text:{text}": Field(text, text) for text in texts[:_MOST_TEXTS]}
    for name, colour in _named_colours(figure):
        fields.setdefault(f"colour:{colour}", Field(name, colour))
    return fields


def edited(figure: dict[str, Any], edits: Mapping[str, str]) -> dict[str, Any]:
    """A text or a colour changes wherever the figure has it."""

    def retyped(piece: re.Match[str]) -> str:
        text = edits.get(f"text:{html.unescape(piece[2])}")
        return piece[0] if text is None else piece[1] + theme.label(text, 200) + piece[3]

    def recoloured(colour: re.Match[str]) -> str:
        wanted = edits.get(f"colour:{colour[0]}", "")
        return wanted if COLOUR.fullmatch(wanted) else colour[0]

    def change(key: str, value: str) -> str:
        value = COLOUR.sub(recoloured, value)
        return _BETWEEN_TAGS.sub(retyped, value) if key in _TEXT_KEYS else value

    is_changed = any(key.startswith(("text:", "colour:")) for key in edits)
    titles = {key: _as_markup(edits[key]) for key in _AXES if key in edits}
    return _with_axis_titles(_mapped(figure, change) if is_changed else figure, titles)


def _lowered(subscript: re.Match[str]) -> str:
    """Typed text has no markup, so "log<sub>2</sub>" is offered as "log₂"."""
    return "".join(_LOW_DIGITS[int(digit)] for digit in subscript[1])


def _as_markup(typed: str) -> str:
    """Arial has no low digits."""
    low = re.compile(f"[{_LOW_DIGITS}]+")
    return low.sub(lambda run: f"<sub>{normalize('NFKC', run[0])}</sub>", theme.label(typed, 200))


def _pieces(markup: str) -> list[str]:
    return [html.unescape(piece[2]) for piece in _BETWEEN_TAGS.finditer(markup)]


def _named_colours(figure: dict[str, Any]) -> Iterator[tuple[str, str]]:
    for trace in figure["data"]:
        colours = (trace.get(part, {}).get("color") for part in ("line", "marker"))
        for colour in colours if "name" in trace else ():
            if isinstance(colour, str) and COLOUR.fullmatch(colour):
                yield theme.plain(str(trace["name"])), colour


def _with_axis_titles(figure: dict[str, Any], titles: Mapping[str, str]) -> dict[str, Any]:
    layout = dict(figure["layout"])
    for key, text in titles.items():
        if title := layout.get(axis := _AXES[key][0], {}).get("title"):
            layout[axis] = layout[axis] | {"title": title | {"text": text}}
    return figure | {"layout": layout}


def _mapped(node: Any, change: Callable[[str, str], str], key: str = "") -> Any:
    """A copy in which `change(key, value)` has had each text and colour that is drawn."""
    is_drawn = key in _TEXT_KEYS + _COLOUR_KEYS
    if isinstance(node, dict):
        is_hover = "mode" in node and "text" not in node["mode"]
        return {
            name: value if is_hover and name == "text" else _mapped(value, change, name)
            for name, value in node.items()
        }
    if isinstance(node, list) and node and (is_drawn or isinstance(node[0], dict)):
        return [_mapped(item, change, key) for item in node]
    return change(key, node) if is_drawn and isinstance(node, str) else node
