"""The plain description of a network, from which the page and the export both draw."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

import pandas as pd

from grn_dash.figures import theme
from grn_dash.figures.diagrams.wiring import Wiring

MOST_NODES = 1000
MOST_EDGES = 4000


class Stroke(NamedTuple):
    colour: str
    line: Literal["solid", "dashed", "dotted"] = "solid"


class Scale(NamedTuple):
    """Blue at −`limit`, through white, to red at `limit`."""

    label: str
    limit: float


@dataclass(frozen=True, eq=False)
class Diagram:
    """`edges` holds every edge that exploring may reach, the most important first.

    Columns of `edges`; only the first two are required, and further ones are exported as they are:

        source, target  names of nodes
        sign            1 ends in an arrow, −1 in a bar, 0 (unknown) in a hollow arrow
        strength        sets the width, which is greatest from `widest` up
        kind            a key of `strokes`, and so a line of the legend
        member          true where the source is a part of the target, a complex or a family
        link, edge      what a click sets that key of the view to
        hover           a line of text

    `nodes` is indexed by name and need not list every node. It may have `type` (as in a pathway;
    a gene by default), `value` (coloured on `scale`), `doubt` (what that value runs against, which
    marks the name) and `hover`.

    `opening` lists the nodes to start from, in order; by default, as the edges name them. `sets`
    are named groups of nodes that can be searched for. Nodes keep their places for as long as
    `scope` stays the same.
    """

    title: str
    caption: str
    edges: pd.DataFrame
    nodes: pd.DataFrame = field(default_factory=pd.DataFrame)
    strokes: Mapping[str, Stroke] = field(default_factory=dict)
    strength: str = ""
    widest: float = 1
    scale: Scale | None = None
    opening: Sequence[str] | None = None
    sets: Mapping[str, Sequence[str]] = field(default_factory=dict)
    scope: str = ""
    # Handed on by `replace`, so that recolouring a large network does not index it again.
    wiring: Wiring = field(default=Wiring(pd.DataFrame(columns=["source", "target"])), repr=False)

    def __post_init__(self) -> None:
        if self.wiring.edges is not self.edges:
            object.__setattr__(self, "wiring", Wiring(self.edges))

    @property
    def ends(self) -> pd.Index:
        """The nodes that have an edge."""
        return self.wiring.names

    @property
    def catalogue(self) -> pd.Series:
        """The type of every node, by its name."""
        types = self.of_nodes("type", "protein")
        unlisted = self.ends[types.index.get_indexer(self.ends) < 0]
        return (
            types.reindex(types.index.append(unlisted), fill_value="protein")
            if len(unlisted)
            else types
        )

    def has(self, name: str) -> bool:
        return name in self.nodes.index or name in self.ends

    def of_edges(self, column: str, default: Any) -> pd.Series:
        return _column(self.edges, column, default)

    def of_nodes(self, column: str, default: Any) -> pd.Series:
        return _column(self.nodes, column, default)

    def stroke(self, kind: str) -> Stroke:
        return self.strokes.get(kind, Stroke(theme.NEUTRAL))

    def among(self, names: Sequence[str]) -> Diagram:
        """These nodes, every one listed in `nodes`, with the edges between them."""
        edges = self.edges.iloc[self.wiring.rows_among(names)]
        caption = self.caption
        if len(edges) > MOST_EDGES:
            caption += f" Only the first {MOST_EDGES:,} of their {len(edges):,} edges are drawn."
        nodes = self.nodes.reindex(pd.Index(names, dtype=object, name="name"))
        return replace(self, caption=caption, edges=edges[:MOST_EDGES], nodes=nodes, opening=None)

    def drawn(self) -> dict[str, Any]:
        """What a picture of it depends on, as JSON can hold it."""
        edges = self.edges.filter(["source", "target", "sign", "strength", "kind", "member"])
        return {
            "edges": edges.to_dict("list"),
            "names": list(self.nodes.index),
            "nodes": self.nodes.filter(["type", "value", "doubt"]).to_dict("list"),
            "strokes": {kind: list(stroke) for kind, stroke in self.strokes.items()},
            "strength": self.strength,
            "widest": self.widest,
            "scale": self.scale and list(self.scale),
        }

    @classmethod
    def from_drawn(cls, drawn: Mapping[str, Any]) -> Diagram:
        def table(columns: dict[str, list], names: list[str] | None = None) -> pd.DataFrame:
            numbers = dict.fromkeys(columns.keys() & {"sign", "strength", "value"}, float)
            return pd.DataFrame(columns, names).astype(numbers)

        return cls(
            title="",
            caption="",
            edges=table(drawn["edges"]),
            nodes=table(drawn["nodes"], drawn["names"]),
            strokes={kind: Stroke(*stroke) for kind, stroke in drawn["strokes"].items()},
            strength=drawn["strength"],
            widest=drawn["widest"],
            scale=drawn["scale"] and Scale(*drawn["scale"]),
        )


def _column(table: pd.DataFrame, column: str, default: Any) -> pd.Series:
    if column not in table:
        return pd.Series(default, table.index)
    values = table[column]
    return values.where(values.notna(), default) if values.hasnans else values
