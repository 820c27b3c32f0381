"""A run in words: its label, its methods paragraph and whether its inputs have changed."""

import pkgutil
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import datetime

from grn_dash.api.catalogue import ANALYSES
from grn_dash.core.errors import StorageError
from grn_dash.core.options import Parameter
from grn_dash.core.result import Run
from grn_dash.core.text import examples
from grn_dash.data.roles import LAYERS, ROLES
from grn_dash.paradigm.stored import has_earlier_defaults
from grn_dash.validation.declarations import COHORT
from grn_dash.workspace.store import Workspace

_EARLIER_DEFAULTS = (
    "This run was made by the earlier defaults, under which a hub's activity can be reversed, and "
    "cell mixture, sample level or missing values can pose as links. Run it again before "
    "publishing from it."
)


def run_label(run: Run) -> str:
    """What tells a run from the others of its analysis."""
    layers = [ROLES[role].label.lower() for role in LAYERS if role in run.inputs]
    settings = [
        _setting(parameter, run.parameters[parameter.name])
        for parameter in ANALYSES[run.analysis].parameters
        if not _is_default(parameter, run.parameters.get(parameter.name, parameter.default))
    ]
    earlier = [
        f"with {wanted.name}"
        for wanted in ANALYSES[run.analysis].inputs
        if wanted.runs and wanted.name not in ("run", "made_from") and wanted.name in run.inputs
    ]
    made = datetime.fromisoformat(run.created).astimezone()
    parts = [
        "; ".join(["earlier defaults"] * has_earlier_defaults(run) + settings + earlier)
        or "default settings",
        " + ".join(layers),
        f"{made.day} {made:%b %H:%M}",
    ]
    text = " · ".join(part for part in parts if part)
    return text[0].upper() + text[1:]


def warnings_of(run: Run) -> list[str]:
    return [_EARLIER_DEFAULTS] * has_earlier_defaults(run) + list(run.warnings)


def methods_of(run: Run) -> str:
    paragraph = pkgutil.resolve_name(ANALYSES[run.analysis].methods)(run)
    origin = " The data were simulated." if run.simulated else ""
    return f"{paragraph} Computed with GRN Dash {run.package_version}.{origin}"


def lineage(workspace: Workspace, runs: Iterable[Run]) -> list[Run]:
    """The runs, each after those in the workspace that it was made from."""
    ordered = []
    for run in runs:
        names = [wanted.name for wanted in ANALYSES[run.analysis].inputs if wanted.runs]
        for run_id in (key for name in names for key in run.inputs.get(name, ())):
            with suppress(StorageError):
                ordered += lineage(workspace, [workspace.run(run_id)])
        ordered.append(run)
    return list(dict.fromkeys(ordered))


def outdated_inputs(run: Run, hashes: Mapping[str, str]) -> list[str]:
    """The roles whose content is no longer what the run read."""
    if run.summary.get("way") == COHORT:
        # A validation in a second cohort read none of this dataset.
        return []
    return [role for role, key in hashes.items() if run.inputs.get(role, [key]) != [key]]


def _setting(parameter: Parameter, value: object) -> str:
    shown = examples(value, 3) if isinstance(value, list) else value
    if isinstance(value, bool):
        shown = "yes" if value else "no"
    elif parameter.choices:
        shown = str(shown).replace("_", " ")
    return f"{parameter.label[0].lower()}{parameter.label[1:]}: {shown}"


def _is_default(parameter: Parameter, value: object) -> bool:
    return (tuple(value) if isinstance(value, list) else value) == parameter.default
