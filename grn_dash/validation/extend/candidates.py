"""From inferred edges between genes to links that a pathway lacks."""

import re

import pandas as pd

from grn_dash.core.errors import InputError
from grn_dash.core.text import examples
from grn_dash.data.entities import GENE, entity_genes
from grn_dash.data.genes import Aliases, match_genes
from grn_dash.data.model import Pathway
from grn_dash.paradigm.graph import regulatory_links
from grn_dash.regulators.paradigm_activity import entities_of_regulators
from grn_dash.validation.extend.declarations import ExtendOptions

LINK = ["parent", "child", "interaction"]
_WRITTEN_EDGE = re.compile(r"(\S+?)\s*(?:-t?[>|]|→|┤|⊣)\s*(\S+)")


def chosen_edges(found: pd.DataFrame, options: ExtendOptions) -> pd.DataFrame:
    """Those of the `found` edges that the options name, or all."""
    ends = [found[end].str.upper() for end in ("regulator", "target")]
    written = {text: _WRITTEN_EDGE.fullmatch(text.strip().upper()) for text in options.edges}
    if unread := [text for text, match in written.items() if not match]:
        raise InputError(f"Write an edge as 'FOXA1 -> XBP1', not {examples(map(repr, unread))}.")
    is_named = pd.MultiIndex.from_arrays(ends).isin([m.groups() for m in written.values() if m])
    is_named |= ends[0].isin([name.upper() for name in options.regulators])
    return found[is_named] if written or options.regulators else found


def as_links(edges: pd.DataFrame, pathway: Pathway, measured: pd.Index) -> pd.DataFrame:
    """The signed edges that the pathway lacks, with the `LINK` that each would be.

    A regulator acts through the entity that has most of its curated targets, such as p53's
    tetramer, since those targets are what tells its activity.
    """
    members, links = entity_genes(pathway), regulatory_links(pathway)
    known = {*members["gene"], *measured}
    names = match_genes({*edges["regulator"], *edges["target"]}, known, Aliases())
    source, child = (edges[end].map(lambda x: names.get(x, x)) for end in ("regulator", "target"))
    through = entities_of_regulators(links, members)
    parent = source.map(through).fillna(source)
    curated = links[links["interaction"].str.startswith("-t")]
    curated = curated.merge(members, left_on="parent", right_on="entity")
    # A parent that holds its own target would only be compared with itself.
    taken = {*zip(curated["gene"], curated["child"], strict=True)}
    held = {*zip(members["entity"], members["gene"], strict=True)}
    is_new = [
        (gene, target) not in taken and (entity, target) not in held
        for gene, entity, target in zip(source, parent, child, strict=True)
    ]
    interaction = edges["sign"].map({1: "-t>", -1: "-t|"})
    found = edges.assign(parent=parent, child=child, interaction=interaction).loc[is_new]
    return found.dropna(subset="interaction").drop_duplicates(["parent", "child"])


def with_links(pathway: Pathway, links: pd.DataFrame) -> Pathway:
    """A gene that the pathway lacks joins it."""
    genes = sorted({*links["parent"], *links["child"]} - set(pathway.entities["name"]))
    added = pd.DataFrame({"name": genes, "type": GENE}, dtype=object)
    entities = pd.concat([pathway.entities, added]).sort_values("name", ignore_index=True)
    edges = pd.concat([pathway.edges, links[LINK]]).drop_duplicates()
    return Pathway(entities, edges.sort_values(LINK, ignore_index=True), pathway.members)
