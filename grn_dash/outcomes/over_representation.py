"""Over-representation of gene sets, by the hypergeometric test."""

from collections.abc import Iterable

import pandas as pd
import scipy

from grn_dash.core.errors import InputError
from grn_dash.core.statistics import benjamini_hochberg
from grn_dash.core.text import examples
from grn_dash.data.model import GeneSets

SMALLEST_SET = 3


def enrichment(
    selected: Iterable[str], background: Iterable[str], gene_sets: GeneSets
) -> pd.DataFrame:
    """One row per gene set with at least three background genes, the most enriched first.

    Genes outside `background` count neither in the selection nor in a set. `p` is the chance of
    at least this `overlap`, and `q` corrects it over all rows, those without overlap included.
    """
    universe = set(background)
    chosen = set(selected) & universe
    members = gene_sets.members.drop_duplicates()
    members = members[members["gene"].isin(universe)]
    sizes = members.groupby("gene_set").size()
    sizes = sizes[sizes >= SMALLEST_SET]
    if sizes.empty:
        raise InputError(
            f"No gene set ({examples(gene_sets.members['gene'].unique(), 3)}) has {SMALLEST_SET} "
            f"of the background's genes ({examples(sorted(universe), 3)})."
        )
    hits = members[members["gene"].isin(chosen)].sort_values("gene").groupby("gene_set")["gene"]
    table = pd.DataFrame({"size": sizes, "overlap": hits.size().reindex(sizes.index, fill_value=0)})
    table["expected"] = table["size"] * len(chosen) / len(universe)
    table["fold"] = (table["overlap"] / table["expected"]).fillna(0)
    table["p"] = scipy.stats.hypergeom.sf(
        table["overlap"] - 1, len(universe), table["size"], len(chosen)
    )
    table["q"] = benjamini_hochberg(table["p"])
    table["genes"] = hits.agg(", ".join).reindex(sizes.index, fill_value="")
    return table.sort_values("p", kind="stable").reset_index()
