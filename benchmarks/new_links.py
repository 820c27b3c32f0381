"""Do removed links come back as new links, and do new links hold in another cohort?

    python -m benchmarks.new_links FOLDER [removed] [held_out] [real]

Runs are kept in FOLDER, and those that are there are not made again.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd

import grn_dash
from benchmarks.common import REAL_DATA
from benchmarks.validation import DUKE, PATHWAY, TCGA, kept
from grn_dash.core.context import Context
from grn_dash.core.statistics import SIGNIFICANCE, benjamini_hochberg
from grn_dash.data.model import Pathway
from grn_dash.data.simulate import planted
from grn_dash.data.simulate.study import write_study
from grn_dash.data.sources import Source
from grn_dash.data.study import load_study
from grn_dash.validation.extend.analysis import compute
from grn_dash.validation.extend.declarations import NEW, ExtendOptions
from grn_dash.validation.extend.link_tests import tested_links
from tests.validation.cohorts import among, planted_pairs

FOLDS = 4


def removed(folder, study=grn_dash.SAMPLE_STUDY):
    """Simulated: each quarter of the active transcription links is taken out in turn."""
    parts = dict(load_study([Source(Path(study))], Context()).parts)
    whole, active = parts["pathway"], planted_pairs("active")
    cohort = {
        role: parts[role] for role in ("expression", "copy_number", "methylation", "clinical")
    }
    true = planted.true_network().set_index(["regulator", "target"]).index
    # No known network is given, since it would list the removed links.
    files = {role: Path(study) / f"{role}.tsv" for role in cohort}
    cca, rows = kept(folder, f"cca_{Path(study).name}", grn_dash.run_cca, **files), []
    for fold in range(FOLDS):
        gone = active[fold::FOLDS]
        pathway = Pathway(whole.entities, whole.edges[~among(whole.edges, gone)])
        result = compute(ExtendOptions(), Context(threads=1), run=cca, pathway=pathway, **cohort)
        table = result.tables["candidates"]
        new = table[table["verdict"] == NEW]
        false = new[~new.set_index(["regulator", "target"]).index.isin(true)]
        counts = {"removed": len(gone), "candidates": len(table)}
        counts |= {"suggested": among(table, gone).sum(), "back": among(new, gone).sum()}
        rows.append(counts | {"new": len(new), "false": len(false)})
        print(rows[-1], list(false["regulator"] + " → " + false["target"]), flush=True)
    print(pd.DataFrame(rows).sum().to_dict())


def real(folder):
    """Random candidates have the same regulators and signs, and the CCA run's other targets."""
    gold = REAL_DATA / "gold" / "collectri.csv"
    cca = kept(folder, "cca", grn_dash.run_cca, study=TCGA, gold=gold)
    run = kept(folder, "extend", grn_dash.run_extend, cca, study=TCGA, pathway=PATHWAY)
    table, rng = run.tables["candidates"], np.random.default_rng(0)
    print(run.summary)
    duke = load_study([Source(DUKE), Source(PATHWAY)], Context()).parts
    targets = duke["expression"].index.intersection(cca.tables["edges"]["target"].unique())
    targets = targets.difference([*table["child"], *table["regulator"]])
    random = table.assign(child=rng.choice(targets, len(table), replace=False), verdict="random")
    trial = pd.concat([table, random], ignore_index=True)
    links = trial[["parent", "child", "interaction", "sign"]]
    found = tested_links(links, duke["pathway"], duke, run, 0, Context(threads=1))
    found = found.assign(kind=trial["verdict"]).dropna(subset="p")
    for kind, rows in found.groupby("kind"):
        same = (rows["message_correlation"] * rows["sign"] > 0).sum()
        replicated = (benjamini_hochberg(rows["p"]) < SIGNIFICANCE).sum()
        print(f"{kind}: {len(rows)} testable in Duke, {same} same sign, {replicated} replicated")


def held_out(folder):
    """The same on a study that was not used to choose the thresholds."""
    write_study(folder / "held_out", seed=7)
    removed(folder, folder / "held_out")


PARTS = {"removed": removed, "held_out": held_out, "real": real}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("parts", nargs="*", default=list(PARTS))
    arguments = parser.parse_args()
    for part in arguments.parts:
        PARTS[part](arguments.folder)
