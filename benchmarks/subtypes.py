"""Speed and calibration of the comparison of Basal with LumA, on `tcga_brca`.

    python -m benchmarks.subtypes RUN [speed] [random] [shuffled] [shifted]

RUN is a PARADIGM run of that cohort on the SuperPathway.
"""

import argparse
import resource
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import rankdata

import grn_dash
from benchmarks.common import REAL_DATA, timed
from grn_dash.core.context import Context
from grn_dash.data.model import Clinical
from grn_dash.paradigm.compare.analysis import compute
from grn_dash.paradigm.compare.declarations import CompareOptions
from grn_dash.paradigm.joint_statistics import g_statistic
from grn_dash.paradigm.stored import view_of

GROUPS = ("Basal", "LumA")
RANDOM_SEEDS = 20
NULL_SEEDS = 3
PEER_PERMUTATIONS = 10


def compare(run, labels, **options):
    clinical = Clinical(labels.to_frame("group"))
    options = CompareOptions(column="group", groups=GROUPS, **options)
    return compute(options, Context(), run=run, clinical=clinical).tables["links"]


def plain_permutation(joints, is_first):
    """One permutation as it would be written without batching."""
    first, second = (
        rankdata(g_statistic(joints[..., members].sum(axis=-1), members.sum()))
        for members in (is_first, ~is_first)
    )
    return first - second


def speed(run, labels):
    compare(run, labels, rewiring=False, permutations=100)
    usage = timed(lambda: compare(run, labels, rewiring=False))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    print(f"rank test: {usage.wall:.1f} s ({usage.cpu:.1f} s of CPU), peak {peak:.2f} GB")
    rewiring = timed(lambda: compare(run, labels, permutations=100))
    print(f"rewiring test: {rewiring.wall:.1f} s ({rewiring.cpu:.1f} s of CPU)")

    joints = view_of(run).joints.compress(labels.notna(), axis=-1)
    is_first = (labels.dropna() == GROUPS[0]).to_numpy()
    peer = timed(lambda: [plain_permutation(joints, is_first) for _ in range(PEER_PERMUTATIONS)])
    ratio = peer.cpu / PEER_PERMUTATIONS * CompareOptions().permutations / usage.cpu
    print(f"rank test against one permutation at a time, CPU: {ratio:.0f}× faster")
    print(f"real labels, rank: {tally(usage.value, 'rank')}")
    print(f"real labels, rewiring: {tally(rewiring.value, 'rewiring')}")
    print(rewiring.value.head(10)[["parent", "child", "rewiring_z", "coupled_most_in"]].to_string())


def random_labels(run, labels):
    hits = []
    for seed in range(RANDOM_SEEDS):
        known = labels.dropna()
        permuted = pd.Series(np.random.default_rng(seed).permutation(known), known.index)
        links = compare(run, permuted, rewiring=False, seed=seed)
        hits.append((links["rank_q"] < 0.05).any())
        print(f"random labels, seed {seed}, rank: {tally(links, 'rank')}", flush=True)
    print(f"seeds with a rank hit: {sum(hits)} of {RANDOM_SEEDS}")


def shuffled_within_groups(run, labels):
    """Every dependence is gone, and every gene keeps its levels in each subtype."""
    for seed in range(NULL_SEEDS):
        random = np.random.default_rng(seed)
        order = np.tile(np.arange(len(labels)), (len(view_of(run).genes), 1))
        for group in GROUPS:
            members = (labels == group).to_numpy()
            order[:, members] = random.permuted(order[:, members], axis=1)
        null = with_arrays(
            run,
            f"shuffled {seed}",
            states=np.take_along_axis(run.arrays["states"], order[None], axis=2),
            adjusted_expression=np.take_along_axis(
                run.arrays["adjusted_expression"], order, axis=1
            ),
        )
        links = compare(null, labels, permutations=100, seed=seed)
        print(f"shuffled within subtypes, rewiring: {tally(links, 'rewiring')}", flush=True)


def shifted_means(run, labels):
    """A random quarter of the samples has each gene shifted; real dependence stays in both."""
    for seed in range(NULL_SEEDS):
        random = np.random.default_rng(seed)
        known = labels.dropna()
        permuted = pd.Series(random.permutation(known), known.index).reindex(labels.index)
        expression = np.array(run.arrays["adjusted_expression"])
        shift = random.normal(size=(len(expression), 1)) * expression.std(axis=1, keepdims=True)
        expression[:, permuted == GROUPS[0]] += shift.astype(np.float32)
        null = with_arrays(run, f"shifted {seed}", adjusted_expression=expression)
        links = compare(null, permuted, permutations=100, seed=seed)
        print(f"planted mean shift, rewiring: {tally(links, 'rewiring')}", flush=True)


def with_arrays(run, name, **arrays):
    return replace(run, id=name, arrays={**run.arrays, **arrays})


def tally(links, test):
    p, q = links[f"{test}_p"].dropna(), links[f"{test}_q"]
    return f"{(q < 0.05).sum():,} of {len(p):,} at q < 0.05, {(p < 0.05).mean():.1%} at p < 0.05"


PARTS = {
    "speed": speed,
    "random": random_labels,
    "shuffled": shuffled_within_groups,
    "shifted": shifted_means,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path)
    parser.add_argument("parts", nargs="*", default=list(PARTS))
    arguments = parser.parse_args()
    run = grn_dash.open_run(arguments.run)
    clinical = pd.read_csv(REAL_DATA / "cohorts/tcga_brca/clinical.tsv", sep="\t", index_col=0)
    labels = clinical["pam50"].reindex(view_of(run).samples)
    for part in arguments.parts:
        PARTS[part](run, labels.where(labels.isin(GROUPS)))


if __name__ == "__main__":
    main()
