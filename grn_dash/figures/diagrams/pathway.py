"""A PARADIGM run's pathway as a diagram: its links by verdict, and its complexes and families."""

import functools
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from grn_dash.core.result import Run
from grn_dash.data.entities import PART_OF
from grn_dash.figures import theme
from grn_dash.figures.diagrams.diagram import Diagram, Scale, Stroke
from grn_dash.paradigm.methods_text import adjustment_text
from grn_dash.paradigm.stored import (
    CELL_MIXTURE,
    EXPLAINED_AWAY,
    NO_EVIDENCE,
    OPPOSITE,
    SPECIFIC,
    SUPPORTED,
    UNTESTABLE,
    VERDICTS,
    view_of,
)

PART, INFERRED = "Part of", "Inferred"
INFERRED_GENES = "Genes of the inferred network"

_TARGETS_AT_FIRST = 6
_COLOURS = {
    "Specific (+)": theme.ACTIVATES,
    "Specific (−)": theme.INHIBITS,
    "Associated (+)": theme.FAINTLY_ACTIVATES,
    "Associated (−)": theme.FAINTLY_INHIBITS,
}
_EXPLAINED_COLOUR = "#c9a66b"
STROKES = {
    **{kind: Stroke(colour) for kind, colour in _COLOURS.items()},
    **{f"{kind}, opposite": Stroke(colour, "dashed") for kind, colour in _COLOURS.items()},
    **{verdict.capitalize(): Stroke(_EXPLAINED_COLOUR) for verdict in EXPLAINED_AWAY},
    NO_EVIDENCE.capitalize(): Stroke(theme.NO_EVIDENCE),
    UNTESTABLE.capitalize(): Stroke(theme.NO_EVIDENCE, "dotted"),
    PART: Stroke(theme.NEUTRAL),
    INFERRED: Stroke(theme.GROUP_COLOURS[1], "dashed"),
}
_STATISTICS = [
    "link",
    "interaction",
    "sign",
    "verdict",
    "direction",
    "reason",
    "borderline",
    "specificity_z",
    "specificity_q",
    "support_z",
    "support_q",
    "message_correlation",
    "g",
]


@functools.lru_cache(maxsize=8)
def pathway_diagram(run: Run, weakest: str = UNTESTABLE, also: tuple[str, ...] = ()) -> Diagram:
    """With the links whose verdict is `weakest` or better, and `also` those with these ids."""
    stored = view_of(run)
    links = ranked_links(run)
    passes = links["verdict"].isin(VERDICTS[: VERDICTS.index(weakest) + 1])
    links = links[passes | links["link"].isin(also)]
    drawn = links[["parent", "child", *_STATISTICS]].assign(
        strength=links["message_correlation"].abs(),
        kind=_kinds(links),
        member=False,
        hover=findings(links),
    )
    parts = ranked_parts(run).assign(kind=PART, member=True, hover="part of")
    edges = pd.concat([drawn, parts] if len(parts) else [drawn], ignore_index=True)
    caption = (
        f"Curated links in {len(stored.samples):,} samples. Heads give the curated sign; the ends "
        "of a red link rise together (+) and those of a blue one move apart (−), with correlation "
        "r. Associated links pass the support test and specific ones the specificity test too, at "
        f"Benjamini–Hochberg q < 0.05, {adjustment_text(run)}."
    )
    return Diagram(
        "Pathway links",
        caption,
        edges.rename(columns={"parent": "source", "child": "target"}),
        stored.pathway.entities.set_index("name"),
        STROKES,
        strength="|r|",
        widest=0.8,
        opening=_opening(links[links["twin_of"] == ""], parts),
        scope=run.id,
    )


def with_activity(
    diagram: Diagram, values: pd.Series, label: str, meaning: str, doubts: Mapping[str, str]
) -> Diagram:
    """Nodes coloured by pathway activity, on a scale that holds nearly all that are not 0."""
    sizes = values[values != 0].abs().dropna()
    limit = float(f"{sizes.quantile(0.98):.2g}") if len(sizes) else 1.0
    nodes = diagram.nodes.assign(value=values, doubt=pd.Series(doubts, dtype=object))
    caption = f"{diagram.caption} Nodes show {meaning}."
    return replace(diagram, nodes=nodes, scale=Scale(label, limit), caption=caption)


def with_inferred(diagram: Diagram, inferred: pd.DataFrame, source: str) -> Diagram:
    """`inferred` has `source`, `target`, `sign`, `score` and `edge`, the best first."""
    inside = inferred[["source", "target"]].isin(set(diagram.nodes.index)).all(axis=1)
    inferred = inferred.loc[inside, ["source", "target", "sign", "score", "edge"]]
    if inferred.empty:
        return replace(
            diagram, caption=f"{diagram.caption} No {source} edge joins two of its genes."
        )
    hover = [f"{source} score {score:.2f}" for score in inferred["score"]]
    laid_over = inferred.assign(kind=INFERRED, member=False, hover=hover)
    # They rank after the specific links, so that expanding a node soon reaches them.
    first = diagram.edges["verdict"] == SPECIFIC
    edges = pd.concat([diagram.edges[first], laid_over, diagram.edges[~first]], ignore_index=True)
    genes = list(pd.unique(inferred[["source", "target"]].to_numpy().ravel()))
    caption = (
        f"{diagram.caption} Green edges were inferred by {source}, with scores of "
        f"{inferred['score'].min():.2f} or more."
    )
    sets = {INFERRED_GENES: genes, **diagram.sets}
    # Opening on them shows at once where the two networks agree.
    opening = list(dict.fromkeys([*genes, *(diagram.opening or ())]))
    scope = f"{diagram.scope} {source}"
    return replace(diagram, edges=edges, caption=caption, sets=sets, opening=opening, scope=scope)


@functools.lru_cache(maxsize=4)
def ranked_links(run: Run) -> pd.DataFrame:
    """By verdict, and within one by specificity."""
    links = view_of(run).links
    return links.sort_values("verdict", key=lambda v: v.map(VERDICTS.index), kind="stable")


@functools.lru_cache(maxsize=4)
def ranked_parts(run: Run) -> pd.DataFrame:
    """The edges from a part to its whole, those of the best regulators first."""
    edges = view_of(run).pathway.edges
    parts = edges.loc[edges["interaction"].isin(PART_OF), ["parent", "child", "interaction"]]
    regulators = pd.Index(ranked_links(run)["parent"].unique())
    ranks = regulators.get_indexer(parts["child"]) % (len(regulators) + 1)
    return parts.iloc[np.argsort(ranks, kind="stable")]


def findings(links: pd.DataFrame) -> pd.Series:
    """The verdict in full: "cell mixture (T cells)", "specific, opposite, borderline"."""
    cells = (" (" + links["reason"] + ")").where(links["verdict"] == CELL_MIXTURE, "")
    opposite = np.where(links["direction"] == OPPOSITE, ", opposite", "")
    return links["verdict"] + cells + opposite + np.where(links["borderline"], ", borderline", "")


def _kinds(links: pd.DataFrame) -> pd.Series:
    is_opposite = links["direction"] == OPPOSITE
    observed = np.where(links["support_z"] > 0, " (+)", " (−)")
    marks = np.where(links["verdict"].isin(SUPPORTED), observed, "")
    return links["verdict"].str.capitalize() + marks + np.where(is_opposite, ", opposite", "")


def _opening(links: pd.DataFrame, parts: pd.DataFrame) -> list[str]:
    """The regulators with the most specific links, each with its best targets; then the rest."""
    batches = []
    for verdict in VERDICTS:
        chosen = links[links["verdict"] == verdict]
        by_parent = chosen.groupby("parent", sort=False)
        is_late = by_parent.cumcount() >= _TARGETS_AT_FIRST
        count = by_parent["child"].transform("size") * (verdict == SPECIFIC)
        batches.append(chosen.iloc[np.lexsort([by_parent.ngroup(), -count, is_late])])
    ends = np.vstack([batch[["parent", "child"]] for batch in [*batches, parts]])
    return list(pd.unique(ends.ravel()))
