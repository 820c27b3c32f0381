"""The dashboard's jobs that act on a quality check. Each makes a copy of the dataset."""

from collections.abc import Sequence
from dataclasses import replace

from grn_dash.api import loading, tasks
from grn_dash.core.context import Context
from grn_dash.core.text import examples
from grn_dash.data.cohorts import layers_of
from grn_dash.data.model import Clinical
from grn_dash.data.traits import with_columns
from grn_dash.quality.declarations import QualityOptions
from grn_dash.quality.stored import sample_traits
from grn_dash.workspace.store import Workspace


def leave_out(
    workspace: Workspace, context: Context, *, dataset_id: str, run_id: str, samples: Sequence[str]
) -> tasks.Outcome:
    """The copy lacks these samples in every layer, and is checked again."""
    context.part(0, 0.3, "Copying the dataset")
    layers = layers_of(workspace.dataset(dataset_id).study).values()
    kept = sorted({name for layer in layers for name in layer} - set(samples))
    rule = f"{examples(samples, 2)} left out"
    made = loading.filter_dataset(
        workspace, context, dataset_id=dataset_id, samples=kept, rule=rule
    )
    return _checked(workspace, context, str(made["dataset"]), run_id)


def record_trait(
    workspace: Workspace,
    context: Context,
    *,
    dataset_id: str,
    run_id: str,
    trait: str,
    then: tasks.Outcome,
) -> tasks.Outcome:
    """The copy has, as a clinical column, a trait that the check worked out. `then` is shown."""
    context.part(0, 0.3, "Copying the dataset")
    dataset = workspace.dataset(dataset_id)
    study, column = dataset.study, sample_traits(workspace.run(run_id))[[trait]]
    own = study.parts.get("clinical")
    clinical = with_columns(own if isinstance(own, Clinical) else None, column)
    study = replace(
        study,
        parts={**study.parts, "clinical": clinical},
        notes=[*study.notes, f"The clinical column “{trait}” comes from a quality check."],
    )
    copy = workspace.create_dataset(f"{dataset.name}, with {trait}", study)
    return _checked(workspace, context, copy.id, run_id) | then


def _checked(workspace: Workspace, context: Context, dataset_id: str, like: str) -> tasks.Outcome:
    options = QualityOptions(**workspace.run(like).parameters)
    return tasks.analyse(
        workspace,
        context.part(0.3, 1),
        dataset_id=dataset_id,
        analysis="quality",
        options=options,
        earlier={},
    )
