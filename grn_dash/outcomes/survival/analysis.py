"""The "survival" analysis: one or several ways to group patients, each with every test."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from grn_dash.core.context import Context
from grn_dash.core.errors import InputError
from grn_dash.core.result import Result, Run
from grn_dash.core.statistics import benjamini_hochberg
from grn_dash.data.model import Clinical
from grn_dash.outcomes import parent
from grn_dash.outcomes.declarations import CLUSTER, SurvivalOptions
from grn_dash.outcomes.survival.comparison import compare_survival
from grn_dash.outcomes.survival.patients import DAYS_PER, clinical_values

_MODELS = {"independent": "Independent", "codependent": "Co-dependent", "original": "Original"}
METHOD_NAMES = {"hopach": "HOPACH", "consensus": "consensus k-means", "hierarchical": "Ward"}


def compute(
    options: SurvivalOptions,
    context: Context,
    *,
    run: Run,
    clinical: Clinical,
    clusters: Sequence[Run] = (),
) -> Result:
    groupings = _groupings(options, run, clinical, clusters)
    if not groupings:
        raise InputError("Say what to compare: a cluster run, a column, an entity or a link.")
    results: dict[str, Result] = {}
    for name, values in groupings.items():
        context.part(len(results) / len(groupings), 1, "Comparing survival")
        results[name] = compare_survival(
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
    return _stacked({name: _with_restricted_means(result) for name, result in results.items()})


def cluster_labels(samples: pd.DataFrame) -> pd.Series:
    """A cluster run's `samples` table as text labels by sample."""
    return samples.set_index("sample")["cluster"].astype(str)


def clustering_name(clustering: Run) -> str:
    """What tells one cluster run from another: "Independent, 4 by HOPACH"."""
    model = _MODELS[clustering.summary["regulation_model"]]
    start = " (flat)" if clustering.summary["start"] == "flat" else ""
    method = METHOD_NAMES[clustering.parameters["method"]]
    return f"{model}{start}, {clustering.parameters['clusters']} by {method}"


def _groupings(
    options: SurvivalOptions, run: Run, clinical: Clinical, clusters: Sequence[Run]
) -> dict[str, pd.Series]:
    samples = list(run.tables["samples"]["sample"])
    scores = [parent.link_score(run, link) for link in dict.fromkeys(options.link)]
    named = [
        *(
            (
                CLUSTER if len(clusters) == 1 else clustering_name(c),
                cluster_labels(c.tables["samples"]),
            )
            for c in dict.fromkeys(clusters)
        ),
        *((c, clinical_values(clinical, c, samples)) for c in dict.fromkeys(options.column)),
        *((f"{e} activity", parent.activity(run, e)) for e in dict.fromkeys(options.entity)),
        *((f"{score.name} score", score) for score in scores),
    ]
    groupings: dict[str, pd.Series] = {}
    for position, (name, values) in enumerate(named, 1):
        groupings[f"{name} ({position})" if name in groupings else name] = values
    return groupings


def _with_restricted_means(result: Result) -> Result:
    """Mean survival up to the last time at which every group still has a patient.

    Unlike the median it always exists, and unlike a hazard ratio it assumes nothing of the curves.
    """
    # Imported here because it takes two seconds, which a click on the dashboard cannot wait.
    from lifelines import KaplanMeierFitter
    from lifelines.utils import restricted_mean_survival_time

    patients, groups = result.tables["patients"], result.tables["groups"]
    horizon = patients.groupby("group")["days"].max().min()
    means = {
        group: restricted_mean_survival_time(
            KaplanMeierFitter().fit(members["days"], members["event"]), horizon
        )
        for group, members in patients.groupby("group")
    }
    days = DAYS_PER[result.summary["time_unit"]]
    groups = groups.assign(
        restricted_mean=groups["group"].map(means) / days, restricted_to=horizon / days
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
