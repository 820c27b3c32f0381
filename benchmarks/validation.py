"""What replicates from `tcga_brca`, what chance replicates, and what validation costs.

    python -m benchmarks.validation FOLDER [real] [shuffled] [survival] [overlap] [planted]

Runs are kept in FOLDER, and those that are there are not made again.
"""

import argparse
import functools
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

import numpy as np
import pandas as pd

import grn_dash
from benchmarks.common import REAL_DATA, timed
from grn_dash.core.context import Context
from grn_dash.data.model import Clinical
from grn_dash.data.samples import patient_of
from grn_dash.data.simulate import biology, planted
from grn_dash.data.sources import Source
from grn_dash.data.study import load_study
from grn_dash.validation import analysis, models, repeating
from grn_dash.validation.declarations import ValidateOptions
from grn_dash.validation.overlap import shared_patients
from tests.validation.cohorts import among, cohort, planted_pairs, shuffled

COHORTS = REAL_DATA / "cohorts"
TCGA, DUKE, METABRIC = (COHORTS / n for n in ("tcga_brca", "duke_gse3143", "metabric_ic10"))
PATHWAY = REAL_DATA / "pathways" / "superpathway.tab"
BY_ER = {"column": "er_status", "groups": ("Positive", "Negative")}
DRAWS, PERMUTATIONS, PAIRS = 20, 200, 3


def kept(folder, name, function, *run, **given):
    if not (folder / name).exists():
        function(*run, **given, out=folder / name, threads=1)
    return grn_dash.open_run(folder / name)


def first_runs(folder):
    links = kept(folder, "links", grn_dash.run_paradigm, study=TCGA, pathway=PATHWAY)
    clinical = {"clinical": TCGA / "clinical.tsv"}
    scored = {
        "expression": TCGA / "expression.tsv.gz",
        "regulons": REAL_DATA / "gold/collectri.csv",
    }
    return {
        "links": links,
        "compare": kept(folder, "compare", grn_dash.run_compare, links, **clinical, **BY_ER),
        "regulators": kept(
            folder, "regulators", grn_dash.run_regulators, **scored, **clinical, **BY_ER
        ),
        "cluster": kept(folder, "cluster", grn_dash.run_cluster, links, **clinical),
        "cox": kept(folder, "cox", grn_dash.run_cox, links, **clinical),
    }


@contextmanager
def clocked(owner, name):
    """Yields the CPU seconds of each outermost call of a function."""
    seconds, function = [], getattr(owner, name)

    def wrapped(*arguments, **named):
        before = len(seconds)
        timing = timed(lambda: function(*arguments, **named))
        seconds[before:] = [timing.cpu]
        return timing.value

    with mock.patch.object(owner, name, wrapped):
        yield seconds


def validated(folder, name, run, study):
    """Prints what validation adds to the analysis that it repeats, or to applying the model."""
    is_model = run.analysis in ("cluster", "cox")
    column = "er_ihc" if study == METABRIC and run.parameters.get("column") else None
    with (
        clocked(analysis, "compute") as whole,
        clocked(repeating, "pathway_features" if is_model else "_computed") as repeated,
    ):
        found = kept(folder, name, grn_dash.run_validate, run, study=study, column=column)
    if whole:
        print(f"{sum(whole):.1f} CPU s, of which validation adds {sum(whole) - sum(repeated):.2f}")
    return found


def real(folder):
    for study in (DUKE, METABRIC):
        for name, run in first_runs(folder).items():
            if (name, study) == ("compare", METABRIC):
                continue
            print(f"\n{name} in {study.name}", flush=True)
            try:
                found = validated(folder, f"{name}_{study.name}", run, study)
            except grn_dash.InputError as refusal:
                print(refusal)
                continue
            print({key: found.summary.get(key) for key in ("shared", "measured", "logrank_p")})
            print(found.tables["rates" if "rates" in found.tables else "discrimination"].round(3))


@functools.cache
def duke():
    return load_study([Source(DUKE)], Context()).parts


def relabelled(layer, rng):
    return layer.set_axis(rng.permutation(layer.index))


def null_draws(name, run, parts, scramble, role="expression", **more):
    """In how many draws each table of findings has anything replicate."""
    found = []
    for draw in range(DRAWS):
        given = {**parts, role: scramble(parts[role], np.random.default_rng(draw))}
        result = analysis.compute(ValidateOptions(), Context(threads=1), run=run, **more, **given)
        found.append(result.tables["rates"].query("set == 'hits'").set_index("table"))
    draws = pd.concat(found).groupby("table")
    counts = draws.agg(hits=("tested", "max"), draws=("replicated", np.count_nonzero))
    print(f"{name}, {scramble.__name__}, of {DRAWS} draws: {counts.to_dict('index')}", flush=True)


def shuffled_genes(folder):
    """Links are those around the regulators that have specific ones, so that a draw is quick."""
    runs = first_runs(folder)
    links = runs["links"].tables["links"].query("verdict == 'specific'")
    around = {"around": list(links["parent"].value_counts().index[:6]), "steps": 1}
    hubs = kept(folder, "hubs", grn_dash.run_paradigm, study=TCGA, pathway=PATHWAY, **around)
    for scramble in (shuffled, relabelled):
        null_draws("regulators", runs["regulators"], duke(), scramble)
        null_draws("links", hubs, duke(), scramble)


def survival(folder):
    clinical, runs = duke()["clinical"].table, first_runs(folder)
    for name in ("cluster", "cox"):
        found = kept(folder, f"{name}_{DUKE.name}", grn_dash.run_validate, runs[name], study=DUKE)
        passed = 0
        for draw in range(PERMUTATIONS):
            permuted = Clinical(relabelled(clinical, np.random.default_rng(draw)))
            result = models.outcomes(
                runs[name], found.tables["samples"], permuted, ValidateOptions()
            )
            passed += result.summary["replicated"]
        print(f"{name}: {passed} of {PERMUTATIONS} permutations of survival replicate", flush=True)


def overlap(folder):
    """`tcga_brca_chr17` has some of the same tumours from another pipeline, here renamed."""
    first, second = (
        load_study([Source(study / "expression.tsv.gz")], Context()).parts["expression"]
        for study in (TCGA, COHORTS / "tcga_brca_chr17")
    )
    patients = {patient_of(sample) for sample in first}
    true = {f"S{n}" for n, sample in enumerate(second) if patient_of(sample) in patients}
    renamed = second.set_axis([f"S{n}" for n in range(second.shape[1])], axis=1)
    found = set(shared_patients(first, renamed, None)["sample"])
    print(
        f"On {len(first.index.intersection(second.index))} genes, {len(found & true)} of "
        f"{len(true)} shared patients are found, and {len(found - true)} of "
        f"{second.shape[1] - len(true)} others"
    )
    halves = shared_patients(first.iloc[:, ::2], first.iloc[:, 1::2], None)
    print(f"Between the halves of tcga_brca: {len(halves)}", flush=True)


def planted_findings(folder):
    """Simulated: a third of the active and of the subtype-specific links are dead in the second."""
    pathway, rows = planted.pathway(), []
    for pair in range(PAIRS):
        active, specific = planted_pairs("active"), list(biology.SUBTYPE_SPECIFIC)
        dead = active[pair::3] + specific[pair::3]
        first, second = cohort(100 + pair, 300), cohort(200 + pair, 300, dead)
        links = grn_dash.run_paradigm(pathway=pathway.edges, **first, threads=1)
        rewired = grn_dash.run_compare(
            links, clinical=first["clinical"], column="subtype", threads=1
        )
        for run, truth in ((links, active), (rewired, specific)):
            found = grn_dash.run_validate(run, **second, threads=1).tables["links"]
            hits = found[found["hit"] & among(found, truth)]
            rows.append(hits.assign(run=run.analysis, in_both=~among(hits, dead)))
    print(pd.concat(rows).groupby(["run", "in_both"])["replicated"].agg(["sum", "count"]))


PARTS = {
    "real": real,
    "shuffled": shuffled_genes,
    "survival": survival,
    "overlap": overlap,
    "planted": planted_findings,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("parts", nargs="*", default=list(PARTS))
    arguments = parser.parse_args()
    pd.set_option("display.width", 160, "display.max_columns", 20)
    for part in arguments.parts:
        PARTS[part](arguments.folder)
