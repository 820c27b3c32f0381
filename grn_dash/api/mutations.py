"""The dashboard's job that asks what a mutation changes: its regulators and its rewired links."""

from collections.abc import Sequence

from grn_dash.api import tasks
from grn_dash.core.context import Context
from grn_dash.data.model import Clinical, names_subtypes
from grn_dash.data.mutations import MUTANT, WILD_TYPE, other_groupings
from grn_dash.paradigm.compare.declarations import CompareOptions
from grn_dash.paradigm.compare.grouping import SMALLEST_GROUP
from grn_dash.regulators.declarations import RegulatorOptions
from grn_dash.workspace.store import Workspace

# Between the subtypes with the largest and the smallest share of mutants.
_UNEVEN = 0.2


def confounding_subtype(clinical: Clinical, column: str) -> str:
    """The column of subtypes over which a mutation is unevenly spread, if there is one."""
    is_mutant = clinical.table[column].dropna() == MUTANT
    for name in filter(names_subtypes, other_groupings(clinical)):
        groups = is_mutant.groupby(clinical.labels(name))
        shares = groups.mean()[groups.size() >= SMALLEST_GROUP]
        if shares.max() - shares.min() > _UNEVEN:
            return name
    return ""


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
    combined: Sequence[str],
    compared: Sequence[str],
) -> tasks.Outcome:
    """The last two hold the id of a PARADIGM run to add to the scores, and to compare links in."""
    split = 0.3 if compared else 1
    shown = tasks.analyse(
        workspace,
        context.part(0, split),
        dataset_id=dataset_id,
        analysis="regulators",
        options=regulator_options(column, adjusted_for),
        earlier={"paradigm": combined},
        without=sorted({"series", "signature"} & workspace.dataset(dataset_id).hashes.keys()),
    )
    if compared:
        shown |= tasks.analyse(
            workspace,
            context.part(split, 1),
            dataset_id=dataset_id,
            analysis="compare",
            options=compare_options(column, adjusted_for),
            earlier={"run": compared},
        )
    return shown
