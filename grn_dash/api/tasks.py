"""What the dashboard queues. Each returns the changes to the view that show its result."""

from collections.abc import Mapping, Sequence

from grn_dash.api.catalogue import ANALYSES
from grn_dash.api.command import command_for
from grn_dash.api.inputs import leave_out
from grn_dash.api.provenance import lineage, parts_read, staleness
from grn_dash.api.runner import Request, is_stored, run_or_reuse
from grn_dash.api.script import study_paths
from grn_dash.api.validating import completed
from grn_dash.core.context import Context
from grn_dash.core.options import Options
from grn_dash.workspace.edits import Edit
from grn_dash.workspace.files import remove
from grn_dash.workspace.store import Workspace

Outcome = dict[str, str | None]


def edit_dataset(workspace: Workspace, context: Context, *, dataset_id: str, edit: Edit) -> Outcome:
    workspace.dataset(dataset_id).edit(edit, context)
    return {"dataset": dataset_id}


def dataset_request(
    workspace: Workspace,
    dataset_id: str,
    analysis: str,
    options: Options,
    earlier: Mapping[str, Sequence[str]],
    without: Sequence[str] = (),
    data_from: str = "",
) -> Request:
    """`earlier` holds, for each input that takes runs, their ids or a role of the dataset.

    `data_from` is another dataset to read the data from, as a validation does.
    """
    dataset = workspace.dataset(data_from or dataset_id)
    parts = dataset.study.parts
    loaded = {
        name: [parts[key] if key in parts else workspace.run(key) for key in keys]
        for name, keys in earlier.items()
    }
    flags = {
        name: [str(dataset.folder if key in parts else workspace.run_folder(key)) for key in keys]
        for name, keys in earlier.items()
    }
    if set(parts) - set(without):
        flags |= {"study": study_paths(dataset, dataset.hashes), "without": list(without)}
    request = Request(
        ANALYSES[analysis],
        options,
        leave_out(dataset.study, without),
        loaded,
        dataset.hashes,
        command_for(ANALYSES[analysis], options, flags),
    )
    return completed(request, Context())


def analyse(
    workspace: Workspace,
    context: Context,
    *,
    dataset_id: str,
    analysis: str,
    options: Options,
    earlier: Mapping[str, Sequence[str]],
    without: Sequence[str] = (),
    data_from: str = "",
) -> Outcome:
    request = dataset_request(workspace, dataset_id, analysis, options, earlier, without, data_from)
    context = context.part(0, 1, request.analysis.title)
    folder = workspace.run_folder(request.id)
    if not is_stored(request, folder):
        # Whatever lies under this id is a damaged copy of this very run.
        remove(folder)
    run = run_or_reuse(request, folder, context, overwrite=True)
    workspace.dataset(dataset_id).attach(run.id)
    shown: Outcome = {"dataset": dataset_id, analysis: run.id}
    if run.parent:
        shown[workspace.run(run.parent).analysis] = run.parent
    return shown


def run_again(workspace: Workspace, context: Context, *, dataset_id: str, run_id: str) -> Outcome:
    """Repeat a run on the dataset as it is now, after any outdated run that it was made from."""
    dataset = workspace.dataset(dataset_id)
    own = [run for run in lineage([workspace.run(run_id)]) if run.id in dataset.run_ids()]
    outdated = [run for run in own if run.id == run_id or staleness(run, dataset)]
    # For each earlier input, what stands for it now: a part's role, or a new run's id.
    now = {key: role for version in dataset.versions for role, key in version.hashes.items()}
    holders = [dataset, *workspace.datasets()]
    shown: Outcome = {}
    for number, run in enumerate(outdated):
        analysis = ANALYSES[run.analysis]
        known = {p.name for p in analysis.parameters} & run.parameters.keys()
        of_runs = [wanted.name for wanted in analysis.inputs if wanted.runs]
        holder = next((d for d in holders if d.version_with(parts_read(run))), dataset)
        shown |= analyse(
            workspace,
            context.part(number / len(outdated), (number + 1) / len(outdated)),
            dataset_id=dataset_id,
            analysis=run.analysis,
            options=analysis.options(**{name: run.parameters[name] for name in known}),
            earlier={n: [now.get(key, key) for key in run.inputs.get(n, ())] for n in of_runs},
            without=[
                w.name for w in analysis.inputs if w.name in holder.hashes.keys() - run.inputs
            ],
            data_from=holder.id,
        )
        now[run.id] = str(shown[run.analysis])
    return shown | {"run": now[run_id]}
