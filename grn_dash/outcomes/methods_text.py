"""Methods paragraphs, with each run's real parameters."""

from grn_dash.core.result import Result, Run
from grn_dash.core.text import counted
from grn_dash.outcomes.declarations import MOST_AT_ONCE

_CLUSTERING = {
    "hopach": (
        "HOPACH (van der Laan and Pollard 2003), keeping the {k} largest clusters and assigning "
        "other samples to the nearest medoid, as in Sedgewick et al. (2013); of HOPACH's chosen "
        "level and its candidate first splits, the one with the best silhouette was used"
    ),
    "consensus": "consensus k-means (Monti et al. 2003) into {k} clusters",
    "hierarchical": "Ward's hierarchical method into {k} clusters",
}
CHOSEN = {"selection": "selected", "specificity": "most specific", "g": "strongest (by G)"}
SPLITS = {
    "median": "split at the median",
    "tertiles": "split into thirds",
    "quartiles": "lowest against highest quarter",
    "sign": "split by sign",
}


def describe_cluster(run: Run) -> str:
    """The methods paragraph of a cluster run, with that of its survival if it was compared."""
    summary, parameters = run.summary, run.parameters
    method = _CLUSTERING[parameters["method"]].format(k=parameters["clusters"])
    components = max(parameters["components"], parameters["clusters"])
    reduced = f" on at most {components} principal components" if parameters["components"] else ""
    in_part = (
        f" The method was applied to a random {MOST_AT_ONCE:,} of them, and the others joined the "
        "nearest centroid."
    ) * (summary["samples"] > MOST_AT_ONCE)
    features = (
        f"scores of {summary['entities']:,} regulators or gene sets"
        if summary.get("scores")
        else f"integrated pathway levels of the {summary['entities']:,} most variable entities"
    )
    text = (
        f"The {summary['samples']:,} samples were clustered on the centred {features}, with "
        f"correlation distance{reduced}, by {method}.{in_part} Stability is the mean Jaccard index "
        f"of each cluster with its best match in {parameters['bootstraps']} bootstrap resamples "
        "(Hennig 2007). Clinical data did not inform the clustering."
    )
    return f"{text}\n\n{describe_survival(run)}" if "tests" in run.tables else text


def describe_survival(run: Result) -> str:
    """The methods paragraph of a comparison of survival."""
    summary = run.summary
    covariates = ", ".join(summary["covariates"])
    is_split = "value" in run.tables["patients"]
    return (
        f"{summary['endpoint_title']}{subset_text(summary['within'], ' of patients')} was "
        f"estimated for the groups of {'; '.join(run.tables['tests']['grouping'])} by the "
        "Kaplan–Meier method, with Greenwood intervals on the log scale and one sample per "
        "patient. "
        + (f"Numbers were grouped by a fixed rule ({SPLITS[summary['split']]}). " * is_split)
        + "Groups were compared by the log-rank test, with Benjamini–Hochberg correction of "
        "pairwise tests. Hazard ratios and Wald intervals are from Cox models with Efron's "
        f"handling of ties{f', adjusted for {covariates}' if covariates else ''}."
    )


def describe_cox(run: Run) -> str:
    """The methods paragraph of a cox run."""
    summary, parameters = run.summary, run.parameters
    kinds = {
        "both": "integrated pathway levels and per-sample link scores",
        "activities": "integrated pathway levels",
        "links": "per-sample link scores",
    }[parameters["features"]]
    kinds = (
        "scores of regulators or gene sets" if summary.get("scores") else f"most variable {kinds}"
    )
    return (
        f"A lasso Cox model (Simon et al. 2011) of {summary['endpoint_title'].lower()} was fitted "
        f"to {summary['patients']:,} patients{subset_text(summary['within'])} "
        f"({counted(summary['events'], 'event')}), on the {summary['offered']:,} "
        f"{kinds}, z-scored. The penalty is that of the non-empty model with the least five-fold "
        "cross-validated deviance. Harrell's C-index and the risk groups come from nested "
        f"five-fold cross-validation with {counted(parameters['repeats'], 'repeat')}, and their "
        f"p-values from repeating that procedure on {parameters['permutations']:,} permutations "
        "of survival."
    )


def describe_enrich(run: Run) -> str:
    """The methods paragraph of an enrich run."""
    summary = run.summary
    return (
        f"The ends of {summary['links']:,} {CHOSEN[summary['chosen_by']]} links were split into "
        f"their {counted(summary['link_genes'], 'gene')} and tested for over-representation in "
        f"{counted(summary['tested_sets'], 'gene set')} by the hypergeometric test, against the "
        f"pathway's {summary['background']:,} genes, with Benjamini–Hochberg correction. As in "
        f"Sedgewick et al. (2013), the same was done for the {summary['pair_genes']:,} genes of "
        f"the {summary['pairs']:,} linked gene pairs whose expression is most correlated."
    )


def subset_text(within: list[str], lead: str = "") -> str:
    """The words for a subset of patients, such as " with er_status=Positive"; none for all."""
    return f"{lead} with {', '.join(within)}" if within else ""
