"""The correlation of each inferred activity with the entity's own mRNA and with its targets."""

import numpy as np
import pandas as pd
from scipy.sparse import coo_array

from grn_dash.data.correlation import correlations
from grn_dash.data.doubts import OWN_MRNA, TARGETS
from grn_dash.data.programmes import z_scores

FEWEST_TARGETS = 3
_ROWS_AT_ONCE = 512


def activity_checks(
    ipl: np.ndarray,
    entities: pd.Index,
    expression: pd.DataFrame,
    entity_genes: pd.DataFrame,
    links: pd.DataFrame,
) -> pd.DataFrame:
    """Per entity, its activity's correlation with its mRNA and its targets, and `disagrees_with`.

    A complex's or family's mRNA is the mean z-score of its genes. The target score is the mean of
    the curated sign times the z-score of each gene that the entity transcribes.
    """
    z, is_known = z_scores(expression.to_numpy()), expression.notna().to_numpy(np.float32)
    transcribed = links[links["interaction"].isin(["-t>", "-t|"])]
    transcribed = transcribed[transcribed["child"].isin(expression.index)]
    transcribed = transcribed.groupby("parent").filter(lambda rows: len(rows) >= FEWEST_TARGETS)
    own = entity_genes[entity_genes["gene"].isin(expression.index)]
    scores = {
        "mrna_correlation": (own["entity"], own["gene"], np.ones(len(own))),
        "target_correlation": (transcribed["parent"], transcribed["child"], transcribed["sign"]),
    }
    table = pd.DataFrame({"entity": entities})
    for column, (owners, genes, signs) in scores.items():
        places = entities.get_indexer(owners), expression.index.get_indexer(genes)
        weights = coo_array((np.float32(signs), places), (len(entities), len(z))).tocsr()
        rows, correlation = np.unique(places[0]), np.full(len(entities), np.nan)
        for some in np.array_split(rows, len(rows) // _ROWS_AT_ONCE + 1):
            score = np.where(abs(weights[some]) @ is_known, weights[some] @ z, np.nan)
            correlation[some] = _lesser_correlation(np.asarray(ipl[some], float), score)
        table[column] = correlation
    against_mrna, against_targets = (table[column] < 0 for column in scores)
    table["disagrees_with"] = np.select(
        [against_mrna & against_targets, against_mrna, against_targets],
        [f"{OWN_MRNA} and {TARGETS}", OWN_MRNA, TARGETS],
        "",
    )
    return table.dropna(subset=list(scores), how="all", ignore_index=True)


def _lesser_correlation(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Pearson's r of matching rows, or Spearman's where only that is negative."""
    pearson = correlations(first, second)
    # The two differ in sign only where both are weak, and ranking is slow.
    weak = np.flatnonzero((pearson >= 0) & (pearson < 0.2))
    is_known = ~np.isnan(second[weak])
    ranks = (pd.DataFrame(x[weak]).where(is_known).rank(axis=1).to_numpy() for x in (first, second))
    spearman = correlations(*ranks)
    pearson[weak] = np.where(spearman < 0, spearman, pearson[weak])
    return pearson
