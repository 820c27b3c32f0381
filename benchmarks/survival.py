"""Speed and calibration of the analyses of patients: python -m benchmarks.survival RUN

RUN is a PARADIGM run of tcga_brca on the SuperPathway.
"""

import sys
from dataclasses import replace

import numpy as np
import pandas as pd
from lifelines import CoxPHFitter, KaplanMeierFitter
from lifelines.statistics import multivariate_logrank_test, pairwise_logrank_test
from threadpoolctl import threadpool_limits

import grn_dash
from benchmarks.common import REAL_DATA, timed
from grn_dash.core.context import Context
from grn_dash.data.model import Clinical
from grn_dash.data.study import Source, load_study
from grn_dash.figures.outcomes.curves import kaplan_meier
from grn_dash.outcomes.cluster import analysis as clustering
from grn_dash.outcomes.cox import analysis as lasso
from grn_dash.outcomes.declarations import ClusterOptions, CoxOptions
from grn_dash.outcomes.survival.comparison import compare_survival
from grn_dash.paradigm.stored import view_of

ER_POSITIVE = ("er_status=Positive",)
PERMUTED_COHORTS = 100


def with_lifelines(table):
    days, groups, event = table["os_days"], table["pam50"], table["os_event"]
    for _, members in table.groupby("pam50"):
        KaplanMeierFitter().fit(members["os_days"], members["os_event"])
    multivariate_logrank_test(days, groups, event)
    pairwise_logrank_test(days, groups, event)
    CoxPHFitter().fit(pd.get_dummies(table, drop_first=True), "os_days", "os_event")


def one_click(clinical):
    def fastest(function):
        return min(timed(function).cpu for _ in range(7)) * 1000

    groups = clinical.labels("pam50")
    result = compare_survival(groups, clinical, "pam50")
    ours = fastest(lambda: compare_survival(groups, clinical, "pam50"))
    theirs = fastest(
        lambda: with_lifelines(clinical.table[["pam50", "os_days", "os_event"]].dropna())
    )
    print(f"Curves and tests: {ours:.0f} ms, {theirs / ours:.0f}× lifelines ({theirs:.0f} ms)")
    print(f"Their figure: {fastest(lambda: kaplan_meier(result)):.0f} ms")


def default_runs(run, clinical):
    size = len(run.tables["samples"])
    inputs = {"context": Context(), "run": run, "clinical": clinical}
    clusters = timed(lambda: clustering.compute(ClusterOptions(), **inputs))
    print(f"cluster, {size:,} samples: {clusters.wall:.1f} s, {clusters.cpu:.1f} s of CPU")
    model = timed(lambda: lasso.compute(CoxOptions(within=ER_POSITIVE), **inputs))
    print(f"cox, ER+ of {size:,}: {model.wall:.1f} s, {model.cpu:.1f} s of CPU")
    print({key: model.value.summary[key] for key in ("events", "selected", "c_index", "c_index_p")})


def permuted(clinical, seed):
    """The ER-positive patients, with their survival dealt out at random."""
    table = clinical.table[clinical.table["er_status"] == "Positive"].copy()
    survival = ["os_days", "os_event"]
    table[survival] = np.random.default_rng(seed).permutation(table[survival].to_numpy())
    return Clinical(table)


def calibration(run, clinical):
    options = CoxOptions(repeats=1, permutations=39)
    summaries = pd.DataFrame(
        lasso.compute(
            replace(options, seed=seed), Context(), run=run, clinical=permuted(clinical, seed)
        ).summary
        for seed in range(PERMUTED_COHORTS)
    )
    print(f"Permuted survival, {len(summaries)} cohorts: mean C {summaries['c_index'].mean():.3f}")
    print("Cohorts with p ≤ 0.05:", (summaries[["c_index_p", "logrank_p"]] <= 0.05).sum().to_dict())


def enlarged(run, clinical, times):
    """Noisy copies of each sample. Their survival is permuted, so that they predict nothing."""
    random = np.random.default_rng(0)
    original = list(run.tables["samples"]["sample"])
    names = [f"copy {number:05}" for number in range(times * len(original))]
    arrays = {name: np.tile(getattr(view_of(run), name), times) for name in ("ipl", "link_scores")}
    for array in arrays.values():
        for row in array:
            row += 0.5 * row.std() * random.standard_normal(len(row), np.float32)
    tables = {name: run.tables[name] for name in ("entities", "edges", "links")}
    tables["samples"] = pd.DataFrame({"sample": names})
    table = pd.concat([clinical.for_samples(original)] * times).sample(frac=1, random_state=0)
    # Views are cached by id, and must not take this for the run that it copies.
    larger = replace(run, tables=tables, arrays=arrays, id=f"{run.id}x{times}")
    return larger, Clinical(table.set_axis(names).assign(patient=names))


def main(folder):
    run = grn_dash.open_run(folder)
    source = Source(REAL_DATA / "cohorts" / "tcga_brca" / "clinical.tsv")
    clinical = load_study([source], Context()).parts["clinical"]
    with threadpool_limits(1):
        one_click(clinical)
    default_runs(run, clinical)
    calibration(run, clinical)
    default_runs(*enlarged(run, clinical, 10))


if __name__ == "__main__":
    main(sys.argv[1])
