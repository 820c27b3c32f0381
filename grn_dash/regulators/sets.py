"""Regulons and gene sets as one sparse matrix of weights over the measured genes."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import scipy

from grn_dash.data.entities import entity_genes
from grn_dash.data.model import GeneSets, Network, Pathway

if TYPE_CHECKING:
    from scipy.sparse import csr_array

TRANSCRIPTION = {"-t>": 1, "-t|": -1}
# Random sets are drawn from all genes unless the listed ones fill this many typical sets.
_SETS_PER_POOL = 10


@dataclass(frozen=True)
class Sets:
    """`weights` is sets × genes, and keeps an entry for a member whose weight is 0.

    `signs` has the curated sign of each entry, 0 if unknown.
    """

    names: pd.Index
    genes: pd.Index
    weights: csr_array
    signs: np.ndarray

    @property
    def sizes(self) -> np.ndarray:
        return np.diff(self.weights.indptr)

    @property
    def owners(self) -> np.ndarray:
        """The set of each entry."""
        return np.repeat(np.arange(len(self.names)), self.sizes)

    @property
    def pool(self) -> np.ndarray:
        """The genes that random sets are drawn from.

        Curated genes are the well expressed and well studied ones, which change more than others
        in any experiment. Against all genes, every large regulon would stand out.
        """
        listed = np.unique(self.weights.indices)
        is_ample = len(listed) >= _SETS_PER_POOL * np.median(self.sizes)
        return listed if is_ample else np.arange(len(self.genes))

    def with_weights(self, weights: np.ndarray) -> Sets:
        return self._with(weights, self.weights.indices)

    def shuffled(self, rng: np.random.Generator) -> Sets:
        """The same sizes, weights and overlaps, with the pool's genes dealt anew."""
        dealt, pool = np.arange(len(self.genes)), self.pool
        dealt[pool] = rng.permutation(pool)
        return self._with(self.weights.data, dealt[self.weights.indices])

    def _with(self, weights: np.ndarray, genes: np.ndarray) -> Sets:
        # SciPy may sort a matrix's entries in place, so none are shared.
        layout = weights, genes, self.weights.indptr
        matrix = scipy.sparse.csr_array(layout, self.weights.shape, copy=True)
        return replace(self, weights=matrix)


def measured_sets(members: pd.DataFrame, genes: pd.Index, fewest: int) -> Sets:
    """From rows of `name`, `gene`, `sign` and `weight`: the sets with enough measured genes."""
    rows, names = pd.factorize(members["name"], sort=True)
    columns, weights = genes.get_indexer(members["gene"]), members["weight"].to_numpy(float)
    is_usable = (columns >= 0) & (weights != 0)
    sizes = np.bincount(rows[is_usable], minlength=len(names))
    kept = np.flatnonzero(is_usable & (sizes[rows] >= fewest))
    kept = kept[np.argsort(rows[kept] * len(genes) + columns[kept], kind="stable")]
    names, starts = names[sizes >= fewest], np.r_[0, sizes[sizes >= fewest].cumsum()]
    matrix = scipy.sparse.csr_array(
        (weights[kept], columns[kept], starts), (len(names), len(genes))
    )
    return Sets(pd.Index(names, dtype=object), genes, matrix, members["sign"].to_numpy(int)[kept])


def regulon_members(network: Network) -> pd.DataFrame:
    """A network's edges as rows of `name`, `gene`, `sign` and `weight`, without self-loops.

    A link of unknown sign counts as activating. A regulator's own mRNA is separate evidence.
    """
    edges = network.edges[network.edges["regulator"] != network.edges["target"]]
    weights = edges["score"] * np.where(edges["sign"] < 0, -1, 1)
    columns = {"name": edges["regulator"], "gene": edges["target"], "sign": edges["sign"]}
    return pd.DataFrame(columns | {"weight": weights})


def transcription_network(pathway: Pathway) -> Network:
    """A pathway's transcription links; a pair that is listed with both signs has none.

    A complex that holds only one gene, such as p53's tetramer, goes by that gene's name.
    """
    edges = pathway.edges[pathway.edges["interaction"].isin(TRANSCRIPTION)]
    only = entity_genes(pathway).drop_duplicates("entity", keep=False).set_index("entity")["gene"]
    columns = {"regulator": edges["parent"].map(only).fillna(edges["parent"])}
    columns |= {"target": edges["child"], "sign": edges["interaction"].map(TRANSCRIPTION)}
    pairs = pd.DataFrame(columns).drop_duplicates().groupby(["regulator", "target"]).sum()
    return Network(pairs.reset_index().assign(score=1.0))


def set_members(gene_sets: GeneSets | None, pathway: Pathway | None) -> pd.DataFrame:
    """Gene sets, and the genes of each named pathway that no gene set is named after."""
    members = pd.DataFrame(columns=["name", "gene"], dtype=object)
    if gene_sets is not None:
        members = gene_sets.members.rename(columns={"gene_set": "name"})
    if pathway is not None and len(pathway.members):
        named = pathway.members.merge(entity_genes(pathway)).rename(columns={"pathway": "name"})
        named = named.loc[~named["name"].isin(members["name"]), ["name", "gene"]]
        members = pd.concat([members, named.drop_duplicates()], ignore_index=True)
    weights = members.reindex(columns=["weight"])["weight"].fillna(1.0)
    return members.assign(weight=weights, sign=np.sign(weights))
