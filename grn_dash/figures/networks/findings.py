"""What a run found of one edge, in a sentence or two."""

import pandas as pd

from grn_dash.core.result import Run
from grn_dash.core.statistics import SIGNIFICANCE
from grn_dash.core.text import p_text
from grn_dash.core.verdicts import ASSOCIATED, NO_EVIDENCE, SPECIFIC, UNTESTABLE
from grn_dash.figures.networks.wording import method_label, probability_text, setting_label
from grn_dash.networks.declarations import EXPLAINED_AWAY
from grn_dash.networks.evaluate.accuracy import methods_of

_EFFECTS = {1: "activation", -1: "inhibition"}


def finding(run: Run, edge: pd.Series) -> str:
    return {"cca": _of_cca, "dbn": _of_dbn, "evaluate": _of_comparison}[run.analysis](run, edge)


def _of_cca(run: Run, edge: pd.Series) -> str:
    layers = [name for name in run.summary["layers"] if pd.notna(edge[f"score_{name}"])]
    correlations = " and ".join(
        f"{edge['regulator']} {setting_label(name).lower()} at r = "
        + f"{edge[f'correlation_{name}']:.2f}".replace("-", "−")
        for name in layers
    )
    text = (
        f"CCA scores it {edge['score']:.2f}. {_claim(edge)} "
        f"{edge['target']} expression correlates with {correlations}."
    )
    if edge.get("support_q", edge["q"]) < SIGNIFICANCE:
        text += f" That suggests {_EFFECTS[edge['sign']]}."
        if edge.get("correlation_methylation", 0) * edge["sign"] < 0:
            text += " Methylation usually silences a gene, which reverses the sign."
        if edge.get("specificity_z", 0) * edge["sign"] < 0:
            text += " But the regulator's own expression suggests the opposite."
    return text


def _claim(edge: pd.Series) -> str:
    if edge.get("same_segment"):
        return "The two share a copy-number segment, so this is no finding."
    if "verdict" not in edge:
        chance = "is beyond chance" if edge["q"] < SIGNIFICANCE else "could be chance"
        return f"That {chance} ({p_text(edge['q'], 'q')}), before any adjustment for cell mixture."
    support, specificity = (p_text(edge[name], "q") for name in ("support_q", "specificity_q"))
    random = f", but random genes reach as much ({specificity})" * pd.notna(edge["specificity_q"])
    return {
        SPECIFIC: f"It is specific: it survives adjustment ({support}) and stands out from random "
        f"genes ({specificity}).",
        ASSOCIATED: f"It is associated: it survives adjustment ({support}){random}.",
        EXPLAINED_AWAY: "It is explained away by cell mixture, sample level or the target's own "
        "copy number.",
        NO_EVIDENCE: f"After adjustment, chance could give that ({support}).",
        UNTESTABLE: "It is not tested, as time points are not independent samples.",
    }[edge["verdict"]]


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
