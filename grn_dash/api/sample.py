"""The simulated sample study that a new workspace starts with, and the simulated experiment."""

from grn_dash.api import tasks
from grn_dash.api.plan import Step, run_steps
from grn_dash.core.context import Context
from grn_dash.core.resources import SAMPLE_EXPERIMENT, SAMPLE_STUDY
from grn_dash.workspace.edits import Add
from grn_dash.workspace.originals import File
from grn_dash.workspace.store import Workspace

SAMPLE_ID, EXPERIMENT_ID = "sample", "experiment"
_SAMPLES = {
    SAMPLE_ID: ("Sample study (simulated)", SAMPLE_STUDY),
    EXPERIMENT_ID: ("Sample experiment (simulated)", SAMPLE_EXPERIMENT),
}


_OF_PARADIGM = {"run": "paradigm"}
_BASAL_AND_LUMINAL = {"column": "subtype", "groups": ("Basal", "LumA")}
_STEPS = (
    Step("paradigm"),
    Step("compare", _OF_PARADIGM, _BASAL_AND_LUMINAL),
    Step("regulators", {"paradigm": "paradigm"}, _BASAL_AND_LUMINAL),
    Step("cluster", _OF_PARADIGM),
    Step("landscape", _OF_PARADIGM),
    Step("enrich", _OF_PARADIGM),
    Step("cca"),
    Step("dbn", {"prior": "cca"}),
    Step("evaluate"),
    Step("quality"),
)


def offer_sample_study(workspace: Workspace) -> None:
    """Queue the sample study until it has once been analysed, or the user has deleted it."""
    state = workspace.document("settings", "sample")
    if not state or (not state["analysed"] and _is_present(workspace)):
        add_sample_study(workspace)


def add_sample_study(workspace: Workspace) -> str:
    """Returns the id of the job that reads and analyses it."""
    workspace.save_document("settings", "sample", {"analysed": False})
    return workspace.jobs.submit("Sample study", analyse_sample_study, dataset_id=SAMPLE_ID)


def analyse_sample_study(
    workspace: Workspace, context: Context, *, dataset_id: str
) -> tasks.Outcome:
    read_sample(workspace, context.part(0, 0.03), dataset_id=dataset_id)
    run_steps(workspace, context.part(0.03, 1), dataset_id, _STEPS, {})
    workspace.save_document("settings", "sample", {"analysed": True})
    return {"dataset": dataset_id}


def add_sample(workspace: Workspace, dataset_id: str) -> str:
    """Returns the id of the job that reads the study or the experiment, and analyses nothing."""
    return workspace.jobs.submit("Reading", read_sample, dataset_id=dataset_id)


def read_sample(workspace: Workspace, context: Context, *, dataset_id: str) -> tasks.Outcome:
    name, folder = _SAMPLES[dataset_id]
    if not _is_present(workspace, dataset_id):
        with workspace.new_dataset(name, id=dataset_id) as dataset:
            dataset.edit(Add([File(str(folder))]), context)
    elif not (dataset := workspace.dataset(dataset_id)).hashes:
        dataset.edit(Add([File(str(folder))]), context)
    return {"dataset": dataset_id}


def _is_present(workspace: Workspace, dataset_id: str = SAMPLE_ID) -> bool:
    return any(dataset.id == dataset_id for dataset in workspace.datasets())
