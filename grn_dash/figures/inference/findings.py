"""What a run found of one edge, in a sentence or two."""

import pandas as pd

from grn_dash.core.result import Run
from grn_dash.core.statistics import SIGNIFICANCE
from grn_dash.core.text import p_text
from grn_dash.figures.inference.wording import method_label, probability_text, setting_label
from grn_dash.networks.evaluation.accuracy import methods_of

_EFFECTS = {1: "activation", -1: "inhibition"}


def finding(run: Run, edge: pd.Series) -> str:
    return {"cca": _of_cca, "dbn": _of_dbn, "evaluate": _of_comparison}[run.analysis](run, edge)


def _of_cca(run: Run, edge: pd.Series) -> str:
    layers = [name for name in run.summary["layers"] if pd.notna(edge[f"score_{name}"])]
    regulator, is_significant = edge["regulator"], edge["q"] < SIGNIFICANCE
    correlations = " and ".join(
        f"{regulator} {setting_label(name).lower()} at r = "
        + f"{edge[f'correlation_{name}']:.2f}".replace("-", "−")
        for name in layers
    )
    verdict = "which chance could give"
    if is_significant:
        verdict = f"beyond chance, and suggests {_EFFECTS[edge['sign']]}"
    text = (
        f"CCA scores it {edge['score']:.2f} ({p_text(edge['q'], 'q')}), {verdict}. "
        f"{edge['target']} expression correlates with {correlations}."
    )
    if is_significant and edge.get("correlation_methylation", 0) * edge["sign"] < 0:
        text += " Methylation usually silences a gene, which reverses the sign."
    if edge.get("same_segment"):
        text += " The two share a copy-number segment, so copy number is no evidence here."
    return text


def _of_dbn(run: Run, edge: pd.Series) -> str:
    helped = ", priors included" if run.summary["priors"] else ""
    exists, signed = map(probability_text, edge[["score", "sign_probability"]])
    return (
        f"The DBN gives it probability {exists}{helped}. If it exists, it is "
        f"{_EFFECTS[edge['sign']]} with probability {signed}."
    )


def _of_comparison(run: Run, edge: pd.Series) -> str:
    scores = (f"{method_label(*m)} {edge[m.column]:.2f}" for m in methods_of(run))
    return f"Compared: {'; '.join(scores)}."
