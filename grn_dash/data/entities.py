"""The parts of a pathway's complexes and families."""

import pandas as pd

from grn_dash.data.model import Pathway

GENE = "protein"
PART_OF = ("component>", "member>")
# By the last character of a link's interaction; the rest is the step that it acts on.
SIGNS = {">": 1, "|": -1, "?": 0}


def has_both_signs(edges: pd.DataFrame) -> pd.Series:
    """Which of these distinct edges are listed again, on the same step, with the other sign."""
    steps = edges[["parent", "child"]].assign(step=edges["interaction"].str[:-1])
    return steps.duplicated(keep=False)


def named_entities(pathway: Pathway) -> set[str]:
    """Those that are declared, and those that only a link names."""
    return {*pathway.entities["name"], *pathway.edges["parent"], *pathway.edges["child"]}


def with_parts(pathway: Pathway) -> dict[str, set[str]]:
    """Each entity together with its parts, their parts, and so on."""
    structure = pathway.edges[pathway.edges["interaction"].isin(PART_OF)]
    parts: dict[str, list[str]] = {}
    for part, whole in zip(structure["parent"], structure["child"], strict=True):
        parts.setdefault(whole, []).append(part)

    def opened(entity: str) -> set[str]:
        found = latest = {entity}
        while latest:
            latest = {part for whole in latest for part in parts.get(whole, ())} - found
            found = found | latest
        return found

    return {entity: opened(entity) for entity in pathway.entities["name"]}


def entity_genes(pathway: Pathway) -> pd.DataFrame:
    """`entity` and `gene`: the genes of each complex and family, and each gene as itself."""
    genes = set(pathway.entities["name"][pathway.entities["type"] == GENE])
    pairs = [
        (entity, gene)
        for entity, parts in with_parts(pathway).items()
        for gene in sorted(parts & genes)
    ]
    return pd.DataFrame(pairs, columns=["entity", "gene"])
