"""HOPACH against Bioconductor's stored labels, and the default clustering against the paper's."""

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score
from threadpoolctl import threadpool_limits

import grn_dash
from benchmarks.common import REAL_DATA, timed
from grn_dash.data.correlation import unit_rows
from grn_dash.outcomes.cluster.algorithms import clusterer, correlation_distances
from grn_dash.outcomes.cluster.hopach import collapse, collapsed_hopach, hopach
from grn_dash.outcomes.cluster.medoids import silhouettes

# Bioconductor's hopach 2.67.0, timed once when its labels were stored.
R_SECONDS = {"simulated": 0.4, "ov": 1.2, "brca": 4.1}
SIMULATED_TRUTH = np.repeat(range(4), [50, 35, 25, 10])
RULES = ["paper's rule", "best silhouette", "and 10 components"]


def against_r(name):
    folder = REAL_DATA / "reference" / "hopach"
    rows = pd.read_csv(folder / f"{name}.tsv.gz", sep="\t", index_col=0).to_numpy()
    labels = pd.read_csv(folder / f"{name}.labels.tsv", sep="\t")["cluster"].to_numpy()
    distances = correlation_distances(unit_rows(rows))
    theirs = collapse(distances, labels, 4)
    timing = timed(lambda: collapsed_hopach(correlation_distances(unit_rows(rows)), 4))
    found = {"R": theirs} | by_each_rule(unit_rows(rows))
    for rule, ours in found.items():
        yield {
            "set": name,
            "rule": rule,
            "index with R": adjusted_rand_score(theirs, ours),
            "with truth": adjusted_rand_score(SIMULATED_TRUTH, ours)
            if name == "simulated"
            else None,
            "silhouette": silhouettes(distances, ours).mean(),
            "CPU s": {"R": R_SECONDS[name], RULES[1]: timing.cpu}.get(rule),
        }


def by_each_rule(points):
    distances = correlation_distances(points)
    denoised = clusterer("hopach", 10)(points, 4, np.random.default_rng(0))
    found = collapse(distances, hopach(distances, 4), 4), collapsed_hopach(distances, 4), denoised
    return dict(zip(RULES, found, strict=True))


def recovery(seed, separation):
    """Four simulated groups of unequal size in 200 features, with four shared nuisance factors."""
    random = np.random.default_rng(seed)
    truth = np.repeat(range(4), [100, 60, 40, 25])
    nuisance = 0.15 * random.normal(size=(len(truth), 4)) @ random.normal(size=(4, 200))
    rows = separation * random.normal(size=(4, 200))[truth] + nuisance
    rows += random.normal(size=rows.shape)
    found = by_each_rule(unit_rows(rows - rows.mean(axis=0)))
    return {rule: adjusted_rand_score(truth, labels) for rule, labels in found.items()}


def main():
    recovery(0, 1)
    print(pd.DataFrame(row for name in R_SECONDS for row in against_r(name)).round(4))
    for separation in (0.4, 1.0):
        means = pd.DataFrame(recovery(seed, separation) for seed in range(20)).mean()
        print(f"Simulated, separation {separation}, index with truth:", means.round(2).to_dict())
    study = grn_dash.SAMPLE_STUDY
    run = grn_dash.run_paradigm(study=study)
    truth = pd.read_csv(study / "clinical.tsv", sep="\t", comment="#")["subtype"]
    for method in ("hopach", "consensus", "hierarchical"):
        labels = grn_dash.run_cluster(run=run, method=method).tables["samples"]["cluster"]
        print(f"Sample study, {method}: {adjusted_rand_score(truth, labels):.2f}")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
