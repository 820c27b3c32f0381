"""Opening a run that was made elsewhere, in the dataset of its data."""

from collections.abc import Iterator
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
    files = {key for run in family for key in run.input_files}
    relatives = {key for run in family for key in (run.id, run.parent)}

    def kinship(dataset: Dataset) -> tuple[bool, int, bool]:
        held = [version.hashes for version in dataset.versions]
        held += [parts_read(run) for run in workspace.runs(dataset)]
        shared = [role for role, _ in read & {item for hashes in held for item in hashes.items()}]
        is_same_study = bool(_OWN_TO_A_STUDY.intersection(shared))
        is_same_study = is_same_study or not files.isdisjoint(_measured_files(dataset))
        has_files = is_same_study and bool(dataset.hashes)
        return (
            bool(relatives & set(dataset.run_ids())),
            is_same_study * (1 + len(shared)),
            has_files,
        )

    related = {found: d for d in workspace.datasets() if any(found := kinship(d))}
    return related[max(related)] if related else None


def _measured_files(dataset: Dataset) -> Iterator[str]:
    """Their hashes. Beside another pathway the same file gives a part with other gene names."""
    for position, file in enumerate(dataset.origin.files):
        own = (r for r in dataset.reports if r.source == position and r.role in _OWN_TO_A_STUDY)
        if (names := tuple(report.name for report in own)) and file.is_unchanged:
            hashes = file.hashes().items()
            yield from (key for name, key in hashes if name == "." or name.endswith(names))
