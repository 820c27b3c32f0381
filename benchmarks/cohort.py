"""A workspace that holds the TCGA breast cohort with the SuperPathway, and its analyses."""

from pathlib import Path

from benchmarks.common import REAL_DATA
from grn_dash.api import tasks
from grn_dash.api.catalogue import ANALYSES
from grn_dash.core.context import Context
from grn_dash.workspace.edits import Add
from grn_dash.workspace.originals import File
from grn_dash.workspace.store import Workspace

DATASET = "brca"
FILES = {
    "expression": REAL_DATA / "cohorts/tcga_brca/expression.tsv.gz",
    "copy_number": REAL_DATA / "cohorts/tcga_brca/copy_number.tsv.gz",
    "methylation": REAL_DATA / "cohorts/tcga_brca/methylation.tsv.gz",
    "clinical": REAL_DATA / "cohorts/tcga_brca/clinical.tsv",
    "pathway": REAL_DATA / "pathways/superpathway.tab",
    "gene_sets": REAL_DATA / "annotation/h.all.v7.0.symbols.gmt",
    "gold": REAL_DATA / "gold/trrust_rawdata.human.tsv",
}
SETTINGS = {
    "quality": {},
    "regulators": {"column": "pam50", "groups": ("Basal", "LumA")},
    "paradigm": {},
    "compare": {"column": "pam50", "groups": ("Basal", "LumA")},
    "cluster": {},
    "landscape": {},
    "enrich": {},
    "cox": {},
    "cca": {},
    "evaluate": {},
}


def analysed_workspace(root: Path) -> Workspace:
    """Runs that `root` already holds are reused."""
    workspace = Workspace(root)
    workspace.save_document("settings", "sample", {"analysed": True})
    if not any(dataset.id == DATASET and dataset.hashes for dataset in workspace.datasets()):
        files = [File(str(path), role) for role, path in FILES.items()]
        workspace.create_dataset("TCGA breast", id=DATASET).edit(Add(files), Context())
    made: tasks.Outcome = {}
    for name, settings in SETTINGS.items():
        analysis = ANALYSES[name]
        is_child = any(wanted.name == "run" for wanted in analysis.inputs)
        made |= tasks.analyse(
            workspace,
            Context(),
            dataset_id=DATASET,
            analysis=name,
            options=analysis.options(**settings),
            earlier={"run": [str(made["paradigm"])]} if is_child else {},
        )
    return workspace
