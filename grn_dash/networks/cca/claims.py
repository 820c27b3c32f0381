"""What may be claimed of each scored pair: the support and specificity tests, and a verdict."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from grn_dash.core.statistics import SIGNIFICANCE, benjamini_hochberg
from grn_dash.core.verdicts import ASSOCIATED, NO_EVIDENCE, SPECIFIC, UNTESTABLE
from grn_dash.networks.cca.adjustment import AdjustedCohort
from grn_dash.networks.cca.layers import LayerScorer, smallest_p
from grn_dash.networks.cca.specificity import specificity
from grn_dash.networks.declarations import EXPLAINED_AWAY, SAME_SEGMENT

# An association must keep this share of its correlation when the cohort is adjusted.
LEAST_KEPT = 0.5
VERDICTS = (SPECIFIC, ASSOCIATED, EXPLAINED_AWAY, SAME_SEGMENT, NO_EVIDENCE, UNTESTABLE)


def claim_columns(
    cohort: AdjustedCohort,
    scorers: Sequence[LayerScorer],
    scored: Mapping[str, np.ndarray],
    random_genes: Sequence[str],
) -> dict[str, np.ndarray]:
    """Each pair's support and specificity tests and its verdict, as regulators × targets.

    `scored` holds the edge table's columns so far.
    """
    pairs, layers = scorers[0].pairs, [scorer.layer for scorer in scorers]
    targets = cohort.targets(pairs.targets)
    same_segment = scored.get("same_segment", np.zeros(pairs.shape, bool))
    is_tested = ~np.isnan(scored["p"]) & ~same_segment
    p_values, is_explained = [], scored["q"] < SIGNIFICANCE
    for scorer in scorers:
        before, p = scored[f"correlation_{scorer.layer}"], scored[f"p_{scorer.layer}"]
        after, adjusted_p = cohort.correlation(scorer.layer, pairs.regulators, targets)
        is_kept = after * np.sign(before) >= LEAST_KEPT * np.abs(before)
        agrees = np.sign(after) * scorer.own_effects()[:, None] == scored["sign"]
        p_values.append(np.maximum(p, np.where(is_kept & agrees, adjusted_p, 1)))
        is_explained &= ~(is_kept & (p < SIGNIFICANCE))
    support_p = np.where(is_tested, smallest_p(np.array(p_values)), np.nan)
    z, specificity_p = specificity(cohort, layers, pairs, targets, random_genes)
    # Regulators that move against the sign of their edge do not bear it out.
    specificity_p = np.maximum(specificity_p, z * scored["sign"] < 0)
    specificity_p[~is_tested] = np.nan
    support_q, specificity_q = benjamini_hochberg(support_p), benjamini_hochberg(specificity_p)
    is_supported = support_q < SIGNIFICANCE
    cases = {
        SAME_SEGMENT: same_segment,
        SPECIFIC: is_supported & (specificity_q < SIGNIFICANCE),
        ASSOCIATED: is_supported,
        EXPLAINED_AWAY: is_explained,
        NO_EVIDENCE: is_tested,
    }
    codes = np.select(list(cases.values()), list(map(VERDICTS.index, cases)), len(VERDICTS) - 1)
    return {
        "verdict": np.array(VERDICTS, object)[codes],
        "support_p": support_p,
        "support_q": support_q,
        "specificity_z": z,
        "specificity_p": specificity_p,
        "specificity_q": specificity_q,
    }


def best_first(edges: pd.DataFrame) -> pd.DataFrame:
    """The edges sorted: claims first, then by |specificity z|, and what is no finding last."""
    claim = SPECIFIC if edges["specificity_q"].notna().any() else ASSOCIATED
    tier = edges["verdict"].map({claim: -1, EXPLAINED_AWAY: 1, SAME_SEGMENT: 2}).fillna(0)
    return edges.iloc[np.lexsort([-edges["specificity_z"].abs(), tier])].reset_index(drop=True)
