"""What was found about a link, in words."""

import pandas as pd

from grn_dash.core.result import Run
from grn_dash.core.statistics import SIGNIFICANCE
from grn_dash.core.text import p_text, shortened
from grn_dash.figures.link_names import entity_name
from grn_dash.paradigm import stored
from grn_dash.paradigm.declarations import LEAST_SPECIFIC_CORRELATION
from grn_dash.paradigm.methods_text import adjustment_text

STEPS = {"t": "transcription", "a": "activity", "r": "translation"}
EXPLAINED = {
    "verdict": "Specific: passes both tests. Associated: passes the support test only. Cell "
    "mixture, sample level: supported only, or mostly, before adjusting for that. Untestable: no "
    "data reaches one of its ends. Opposite: the sign in the data is not the curated one. "
    "Borderline: a q-value is within a factor of two of 0.05.",
    "specificity": "Do the two ends move together, or apart, more than random genes would in the "
    "same place in the pathway? Positive z means together.",
    "support": "Do the two ends move together, or apart, at all? Tested against shuffled samples; "
    "positive z means together.",
    "q": "The false discovery rate at which this link passes, by Benjamini–Hochberg.",
    "r": "The correlation, over samples, of the evidence that reaches the link's two ends.",
    "unadjusted": "The same correlation before adjusting for sample level and cell mixture.",
    "g": "The paper's G statistic of the fitted link. It is large even on shuffled data, so it "
    "describes strength and is not evidence.",
    "correlation": "The correlation of the two ends' states in the fitted link, as in the paper.",
    "expression": "The plain correlation of the two genes' expression, with no model.",
}
_ACTS = {">": "activates", "|": "inhibits", "?": "both activates and inhibits"}
_SHOWN_BY = {
    "t": "Neither the expression of {child} nor anything downstream of it {reaches}.",
    "r": "It acts on the translation of {child}, which mRNA does not show, and neither that "
    "protein nor anything downstream of it {reaches}.",
    "a": "It acts on the activity of {child}, which expression does not show. That takes measured "
    "genes that {child} regulates, and {targets}.",
}
_UNTESTABLE = {
    stored.FEW_SAMPLES: "There are too few patients.",
    stored.SILENT_PARENT: "{parent} is barely expressed here, so its differences are noise.",
    stored.SILENT_CHILD: "{child} is barely expressed here, so its differences are noise.",
    stored.UNSEEN_PARENT: "Too little is measured of {parent}, its parts or its other targets.",
    "": "Too little of the data reaches one of its ends.",
}
_OTHER_WAY = (
    "The heat map leans the other way, since it shows the fitted link, which partly repeats the "
    "model’s own assumptions; trust the test."
)
_DIRECTIONS = {
    stored.AS_CURATED: "as curated",
    stored.OPPOSITE: "the opposite of what is curated",
    stored.AMBIGUOUS: "where the pathway lists both signs",
}


def curated_as(interaction: str) -> str:
    """Such as "activates transcription"."""
    return f"{_ACTS[interaction[-1]]} {STEPS[interaction[1]]}"


def finding(run: Run, link: pd.Series) -> str:
    """What the tests found, and why the heat map or plain expression may seem to say otherwise."""
    parent, child = (shortened(entity_name(link[end]), 40) for end in ("parent", "child"))
    if link["verdict"] == stored.UNTESTABLE:
        return (
            f"This cohort cannot test the link. {_why_untestable(link, parent, child)} Its heat "
            "map mostly repeats what was curated."
        )
    cohort = f"In {run.summary.get('patients', run.summary['samples']):,} patients"
    support = _q_text(link, "support")
    if link["verdict"] in stored.EXPLAINED_AWAY:
        is_mixture = link["verdict"] == stored.CELL_MIXTURE
        cause = f"the share of normal cells ({link['reason']})" if is_mixture else "sample level"
        before, after = (_signed(link[f"{r}_correlation"]) for r in ("unadjusted", "message"))
        is_alike = link["correlation"] * link["unadjusted_correlation"] > 0
        return (
            f"{cohort}, {child} goes with {parent} (r = {before}), but "
            f"{'much less' if link['support_q'] < SIGNIFICANCE else 'not clearly'} after "
            f"adjustment (r = {after}, {support}). The likeliest cause is {cause}. "
            f"{'The heat map is not adjusted.' if is_alike else _OTHER_WAY}"
        )
    cohort += f", {adjustment_text(run)}," if adjustment_text(run) != "unadjusted" else ","
    if link["verdict"] == stored.NO_EVIDENCE:
        sentences = [
            f"{cohort} nothing shows that {child} follows {parent} ({support}).",
            "Any pattern in the heat map is no evidence, since it starts from the curated sign.",
        ]
    else:
        moves = "higher" if link["support_z"] > 0 else "lower"
        sentences = [
            f"{cohort} {child} tends to be {moves} where {parent} is more active, "
            f"{_DIRECTIONS[link['direction']]} ({support}).",
            _beyond_random_genes(link),
            *_disagreements(link),
        ]
    if link["borderline"]:
        sentences.append("This is near the threshold: another seed may change the verdict.")
    return " ".join(sentences)


def _why_untestable(link: pd.Series, parent: str, child: str) -> str:
    if link["reason"] in _UNTESTABLE:
        return _UNTESTABLE[link["reason"]].format(parent=parent, child=child)
    is_faint = link["reason"] == stored.FAINT_READOUT
    return _SHOWN_BY[link["interaction"][1]].format(
        child=child,
        reaches="tells enough about this one regulator" if is_faint else "is measured",
        targets="those here tell too little" if is_faint else "this pathway and cohort have none",
    )


def _beyond_random_genes(link: pd.Series) -> str:
    specificity = _q_text(link, "specificity")
    if link["verdict"] == stored.SPECIFIC:
        return f"That is more than random genes show in this place ({specificity})."
    if link["specificity_q"] >= SIGNIFICANCE:
        return f"Random genes in this place may show as much ({specificity})."
    if link["specificity_z"] * link["support_z"] < 0:
        return f"Random genes in this place show more ({specificity})."
    return (
        f"It differs from random genes ({specificity}), but its own r is under "
        f"{LEAST_SPECIFIC_CORRELATION}, too little to call it specific."
    )


def _disagreements(link: pd.Series) -> list[str]:
    reasons = {
        "correlation": _OTHER_WAY,
        "expression_correlation": "The two genes' plain expression correlation has the other sign "
        "({r}): the test also uses copy number and the parent's other targets.",
        "message_correlation": "Its r ({r}) has the other sign, since the test asks how that "
        "differs from what loops in the pathway give by themselves.",
    }
    return [
        text.format(r=_signed(link[column]))
        for column, text in reasons.items()
        if link[column] * link["support_z"] < 0
    ]


def _signed(r: float) -> str:
    return f"{r:.2f}".replace("-", "−")


def _q_text(link: pd.Series, test: str) -> str:
    """The number does not break across lines."""
    return f"{test} " + p_text(link[f"{test}_q"], "q").replace(" ", "\N{NO-BREAK SPACE}")
