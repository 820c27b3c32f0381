"""The dashboard's jobs that make datasets: from files, by filtering and by combining."""

import secrets
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from grn_dash.api.sample import EXPERIMENT_ID, SAMPLE_ID
from grn_dash.api.tasks import Outcome
from grn_dash.core.context import Context
from grn_dash.core.text import counted
from grn_dash.data import cohorts
from grn_dash.data.readers.table import distinct
from grn_dash.data.roles import MEASURED
from grn_dash.validation.extend.declarations import NEW
from grn_dash.validation.extend.stored import extended_pathway
from grn_dash.workspace.datasets import Dataset
from grn_dash.workspace.edits import Add, Decline
from grn_dash.workspace.originals import File
from grn_dash.workspace.store import Workspace


def load_files(
    workspace: Workspace,
    context: Context,
    *,
    paths: Sequence[Path],
    dataset_id: str | None,
    only_if_they_fit: bool,
    after: Sequence[str] = (),
) -> Outcome:
    """Add files to a dataset, or to a new one if there is none or they are another study.

    `after` has the jobs that the user had yet to see end. The files follow the last one's.
    """
    context.part(0, 0, "Looking at the files")
    jobs = [job for job in workspace.jobs.all() if job.id in after and job.paths and job.outcome]
    dataset_id = jobs[-1].outcome["dataset"] if jobs else dataset_id
    if dataset_id and only_if_they_fit and not _fit(paths, workspace.dataset(dataset_id)):
        dataset_id = None
    files = [File(str(path)) for path in paths]
    return {"dataset": add_files(workspace, dataset_id, files, _name_for(paths), context)}


def add_files(
    workspace: Workspace, dataset_id: str | None, files: Sequence[File], name: str, context: Context
) -> str:
    """`name` is for a new dataset, or one that had only a pathway or the like until now."""
    taken = {dataset.name for dataset in workspace.datasets()}
    name = next(free for free in distinct([name] * (len(taken) + 1)) if free not in taken)
    if dataset_id is None:
        with workspace.new_dataset(name, id=(dataset_id := secrets.token_hex(4))) as dataset:
            dataset.edit(Add(files), context)
        return dataset_id
    dataset = workspace.dataset(dataset_id)
    dataset.edit(Add(files), context)
    had_samples = dataset.hashes.keys() & {*MEASURED, "clinical"}
    if not had_samples and workspace.dataset(dataset_id).hashes.keys() & set(MEASURED):
        dataset.rename(name, by_user=False)
    return dataset_id


def start_anew(
    workspace: Workspace, context: Context, *, dataset_id: str, offered: Sequence[str]
) -> Outcome:
    """Make a new dataset of files that were offered to this one."""
    dataset = workspace.dataset(dataset_id)
    if not (files := [offer.file for offer in dataset.origin.offers if offer.file.path in offered]):
        return {}
    new = add_files(workspace, None, files, _name_for([Path(f.path) for f in files]), context)
    dataset.edit(Decline(offered), context)
    return {"dataset": new}


def filter_dataset(
    workspace: Workspace, context: Context, *, dataset_id: str, samples: Sequence[str], rule: str
) -> Outcome:
    dataset = workspace.dataset(dataset_id)
    study = cohorts.filter_samples(dataset.study, samples, rule)
    return {"dataset": workspace.create_dataset(f"{dataset.name}, {rule}", study).id}


def combine_datasets(
    workspace: Workspace, context: Context, *, dataset_ids: Sequence[str], same_platform: bool
) -> Outcome:
    datasets = [workspace.dataset(dataset_id) for dataset_id in dataset_ids]
    names = distinct([dataset.name for dataset in datasets])
    studies = {name: dataset.study for name, dataset in zip(names, datasets, strict=True)}
    study = cohorts.combine(studies, same_platform=same_platform)
    return {"dataset": workspace.create_dataset(" + ".join(names), study).id}


def _fit(paths: Sequence[Path], dataset: Dataset) -> bool:
    """Expression of other samples is another study, and so is a series under another name."""
    from grn_dash.data.sources import Source, opened

    if dataset.id in (SAMPLE_ID, EXPERIMENT_ID):
        return False
    own = {"expression", "series"} & dataset.hashes.keys()
    samples: Any = dataset.study.parts.get("expression", ())
    known = {*samples, *dataset.study.sources.get("series", ())}
    with opened([Source(path) for path in paths]) as items:
        rivals = [item for item in items if item.reading.role in own and item.table]
        names = [[i.reading.name, *i.table.header, *i.table.column(0)] for i in rivals if i.table]
    return not rivals or any(map(known.intersection, names))


def _name_for(paths: Sequence[Path]) -> str:
    """The name of a lone file or folder, or else of the largest."""
    from grn_dash.data.files import file_stem

    largest = max(paths, key=lambda path: (path.is_dir(), path.stat().st_size))
    return file_stem(largest.name) or "Dataset"


def extend_dataset(
    workspace: Workspace, context: Context, *, dataset_id: str, run_id: str
) -> Outcome:
    """A copy of the dataset that has an extend run's pathway, and that run to explain it."""
    dataset, run = workspace.dataset(dataset_id), workspace.run(run_id)
    note = (
        f"The pathway has {counted(run.summary['verdicts'][NEW], 'new link')}. These samples chose "
        "them, so testing them here again proves nothing."
    )
    parts = {**dataset.study.parts, "pathway": extended_pathway(run)}
    study = replace(dataset.study, parts=parts, notes=[*dataset.study.notes, note])
    context.part(0, 1, "Saving")
    copy = workspace.create_dataset(f"{dataset.name}, extended", study)
    copy.attach(run.id)
    return {"dataset": copy.id, "page": "links"}
