"""Short names of entities and links, as plain text: pass them through `theme.label` for Plotly."""

import re
from itertools import groupby

import pandas as pd

from grn_dash.core.text import shortened

# The usual ⊣ is missing from Arial and from the font that exports embed; this one is in both.
ARROWS = {1: "→", -1: "┤", 0: "–?"}
_ACTS_ON = {"t": "mRNA", "r": "protein", "a": "activity"}


def entity_name(name: str) -> str:
    """Without the "(complex)" that pathway files append. A family keeps its mark: its name is
    often that of one of its genes. Repeated members are counted: A/A/B becomes A×2/B."""
    members = groupby(re.sub(r"[ _]\((complex|abstract)\)$", "", name).split("/"))
    counts = ((member, len(list(repeats))) for member, repeats in members)
    return "/".join(member + f"×{count}" * (count > 1) for member, count in counts)


def search_words(text: str) -> list[str]:
    """An arrow, however it is typed, only separates them."""
    return re.sub(r"-+[tar]?[>|]|[→┤⊣]|–\?", " ", text).split()


def step_marks(links: pd.DataFrame) -> pd.Series:
    """What of its child a link acts on, where these links have its pair on another step too."""
    is_repeated = links.duplicated(["parent", "child"], keep=False)
    return links["interaction"].str[1].map(_ACTS_ON).where(is_repeated, "")


def link_name(parent: str, sign: int, child: str, most: int = 26) -> str:
    """Such as HIF1A/ARNT → HK1, in at most `most` characters; the longer end is cut first."""
    parent, child = entity_name(parent), entity_name(child)
    room = most - 2 - len(ARROWS[sign])
    child = shortened(child, max(room - len(parent), room // 2))
    return f"{shortened(parent, room - len(child))} {ARROWS[sign]} {child}"


def link_names(links: pd.DataFrame, most: int = 26) -> list[str]:
    """`link_name` of each row of a table with `parent`, `sign` and `child`."""
    ends = zip(links["parent"], links["sign"], links["child"], strict=True)
    steps = step_marks(links) if "interaction" in links else [""] * len(links)
    marks = [step and f" ({step})" for step in steps]
    return [
        link_name(*link, most - len(mark)) + mark for link, mark in zip(ends, marks, strict=True)
    ]
