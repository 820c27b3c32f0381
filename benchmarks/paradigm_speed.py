"""Time, peak memory and disk space of whole default PARADIGM runs, saving included, once compiled.

    python -m benchmarks.paradigm_speed [sample] [median] [largest] [tcga_brca] [collectri] [10000]

`sample` is the sample study. `median` and `largest` are NCI-PID pathways by size, and like
`collectri` run on tcga_brca. A number is that many samples simulated from tcga_brca. Each run has a
process of its own.
"""

import multiprocessing
import resource
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pandas as pd

import grn_dash
from benchmarks.common import REAL_DATA, timed
from benchmarks.paradigm_cohorts import files_of, parts_of
from grn_dash.core.resources import SAMPLE_STUDY


def simulated(samples: int) -> dict:
    """Real samples drawn with replacement, with a third of each gene's spread added as noise."""
    rng, parts = np.random.default_rng(0), parts_of("tcga_brca")
    drawn = rng.choice(parts["expression"].columns, samples)
    genes, names = parts["pathway"].entities["name"], [f"simulated{n}" for n in range(samples)]
    expression, copy_number = (
        parts[layer].loc[parts[layer].index.isin(genes), drawn].set_axis(names, axis=1)
        for layer in ("expression", "copy_number")
    )
    expression += rng.normal(size=expression.shape) * expression.std(axis=1).to_numpy()[:, None] / 3
    return files_of("tcga_brca") | {"expression": expression, "copy_number": copy_number}


def inputs_of(case: str) -> dict:
    if case == "sample":
        layers = {name: SAMPLE_STUDY / f"{name}.tsv" for name in ("expression", "copy_number")}
        return {"pathway": SAMPLE_STUDY / "pathway.tab", **layers}
    if case == "collectri":
        return files_of("tcga_brca") | {"pathway": REAL_DATA / "gold" / "collectri.csv"}
    if case in ("median", "largest"):
        files = (REAL_DATA / "pathways" / "nci_pid").glob("*.tab")
        files = sorted(files, key=lambda file: (file.stat().st_size, file.name))
        return files_of("tcga_brca") | {
            "pathway": files[len(files) // 2 if case == "median" else -1]
        }
    return simulated(int(case)) if case.isdigit() else files_of(case)


def measure(case: str) -> str:
    small = pd.read_csv(SAMPLE_STUDY / "expression.tsv", sep="\t", comment="#", index_col=0)
    grn_dash.run_paradigm(pathway=SAMPLE_STUDY / "pathway.tab", expression=small.iloc[:, :16])
    inputs = inputs_of(case)
    with tempfile.TemporaryDirectory() as folder:
        run, wall, cpu = timed(lambda: grn_dash.run_paradigm(**inputs, out=f"{folder}/run"))
        disk = sum(file.stat().st_size for file in run.folder.iterdir())
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (
        1 if sys.platform == "darwin" else 1024
    )
    summary = run.summary
    return (
        f"{case}: {summary['samples']:,} samples ({summary['unconverged']} unconverged), "
        f"{summary['entities']:,} entities: {wall:.1f} s ({run.seconds:.1f} s after reading), "
        f"{cpu:.1f} s of CPU, {peak / 1e9:.2f} GB, {disk / 1e6:,.1f} MB on disk"
    )


if __name__ == "__main__":
    for case in sys.argv[1:] or ["sample", "median", "largest", "tcga_brca", "collectri", "10000"]:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            print(process.submit(measure, case).result(), flush=True)
