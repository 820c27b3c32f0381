"""Analysing a dataset in one go: what its data allow, with the likeliest question of each."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from grn_dash.api import tasks
from grn_dash.api.catalogue import ANALYSES
from grn_dash.api.provenance import staleness
from grn_dash.api.readiness import large_groupings, needs
from grn_dash.core.context import Context
from grn_dash.core.errors import InputError
from grn_dash.regulators.comparison import likely_pairs, testable_groupings, testable_levels
from grn_dash.workspace.datasets import Dataset
from grn_dash.workspace.store import Workspace

# Each analysis's rough share of the time, for the progress bar; the others have 1.
_EFFORT = {"paradigm": 20, "compare": 3, "cluster": 3, "cca": 5, "dbn": 6, "evaluate": 3}
_MEASURED = ("expression", "copy_number", "series", "signature")


class Step(NamedTuple):
    """`earlier` names, for an input that takes a run, the analysis that makes that run."""

    analysis: str
    earlier: Mapping[str, str] = {}
    options: Mapping[str, Any] = {}
    without: Sequence[str] = ()


def remaining_steps(workspace: Workspace, dataset: Dataset) -> list[Step]:
    """The steps that the data allow, and of which there is no current run."""
    return list(_steps_beyond(_current_runs(workspace, dataset), dataset))


def analyse_dataset(workspace: Workspace, context: Context, *, dataset_id: str) -> tasks.Outcome:
    dataset = workspace.dataset(dataset_id)
    done = _current_runs(workspace, dataset)
    return run_steps(workspace, context, dataset_id, list(_steps_beyond(done, dataset)), done)


def run_steps(
    workspace: Workspace,
    context: Context,
    dataset_id: str,
    steps: Sequence[Step],
    done: Mapping[str, str],
) -> tasks.Outcome:
    """A step that refuses its input stops only the steps that need its run."""
    made: tasks.Outcome = {"dataset": dataset_id, **done}
    ends = list(accumulate((_EFFORT.get(step.analysis, 1) for step in steps), initial=0))
    refusals = []
    for step, (start, end) in zip(steps, pairwise(ends), strict=True):
        analysis = ANALYSES[step.analysis]
        earlier = {name: [str(made[of])] for name, of in step.earlier.items() if of in made}
        if "run" in step.earlier.keys() - earlier.keys():
            continue
        try:
            made |= tasks.analyse(
                workspace,
                context.part(start / ends[-1], end / ends[-1]),
                dataset_id=dataset_id,
                analysis=step.analysis,
                options=analysis.options(**step.options),
                earlier=earlier,
                without=step.without,
            )
        except InputError as error:
            refusals.append(f"{analysis.title}: {error}")
    if refusals:
        raise InputError(" ".join([*refusals, "What could be run is kept."]))
    return made


def _current_runs(workspace: Workspace, dataset: Dataset) -> dict[str, str]:
    """The id of the latest run of each analysis that is not out of date."""
    runs = reversed(workspace.runs(dataset))
    return {run.analysis: run.id for run in runs if not staleness(run, dataset)}


def _steps_beyond(done: Mapping[str, str], dataset: Dataset) -> Iterator[Step]:
    for step in _steps(dataset):
        if step.analysis not in done and not any(needs(dataset, step.analysis)):
            yield step


def _steps(dataset: Dataset) -> Iterator[Step]:
    clinical: Any = dataset.study.parts.get("clinical")
    yield Step("quality")
    yield Step("paradigm")
    yield from _regulators(dataset)
    for column in large_groupings(clinical)[:1] if clinical else ():
        yield Step("compare", {"run": "paradigm"}, {"column": column})
    yield Step("cluster", {"run": "paradigm"})
    yield Step("cca")
    yield Step("dbn")


def _regulators(dataset: Dataset) -> Iterator[Step]:
    """As the form first offers it: the first group against the other, or against the rest."""

    def all_but(*used: str) -> list[str]:
        return [role for role in _MEASURED if role in dataset.hashes and role not in used]

    clinical: Any = dataset.study.parts.get("clinical")
    if "expression" in dataset.hashes and clinical and (columns := testable_groupings(clinical)):
        is_pair = clinical.labels(columns[0]).nunique() == 2
        options = {
            "column": columns[0],
            "groups": testable_levels(clinical, columns[0])[: 1 + is_pair],
            "pairs": likely_pairs(clinical, columns[0]),
        }
        earlier = {"paradigm": "paradigm"}
        yield Step("regulators", earlier, options, all_but("expression", "copy_number"))
    elif role := next((role for role in ("series", "signature") if role in dataset.hashes), None):
        yield Step("regulators", without=all_but(role))
