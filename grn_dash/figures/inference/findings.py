"""What a run found of one edge, in a sentence or two."""

import pandas as pd

from grn_dash.core.result import Run
from grn_dash.core.statistics import SIGNIFICANCE
from grn_dash.core.text import p_text
from grn_dash.figures.inference.wording import method_label, setting_label
from grn_dash.networks.evaluation.accuracy import methods_of

_EFFECTS = {1: "activation", -1: "inhibition"}


def finding(run: Run, edge: pd.Series) -> str:
    return {"cca": _of_cca, "dbn": _of_dbn, "evaluate": _of_comparison}[run.analysis](run, edge)


def _of_cca(run: Run, edge: pd.Series) -> str:
    layers = [name for name in run.summary["layers"] if pd.notna(edge[f"score_{name}"])]
    correlations = " and ".join(
        f"its {setting_label(name).lower()} at r = {edge[f'correlation_{name}']:.2f}".replace(
            "-", "−"
        )
        for name in layers
    )
    verdict = "which chance could give"
    if edge["q"] < SIGNIFICANCE:
        verdict = f"beyond chance, and suggests {_EFFECTS[edge['sign']]}"
    segment = " The two share a copy-number segment, so copy number is no evidence here."
    return (
        f"CCA scores it {edge['score']:.2f} ({p_text(edge['q'], 'q')}), {verdict}. "
        f"{edge['target']} expression correlates with {edge['regulator']} through {correlations}."
        + segment
        * bool(edge.get("same_segment"))
    )


def _of_dbn(run: Run, edge: pd.Series) -> str:
    helped = ", priors included" if run.summary["priors"] else ""
    return (
        f"The DBN gives it a probability of {_probability(edge['score'])}{helped}. If it exists, "
        f"it is {_EFFECTS[edge['sign']]} with probability {_probability(edge['sign_probability'])}."
    )


def _of_comparison(run: Run, edge: pd.Series) -> str:
    scores = (f"{method_label(*m)} {edge[m.column]:.2f}" for m in methods_of(run))
    return f"Compared: {'; '.join(scores)}."


def _probability(value: float) -> str:
    return "over 0.99" if value > 0.99 else "under 0.01" if value < 0.01 else f"{value:.2f}"
