"""Short names of entities and links, as plain text: pass them through `theme.label` for Plotly."""

import re

import pandas as pd

from grn_dash.core.text import shortened

# The usual ⊣ is missing from Arial and from the font that exports embed; this one is in both.
ARROWS = {1: "→", -1: "┤", 0: "–?"}


def entity_name(name: str) -> str:
    """Without the "(complex)" that pathway files append. A family keeps its mark: its name is
    often that of one of its genes."""
    return re.sub(r"[ _]\((complex|abstract)\)$", "", name)


def link_name(parent: str, sign: int, child: str, most: int = 26) -> str:
    """Such as HIF1A/ARNT → HK1, in at most `most` characters; the longer end is cut first."""
    parent, child = entity_name(parent), entity_name(child)
    room = most - 2 - len(ARROWS[sign])
    child = shortened(child, max(room - len(parent), room // 2))
    return f"{shortened(parent, room - len(child))} {ARROWS[sign]} {child}"


def link_names(links: pd.DataFrame, most: int = 26) -> list[str]:
    """`link_name` of each row of a table with `parent`, `sign` and `child`."""
    ends = zip(links["parent"], links["sign"], links["child"], strict=True)
    return [link_name(*link, most) for link in ends]
