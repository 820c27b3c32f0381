"""What was found about a link, in words."""

import pandas as pd

from grn_dash.core.text import p_text, shortened
from grn_dash.figures.link_names import entity_name
from grn_dash.paradigm.stored import NO_EVIDENCE, OPPOSITE, SPECIFIC, UNTESTABLE

STEPS = {"t": "transcription", "a": "activity", "r": "translation"}
EXPLAINED = {
    "verdict": "Specific: passes both tests. Associated: passes the support test only. Untestable: "
    "no data reaches one of its ends. Opposite: the sign in the data is not the curated one.",
    "specificity": "Do the two ends move together, or apart, more than random genes would in the "
    "same place in the pathway? Positive z means together.",
    "support": "Do the two ends move together, or apart, at all? Tested against shuffled samples; "
    "positive z means together.",
    "q": "The false discovery rate at which this link passes, by Benjamini–Hochberg.",
    "r": "The correlation, over samples, of the evidence that reaches the link's two ends.",
    "g": "The paper's G statistic of the fitted link. It is large even on shuffled data, so it "
    "describes strength and is not evidence.",
    "correlation": "The correlation of the two ends' states in the fitted link, as in the paper.",
    "expression": "The plain correlation of the two genes' expression, with no model.",
}


def curated_as(interaction: str) -> str:
    """Such as "activates transcription"."""
    return f"{'inhibits' if interaction.endswith('|') else 'activates'} {STEPS[interaction[1]]}"


def finding(link: pd.Series, samples: int) -> str:
    parent, child = (shortened(entity_name(link[end]), 40) for end in ("parent", "child"))
    if link["verdict"] == UNTESTABLE:
        return (
            "This cohort cannot test the link: too little of the data reaches one of its ends. "
            "Its heat map mostly repeats what was curated."
        )
    support = _q_text(link, "support")
    if link["verdict"] == NO_EVIDENCE:
        return f"In {samples:,} samples nothing shows that {child} follows {parent} ({support})."
    is_opposite = link["direction"] == OPPOSITE
    moves = "higher" if (link["sign"] > 0) != is_opposite else "lower"
    agreement = "the opposite of what is curated" if is_opposite else "as curated"
    specificity = _q_text(link, "specificity")
    beyond = (
        f"That is more than random genes show in this place ({specificity})."
        if link["verdict"] == SPECIFIC
        else f"Random genes in this place may show as much ({specificity})."
    )
    return (
        f"In {samples:,} samples, {child} tends to be {moves} where {parent} is more active, "
        f"{agreement} ({support}). {beyond}"
    )


def _q_text(link: pd.Series, test: str) -> str:
    """The number does not break across lines."""
    return f"{test} " + p_text(link[f"{test}_q"], "q").replace(" ", "\N{NO-BREAK SPACE}")
