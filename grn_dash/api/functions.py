"""The Python function of each analysis, derived from its declaration."""

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any

from grn_dash.api.catalogue import companions_of
from grn_dash.api.inputs import request_for, require_expected
from grn_dash.api.runner import compute, run_or_reuse
from grn_dash.api.validating import completed
from grn_dash.core.analysis import Analysis
from grn_dash.core.context import Context, available_cores
from grn_dash.core.errors import InputError
from grn_dash.core.result import Run
from grn_dash.data.roles import ROLES

_SHARED = {
    "study": "Files, folders or archives whose roles are worked out.",
    "without": "Roles of the study to leave out.",
    "choices": 'Corrections to how files are read, as {"role": {"key": "value"}}.',
    "expect": 'Use only these inputs, and refuse other content, as {"role": "start of its hash"}.',
    "out": "A folder to store the run in. An identical run that is already there is reused.",
    "overwrite": "Replace a different run that is in `out`.",
    "threads": "How many cores to use; all by default. The result does not depend on it.",
    "progress": "Called with the stage and the finished fraction.",
}


def function_for(analysis: Analysis) -> Callable[..., Run]:
    inputs = {wanted.argument: wanted.help for wanted in analysis.inputs}
    roles = {wanted.argument: wanted.name for wanted in analysis.inputs}
    inputs |= {role: ROLES[role].help for role in companions_of(analysis)}
    defaults = {parameter.name: parameter.default for parameter in analysis.parameters}
    helps = inputs | {p.name: p.help for p in analysis.parameters} | _SHARED
    signature = inspect.Signature(
        [_argument(name, defaults.get(name)) for name in sorted(helps, key=lambda n: n != "run")],
        return_annotation=Run,
    )

    def run(*positional: Any, **named: Any) -> Run:
        given = signature.bind(*positional, **named).arguments
        options = analysis.options(**{name: given[name] for name in defaults if name in given})
        threads = available_cores() if given.get("threads") is None else given["threads"]
        if threads < 1:
            raise InputError(f"Threads must be at least 1, not {threads}.")
        context = Context(given.get("progress"), threads=threads)
        request = request_for(
            analysis,
            options,
            {roles.get(name, name): given.get(name) for name in [*inputs, "study"]},
            context.part(0, 0.05, "Reading"),
            choices=given.get("choices") or {},
            without=given.get("without") or (),
            expect=(expect := given.get("expect") or {}),
        )
        request = completed(request, context.part(0.05, 0.05, "Reading"))
        require_expected(request.expectation, expect)
        context = context.part(0.05, 1, analysis.title)
        if given.get("out") is None:
            return compute(request, context)
        overwrite = bool(given.get("overwrite"))
        return run_or_reuse(request, Path(given["out"]), context, overwrite=overwrite)

    described = "\n".join(f"{name}\n    {text}" for name, text in helps.items())
    run.__name__ = run.__qualname__ = f"run_{analysis.name}"
    run.__module__ = "grn_dash"
    run.__doc__ = (
        f"{analysis.help}\n\nAn input is a path, a DataFrame, AnnData or a key of the public "
        f"catalogue; an earlier run is a Run or its folder.\n\nParameters\n----------\n{described}"
    )
    vars(run)["__signature__"] = signature
    return run


def _argument(name: str, default: Any) -> inspect.Parameter:
    if name == "run":
        return inspect.Parameter(name, inspect.Parameter.POSITIONAL_OR_KEYWORD)
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default)
