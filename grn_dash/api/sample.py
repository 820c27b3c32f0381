"""The simulated sample study that a new workspace starts with, and the simulated experiment."""

from typing import Any, NamedTuple

from grn_dash.api import tasks
from grn_dash.api.catalogue import ANALYSES
from grn_dash.core.context import Context
from grn_dash.core.resources import SAMPLE_EXPERIMENT, SAMPLE_STUDY
from grn_dash.workspace.datasets import File
from grn_dash.workspace.store import Workspace

SAMPLE_ID, EXPERIMENT_ID = "sample", "experiment"


class _Step(NamedTuple):
    """`share` is the step's part of a first start's time, compilation included."""

    analysis: str
    share: float
    earlier: dict[str, str]
    options: dict[str, Any]


_OF_PARADIGM = {"run": "paradigm"}
_BASAL_AND_LUMINAL = {"column": "subtype", "groups": ("Basal", "LumA")}
_STEPS = (
    _Step("paradigm", 0.44, {}, {}),
    _Step("compare", 0.05, _OF_PARADIGM, _BASAL_AND_LUMINAL),
    _Step("regulators", 0.02, {"paradigm": "paradigm"}, _BASAL_AND_LUMINAL),
    _Step("cluster", 0.08, _OF_PARADIGM, {}),
    _Step("landscape", 0.04, _OF_PARADIGM, {}),
    _Step("enrich", 0.02, _OF_PARADIGM, {}),
    _Step("cca", 0.1, {}, {}),
    _Step("dbn", 0.15, {"prior": "cca"}, {}),
    _Step("evaluate", 0.06, {}, {}),
    _Step("quality", 0.01, {}, {}),
)


def offer_sample_study(workspace: Workspace) -> None:
    """Queue the sample study until it has once been analysed, or the user has deleted it."""
    state = workspace.document("settings", "sample")
    if not state or (not state["analysed"] and _is_present(workspace)):
        add_sample_study(workspace)


def add_sample_study(workspace: Workspace) -> str:
    """Returns the id of the job that reads and analyses it."""
    if not _is_present(workspace):
        workspace.create_dataset("Sample study (simulated)", id=SAMPLE_ID)
    workspace.save_document("settings", "sample", {"analysed": False})
    return workspace.jobs.submit("Sample study", analyse_sample_study)


def analyse_sample_study(workspace: Workspace, context: Context) -> tasks.Outcome:
    files = workspace.dataset(SAMPLE_ID).files or [File(str(SAMPLE_STUDY))]
    done = 0.03
    tasks.read_files(workspace, context.part(0, done), dataset_id=SAMPLE_ID, files=files)
    made: tasks.Outcome = {}
    for step in _STEPS:
        made |= tasks.analyse(
            workspace,
            context.part(done, done := done + step.share),
            dataset_id=SAMPLE_ID,
            analysis=step.analysis,
            options=ANALYSES[step.analysis].options(**step.options),
            earlier={name: [str(made[analysis])] for name, analysis in step.earlier.items()},
        )
    workspace.save_document("settings", "sample", {"analysed": True})
    return {"dataset": SAMPLE_ID}


def add_sample_experiment(workspace: Workspace) -> str:
    """Returns the id of the job that reads it. Its analysis is left to the user."""
    if not _is_present(workspace, EXPERIMENT_ID):
        workspace.create_dataset("Sample experiment (simulated)", id=EXPERIMENT_ID)
    reading = {"dataset_id": EXPERIMENT_ID, "files": [File(str(SAMPLE_EXPERIMENT))]}
    return workspace.jobs.submit("Sample experiment", tasks.read_files, **reading)


def _is_present(workspace: Workspace, dataset_id: str = SAMPLE_ID) -> bool:
    return any(dataset.id == dataset_id for dataset in workspace.datasets())
