"""Clusters and the lasso: survival under the frozen model, or one run's places beside another's."""

import numpy as np
import pandas as pd

from grn_dash.core.errors import InputError
from grn_dash.core.result import Result, Run, merged
from grn_dash.core.text import examples
from grn_dash.data.model import Clinical
from grn_dash.outcomes.cox.analysis import RISK_GROUPS
from grn_dash.outcomes.declarations import FROZEN_CLUSTER, FROZEN_RISK
from grn_dash.outcomes.survival.comparison import compare_survival
from grn_dash.outcomes.survival.patients import chosen_endpoint, endpoint_title, follow_up
from grn_dash.validation import naming, survival
from grn_dash.validation.clusters import cluster_risks
from grn_dash.validation.declarations import ValidateOptions


def outcomes(
    run: Run, samples: pd.DataFrame, clinical: Clinical | None, options: ValidateOptions
) -> Result:
    """Survival curves and the C-index of the placed `samples`; a warning if there can be none."""
    if clinical is None or not clinical.endpoints:
        return Result(tables={}, warnings=["The second cohort has no survival times to test."])
    own = run.summary.get("endpoint")
    if not options.endpoint and own and own not in clinical.endpoints:
        raise InputError(
            f"The run's endpoint is {endpoint_title(own).lower()}, which the second cohort lacks. "
            f"Choose one with --endpoint: {examples(clinical.endpoints)}."
        )
    endpoint = chosen_endpoint(clinical, options.endpoint or own)
    clinical, samples = naming.with_numbered_stages(clinical), samples.set_index("sample")
    asked = options.covariates
    covariates = naming.usual_covariates(clinical) if asked is None else list(asked)
    if run.analysis == "cluster":
        name, levels = FROZEN_CLUSTER, run.tables["clusters"]["cluster"].astype(str)
        labels, risks = samples["cluster"].astype(str), cluster_risks(run)
        risk = None if risks is None else samples["cluster"].map(risks)
    else:
        name, levels, labels, risk = FROZEN_RISK, RISK_GROUPS, samples["group"], samples["risk"]
    first = {"first_p": run.summary.get("c_index_p", run.summary["logrank_p"])}
    first |= {"first_c_index": run.summary.get("c_index"), "covariates": list(covariates)}
    try:
        patients = follow_up(clinical, samples.index, endpoint)[0]
    except InputError as error:
        return Result(tables={}, warnings=[f"Survival was not compared. {error}"])
    parts = [Result(tables={}, summary=first)]
    if risk is not None:
        parts.append(survival.discrimination(patients, risk, clinical, covariates))
    try:
        groups = labels.astype(pd.CategoricalDtype(levels))
        unit = run.parameters["time_unit"]
        settings = {"endpoint": endpoint, "time_unit": unit, "covariates": covariates}
        curves = compare_survival(groups, clinical, name, **settings)
    except InputError as error:
        curves = Result(tables={}, warnings=[f"No survival curves were drawn. {error}"])
    return merged([*parts, curves])


def agreement(run: Run, other: Run) -> Result:
    """Two runs on their shared patients: the adjusted Rand index, or Spearman's ρ of risk."""
    table, column = ("samples", "cluster") if run.analysis == "cluster" else ("patients", "risk")
    ours, theirs = (r.tables[table][["sample", column]] for r in (run, other))
    samples = ours.merge(theirs, on="sample", suffixes=("", "_other"))
    if len(samples) < 3:
        raise InputError(
            "These two runs share no patients whose places could be compared. To apply the model "
            "to the other run's patients, give their dataset instead."
        )
    if column == "risk":
        index = samples["risk"].corr(samples["risk_other"], "spearman")
    else:
        # Imported here because it takes a second.
        from sklearn.metrics import adjusted_rand_score

        index = adjusted_rand_score(samples["cluster"], samples["cluster_other"])
    summary = {"agreement": float(np.nan_to_num(index)), "samples": len(samples)}
    return Result(tables={"samples": samples}, summary=summary | {"shared": len(samples)})
