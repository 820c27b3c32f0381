"""Curated networks as gene → gene edges."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from grn_dash.data.entities import entity_genes
from grn_dash.data.model import Network, Pathway


def known_edges(network: Network) -> pd.DataFrame:
    """The edges that a network lists as present, between two different genes."""
    edges = network.edges
    return edges[(edges["score"] != 0) & (edges["regulator"] != edges["target"])]


def known_genes(network: Network | None) -> set[str]:
    """The genes at either end of a network's edges; none without a network."""
    if network is None:
        return set()
    return {*network.edges["regulator"], *network.edges["target"]}


def transcription_edges(pathway: Pathway, edges: pd.DataFrame | None = None) -> pd.DataFrame:
    """The transcription links of a pathway, or of some of its `edges`, between genes.

    Complexes and families are opened into their genes.
    """
    genes, edges = entity_genes(pathway), pathway.edges if edges is None else edges
    links = edges[edges["interaction"].str.startswith("-t") & edges["child"].isin(genes["gene"])]
    opened = links.merge(genes, left_on="parent", right_on="entity")
    pairs = pd.DataFrame({"regulator": opened["gene"], "target": opened["child"], "score": 1.0})
    return pairs.drop_duplicates()


def edge_matrix(
    edges: pd.DataFrame, column: str, regulators: Sequence[str], targets: Sequence[str]
) -> np.ndarray:
    """One column of an edge table as regulators × targets, NaN where a pair is not listed."""
    rows = pd.Index(regulators).get_indexer(edges["regulator"])
    columns = pd.Index(targets).get_indexer(edges["target"])
    inside = (rows >= 0) & (columns >= 0)
    matrix = np.full((len(regulators), len(targets)), np.nan)
    matrix[rows[inside], columns[inside]] = edges[column].to_numpy(float)[inside]
    return matrix
