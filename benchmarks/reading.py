"""Reading large simulated files.

    python -m benchmarks.reading [matrix] [probes] [upload]

`probes` writes a file of 2.7 GB to the temporary folder, and `upload` needs Chromium.
"""

import multiprocessing
import resource
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd

from benchmarks.common import timed
from grn_dash.core.context import Context
from grn_dash.data.study import Source, load_study
from grn_dash.workspace.datasets import MANIFEST
from grn_dash.workspace.edits import Add
from grn_dash.workspace.files import read_manifest
from grn_dash.workspace.originals import File
from grn_dash.workspace.parts import read_part
from grn_dash.workspace.store import Workspace

GENES = [f"GENE{n}" for n in range(20_000)]
WATCH_FRAMES = """() => {
    window.seen = {gap: 0, shown: new Set()};
    let last = performance.now();
    (function frame() {
        const status = document.querySelector(".upload-status").textContent;
        if (status) seen.gap = Math.max(seen.gap, performance.now() - last), seen.shown.add(status);
        last = performance.now();
        requestAnimationFrame(frame);
    })();
}"""


def write_matrix(path: Path, names: list[str], samples: int, largest: float) -> Path:
    """A thousand random rows, repeated under different names."""
    values = np.random.default_rng(0).uniform(0, largest, (1000, samples))
    rows = ["\t".join(f"{value:.4f}" for value in row) for row in values]
    order = np.random.default_rng(1).permutation(len(names))
    with path.open("w") as file:
        file.write("id" + "".join(f"\ts{n}" for n in range(samples)) + "\n")
        file.writelines(f"{names[n]}\t{rows[n % 1000]}\n" for n in order)
    return path


def matrix(folder: Path) -> None:
    path = write_matrix(folder / "expression.tsv", GENES, 1000, 15)
    workspace = Workspace(folder / "workspace")
    steps = {
        "pandas.read_csv": lambda: pd.read_csv(path, sep="\t", index_col=0),
        "read for an analysis": lambda: load_study([Source(path)], Context()),
        "read, summarised and stored": lambda: store(workspace, [path]),
        "reopened": lambda: reopen(workspace.datasets()[0].folder),
    }
    rounds = [[timed(step).wall for step in steps.values()] for _ in range(5)]
    seconds = [median(times) for times in zip(*rounds, strict=True)]
    for name, taken in zip(steps, seconds, strict=True):
        print(f"{name}: {taken:.2f} s, {taken / seconds[0]:.2f} × pandas")


def store(workspace: Workspace, paths: list[Path]) -> str:
    dataset = workspace.create_dataset("Simulated")
    dataset.edit(Add([File(str(path)) for path in paths]), Context())
    return dataset.id


def reopen(folder: Path) -> object:
    """From disk, past the cache of open parts."""
    return read_part(folder / "parts" / read_manifest(folder / MANIFEST)["hashes"]["expression"])


def probes(folder: Path) -> None:
    names = [f"cg{n:08}" for n in range(485_000)]
    genes = pd.Series(np.random.default_rng(2).choice(GENES, len(names)), names, name="gene")
    genes.to_csv(folder / "map.csv", index_label="probe")
    paths = [
        write_matrix(folder / "methylation.tsv", names, 800, 1),
        write_matrix(folder / "expression.tsv", GENES, 800, 15),
        folder / "map.csv",
    ]
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        print(pool.submit(reduce_probes, folder, paths).result())


def reduce_probes(folder: Path, paths: list[Path]) -> str:
    workspace = Workspace(folder / "workspace")
    timing = timed(lambda: store(workspace, paths))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
    shape = workspace.dataset(str(timing.value)).study.parts["methylation"].shape
    return f"probes to {shape}: {timing.wall:.0f} s, CPU {timing.cpu:.0f} s, {peak / 1e9:.2f} GB"


def upload(folder: Path) -> None:
    from tests.ui.dashboard import Tab, browsing, serving

    path = write_matrix(folder / "expression.tsv", GENES, 3450, 15)
    workspace = Workspace(folder / "workspace")
    workspace.create_dataset("Empty")
    with serving(workspace.root) as server, browsing() as browser:
        tab = Tab(browser, server.address).open("data")
        tab.page.evaluate(WATCH_FRAMES)
        with tab.page.expect_file_chooser() as chooser:
            tab.click("Choose files")
        chooser.value.set_files(path)
        tab.page.wait_for_selector(".job", timeout=120_000)
        read = timed(tab.finish_jobs)
        gap, shown = tab.page.evaluate("[seen.gap, seen.shown.size]")
        assert "3,450 samples" in tab.panel("data-files").inner_text()
    print(
        f"{path.stat().st_size / 1e6:.0f} MB sent, with {shown} steps of "
        f"progress and at most {gap:.0f} ms between frames; on show {read.wall:.1f} s later"
    )


if __name__ == "__main__":
    for benchmark in (matrix, probes, upload):
        if benchmark.__name__ in sys.argv[1:] or not sys.argv[1:]:
            with tempfile.TemporaryDirectory() as scratch:
                benchmark(Path(scratch))
