"""The "survival" analysis: one or several ways to group patients, each with every test."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from grn_dash.core.context import Context
from grn_dash.core.errors import InputError
from grn_dash.core.result import Result, Run
from grn_dash.core.statistics import benjamini_hochberg
from grn_dash.data.doubts import activity_name, doubts_of
from grn_dash.data.model import Clinical
from grn_dash.data.traits import with_traits
from grn_dash.outcomes import parent
from grn_dash.outcomes.declarations import CLUSTER, SCORE_CLUSTER, SurvivalOptions
from grn_dash.outcomes.survival.comparison import compare_survival
from grn_dash.outcomes.survival.patients import DAYS_PER, clinical_values

# Values by sample, under the name that tables and figures give them.
Groupings = dict[str, pd.Series]

_MODELS = {"independent": "Independent", "codependent": "Co-dependent", "original": "Original"}
_METHODS = {"hopach": "HOPACH", "consensus": "consensus k-means", "hierarchical": "Ward"}


def compute(
    options: SurvivalOptions,
    context: Context,
    *,
    run: Run,
    clinical: Clinical,
    clusters: Sequence[Run] = (),
) -> Result:
    """Kaplan–Meier curves, log-rank tests, hazard ratios and restricted means of each grouping."""
    context.part(0, 1, "Comparing survival")
    samples, clinical = list(parent.samples(run)), with_traits(clinical, run) or clinical
    groupings = clustering_groupings(clusters) | column_groupings(options, clinical, samples)
    return _with_restricted_means(
        compare_all(groupings | run_groupings(options, run), clinical, options)
    )


def compare_all(groupings: Groupings, clinical: Clinical, options: SurvivalOptions) -> Result:
    """`compare_survival` of each grouping, stacked, with q-values over the groupings."""
    if not groupings:
        raise InputError("Say what to compare: a cluster run, a column, an entity or a link.")
    return _stacked(
        {
            name: compare_survival(
                values,
                clinical,
                name,
                endpoint=options.endpoint,
                time_unit=options.time_unit,
                split=options.split,
                covariates=options.covariates,
                reference=options.reference,
                within=options.within,
            )
            for name, values in groupings.items()
        }
    )


def cluster_labels(samples: pd.DataFrame) -> pd.Series:
    """A cluster run's `samples` table as text labels by sample."""
    return samples.set_index("sample")["cluster"].astype(str)


def grouping_name(clustering: Result) -> str:
    """What tables call a cluster run's groups: IPL clusters or score clusters."""
    return SCORE_CLUSTER if clustering.summary.get("scores") else CLUSTER


def clustering_name(clustering: Run) -> str:
    """What tells one cluster run from another: "Independent, 4 by HOPACH"."""
    summary = clustering.summary
    model = "Regulator scores" if summary.get("scores") else _MODELS[summary["regulation_model"]]
    start = " (flat)" if summary["start"] == "flat" else ""
    method = _METHODS[clustering.parameters["method"]]
    return f"{model}{start}, {clustering.parameters['clusters']} by {method}"


def clustering_groupings(clusterings: Sequence[Run]) -> Groupings:
    """Each cluster run's labels by sample, under a name that tells it from the others."""
    distinct = list(dict.fromkeys(clusterings))
    groupings: Groupings = {}
    for position, clustering in enumerate(distinct, 1):
        name = clustering_name(clustering) if len(distinct) > 1 else grouping_name(clustering)
        namesakes = [other for other in distinct if clustering_name(other) == name]
        for key, value in clustering.parameters.items():
            if any(other.parameters.get(key) != value for other in namesakes):
                name += f", {key.replace('_', ' ')} {'default' if value is None else value}"
        unique = f"{name} ({position})" if name in groupings else name
        groupings[unique] = cluster_labels(clustering.tables["samples"])
    return groupings


def column_groupings(options: SurvivalOptions, clinical: Clinical, samples: list[str]) -> Groupings:
    """The clinical columns that the options name, by sample.

    A column that has the name of a clustering must not replace it.
    """
    return {
        f"{column} (clinical)" if column in (CLUSTER, SCORE_CLUSTER) else column: clinical_values(
            clinical, column, samples
        )
        for column in options.column
    }


def run_groupings(options: SurvivalOptions, run: Run) -> Groupings:
    """The activities and link scores that the options name, by sample."""
    scores = [parent.link_score(run, link) for link in options.link]
    activities = {
        activity_name(name, name, doubts_of(run)): parent.activity(run, name)
        for name in options.entity
    }
    return activities | {f"{score.name} score": score for score in scores}


def _with_restricted_means(result: Result) -> Result:
    """Mean survival up to the last time at which every group still has a patient.

    Unlike the median it always exists, and unlike a hazard ratio it assumes nothing of the curves.
    """
    from lifelines import KaplanMeierFitter
    from lifelines.utils import restricted_mean_survival_time

    by_group = result.tables["patients"].groupby(["grouping", "group"])
    horizons = by_group["days"].max().groupby("grouping").min()
    means = {
        key: restricted_mean_survival_time(
            KaplanMeierFitter().fit(members["days"], members["event"]), horizons[key[0]]
        )
        for key, members in by_group
    }
    groups, days = result.tables["groups"], DAYS_PER[result.summary["time_unit"]]
    groups = groups.assign(
        restricted_mean=groups.set_index(["grouping", "group"]).index.map(means) / days,
        restricted_to=groups["grouping"].map(horizons) / days,
    )
    return replace(result, tables={**result.tables, "groups": groups})


def _stacked(results: dict[str, Result]) -> Result:
    first, several = next(iter(results.values())), len(results) > 1
    tables = {
        name: pd.concat([result.tables[name] for result in results.values()], ignore_index=True)
        for name in first.tables
    }
    tests = tables["tests"]
    tests.insert(
        tests.columns.get_loc("logrank_p") + 1, "logrank_q", benjamini_hochberg(tests["logrank_p"])
    )
    summary = dict(first.summary)
    summary["levels"] = {name: result.summary["levels"][name] for name, result in results.items()}
    if several:
        del summary["logrank_p"]
    warnings = [
        f"{name}: {warning}" if several else warning
        for name, result in results.items()
        for warning in result.warnings
    ]
    return Result(tables=tables, summary=summary, warnings=warnings)
