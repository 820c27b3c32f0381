"""Curated networks as gene → gene edges."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from grn_dash.data.model import Network, Pathway


def known_edges(network: Network) -> pd.DataFrame:
    """The edges that a network lists as present, between two different genes."""
    edges = network.edges
    return edges[(edges["score"] != 0) & (edges["regulator"] != edges["target"])]


def known_genes(network: Network | None) -> set[str]:
    if network is None:
        return set()
    return {*network.edges["regulator"], *network.edges["target"]}


def transcription_edges(pathway: Pathway) -> pd.DataFrame:
    """A pathway's transcription links, with complexes and families opened into their genes."""
    edges = pathway.edges
    genes = set(pathway.entities.query("type == 'protein'")["name"])
    structure = edges[edges["interaction"].isin(["component>", "member>"])]
    parts = structure.groupby("child")["parent"].agg(set).to_dict()

    def genes_in(entity: str) -> list[str]:
        found = latest = {entity}
        while latest:
            latest = {part for whole in latest for part in parts.get(whole, ())} - found
            found = found | latest
        return sorted(found & genes)

    links = edges[edges["interaction"].str.startswith("-t") & edges["child"].isin(genes)]
    pairs = pd.DataFrame({"regulator": links["parent"].map(genes_in), "target": links["child"]})
    return pairs.explode("regulator").dropna().drop_duplicates().assign(score=1.0)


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
