"""The sample study's files."""

from pathlib import Path

import numpy as np
import pandas as pd

from grn_dash.data.simulate import planted
from grn_dash.data.simulate.cohort import simulate_cohort
from grn_dash.data.simulate.mutations import simulate_mutations
from grn_dash.data.simulate.series import simulate_series

SEED = 2013
SAMPLES = 300


def write_study(folder: Path, seed: int = SEED) -> None:
    cohort_random, series_random, mutation_random = np.random.default_rng(seed).spawn(3)
    cohort = simulate_cohort(SAMPLES, cohort_random)
    tables = {name: table.reset_index() for name, table in cohort.items()} | {
        "series": simulate_series(series_random).reset_index(),
        "known_network": planted.known_network(),
        "truth/links": planted.planted_links(),
        "truth/network": planted.true_network(),
    }
    texts = {f"{name}.tsv": _tsv(table) for name, table in tables.items()}
    mutations = simulate_mutations(
        cohort["expression"], cohort["clinical"]["subtype"], mutation_random
    )
    texts["mutations.maf"] = _tsv(mutations)
    pathway = planted.pathway()
    texts["pathway.tab"] = _tsv(pathway.entities[["type", "name"]], header=False)
    texts["pathway.tab"] += _tsv(pathway.edges, header=False)
    texts["gene_sets.gmt"] = "".join(
        "\t".join([name, "simulated", *genes]) + "\n"
        for name, genes in planted.gene_sets().members.groupby("gene_set")["gene"]
    )
    mark = f"# Simulated by grn_dash.data.simulate with seed {seed}. Not real data.\n"
    (folder / "truth").mkdir(parents=True, exist_ok=True)
    for name, text in texts.items():
        (folder / name).write_text(mark + text, encoding="utf-8", newline="\n")


def _tsv(table: pd.DataFrame, header: bool = True) -> str:
    return table.to_csv(sep="\t", index=False, header=header, lineterminator="\n")
