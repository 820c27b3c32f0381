"""The methods paragraph of a pathway's extension."""

from grn_dash.core.result import Run
from grn_dash.core.text import counted


def design_text(run: Run) -> str:
    """Which samples suggested the edges, and which tested them."""
    summary = run.summary
    method, size = summary["of"].upper(), counted(summary["samples"], "sample")
    if summary["way"] == "halves":
        return f"CCA was repeated on half of the patients, and the other {size} tested its edges."
    priors = ", repeated without its priors," * (summary["way"] == "without priors")
    return f"The {method} run's edges{priors} were tested in {size} that it had not seen."


def describe(run: Run) -> str:
    """The methods paragraph of an extend run."""
    return (
        f"{design_text(run)} The best {sum(run.summary['verdicts'].values()):,} that the pathway "
        "lacked were added to it as transcription links with flat tables, so that none could vouch "
        "for another. A candidate became a new link if it passed PARADIGM's support and "
        "specificity tests with its inferred sign (the larger p, with q < 0.05 by "
        "Benjamini–Hochberg over the candidates), and kept a third of its correlation, at a "
        "Bonferroni-corrected p < 0.05, given the activities of the target's curated regulators "
        "and of the other candidates' regulators."
    )
