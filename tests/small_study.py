"""A third of the simulated sample study, and a workspace with every analysis of it."""

import atexit
import functools
import shutil
import tempfile
from pathlib import Path

import pandas as pd

from grn_dash.api import tasks
from grn_dash.api.catalogue import ANALYSES
from grn_dash.api.loading import add_files
from grn_dash.core.context import Context
from grn_dash.workspace.originals import File
from grn_dash.workspace.store import Workspace
from tests.real_data import SAMPLE_DATA

SAMPLES = 100
GENES = ["FOXM1", "CENPA", "CCNB1", "PLK1", "ESR1", "FOXA1", "GATA3", "MYC", "E2F1", "TP53"]
_GROUPS = {"column": "subtype", "groups": ("Basal", "LumA")}
_LINKS = {"run": "paradigm"}
# By a name of its own: each run's analysis, settings and input runs. Later ones are on display.
RUNS = {
    "paradigm": ("paradigm", {}, {}),
    "controls": ("controls", {}, _LINKS),
    "compare": ("compare", _GROUPS | {"permutations": 200}, _LINKS),
    "landscape": ("landscape", {}, _LINKS),
    "enrich": ("enrich", {}, _LINKS),
    "time course": ("regulators", {"min_targets": 3}, {}),
    "regulators": ("regulators", _GROUPS, {"paradigm": "paradigm"}),
    "two clusters": ("cluster", {"clusters": 2, "bootstraps": 10}, _LINKS),
    "cluster": ("cluster", {"clusters": 3, "bootstraps": 10}, _LINKS),
    "survival": ("survival", {"column": ("subtype",), "covariates": ("age",)}, _LINKS),
    "cox": ("cox", {"repeats": 1, "permutations": 39}, _LINKS),
    "cca": ("cca", {"gene_names": GENES}, {}),
    "dbn": ("dbn", {"inference": "mcmc", "sweeps": 200}, {"prior": "cca"}),
    "evaluate": ("evaluate", {"gene_names": GENES}, {}),
}


def write_study(folder):
    shutil.copytree(SAMPLE_DATA, folder, ignore=shutil.ignore_patterns("truth", "*.md"))
    for name in ("expression", "copy_number", "methylation"):
        mark = (path := folder / f"{name}.tsv").read_text().splitlines()[0]
        table = pd.read_table(path, comment="#", index_col=0).iloc[:, :SAMPLES]
        table.iat[-1, 0] = None
        path.write_text(f"{mark}\n" + table.to_csv(sep="\t"))
    # Its genes only wander; some must follow the time for a time course to have shapes.
    series = pd.read_table(folder / "series.tsv", comment="#")
    for number, gene in enumerate(series.columns[-8:]):
        series[gene] += (-1) ** number * 4 * series["time"] / series["time"].max()
    (folder / "series.tsv").write_text(f"{mark}\n" + series.to_csv(sep="\t", index=False))
    return folder


def analyse(workspace, dataset_id, analysis, earlier=None, without=(), **settings):
    shown = tasks.analyse(
        workspace,
        Context(),
        dataset_id=dataset_id,
        analysis=analysis,
        options=ANALYSES[analysis].options(**settings),
        earlier=earlier or {},
        without=without,
    )
    return workspace.run(shown[analysis])


def analysed_at(root):
    """The workspace, its one dataset's id, and the runs by their names in `RUNS`."""
    workspace, runs = Workspace(root / "workspace"), {}
    files = [File(str(write_study(root / "study")))]
    dataset_id = add_files(workspace, None, files, "Small (simulated)", Context())
    for name, (analysis, settings, earlier) in RUNS.items():
        ids = {wanted: [runs[given].id] for wanted, given in earlier.items()}
        runs[name] = analyse(workspace, dataset_id, analysis, ids, **settings)
    return workspace, dataset_id, runs


@functools.cache
def analysed():
    """Shared by tests, which leave it as it is."""
    root = Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, root, ignore_errors=True)
    return analysed_at(root)
