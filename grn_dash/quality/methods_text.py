"""The methods paragraph of a quality check."""

from grn_dash.core.result import Run
from grn_dash.core.text import examples
from grn_dash.quality.neighbours import FEWEST_IN_COHORT


def describe(run: Run) -> str:
    """The methods paragraph of a quality run."""
    summary = run.summary
    neighbour = "third-nearest" if summary["samples"] >= FEWEST_IN_COHORT else "nearest"
    text = (
        f"Principal components of {summary['samples']:,} samples were computed from the centred "
        f"log expression of the {summary['variable_genes']:,} most variable well-expressed genes. "
        "Each trait was related to each component by a linear model, with adjusted R², F-tests and "
        "the Benjamini–Hochberg procedure. Distances between samples were root mean square "
        f"differences over {summary['genes']:,} well-expressed genes, scaled by their "
        f"interquartile ranges. A sample was an outlier if its {neighbour} neighbour was at least "
        f"{summary['outlier_from']:.2f} times as far as the median, and a duplicate if its nearest "
        f"was less than {summary['duplicate_below']} times as far as is usual."
    )
    if summary["batches"]:
        text += (
            f" Batches ({examples(summary['batches'], 12)}) were assessed by the adjusted R² of "
            "standardised expression and of group membership, with Huynh–Feldt-corrected F-tests."
        )
    return text
