"""The tables of a test: genes, and regulators or gene sets."""

import numpy as np
import pandas as pd
from scipy import special

from grn_dash.core.statistics import SIGNIFICANCE, benjamini_hochberg, two_sided_p
from grn_dash.regulators import linear_model
from grn_dash.regulators.linear_model import Design, Fit
from grn_dash.regulators.sets import Sets

STANDS_OUT, DIFFERS, NO_EVIDENCE = "stands out", "differs", "no evidence"
# Sets share genes and programmes, so their variances agree more than independent ones would, and
# the prior is worth less than it seems. Without this limit, random groups of three found twice as
# many false hits.
MOST_PRIOR_DF = 8


def gene_table(genes: pd.Index, fit: Fit, contrasts: list[str]) -> pd.DataFrame:
    """Each gene's log₂ fold change, moderated t, p and q (Smyth 2004).

    With several contrasts, p tests them all, and the effect is that of the largest change.
    """
    largest = _largest(fit)
    p = linear_model.p_values(fit)
    columns = {
        "gene": genes,
        "log2_fold_change": _chosen(fit.effects, largest),
        "mean_expression": fit.mean,
        "t": _chosen(linear_model.t_values(fit), largest),
        "p": p,
        "q": benjamini_hochberg(p),
    }
    if len(contrasts) > 1:
        columns |= {"f": linear_model.f_values(fit), "contrast": np.array(contrasts)[largest]}
    return pd.DataFrame(columns)


def set_table(
    sets: Sets, activity: np.ndarray, specificity: np.ndarray, design: Design, contrasts: list[str]
) -> pd.DataFrame:
    """A row per set, from the moderated test of its activity and its specificity per contrast.

    With several contrasts, p tests them all. The effect is then that of the largest,
    and its interval and specificity are Bonferroni-corrected for that choice.
    """
    fit = linear_model.fit_rows(activity, design)
    fit = linear_model.moderated(fit, trend=False, most_prior_df=MOST_PRIOR_DF)
    best, count = _largest(fit), len(contrasts)
    effect = _chosen(fit.effects, best)
    error = _chosen(linear_model.standard_errors(fit), best)
    margin = error * special.stdtrit(fit.df, 1 - SIGNIFICANCE / 2 / count)
    p = linear_model.p_values(fit)
    z = linear_model.t_as_z(effect / error, fit.df) if count == 1 else _signed_z(effect, p)
    specific = _chosen(specificity, best)
    log_tail = np.minimum(special.log_ndtr(-np.abs(specific)) + np.log(count), np.log(0.5))
    columns = {"name": sets.names, "contrast": np.array(contrasts)[best], "genes": sets.sizes}
    columns |= {"effect": effect, "low": effect - margin, "high": effect + margin}
    columns |= {"z": z, "p": p, "q": benjamini_hochberg(p)}
    table = pd.DataFrame(columns | _specificity(np.sign(specific) * -special.ndtri_exp(log_tail)))
    differs = table["q"] < SIGNIFICANCE
    stands_out = differs & (table["specificity_q"] < SIGNIFICANCE) & (specific * effect > 0)
    return table.assign(
        verdict=np.select([stands_out, differs], [STANDS_OUT, DIFFERS], NO_EVIDENCE)
    )


def signature_table(sets: Sets, specificity: np.ndarray, contrasts: list[str]) -> pd.DataFrame:
    """A row per contrast and set. Without samples, only the test against random sets is left."""
    tables = []
    for contrast, z in zip(contrasts, specificity.T, strict=True):
        columns = {"name": sets.names, "contrast": contrast, "genes": sets.sizes} | _specificity(z)
        verdict = np.where(columns["specificity_q"] < SIGNIFICANCE, STANDS_OUT, NO_EVIDENCE)
        tables.append(ranked(pd.DataFrame(columns | {"verdict": verdict})))
    return pd.concat(tables, ignore_index=True)


def ranked(table: pd.DataFrame) -> pd.DataFrame:
    """Those that stand out first, and each part by its z against random sets."""
    order = np.lexsort([-table["specificity_z"].abs(), table["verdict"] != STANDS_OUT])
    table = table.iloc[order].reset_index(drop=True)
    table.insert(1, "rank", table.index + 1)
    return table


def _specificity(z: np.ndarray) -> dict[str, np.ndarray]:
    p = two_sided_p(z)
    return {"specificity_z": z, "specificity_p": p, "specificity_q": benjamini_hochberg(p)}


def _signed_z(effect: np.ndarray, p: np.ndarray) -> np.ndarray:
    return np.sign(effect) * -special.ndtri(p.clip(1e-300) / 2)


def _largest(fit: Fit) -> np.ndarray:
    return np.nan_to_num(np.abs(fit.effects)).argmax(axis=1)


def _chosen(values: np.ndarray, columns: np.ndarray) -> np.ndarray:
    return values[np.arange(len(values)), columns]
