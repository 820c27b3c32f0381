"""The methods paragraph of a link landscape."""

from grn_dash.core.result import Run
from grn_dash.paradigm.landscape.declarations import RESTARTS


def describe(run: Run) -> str:
    """The methods paragraph of a landscape run, from its parameters and summary."""
    scope = "testable links" if run.parameters["include"] == "testable" else "links"
    return (
        f"Each of {run.summary['links']:,} {scope} was described by its nine values of weighted "
        "pointwise mutual information (Sedgewick et al. 2013, Bioinformatics 29:i62). The vectors "
        f"were divided into {run.parameters['clusters']} clusters by k-means ({RESTARTS} "
        "restarts) and, for display, projected on their first two principal components. A link was "
        "contradicted by the data if it passed the support test (Benjamini–Hochberg q < 0.05) with "
        "the opposite of its curated sign, and by the fit if its G statistic and its correlation "
        "both had q < 0.05 and that correlation had the opposite sign."
    )
