"""PARADIGM's default answers against what is known from outside the expression data.

    python -m benchmarks.known_answers [PART]... [--decoupler PYTHON] [--as-published]

The parts are activities, mixture, purity, seeds and rewiring. PYTHON is an interpreter that has
decoupler, whose ULM on gene-wise z-scores with CollecTRI is the peer.
"""

import argparse
import functools
import itertools
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import grn_dash
from benchmarks.common import REAL_DATA
from benchmarks.known_cases import FURTHER_CASES, MAIN_CASES, case_auc, cohort_table
from benchmarks.paradigm_cohorts import SUPERPATHWAY, parts_of
from grn_dash.core.resources import SAMPLE_STUDY
from grn_dash.data.covariates import residuals
from grn_dash.data.markers import MARKERS
from grn_dash.data.mixture import mixture_of
from grn_dash.data.programmes import z_scores

COHORTS = ("tcga_brca", "tcga_gbm")
# Model-labelled, and sharing no gene with the built-in markers.
OTHER_MARKERS = (
    "CD7 CD8B ZAP70 IL7R GZMA PRF1 CXCR6 CCR5 TBX21 SLA2 IL2RB CTSW",
    "PAX5 CD22 FCRL1 FCRL3 BANK1 CR2 TCL1A SPIB CD38 DERL3",
    "CD33 CD300A LILRB4 SIGLEC7 FCGR1A TLR7 MSR1 CD4 HAVCR2 SPI1 LY86 MNDA",
    "COL6A1 COL6A2 COL10A1 COL11A1 PDGFRB MMP2 SPARC VCAN CTSK MXRA5 OLFML2B ADAM12",
    "FLT1 ERG SOX18 CLDN5 JAM2 APLNR CALCRL S1PR1 PTPRB LDB2 GPR116 ELTD1",
    "LEP LPL CD36 PCK1 GYG2 ACVR1C SLC19A3 TIMP4 KCNIP2 ALDH1L1",
    "KRT17 KRT15 MYLK TAGLN ACTA2 NGFR SFRP1 KIT TRIM29 DSG3",
    "STMN2 SYN1 GRIN1 NRGN VSNL1 CHGA SNCB CCK SYT4 GABRB2",
    "PLP1 TF UGT8 FA2H GJB1 CARNS1 ENPP2 TMEM125 HHATL PLLP",
)
_PEER = """
import sys, decoupler, pandas as pd
z, regulons = pd.read_csv(sys.argv[1], index_col=0), pd.read_csv(sys.argv[2])
regulons = regulons.iloc[:, :3].set_axis(["source", "target", "weight"], axis=1)
decoupler.mt.ulm(z, regulons.drop_duplicates(["source", "target"]))[0].to_csv(sys.argv[1])
"""


@functools.cache
def default_run(cohort: str, as_published: bool, seed: int = 0, withheld: tuple[str, ...] = ()):
    layers = {name: part for name, part in parts_of(cohort).items() if name != "pathway"}
    if withheld:
        layers["copy_number"] = layers["copy_number"].drop(list(withheld), errors="ignore")
    options = {"as_published": True} if as_published else {}
    return grn_dash.run_paradigm(pathway=SUPERPATHWAY, **layers, **options, seed=seed)


@functools.cache
def peer_activities(python: str, cohort: str) -> pd.DataFrame:
    expression = parts_of(cohort)["expression"]
    z = pd.DataFrame(z_scores(expression.to_numpy()), expression.index, expression.columns).T
    with tempfile.TemporaryDirectory() as folder:
        z.to_csv(file := Path(folder) / "z.csv")
        subprocess.run([python, "-c", _PEER, file, REAL_DATA / "gold/collectri.csv"], check=True)
        return pd.read_csv(file, index_col=0)


def activities(arguments) -> None:
    """Each case's AUC. The further cases are run without the copy number that defines them."""
    for cases in (MAIN_CASES, FURTHER_CASES):
        rows = {}
        for case in cases:
            defining = tuple(c.gene for c in FURTHER_CASES if c.cohort == case.cohort)
            run = default_run(
                case.cohort, arguments.as_published, 0, defining * (case in FURTHER_CASES)
            )
            row = {"IPL": case_auc(case, run.tables["ipl"].set_index("entity").loc[case.entity])}
            if arguments.decoupler:
                peer = peer_activities(arguments.decoupler, case.cohort)
                if case.regulator in peer:
                    row["decoupler"] = case_auc(case, peer[case.regulator])
            rows[str(case)] = row
        table = pd.DataFrame(rows).T
        print(pd.concat([table, table.mean().to_frame("mean").T]).round(3).to_string(), flush=True)
    for cohort in COHORTS:
        run = default_run(cohort, arguments.as_published)
        r = run.tables["ipl"].set_index("entity").corrwith(parts_of(cohort)["expression"], axis=1)
        flagged = run.tables["activity_checks"].query("disagrees_with != ''")["entity"]
        against = r.index[r < 0]
        print(
            f"{cohort}: {len(against)} of {r.count():,} genes run against their own mRNA, "
            f"{len(against.difference(flagged))} without a flag; {len(flagged)} flagged entities"
        )


def cell_type_design(expression: pd.DataFrame, marker_sets) -> np.ndarray:
    found = [expression.loc[expression.index.intersection(genes)] for genes in marker_sets]
    scores = [z_scores(rows.to_numpy()).mean(axis=0) for rows in found if len(rows) >= 3]
    # A score of genes that do not move together is no cell type, but some programme of the tumour.
    scores = [score for score in scores if score.var() > 0.4]
    return np.column_stack([np.ones(len(scores[0])), *scores])


def with_shuffled_residuals(layer: pd.DataFrame, design: np.ndarray, rng) -> pd.DataFrame:
    rest = residuals(layer.to_numpy(), design)
    return layer - rest + rng.permuted(rest, axis=1)


def mixture_only(cohort: str, marker_sets, seed: int = 0) -> dict[str, pd.DataFrame]:
    """Each gene's fit on the cell types' scores, plus its residuals shuffled: no regulation."""
    rng, parts = np.random.default_rng(seed), parts_of(cohort)
    expression, copies = parts["expression"], parts["copy_number"]
    design = cell_type_design(expression, marker_sets)
    return {
        "expression": with_shuffled_residuals(expression, design, rng),
        "copy_number": pd.DataFrame(rng.permuted(copies, axis=1), copies.index, copies.columns),
    }


def mixture(arguments) -> None:
    markers = {"built-in": MARKERS.values(), "other": [genes.split() for genes in OTHER_MARKERS]}
    for cohort, (name, marker_sets) in itertools.product(COHORTS, markers.items()):
        run = grn_dash.run_paradigm(
            pathway=SUPERPATHWAY,
            **mixture_only(cohort, marker_sets),
            as_published=arguments.as_published,
            rounds=0,
        )
        print(f"{cohort}, mixture only, {name} markers: {_verdicts(run)}", flush=True)


def purity(arguments) -> None:
    for cohort in COHORTS:
        scores = mixture_of(parts_of(cohort)["expression"]).scores
        file = REAL_DATA / "truth" / f"{cohort}_purity.tsv"
        known = pd.read_csv(file, sep="\t", index_col=0)["purity_pancan_absolute"].dropna()
        scores, known = scores.align(known, join="inner", axis=0)
        rest = residuals(known.to_numpy()[None], np.column_stack([np.ones(len(scores)), scores]))
        together = np.sqrt(1 - rest.var() / known.to_numpy().var())
        each = scores.corrwith(known).round(2).to_dict()
        print(f"{cohort}, {len(known)} samples: r with ABSOLUTE {each}; together {together:.2f}")


def seeds(arguments) -> None:
    for cohort in COHORTS:
        runs = [default_run(cohort, arguments.as_published, seed) for seed in range(3)]
        tables = [run.tables["links"].query("verdict == 'specific'") for run in runs]
        found = [set(table["link"]) for table in tables]
        jaccard = [f"{len(a & b) / len(a | b):.2f}" for a, b in itertools.combinations(found, 2)]
        has_known = all(len(t.query("parent == 'FOXM1' and child == 'CENPA'")) for t in tables)
        print(f"{cohort}: {_verdicts(runs[0])}")
        print(
            f"  specific {[*map(len, found)]}, Jaccard {jaccard}, FOXM1→CENPA in all: {has_known}"
        )


def rewiring(arguments) -> None:
    """Basal against LumA; then random halves, of which one is made worse."""

    def rewired(name, run, clinical, column="grp", groups=()):
        summary = grn_dash.run_compare(run, clinical=clinical, column=column, groups=groups).summary
        print(f"{name}: {summary['rewired']} of {summary['tested_for_rewiring']:,}", flush=True)

    options = {"as_published": arguments.as_published}
    for fault in ("rewired-by-sample-level", "rewired-by-missingness", "replicates-rewired"):
        files = {file.stem: file for file in (REAL_DATA / "faults" / fault).iterdir()}
        expression = files.pop("expression")
        run = grn_dash.run_paradigm(
            pathway=SAMPLE_STUDY / "pathway.tab", expression=expression, **options
        )
        rewired(fault, run, *files.values())
    clinical = cohort_table("tcga_brca", "clinical.tsv")
    real = default_run("tcga_brca", arguments.as_published)
    rewired("tcga_brca, Basal against LumA", real, clinical, "pam50", ("Basal", "LumA"))

    rng, parts = np.random.default_rng(0), parts_of("tcga_brca")
    values = parts["expression"]
    is_worse = rng.random(values.shape[1]) < 0.5
    halves = pd.DataFrame({"sample": values.columns, "grp": np.where(is_worse, "worse", "same")})
    noise, spread = rng.normal(size=values.shape) * is_worse, values.std(axis=1).to_numpy()[:, None]
    worse = {
        "each gene's variance doubled": values + noise * spread,
        "the median gene's variance added": values + noise * np.median(spread),
        "40% missing": values.mask((rng.random(values.shape) < 0.4) & is_worse),
    }
    for name, expression in worse.items():
        run = grn_dash.run_paradigm(
            pathway=SUPERPATHWAY,
            expression=expression,
            copy_number=parts["copy_number"],
            rounds=0,
            **options,
        )
        rewired(f"tcga_brca, one half with {name}", run, halves)


def _verdicts(run) -> dict:
    return run.tables["links"]["verdict"].value_counts().to_dict()


if __name__ == "__main__":
    parts = {part.__name__: part for part in (activities, mixture, purity, seeds, rewiring)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--decoupler", metavar="PYTHON")
    parser.add_argument("--as-published", action="store_true")
    given = parser.parse_args()
    for name in given.parts:
        parts[name](given)
