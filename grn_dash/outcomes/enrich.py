"""The "enrich" analysis: gene sets behind links, beside those behind plain co-expression."""

import pandas as pd

from grn_dash.core.context import Context
from grn_dash.core.errors import InputError
from grn_dash.core.result import Result, Run
from grn_dash.core.statistics import SIGNIFICANCE
from grn_dash.core.text import shortened
from grn_dash.data.model import GeneSets
from grn_dash.outcomes.declarations import EnrichOptions
from grn_dash.outcomes.over_representation import enrichment
from grn_dash.outcomes.parent import find_link

LINKS, PAIRS = "links", "correlated pairs"
DOMINANT_GENES, DOMINANT_SHARE = 10, 0.2


def compute(options: EnrichOptions, context: Context, *, run: Run, gene_sets: GeneSets) -> Result:
    """Test the genes of a PARADIGM run's best links for over-representation in gene sets."""
    context.part(0, 1, "Testing gene sets")
    return enrich_links(run, gene_sets, options)


def enrich_links(run: Result, gene_sets: GeneSets, options: EnrichOptions) -> Result:
    """Hypergeometric tests of the links' genes, and of as many from the most correlated pairs.

    The background is every gene of the pathway, as in Sedgewick et al.
    """
    links = _chosen_links(run.tables["links"], options)
    entity_genes = run.tables["entity_genes"]
    is_end = entity_genes["entity"].isin({*links["parent"], *links["child"]})
    ends = entity_genes[is_end]
    link_genes = sorted(set(ends["gene"]))
    if not link_genes:
        raise InputError("These links join no genes, only processes or small molecules.")
    pair_genes, pairs = _genes_of_best_pairs(run.tables["gene_pairs"], len(link_genes))
    background = set(entity_genes["gene"])
    genes = {LINKS: link_genes, PAIRS: pair_genes}
    found = {source: enrichment(chosen, background, gene_sets) for source, chosen in genes.items()}
    significant = {source: int((t["q"] < SIGNIFICANCE).sum()) for source, t in found.items()}
    table = pd.concat(found, names=["source"]).reset_index("source").reset_index(drop=True)
    return Result(
        tables={
            "enrichment": table,
            "genes": pd.DataFrame(
                [(source, gene) for source, chosen in genes.items() for gene in chosen],
                columns=["source", "gene"],
            ),
            "links": links[["link", "parent", "child", "interaction"]].reset_index(drop=True),
        },
        summary={
            "chosen_by": "selection" if options.link else options.rank_by,
            "links": len(links),
            "link_genes": len(link_genes),
            "link_sets": significant[LINKS],
            "pairs": pairs,
            "pair_genes": len(pair_genes),
            "pair_sets": significant[PAIRS],
            "background": len(background),
            "tested_sets": len(found[LINKS]),
        },
        warnings=_dominant_entity(ends),
    )


def _dominant_entity(ends: pd.DataFrame) -> list[str]:
    """The test takes genes for separate draws, but a complex brings all of its own at once."""
    sizes, total = ends["entity"].value_counts(), ends["gene"].nunique()
    if sizes.iat[0] < max(DOMINANT_GENES, DOMINANT_SHARE * total):
        return []
    return [
        f"{shortened(sizes.index[0], 60)} alone brings {sizes.iat[0]:,} of the {total:,} genes, so "
        "the sets that hold it look far more enriched than the number of links warrants."
    ]


def _chosen_links(links: pd.DataFrame, options: EnrichOptions) -> pd.DataFrame:
    if options.link:
        rows = {link: row for row, link in enumerate(links["link"])}
        chosen = {rows[text] if text in rows else find_link(links, text) for text in options.link}
        return links.iloc[sorted(chosen)]
    # The run lists the most specific first. The p-value is two-sided, so it is also small for a
    # link that moves less than random genes do.
    ranked = links.dropna(subset="specificity_p")
    ranked = ranked[ranked["twin_of"] == ""] if "twin_of" in ranked else ranked
    if options.rank_by == "g":
        ranked = links.sort_values("g", ascending=False, kind="stable")
    if ranked.empty:
        raise InputError("No link of this run could be tested for specificity. Rank them by G.")
    return ranked.head(options.top)


def _genes_of_best_pairs(pairs: pd.DataFrame, wanted: int) -> tuple[list[str], int]:
    """Take the most correlated pairs until they hold as many genes as the links do."""
    genes: set[str] = set()
    taken = set()
    for pair in zip(pairs["parent"], pairs["child"], strict=True):
        if len(genes) >= wanted:
            break
        genes.update(pair)
        taken.add(frozenset(pair))
    return sorted(genes), len(taken)
