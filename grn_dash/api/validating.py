"""What a validation needs beyond what is typed: a run's ancestors and, for halves, its own data."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any

from grn_dash.api.catalogue import ANALYSES
from grn_dash.api.command import flag
from grn_dash.api.inputs import Choices, request_for
from grn_dash.api.runner import Request
from grn_dash.core.analysis import Analysis
from grn_dash.core.context import Context
from grn_dash.core.errors import GrnDashError, InputError, StorageError
from grn_dash.core.result import Run
from grn_dash.data.model import Study
from grn_dash.data.roles import ROLES
from grn_dash.validation.declarations import REPEATED_WITH
from grn_dash.workspace.runs import open_run


def validation_request(
    analysis: Analysis,
    options: Any,
    given: Mapping[str, Any],
    context: Context,
    *,
    choices: Choices,
    without: Sequence[str],
) -> Request:
    request = request_for(analysis, options, given, context, choices=choices, without=without)
    run, *known = (
        r for n in ("run", "made_from") for r in request.earlier[n] if isinstance(r, Run)
    )
    sources = _sources(run, known)
    request = replace(request, earlier={**request.earlier, "made_from": sources})
    if request.study.parts or request.earlier["against"]:
        return request
    study = _own_study([*sources, run], context)
    return replace(request, options=replace(options, halves=True), study=study)


def _sources(run: Run, known: Sequence[Run]) -> list[Run]:
    """Those that can be found, each after its own: as given, where they were, or beside `run`."""
    candidates = {source.id: source for source in known}
    folders = [Path(word) for word in run.command if Path(word).is_absolute()]
    folders += [run.folder.parent / folder.name for folder in folders if run.folder]
    for folder in folders:
        with suppress(StorageError, OSError):
            opened = open_run(folder)
            candidates.setdefault(opened.id, opened)
    ids = [key for name in REPEATED_WITH.get(run.analysis, ()) for key in run.inputs.get(name, ())]
    parents = [candidates[key] for key in ids if key in candidates]
    return list(dict.fromkeys(r for parent in parents for r in (*_sources(parent, known), parent)))


def _own_study(runs: Sequence[Run], context: Context) -> Study:
    """The parts that these runs read, if their files still hold the same."""
    parts = {}
    for run in runs:
        try:
            again = _read_again(run, context)
            is_same = all(run.inputs[role] == key for role, key in again.input_hashes.items())
        except (GrnDashError, OSError, KeyError):
            is_same = False
        if not is_same:
            raise InputError(
                "The data that this run was made from is no longer where it was, or has changed. "
                "Give it with --halves, or give a second cohort."
            )
        parts |= {role: again.study.parts[role] for role in again.input_hashes}
    return Study(parts)


def _read_again(run: Run, context: Context) -> Request:
    declared = ANALYSES[run.analysis]
    of_files = replace(declared, inputs=tuple(i for i in declared.inputs if not i.runs))
    names = {flag(name): name for name in (*ROLES, "study", "choose", "without")}
    names |= {flag(wanted.argument): wanted.name for wanted in of_files.inputs}
    given: dict[str, list[str]] = {}
    for word, value in pairwise(run.command):
        if word in names:
            given.setdefault(names[word], []).append(value)
    choices: dict[str, dict[str, str]] = {}
    for choice in given.pop("choose", ()):
        key, _, value = choice.partition("=")
        choices.setdefault(key.partition(".")[0], {})[key.partition(".")[2]] = value
    without = given.pop("without", ())
    return request_for(
        of_files, declared.options(), given, context, choices=choices, without=without
    )
