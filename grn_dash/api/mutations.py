"""The dashboard's job that asks what a mutation changes: its regulators and its rewired links."""

from collections.abc import Sequence

from grn_dash.api import tasks
from grn_dash.core.context import Context
from grn_dash.data.mutations import MUTANT, WILD_TYPE
from grn_dash.paradigm.compare.declarations import CompareOptions
from grn_dash.regulators.declarations import RegulatorOptions
from grn_dash.workspace.store import Workspace


def regulator_options(column: str, adjusted_for: str) -> RegulatorOptions:
    covariates = (adjusted_for,) if adjusted_for else ()
    return RegulatorOptions(column=column, groups=(MUTANT, WILD_TYPE), covariates=covariates)


def compare_options(column: str, adjusted_for: str) -> CompareOptions:
    return CompareOptions(column=column, groups=(MUTANT, WILD_TYPE), balance=adjusted_for or None)


def analyse_mutation(
    workspace: Workspace,
    context: Context,
    *,
    dataset_id: str,
    column: str,
    adjusted_for: str,
    paradigm: Sequence[str],
    with_links: bool,
) -> tasks.Outcome:
    """`paradigm` holds the id of a PARADIGM run, if there is one."""
    split = 0.3 if with_links else 1
    shown = tasks.analyse(
        workspace,
        context.part(0, split),
        dataset_id=dataset_id,
        analysis="regulators",
        options=regulator_options(column, adjusted_for),
        earlier={"paradigm": paradigm},
        without=sorted({"series", "signature"} & workspace.dataset(dataset_id).hashes.keys()),
    )
    if with_links:
        shown |= tasks.analyse(
            workspace,
            context.part(split, 1),
            dataset_id=dataset_id,
            analysis="compare",
            options=compare_options(column, adjusted_for),
            earlier={"run": paradigm},
        )
    return shown
