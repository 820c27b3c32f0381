"""Small simulated inputs with a known truth, and the analysis on them without any files."""

import functools

import numpy as np
import pandas as pd

import grn_dash
from grn_dash.core.context import Context
from grn_dash.data.model import Clinical, Network
from grn_dash.regulators.analysis import compute
from grn_dash.regulators.declarations import RegulatorOptions


def network(targets):
    """`targets` maps each regulator to its targets, all activated."""
    rows = [(regulator, gene, 1, 1.0) for regulator, genes in targets.items() for gene in genes]
    return Network(pd.DataFrame(rows, columns=["regulator", "target", "sign", "score"]))


def clinical(samples, **columns):
    return Clinical(pd.DataFrame({"patient": list(samples)} | columns, samples))


def cohort(size, seed=0, regulators=40, genes=1200):
    """Each regulator has 20 curated targets, of which the first 10 follow its hidden activity.

    One broad programme runs through all genes. Returns expression, regulons and the activities.
    """
    rng = np.random.default_rng(seed)
    names = [f"G{number:04}" for number in range(genes)]
    samples = [f"s{number:03}" for number in range(size)]
    values = rng.normal(size=(genes, size)) + np.outer(
        rng.normal(size=genes), rng.normal(size=size)
    )
    activities = rng.normal(size=(regulators, size))
    for number, activity in enumerate(activities):
        values[20 * number : 20 * number + 10] += activity
    targets = {f"R{n:02}": names[20 * n : 20 * n + 20] for n in range(regulators)}
    truth = pd.DataFrame(activities, list(targets), samples)
    return pd.DataFrame(values + 8, names, samples), network(targets), truth


def analysed(options=None, **parts):
    return compute(RegulatorOptions(**options or {}), Context(), **parts)


@functools.cache
def experiment_run():
    study = grn_dash.SAMPLE_EXPERIMENT
    return grn_dash.run_regulators(study=study, column="treatment", pairs="cell_line")
