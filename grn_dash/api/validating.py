"""What a validation needs beyond what is typed: a run's ancestors and, for halves, its own data."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from itertools import pairwise
from typing import Any

from grn_dash.api.catalogue import ANALYSES
from grn_dash.api.command import expectation, flag
from grn_dash.api.inputs import request_for, require_expected
from grn_dash.api.provenance import input_runs, parts_read
from grn_dash.api.runner import Request
from grn_dash.core.context import Context
from grn_dash.core.errors import GrnDashError, InputError
from grn_dash.core.result import Run
from grn_dash.data.model import Part, Study
from grn_dash.data.roles import ROLES
from grn_dash.validation.declarations import REPEATED_WITH, ValidateOptions


def completed(request: Request, context: Context) -> Request:
    """Any other request is left as it is."""
    if request.analysis.name != "validate":
        return request
    given = [*request.earlier["run"], *request.earlier.get("made_from", ())]
    run, *known = (item for item in given if isinstance(item, Run))
    sources = _sources(run, known)
    request = replace(request, earlier={**request.earlier, "made_from": sources})
    if request.study.parts or request.earlier.get("against"):
        return request
    options = replace(ValidateOptions(**asdict(request.options)), halves=True)
    return replace(request, options=options, study=_own_study([*sources, run], context))


def _sources(run: Run, known: Sequence[Run]) -> list[Run]:
    """The runs that are repeated with this one and can be found, each after its own."""
    found = input_runs(run) | {source.id: source for source in known}
    ids = [key for name in REPEATED_WITH.get(run.analysis, ()) for key in run.inputs.get(name, ())]
    parents = [found[key] for key in ids if key in found]
    return list(dict.fromkeys(r for parent in parents for r in (*_sources(parent, known), parent)))


def _own_study(runs: Sequence[Run], context: Context) -> Study:
    """The parts that these runs read, if their files still hold the same."""
    parts: dict[str, Part] = {}
    for run in runs:
        try:
            study = _read_again(run, context).study
            parts |= {role: study.parts[role] for role in parts_read(run)}
        except (GrnDashError, OSError, KeyError) as error:
            raise InputError(
                "Halves need the data that this run was made from, and it is not in the files that "
                "the run names. Give it with --halves, or give a second cohort."
            ) from error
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
    reading: dict[str, Any] = {"without": given.pop("without", ()), "choices": choices}
    expect = expectation({role: [key] for role, key in parts_read(run).items()})
    request = request_for(of_files, declared.options(), given, context, **reading, expect=expect)
    require_expected(request.expectation, expect)
    return request
