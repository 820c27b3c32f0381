"""Opening a run that was made elsewhere, in the dataset of its data."""

from pathlib import Path

from grn_dash.api.provenance import input_runs, parts_read
from grn_dash.core.errors import StorageError
from grn_dash.core.result import Run
from grn_dash.data.model import Study
from grn_dash.data.roles import LAYERS
from grn_dash.workspace.datasets import Dataset
from grn_dash.workspace.store import Workspace

# A pathway or a list of genes may serve any number of studies.
_OWN_TO_A_STUDY = {*LAYERS, "series", "signature"}


def import_run(workspace: Workspace, run: Run) -> Dataset:
    """Copy in a run with its parents. It joins the dataset that has its data, or its relatives."""
    family = _with_parents(run)
    dataset = _home(workspace, family)
    if (parent := family[0].parent) and not (dataset and parent in dataset.run_ids()):
        raise StorageError("This run was made from another run. Open that one first.")
    name = Path(str(family[0].folder)).name
    dataset = dataset or workspace.create_dataset(name, Study({}, simulated=run.simulated))
    for made in family:
        workspace.add_run(dataset, made)
    return dataset


def _with_parents(run: Run) -> list[Run]:
    parent = input_runs(run).get(run.parent or "")
    return [*(_with_parents(parent) if parent else ()), run]


def _home(workspace: Workspace, family: list[Run]) -> Dataset | None:
    read = {(role, key) for run in family for role, key in parts_read(run).items()}
    relatives = {key for run in family for key in (run.id, run.parent)}

    def kinship(dataset: Dataset) -> tuple[bool, int, bool]:
        held = [version.hashes for version in dataset.versions]
        held += [parts_read(run) for run in workspace.runs(dataset)]
        shared = [role for role, _ in read & {item for hashes in held for item in hashes.items()}]
        is_same_study = bool(_OWN_TO_A_STUDY.intersection(shared))
        has_files = is_same_study and bool(dataset.hashes)
        return bool(relatives & set(dataset.run_ids())), is_same_study * len(shared), has_files

    best = max(workspace.datasets(), key=kinship, default=None)
    return best if best and any(kinship(best)) else None
